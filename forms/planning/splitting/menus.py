"""Splits a slice into the options of a menu."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, groupby, pairwise
from operator import attrgetter

from ...html.controls import Option
from ...model import Input, Values, with_values
from ..facts import Slice
from ..site_model import SiteModel

PRESUME_FROM = 20  # options: fewer are simply asked
SPOT_CHECK_EVERY = 12
OPTIONS_BEYOND, FEW_SPOT_CHECKS = 6, 2


def showing_column(options: Sequence[Option], rows: Sequence[dict[str, str]]) -> tuple[str, float] | None:
    """The column that shows the menu's value, and the share of rows in which it shows none."""
    offered = {text.casefold() for option in options for text in (option.label, option.value)}
    shares = {
        name: sum(row.get(name, "").casefold() in offered for row in rows) / len(rows)
        for name in dict.fromkeys(name for row in rows[:20] for name in row)
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return (best, 1 - shares[best]) if best and shares[best] >= 0.5 else None


def absent_from(column: str, options: Sequence[Option], rows: Sequence[dict[str, str]]) -> list[Option]:
    texts = {row.get(column, "").casefold() for row in rows}
    return [one for one in options if texts.isdisjoint((one.label.casefold(), one.value.casefold()))]


class MenuSplit:
    is_sequential = False
    has_holes = False

    def __init__(self, model: SiteModel, whole: Slice, item: Input) -> None:
        self.dimension = item.name
        self._model, self._whole = model, whole
        self._options = model.options(whole, item)
        self._asked = model.ledger.by_value(whole, item.name)
        self.parts = list(model.ledger.parts(whole, item.name))
        self.presumed: set[str] = set()  # records whose options the slice's own list has already covered
        self._skipped: list[str] = []
        self._stride = SPOT_CHECK_EVERY
        if len(self._options) > PRESUME_FROM and whole.ids:
            self._presume()

    def pending(self) -> Iterator[Values]:
        first = filterfalse(set(self._skipped).__contains__, map(attrgetter("value"), self._options))
        last = self._skipped if self._model.caps.total(self._whole) else self._skipped[:: self._stride]
        given = set()  # two options may have one value
        for value in filterfalse(self._asked.__contains__, chain(first, last)):
            if value not in given:
                given.add(value)
                yield with_values(self._whole.filters, {self.dimension: value})

    def _presume(self) -> None:
        """A list that is sorted by the menu's value holds the whole of each value before its last."""
        listing = max(self._whole.listings.values(), key=lambda own: len(own.ids), default=None)
        rows = self._model.ledger.sample(listing.ids, len(listing.ids) + 1) if listing else []
        if not (listing and rows) or listing.is_unstable or len(rows) != len(listing.ids):
            return
        if len(self._labels) <= PRESUME_FROM or not (shown := showing_column(self._options, rows[:40])):
            return
        labels = [row.get(shown[0], "").casefold() for row in rows]
        runs = [label for label, _ in groupby(labels)]
        if len(runs) <= PRESUME_FROM or sum(left > right for left, right in pairwise(runs)) > len(runs) / 20:
            return
        passed = [value for value, label in self._labels.items() if label.casefold() < runs[-1]]
        # A site that sorts only what its cap let through gives itself away here.
        if any(not self._asked[value].ids.keys() <= listing.ids.keys() for value in passed if value in self._asked):
            return
        whole_runs = set(runs[:-1]) - {runs[-1]}
        self._skipped = [value for value in passed if self._label(value) in whole_runs]
        self.presumed = {record for record, label in zip(listing.ids, labels, strict=True) if label in whole_runs}
        # Nor would it have left out every record of the options that follow, and of none before them.
        beyond = (part for value, part in self._asked.items() if self._label(value) > runs[-1])
        if sum(bool(part.ids) for part in beyond) >= OPTIONS_BEYOND:
            self._stride = max(len(self._skipped) // FEW_SPOT_CHECKS + 1, SPOT_CHECK_EVERY)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {option.value: option.label for option in self._options}

    def _label(self, value: str) -> str:
        return self._labels.get(value, "").casefold()
