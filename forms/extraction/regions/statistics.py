"""One pass over a page that measures every shown element, so that candidate lists can be compared cheaply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, takewhile

from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS
from ...parser import Document
from ...words.vocabulary import CHROME_TAGS
from ..markup.elements import EMPHASIS_TAGS, HEADING_TAGS, is_chrome, is_highlight, is_shown, step
from ..markup.links import address_in, parameters
from ..texts.kinds import terms_of
from .blocks import Block
from .stated import Stated

MAX_SHAPE = 150  # features; a larger element is a region of the page, not a record


@dataclass(slots=True)
class Measure:
    size: int = 0  # characters of text, those of Chinese and Japanese counted twice
    linked: int = 0  # of which in links
    texts: list[str] = field(default_factory=list)
    fields: int = 0  # elements with text of their own
    shape: set[str] = field(default_factory=set)
    has_link: bool = False
    has_heading: bool = False
    links: list[tuple[int, HtmlElement]] = field(default_factory=list)  # those with text, each after so much of it
    boxes: int = 0  # text boxes and menus

    def add_text(self, text: str | None) -> bool:
        if not text or not (text := " ".join(text.split())):
            return False
        self.size += len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2
        self.texts.append(text)
        return True

    def add(self, inner: Measure) -> None:
        if inner.links:
            self.links += [(self.size + start, link) for start, link in inner.links]
        self.size += inner.size
        self.linked += inner.linked
        self.texts += inner.texts
        self.fields += inner.fields
        self.has_link |= inner.has_link
        self.has_heading |= inner.has_heading
        self.boxes += inner.boxes
        if len(self.shape) < MAX_SHAPE:
            self.shape |= inner.shape


class PageStatistics:
    def __init__(self, document: Document, typed: Sequence[str] = ()) -> None:
        self.document = document
        self.root = document.root
        self.typed = tuple(typed)
        self.terms = terms_of(typed)

    @cached_property
    def measures(self) -> dict[HtmlElement, Measure]:
        shown = [self.root]
        for element in shown:
            shown.extend(child for child in element if is_shown(child))
        measures: dict[HtmlElement, Measure] = {}
        for element in reversed(shown):
            measures[element] = _measure(element, measures)
        return measures

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(self.measures[self.root].texts)

    @cached_property
    def link_counts(self) -> Counter[str]:
        return Counter(link.get("href", "") for _, link in self.measures[self.root].links)

    @cached_property
    def main(self) -> HtmlElement | None:
        """What the page marks as its own content."""
        return next((one for one in self.measures if one.tag == "main" or one.get("role") == "main"), None)

    @cached_property
    def stated(self) -> Stated:
        return Stated(self.root)

    @cached_property
    def marks_query(self) -> bool:
        marks = (item for item in self.root.iter(*EMPHASIS_TAGS, "span") if item.text and len(item.text) < 30)
        return sum(self.heeded_by(item.text.lower()) for item in marks if item.text and item.tail) > 1

    def heeded_by(self, text: str) -> bool:
        """Whether a lower-case text holds a word of the query."""
        return any(term in text for term in self.terms)

    def is_frame(self, element: HtmlElement) -> bool:
        """A class such as "with-sidebar" is also put on the whole page, and an article has a header of its own."""
        if not is_chrome(element):
            return False
        if element.tag in ("header", "footer") and next(element.iterancestors("article", "main"), None) is not None:
            return False
        measure = self.measures.get(element)
        return measure is None or measure.size < 0.6 * self.measures[self.root].size or element.tag in CHROME_TAGS

    def measure(self, block: Block) -> Measure:
        if len(block.nodes) == 1 and not isinstance(block.nodes[0], str):
            return self.measures.get(block.nodes[0]) or Measure()
        total = Measure()
        for node in block.nodes:
            if isinstance(node, str):
                if total.add_text(node):
                    total.fields += 1
                    total.shape.add("text")
            elif (inner := self.measures.get(node)) and inner.size:
                total.add(inner)
                total.shape.add(step(node))
        return total


def shown_query(document: Document) -> list[str]:
    """What the page's own search boxes say was asked, for a page whose query is not known."""
    boxes = document.root.xpath("//input[@value != ''][not(@type) or @type = 'text' or @type = 'search']")
    values = [box.get("value") for box in boxes if box.get("value") != box.get("placeholder")]
    return values[:3] or [value for name, value in parameters(document.url).items() if name in ("q", "query")]


def likeness(measures: Sequence[Measure]) -> list[float]:
    """How far each shares the markup that most of them have, from 0 to 1."""
    counts = Counter(feature for measure in measures for feature in measure.shape)
    core = {feature for feature, count in counts.items() if 2 * count > len(measures)}
    return [2 * len(core & item.shape) / (len(core) + len(item.shape)) if item.shape else not core for item in measures]


def _measure(element: HtmlElement, measures: dict[HtmlElement, Measure]) -> Measure:
    measure = Measure()
    own = measure.add_text(element.text)
    previous = ""
    for child in element:
        inner = measures.get(child)
        if inner is None:
            measure.boxes += child.tag == "select" or (child.tag == "input" and _is_box(child))
        else:
            measure.add(inner)
            if (child.tag in EMPHASIS_TAGS and not len(child)) or is_highlight(child):
                measure.fields -= inner.fields
                own |= bool(inner.size)
            elif inner.size or child.tag == "img":
                name = step(child)
                measure.shape.update(
                    (name, f"{previous}+{child.tag}") if child.tag in BLOCK_TAGS else (name, f"+{child.tag!s}")
                )
                previous = str(child.tag)
            elif child.tag == "br" and _has_own_line_after(child):
                measure.fields += own
        own |= measure.add_text(child.tail)
    measure.fields += own
    if element.tag == "a" and element.get("href") is not None:
        measure.linked, measure.has_link = measure.size, True
        measure.links = [(0, element)] if measure.size else []
    elif script := element.get("onclick"):
        measure.has_link |= bool(address_in(script))
    if element.tag == "tr":
        measure.shape.add(f"{len(element)} cells")
    measure.has_heading |= element.tag in HEADING_TAGS and measure.size > 0
    return measure


def _has_own_line_after(line_break: HtmlElement) -> bool:
    """Of plain text, or of a bold label and its value."""
    bold = takewhile(lambda one: one.tag in ("b", "strong"), line_break.itersiblings())
    return any((one.tail or "").strip() for one in chain([line_break], bold))


def _is_box(control: HtmlElement) -> bool:
    return control.get("type", "text").lower() in ("text", "search", "password", "email", "date")
