"""How far a window may reach: whether an end can be left open, what stands for one if not, and the widest span."""

from collections.abc import Collection, Sequence
from datetime import date
from math import inf

from ...model import Input
from .axes import DateAxis, Ends, MenuAxis, NumberAxis, YearAxis, far_ends, within
from .spellings import Bound, Bounds, BoxEnd, OneBox, Spelling, TwoEnds

SPANS = (365, 90, 30, 7, 3)  # limits that sites set on a range, in days
EMPTY_WINDOWS = 10  # before the earliest record, where a site limits the span
MOST_FAR = 10**30
OUTER_DAYS = date(1800, 1, 13), date(2099, 12, 28)  # that any database takes


class Reach:
    def __init__(self, spelling: Spelling, inputs: Sequence[Input], today: date) -> None:
        self._axis = axis = spelling.axis
        self._is_timed = isinstance(axis, DateAxis | YearAxis)
        self._far = far_ends(axis, today)
        self.latest = self._far[-1][1]  # today, on an axis of time
        self._stated: Bounds = None, None
        if isinstance(spelling, TwoEnds) and isinstance(spelling.low, BoxEnd):
            self._stated = spelling.low.axis.read(inputs[0].min), spelling.low.axis.read(inputs[-1].max)
        is_filled = any(item.required or (any(item.default) and not item.is_menu) for item in inputs)
        # Which of the far ends fill an open one. None while it is left out.
        self.turn: int | None = 0 if is_filled or isinstance(spelling, OneBox) else None
        # With no blank option, a menu's first and last are as open as it gets.
        self._is_closed = all(any(one.value in (item.widest or ()) for one in item.options) for item in inputs)
        self.span: int | None = None  # the widest window to ask for, once a wider one has been refused
        self._refuses_future = False
        self._widest_accepted = 0
        self.held: Bounds = None, None  # no window goes beyond these

    @property
    def key(self) -> object:
        return self.turn, self.span, self._refuses_future

    def _ends(self, turn: int | None) -> Ends:
        (least, most), (lowest, highest) = self._far[turn or 0], self._stated
        return least if lowest is None else lowest, most if highest is None else highest

    def filled(self, low: Bound, high: Bound) -> Bounds:
        """The window as it has to be sent."""
        low, high = self.confined(low, high)
        if self.turn is not None:
            low, high = self._filled(self.turn, low, high)
        return low, min(high, self.latest) if high and self._refuses_future else high

    def confined(self, low: Bound, high: Bound) -> Bounds:
        least, most = self.held
        limits = -MOST_FAR if least is None else least, MOST_FAR if most is None else most
        return least if low is None else within(low, limits), most if high is None else within(high, limits)

    def _filled(self, turn: int, low: Bound, high: Bound) -> Ends:
        (low, high), (least, most) = self.confined(low, high), self._ends(turn)
        return least if low is None else low, most if high is None else high

    def meant(self, sent: Bounds) -> Bounds:
        if sent[0] == sent[1] or self.span or (self.turn is None and not self._is_closed):
            return sent
        (low, high), (least, most) = sent, self._ends(self.turn)
        return self.confined(
            None if low is None or low <= least else low, None if high is None or high >= most else high
        )

    def draw_in(self, bounds: Bounds, known: Collection[int], *, is_refused: bool) -> bool:
        """Takes the next far ends that change this window, if there are any.

        Only a refusal may bring them past a known record, to today, or to numbers that a record might exceed.
        """
        turns = len(self._far) if is_refused else 1 if isinstance(self._axis, NumberAxis) else min(len(self._far), 2)
        for turn in range(0 if self.turn is None else self.turn + 1, turns):
            least, most = self._far[turn]
            keeps_known = is_refused or all(least < position < most for position in known)
            if keeps_known and self._filled(turn, *bounds) != self.filled(*bounds):
                self.turn = turn
                return True
        return False

    def note_width(self, bounds: Bounds, *, is_refused: bool) -> None:
        low, high = bounds
        width = inf if low is None or high is None else high - low
        if not is_refused:
            self._widest_accepted = max(self._widest_accepted, int(min(width, 10**15)))
        elif width > self._widest_accepted:
            self.span = next((span for span in SPANS if span < min(width, (self.span or inf) + 1)), SPANS[-1])
        elif self._is_timed and high and high > self.latest:
            self._refuses_future = True

    def extent(self, landmarks: Sequence[int]) -> tuple[float, float]:
        """Where windows cannot be left open, they go well beyond the records known."""
        if not self.span:
            return -inf, inf
        margin = max(EMPTY_WINDOWS * self.span, min(self._axis.stride, 60 * self.span))
        least = max(min(landmarks) - margin, self._stated[0] or self._axis.limits[0])
        most = self.latest if self._refuses_future else within(max(landmarks) + 2 * self.span, self._axis.limits)
        return least, most

    @property
    def last_taken(self) -> float:
        return self.latest if self._refuses_future else inf

    def around(self, first: int, last: int) -> Ends:
        """Closed ends well outside these, which the site is likely to take."""
        if self.span:
            lowest, highest = first - self.span + 3, last + self.span - 3
        elif isinstance(self._axis, NumberAxis | MenuAxis):
            lowest, highest = min(0, 2 * first - 2), 1000 * max(last, 1)
        else:
            lowest, highest = map(self._axis.at, OUTER_DAYS)
        least, most = self._ends(self.turn) if self.turn else (lowest, highest)
        return min(max(lowest, least), first - 1), max(min(highest, most), last + 1)
