"""Tells a group of records from a record. Each record has one link of its kind, and a group has as many as it likes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from lxml.html import HtmlElement

from ..markup.elements import step
from ..markup.links import ending
from .blocks import Block
from .statistics import Measure, PageStatistics

MOST_LINKS = 30  # of a block, that are looked at
FILLED = 0.6  # share of a group's text that its records take up at least


def bundling(blocks: Sequence[tuple[Block, Measure]]) -> float:
    """The logarithm of the number of records in a block."""
    captions = Counter(link.text for _, measure in blocks for _, link in measure.links[:1])
    stock = {text for text, count in captions.items() if text and count > 1}  # as "All of this day's" in a heading
    counts = [_records_in(block, measure, stock) for block, measure in blocks]
    are_two_fields = set(counts) == {2} and len(blocks[0][0].nodes) == 1  # the site itself has put them together
    return 0.0 if are_two_fields else fmean(map(math.log, counts))


def swallow_fellows(blocks: Sequence[Block], statistics: PageStatistics) -> bool:
    """Whether some runs of siblings open more than once, as when they are found by a part that records may lack."""

    def openings(block: Block) -> int:
        linked = ((one, links[0][1]) for one in block.elements if (links := statistics.measure(Block([one])).links))
        addresses = [(one, link.get("href", "").partition("#")[0]) for one, link in linked if len(one)]
        makes = {url: (one.tag, [child.tag for child in one], address_kind(url)) for one, url in addresses[::-1]}
        return sum(make == makes[addresses[0][1]] for make in makes.values())

    return len({openings(block) for block in blocks} - {0}) > 1


def _records_in(block: Block, measure: Measure, stock: set[str]) -> int:
    if len(measure.links) < 2:
        return 1
    links, tops = measure.links[:MOST_LINKS], set(block.elements)
    if links[0][1].text in stock and links[1][1].text != links[0][1].text:
        links = links[1:]
    first = links[0][1]
    shape, place = address_kind(first.get("href", "")), _place_of(first, tops)
    starts: dict[str, int] = {}
    for start, link in links:
        if address_kind(address := link.get("href", "")) == shape and _place_of(link, tops) == place:
            starts.setdefault(address.partition("#")[0], start)
    count, size = len(starts), measure.links[MOST_LINKS][0] if len(measure.links) > MOST_LINKS else measure.size
    if count < 2:
        return 1
    return count if (max(starts.values()) - links[0][0]) * count / (count - 1) >= FILLED * size else 1


def _place_of(link: HtmlElement, tops: set[HtmlElement]) -> list[object]:
    steps: list[object] = []
    for element in (link, *link.iterancestors()):
        steps.append((step(element), len(list(element.itersiblings("td")))))
        if element in tops:
            break
    return steps


@lru_cache(maxsize=4096)
def address_kind(address: str) -> tuple[str, str, bool]:
    """Its first folder or its script, the kind of file, and whether it has parameters."""
    path, mark, _ = re.sub(r"^(?:\w+:)?//[^/]*", "", address.partition("#")[0]).lstrip("./").partition("?")
    folder, slash, _ = path.partition("/")
    return re.sub(r"\d+", "", folder) if slash or mark else "", ending(path), bool(mark)
