"""Counts the known records that a narrower query should match, so that its total tests a long list in one request."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import inf

from ...model import Values
from ...model.purposes import CHECK
from ...words.tokens import normalize
from ..behaviour.comparing import is_same
from ..facts import Listing, Slice, text_columns
from ..site_model import SiteModel
from ..splitting.menus import showing_column

Fields = dict[str, str]
Matching = Callable[[Fields], bool]  # one way in which the site may apply a filter
Expected = Callable[[], frozenset[str]]  # the records that one way gives; most ways are ruled out before it is asked
ROWS_FOR_COLUMNS = 10
WORDS_TO_CALIBRATE = 2  # a box may search text that the rows do not show


@dataclass(frozen=True)
class Count:
    """What a stated total says of the known records."""

    matched: frozenset[str] | None = None  # those that it counts, if it counts no other
    is_sure: bool = False  # every way of matching that is still credible gives this count
    has_surplus: bool = False  # it counts more than any of them does


class Tallies:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._expected: dict[Values, tuple[object, list[Expected]]] = {}

    def counts(self, whole: Slice, dimension: str) -> dict[Listing, Count]:
        """For the checks that have stated a total, by the ways of matching that the finished ones bore out."""
        listings = self._checks(whole, dimension)
        credible = self.credible(whole, dimension)
        stating = (listing for listing in listings if listing.is_open and listing.total)
        return {listing: self._count(whole, dimension, listing, credible) for listing in stating}

    def credible(self, whole: Slice, dimension: str) -> list[int]:
        listings = self._checks(whole, dimension)
        ended = [listing for listing in listings if listing.ids and not (listing.is_open or listing.failed)]
        if not listings or (dimension in self._model.boxes and len(ended) < WORDS_TO_CALIBRATE):
            return []
        ways = list(range(len(self._expect(whole, dimension, listings[0]))))
        for listing in ended:
            expected = self._expect(whole, dimension, listing)
            ways = [way for way in ways if way < len(expected) and expected[way]() == listing.ids.keys()]
        return ways

    def _checks(self, whole: Slice, dimension: str) -> list[Listing]:
        parts = (part for part in self._model.ledger.parts(whole, dimension) if part.purpose == CHECK)
        return [listing for part in parts for listing in self._model.views.current(part) if listing.pages]

    def _count(self, whole: Slice, dimension: str, listing: Listing, credible: list[int]) -> Count:
        expected = self._expect(whole, dimension, listing) if credible else []
        fitting = {ids() for way, ids in enumerate(expected) if way in credible and listing.ids.keys() <= ids()}
        matched = next((ids for ids in fitting if len(ids) == listing.total), None)
        if (total := listing.total or 0) < len(whole.ids):
            return Count(matched, len(fitting) == 1, bool(fitting) and total > max(map(len, fitting)))
        # An ignored input counts the whole again. So does a window that is cut at the cap, but it begins otherwise.
        is_repeat = any(is_same(listing, own) for own in whole.listings.values())
        return Count(matched, len(fitting) == 1, dimension in self._model.ranges and not is_repeat)

    def _expect(self, whole: Slice, dimension: str, listing: Listing) -> list[Expected]:
        """By each way of matching. There is none where no column shows the input, or the rows are too many to keep."""
        model, filters = self._model, listing.query.filters
        searched = model.boxes[dimension].columns() if dimension in model.boxes else None
        item = model.ranges.get(dimension)
        stamp = whole.filters, len(whole.ids), searched, item and (item.gauge, item.axis)
        if self._expected.get(filters, (None,))[0] != stamp:
            kept = model.ledger.rows
            rows = {key: kept[key].fields for key in whole.ids} if whole.ids.keys() <= kept.keys() else {}
            ways = self._ways(whole, dimension, filters) if rows else []
            if dimension in model.boxes:  # one quick pass spares the others most of the rows
                term = normalize(dict(filters)[dimension])
                rows = {key: row for key, row in rows.items() if term in normalize("\n".join(row.values()))}
            self._expected[filters] = stamp, [cache(partial(_matched, rows, way)) for way in ways]
        return self._expected[filters][1]

    def _ways(self, whole: Slice, dimension: str, filters: Values) -> list[Matching]:
        if dimension in self._model.ranges:
            return self._within_window(dimension, filters)
        value = dict(filters)[dimension]
        if dimension in self._model.facets.names:
            column = self._model.facets.columns.get(dimension)
            return [lambda row: row.get(column, "").casefold() == value.casefold()] if column else []
        if dimension in self._model.boxes:
            return [
                way for fold in (str.lower, normalize) for way in self._holding(whole, dimension, fold(value), fold)
            ]
        return self._of(whole, dimension, value)

    def _of(self, whole: Slice, menu: str, value: str) -> list[Matching]:
        options = self._model.options(whole, self._model.menus[menu])
        shown = showing_column(options, self._model.ledger.sample(whole.ids, 200))
        texts = {text.casefold() for one in options if one.value == value for text in (one.label, one.value)}
        return [lambda row: row.get(shown[0], "").casefold() in texts] if shown else []

    def _holding(self, whole: Slice, name: str, term: str, fold: Callable[[str], str]) -> list[Matching]:
        box = self._model.boxes[name]
        word = re.compile(rf"(?<![^\W_]){re.escape(term)}(?![^\W_])")

        def searched(row: Fields) -> str:
            return fold(box.text(row))

        def anywhere(row: Fields) -> str:
            return fold("\n".join(text for column, text in row.items() if not column.endswith("_url")))

        def within(column: str) -> Matching:
            return lambda row: term in fold(row.get(column, ""))

        return [
            lambda row: any(line.startswith(term) for line in searched(row).split("\n")),
            lambda row: term in searched(row),
            lambda row: term in anywhere(row),
            lambda row: bool(word.search(searched(row))),
            lambda row: bool(word.search(anywhere(row))),
            *map(within, text_columns(self._model.ledger.sample(whole.ids, ROWS_FOR_COLUMNS))),
        ]

    def _within_window(self, name: str, filters: Values) -> list[Matching]:
        item = self._model.ranges[name]
        if not (item.gauge and (bounds := item.bounds(filters))):
            return []
        low, high = bounds

        def within(first: float, last: float) -> Matching:
            return lambda row: (position := item.position_of(row)) is not None and first <= position <= last

        first, last = -inf if low is None else low, inf if high is None else high
        return [within(first, last), within(first, last - 1), within(first + 1, last - 1)]


def _matched(rows: dict[str, Fields], way: Matching) -> frozenset[str]:
    return frozenset(key for key, row in rows.items() if way(row))
