"""The header of a list that is laid out like a table and is not one: a row of captions above its records."""

import re
from collections import Counter
from itertools import groupby, islice, takewhile

from lxml.html import HtmlElement

from ...words import vocabulary
from ..markup.elements import own_words, step
from ..markup.sources import HEADINGS, INSTANT, texts_of
from ..regions.blocks import SourceRow
from ..regions.statistics import PageStatistics
from ..texts.kinds import is_label


def find_captions(rows: list[SourceRow], statistics: PageStatistics) -> dict[str, str]:
    """The caption over each source."""
    if len(rows) < 2 or not rows[0].elements:
        return {}
    shapes = [shape for shape, _ in Counter(map(_shown, rows)).most_common()]  # a record may lack some values
    by_cell = [shape for shape, _ in Counter(_first_of_each_cell(_shown(row)) for row in rows).most_common()]
    first = rows[0].elements[0]
    for element in (first, *_above(first, statistics, 1 + len(HEADINGS.keys() & rows[0].sources))):
        texts = (
            [text.rstrip(" :：▲▼↑↓") for text in statistics.measures[element].texts]
            if element in statistics.measures
            else []
        )
        shape = _shape_of(len(texts), shapes) or _shape_of(len(texts), by_cell)
        fitting = len(set(texts)) == len(shape) >= 2 and all(map(_is_caption, texts)) and not _is_menu(element)
        if fitting and (
            _is_marked(element) or (_stands_out(rows) if element is first else _has_cells_of(element, first))
        ):
            return dict(zip(shape, texts, strict=True))
    # A cell of buttons may have no caption. Then each stands over what has its own place.
    own = {source: rows[0].sources[source] for source in _shown(rows[0])}
    is_header = _is_marked(first) and not any(_is_marked(one) for row in rows[1:] for one in row.elements[:1])
    return own if is_header and len(own) > 1 and all(map(_is_caption, own.values())) else {}


def _shape_of(length: int, shapes: list[tuple[str, ...]]) -> tuple[str, ...]:
    """`shapes` come the commonest first, and no header is shorter than that one."""
    return next((shape for shape in shapes if len(shape) == length >= len(shapes[0])), ())


def _first_of_each_cell(sources: tuple[str, ...]) -> tuple[str, ...]:
    """A cell may hold a second value, which has no caption."""
    steps = {source: re.split(r" > |:(?=\d)", source) for source in sources}
    shared = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, zip(*steps.values(), strict=False)))
    return tuple(next(cell) for _, cell in groupby(sources, lambda source: steps[source][: shared + 1]))


def _shown(row: SourceRow) -> tuple[str, ...]:
    return tuple(source for source in texts_of(row.sources) if not source.endswith(INSTANT) and source not in HEADINGS)


def _above(first: HtmlElement, statistics: PageStatistics, most: int) -> list[HtmlElement]:
    before = (one for level in (first, *first.iterancestors())[:3] for one in level.itersiblings(preceding=True))
    return list(islice((one for one in before if one in statistics.measures and statistics.measures[one].size), most))


def _is_caption(text: str) -> bool:
    """That over the rows' numbers or over a share may be a sign alone."""
    return text in ("#", "№", "%") or (is_label(text) and not any(map(str.isdigit, text)))


def _is_menu(element: HtmlElement) -> bool:
    """A site's own header is marked alike. The links of captions only sort the one page."""
    return len({re.split("[?#(]", link.get("href", ""))[0] for link in element.iter("a")} - {""}) > 1


def _is_marked(element: HtmlElement) -> bool:
    inner = (item for item in element.iter() if isinstance(item.tag, str))
    if any(item.get("role") == "columnheader" for item in inner):
        return True
    return any(
        not vocabulary.HEADER_WORDS.isdisjoint(own_words(item)) for item in (element, *element[:1]) if item.keys()
    )


def _has_cells_of(element: HtmlElement, row: HtmlElement) -> bool:
    """Tabs above a list are links, and are not made as its rows are."""
    cells = [[step(cell) for cell in one.iterchildren("*")] for one in (element, row)]
    return len(cells[0]) > 2 and cells[0] == cells[1] and element.find(".//a") is None


def _stands_out(rows: list[SourceRow]) -> bool:
    """Whether every row but the first has both a link and a figure, or two figures."""

    def signs(row: SourceRow) -> int:
        texts = texts_of(row.sources)
        return (len(texts) < len(row.sources)) + sum(any(map(str.isdigit, text)) for text in texts.values())

    return len(rows) > 3 and not signs(rows[0]) and all(signs(row) > 1 for row in rows[1:])
