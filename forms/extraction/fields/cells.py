"""Reads the rows of tables that have a header: each cell under the name of its column."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from lxml.html import HtmlElement

from ...html.cells import own_cells
from ...html.text import fold, is_hidden, text_of
from ...statements.totals import totals_in
from ..markup.elements import is_highlight, is_shown, is_sponsored
from ..markup.links import Resolver
from ..markup.runs import TextRun, content, followed_by, runs_of
from ..markup.sources import HEADING, Sources, sources_of, texts_of
from ..markup.tables import (
    Cells,
    Header,
    further_header,
    grid,
    header_of,
    is_labelled_row,
    is_wide_row,
    rows_of,
    stacked_records,
    table_of,
    under,
)
from ..markup.values import labels_in
from ..regions.blocks import Block, SourceRow, heading_text, is_counted_heading, is_heading, may_head
from ..texts.kinds import has_words, is_pager
from ..texts.spans import kind_of
from ..wrapper import Pattern
from .cell_values import is_divided, row_sources
from .continuations import with_continuations
from .dittos import with_dittos
from .sums import is_sum

SPARE_COLUMNS = 20  # cells beyond the header's last that are still read
LONGEST_HEADING = 60  # characters
_ASIDE_TAGS = frozenset({"small", "span", "em", "i", "font", "code"})


def table_rows(blocks: list[Block], pattern: Pattern, resolve: Resolver) -> list[SourceRow]:
    return [row for table, rows in _by_table(blocks) for row in _table_rows(table, rows, pattern, resolve)]


def cell_runs(blocks: list[Block], resolve: Resolver, divided: Collection[str]) -> list[list[TextRun]]:
    """For each row under a header, the runs of the cells that hold more than one value, and of a wide row below."""
    found: list[list[TextRun]] = []
    for row, cells in _named_cells(blocks):
        if found and is_wide_row(row) and row[-1].get("colspan"):
            is_more = not is_heading(row) and not is_pager(text_of(row))
            found[-1] = followed_by(found[-1], runs_of(content(row), resolve, "tr[2]") if is_more else [])
        else:
            several = ((name, cell) for name, cell in cells if name in divided or is_divided(cell))
            found.append([run for name, cell in several for run in runs_of(content(cell), resolve, name)])
    return found


def divided_columns(blocks: list[Block]) -> set[str]:
    """The headers under which markup or a new line parts two values, in the same way in most rows."""
    filled: Counter[str] = Counter()
    parted: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, cell in (pair for _, cells in _named_cells(blocks) for pair in cells):
        filled[name] += bool(len(cell) or (cell.text or "").strip())
        if len(cell) and (seam := _seam(cell) or _aside(cell) or _plain_lines(name, cell)):
            parted[name, seam[0]].append(seam[1])
    usual = ((name, texts) for (name, _), texts in parted.items() if len(texts) >= max(3, 0.6 * filled[name]))
    return {name for name, texts in usual if len(set(texts)) > 1}


def _seam(cell: HtmlElement) -> tuple[str, str] | None:
    """How the cell's one element is parted from its own text, and the element's text."""
    marked = [child for child in cell.iterchildren("*") if child.tag != "br" and text_of(child)]
    if len(marked) != 1 or is_highlight(marked[0]):
        return None
    nodes = [node for node in content(cell) if isinstance(node, str) or node is marked[0] or node.tag == "br"]
    shape = "".join(node if isinstance(node, str) else "\0" if node is marked[0] else " | " for node in nodes)
    found = re.fullmatch(r"(.*\w.* [-–—|] )\0|\0 [-–—|] .*\w.*", fold(shape).strip(" |"))
    return found and (f"{marked[0].tag!s} {'last' if found[1] else 'first'}", text_of(marked[0]))


def _aside(cell: HtmlElement) -> tuple[str, str] | None:
    """What follows a name in an element of its own: after a link, in small print, or of a kind such as a code."""
    pieces = [node for node in content(cell) if (node.strip() if isinstance(node, str) else text_of(node))]
    if len(pieces) != 2 or isinstance(last := pieces[1], str) or last.tag not in _ASIDE_TAGS or is_highlight(last):
        return None
    first = pieces[0]
    name, text = fold(first) if isinstance(first, str) else text_of(first), text_of(last)
    is_apart = last.tag == "small" or (not isinstance(first, str) and first.tag == "a")
    return ("aside", text) if not kind_of([name]) and (is_apart or kind_of([text.strip("()（）")])) else None


def _plain_lines(name: str, cell: HtmlElement) -> tuple[str, str] | None:
    """They are one value that wraps, unless they have labels, or end in a contact, or their header names two things."""
    lines = list(filter(has_words, (fold(text or "") for text in (cell.text, *(one.tail for one in cell)))))
    if len(lines) < 2 or any(one.tag != "br" for one in cell):
        return None
    are_labelled = all(any(not found.start() for found in labels_in(line)) for line in lines[1:])
    is_pair = name.count("/") == 1 or kind_of(lines[:1]) != kind_of(lines[1:]) in ("phone", "email")
    return ("br", lines[-1]) if are_labelled or (is_pair and len(lines) == 2) else None


def _named_cells(blocks: list[Block]) -> Iterator[tuple[HtmlElement, list[tuple[str, HtmlElement]]]]:
    for table, wanted in _by_table(blocks):
        rows = rows_of(table)
        if header := header_of(table, rows):
            for (row, *_), cells in _lines(header, under(header, rows)):
                if row in wanted:
                    named = zip(cell_sources(header.names, len(cells)), cells, strict=False)
                    yield row, [(name, cell) for name, cell in named if cell is not None]


def _by_table(blocks: list[Block]) -> list[tuple[HtmlElement, dict[HtmlElement, Block]]]:
    tables: dict[HtmlElement, dict[HtmlElement, Block]] = {}
    heads = ((block.nodes[0], block) for block in blocks)
    rows = ((row, block) for row, block in heads if not isinstance(row, str))
    for _, siblings in groupby(rows, lambda item: item[0].getparent()):
        group = dict(siblings)
        if (table := table_of(next(iter(group)))) is not None:
            tables.setdefault(table, {}).update(group)
    return list(tables.items())


def cell_sources(names: list[str], width: int) -> list[str]:
    padded = names + [""] * (width - len(names))
    return [f"[{name}]" if name else f"[column {index}]" for index, name in enumerate(padded, 1)]


def _table_rows(
    table: HtmlElement, wanted: dict[HtmlElement, Block], pattern: Pattern, resolve: Resolver
) -> list[SourceRow]:
    rows = rows_of(table)
    header = header_of(table, rows)
    if header is None or not _is_same_table(cell_sources(header.names, 0), pattern):
        return []
    width = len(header.names)
    names = cell_sources(header.names, width + SPARE_COLUMNS)
    body = under(header, rows)
    start = len(rows) - len(body)
    found: list[SourceRow] = []
    heading = heading_text(rows[start - 2]) if start > 1 and _heads_group(rows[start - 2], body) else ""
    for own, cells in _lines(header, body):
        if not header.is_stacked and (further := further_header(own[0], header.names)):
            width, names = len(further), cell_sources(further, len(further) + SPARE_COLUMNS)
            continue
        if (row := own[0]) not in wanted:
            continue
        filled = len(cells) - cells.count(None)
        if filled < width and (filled < 2 or _is_indented(row, pattern)):
            heading = _wide_row(row, found, pattern, resolve) or heading
            continue
        if filled == 2 < width and is_counted_heading(row):
            heading = heading_text(row)
            continue
        if found and filled == 2 < width and is_labelled_row(row):
            found[-1].sources |= {f"{text_of(row[0]).rstrip(':： ')}:": text_of(row[1])} if text_of(row[1]) else {}
            found[-1].elements.append(row)
            continue
        sources = row_sources(names, cells, pattern.layout, resolve)
        if len(sources) == 1 and width > 2 and _heads_from_first_cell(row):
            heading = heading_text(row)
        elif sources and _is_data(row, sources, names[:width], whole=filled == width):
            above = wanted[row].under(heading)
            sources = with_dittos(sources, found[-1].sources, pattern.layout.carried) if found else sources
            found.append(SourceRow(above | sources if above else sources, own))
    return found if pattern.layout.carried else with_continuations(found, names[:width])


def _lines(header: Header, body: list[HtmlElement]) -> Iterator[tuple[list[HtmlElement], Cells]]:
    """The cells that stand under the header's names, with the rows that hold them."""
    if header.is_stacked:
        return ((own, [cell for row in own for cell in own_cells(row)]) for own in stacked_records(header, body))
    return zip(([row] for row in body), _shown_cells(body, len(header.names)), strict=True)


def _shown_cells(rows: list[HtmlElement], width: int) -> Iterable[Cells]:
    """A merged cell leaves some row short, and a column that is hidden is hidden in the first row too."""
    if set(map(len, rows)) <= {width} and all(is_shown(cell) for row in rows[:1] for cell in row):
        return map(list, rows)
    return ([None if cell is None or is_hidden(cell) else cell for cell in cells] for cells in grid(rows))


def _heads_group(row: HtmlElement, body: list[HtmlElement]) -> bool:
    return len(row) == 1 and any(len(other) == 1 and other[0].attrib == row[0].attrib for other in body[:-1])


def _heads_from_first_cell(row: HtmlElement) -> bool:
    """For a row of one value: a date, or bold where the record below is not."""
    below = row.getnext()
    if below is None or not len(below) or not text_of(row[0]) or not may_head(row, is_selected=True):
        return False
    return not is_heading(row) or not is_heading(below[0])


def _is_same_table(sources: list[str], pattern: Pattern) -> bool:
    known = {source for source in pattern.known if source.startswith("[") and not source.startswith("[column ")}
    named = [source for source in sources if not source.startswith("[column ")]
    return not known or 2 * len(known.intersection(named)) >= min(len(named), len(pattern.usual) or len(known)) > 0


def _wide_row(row: HtmlElement, found: list[SourceRow], pattern: Pattern, resolve: Resolver) -> str:
    """A row of one cell continues the record above it, or else heads those below: then its text is returned."""
    if is_pager(text_of(row)) or is_sponsored(row):
        return ""
    is_note = bool(found) and HEADING not in found[0].sources and _is_note(row)
    is_grouped = not found or HEADING in found[0].sources
    if (is_grouped and is_heading(row)) if pattern.locator.siblings else not is_note:
        return heading_text(row)
    has_room = bool(found) and (is_note or len(found[-1].elements) <= pattern.locator.siblings)
    if has_room and found[-1].elements[-1].getnext() is row:
        path = f"tr[{len(found[-1].elements) + 1}]"
        found[-1].sources |= sources_of(runs_of(content(row), resolve, path), pattern.layout)
        found[-1].elements.append(row)
    return ""


def _is_indented(row: HtmlElement, pattern: Pattern) -> bool:
    """A wide cell beside one that hangs from above is a record of its own, unless most records have one."""
    return is_wide_row(row) and bool(row[-1].get("colspan")) and (len(row) > 1 or bool(pattern.locator.siblings))


def _is_note(row: HtmlElement) -> bool:
    """Unlike a heading, it is indented, labelled or long."""
    text = text_of(row)
    is_labelled = any(not found.start() for found in labels_in(text[:LONGEST_HEADING]))
    is_worded = (is_labelled or len(text) > LONGEST_HEADING) and not totals_in(text[:LONGEST_HEADING], 0)
    return (len(row) > 1 or is_worded) and not is_heading(row) and not _is_in_foot(row)


def _is_data(row: HtmlElement, sources: Sources, names: list[str], *, whole: bool) -> bool:
    if next(row.iterchildren("td"), None) is None and row.xpath("following-sibling::tr[1]/td"):
        return False  # more of the header, such as units
    if sources.get(names[0]) == names[0][1:-1] and _repeats_header(sources):
        return False
    if is_sum(row, sources, len(names), is_whole=whole):
        return False
    if whole and len(sources) > 2 and row.getnext() is not None:
        return True
    return not _is_in_foot(row) and (whole or not is_pager(" ".join(texts_of(sources).values())))


def _repeats_header(sources: Sources) -> bool:
    return all(source[1:-1].startswith(text) for source, text in sources.items() if source[-1] == "]")


def _is_in_foot(row: HtmlElement) -> bool:
    parent = row.getparent()
    return parent is not None and parent.tag in ("tfoot", "thead")
