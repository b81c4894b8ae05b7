"""Weighs the evidence that a list is the list of results. Each sign is a factor, and only the frame is ruled out."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from ...html.text import text_of
from ...weights import weighted_sum, weights_of
from ..markup.elements import HEADING_TAGS
from ..markup.links import Resolver, parameters
from .blocks import Block
from .signs import HEEDED, SAMPLE, Signs
from .statistics import Measure, PageStatistics

_COUNTED_NAME = re.compile(r".{1,50}?[(（\[](?!(?:19|20)\d\d\D)\d[\d,]*[)）\]]")  # a year is no count


@dataclass
class Background:
    """The texts of pages that are likely to hold no results."""

    pages: list[frozenset[str]] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    boxes: list[set[Hashable]] = field(default_factory=list)  # of each page
    addresses: set[str] = field(default_factory=set)  # of these pages, and of a few lists

    def add(self, statistics: PageStatistics) -> bool:
        """False if the page tells nothing new."""
        self.addresses.add(statistics.document.url)
        # An answer may list the options that were chosen, as it may the labels of ticked boxes.
        texts = statistics.texts.union(map(text_of, statistics.root.iterfind(".//select[@multiple]//option")))
        if texts in self.pages:
            return False
        resolve = Resolver(statistics.document)
        self.links.update(resolve(link.get("href")) for link in statistics.root.iter("a"))
        self.pages.append(texts)
        self.boxes.append({_box_of(one, statistics) for one in statistics.measures if len(one) > 2})
        return True

    def always_has(self, holder: HtmlElement | None, statistics: PageStatistics) -> bool:
        """As the blank form and an answer without matches both have a box of featured items, whichever those are."""
        if holder is None or len(self.boxes) < 2:
            return False
        return all(_box_of(holder, statistics) in boxes for boxes in self.boxes)

    def forget(self, texts: set[str]) -> None:
        """Those of the first page that have turned out to be records."""
        self.pages[0] -= texts

    def shows(self, text: str) -> bool:
        return any(text in page for page in self.pages)

    def holds(self, text: str) -> bool:
        """Also as the first words of a text, which is how a form's own labels come to be cut into values."""
        return any(own == text or own.startswith(f"{text} ") for page in self.pages for own in page)

    def novelty(self, measures: Sequence[Measure]) -> float:
        """The share of the text that is new. Text on only some of the pages may be results that the form page lists."""
        texts = [text for measure in measures for text in measure.texts]
        if not self.pages or not texts:
            return 1.0
        old = 0.0
        for text in texts:
            found = sum(text in page for page in self.pages)
            old += len(text) * (1.0 if found == len(self.pages) > 1 else 0.9 if found else 0.0)
        return 1 - old / sum(map(len, texts))


def _box_of(holder: HtmlElement, statistics: PageStatistics) -> Hashable:
    """Its place and its make, without its words."""
    around = ((one.tag, one.get("class"), one.get("id")) for one in (holder, *islice(holder.iterancestors(), 2)))
    return *around, len(holder), statistics.measures.get(holder, Measure()).fields


def weigh(signs: Signs, blocks: list[Block], statistics: PageStatistics, background: Background) -> float:
    sample = blocks[:SAMPLE]
    if not signs or 2 * sum(_is_of_a_facet(block, statistics) for block in sample) >= len(sample):
        return 0.0
    lists: dict[HtmlElement | None, list[Measure]] = defaultdict(list)
    for block in blocks[:SAMPLE] + blocks[SAMPLE:][-SAMPLE:] if background.pages else ():
        lists[next((element.getparent() for element in block.elements), None)].append(statistics.measure(block))
    novelty = background.novelty([measure for measures in lists.values() for measure in measures])
    if novelty > 0.2 and any(background.novelty(measures) < 0.15 for measures in lists.values()):
        novelty /= 2  # the selector also catches a list of the frame
    standing = [background.always_has(holder, statistics) for holder in lists]
    if any(standing) and not (all(standing) and signs["query"] >= HEEDED):
        return 0.0
    return novelty * math.exp(weighted_sum(signs, weights_of("lists")))


def _is_of_a_facet(block: Block, page: PageStatistics) -> bool:
    """One value, or a heading with a list of them. Beside a refusal, they would be the best list there is."""
    listed = [one for one in block.elements if one.tag not in HEADING_TAGS] or block.elements
    values = listed[0].findall("li") if len(listed) == 1 and listed[0].tag == "ul" else listed
    return bool(values) and len(listed) == 1 and all(_is_facet_value(value, page) for value in values)


def _is_facet_value(element: HtmlElement, page: PageStatistics) -> bool:
    """A name and a count that ask this page's search again."""
    links = list(element.iter("a"))
    if len(links) != 1 or not _COUNTED_NAME.fullmatch(text_of(element)):
        return False
    document = page.document
    url = document.resolve(links[0].get("href", "")) or ""
    here, there = parameters(document.url), parameters(url)
    repeats_search = "" in there.values() or bool(here and here.items() <= there.items())
    repeats_search |= bool(page.typed) and set(page.typed) <= set(map(unquote_plus, there.values()))
    return repeats_search and url.partition("?")[0] == document.url.partition("?")[0]
