"""Weighs the evidence that a list is the list of results. Each sign is a factor, so none decides alone."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean, median

from lxml.html import HtmlElement

from ...words import vocabulary
from ..markup.elements import own_words
from ..markup.links import Resolver, parameters
from ..texts.kinds import is_pager
from .blocks import Block
from .statistics import Measure, PageStatistics, likeness

SAMPLE = 40  # records that are enough to judge a list by
WEIGHTS = {
    "count": 1.0,  # each of the first four is a logarithm
    "size": 0.8,
    "fields": 0.6,
    "region": -1.0,
    "likeness": 3.5,
    "evenness": 1.0,
    "variety": 1.5,
    "links": 0.7,
    "titles": 0.4,
    "only links": -1.0,
    "query": 1.2,
    "headed": 1.6,
    "named": 0.8,
    "chrome": -1.8,
    "aside": -1.5,
    "boxes": -2.0,
    "form": -2.0,  # one of a few blocks holds the search form, so they are regions of the page
    "facet": -3.0,
    "spanning": -0.2,
    "nested": -2.2,
    "inline": -1.0,
}


@dataclass
class Background:
    """The texts of pages that are likely to hold no results."""

    pages: list[frozenset[str]] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    addresses: set[str] = field(default_factory=set)  # of these pages, and of a few lists

    def add(self, statistics: PageStatistics) -> bool:
        """False if the page tells nothing new."""
        self.addresses.add(statistics.document.url)
        if statistics.texts in self.pages:
            return False
        resolve = Resolver(statistics.document)
        self.links.update(resolve(link.get("href")) for link in statistics.root.iter("a"))
        self.pages.append(statistics.texts)
        return True

    def shows(self, text: str) -> bool:
        return any(text in page for page in self.pages)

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


def weigh(blocks: list[Block], statistics: PageStatistics, background: Background, *, headed: bool = False) -> float:
    signs = _signs_of(blocks, statistics, headed=headed)
    if not signs:
        return 0.0
    lists: dict[HtmlElement | None, list[Measure]] = defaultdict(list)
    for block in blocks[:SAMPLE] + blocks[SAMPLE:][-SAMPLE:] if background.pages else ():
        lists[next((element.getparent() for element in block.elements), None)].append(statistics.measure(block))
    novelty = background.novelty([measure for measures in lists.values() for measure in measures])
    if novelty > 0.2 and any(background.novelty(measures) < 0.15 for measures in lists.values()):
        novelty /= 2  # the selector also catches a list of the frame
    return novelty * math.exp(sum(WEIGHTS[name] * value for name, value in signs.items()))


def _signs_of(blocks: list[Block], statistics: PageStatistics, *, headed: bool = False) -> dict[str, float]:
    sample = blocks if len(blocks) <= SAMPLE else [blocks[index * len(blocks) // SAMPLE] for index in range(SAMPLE)]
    measured = [(block, measure) for block in sample if (measure := statistics.measure(block)).size]
    alike = likeness([measure for _, measure in measured])
    kept = [item for item, value in zip(measured, alike, strict=True) if value > 0.3]
    if not kept:
        return {}
    measures = [measure for _, measure in kept]
    texts = [" ".join(measure.texts).lower() for measure in measures]
    if len(texts) < 30 and is_pager(" ".join(texts)):
        return {}
    sizes = [measure.size for measure in measures]
    elements = kept[len(kept) // 2][0].elements
    pieces = [text for measure in measures for text in measure.texts]
    return {
        "count": math.log(len(blocks) * len(kept) / len(sample)),
        "size": math.log(min(median(sizes), 400)),
        "fields": math.log(min(max(median(measure.fields for measure in measures), 1), 6)),
        "region": math.log(max(fmean(measure.fields for measure in measures) / 25, 1)),
        "likeness": (fmean(alike) if len(alike) > 1 else 0.7) - 1,
        "evenness": min(median(sizes) / fmean(sizes), 1) - 1,
        "variety": math.log(sum(map(len, set(pieces))) / sum(map(len, pieces))) / 2,
        "links": fmean(measure.has_link for measure in measures),
        "titles": fmean(measure.has_heading for measure in measures),
        "only links": fmean(
            measure.linked > 0.9 * measure.size and measure.size < 60 and measure.fields < 3 for measure in measures
        ),
        "query": fmean(map(statistics.heeded_by, texts)),
        "headed": headed,
        "boxes": fmean(measure.boxes > 0 and measure.size < 40 * measure.boxes for measure in measures),
        "form": len(measured) < 7 and 0 < sum(measure.boxes > 0 for _, measure in measured) <= len(measured) / 2,
        "facet": median(sizes) < 60 and _refines_query(elements, statistics),
        "spanning": len(kept[0][0].nodes) > 1,
        "nested": _nesting(kept[len(kept) // 2][0], statistics),
        "inline": _is_in_sentence(kept[len(kept) // 2][0]),
        **_place(elements[0] if elements else None, statistics),
    }


def _place(element: HtmlElement | None, statistics: PageStatistics) -> dict[str, float]:
    """What the names of the elements around a record say. The nearer one is believed."""
    named = chrome = 0.0
    for item in () if element is None else (element, *element.iterancestors()):
        if statistics.is_frame(item):
            chrome = max(chrome, 0.3 if named else 1.0)
        elif item.tag not in ("body", "html") and not vocabulary.RESULT_WORDS.isdisjoint(own_words(item)):
            named = max(named, 0.0 if chrome else 1.0)
    return {
        "named": named,
        "chrome": chrome,
        "aside": element is not None and _is_under_aside_heading(element, statistics),
    }


def _is_under_aside_heading(element: HtmlElement, statistics: PageStatistics) -> bool:
    for holder in (*element.iterancestors(),)[:3]:
        first = next(
            (statistics.measures[child] for child in holder if statistics.measures.get(child, Measure()).size), None
        )
        if first and first.has_heading and first.size < 40:
            heading = " ".join(first.texts).lower()
            return any(word in heading for word in vocabulary.ASIDE_HEADINGS) and not statistics.heeded_by(heading)
    return False


def _nesting(block: Block, statistics: PageStatistics) -> float:
    """1 if the block is mostly a list of like things with several fields each, as a row of a grid is."""
    total = statistics.measure(block).size
    children = block.elements
    while children:
        inner = [statistics.measures[child] for child in children if child in statistics.measures]
        rich = [measure for measure in inner if measure.fields > 2 - measure.has_link and len(measure.shape) > 2]
        if len(rich) > 1 and sum(measure.size for measure in rich) > 0.7 * total and fmean(likeness(rich)) > 0.8:
            return 1.0
        if sum(child.tag == "li" and child.find("a") is not None for child in children) > max(2, 0.9 * len(inner)):
            return 1.0
        largest = [
            child
            for child in children
            if child in statistics.measures and statistics.measures[child].size > 0.7 * total
        ]
        children = list(largest[0]) if largest else []
    return 0.0


def _refines_query(elements: list[HtmlElement], statistics: PageStatistics) -> bool:
    """Whether the block's one link is this page's own address with something added."""
    links = [link.get("href", "") for element in elements for link in islice(element.iter("a"), 2)]
    path = statistics.document.url.partition("?")[0]
    if len(links) != 1 or "?" not in links[0] or not path.endswith(links[0].partition("?")[0]):
        return False
    asked = {name: value for name, value in parameters(statistics.document.url).items() if value}
    return bool(asked) and asked.items() <= parameters(links[0]).items()


def _is_in_sentence(block: Block) -> bool:
    first = block.nodes[0]
    return len(block.nodes) == 1 and not isinstance(first, str) and len((first.tail or "").strip()) > 3
