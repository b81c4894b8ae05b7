"""An input of bounds: how a window is written, the column that shows it, whether its ends are included."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import date
from itertools import islice, pairwise
from math import inf

from ...model import Form, Outcome, Range, Values, Verdict
from ..facts import Ledger, Listing, Slice
from .axes import Axis, DateAxis, Ends, MenuAxis, NumberAxis, YearAxis, far_ends, within
from .comparing import is_same
from .gauges import Gauge, Gauges, Row
from .quantities import MOST
from .spellings import Bound, Bounds, BoxEnd, OneBox, OnePoint, Spelling, TwoEnds

SPANS = (365, 90, 30, 7, 3)  # limits that sites set on a range, in days
EMPTY_WINDOWS = 10  # before the earliest record, where a site limits the span
OUTER_DAYS = date(1800, 1, 13), date(2099, 12, 28)  # that any database takes
NEIGHBOURS = 3  # days on either side, for a box that takes one
FEWEST_WITNESSES = 3
LISTS_COMPARED = 12


class RangeInput:
    def __init__(self, pair: Range, form: Form, ledger: Ledger, today: int) -> None:
        self.name, self.label, self.today = pair.low or "", pair.label, date.fromordinal(today)
        self.inputs = [item for name in pair.names if (item := form.input(name))]
        self._ledger = ledger
        self.gauges = Gauges((self.label, self.name), ledger)
        self.spelling: Spelling | None = None  # once the site has obeyed it
        self.includes_low = self.includes_high = False
        self.span: int | None = None  # the widest window to ask for, once a wider one has been refused
        # Which of the axis's far ends fill an open one. None while it is left out.
        is_filled = any(item.required or (any(item.default) and not item.is_menu) for item in self.inputs)
        self.reach: int | None = 0 if is_filled else None
        self._obeyed: list[Gauge] | None = None
        self._refuses_future = self._takes_open_ends = False
        self._widest_accepted = 0
        self._fruitful: list[int] = []  # the least and the greatest bound of the windows that matched something
        self._spoilt: set[Values] = set()  # windows whose open end the site did not take

    @property
    def key(self) -> object:
        return self.spelling, self.includes_low, self.includes_high, self.reach, self.span, self._refuses_future

    @property
    def axis(self) -> Axis | None:
        return self.spelling.axis if self.spelling else None

    @property
    def takes_points(self) -> bool:
        return isinstance(self.spelling, OnePoint)

    @property
    def gauge(self) -> Gauge | None:
        return next(iter(self._credible()), None)

    @property
    def is_exact(self) -> bool:
        """Whether no known value lies between two positions, as a day does between the beginnings of two months."""
        rows = self._ledger.sample(self._ledger.rows, 100)
        return bool(self.gauge and self.axis and all(map(self.axis.is_exact, self.gauge.quantities(rows))))

    @property
    def is_descending(self) -> bool:
        """Whether the first lists all fall along the axis."""
        listings = (own for own in islice(self._ledger.listings.values(), LISTS_COMPARED) if len(own.ids) > 5)
        lists = [self.positions(list(islice(listing.ids, 50))) for listing in listings]
        steps = [right - left for positions in lists for left, right in pairwise(positions) if left != right]
        return bool(steps) and sum(step < 0 for step in steps) >= MOST * len(steps)

    def _credible(self) -> list[Gauge]:
        return self.gauges.of(self.axis.holds) if self._obeyed is None and self.axis else self._obeyed or []

    def adopt(self, earlier: RangeInput) -> None:
        self.spelling, self.span, self.reach = earlier.spelling, earlier.span, earlier.reach
        self.includes_low, self.includes_high = earlier.includes_low, earlier.includes_high

    def settle_on(self, spelling: Spelling | None, obeyed: list[Gauge] | None = None) -> None:
        self.spelling, self._obeyed = spelling, obeyed
        if isinstance(spelling, OneBox) and self.reach is None:
            self.reach = 0

    def positions(self, ids: Collection[str]) -> list[int]:
        """Where the known records lie, in the order given."""
        return self.gauge.positions(self._ledger.sample(ids), self.axis) if self.gauge and self.axis else []

    def position_of(self, row: Row) -> int | None:
        quantity = self.gauge.of(row) if self.gauge else None
        return self.axis.position(quantity) if self.axis and quantity is not None else None

    def outer_windows(self, ids: Collection[str]) -> list[dict[str, str]]:
        """From the least and from the greatest value of these records outwards. Both ends are sent."""
        kept = (row.fields for row in map(self._ledger.rows.get, ids) if row)
        known, axis = {at for at in map(self.position_of, kept) if at is not None}, self.axis
        if self.takes_points and known:
            reach = range(1, NEIGHBOURS + 1 if len(known) == 1 else 2)
            return [self.filters(at, at) for step in reach for at in (min(known) - step, max(known) + step)]
        if not axis or not known:
            return []
        first = min(known) + (len(known) > 1 and not self.includes_high)
        last = max(known) - (len(known) > 1 and not self.includes_low)
        if self.span:
            lowest, highest = first - self.span + 3, last + self.span - 3
        elif isinstance(axis, DateAxis | YearAxis):
            lowest, highest = map(axis.at, OUTER_DAYS)
        else:
            lowest, highest = min(0, 2 * first - 2), 1000 * max(last, 1)
        least, most = self._far_ends() if self.reach else (lowest, highest)
        lowest, highest = min(max(lowest, least), first - 1), max(min(highest, most), last + 1)
        return [self.filters(lowest, first), self.filters(last, highest)]

    def filters(self, low: Bound, high: Bound) -> dict[str, str]:
        """An open end that must be filled gets the farthest value that the input takes."""
        assert self.spelling
        if self.reach is not None:
            least, most = self._far_ends()
            low, high = least if low is None else low, most if high is None else high
        return self.spelling.write(low, min(high, self._latest) if high and self._refuses_future else high)

    def bounds(self, filters: Values) -> Bounds | None:
        """As they were meant. None for a window in another spelling, or one that the site did not take as meant."""
        sent = self.spelling.read(dict(filters)) if self.spelling and filters not in self._spoilt else None
        if not sent or sent[0] == sent[1] or self.span or (self.reach is None and not self._is_closed_menu):
            return sent
        (low, high), (least, most) = sent, self._far_ends()
        return None if low is None or low <= least else low, None if high is None or high >= most else high

    @property
    def _is_closed_menu(self) -> bool:
        """It has no blank option, so its first and last are as open as it gets."""
        return all(
            item.is_menu and any(one.value in (item.widest or ()) for one in item.options) for item in self.inputs
        )

    def _reaches(self) -> list[Ends]:
        assert self.axis
        return far_ends(self.axis, self.today)

    def _far_ends(self) -> Ends:
        least, most = self._reaches()[self.reach or 0]
        stated = self._stated(self.inputs[0].min), self._stated(self.inputs[-1].max)
        return least if stated[0] is None else stated[0], most if stated[1] is None else stated[1]

    def _stated(self, attribute: str) -> Bound:
        is_typed = isinstance(self.spelling, TwoEnds) and isinstance(self.spelling.low, BoxEnd)
        return self.axis.read(attribute) if is_typed and self.axis and not isinstance(self.axis, MenuAxis) else None

    @property
    def _latest(self) -> int:
        return self._reaches()[-1][1]

    def landmarks(self) -> list[int]:
        """Where records are known to lie."""
        return [*self.positions(self._ledger.rows), *self._fruitful]

    def starting_points(self) -> list[int]:
        """For want of landmarks: where the form comes set, and today."""
        served = self.spelling and self.spelling.read({item.name: "".join(item.default) for item in self.inputs})
        guessed = self._latest if isinstance(self.axis, DateAxis | YearAxis) else 0
        return [*filter(None, served or ()), guessed]

    def extent(self) -> tuple[float, float]:
        """Where windows cannot be left open, they go well beyond the records known."""
        if not self.span or not self.axis:
            return -inf, inf
        known = [*self.landmarks(), *self.starting_points()]
        margin = max(EMPTY_WINDOWS * self.span, min(self.axis.stride, 60 * self.span))
        least = max(min(known) - margin, self._stated(self.inputs[0].min) or self.axis.limits[0])
        return least, self._latest if self._refuses_future else within(max(known) + 2 * self.span, self.axis.limits)

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        """The answer to a window in the settled spelling."""
        filters, axis = listing.query.filters, self.axis
        if not axis or not (bounds := self.bounds(filters)):
            return
        rows = [record.fields for record in outcome.records]
        obeyed = [gauge for gauge in self._credible() if gauge.obeys(rows, axis, bounds)]
        if outcome.step.page == 1 and None in bounds and self._mistook_open_end(listing, bounds, obeyed):
            self._spoilt.add(filters)
        elif outcome.step.page == 1:
            self._note_width(outcome, bounds)
        if rows and filters not in self._spoilt:
            self._obeyed = obeyed
            self._note_ends(rows, axis, bounds)

    def _mistook_open_end(self, listing: Listing, bounds: Bounds, obeyed: list[Gauge]) -> bool:
        """A site may refuse an open end, fail on it, match nothing, or drop the other end with it."""
        filters = listing.query.filters
        wider = self._ledger.slices.get(self._ledger.without(filters, self.name))
        is_refused = listing.verdict is Verdict.REFUSED
        is_failed = listing.verdict is Verdict.ERROR and listing.doubts > 1
        is_dropped = bool(listing.pages and self._obeyed and not obeyed)
        is_belied = listing.verdict is Verdict.EMPTY and wider and self._witnesses(wider, bounds) >= FEWEST_WITNESSES
        is_unchanged = not obeyed and wider and any(is_same(listing, own) for own in wider.listings.values())
        self._takes_open_ends |= bool(listing.pages) and not (is_dropped or is_unchanged)
        is_doubted = self.reach is None and not self._takes_open_ends and listing.verdict is not Verdict.ERROR
        if not (is_refused or is_failed or is_dropped or is_belied or is_doubted):
            return False
        is_current = self.filters(*bounds).items() <= dict(filters).items()
        return not is_current or self._draw_in(bounds, is_refused)

    def _draw_in(self, bounds: Bounds, is_refused: bool) -> bool:
        """Takes the next far ends that change this window. Only a refusal may bring them past a record, or to today."""
        known = [] if is_refused else self.positions(self._ledger.rows)
        before, written = self.reach, self.filters(*bounds)
        for reach, (least, most) in enumerate(self._reaches()[: None if is_refused else 2]):
            self.reach = reach
            is_nearer = before is None or reach > before
            if is_nearer and all(least < at < most for at in known) and self.filters(*bounds) != written:
                return True
        self.reach = before
        return False

    def _witnesses(self, wider: Slice, bounds: Bounds) -> int:
        rows = self._ledger.sample(wider.ids, 200)
        return self.gauge.witnesses(rows, self.axis, bounds) if self._obeyed and self.gauge and self.axis else 0

    def _note_width(self, outcome: Outcome, bounds: Bounds) -> None:
        low, high = bounds
        width = inf if low is None or high is None else high - low
        if outcome.verdict is not Verdict.REFUSED:
            self._widest_accepted = max(self._widest_accepted, int(min(width, 10**15)))
            ends = sorted([*self._fruitful, *(bounds if outcome.has_matches and width <= SPANS[0] else ())], key=_order)
            self._fruitful = [end for end in ends[:1] + ends[-1:] if end is not None]
        elif (
            not isinstance(self.axis, NumberAxis | MenuAxis)
            and high
            and high > self._latest
            and width <= self._widest_accepted
        ):
            self._refuses_future = True
        elif width > self._widest_accepted:
            self.span = next((span for span in SPANS if span < min(width, (self.span or inf) + 1)), SPANS[-1])

    def _note_ends(self, rows: Sequence[Row], axis: Axis, bounds: Bounds) -> None:
        """Where values lie between the positions, a bound that lets its own through still stops those."""
        low, high = bounds
        seen = self.gauge.quantities(rows) if self.gauge else []
        is_exact = self.is_exact or not self.gauge
        at_high = [quantity for quantity in seen if axis.position(quantity) == high]
        is_point = low is not None and low == high and is_exact
        self.includes_low |= is_point or any(axis.position(one) == low and axis.is_exact(one) for one in seen)
        self.includes_low |= not is_exact and not isinstance(axis, NumberAxis)
        self.includes_high |= is_point or any(is_exact or not axis.is_exact(quantity) for quantity in at_high)


def _order(bound: Bound) -> int:
    return bound or 0
