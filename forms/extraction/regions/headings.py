"""Finds the headings that divide a list into groups."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from lxml.html import HtmlElement

from ..markup.elements import HEADING_TAGS, own_words, steady_names
from ..markup.selectors import contexts, tag_name
from ..wrapper import Locator
from .blocks import Block
from .candidates import Candidate
from .statistics import PageStatistics


def with_headings(candidate: Candidate, statistics: PageStatistics) -> Locator:
    """The locator, with the headings that stand between its records if there are any."""
    heads = [block.elements[0] for block in candidate.blocks if block.elements]
    if candidate.locator.divider or not heads:
        return candidate.locator
    inside = {element for block in candidate.blocks for element in block.elements if not _is_heading(element, block)}
    heads = [head for head in heads if head in inside]
    starts = heads[:1] + [head for before, head in pairwise(heads) if head.getprevious() is not before]
    found = [heading for head in starts if (heading := _heading_before(head, inside, statistics)) is not None]
    kinds = Counter(_heading_selector(heading) for heading in dict.fromkeys(found))
    for selector, count in kinds.most_common(1):
        if count > 1 and not (candidate.locator.headed and " tr" in selector):
            return replace(candidate.locator, headings=selector)
    return candidate.locator


def _is_heading(element: HtmlElement, block: Block) -> bool:
    if len(block.nodes) > 1:
        return False
    if element.tag == "tr":
        return len(element) == 1 and element[0].get("colspan") is not None
    return not {"group", "heading", "header", "divider"}.isdisjoint(own_words(element)[-1:])


def _heading_before(head: HtmlElement, inside: set[HtmlElement], statistics: PageStatistics) -> HtmlElement | None:
    for level in (head, *head.iterancestors())[:4]:
        before = (item for item in level.itersiblings(preceding=True) if item in statistics.measures)
        previous = next((item for item in before if statistics.measures[item].size and item.tag != "thead"), None)
        if previous is None or (previous.tag == "tr" and len(previous) > 1 and previous not in inside):
            continue
        measure = statistics.measures[previous]
        marked = measure.has_heading or previous.tag in ("dt", "caption", "legend", "summary", *HEADING_TAGS)
        if previous in inside or measure.size > 100 or measure.fields > 2:
            return None
        return previous if marked or _is_heading(previous, Block([previous])) else None
    return None


def _heading_selector(heading: HtmlElement) -> str:
    parent = heading.getparent()
    names = steady_names(heading.get("class", ""))
    last = "tr:has(> :only-child)" if heading.tag == "tr" else tag_name(heading) + (f".{names[-1]}" if names else "")
    return (contexts(parent)[0] if parent is not None else "") + last
