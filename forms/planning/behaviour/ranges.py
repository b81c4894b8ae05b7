"""A pair of bounds: how a window is written, the column that shows it, whether its ends are included."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from math import inf

from ....lvs.labels import label_match
from ...model import Form, Input, Outcome, Range, Values, Verdict
from ..facts import Ledger, text_columns
from .quantities import Axis, DateAxis, Reading, reading_for

SPANS = (365, 90, 30, 7, 3)  # limits that sites set on a range, in days
EMPTY_WINDOWS = 10  # before the earliest record, where a site limits the span
EARLIEST, LATEST = date(1800, 1, 13).toordinal(), date(2099, 12, 28).toordinal()  # that any database takes
Bound = int | None  # None leaves that end open


class RangeInput:
    def __init__(self, pair: Range, low: Input, high: Input, ledger: Ledger) -> None:
        self.name, self.label = low.name, pair.label
        self.holds, self.low, self.high, self._ledger = pair.holds, low, high, ledger
        self.axis: Axis | None = None  # once the site has obeyed it
        self.includes_low = self.includes_high = False
        self._columns: dict[str, Reading] | None = None  # that might show the quantity, likeliest first
        self._sends_both = low.required or high.required or low.is_menu or any(low.default + high.default)
        self.span: int | None = None  # the widest window to ask for, once a wider one has been refused
        self._widest_accepted = 0

    @classmethod
    def all_of(cls, form: Form, held: Collection[str], ledger: Ledger) -> dict[str, RangeInput]:
        ends = ((pair, form.input(pair.low or ""), form.input(pair.high or "")) for pair in form.ranges)
        return {
            low.name: cls(pair, low, high, ledger)
            for pair, low, high in ends
            if low and high and low.name not in held and high.name not in held
        }

    @property
    def key(self) -> object:
        return self.axis, self.includes_low, self.includes_high, self._sends_both, self.span

    @property
    def column(self) -> str | None:
        return next(iter(self._candidates()), None)

    def positions(self, ids: Collection[str], axis: Axis | None = None) -> list[int]:
        """Where the known records lie, in the order given."""
        axis = axis or self.axis
        return [axis.position(quantity) for quantity in self.quantities(ids)] if axis else []

    def quantities(self, ids: Collection[str]) -> list[Decimal]:
        if not (column := self.column):
            return []
        read = map(self._candidates()[column], (row.get(column, "") for row in self._ledger.sample(ids)))
        return [quantity for quantity in read if quantity is not None]

    def position_of(self, row: dict[str, str]) -> int | None:
        quantity = self._candidates()[self.column](row.get(self.column, "")) if self.column else None
        return self.axis.position(quantity) if self.axis and quantity is not None else None

    def outer_windows(self, ids: Collection[str]) -> list[dict[str, str]]:
        """From the least and from the greatest value of these records outwards. Both ends are sent."""
        kept = [key for key in ids if key in self._ledger.rows]
        known = [at for key in kept if (at := self.position_of(self._ledger.rows[key].fields)) is not None]
        if not self.axis or len(set(known)) < 2:
            return []
        first, last = min(known) + 1, max(known) - 1  # in case the ends are left out
        if self.span:
            windows = (first - self.span + 3, first), (last, last + self.span - 3)
        elif isinstance(self.axis, DateAxis):
            windows = (min(EARLIEST, first - 1), first), (last, max(LATEST, last + 1))
        else:
            windows = (min(0, 2 * first - 2), first), (last, 1000 * max(last, 1))
        return [self.filters(low, high, self.axis) for low, high in windows]

    def filters(self, low: Bound, high: Bound, axis: Axis) -> dict[str, str]:
        """An open end that must be filled gets the farthest value that the input takes."""
        if self._sends_both:
            low = self._limit(axis, self.low.min, 0) if low is None else low
            high = self._limit(axis, self.high.max, 1) if high is None else high
        ends = ((self.low.name, low), (self.high.name, high))
        return {name: axis.write(bound) for name, bound in ends if bound is not None}

    def bounds(self, filters: Values, axis: Axis) -> tuple[Bound, Bound]:
        """As sent."""
        values = dict(filters)
        low, high = (axis.read(values.get(item.name, "")) for item in (self.low, self.high))
        is_lowest = low is not None and low <= self._limit(axis, self.low.min, 0)
        is_highest = high == self._limit(axis, self.high.max, 1)
        return None if is_lowest and low != high else low, None if is_highest and low != high else high

    def is_written_in(self, filters: Values, axis: Axis) -> bool:
        return all(axis.read(text) is not None for name, text in filters if name in (self.low.name, self.high.name))

    def _limit(self, axis: Axis, attribute: str, end: int) -> int:
        stated = axis.read(attribute) if attribute else None
        usual = axis.farthest if end and isinstance(axis, DateAxis) else axis.limits[end]
        return usual if stated is None else stated

    def extent(self, today: int) -> tuple[float, float]:
        """Where windows cannot be left open, they go well beyond the records known."""
        if not self.span or not self.axis:
            return -inf, inf
        known = [*self.positions(self._ledger.rows), today if isinstance(self.axis, DateAxis) else self.axis.origin]
        margin = max(EMPTY_WINDOWS * self.span, min(self.axis.stride, 60 * self.span))
        return max(min(known) - margin, self._limit(self.axis, self.low.min, 0)), max(known) + 2 * self.span

    def forget_format(self) -> None:
        self.axis, self._columns = None, None

    def note_refusal(self, outcome: Outcome, axis: Axis) -> None:
        low, high = self.bounds(outcome.step.query.filters, axis)
        width = inf if low is None or high is None else high - low
        if outcome.verdict is not Verdict.REFUSED:
            self._widest_accepted = max(self._widest_accepted, int(min(width, 10**15)))
        elif width == inf and not self._sends_both:
            self._sends_both = True
        elif width > self._widest_accepted:
            self.span = next((span for span in SPANS if span < min(width, (self.span or inf) + 1)), SPANS[-1])

    def learn_from_window(self, outcome: Outcome, axis: Axis) -> None:
        if not outcome.records:
            return
        low, high = self.bounds(outcome.step.query.filters, axis)
        self._columns = self.obeying(outcome, axis)
        seen = self.positions([record.id for record in outcome.records])
        is_point = low is not None and low == high
        self.includes_low |= is_point or low in seen
        self.includes_high |= is_point or high in seen

    def obeying(self, outcome: Outcome, axis: Axis) -> dict[str, Reading]:
        """The columns whose values on this page all lie within the window that was asked for."""
        low, high = self.bounds(outcome.step.query.filters, axis)

        def obeys(column: str, reading: Reading) -> bool:
            quantities = (reading(record.fields.get(column, "")) for record in outcome.records)
            seen = [axis.position(quantity) for quantity in quantities if quantity is not None]
            return bool(seen) and (low is None or min(seen) >= low - 1) and (high is None or max(seen) <= high + 1)

        return {column: reading for column, reading in self._candidates().items() if obeys(column, reading)}

    def _candidates(self) -> dict[str, Reading]:
        if self._columns is not None:
            return self._columns
        rows = self._ledger.sample(self._ledger.rows, 200)
        names = text_columns(rows)
        ranked = sorted(names, key=lambda name: -max(label_match(self.label, name), label_match(self.name, name)))
        readings = ((name, reading_for([row[name] for row in rows if name in row], self.holds)) for name in ranked)
        found = {name: reading for name, reading in readings if reading}
        self._columns = found if rows else None
        return found
