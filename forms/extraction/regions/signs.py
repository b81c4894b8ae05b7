"""The named signs that a list is the list of results, and is cut into records at the right places."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain, islice, takewhile
from statistics import fmean, median
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from ...html.text import lies_in, text_of
from ...words import vocabulary
from ..markup.elements import HEADING_TAGS, is_highlight, own_words, step
from ..markup.links import ending, parameters
from ..markup.tables import is_wide_row
from ..texts.kinds import is_date, is_pager
from ..wrapper import Locator
from .blocks import Block, heads_of, may_head
from .bundles import bundling, swallow_fellows
from .cuts import lead_of
from .days import is_date_alone
from .statistics import Measure, PageStatistics, likeness
from .tiles import holds_tiles

SAMPLE = 40  # records that are enough to judge a list by
CLOSE_SAMPLE = 5  # for the signs that take a walk through each
USUAL_COUNT, USUAL_SIZE = 50, 150  # records and characters, beyond which more of them may tell less
HEEDED = 0.7  # share of the records that hold a word of the query
LEAST_LIKENESS = 0.3  # below it, a block is a heading or a pager among the records

Signs = dict[str, float]


def signs_of(blocks: list[Block], locator: Locator, statistics: PageStatistics) -> Signs:
    """None at all for what cannot be a list."""
    sample = _spread(blocks, SAMPLE)
    if not locator.divider and all(map(is_highlight, heads_of(sample))):  # the query's word, wherever a text has it
        return {}
    if locator.headed and locator.siblings:
        sample = list(map(_with_wide_row, sample))
    measured = [(block, measure) for block in sample if (measure := statistics.measure(block)).size]
    undated = [item for item in measured if len(item[1].texts) > 1 or not is_date_alone(item[1].texts[0])]
    measured = undated if len(undated) >= len(measured) / 2 else measured  # a date among records heads some of them
    alike = likeness([measure for _, measure in measured])
    kept = [
        item for item, value in zip(measured, alike, strict=True) if value > LEAST_LIKENESS and not _turns_page(item[1])
    ]
    if not kept:
        return {}
    records, measures = [block for block, _ in kept], [measure for _, measure in kept]
    texts = [" ".join(measure.texts).lower() for measure in measures]
    if len(texts) < 30 and is_pager(" ".join(texts)):
        return {}
    count, middle = len(blocks) * len(kept) / len(sample), records[len(records) // 2]
    return {
        "count": math.log(count),
        "few": 1 / count,
        "many": math.log(max(count / USUAL_COUNT, 1)),
        "strays": 1 - len(kept) / len(measured),
        "likeness": (fmean(alike) if len(alike) > 1 else 0.7) - 1,
        "query": fmean(map(statistics.heeded_by, texts)),
        "headed": locator.headed or bool(locator.opening or middle.cells),  # menus and teasers name no fields
        "form": _are_regions([measure for _, measure in measured], statistics),
        "facet": median(measure.size for measure in measures) < 60 and _refines_query(middle.elements, statistics),
        **_content(measures),
        **_values(_spread(records, CLOSE_SAMPLE), statistics),
        **_cut(blocks, records, locator, statistics),
        **_against_statement({len(blocks), round(count)}, statistics),
        **_place(middle.head, statistics),
        **({"chrome": 1.0} if _runs_into_sidebar(records) else {}),
    }


def _are_regions(measures: list[Measure], statistics: PageStatistics) -> bool:
    """One of a few blocks holds the search form, or a whole list under the line that counts it."""
    if len(measures) > 6:
        return False
    counted = sum(len(one.links) > 9 and statistics.stated.is_among(one.texts) for one in measures)
    return 0 < (counted or sum(one.boxes > 0 for one in measures)) <= len(measures) / 2


def _spread(blocks: list[Block], most: int) -> list[Block]:
    return blocks if len(blocks) <= most else [blocks[index * len(blocks) // most] for index in range(most)]


def _turns_page(measure: Measure) -> bool:
    """Among bare links, those of a pager look like all the others."""
    text = measure.texts[0].lower() if len(measure.texts) == 1 and measure.has_link else ""
    return (text.isdecimal() and len(text) < 3) or text in vocabulary.PAGER_WORDS


def _with_wide_row(block: Block) -> Block:
    below = block.elements[-1].getnext()
    return Block([*block.nodes, below]) if below is not None and is_wide_row(below) else block


def _content(measures: Sequence[Measure]) -> Signs:
    sizes = [measure.size for measure in measures]
    pieces = [text for measure in measures for text in measure.texts]
    return {
        "size": math.log(min(median(sizes), 400)),
        "prose": math.log(max(min(median(sizes), 400) / USUAL_SIZE, 1)),
        "fields": math.log(min(max(median(measure.fields for measure in measures), 1), 6)),
        "region": math.log(max(fmean(measure.fields for measure in measures) / 25, 1)),
        "evenness": min(median(sizes) / fmean(sizes), 1) - 1,
        # The widest record sets the number of columns, and the others leave this many of them empty.
        "empty_columns": math.log(max(one.fields + 1 for one in measures) / fmean(one.fields + 1 for one in measures)),
        "variety": math.log(sum(map(len, set(pieces))) / sum(map(len, pieces))) / 2,
        "links": fmean(measure.has_link for measure in measures),
        "titles": fmean(measure.has_heading for measure in measures),
        "only_links": fmean(one.linked > 0.9 * one.size and one.size < 60 and one.fields < 3 for one in measures),
        "sentences": fmean(map(_is_paragraph, measures)),
        "boxes": fmean(measure.boxes > 0 and measure.size < 40 * measure.boxes for measure in measures),
    }


def _is_paragraph(measure: Measure) -> bool:
    """Running text with perhaps a link in it, where a record opens with its name."""
    opening = measure.links[0][0] if measure.links else measure.size
    is_plain = measure.fields <= 1 + len(measure.links) and not measure.has_heading
    return is_plain and opening > 60 and measure.texts[-1].endswith((".", "。"))


def _values(records: list[Block], statistics: PageStatistics) -> Signs:
    """What registers hold, and menus do not."""
    links = [[link.get("href", "") for one in block.elements for link in islice(one.iter("a"), 6)] for block in records]
    return {
        "dates": fmean(any(map(_has_date, (one.heading, *statistics.measure(one).texts[:20]))) for one in records),
        "documents": fmean(any(map(_is_document, urls)) for urls in links),
    }


def _is_document(url: str) -> bool:
    return ending(url) in vocabulary.DOCUMENT_ENDINGS or url.partition("?")[0].rstrip("/").endswith("download")


@lru_cache(maxsize=4096)
def _has_date(text: str) -> bool:
    return is_date(text[:40]) or (len(text) > 40 and is_date(text[-40:]))


def _cut(blocks: list[Block], records: list[Block], locator: Locator, statistics: PageStatistics) -> Signs:
    middle = records[len(records) // 2]
    heads = heads_of(blocks) if locator.siblings else []
    close = _spread(records, CLOSE_SAMPLE)
    counts = Counter(text for block in close for text in set(statistics.measure(block).texts))
    recurring = {text for text, count in counts.items() if count > max(1, len(close) / 2)}
    is_spanning = bool(heads) and not (locator.headed or locator.opening)
    return {
        "spanning": len(records[0].nodes) > 1,
        "lead": locator.lead > 0,  # the same records may be found by their first element
        "miscut": is_spanning and (lead_of(heads) not in (None, locator.lead) or swallow_fellows(records, statistics)),
        # A title opens its record, so one that comes after other pieces is likely to belong to the next.
        "late_title": bool(locator.siblings) and _has_late_title(middle),
        "headings": bool(locator.siblings) and not locator.headed and _are_groups(records, statistics),
        "left_out": 0.0 if locator.headed else _left_out(middle, blocks, statistics),
        "nested": fmean(_nesting(block, statistics, recurring) for block in close),
        "bundled": bundling([(block, statistics.measure(block)) for block in _spread(records, 2 * CLOSE_SAMPLE)]),
        "inline": _is_in_sentence(middle),
        "cells": middle.head is not None and _is_field(middle.head, statistics),
    }


def _is_field(cell: HtmlElement, statistics: PageStatistics) -> bool:
    row = cell.getparent()
    return cell.tag == "td" and row is not None and not holds_tiles(row, statistics)


def _are_groups(records: list[Block], statistics: PageStatistics) -> bool:
    """Whether each opens with a heading, and that is a date or stands over several records in one block at least."""
    openings = [block.elements[0] for block in _spread(records, CLOSE_SAMPLE)]
    if not all(may_head(one, is_selected=True) for one in openings):
        return False
    if all(one.tag in HEADING_TAGS and is_date_alone(text_of(one)) for one in openings):
        return True
    largest = max(records, key=lambda block: statistics.measure(block).fields)
    titled = [step(one) for one in largest.elements[1:] if statistics.measures.get(one, Measure()).has_heading]
    if len(titled) > 2 and len(set(titled)) == 1:
        return True
    return bool(_nesting(largest, statistics) or bundling([(largest, statistics.measure(largest))]))


def _left_out(middle: Block, blocks: list[Block], statistics: PageStatistics) -> float:
    """The share of the text between some of the records that none of them explains."""
    parent = None if middle.head is None else middle.head.getparent()
    run = [block for block in blocks[: 2 * SAMPLE] if block.head is not None and block.head.getparent() is parent]
    if len(run) < 2:
        return 0.0
    inside = {element for block in run for element in block.elements}
    stretch = takewhile(
        lambda one: one is not run[-1].head, chain(run[0].elements[:1], run[0].elements[0].itersiblings())
    )
    sizes = [(one in inside, statistics.measures[one].size) for one in stretch if one in statistics.measures]
    return sum(size for is_inside, size in sizes if not is_inside) / max(sum(size for _, size in sizes), 1)


def _has_late_title(block: Block) -> bool:
    titles = [element for element in block.elements if element.tag in HEADING_TAGS]
    return bool(titles) and titles[0] is not block.elements[0] and titles[0].find(".//a") is not None


def _against_statement(counts: set[int], statistics: PageStatistics) -> Signs:
    """`counts` are those of the list with and without its odd blocks."""
    stated = statistics.stated
    return {
        "as_stated": any(count > 1 and stated.agrees_with(count) for count in counts),
        "not_as_stated": all(map(stated.rules_out, counts)),
    }


def _place(element: HtmlElement | None, statistics: PageStatistics) -> Signs:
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
        "outside_main": element is not None and statistics.main is not None and not lies_in(element, [statistics.main]),
        "aside": element is not None and is_under_aside_heading(element, statistics),
    }


def _runs_into_sidebar(records: list[Block]) -> bool:
    """Teasers beside the results often have their markup, and a wide selector takes in both."""
    heads = heads_of(records)
    ends = (heads[0], heads[-1]) if heads else ()
    return len({next(head.iterancestors("aside", "nav"), None) is None for head in ends}) > 1


def is_under_aside_heading(element: HtmlElement, statistics: PageStatistics) -> bool:
    for holder in (*element.iterancestors(),)[:3]:
        first = next(
            (statistics.measures[child] for child in holder if statistics.measures.get(child, Measure()).size), None
        )
        if first and first.has_heading and first.size < 40:
            heading = " ".join(first.texts).lower()
            return any(word in heading for word in vocabulary.ASIDE_HEADINGS) and not statistics.heeded_by(heading)
    return False


def _nesting(block: Block, statistics: PageStatistics, recurring: Collection[str] = ()) -> float:
    """1 if the block is mostly a list of like things with several fields each, as a row of a grid is.

    Things that each open with another of the texts `recurring` in the list's blocks are labelled fields.
    """
    if len(block.nodes) == 1 and block.head is not None and holds_tiles(block.head, statistics, recurring):
        return 1.0
    total = statistics.measure(block).size
    children = block.elements
    while children:
        inner = [statistics.measures[child] for child in children if child in statistics.measures]
        rich = [measure for measure in inner if measure.fields > 2 - measure.has_link and len(measure.shape) > 2]
        labels = {text for measure in rich for text in measure.texts[:1] if text in recurring}
        rich = rich if len(labels) < len(rich) else []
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
    """Whether the block's one link is this page's own address with something added, or with other words."""
    links = [link.get("href", "") for element in elements for link in islice(element.iter("a"), 2)]
    path = statistics.document.url.partition("?")[0]
    if len(links) != 1 or "?" not in links[0] or not path.endswith(links[0].partition("?")[0]):
        return False
    asked = {name: value for name, value in parameters(statistics.document.url).items() if value}
    linked = parameters(links[0])
    typed = {name for name, value in asked.items() if unquote_plus(value) in statistics.typed}
    is_reworded = bool(typed) and typed <= linked.keys() <= parameters(statistics.document.url).keys()
    return is_reworded or (bool(asked) and asked.items() <= linked.items())


def _is_in_sentence(block: Block) -> bool:
    first = block.nodes[0]
    return len(block.nodes) == 1 and not isinstance(first, str) and len((first.tail or "").strip()) > 3
