"""Finds out how a site takes a range, before any record of it is kept: its spelling, its ends and its column.

A scout has a planner of its own, which does not hold the range. So its windows can be aimed at known records, and its
rows stay outside the table.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import islice

from ...lvs.labels import labels_match
from ..model import Outcome, Query, Range, Step, Verdict, with_values
from ..model.purposes import DAY_PROBE, RANGE_PROBE, SPLIT
from ..planning.behaviour.axes import Axis, DateAxis
from ..planning.behaviour.gauges import Row
from ..planning.facts import Listing, Slice
from .makers import Planners
from .parts import HeldPeriod
from .trials import ATTEMPTS
from .windows import bounds_for

ENOUGH_ROWS = 8  # of one list, for windows to part them
WORDS_FIRST = 10  # steps in search of such a list, before windows are tried without it
MOST_STEPS = 90


class RangeScout:
    def __init__(self, planners: Planners, pair: Range) -> None:
        priors = replace(planners.priors, scouted=pair, listed=None)
        self._planner = replace(planners, priors=priors)(None)
        self._model = model = self._planner.model
        self.range, self._search = model.ranges[pair.names[0]], model.spellings[pair.names[0]]
        self._holds, self.steps = pair.holds, 0
        self.was_borne_out = False  # a column has shown the rows of a window to lie within it

    @property
    def lists_unasked(self) -> bool | None:
        """Whether the widest query matches anything. None until it has been asked."""
        answered = [own for own in self._model.ledger.root.listings.values() if own.verdict]
        if not answered and self.steps < WORDS_FIRST:
            return None
        return any(own.pages or own.verdict is Verdict.TOO_MANY for own in answered)

    @property
    def rows(self) -> list[Row]:
        return self._model.ledger.sample(self._model.ledger.rows)

    @property
    def shows_quantity(self) -> bool:
        """Whether a column of such values goes by the range's name."""
        gauges = self.range.gauges.of(self.range.axis.holds if self.range.axis else self._holds)
        return any(labels_match(self.range.label, gauge.column) for gauge in gauges)

    def next_step(self, stretch: HeldPeriod) -> Step | None:
        """None once there is no more to be learned for this stretch."""
        if self.steps >= MOST_STEPS and not (self.range.spelling and self.rows):
            return None
        if step := self._planner.best_of(self._planner.retests.moves()):
            return step
        place = self._place()
        is_seeking = len(place.own_ids) < ENOUGH_ROWS and not self.lists_unasked and self.steps < WORDS_FIRST
        if self.lists_unasked is None or (is_seeking and self._model.boxes):
            moves = (move for move in self._planner.moves() if move.step.purpose != RANGE_PROBE)
            if step := self._planner.best_of(moves):
                return step
        if not self.rows:
            return self._planner.best_of(self._planner.moves())
        for purpose, window in self._windows(stretch, place):
            query = self._model.views.query(with_values(place.filters, window))
            if window and query.filters not in self._model.ledger.slices:
                return Step(query, purpose=purpose)
            if purpose == DAY_PROBE and (listing := self._model.ledger.listings.get(query)) and _is_in_doubt(listing):
                return listing.next_step()
        return None

    def _place(self) -> Slice:
        """The query that has listed the most, without its window."""
        ledger = self._model.ledger
        best = max(ledger.slices.values(), key=lambda part: min(len(part.own_ids), ENOUGH_ROWS))
        wider = ledger.without(best.filters, self.range.name)
        return ledger.slices.get(wider) or Slice(wider, SPLIT)

    def _windows(self, stretch: HeldPeriod, place: Slice) -> Iterator[tuple[str, dict[str, str]]]:
        """Each with its purpose. They are aimed at the first records, so that later ones bring no more of them."""
        item = self.range
        if not item.spelling:
            yield RANGE_PROBE, self._search.probe() or {}
            return
        known = sorted(item.positions(list(islice(place.ids, 20))))
        plain = [at for at in known if (day := _day(at, item.axis)) and day.day > 13] or known
        middle = plain[len(plain) // 2 :][:1]
        for at in middle if not item.takes_points else ():  # does a bound let its own value through?
            yield from [(SPLIT, item.filters(at, at))] * (not (item.includes_low or item.includes_high))
            yield from [(SPLIT, item.filters(at, at + 1))] * (not item.includes_low and bool(stretch.pair.low))
            yield from [(SPLIT, item.filters(at - 1, at))] * (not item.includes_high and bool(stretch.pair.high))
        for at in [at for at in known if _is_mistakable(at, item.axis)][:1]:
            before, after = (0, 0) if item.takes_points else (not item.includes_low, not item.includes_high)
            yield DAY_PROBE, item.filters(at - before, at + after)
        if item.takes_points:
            return
        low, high = bounds_for(stretch, item, self.rows)
        for at in middle if (low is None) != (high is None) else ():  # a window of most records would hide a fault
            yield SPLIT, item.filters(None, at) if low is None else item.filters(at, None)
        yield SPLIT, item.filters(low, high)

    def is_wordless(self, query: Query) -> bool:
        return set(self._model.ledger.template(query.filters)) <= {self.range.name}

    def is_denied(self, stretch: HeldPeriod) -> bool:
        """Whether the site lists nothing for the stretch, though it has shown records that lie well within it."""
        item, place = self.range, self._place()
        if not item.gauge or not item.axis or item.takes_points:
            return False
        bounds = bounds_for(stretch, item, self.rows)
        asked = self._model.ledger.slices.get(with_values(place.filters, item.filters(*bounds)))
        is_empty = asked and all(own.verdict is Verdict.EMPTY for own in asked.listings.values())
        return bool(is_empty and item.gauge.witnesses(self._model.ledger.sample(place.ids), item.axis, bounds))

    def observe(self, outcome: Outcome) -> None:
        had_rows, had_column = bool(self._model.ledger.known), self.shows_quantity
        self.steps += 1
        is_misread = self.was_borne_out and self._is_misread(outcome)
        self._planner.observe(outcome)
        self.was_borne_out |= bool(self.range.gauge and outcome.records and outcome.step.purpose == RANGE_PROBE)
        if is_misread and self.range.spelling:
            self._search.reject(self.range.spelling)
        is_windowless = self.range.name not in self._model.ledger.template(outcome.step.query.filters)
        # No spelling has had its chance while a word was lacking, or a value to aim at.
        lacked_column = had_rows and not had_column and self.shows_quantity and not self.range.gauge
        if lacked_column or (outcome.records and not had_rows and is_windowless):
            self.range.settle_on(None)
            self._search.start_again()

    def _is_misread(self, outcome: Outcome) -> bool:
        """A lenient site reads 25/03 as a day of March, and 02/03 as one of February."""
        item, rows = self.range, [record.fields for record in outcome.records]
        if not (item.gauge and item.axis and (bounds := item.bounds(outcome.step.query.filters))):
            return False
        is_probe = outcome.step.purpose == DAY_PROBE
        if not rows:
            return is_probe and outcome.verdict is Verdict.EMPTY and outcome.step.attempt >= ATTEMPTS - 1
        return (is_probe or None not in bounds) and not item.gauge.obeys(rows, item.axis, bounds)


def _day(position: int, axis: Axis | None) -> date | None:
    return axis.day(position) if isinstance(axis, DateAxis) and axis.has_days else None


def _is_mistakable(position: int, axis: Axis | None) -> bool:
    """Whether it and the days beside it would be far off, if the day were read as the month."""
    day = _day(position, axis)
    return bool(day and 1 < day.day < 12 and abs(day.day - day.month) > 1)


def _is_in_doubt(listing: Listing) -> bool:
    return not listing.pages and listing.doubts < ATTEMPTS
