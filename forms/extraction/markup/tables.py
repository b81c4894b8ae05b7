"""Tables as grids: merged cells repeated, and each column under the name that its header gives it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, pairwise, takewhile

from lxml.etree import XPath, tostring
from lxml.html import HtmlElement

from ...html.cells import own_cells
from ...html.text import fold, is_hidden, text_of
from ...words.vocabulary import GADGET_PREFIXES, TOTAL_WORDS
from ..texts.kinds import has_words, is_label, is_number, is_pager
from .elements import is_shown, own_words

MAX_SPAN = 100
HEADERS_KEPT, LONGEST_KEPT = 16, 50_000  # the second in bytes
_ARROWS = " ▲▼△▽▴▾▵▿↑↓⇅↕⬆⬇⇧⇩⏶⏷◆♦^:：*\ufe0e\ufe0f\u200b"
_DRAWN_CAPTIONS = XPath(
    ".//input[@type='submit']/@value | self::*[not(normalize-space(..))]//img[not(ancestor::a)]/@alt[. != '']",
    smart_strings=False,
)
_HEADER_APART = XPath("preceding::table[1][count(.//tr) = 1][.//th][not(.//th/../td[normalize-space()])]")

Cells = list[HtmlElement | None]  # None where a cell from the left reaches across

_names_by_markup: dict[bytes, list[str]] = {}


@dataclass(frozen=True)
class Header:
    names: list[str]  # by column; "" where the header is blank
    rows: list[HtmlElement]
    is_stacked: bool = False  # each record takes as many rows as the header, and the names run on through them


def table_of(row: HtmlElement) -> HtmlElement | None:
    return next(row.iterancestors("table"), None)


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    rows = []
    for child in table:
        if child.tag == "tr":
            rows.append(child)
        elif child.tag in ("thead", "tbody", "tfoot", "form"):
            rows += rows_of(child)
    return rows


def is_labelled_row(row: HtmlElement) -> bool:
    """A label and one wide cell: a further field of the record above."""
    if len(row) != 2 or row[0].tag != "th" or not row[1].get("colspan") or row[0].find(".//a") is not None:
        return False
    label = text_of(row[0]).rstrip(":： ")
    # A record that lacks its other values has this shape too, but then the others have a header cell as well.
    previous = row.getprevious()
    is_apart = previous is not None and (previous.find("th") is None or len(previous) == 2)
    return is_apart and is_label(label) and label.lower() not in TOTAL_WORDS


def grid(rows: list[HtmlElement]) -> Iterator[Cells]:
    hanging: dict[int, tuple[HtmlElement | None, int]] = {}  # by column: a cell from above, and the rows it has left
    for row in rows:
        cells: Cells = []
        above, hanging = hanging, {}
        for cell in row.iterchildren("td", "th"):
            _take_from_above(cells, above, hanging)
            down = _span(cell, "rowspan")
            for item in (cell, *[None] * (min(_span(cell, "colspan"), MAX_SPAN) - 1)):
                if down > 1:
                    hanging[len(cells)] = (item, down - 1)
                cells.append(item)
        while above and len(cells) <= max(above):
            if len(cells) not in above:
                cells.append(None)
            _take_from_above(cells, above, hanging)
        yield cells


def _take_from_above(
    cells: Cells, above: dict[int, tuple[HtmlElement | None, int]], hanging: dict[int, tuple[HtmlElement | None, int]]
) -> None:
    while len(cells) in above:
        cell, left = above[len(cells)]
        if left > 1:
            hanging[len(cells)] = (cell, left - 1)
        cells.append(cell)


def _span(cell: HtmlElement, attribute: str) -> int:
    declared = cell.get(attribute, "").strip()
    return max(int(declared), 1) if declared.isdecimal() and len(declared) < 6 else 1


def header_of(table: HtmlElement, rows: list[HtmlElement]) -> Header | None:
    """Titles, totals and pagers may stand above the header, each in one wide cell."""
    wide = [row for row in rows[:8] if len(own_cells(row)) > 1]
    if not wide:
        return None
    if not is_header_row(wide[0]) and not _looks_like_header(wide[0], wide[1:]):
        return _header_above(table, wide[0])
    if stack := _stack(wide):
        return Header(_distinct([_name(cell) for row in stack for cell in own_cells(row)]), stack, is_stacked=True)
    heads = wide[:1]
    for row in wide[1:3]:
        if is_header_row(row) and any(cell.get("colspan") or cell.get("rowspan") for cell in heads[-1]):
            heads.append(row)
    names = _names(heads)
    return Header(names, heads) if sum(map(bool, names)) > 1 or is_header_row(wide[0]) else None


def _widths(row: HtmlElement) -> list[int]:
    return [_span(cell, "colspan") for cell in own_cells(row)]


def _stack(wide: list[HtmlElement]) -> list[HtmlElement]:
    """The header's rows, if the rows below take their shapes in turn. Under a header of groups, all have one shape."""
    heads = list(takewhile(is_header_row, wide))
    body, lines = wide[len(heads) :], len(heads)
    if not 1 < lines <= len(body) or list(map(_widths, heads)) != list(map(_widths, body[:lines])):
        return []
    if any(_widths(row) != _widths(heads[0]) for row in heads):
        return heads
    kinds = [[_kind(cell) for cell in own_cells(row)] for row in body]
    takes_turns = all(one != other for one, other in pairwise(kinds))
    return heads if takes_turns and all(_name(cell) for cell in own_cells(heads[-1])[1:]) else []


def _kind(cell: HtmlElement) -> tuple[bool, bool]:
    return cell.find(".//a") is not None, text_of(cell)[:1].isdigit()


def stacked_records(header: Header, body: list[HtmlElement]) -> list[list[HtmlElement]]:
    """The rows of each. A record may lack its last ones."""
    shapes = list(map(_widths, header.rows))
    records: list[list[HtmlElement]] = []
    for row in filterfalse(is_header_row, body):
        if records and shapes[len(records[-1]) :][:1] == [_widths(row)]:
            records[-1].append(row)
        elif _widths(row) == shapes[0]:
            records.append([row])
    return records


def is_wide_row(row: HtmlElement) -> bool:
    """One cell across the table, perhaps indented by an empty one: a heading, or more of the record above."""
    if len(row) != 2 or len(row[0]) or (row[0].text or "").strip():
        return len(row) == 1
    return _span(row[1], "colspan") > 1


def _header_above(table: HtmlElement, first: HtmlElement) -> Header | None:
    """Grids that scroll keep their header in a table of its own."""
    for other in _HEADER_APART(table):
        names = _names(rows_of(other))
        if len(names) >= len(first) and not any(names[len(first) :]):  # a blank cell may stand over the scroll bar
            return Header(names[: len(first)], [])
    return _header_continued(table, first)


def _header_continued(table: HtmlElement, first: HtmlElement) -> Header | None:
    """Of a list in several tables, the first alone may have the header."""
    for other in table.xpath("preceding-sibling::table[(tr|*/tr)/th][1]") if len(first) > 2 else ():
        head, *body = rows_of(other)
        if body and is_header_row(head) and list(map(_kind, own_cells(body[0]))) == list(map(_kind, own_cells(first))):
            return Header(_names([head]), [])
    return None


def is_header_row(row: HtmlElement) -> bool:
    parent = row.getparent()
    if parent is not None and parent.tag == "thead":
        return True
    return row.find("th") is not None and not any(text_of(cell) for cell in row.iterchildren("td"))


def _looks_like_header(row: HtmlElement, below: list[HtmlElement]) -> bool:
    texts = [text for cell in own_cells(row) if (text := _caption(cell))]
    if not below or len(texts) < 2 or len(set(texts)) < len(texts) or row.find(".//table") is not None:
        return False
    if any(len(text) > 40 or is_number(text) or text.endswith((":", "：")) for text in texts):
        return False
    if is_pager(" ".join(texts)) or 2 * sum(any(map(str.isdigit, text)) for text in texts) >= len(texts):
        return False
    styled = all(_style(row) != _style(other) for other in below)
    emphasised = _is_bold(row) and not _is_bold(below[0])
    return emphasised or (styled and not _same_links(row, below[0])) or _heads_figures(row, below)


def _style(row: HtmlElement) -> tuple[str | None, ...]:
    return tuple(element.get(name) for element in (row, row[0]) for name in ("class", "bgcolor", "style"))


def _is_bold(row: HtmlElement) -> bool:
    cells = [cell for cell in own_cells(row) if text_of(cell)]
    return all(cell.tag == "th" or next(cell.iter("b", "strong"), None) is not None for cell in cells)


def _same_links(row: HtmlElement, other: HtmlElement) -> bool:
    """Whether both rows link from the same few cells, as two records would."""
    linked = [[cell.find(".//a") is not None for cell in item] for item in (row, other)]
    return linked[0] == linked[1] and any(linked[0])


def _heads_figures(row: HtmlElement, below: list[HtmlElement]) -> bool:
    """Whether some column holds digits in every row but this one, and this one holds none at all."""
    digits = [[any(map(str.isdigit, text_of(cell))) for cell in item.iterchildren("td")] for item in (row, *below)]
    alike = [item for item in digits[1:] if len(item) == len(digits[0])]
    return bool(alike) and not any(digits[0]) and any(all(column) for column in zip(*alike, strict=True))


def _names(heads: list[HtmlElement]) -> list[str]:
    """Every page of a list has the same header, and writing its markup out takes a tenth as long as reading it."""
    markup = b"".join(map(tostring, heads))
    if (names := _names_by_markup.get(markup)) is None:
        names = _read_names(heads)
        if len(_names_by_markup) >= HEADERS_KEPT:
            _names_by_markup.clear()
        if len(markup) <= LONGEST_KEPT:
            _names_by_markup[markup] = names
    return names.copy()


def _read_names(heads: list[HtmlElement]) -> list[str]:
    levels: list[list[str]] = []
    for cells in grid(heads):
        levels.append([])
        for cell in cells:
            levels[-1].append(_name(cell) if cell is not None else (levels[-1] or [""])[-1])
    width = max(map(len, levels), default=0)
    stacks = (dict.fromkeys(level[index] for level in levels if index < len(level)) for index in range(width))
    return _distinct([" ".join(filter(None, stack)) for stack in stacks])


def _distinct(bases: list[str]) -> list[str]:
    names: list[str] = []
    for base in bases:
        name, count = base, 1
        while name and name in names:
            count += 1
            name = f"{base} {count}"
        names.append(name)
    return names


def _name(cell: HtmlElement) -> str:
    if not is_shown(cell):
        return ""
    bare = text_of(cell, lambda child: not is_shown(child) or _is_gadget(child))
    name = bare or _caption(cell, lambda child: not is_shown(child))
    return re.sub(r"(?i)\s*\((?:sorted )?(?:asc|desc)(?:ending)?\)$", "", name).strip(_ARROWS)


def _caption(cell: HtmlElement, skip: Callable[[HtmlElement], bool] = is_hidden) -> str:
    """A header may be a button that sorts, or in a row without text a picture of its name."""
    drawn = _DRAWN_CAPTIONS(cell) if not (text := text_of(cell, skip)) and len(cell) else []
    return fold(drawn[0]) if len(drawn) == 1 else text


def _is_gadget(element: HtmlElement) -> bool:
    """A control or an icon with which a header sorts or filters its column."""
    words = own_words(element)
    named = any(word.startswith(GADGET_PREFIXES) for word in words) and not (element.tag == "a" and element.text)
    is_sign = element.tag in ("a", "button") and not has_words(text_of(element))
    return named or is_sign or element.get("aria-hidden") == "true"


def further_header(row: HtmlElement, names: list[str]) -> list[str]:
    """The names with which a row amid the table heads the rest of it, if it has half of these."""
    own = _names([row]) if len(row) > 1 and row[-1].tag == "th" and is_header_row(row) else []
    return own if 2 * len(set(filter(None, names)).intersection(own)) >= len(names) else []


def under(header: Header, rows: list[HtmlElement]) -> list[HtmlElement]:
    return rows[rows.index(header.rows[-1]) + 1 :] if header.rows else rows


def records_under(header: Header, rows: list[HtmlElement]) -> list[list[HtmlElement]]:
    """The rows of each record, less its wide ones."""
    body = under(header, rows)
    if header.is_stacked:
        return stacked_records(header, body)
    firsts = (row for row in body if len(row) and not is_wide_row(row) and not is_labelled_row(row))
    return [[row, *takewhile(is_labelled_row, row.itersiblings("tr"))] for row in firsts]
