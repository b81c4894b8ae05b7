"""Finds the headings that divide a list into groups, and those above them that divide it into sections."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from lxml.html import HtmlElement

from ...html.text import text_of
from ...words import says
from ..markup.elements import HEADING_TAGS, linked_title, steady_names, step
from ..markup.selectors import contexts, select, tag_name
from ..markup.tables import header_of, is_header_row, rows_of, table_of
from ..texts.kinds import is_date
from ..wrapper import Locator
from .blocks import Block, blocks_of, heading_text, heads_of, is_marked_heading, may_head, opening_text
from .candidates import Candidate
from .days import is_date_alone
from .statistics import PageStatistics

REACH = 5  # elements before a record that are looked at, and levels above it
FEWEST_TITLES = 8
MOST_RECORDS = 300


def with_headings(candidate: Candidate, statistics: PageStatistics) -> Locator:
    """The locator, with the headings that stand between its records if there are any."""
    locator = candidate.locator
    blocks = [
        block for block in candidate.blocks[:MOST_RECORDS] if block.head is not None and not is_header_row(block.head)
    ]
    records = _records_among(blocks)
    if len(records) < 0.4 * len(blocks) or not records:
        return locator
    walk = _HeadingWalk(locator, records, statistics)
    above = [walk.headings_before(block) for block in records]
    kinds: dict[str, list[HtmlElement]] = {}
    for found in sorted(above, key=len, reverse=True):  # so that the kinds come in order, the nearest first
        for kind in dict.fromkeys(selectors := [_selector(heading, locator) for heading in found]):
            kinds.setdefault(kind, []).append(found[selectors.index(kind)])
    levels = [kind for kind, headings in kinds.items() if walk.divide_the_list(headings, above[0])]
    if len(levels) > 2:  # a date is worth more than a heading that is nearer
        levels[1] = next((kind for kind in levels[1:] if _is_dated(kinds[kind][0])), levels[1])
    headings, sections, *_ = *levels, "", ""
    return replace(locator, headings=headings, sections=sections)


def from_titles(locator: Locator, roots: Sequence[HtmlElement]) -> Locator:
    """Headings that never stand over more than one record are the titles of the records, which start with them."""
    pages = [blocks_of(root, locator) for root in roots] if locator.headings and not locator.sections else []
    blocks = [block for page in pages for block in page]
    if len(blocks) < FEWEST_TITLES or locator.headed or locator.divider or any(is_date(one.heading) for one in blocks):
        return locator
    titles = {title for root in roots for title in select(root, locator.headings)}
    follow = all(block.elements[0].getprevious() in titles for block in blocks)
    if not follow or any(len({block.heading for block in page}) < 0.9 * len(page) for page in pages):
        return locator
    return Locator(locator.headings, max(len(block.elements) for block in blocks) + 3)


def _records_among(blocks: list[Block]) -> list[Block]:
    """What stands alone, and cannot be told from the titles that open the others, is a record with no more to it."""
    full = heads_of([block for block in blocks if not _is_heading(block)])
    titles = [step(head) for head in full if may_head(head, is_selected=True)]
    cards = Counter(map(_way_to_title, full or heads_of(blocks)))

    def is_title(head: HtmlElement | None) -> bool:
        if head is None or _is_dated(head):
            return False
        is_card = len(way := _way_to_title(head)) > 1 and cards[way] > 0.8 * cards.total()
        return is_card or titles.count(step(head)) > 0.8 * len(full)

    return [block for block in blocks if not _is_heading(block) or is_title(block.head)]


def _way_to_title(card: HtmlElement) -> tuple[str, ...]:
    title = next(card.iter(*HEADING_TAGS), card)
    within = takewhile(lambda one: one is not card, (title, *title.iterancestors()))
    return *map(step, within), step(card)


def _is_heading(block: Block) -> bool:
    """Whether what the selector took for a record is a heading among them."""
    shown = [node for node in block.nodes if (node.strip() if isinstance(node, str) else text_of(node))]
    return len(shown) == 1 and not isinstance(shown[0], str) and may_head(shown[0], is_selected=True)


def _is_dated(heading: HtmlElement) -> bool:
    return is_date(heading_text(heading))


class _HeadingWalk:
    def __init__(self, locator: Locator, records: list[Block], statistics: PageStatistics) -> None:
        self._locator, self._records, self._statistics = locator, records, statistics
        self._holders = {holder for head in heads_of(records) for holder in (head, *head.iterancestors())}
        self._open_with_titles = sum(head.tag in HEADING_TAGS for head in heads_of(records)) > 0.8 * len(records)
        self._parents = {head.getparent() for head in heads_of(records)}
        self._inside = {element for block in records for element in block.elements}

    def headings_before(self, block: Block) -> list[HtmlElement]:
        """Back to the record before, the nearest first."""
        before = islice(self._elements_before(block), REACH)
        return [one for one in before if self._text(one) and not self._is_part_of_table(one)]

    def _text(self, element: HtmlElement) -> str:
        if element in self._holders and element not in self._inside:
            return opening_text(element)
        if (title := linked_title(element)) and title == linked_title(self._records[0].elements[0]):
            return ""  # a record of another kind
        is_selected = bool(self._locator.siblings) and element.getparent() in self._parents
        return heading_text(element) if may_head(element, is_selected=is_selected) else ""

    def _elements_before(self, block: Block) -> Iterator[HtmlElement]:
        assert block.head is not None
        start = block.elements[0] if self._locator.lead else block.head
        if self._locator.divider and start.tag in HEADING_TAGS and not self._open_with_titles:
            yield start
        for level in (start, *start.iterancestors())[: REACH + 1]:
            if level is not start and opening_text(level):
                yield level
            for element in level.itersiblings(preceding=True):
                if element in self._holders:
                    return
                if element in self._statistics.measures and self._statistics.measures[element].size:
                    yield from self._opened(element)

    def _opened(self, element: HtmlElement) -> list[HtmlElement]:
        """A title may stand among the rows of a table's header."""
        return rows_of(element)[::-1] if element.tag == "thead" else [element]

    def _is_part_of_table(self, element: HtmlElement) -> bool:
        """Wide rows under a header are read with the table, since they may also continue a record."""
        if element.tag != "tr" or not self._locator.headed or (table := table_of(element)) is None:
            return False
        rows = rows_of(table)
        header = header_of(table, rows)
        return element is not rows[0] or (header is not None and not header.rows)

    def divide_the_list(self, headings: list[HtmlElement], first: list[HtmlElement]) -> bool:
        """What is not plainly a heading must stand before the first record too, or it may end the record above it."""
        if len(headings) == 1:
            text = self._text(headings[0])
            is_value = not self._have_dates() if is_date_alone(text) else self._names_an_option(text)
            return headings[0] in first and is_value
        varies = len(set(map(self._text, headings))) > 1
        # A heading that the last record lacks does not end the records, but stands between them.
        is_between = headings[0].tag in HEADING_TAGS - {one.tag for one in self._records[-1].elements}
        if (is_between or self._inside.isdisjoint(headings)) and all(map(is_marked_heading, headings)):
            return len(headings) < len(self._records) or varies
        # The list's own caption stands there too, and is no date.
        dated = [heading for heading in headings if _is_dated(heading)]
        return not set(dated if len(dated) == len(headings) - 1 > 1 else headings).isdisjoint(first) and varies

    def _names_an_option(self, text: str) -> bool:
        """One group may fill a page. But a heading may also echo the query, unless every query has to name one."""
        statistics = self._statistics
        for menu in statistics.root.iter("select") if text not in statistics.measure(self._records[0]).texts else ():
            options = {text_of(one): one for one in menu.iter("option")}
            if text in options and not says(text, "any"):
                is_echo = "selected" in options[text].attrib or options[text].get("value", text) in statistics.typed
                return not is_echo or all(label and not says(label, "any") for label in options)
        return False

    def _have_dates(self) -> bool:
        texts = (text for block in self._records[:3] for text in self._statistics.measure(block).texts)
        return any(map(is_date_alone, texts))


def _selector(heading: HtmlElement, locator: Locator) -> str:
    parent = heading.getparent()
    names = steady_names(heading.get("class", ""))
    if heading.tag == "tr":
        last = "tr:first-child:has(> :only-child)" if locator.headed else "tr"
    else:
        last = tag_name(heading) + (f".{names[-1]}" if names else "")
    return (contexts(parent)[0] if parent is not None else "") + last
