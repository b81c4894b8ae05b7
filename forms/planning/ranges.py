"""How a pair of bounds behaves: the format that it obeys, the column that shows it, whether its ends are included."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from math import inf

from ...lvs.labels import label_match
from ..model import Form, Input, Range
from ..outcome import Outcome, Verdict
from ..query import Values
from ..responses.dates import date_formats_in
from .ledger import Ledger
from .listing import Listing
from .quantities import INPUT_DATE_FORMATS, Axis, DateAxis, MenuAxis, NumberAxis, Reading, reading_for

PROBE = "range probe"
SPANS = (365, 90, 30, 7, 3)  # limits that sites set on a range, in days
EMPTY_WINDOWS = 10  # before the earliest record, where a site limits the span
HOPELESS = 12  # windows that all hold too many
Bound = int | None  # None leaves that end open


class RangeInput:
    def __init__(self, pair: Range, low: Input, high: Input, ledger: Ledger) -> None:
        self.name, self.label = low.name, pair.label
        self._holds, self._low, self._high, self._ledger = pair.holds, low, high, ledger
        self.axis: Axis | None = None  # once the site has obeyed it
        self.includes_low = self.includes_high = False
        self._columns: dict[str, Reading] | None = None  # that might show the quantity, likeliest first
        self._tried = 0
        self._baseline: list[Listing] = []
        self._windows: dict[frozenset[str], tuple[Bound, Bound]] = {}  # by first page
        self._unconfirmed: list[tuple[bool, int, Axis]] = []  # changed the answer; those that gave rows sort first
        self._sends_both = low.required or high.required or low.is_menu
        self.span: int | None = None  # the widest window to ask for, once a wider one has been refused
        self._widest_accepted = 0
        self._verdicts: Counter[Verdict | None] = Counter()  # of windows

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
        axis, column = axis or self.axis, self.column
        if not axis or not column:
            return []
        quantities = map(self._candidates()[column], (row.get(column, "") for row in self._ledger.sample(ids)))
        return [axis.position(quantity) for quantity in quantities if quantity is not None]

    def filters(self, low: Bound, high: Bound, axis: Axis) -> dict[str, str]:
        """An open end that must be filled gets the farthest value that the input takes."""
        if self._sends_both:
            low = self._limit(axis, self._low.min, 0) if low is None else low
            high = self._limit(axis, self._high.max, 1) if high is None else high
        ends = ((self._low.name, low), (self._high.name, high))
        return {name: axis.write(bound) for name, bound in ends if bound is not None}

    def bounds(self, filters: Values, axis: Axis) -> tuple[Bound, Bound]:
        """As sent."""
        values = dict(filters)
        low, high = (axis.read(values.get(item.name, "")) for item in (self._low, self._high))
        is_lowest = low is not None and low <= self._limit(axis, self._low.min, 0)
        is_highest = high == self._limit(axis, self._high.max, 1)
        return None if is_lowest and low != high else low, None if is_highest and low != high else high

    def is_written_in(self, filters: Values, axis: Axis) -> bool:
        return all(axis.read(text) is not None for name, text in filters if name in (self._low.name, self._high.name))

    def _limit(self, axis: Axis, attribute: str, end: int) -> int:
        stated = axis.read(attribute) if attribute else None
        usual = axis.farthest if end and isinstance(axis, DateAxis) else axis.limits[end]
        return usual if stated is None else stated

    def start_again(self) -> None:
        """Formats that were refused for want of another input have not been tried."""
        self._tried, self.span = 0, None

    def extent(self, today: int) -> tuple[float, float]:
        """Where windows cannot be left open, they go well beyond the records known."""
        if not self.span or not self.axis:
            return -inf, inf
        known = [*self.positions(self._ledger.rows), today if isinstance(self.axis, DateAxis) else self.axis.origin]
        margin = max(EMPTY_WINDOWS * self.span, min(self.axis.stride, 60 * self.span))
        return max(min(known) - margin, self._limit(self.axis, self._low.min, 0)), max(known) + 2 * self.span

    def _note_refusal(self, outcome: Outcome, axis: Axis) -> None:
        low, high = self.bounds(outcome.step.query.filters, axis)
        width = inf if low is None or high is None else high - low
        if outcome.verdict is not Verdict.REFUSED:
            self._widest_accepted = max(self._widest_accepted, int(min(width, 10**15)))
        elif width == inf and not self._sends_both:
            self._sends_both = True
        elif width > self._widest_accepted:
            self.span = next((span for span in SPANS if span < min(width, (self.span or inf) + 1)), SPANS[-1])

    def probe(self) -> dict[str, str] | None:
        """A narrow window in the next format to try."""
        axes = self._axes()
        if self.axis or self._tried >= len(axes):
            return None
        axis = axes[self._tried]
        known = sorted(self.positions(self._ledger.rows, axis))
        low, high = (known[len(known) * 2 // 5], known[len(known) * 3 // 5]) if known else self._blind_window(axis)
        high = low if known and self._is_too_many() else high
        if isinstance(axis, DateAxis):  # a day past the twelfth cannot be taken for a month
            low, high = _late_in_month(low, -1), _late_in_month(high, 1)
        return self.filters(low, max(high, low + 1), axis)

    def _is_too_many(self) -> bool:
        return any(own.verdict is Verdict.TOO_MANY for own in self._ledger.root.listings.values())

    def _blind_window(self, axis: Axis) -> tuple[int, int]:
        """Narrow, to differ from a list of too many; or wide, to differ from an empty one."""
        is_narrow = self._is_too_many() or len(self._axes()) == 1
        return axis.origin, axis.origin + (max(axis.stride // 250, 1) if is_narrow else 10 * axis.stride)

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        if outcome.step.purpose == PROBE and not self.axis:
            if outcome.step.page == 1 and (outcome.records or not outcome.step.attempt):
                self._judge_format(outcome, listing)
        elif self.axis and outcome.step.purpose != PROBE:
            self._note_refusal(outcome, self.axis)
            self._learn_from_window(outcome, self.axis)
            if outcome.step.page == 1 and self._is_ignored(listing, self.axis):
                self._unconfirmed = [tried for tried in self._unconfirmed if tried[2] != self.axis]
                self.axis, self._columns, self._windows = None, None, {}

    def _is_ignored(self, listing: Listing, axis: Axis) -> bool:
        """Whether two windows that lie apart have given the same rows, or none has ever been narrow enough."""
        self._verdicts[listing.verdict] += 1
        if self._verdicts[Verdict.TOO_MANY] == self._verdicts.total() >= HOPELESS:
            return True
        window = self.bounds(listing.query.filters, axis)
        other = self._windows.setdefault(listing.first_page, window)
        ends = ((window[0], other[1]), (other[0], window[1]))
        return len(listing.first_page) > 2 and any(
            None not in (low, high) and (low or 0) > (high or 0) + 2 for low, high in ends
        )

    def _judge_format(self, outcome: Outcome, listing: Listing) -> None:
        axes = self._axes()
        if outcome.records and len(axes) > 1 and listing.new == len(self._ledger.known):
            self._baseline = [listing]  # a window so wide proves nothing, but its rows allow a narrow one
            return
        self._tried += not outcome.step.attempt
        axis = axes[min(self._tried, len(axes)) - 1]
        unfiltered = [
            own
            for own in (*self._ledger.root.listings.values(), *self._baseline)
            if own.pages or own.verdict is Verdict.TOO_MANY
        ]
        is_ignored = listing.verdict is not Verdict.EMPTY and any(
            listing.first_page == own.first_page for own in unfiltered
        )
        is_ignored &= bool(listing.pages) or len(axes) > 1  # "too many" twice says little, and a sweep will tell
        has_matches = bool(outcome.records) or outcome.verdict is Verdict.TOO_MANY
        if outcome.records and not is_ignored and self._obeying(outcome, axis):
            self.axis = axis
            self._learn_from_window(outcome, axis)
        elif not is_ignored and (has_matches or outcome.verdict is Verdict.EMPTY):
            self._unconfirmed.append((not has_matches, self._tried, axis))
        # With no column to bear a format out, changing the answer is the best evidence there can be.
        is_best = not self._candidates() and (has_matches or bool(unfiltered))
        if not self.axis and self._unconfirmed and (is_best or self._tried >= len(axes)):
            self.axis = min(self._unconfirmed, key=lambda tried: tried[:2])[2]

    def _learn_from_window(self, outcome: Outcome, axis: Axis) -> None:
        if not outcome.records:
            return
        low, high = self.bounds(outcome.step.query.filters, axis)
        self._columns = self._obeying(outcome, axis)
        seen = self.positions([record.id for record in outcome.records])
        is_point = low is not None and low == high
        self.includes_low |= is_point or low in seen
        self.includes_high |= is_point or high in seen

    def _obeying(self, outcome: Outcome, axis: Axis) -> dict[str, Reading]:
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
        names = dict.fromkeys(name for row in rows for name in row if not name.endswith("_url"))
        ranked = sorted(names, key=lambda name: -max(label_match(self.label, name), label_match(self.name, name)))
        readings = ((name, reading_for([row[name] for row in rows if name in row], self._holds)) for name in ranked)
        found = {name: reading for name, reading in readings if reading}
        self._columns = found if rows else None
        return found

    def _axes(self) -> list[Axis]:
        item = self._low
        if item.is_menu:
            values = {option.value for end in (item, self._high) for option in end.options if option.value.isdecimal()}
            return [MenuAxis(tuple(sorted(values, key=int)))] if len(values) > 1 else []
        if self._holds != "date":
            unit = self._unit()
            return [NumberAxis(unit), *([NumberAxis(unit, ",")] if unit < 1 and item.type != "number" else [])]
        native = {"date": "%Y-%m-%d", "datetime-local": "%Y-%m-%dT00:00", "month": "%Y-%m"}.get(item.type)
        hinted = date_formats_in(f"{item.placeholder} {item.label} {self.label}")
        return [DateAxis(form) for form in ([native] if native else dict.fromkeys([*hinted, *INPUT_DATE_FORMATS]))]

    def _unit(self) -> Decimal:
        step, column = self._low.step, self.column
        if step.replace(".", "", 1).isdecimal() and Decimal(step):
            return Decimal(step)
        if not column or (self._low.type == "number" and step != "any"):
            return Decimal(1)
        quantities = (self._candidates()[column](row.get(column, "")) for row in self._ledger.sample(self._ledger.rows))
        return Decimal(10) ** min((int(quantity.as_tuple().exponent) for quantity in quantities if quantity), default=0)


def _late_in_month(position: int, direction: int) -> int:
    position = min(max(position, DateAxis.limits[0]), DateAxis.farthest)
    while date.fromordinal(position).day <= 12:
        position += direction
    return position
