"""An input of bounds: how a window is written, the column that shows it, whether its ends are included."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from itertools import islice, pairwise

from ...model import Form, Outcome, Range, Values, Verdict
from ..facts import Ledger, Listing, Slice
from .axes import Axis, DateAxis, MenuAxis, NumberAxis, YearAxis
from .comparing import is_same
from .gauges import Gauge, Gauges, Row
from .quantities import MOST
from .reach import SPANS, Reach
from .spellings import Bound, Bounds, OneEnd, OnePoint, Spelling

NEIGHBOURS = 3  # days on either side, for a box that takes one
FEWEST_WITNESSES = 3
LISTS_COMPARED = 12


@dataclass(frozen=True)
class HeldRange:
    """A window that the user holds, with what is known of how the site takes it."""

    written: dict[str, str]
    spelling: Spelling
    reach: Reach
    includes: tuple[bool, bool]
    obeyed: list[Gauge]

    @property
    def can_be_split(self) -> bool:
        return not isinstance(self.spelling, OneEnd | OnePoint) and self.reach.held[0] != self.reach.held[1]


class RangeInput:
    def __init__(self, pair: Range, form: Form, ledger: Ledger, today: int) -> None:
        self.name, self.label, self.today = pair.names[0], pair.label, date.fromordinal(today)
        self.inputs = [item for name in pair.names if (item := form.input(name))]
        self._ledger = ledger
        self.gauges = Gauges((self.label, self.name), ledger)
        self.spelling: Spelling | None = None  # once the site has obeyed it
        self.includes_low = self.includes_high = False
        self._reach: Reach | None = None
        self._obeyed: list[Gauge] | None = None
        self._takes_open_ends = False
        self._fruitful: list[int] = []  # the least and the greatest bound of the short windows that matched something
        self._spoilt: set[Values] = set()  # windows whose open end the site did not take
        self._read: dict[Values, tuple[Spelling, Bounds | None]] = {}  # every step looks at every window

    @property
    def key(self) -> object:
        return self.spelling, self.includes_low, self.includes_high, self._reach and self._reach.key

    @property
    def reach(self) -> Reach:
        assert self._reach, "no spelling has been settled on"
        return self._reach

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
        lists = [self.positions(list(listing.ids)[:: len(listing.ids) // 50 + 1]) for listing in listings]
        steps = [right - left for positions in lists for left, right in pairwise(positions) if left != right]
        return bool(steps) and sum(step < 0 for step in steps) >= MOST * len(steps)

    def _credible(self) -> list[Gauge]:
        return self.gauges.of(self.axis.holds) if self._obeyed is None and self.axis else self._obeyed or []

    def adopt(self, earlier: RangeInput) -> None:
        held = self._reach.held if self._reach else (None, None)
        self.spelling, self._reach = earlier.spelling, copy(earlier._reach)
        if self._reach:
            self._reach.held = held
        self.includes_low, self.includes_high = earlier.includes_low, earlier.includes_high

    def held_to(self, bounds: Bounds) -> HeldRange:
        assert self.spelling
        reach = copy(self.reach)
        reach.held = bounds
        includes = self.includes_low, self.includes_high
        return HeldRange(self.filters(*bounds), self.spelling, reach, includes, self._credible())

    def hold(self, held: HeldRange) -> None:
        self.spelling, self._reach, self._obeyed = held.spelling, copy(held.reach), held.obeyed
        self.includes_low, self.includes_high = held.includes

    def settle_on(self, spelling: Spelling | None, obeyed: list[Gauge] | None = None) -> None:
        self.spelling, self._obeyed = spelling, obeyed
        self._reach = Reach(spelling, self.inputs, self.today) if spelling else None

    def positions(self, ids: Collection[str]) -> list[int]:
        """Where the known records lie, in the order given."""
        return self.gauge.positions(self._ledger.sample(ids), self.axis) if self.gauge and self.axis else []

    def position_of(self, row: Row) -> int | None:
        quantity = self.gauge.of(row) if self.gauge else None
        return self.axis.position(quantity) if self.axis and quantity is not None else None

    def outer_windows(self, ids: Collection[str]) -> list[dict[str, str]]:
        """From the least and from the greatest value of these records outwards. Both ends are sent."""
        kept = (row.fields for row in map(self._ledger.rows.get, ids) if row)
        known = {at for at in map(self.position_of, kept) if at is not None}
        if self.takes_points and known:
            steps = range(1, NEIGHBOURS + 1 if len(known) == 1 else 2)
            return [self.filters(at, at) for step in steps for at in (min(known) - step, max(known) + step)]
        if not known:
            return []
        first = min(known) + (len(known) > 1 and not self.includes_high)
        last = max(known) - (len(known) > 1 and not self.includes_low)
        lowest, highest = self.reach.around(first, last)
        return [self.filters(lowest, first), self.filters(last, highest)]

    def filters(self, low: Bound, high: Bound) -> dict[str, str]:
        return self.spelling.write(*self.reach.filled(low, high)) if self.spelling else {}

    def bounds(self, filters: Values) -> Bounds | None:
        """As they were meant. None for a window in another spelling, or one that the site did not take as meant."""
        if not self.spelling or filters in self._spoilt:
            return None
        spelling, sent = self._read.get(filters, (None, None))
        if spelling is not self.spelling:
            spelling, sent = self._read[filters] = self.spelling, self.spelling.read(dict(filters))
        return sent and self.reach.meant(sent)

    def landmarks(self) -> list[int]:
        """Where records are known to lie."""
        return [*self.positions(self._ledger.rows), *self._fruitful]

    def starting_points(self) -> list[int]:
        """For want of landmarks: where the form comes set, and today."""
        served = self.spelling and self.spelling.read({item.name: "".join(item.default) for item in self.inputs})
        guessed = self.reach.latest if isinstance(self.axis, DateAxis | YearAxis) else 0
        return [*filter(None, served or ()), guessed]

    def extent(self) -> tuple[float, float]:
        least, most = self.reach.extent([*self.landmarks(), *self.starting_points()] if self.reach.span else ())
        low, high = self.reach.held
        least = least if low is None else low + (low != high and not self.includes_low)
        most = most if high is None else min(high, self.reach.last_taken) - (low != high and not self.includes_high)
        return least, most

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        """The answer to a window in the settled spelling."""
        filters, axis = listing.query.filters, self.axis
        if not axis or not (bounds := self.bounds(filters)):
            return
        rows = [record.fields for record in outcome.records]
        obeyed = [gauge for gauge in self._credible() if gauge.obeys(rows, axis, bounds)]
        has_open_end = None in bounds and not isinstance(self.spelling, OneEnd)
        # Where a list is sorted by the range, its first pages lie within a window that the site has dropped.
        is_telling = outcome.step.page == 1 or (rows and self._obeyed and not obeyed)
        if is_telling and has_open_end and self._mistook_open_end(listing, bounds, obeyed):
            self._spoilt.add(filters)
        elif outcome.step.page == 1:
            self.reach.note_width(bounds, is_refused=outcome.verdict is Verdict.REFUSED)
            if outcome.has_matches:
                self._note_fruitful(*bounds)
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
        # Filling both ends costs nothing, unless a menu's last option leaves records out.
        may_fill = bool(listing.pages) or not (isinstance(self.axis, MenuAxis) or listing.verdict is Verdict.ERROR)
        is_doubted = self.reach.turn is None and not self._takes_open_ends and may_fill
        if not (is_refused or is_failed or is_dropped or is_belied or is_doubted):
            return False
        is_current = self.filters(*bounds).items() <= dict(filters).items()
        return not is_current or self.reach.draw_in(bounds, self.positions(self._ledger.rows), is_refused=is_refused)

    def _witnesses(self, wider: Slice, bounds: Bounds) -> int:
        rows = self._ledger.sample(wider.ids, 200)
        return self.gauge.witnesses(rows, self.axis, bounds) if self._obeyed and self.gauge and self.axis else 0

    def _note_fruitful(self, low: Bound, high: Bound) -> None:
        if low is not None and high is not None and high - low <= SPANS[0]:
            self._fruitful = [min([low, *self._fruitful]), max([high, *self._fruitful])]

    def _note_ends(self, rows: Sequence[Row], axis: Axis, bounds: Bounds) -> None:
        """Where values lie between the positions, a bound that lets its own through still stops those."""
        if self.includes_low and self.includes_high:
            return
        low, high = bounds
        seen = self.gauge.quantities(rows) if self.gauge else []
        is_exact = self.is_exact or not self.gauge
        at_high = [quantity for quantity in seen if axis.position(quantity) == high]
        is_point = low is not None and low == high and is_exact
        self.includes_low |= is_point or any(axis.position(one) == low and axis.is_exact(one) for one in seen)
        self.includes_low |= not is_exact and not isinstance(axis, NumberAxis)
        self.includes_high |= is_point or any(is_exact or not axis.is_exact(quantity) for quantity in at_high)
