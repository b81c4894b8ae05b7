"""The parts of a record's own page that are one value however many lines they have: bodies, tables and item lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS, fold, squeezed, text_of
from ..fields.naming import markup_name
from ..markup.elements import HEADING_TAGS, is_shown, step
from ..markup.runs import BODY, TextRun, joined_text, stem
from ..markup.sources import Sources
from ..markup.tables import Header, grid, header_of, rows_of, table_of
from ..markup.values import COLONS, labels_in
from ..texts.kinds import is_label
from .children import title_of

ITEMS = " > (items)"  # ends the source of a list of like items
CELL, ROW = " | ", "; "  # between the values of one item, and between items
_PARAGRAPH = 50  # bytes
_TEXT_TAGS = HEADING_TAGS | {"p", "li", "ul", "ol", "blockquote", "pre", "center", "hr", "br", "address"}
_NUMBERED = re.compile(r"[（(]?[一二三四五六七八九十]+[、）)]")

Line = list[TextRun]


def lines_of(runs: list[TextRun]) -> list[Line]:
    lines = (list(line) for _, line in groupby(runs, lambda run: run.line))
    return [line for line in lines if joined_text(line)]


def body_sources(runs: list[TextRun], known: Collection[str], sites: Collection[str]) -> tuple[Sources, set[int]]:
    """Running text, each whole and in order, and the numbers of its lines.

    `known` are sources that other pages had, and `sites` the lines that every page has.
    """
    lines = [line for line in lines_of(runs) if _element(line) is not None]
    seeds: dict[HtmlElement, list[Line]] = defaultdict(list)
    paths: dict[HtmlElement, str] = {}
    placed = [(line, *_holder(line)) for line in lines if joined_text(line) not in sites or _is_numbered(line)]
    with_prose = {path for line, _, path in placed if _is_prose(line)}
    for line, holder, path in placed:
        is_short_body = path + BODY in known and path not in with_prose and not _is_pair(line)
        if is_short_body or _is_prose(line):
            seeds[holder].append(line)
            paths[holder] = path + BODY
    sources: Sources = {}
    taken: set[int] = set()
    for holder in sorted(seeds, key=lambda holder: paths[holder].count(" > ")):
        own = [line for line in seeds[holder] if line[0].line not in taken]
        span = [line for line in _span(holder, own, lines) if line[0].line not in taken] if own else []
        if len(span) > 1 or (span and paths[holder] in known):
            sources[paths[holder]] = f"{sources.get(paths[holder], '')} {_flowed(span)}".lstrip()
            taken.update(line[0].line for line in span)
    return sources, taken


def _element(line: Line) -> HtmlElement | None:
    return next(run.block.element for run in line if run.text)


def _is_numbered(line: Line) -> bool:
    return bool(_NUMBERED.match(joined_text(line)))


def _is_prose(line: Line) -> bool:
    text = joined_text(line)
    is_long = len(text.encode(errors="replace")) >= _PARAGRAPH or (len(text) > 15 and text.endswith((".", "。")))
    is_labelled = _is_pair(line) or any(not match.start() for match in labels_in(text[:60]))
    return _is_numbered(line) or (is_long and not is_labelled)


def _is_pair(line: Line) -> bool:
    """Whether the markup calls its opening a label."""
    first = next(run for run in line if run.text.strip())
    return any(place.element is not None and place.element.tag == "label" for place in first.inlines)


def _holder(line: Line) -> tuple[HtmlElement, str]:
    """The element in whose flow of text the line stands, and its path."""
    block = next(run.block for run in line if run.text)
    element, steps = block.element, block.path.split(" > ")
    assert element is not None
    while len(steps) > 1 and (parent := element.getparent()) is not None and _is_paragraph(element):
        element, steps = parent, steps[:-1]
    return element, stem(" > ".join(steps))


def _is_paragraph(element: HtmlElement) -> bool:
    """Editors also wrap paragraphs in sections, or in boxes that are all alike."""
    if element.tag in _TEXT_TAGS or element.tag not in BLOCK_TAGS:
        return True
    neighbours = (element.getprevious(), element.getnext())
    if element.tag == "section":
        return step(element) == "section" and element.get("id") is None
    is_leaf = element.tag == "div" and not any(child.tag in BLOCK_TAGS - {"br"} for child in element)
    is_alike = any(other is not None and step(other) in (step(element), "p") for other in neighbours)
    return is_leaf and is_alike and (step(element) == "div" or step(element) in map(step, element.xpath("../div")[:2]))


def _span(holder: HtmlElement, seeds: list[Line], lines: list[Line]) -> list[Line]:
    """From the first line of prose to the last, and on to what is plainly no part of the text."""

    def child_of(line: Line) -> HtmlElement | None:
        element = _element(line)
        assert element is not None
        return next((one for one in (element, *element.iterancestors()) if one is holder or one in children), None)

    children = set(holder)
    inside = [(line, child) for line in lines if (child := child_of(line)) is not None]
    is_shared = holder.xpath("boolean(h1 | dl | form)")

    def belongs(child: HtmlElement) -> bool:
        is_text = child is holder or (child.tag != "h1" and _is_paragraph(child))
        return is_text or not (is_shared or (child.tag != "table" and step(child) != child.tag))

    places = [place for place, (line, _) in enumerate(inside) if line is seeds[0] or line is seeds[-1]]
    start, end = places[0], places[-1] + 1
    while start and belongs(inside[start - 1][1]):
        start -= 1
    while end < len(inside) and belongs(inside[end][1]):
        end += 1
    span = [line for line, _ in inside[start:end]]
    return span[1:] if len(span) > 1 and _is_byline(span[0]) else span


def _is_byline(line: Line) -> bool:
    text = joined_text(line)
    marks = (
        {place.element.tag for place in run.inlines if place.element is not None} for run in line if run.text.strip()
    )
    is_set_off = all(not tags.isdisjoint(("i", "em", "cite", "small")) for tags in marks)
    return is_set_off and is_label(text) and not any(map(str.isdigit, text))


def _flowed(span: list[Line]) -> str:
    """A table within a text keeps its rows."""

    def cell_of(line: Line) -> HtmlElement | None:
        element = _element(line)
        cells = () if element is None else (element, *element.iterancestors())
        return next((one for one in cells if one.tag in ("td", "th")), None)

    text = joined_text(span[0])
    for (above, line), (left, right) in zip(pairwise(span), pairwise(map(cell_of, span)), strict=True):
        if left is None or right is None or left is right or table_of(left) is not table_of(right):
            text += " "
        else:
            text += (
                " " if joined_text(above).endswith(COLONS) else CELL if left.getparent() is right.getparent() else ROW
            )
        text += joined_text(line)
    return text


class HeadedTable(NamedTuple):
    source: str
    untitled: str  # the source that it has where its title is not believed
    element: HtmlElement
    header: Header
    rows: list[list[str]]
    has_caption: bool


def headed_tables(runs: list[TextRun], known: Collection[str], subjects: Collection[str]) -> Iterator[HeadedTable]:
    """The outermost. `subjects` are texts that name the record, and so no table."""
    taken: set[HtmlElement] = set()
    paths: dict[HtmlElement | None, str] = {}
    for run in runs:
        paths.setdefault(None if run.block.element is None else table_of(run.block.element), run.block.path)
    for table, path in paths.items():
        if table is None or table in taken or not (header := header_of(table, rows_of(table))):
            continue
        caption = table.find("caption") if len(rows_of(table)[0]) > 1 else rows_of(table)[0]
        place = stem(path).rpartition(" > t")[0].removesuffix(" > tr").removesuffix(" > thead")
        untitled = place if markup_name(place) else f"{place} > ({''.join(header.names[:1])}){ITEMS}"
        label = "" if caption is None else text_of(caption)
        titled = f"{title}:" if (title := title_of(table, label, subjects)) else untitled
        # A reader keeps the sources that it has learned.
        source = next((one for one in (f"{label}:", titled, untitled, place) if one in known), titled)
        if rows := list(_rows(table, [*header.rows, caption])):
            taken.update(table.iter())
            yield HeadedTable(source, untitled, table, header, rows, caption is not None)


def never_titled(pages: list[list[HeadedTable]]) -> set[str]:
    """The sources of tables that stand under another heading on every page, which is then the record's own."""
    titles: dict[str, Counter[str]] = defaultdict(Counter)
    for tables in pages:
        for untitled, source in {(table.untitled, table.source) for table in tables}:
            titles[untitled][source] += 1
    return {source for source, seen in titles.items() if len(seen) > max(1, len(pages) / 2) and max(seen.values()) == 1}


def table_shapes(tables: list[HeadedTable]) -> set[str]:
    """The sources of the tables that have several rows on some page, and the labels of the others."""
    lists = {table.source for table in tables if len(table.rows) > 1}
    return lists | {f"{name}:" for table in tables if table.source not in lists for name in table.header.names}


def table_sources(tables: list[HeadedTable], known: Collection[str]) -> Sources:
    """One row gives labelled values; more give one text, as does one row of a table that is known only as that."""
    sources: Sources = {}
    for source, _, _, header, rows, has_caption in tables:
        labels = [f"{name}:" for name in header.names]
        is_pairs = (
            len(rows) == 1 and not has_caption and len(rows[0]) == len(labels) and sources.keys().isdisjoint(labels)
        )
        is_pairs &= source not in known or 2 * sum(label in known for label in labels) >= len(labels)
        if is_pairs:
            sources |= {name: text for name, text in zip(labels, rows[0], strict=True) if name != ":" and text}
        if not is_pairs or source in known:
            sources[source] = ROW.join([*filter(None, [sources.get(source)]), *map(CELL.join, rows)])
    return sources


def _rows(table: HtmlElement, heads: Collection[HtmlElement | None]) -> Iterator[list[str]]:
    """A row that holds a table or a list comes once for each of their rows, so that each is whole."""
    rows = [row for row in rows_of(table) if row not in heads and is_shown(row) and text_of(row)]
    for cells in grid(rows):
        nested = {cell: list(_nested(cell)) for cell in cells if cell is not None}
        own = ["" if cell is None else _own_text(cell) for cell in cells]
        while own and not own[-1] and any(nested.values()):
            own.pop()
        yield from [[*own, *inner] for rows in nested.values() for inner in rows] or [own]


def _lists_in(cell: HtmlElement) -> list[HtmlElement]:
    lists = list(cell.iterdescendants("table", "ul", "ol"))
    return [one for one in lists if is_shown(one) and not any(outer in lists for outer in one.iterancestors())]


def _nested(cell: HtmlElement) -> Iterator[list[str]]:
    for inner in _lists_in(cell):
        if inner.tag == "table":
            header = header_of(inner, rows_of(inner))
            yield from _rows(inner, header.rows if header else ())
        else:
            yield from ([fold(" ".join(item.itertext()))] for item in inner.iterchildren("li") if text_of(item))


def _own_text(cell: HtmlElement) -> str:
    text = text_of(cell)
    for inner in _lists_in(cell):
        text = text.replace(text_of(inner), "", 1)
    return fold(text)


def with_items(sources: Sources, runs: list[TextRun], known: Collection[str], in_bodies: set[int]) -> Sources:
    """Adds each list of like items as one text. Where it is a label's value, that value keeps the items apart."""
    lists: dict[str, dict[str, list[TextRun]]] = defaultdict(lambda: defaultdict(list))
    for run in (run for run in runs if run.text.strip()):
        steps = run.block.path.split(" > ")
        for depth, name in enumerate(steps, 1):
            if re.match(r"(li|tr|div|dl|article|p)\b", name):
                path = " > ".join(steps[:depth])
                lists[stem(path)][path].append(run)
    labelled = {squeezed(text): source for source, text in sources.items() if source.endswith(":")}
    found: list[tuple[str, str, list[list[TextRun]]]] = []
    for path, by_item in lists.items():
        items, source = list(by_item.values()), re.sub(r"\[\d+\]", "", path) + ITEMS
        label = labelled.get(squeezed("".join(run.text for item in items for run in item)))
        is_listed = label and len(items) > 1 and re.search(r"(^| )(li|tr)[^ ]*$", path)
        is_prose = any(item[0].line in in_bodies for item in items) and path.endswith((" p", " div"))
        if is_listed or ((len(items) > 1 or source in known) and not is_prose and _are_items(items, sources)):
            found.append((path, label or source, items))
    starts = {id(item[0]) for _, _, items in found for item in items}
    texts: Sources = {}
    for path, source, items in found:
        if not any(path.startswith(outer) and re.match(r"(\[\d+\])? > ", path[len(outer) :]) for outer, _, _ in found):
            text = _itemised([run for item in items for run in item], starts)
            texts[source] = ROW.join(filter(None, (texts.get(source), text)))
    return sources | texts


def _place(run: TextRun) -> str:
    return run.inlines[-1].path if run.inlines else run.block.path


def _are_items(items: list[list[TextRun]], sources: Sources) -> bool:
    """Alike in their markup, each with several values, and neither labelled fields, prose nor links alone."""
    shapes = Counter(tuple(re.sub(r"\[\d+\]", "", _place(run)) for run in item)[:2] for item in items)
    shape, count = shapes.most_common(1)[0]
    if len(shape) < 2 or count < 0.6 * len(items) or all(run.link for item in items for run in item):
        return False
    openings = {f"{re.split('[:：]', item[0].text)[0].strip()}:" for item in items}
    if len(openings) > len(items) / 2 and 2 * len(openings & sources.keys()) >= len(openings) and len(items) > 1:
        return False
    return not all(len({run.line for run in item}) == 1 and any(not run.inlines for run in item) for item in items)


def _itemised(runs: list[TextRun], starts: set[int]) -> str:
    text = runs[0].text
    for left, right in pairwise(runs):
        is_apart = left.line != right.line or (left.inlines and right.inlines and _place(left) != _place(right))
        joint = " " if left.text.strip().endswith(COLONS) else CELL if is_apart else ""
        text += (ROW if id(right) in starts else joint) + right.text
    return fold(text).replace(" ;", ";")
