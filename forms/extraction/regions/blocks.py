"""Applies a locator to a page: the stretch of markup that each record takes up."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lxml.html import Element, HtmlElement

from ...html.text import fold, is_hidden, text_of
from ...words import vocabulary
from ..markup.elements import HEADING_TAGS, is_shown, own_words, step
from ..markup.runs import Node, content
from ..markup.selectors import select
from ..markup.sources import HEADING, SECTION, Sources
from ..texts.kinds import is_pager
from ..wrapper import Locator

NOTE = "+"  # opens the path of an element that follows its record
_NEWLINE = Element("br")  # stands for the end of a line of preformatted text, and is part of no page
_HEADING_TAGS = HEADING_TAGS | {"th", "thead", "caption", "legend", "summary", "header", "b", "strong"}


@dataclass(slots=True)
class Block:
    nodes: list[Node]
    heading: str = ""
    notes: Sequence[HtmlElement] = ()  # that follow this record, and not every one
    is_kin: bool = False  # the selector missed it, and it was found to be a record
    section: str = ""  # the heading above its heading

    def under(self, nearer: str = "") -> Sources:
        """Its headings, the outer one first. A table may have a `nearer` one among its own rows."""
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
    """`missed` are the first elements of further records."""
    heads = _visible(_with(root, select(root, locator.selector), missed))
    if locator.divider:
        return [block for holder in heads for block in divided(holder, locator.divider)]
    headings = set(select(root, locator.headings)) if locator.headings else set()
    heads = [head for head in heads if head not in headings]
    if locator.opening:
        heads = [head for head in heads if first_text(head) == locator.opening]
    blocks = spanning(heads, locator.siblings, headings) if locator.siblings else [Block([head]) for head in heads]
    for block in blocks if missed else ():
        block.is_kin = block.nodes[0] in missed
    if headings:
        _put_under_headings(blocks, headings, _with(root, select(root, locator.selector, locator.headings), missed))
    return blocks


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


def spanning(heads: list[HtmlElement], most: int, stops: set[HtmlElement]) -> list[Block]:
    """Each head with what follows it. The last of a list takes in only the kinds of element that the others do."""
    stops = stops | set(heads)
    runs = [_following(head, most, stops) for head in heads]
    kinds = {step(node) for nodes, closed in runs if closed for node in nodes if not isinstance(node, str)}
    longest = max((len(Block(nodes).elements) for nodes, closed in runs if closed), default=most + 1)
    blocks = []
    for nodes, closed in runs:
        elements = Block(nodes).elements
        for count, element in enumerate(elements[1:] if not closed else (), 2):
            if count > longest or (kinds and step(element) not in kinds) or is_pager(text_of(element)):
                nodes = nodes[: nodes.index(element)]
                break
        blocks.append(Block(nodes))
    return blocks


def _following(head: HtmlElement, most: int, stops: set[HtmlElement]) -> tuple[list[Node], bool]:
    nodes: list[Node] = [head, head.tail or ""]
    for sibling in head.itersiblings():
        if sibling in stops:
            return nodes, True
        if is_shown(sibling):
            if (most := most - 1) < 0:
                break
            nodes.append(sibling)
        nodes.append(sibling.tail or "")
    return nodes, False


def divided(holder: HtmlElement, divider: str) -> Iterator[Block]:
    tag, needed = divider[:2], len(divider.split())
    nodes: list[Node] = []
    breaks = 0
    for node in _lines(holder) if holder.tag == "pre" else content(holder):
        if isinstance(node, str) and not node.strip():
            nodes.append(node)
        elif isinstance(node, str) or is_shown(node):
            nodes.append(node)
            breaks = breaks + 1 if not isinstance(node, str) and node.tag == tag else 0
            if breaks >= needed:
                yield from (block for block in [Block(nodes)] if block.text())
                nodes = []
    yield from (block for block in [Block(nodes)] if block.text())


def _lines(preformatted: HtmlElement) -> Iterator[Node]:
    for node in content(preformatted):
        first, *others = node.split("\n") if isinstance(node, str) else (node,)
        yield first
        for line in others:
            yield from (_NEWLINE, line)


def _put_under_headings(blocks: list[Block], headings: set[HtmlElement], order: list[HtmlElement]) -> None:
    above, current = {}, ""
    for element in order:
        if element in headings:
            current = heading_text(element) or current
        above[element] = current
    for block in blocks:
        block.heading = above[block.elements[0]]


def is_heading(element: HtmlElement) -> bool:
    """Whether a short element is marked as a heading: by its tag or class, or by those of all that it holds."""
    text = text_of(element)
    whole = (one for one in element.iter("*") if one is element or text_of(one) == text) if len(text) < 100 else ()
    return any(one.tag in _HEADING_TAGS or not vocabulary.GROUP_WORDS.isdisjoint(own_words(one)) for one in whole)


def heading_text(element: HtmlElement) -> str:
    """Without the count that often follows it, which changes with the query."""
    text = text_of(element)
    name, bracket, count = text.replace("（", "(").rpartition("(")
    return "" if is_pager(text) else name.strip() if bracket and name and count[:1].isdigit() else text.rstrip(":：")
