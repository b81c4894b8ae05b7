"""Reads the records of one pattern from a page, as values by source."""

import math
import re
from collections.abc import Callable, Iterator

from lxml.html import HtmlElement
from lxml.html.builder import DIV

from ...html.sub_tables import with_known_terms
from ...statements.totals import Strength, totals_in
from ...words import says
from ..markup.elements import HEADING_TAGS, is_chrome, is_sponsored, steady_names
from ..markup.linked_data import SELECTOR, describe, things
from ..markup.links import Resolver, clickable_in
from ..markup.runs import Node, TextRun, content, followed_by, runs_of
from ..markup.sources import LINK, Sources, outline, site_name, sources_of, texts_of
from ..markup.tables import grid
from ..regions.blocks import NOTE, Block, SourceRow, blocks_of
from ..regions.fixed_width import Cells, text_of_words
from ..regions.stated import is_about_the_list
from ..texts.kinds import is_action, is_pager
from ..wrapper import COLUMNS, Pattern, settings_of
from .cells import table_rows
from .slots import align

_TITLE_TAGS = HEADING_TAGS | {"b", "strong"}
_RECORD_VALUES = 3  # of a neighbour's: no pager or count has so many
_ORDINAL = re.compile(r"\s*\d+[.)、]\s*")
_Markup = tuple[tuple[Node, ...], tuple[HtmlElement, ...]]  # a block's own nodes, and its notes


def read_rows(
    root: HtmlElement, pattern: Pattern, resolve: Resolver, blocks: list[Block] | None = None
) -> list[SourceRow]:
    if pattern.locator.selector == SELECTOR:
        return [SourceRow(thing, []) for thing in things(root, resolve) if is_record(thing, pattern.usual)]
    blocks = blocks_of(root, pattern.locator) if blocks is None else blocks
    if pattern.locator.headed:
        rows = table_rows(blocks, pattern, resolve)
    elif pattern.locator.divider == COLUMNS:
        rows = [SourceRow(_fixed_sources(block.cells or {}, resolve), block.elements) for block in blocks]
    else:
        rows = _within_the_list(_innermost(_block_rows(blocks, pattern, resolve)))
    if rows and (not any(source.endswith(LINK) for source in rows[0].sources) or _target(rows[0], resolve)):
        _add_targets(rows if clickable_in(root) else [], resolve)
    if rows and _states_total(rows[0], len(rows) - 1):
        del rows[0]
    if len(rows) == 1 and _is_message(rows[0], pattern.usual):
        return []
    align(pattern, rows)
    if pattern.linked_data:
        describe([row.sources for row in rows], things(root, resolve))
    return rows


def _fixed_sources(cells: Cells, resolve: Resolver) -> Sources:
    sources: Sources = {}
    for source, words in cells.items():
        links = (link for word in words if word.element is not None for link in word.element.iter("a"))
        sources |= {source: text_of_words(words), source + LINK: next((resolve(one.get("href")) for one in links), "")}
    return {source: text for source, text in sources.items() if text}


def _add_targets(rows: list[SourceRow], resolve: Resolver) -> None:
    for row in rows:
        if url := _target(row, resolve):
            row.sources[f".{LINK}"] = url


def _target(row: SourceRow, resolve: Resolver) -> str:
    """Where a click leads on the row as a whole, or on a part of it that has no text to carry the link."""
    targets = (resolve.target(one) for element in row.elements for one in clickable_in(element))
    return next((url for url in targets if url and url not in row.sources.values()), "")


def _block_rows(blocks: list[Block], pattern: Pattern, resolve: Resolver) -> list[SourceRow]:
    read = [
        (block, found, block.is_kin or is_record(found, pattern.usual) or _fills_usual_columns(found, pattern))
        for block, found in zip(blocks, _block_sources(blocks, pattern, resolve), strict=True)
    ]
    lists = {block.elements[0].getparent() for block, _, fits in read if fits and block.elements}
    return [
        SourceRow(block.under() | found, [*block.elements, *block.notes])
        for block, found, fits in read
        if (fits or _is_other_kind(block, found, lists))
        and not (_is_furniture(block, found, pattern.captions) or _is_advert(block, found, pattern.usual))
    ]


def _is_advert(block: Block, sources: Sources, usual: list[str]) -> bool:
    """A record may be paid for too, and then it has what the others have."""
    is_alone = len(block.elements) == 1 and not all(source in sources for source in usual)
    return is_alone and is_sponsored(block.elements[0])


def _is_other_kind(block: Block, sources: Sources, lists: set[HtmlElement | None]) -> bool:
    """A record of another kind has its own markup, but stands in the same list and has a link and a name."""
    first = next(iter(block.elements), None)
    if first is None or first.getparent() not in lists or first.find(".//select") is not None:
        return False
    if is_chrome(first) or any(is_chrome(child) for child in first if len(first) == 1 and isinstance(child.tag, str)):
        return False
    texts = [text for text in texts_of(sources).values() if not is_action(text)]
    linked = any(source.endswith(LINK) for source in sources)
    if first.tag in ("li", "article"):
        return linked and bool(texts)
    return linked and len(texts) > 1 and bool(steady_names(first.get("class", "")))


def _block_sources(blocks: list[Block], pattern: Pattern, resolve: Resolver) -> Iterator[Sources]:
    layout = pattern.layout
    read: dict[_Markup, Sources] = resolve.document.finding(pattern.locator, settings_of(layout), dict)
    labels = set(map(site_name, pattern.known)) if len(blocks) == 1 else set()
    for nodes, notes in _markups(blocks):
        markup = tuple(with_known_terms(node, labels) for node in nodes) if labels else nodes, notes
        if markup not in read:
            read[markup] = sources_of(_runs(markup, resolve, layout.marks), layout)
        yield read[markup]


def block_runs(blocks: list[Block], resolve: Resolver, marks: set[str]) -> Iterator[list[TextRun]]:
    return (_runs(markup, resolve, marks) for markup in _markups(blocks))


def _markups(blocks: list[Block]) -> Iterator[_Markup]:
    merged = _merged_cells(blocks)
    for block in blocks:
        nodes, first = block.nodes, block.nodes[0]
        if len(nodes) > 1 and isinstance(first, str) and _ORDINAL.fullmatch(first):
            nodes = [DIV(first, {"class": "number"}), *nodes[1:]]  # or it would share a column with other bare text
        if len(nodes) == 1 and not isinstance(first, str) and first.tag != "a":
            nodes = merged.get(first) or content(first)
        yield tuple(nodes), tuple(block.notes)


def _runs(markup: _Markup, resolve: Resolver, marks: set[str]) -> list[TextRun]:
    nodes, notes = markup
    runs = runs_of(nodes, resolve, marks=marks)
    return followed_by(runs, runs_of(notes, resolve, NOTE)) if notes else runs


def is_record(sources: Sources, usual: list[str]) -> bool:
    """A record may lack much, but a message in its place has next to nothing in common with the others."""
    if not usual or not sources:
        return bool(sources)
    shared = [source for source in usual if source in sources]
    if len(shared) == len(sources) and (
        any(map(_is_telling, shared)) or (shared == usual[:1] and shared[0] in _TITLE_TAGS)
    ):
        return True
    if len(shared) >= math.ceil(len(usual) / 3) + (len(sources) == 1 and len(usual) > 2):
        return True
    return len(sources) > 1 and any(_shares_most(sources, usual, form) for form in (outline, _last_class))


def _fills_usual_columns(sources: Sources, pattern: Pattern) -> bool:
    """The pattern may know a second markup for the same values."""
    usual, own = (
        {one.name for source in some if (one := pattern.column_of(source))} for some in (pattern.usual, sources)
    )
    return len(usual & own) > max(len(usual) / 2, 1)


def _shares_most(sources: Sources, usual: list[str], form: Callable[[str], str]) -> bool:
    forms = {form(source) for source in sources} - {""}  # bare text is in any block
    return sum(form(source) in forms for source in usual) > len(usual) / 2


def _last_class(source: str) -> str:
    """What stays of a source when some records wrap their fields in a further element."""
    last = source.rpartition(" > ")[2]
    return last if "." in last or last.endswith(":") else ""


def _is_telling(source: str) -> bool:
    """Any message has a paragraph or a cell; few have the same label, class name or link as the records."""
    return "." in source.lstrip(".") or source.endswith((":", " > a", LINK))


def _states_total(row: SourceRow, others: int) -> bool:
    """Where records are plain paragraphs, the line that counts them is one too."""
    texts = list(row.sources.values())
    totals = totals_in(texts[0], others) if len(texts) == 1 and len(texts[0]) < 100 else []
    return any(total.value == others or (total.value > others and total.strength > Strength.BARE) for total in totals)


def _is_message(row: SourceRow, usual: list[str]) -> bool:
    """For a page's only row: whether it says that there is nothing, in the place where a record would be."""
    texts = list(texts_of(row.sources).values())
    if len(texts) > 2 or (len(texts) == 2 and all(source in row.sources for source in usual)):
        return False
    unlinked = (text for source, text in texts_of(row.sources).items() if source + LINK not in row.sources)
    return says(" ".join(unlinked), "empty", "refused", "too_many", "expired")


def _is_furniture(block: Block, sources: Sources, captions: dict[str, str]) -> bool:
    texts = list(texts_of(sources).values())
    if len(texts) == len(captions) > 0 and all(map(str.startswith, texts, captions.values())):
        return True
    if all(len(text) < 30 for text in texts) and is_pager(" ".join(texts)):
        return any(element.find(".//a") is not None for element in block.elements)
    first = block.nodes[0]
    return not isinstance(first, str) and first.tag == "tr" and first.find("td") is None


def _within_the_list(rows: list[SourceRow]) -> list[SourceRow]:
    """A pager or a count at either end may have the markup of the records, but not all of their values."""

    def is_outside(row: SourceRow, neighbour: SourceRow) -> bool:
        is_bare_link = [element.tag for element in row.elements] == ["a"]
        shared = texts_of(row.sources).keys() & neighbour.sources.keys()
        is_alike = len(shared) >= _RECORD_VALUES or row.sources.keys() >= neighbour.sources.keys()
        if not row.elements or (is_alike and not is_bare_link):
            return False
        return all(map(is_about_the_list, row.elements)) and not any(map(is_about_the_list, neighbour.elements))

    if len(rows) > 1 and is_outside(rows[0], rows[1]):
        rows = rows[1:]
    return rows[:-1] if len(rows) > 1 and is_outside(rows[-1], rows[-2]) else rows


def _innermost(rows: list[SourceRow]) -> list[SourceRow]:
    """A selector may also match the frame around the list, which holds several records and is none."""
    heads = {row.elements[0]: 0 for row in rows if row.elements}
    for head in heads:
        for outer in head.iterancestors(str(head.tag)):
            if outer in heads:
                heads[outer] += 1
    return [row for row in rows if not row.elements or heads[row.elements[0]] <= max(1, len(rows) / 2)]


def _merged_cells(blocks: list[Block]) -> dict[Node, list[Node]]:
    rows = [block.nodes[0] for block in blocks if len(block.nodes) == 1]
    table_rows = [row for row in rows if not isinstance(row, str) and row.tag == "tr"]
    if not any(row.find("*[@rowspan]") is not None for row in table_rows):
        return {}
    cells = zip(table_rows, grid(table_rows), strict=True)
    return {row: [cell for cell in line if cell is not None] for row, line in cells}
