"""Applies a locator to a page: the stretch of markup that each record takes up."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby, islice, pairwise, takewhile

from lxml.html import Element, HtmlElement

from ...html.text import fold, is_hidden, is_rule, text_of
from ...statements.totals import totals_in
from ...words import vocabulary
from ..markup.elements import HEADING_TAGS, is_shown, is_sponsored, own_words, step
from ..markup.runs import Node, content
from ..markup.selectors import select
from ..markup.sources import HEADING, SECTION, Sources
from ..markup.values import COLONS
from ..texts.kinds import has_words, is_date, is_pager
from ..wrapper import COLUMNS, Locator
from .cuts import Piece, leads
from .days import is_date_alone
from .fixed_width import Cells, fixed_rows, text_of_words
from .stated import is_about_the_list

NOTE = "+"  # opens the path of an element that follows its record
LONGEST_HEADING = 100  # characters
MOST_FELLOWS = 40  # that a heading is compared with
_DIVIDING_WORDS = frozenset({"group", "heading", "header", "divider"})
_NEWLINE = Element("br")  # stands for the end of a line of preformatted text, and is part of no page
_HEADING_TAGS = HEADING_TAGS | {"th", "thead", "caption", "legend", "summary", "header", "b", "strong"}


Headings = dict[HtmlElement, tuple[str, str]]  # the source and the text of each


@dataclass(slots=True)
class Block:
    nodes: list[Node]
    heading: str = ""
    notes: Sequence[HtmlElement] = ()  # that follow this record, and not every one
    is_kin: bool = False  # the selector missed it, and it was found to be a record
    section: str = ""  # the heading above its heading
    found_by: HtmlElement | None = None  # where that is not its first element
    cells: Cells | None = None  # of a line of fixed-width text

    @property
    def head(self) -> HtmlElement | None:
        return self.found_by if self.found_by is not None else next(iter(self.elements), None)

    def under(self, nearer: str = "") -> Sources:
        """Its headings, the outer one first. A table may have a `nearer` one among its own rows."""
        if not (nearer or self.heading or self.section):
            return {}
        above = [text for text in (self.section, self.heading) if text and text != nearer]
        if nearer:
            return {SECTION: above[-1], HEADING: nearer} if above else {HEADING: nearer}
        return {source: text for source, text in ((SECTION, self.section), (HEADING, self.heading)) if text}

    @property
    def elements(self) -> list[HtmlElement]:
        return [node for node in self.nodes if not isinstance(node, str) and node is not _NEWLINE]

    def text(self) -> str:
        return fold(" ".join(node if isinstance(node, str) else text_of(node) for node in self.nodes))


@dataclass(slots=True)
class SourceRow:
    sources: Sources
    elements: list[HtmlElement]


def blocks_of(root: HtmlElement, locator: Locator, missed: Collection[HtmlElement] = ()) -> list[Block]:
    """`missed` are the heads of further records."""
    heads = _visible(_with(root, select(root, locator.selector), missed))
    levels = _headings(root, locator, heads)
    if locator.divider:
        blocks = [block for holder in heads for block in divided(holder, locator.divider, levels)]
    else:
        heads = [head for head in heads if head not in levels]
        if locator.opening:
            heads = [head for head in heads if first_text(head) == locator.opening]
        spans = locator.siblings or locator.lead
        blocks = spanning(heads, locator.siblings, levels, locator.lead) if spans else [Block([one]) for one in heads]
    for block in blocks if missed else ():
        block.is_kin = block.head in missed
    if levels:
        _put_under_headings(root, blocks, levels)
    return blocks


def heads_of(blocks: Sequence[Block]) -> list[HtmlElement]:
    return [head for block in blocks if (head := block.head) is not None]


def _headings(root: HtmlElement, locator: Locator, heads: list[HtmlElement]) -> Headings:
    """A selector cannot say all that makes a heading, so what it finds is looked at again."""
    selectors = [(SECTION, locator.sections), (HEADING, locator.headings)]
    found = {one: source for source, selector in selectors if selector for one in select(root, selector)}
    selected = set(heads) if found else set()
    holders = {holder for head in selected for holder in head.iterancestors()}
    parents = {head.getparent() for head in selected} if locator.siblings else set()
    levels = {}
    for element, source in found.items():
        if element in holders:
            levels[element] = source, opening_text(element)
        elif may_head(element, is_selected=element in selected or element.getparent() in parents):
            levels[element] = source, heading_text(element)
    further = _further_rows(levels, selected) if locator.siblings else ()
    return {element: level for element, level in levels.items() if element not in further}


def _further_rows(levels: Headings, heads: set[HtmlElement]) -> set[HtmlElement]:
    """Where marked rows head the groups, plain wide ones that each follow a record's first row are more of it."""
    rows = [one for one in levels if one.tag == "tr"]
    plain = {row for row in rows if not is_heading(row) and not is_date_alone(levels[row][1])}
    return plain if len(plain) < len(rows) and all(row.getprevious() in heads for row in plain) else set()


def opening_text(holder: HtmlElement) -> str:
    """With which an item of an outer list heads the inner list that it holds."""
    text = fold(holder.text or "").rstrip(":：")
    return text if holder.tag in ("li", "dd") and has_words(text) and len(text) <= LONGEST_HEADING else ""


def _with(root: HtmlElement, elements: list[HtmlElement], others: Collection[HtmlElement]) -> list[HtmlElement]:
    """In page order."""
    return list(filter({*elements, *others}.__contains__, root.iter())) if others else elements


def first_text(element: HtmlElement) -> str:
    """The first piece of text, up to a colon."""
    text = next((text for text in element.itertext() if text.strip()), "")
    return fold(text.replace("：", ":").partition(":")[0])


def _visible(elements: list[HtmlElement]) -> list[HtmlElement]:
    parents = {parent for element in elements if (parent := element.getparent()) is not None}
    hidden = {parent for parent in parents if any(map(is_hidden, (parent, *parent.iterancestors())))}
    return [one for one in elements if one.getparent() not in hidden and not (one.keys() and is_hidden(one))]


def spanning(heads: list[HtmlElement], most: int, headings: Collection[HtmlElement] = (), lead: int = 0) -> list[Block]:
    """Each head with what belongs to it. The last of a list takes in only the kinds of element that the others do."""
    stops = {*headings, *heads}
    openings = leads(heads, lead, stops) if lead else [[] for _ in heads]
    starts = [met[-1] for met in openings if met]
    stops.update(piece.owner for piece in starts if not isinstance(piece.node, str))
    tails = {piece.owner for piece in starts if isinstance(piece.node, str)}
    runs = [_following(head, most, stops, tails) for head in heads]
    kinds = {step(node) for nodes, closed in runs if closed for node in nodes if not isinstance(node, str)}
    longest = max((len(Block(nodes).elements) for nodes, closed in runs if closed), default=most + 1)
    blocks = []
    for head, met, (nodes, closed) in zip(heads, openings, runs, strict=True):
        elements = Block(nodes).elements
        for count, element in enumerate(elements[1:] if not closed else (), 2):
            is_unlike = count > longest or (kinds and step(element) not in kinds)
            if (is_unlike and (head.tag, element.tag) != ("dt", "dd")) or _ends_the_list(element, runs[0]):
                nodes = nodes[: nodes.index(element)]
                break
        blocks.append(Block([*_from(met[-1], head), *nodes] if met else nodes, found_by=head))
    return blocks


def _ends_the_list(element: HtmlElement, first: tuple[list[Node], bool]) -> bool:
    """Records may count something too, but then the `first` does as well."""
    nodes, is_closed = first
    if is_pager(text_of(element)):
        return True
    return is_about_the_list(element) and not (is_closed and any(map(is_about_the_list, Block(nodes).elements)))


def _following(
    head: HtmlElement, most: int, stops: set[HtmlElement], tails: set[HtmlElement]
) -> tuple[list[Node], bool]:
    """The next record starts with one of the `stops`, or with the text after one of the `tails`."""
    nodes: list[Node] = []
    for sibling in chain([head], head.itersiblings()):
        if sibling is not head and sibling in stops:
            return nodes, True
        if sibling is head or (is_shown(sibling) and (is_sponsored(head) or not _interrupts(sibling))):
            if (most := most - 1) < -1:
                break
            nodes.append(sibling)
        if sibling in tails:
            return nodes, True
        nodes.append(sibling.tail or "")
    return nodes, False


def _interrupts(sibling: HtmlElement) -> bool:
    """An advertisement between two records is no part of the first. A bare paid link may be the record's own."""
    return is_sponsored(sibling) and len(sibling) > 1 and sibling.tag != "dd"


def _from(start: Piece, head: HtmlElement) -> list[Node]:
    """All that stands from that piece up to the head."""
    nodes: list[Node] = []
    for sibling in takewhile(lambda one: one is not start.owner, head.itersiblings(preceding=True)):
        nodes += (sibling.tail or "", sibling) if is_shown(sibling) else (sibling.tail or "",)
    nodes += (start.node,) if isinstance(start.node, str) else (start.node.tail or "", start.node)
    return nodes[::-1]


def divided(holder: HtmlElement, divider: str, headings: Collection[HtmlElement] = ()) -> list[Block]:
    if divider == COLUMNS:
        return [Block(_nodes_in(cells), cells=cells) for cells in fixed_rows(holder)]
    tag, needed = divider[:2], len(divider.split())
    parts: list[list[Node]] = [[]]
    breaks = 0
    for node in _lines(holder) if holder.tag == "pre" else content(holder):
        if isinstance(node, str):
            parts[-1].append(node)
            breaks = 0 if node.strip() else breaks
        elif node in headings:
            parts.append([])
        elif is_shown(node) and not _interrupts(node):
            parts[-1].append(node)
            breaks = breaks + 1 if (is_blank(node) if divider == "blank" else node.tag == tag) else 0
            if breaks >= needed:
                parts.append([])
    return _under_dates([block for block in map(Block, parts) if block.text()])


def _nodes_in(cells: Cells) -> list[Node]:
    nodes: list[Node] = []
    for words in cells.values():
        for element, own in groupby(words, lambda word: word.element):
            nodes.append(text_of_words(list(own)) if element is None else element)
    return list(dict.fromkeys(nodes))


def is_blank(element: HtmlElement) -> bool:
    return element.tag == "p" and not element.text_content().strip() and element.find(".//img") is None


def _under_dates(blocks: list[Block]) -> list[Block]:
    """A line of bare text has no markup to make it a heading. One that is only a date, from the first line on, is."""
    dates = [
        text if not any(map(text_of, one.elements)) and is_date_alone(text := one.text()) else "" for one in blocks
    ]
    if not dates or not dates[0] or dates[-1]:
        return blocks
    above: Iterator[str] = accumulate(dates, lambda earlier, date: date or earlier)
    return [replace(one, heading=heading) for one, date, heading in zip(blocks, dates, above, strict=True) if not date]


def _lines(preformatted: HtmlElement) -> Iterator[Node]:
    for node in content(preformatted):
        first, *others = node.split("\n") if isinstance(node, str) else (node,)
        yield first
        for line in others:
            yield from (_NEWLINE, "" if is_rule(line) else line)


def _put_under_headings(root: HtmlElement, blocks: list[Block], levels: Headings) -> None:
    by_head = {block.head: block for block in blocks}
    order = [one for one in root.iter() if one in by_head or (one in levels and levels[one][1])]
    levels = _with_dates_above(levels, order)
    section = heading = ""
    for element in order:
        if element in levels:
            source, text = levels[element]
            section, heading = (text, "") if source == SECTION else (section, text)
        else:
            by_head[element].section, by_head[element].heading = section, heading


def _with_dates_above(levels: Headings, order: list[HtmlElement]) -> Headings:
    """A page may give both levels one markup. It shows where a date stands straight above another heading."""
    dates = {one for one, (_, text) in levels.items() if is_date_alone(text)}
    stacked = sum(one in dates and below in levels and below not in dates for one, below in pairwise(order))
    if 2 * stacked <= len(dates) or any(source == SECTION for source, _ in levels.values()):
        return levels
    return {one: (SECTION if one in dates else HEADING, text) for one, (_, text) in levels.items()}


def may_head(element: HtmlElement, *, is_selected: bool = False) -> bool:
    """Whether it may be the heading of a group. One that `is_selected` for a record must be nothing but that."""
    if element.tag == "tr" and any(islice(filter(None, map(text_of, element)), 1, None)):  # a second cell has text
        return is_counted_heading(element)
    text = text_of(element)
    if not has_words(text) or len(text) > LONGEST_HEADING or is_hidden(element) or is_sponsored(element):
        return False
    if not is_selected:
        return is_marked_heading(element) or is_heading(element) or is_date(heading_text(element))
    is_named = not _DIVIDING_WORDS.isdisjoint(own_words(element)[-1:]) or _is_across(element)
    has_link = next(element.iterfind(".//a[@href]"), element).get("href") is not None
    return is_named or (not has_link and (is_heading(element) or is_date_alone(text)))


def is_marked_heading(element: HtmlElement) -> bool:
    """By its tag or class, where bold type or a date may as well be the last field of the record above."""
    if element.tag in ("dt", "caption", "legend", "summary") or next(element.iter(*HEADING_TAGS), None) is not None:
        return True
    return _is_across(element) or not _DIVIDING_WORDS.isdisjoint(own_words(element)[-1:])


def _is_across(element: HtmlElement) -> bool:
    if element.tag != "tr" or len(element) != 1 or element[0].get("colspan") is None:
        return False
    if element.getnext() is None:  # the table's last row has nothing to head
        return bool(element.xpath("parent::thead | parent::tbody/following-sibling::*"))
    return any(len(row) > 1 for row in islice(element.itersiblings("tr"), 2))


def is_heading(element: HtmlElement) -> bool:
    """Whether a short element is marked as a heading: by its tag or class, or by those of all that it holds."""
    text = text_of(element)
    whole = (one for one in element.iter("*") if one is element or text_of(one) == text) if len(text) < 100 else ()
    is_marked = any(one.tag in _HEADING_TAGS or not vocabulary.GROUP_WORDS.isdisjoint(own_words(one)) for one in whole)
    return is_marked and not _is_blank_label(element, text)


def _is_blank_label(element: HtmlElement, text: str) -> bool:
    """Whether its fellows have a value after the same words."""
    fellows = chain(element.itersiblings("*", preceding=True), element.itersiblings("*"))
    others = map(text_of, islice(fellows, MOST_FELLOWS)) if text.endswith(COLONS) else ()
    return any(other.startswith(text) and other != text for other in others)


def heading_text(element: HtmlElement) -> str:
    """Without the count that often follows it, which changes with the query."""
    count = _count_in(element)
    text = text_of(element, lambda one: one is count or is_hidden(one))
    if len(element) and is_date_alone(bare := text_of(element, lambda one: one.tag == "a").rstrip(" -–—|:([])")):
        return bare  # a link beside a date leads to something about the whole day
    name, bracket, figures = text.replace("（", "(").rpartition("(")
    return "" if is_pager(text) else name.strip() if bracket and name and figures[:1].isdigit() else text.rstrip(":：")


def is_counted_heading(row: HtmlElement) -> bool:
    """A wide cell with the group's name, and one with the number of its records."""
    return len(row) == 2 and bool(row[0].get("colspan")) and _count_in(row) is row[1] and is_heading(row[0])


def _count_in(heading: HtmlElement) -> HtmlElement | None:
    """Its last part, if that is a badge with a number, or says how many records there are."""
    *others, last = [part for part in islice(heading.iter("*"), MOST_FELLOWS) if text_of(part)] or [heading]
    if not others or (last.tail or "").strip() or len(text := text_of(last)) > 30 or text == text_of(heading):
        return None
    is_count = not {"badge", "count"}.isdisjoint(own_words(last)) if text.isdecimal() else totals_in(text, 0)
    return last if is_count else None
