"""Lays a user's period on the axis that a site has turned out to use, and reads from a row whether it lies within."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ...lvs.labels import labels_match
from ..planning.behaviour.axes import Axis, DateAxis, MenuAxis
from ..planning.behaviour.gauges import Gauge, Row
from ..planning.behaviour.quantities import DateReading, YearReading
from ..planning.behaviour.ranges import RangeInput
from ..planning.behaviour.spellings import Bounds
from ..recipe import Mismatch
from .parts import MOST_PARTS, HeldPeriod
from .periods import Period, day_of

_TIME = re.compile(r"\d:\d\d")


def bounds_for(stretch: HeldPeriod, item: RangeInput, rows: Sequence[Row]) -> Bounds:
    """The narrowest window that takes in the whole period. Only a column can make up for one that takes in more."""
    assert item.axis
    low, high = _covering(stretch.period, item.axis)
    if not item.gauge or stretch.typed or item.takes_points:
        return low, high
    # The last day may count only up to its first moment, and days may begin in another time zone than is shown.
    has_times = any(_TIME.search(row.get(item.gauge.column, "")) for row in rows[:20])
    low = low if low is None or (item.includes_low and not has_times) else low - 1
    high = high if high is None or (item.includes_high and not has_times) else high + 1
    return _offered(low, item.axis), _offered(high, item.axis)


def _offered(bound: int | None, axis: Axis) -> int | None:
    return None if isinstance(axis, MenuAxis) and bound not in range(len(axis.quantities)) else bound


def _on(axis: Axis, period: Period) -> Period:
    return period if axis.holds == "date" else period.in_years()


def _covering(period: Period, axis: Axis) -> Bounds:
    first, last = _on(axis, period).ends
    if isinstance(axis, MenuAxis):
        low = max((at for at, one in enumerate(axis.quantities) if first is not None and one <= first), default=None)
        return low, min(
            (at for at, one in enumerate(axis.quantities) if last is not None and one >= last), default=None
        )
    is_between = last is not None and not isinstance(axis, DateAxis) and not axis.is_exact(last)
    return None if first is None else axis.position(first), None if last is None else axis.position(last) + is_between


def is_written_exactly(period: Period, axis: Axis) -> bool:
    ends = [end for end in _on(axis, period).ends if end is not None]
    if isinstance(axis, DateAxis):
        is_offered = all(axis.limits[0] <= axis.position(end) <= axis.limits[1] for end in ends)
        return is_offered and (axis.has_days or period.fills("month"))
    is_offered = all(end in axis.quantities if isinstance(axis, MenuAxis) else axis.is_exact(end) for end in ends)
    return is_offered and (axis.holds == "date" or period.fills("year"))


def points_of(stretch: HeldPeriod, axis: Axis, today: date) -> list[Period]:
    """For a box that takes one day, month or year at a time."""
    period, label = stretch.period, stretch.pair.label
    if period.first is None:
        raise Mismatch(f"the site takes one {label!r} at a time, so its range needs a beginning")
    closed = replace(period, last=period.last or Decimal(today.toordinal()))
    low, high = _covering(closed, axis)
    if low is None or high is None or not 0 <= high - low < MOST_PARTS:
        raise Mismatch(f"the site takes one {label!r} at a time, and {closed} is not 1 to {MOST_PARTS:,} of them")
    days = (axis.day(at) if isinstance(axis, DateAxis) else date(at, 1, 1) for at in range(low, high + 2))
    starts = [Decimal(day.toordinal()) for day in days]
    return [closed.within(Period(starts[at], starts[at + 1] - 1, is_dated=True)) for at in range(high - low + 1)]


class Ruler:
    """The column that shows a held range, read as finely as it can be."""

    def __init__(self, stretch: HeldPeriod, gauge: Gauge, axis: Axis, bounds: Bounds) -> None:
        self._gauge, self._axis, self._bounds, self.column = gauge, axis, bounds, gauge.column
        self.is_named = labels_match(stretch.pair.label, gauge.column)  # and so is surely the right one
        reading, period = gauge.reading, stretch.period
        self._fine = Gauge(gauge.column, reading.dates or reading) if isinstance(reading, YearReading) else gauge
        if not isinstance(days := self._fine.reading, DateReading):
            self._period, self.is_fine_enough = period.in_years(), period.fills("year")
        elif not period.is_dated:
            self._fine, self._period, self.is_fine_enough = gauge, period, True
        elif "%d" in days.order or period.first is None:
            self._period, self.is_fine_enough = period, "%d" in days.order or period.fills("month")
        else:
            first = period.first - day_of(period.first).day + 1
            self._period, self.is_fine_enough = replace(period, first=first), period.fills("month")

    def excludes(self, row: Row) -> bool:
        return (quantity := self._fine.of(row)) is not None and quantity not in self._period

    def is_stray(self, row: Row) -> bool:
        """Whether it lies outside even the window that was sent."""
        return self.excludes(row) and not self._gauge.obeys([row], self._axis, self._bounds)
