"""Splits a slice into windows along a range, each sized from the density seen so far to fit under the cap.

It starts where the site's own order does, since that is where the density is known. If that is at the high end, as with
the newest first, every position here is the axis's with its sign turned.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, isinf
from operator import attrgetter

from ...model import Values, Verdict, with_values
from ...model.purposes import CHECK, RANGE_PROBE
from ..behaviour.axes import Axis, counts_years
from ..behaviour.caps import State, is_round
from ..behaviour.comparing import is_same
from ..behaviour.ranges import RangeInput
from ..behaviour.spellings import Bounds
from ..facts import Slice
from ..site_model import SiteModel

FILL = 0.78  # of what a slice can safely hold: fuller windows overflow too often
GROWTH = 4  # the most that a window is widened over its neighbour
SURE = 0.8  # of the width that one page of records suggests
OVERLAP_FROM = 30  # wider windows share their end with the next, in case the site keeps finer values than it shows
POINTS_TRIED = 3  # windows of one value that were empty amid records, before no more are tried
SMALL = 30  # rows: shorter lists often end at a round length by chance
FEWEST_SAMPLED = 10  # records that a window is sized by
RUN_OUT = 5  # times the usual gap between records
_TOO_FULL = (State.OVERFLOW, State.SUSPECT, State.UNSTABLE)


@dataclass(frozen=True)
class Window:
    low: float  # both ends are included, and may be infinite
    high: float
    part: Slice
    is_too_full: bool
    is_narrowest: bool
    is_refused: bool
    state: State
    size: int


@dataclass
class Windows:
    """One slice's, as they were last judged. A long sweep has thousands, and a step changes one of them."""

    grounds: object = None
    by_part: dict[Slice, tuple[int, Window | None]] = field(default_factory=dict)  # with the part's version


class Sweep:
    is_sequential = True  # each window is sized from the one before

    def __init__(self, model: SiteModel, whole: Slice, item: RangeInput, axis: Axis, judged: Windows) -> None:
        self.dimension = item.name
        self._model, self._whole, self._item, self._axis = model, whole, item, axis
        self._sign = -1 if item.is_descending else 1
        self._limits = self._turned(*axis.limits)
        self._includes_low, self._includes_high = (item.includes_low, item.includes_high)[:: self._sign]
        parts = model.ledger.parts(whole, item.name)
        self._windows = sorted(self._judge(parts, judged), key=attrgetter("low", "high"))
        fitting = [window for window in self._windows if not window.is_too_full or window.is_narrowest]
        self._kept = [window for window in fitting if not _is_moot(window, fitting)]
        self.parts = [window.part for window in self._kept]
        is_exact = item.is_exact or (not item.gauge and counts_years(axis))
        self._may_try_point = is_exact and self._points_missed(parts) < POINTS_TRIED
        self.presumed: set[str] = set()
        listed = 0 if model.state(whole) is State.WHOLE or model.caps.total(whole) else model.caps.longest
        safe = model.caps.safe_size or max(len(whole.ids) / 3, model.page_rows, listed)
        if model.state(whole) is State.UNSTABLE:
            safe = min(safe, model.page_rows)
        self._target = max(FILL * safe, 1)

    def _turned(self, low: float, high: float) -> tuple[float, float]:
        return (low, high) if self._sign > 0 else (-high, -low)

    def _positions(self, ids: Collection[str]) -> list[int]:
        return [self._sign * position for position in self._item.positions(ids)]

    def _judge(self, parts: list[Slice], judged: Windows) -> Iterator[Window]:
        caps, repeatable = self._model.caps, self._whole.version if not self._item.gauge else None
        grounds = self._model.epoch, self._sign, caps.cap, caps.longest, caps.is_observed, repeatable
        if judged.grounds != grounds:
            judged.grounds, judged.by_part = grounds, {}
        for part in parts:
            if not (kept := judged.by_part.get(part)) or kept[0] != part.version:
                kept = judged.by_part[part] = part.version, self._window(part)
            if kept[1]:
                yield kept[1]

    def _is_void(self, part: Slice, bounds: Bounds) -> bool:
        """A window of one value holds nothing on a site that leaves an end out."""
        is_empty = not part.ids and self._model.state(part) is State.WHOLE
        return is_empty and bounds[0] == bounds[1] and not (self._includes_low and self._includes_high)

    def _points_missed(self, parts: list[Slice]) -> int:
        """One that is empty where the wider window is too says nothing of how the site takes its ends."""
        asked = ((part, self._item.bounds(part.filters)) for part in parts if not part.ids)
        points = [self._sign * (bounds[0] or 0) for part, bounds in asked if bounds and self._is_void(part, bounds)]
        empty = [window for window in self._kept if not (window.part.ids or window.is_too_full)]
        return sum(not any(window.low <= point <= window.high for window in empty) for point in points)

    def _window(self, part: Slice) -> Window | None:
        bounds = self._item.bounds(part.filters)
        if part.purpose == RANGE_PROBE or not bounds or self._is_void(part, bounds):
            return None
        low, high = self._turned(-inf if bounds[0] is None else bounds[0], inf if bounds[1] is None else bounds[1])
        first = low + (low != high and not self._includes_low)
        last = high - (low != high and not self._includes_high)
        is_narrowest = first >= last or last <= self._limits[0] or first >= self._limits[1]
        is_refused = any(listing.verdict is Verdict.REFUSED for listing in part.listings.values())
        if is_refused and not is_narrowest:
            return None
        state = self._model.state(part)
        is_too_full = state in _TOO_FULL or self._counts_to_cap(part) or self._repeats_whole(part)
        size = self._model.caps.total(part) or len(part.ids)
        return Window(first, last, part, is_too_full, is_narrowest, is_refused, state, size)

    def _counts_to_cap(self, part: Slice) -> bool:
        """Then the rest of its list is not worth reading. Until a cap is known, a round length is the sign of one."""
        caps = self._model.caps
        if not (caps.cap or caps.admits_cuts or part.purpose == CHECK) and is_round(caps.longest):
            return any(not own.is_open and own.length == caps.longest > SMALL for own in part.listings.values())
        stated = (listing.total or 0 for listing in self._model.views.current(part))
        return caps.is_observed and not caps.total(part) and any(map(caps.is_suspect, stated))

    def _repeats_whole(self, part: Slice) -> bool:
        """A window that was chosen blindly may take in all of a list that looks whole, and so test nothing."""
        if self._item.gauge or self._model.state(self._whole) is not State.WHOLE:
            return False
        return any(
            is_same(own, wider)
            for own in part.listings.values()
            if own.pages
            for wider in self._whole.listings.values()
        )

    def pending(self) -> Iterator[Values]:
        asked = self._model.ledger.slices
        for start, end, before in self._gaps():
            shares_end = before is not None and not before.is_too_full
            high = min(
                self._end_for(start, before), end, start + self._item.reach.span - 3 if self._item.reach.span else inf
            )
            while (
                filters := self._filters(start, max(high, start), shares_end and high - start > OVERLAP_FROM)
            ) in asked:
                if isinf(start) or high <= start:
                    break  # the input goes no finer here
                high = start + (min(high, start + 2 * self._axis.stride) - start) // 2
            else:
                yield filters

    @property
    def has_holes(self) -> bool:
        return next(self._gaps(), None) is not None

    def _gaps(self) -> Iterator[tuple[float, float, Window | None]]:
        first, last = self._turned(*self._item.extent())
        reached: Window | None = None
        for window in self._kept:
            start = reached.high + 1 if reached else first
            if window.low > max(start, first):
                yield max(start, first), window.low - 1, reached
            reached = window if not reached or window.high > reached.high else reached
        if not reached or reached.high < last:
            yield max(reached.high + 1, first) if reached else first, inf, reached

    def _filters(self, low: float, high: float, shares_end: bool) -> Values:
        """An end that is not known to be included is sent one step farther out, once a lone value has been tried."""
        if low == high and self._may_try_point:
            point = self._written(low, high)
            if point not in self._model.ledger.slices:
                return point
        low, high = low - (shares_end or not self._includes_low), high + (not self._includes_high)
        return self._written(low, self._sign * self._axis.origin if isinf(low) and isinf(high) else high)

    def _written(self, low: float, high: float) -> Values:
        first, last = (None if isinf(end) else int(end) for end in self._turned(low, high))
        return with_values(self._whole.filters, self._item.filters(first, last))

    def _end_for(self, start: float, before: Window | None) -> float:
        known = sorted(self._positions(self._whole.ids))
        ahead = known[bisect_left(known, start) :]
        scale = len(known) / max(len(self._whole.ids), 1) if len(self._whole.ids) > 1000 else 1
        crowded = int(self._target * scale) + 1
        ends = [ahead[crowded] - 1 if len(ahead) > crowded else inf, self._by_density(start, before, known, ahead)]
        ends += filter(None, [self._by_share(start)])
        too_full = [window for window in self._windows if window.is_too_full and window.low <= start <= window.high]
        ends += [self._within(window, start) for window in too_full]
        # Forecasts that have failed twice may go on failing by one step at a time.
        failed = sorted(window.high for window in too_full if window.high < inf and window.low + 1 >= start)
        first = ahead[0] if isinf(start) and ahead else start
        ends += [(first + failed[0]) // 2] if len(failed) > 1 and -inf < first <= failed[0] else []
        end = max(min(ends), self._past_nothing(start, before, too_full))
        return inf if end >= self._limits[1] else end

    def _past_nothing(self, start: float, before: Window | None, too_full: list[Window]) -> float:
        """The least end. After an empty window a forecast is known to be wrong, so the next is twice as wide."""
        nearest = min((window.high for window in too_full), default=inf)
        if not before or before.part.ids or before.is_too_full or before.is_refused or isinf(nearest - before.low):
            return start
        return min(start + 2 * (before.high - before.low + 1) - 1, (start + nearest) // 2)

    def _by_share(self, start: float) -> float | None:
        """The slice's own list is a sample of it, and the windows so far tell what share. It shows a rush coming."""
        sample = sorted(self._positions(self._whole.own_ids))
        passed, read = bisect_left(sample, start), sum(len(one.part.ids) for one in self._kept if one.high < start)
        step = int(self._target * passed / max(read, 1))
        return (
            sample[passed + step] - 1 if min(step, passed) >= FEWEST_SAMPLED and passed + step < len(sample) else None
        )

    def _by_density(self, start: float, before: Window | None, known: list[int], ahead: list[int]) -> float:
        if before is None and self._item.reach.span:
            return inf
        if before is None:
            return self._by_sample(self._whole, start, -inf, inf)
        count, total = before.size, self._model.caps.total(self._whole)
        if known and not self._positions(before.part.ids):  # records with no value may pass through every window
            count = 0
        if total and total - sum(window.size for window in self._kept) <= self._target:
            return inf
        is_far_out = bool(known) and before.high > known[-1] + self._axis.stride
        is_blind_to_more = not known and count and self._is_crowded_beyond(start)
        if not (ahead or is_blind_to_more) and (is_far_out or self._have_run_out(before, known, count)):
            return inf
        first = known[0] if isinf(before.low) and known else before.low
        width = self._axis.stride if isinf(first) else max(before.high - first + 1, 1)
        end = start + max(int(width * min(self._target / max(count, 1), GROWTH)), 1) - 1
        return max(end, ahead[0] - 1) if ahead and not count else end

    def _is_crowded_beyond(self, start: float) -> bool:
        """Whether an open window that held too many still has more than one window's worth from here on."""
        crowded = (one for one in self._windows if one.is_too_full and one.low <= start and isinf(one.high))
        return any(self._left_in(window, start) > self._target for window in crowded)

    def _left_in(self, window: Window, start: float) -> float:
        taken = (other.size for other in self._kept if window.low <= other.low and other.high < start)
        return self._likely_size(window.part) - sum(taken)

    def _have_run_out(self, before: Window, known: list[int], count: int) -> bool:
        """Whether the last window ended on a gap far wider than those between its records."""
        latest = known[-count:] if count else []
        if len(latest) < 3:
            return count < self._target / 2
        return before.high - latest[-1] > RUN_OUT * (latest[-1] - latest[0] + 1) / len(latest)

    def _within(self, window: Window, start: float) -> float:
        """Where to end, given that this window held too many."""
        if self._likely_size(window.part) > self._left_in(window, start) <= self._target:
            return inf
        return min(self._by_sample(window.part, start, window.low, window.high), window.high - 1)

    def _by_sample(self, part: Slice, start: float, low: float, high: float) -> float:
        sample = self._positions(part.own_ids)
        share = min(self._target / self._likely_size(part), 0.7)
        if not sample:  # it listed nothing, but the records of the rest of the site may be spread alike
            known = self._positions(self._model.ledger.rows)
            inside = sorted(position for position in known if start <= position <= high)
            if len(inside) >= 20 and part is not self._whole and isinf(high):
                return inside[int(share * len(inside))]
        ahead = sorted(position for position in sample if position >= start)
        is_rising = all(left <= right for left, right in pairwise(sample))  # its first records, and none skipped
        is_rising &= not (sample and sample[0] >= high > start)  # one value, the window's last: a falling list's head
        if not ahead:  # where it rises, the windows since have shown the density
            return inf if is_rising and sample else self._blindly(start, low, high, share)
        if is_rising and len(sample) < self._target:
            return ahead[0] + int((sample[-1] - sample[0]) * min(self._target / len(sample), 2 * GROWTH) * SURE)
        if is_rising:
            share = min(self._target / len(sample), 0.7)
        elif all(left >= right for left, right in pairwise(sample)):  # its last: the rest lie before, as densely
            missing = self._likely_size(part) - len(sample)
            earliest = max(ahead[0] - (ahead[-1] - ahead[0] + 1) * missing / len(sample), start)
            return int(earliest + (ahead[0] - earliest) * min(self._target / max(missing, 1), 1))
        return ahead[min(int(share * len(sample)), len(ahead) - 1)]

    def _blindly(self, start: float, low: float, high: float, share: float) -> float:
        origin, stride = self._sign * self._axis.origin, self._axis.stride
        if isinf(start):
            return origin if isinf(high) else max(high - stride - 3 * max(origin - high, 0), self._limits[0])
        if isinf(high):
            return start + stride + max(start - origin, 0) // 2 if start - low < stride else inf
        if self._axis.holds != "number" and self._sign > 0 and start < (today := self._item.reach.latest):
            high = min(high, today)  # few records are dated ahead
        width = (high - (start if isinf(low) else low) + 1) * share
        is_barren = not any(one.part.ids for one in self._kept if low <= one.low <= start)
        passed = start - low if is_barren and not isinf(low) else 0
        return start + int(max(width, min(passed, (high - start) / 2))) - 1

    def _likely_size(self, part: Slice) -> float:
        rough = max((listing.rough_total or 0 for listing in part.listings.values()), default=0)
        is_counted = rough > max(len(part.own_ids), self._model.caps.cap or inf)
        guess = rough if is_counted else self._target * (8 if part is self._whole else 1.6)
        return self._model.caps.total(part) or max(guess, len(part.ids))


def _is_moot(window: Window, others: list[Window]) -> bool:
    """One that was left unread for too full may lie within another that has since turned out whole."""
    return window.state is State.READING and any(
        one.state is State.WHOLE and one.low <= window.low and window.high <= one.high for one in others
    )
