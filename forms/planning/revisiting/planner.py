"""A refresh's planner: it reads the covering set again, and plans afresh only if the answers no longer add up.

Like the crawl's planner it is shown nothing but outcomes, so a refresh is resumed in the same way.
"""

from collections import deque
from collections.abc import Collection, Iterator, Set
from math import inf

from ...model import Coverage, Gap, Outcome, Query, Step, Verdict, describe
from ...model.purposes import CANARY, CONTROL, OTHER_ENCODING
from ...refreshing.removals import MANY, Result
from ..behaviour.caps import State, is_round
from ..facts import Listing, Move, Slice
from ..planner import Planner, PlannerMaker
from .baseline import Baseline
from .covering import LEADING, QueryReading, is_whole
from .steadiness import LEAST_SWING, Steadiness

EMPTY_ANSWERS = 5  # before a query that had records is believed to have none


class RevisitPlanner:
    def __init__(
        self,
        new_planner: PlannerMaker,
        first: Planner,
        baseline: Baseline,
        due: Collection[str],
        expected: Collection[str],
    ) -> None:
        """`first` has been shown the crawl. `expected` are the records in the table."""
        self._crawl = new_planner(baseline.caps.cap)
        self.model, self.known = self._crawl.model, self._crawl.known
        self.resume, self.describe = self._crawl.resume, self._crawl.describe
        self.model.adopt_behaviour(first.model)
        self._baseline = baseline
        self._expected = set(expected)
        self.steadiness = Steadiness()
        covering = baseline.covering
        self._readings = {reading.query: reading for reading in (*covering.counts, *covering.readings)}
        self._due = [reading for reading in covering.readings if reading.subject in due]
        self.is_full = False  # the whole covering set is being read
        self._queue = deque(self._due)
        self._under_way: list[QueryReading] = []
        self._dead: set[Query] = set()
        self._dead_limit = min(LEADING, sum(bool(reading.ids) for reading in covering.readings))
        self._longest = max((len(reading.ids) for reading in covering.readings if reading.is_whole), default=0)
        self._longest_read: int | None = None  # kept until the next page
        self.is_replanning = False
        if len(self._due) == len(covering.readings):
            self._widen()

    @property
    def trouble(self) -> str | None:
        if not self.known and len(self._dead) >= self._dead_limit > 0:
            return "the site no longer answers the queries that it answered before: it is down, or was rebuilt"
        return self._crawl.trouble

    @property
    def has_total(self) -> bool:
        """Whether the site says how many records it has."""
        stated = (listing.total for root in self._crawl.roots.all() for listing in root.listings.values())
        return any(stated) or self.model.priors.size == len(self.known)

    def observe(self, outcome: Outcome) -> int:
        step, self._longest_read = outcome.step, None
        if step.purpose == CONTROL:
            self.steadiness.observe_control(outcome)
            return 0
        if step.query not in self._readings and step.purpose not in (CANARY, OTHER_ENCODING):
            self.is_replanning = True
        if not self.is_full and self.is_replanning:
            self._widen()
        new = self._crawl.observe(outcome)
        if step.purpose != CANARY and not step.query.lists_values:
            self.steadiness.start_again()
            self.steadiness.observe(outcome, self.model.ledger.listings[step.query])
        return new

    def next_step(self) -> Step | None:
        step = self._crawl.best_of(self._moves())
        if not step or self.trouble:
            return None
        self.expect(step)
        return step

    def expect(self, step: Step) -> None:
        if step.purpose == CONTROL:
            self.steadiness.expect(step)
        else:
            self._crawl.expect(step)

    def _widen(self) -> None:
        self.is_full, self._due = True, list(self._readings.values())
        self._queue, self._under_way, self._longest_read = deque(self._due), [], None

    def _moves(self) -> Iterator[Move]:
        if self.is_replanning:
            return iter([] if self.steadiness.swing else [*self._crawl.moves()] or self._controls())
        moves = [*self._crawl.retests.moves(), *self._known_moves()]
        if moves or self._under_way or self.trouble or self.steadiness.swing:
            return iter(moves)
        if (moves := self._controls()) or self.steadiness.is_busy:
            return iter(moves)
        if not self.is_full and not all(map(self._is_as_before, self._due)):
            self._widen()
        elif self.is_full and self._baseline.is_finished and not self._adds_up():
            self.is_replanning = True
        else:
            return iter(())
        return self._moves()

    def _controls(self) -> list[Move]:
        """Before any record is called removed, lists that were read earlier must still be as long."""
        ledger = self.model.ledger
        if any(listing.busy for listing in ledger.listings.values()):
            return []
        sought = self._expected if self.is_full else self._expected & {key for one in self._due for key in one.ids}
        if not (missing := sought - ledger.known):
            return []
        read = [one for one in self._due if (own := self._listing(one)) and own.pages and not own.failed]
        if not (chosen := [one for one in read if one in self._baseline.covering.counts][:1]):
            first_loser = next((at for at, one in enumerate(read) if not missing.isdisjoint(one.ids)), 0)
            chosen = [*read[:1], *read[:first_loser][-1:]]
            worst = max(self._due, key=lambda one: len(one.ids & missing), default=None)
            chosen += [worst] if worst and len(worst.ids & missing) >= LEAST_SWING else []
        twice_read = {own.query for own in self._listings_read() if own.readings > 1 and len(self._due) == 1}
        queries = dict.fromkeys(one.query for one in chosen if one.query not in twice_read)
        return [Move(step, 1, needed=True) for step in self.steadiness.controls(queries)]

    def _known_moves(self) -> Iterator[Move]:
        """One query after another, so that each is read at nearly one moment."""
        for reading in self._every_unfinished():
            listing = self._listing(reading)
            if not (listing and listing.busy) and (step := self._step_for(reading, listing)):
                yield Move(step, 1, needed=True)
                return

    def _every_unfinished(self) -> Iterator[QueryReading]:
        self._under_way = [reading for reading in self._under_way if not self._is_done(reading)]
        yield from self._under_way
        while self._queue:
            if not self._is_done(reading := self._queue.popleft()):
                self._under_way.append(reading)
                yield reading

    def _is_done(self, reading: QueryReading) -> bool:
        listing = self._listing(reading)
        if not listing or listing.busy or self._step_for(reading, listing):
            return False
        if reading.ids and not listing.pages and listing.verdict is not Verdict.TOO_MANY:
            self._dead.add(reading.query)
        return True

    def _listing(self, reading: QueryReading) -> Listing | None:
        return self.model.ledger.listings.get(reading.query)

    def _step_for(self, reading: QueryReading, listing: Listing | None) -> Step | None:
        if listing is None:
            return Step(reading.query, purpose=reading.purpose)
        if listing.is_open:
            is_past_cap = (listing.total or 0) > (self._baseline.caps.cap or inf) and listing.pages >= reading.pages
            is_wanted = (reading.is_whole and not is_past_cap) or listing.pages < reading.pages
            return listing.next_step() if is_wanted else None
        if reading.ids and not listing.pages:
            is_doubted = listing.verdict is Verdict.EMPTY and listing.doubts < EMPTY_ANSWERS
            return listing.next_step() if is_doubted else None
        # With no total to tell, a list that shrank while it was being read skips a row unnoticed.
        may_have_slipped = listing.total is None and listing.pages > 1 and listing.readings == 1 and not listing.doubts
        if may_have_slipped and self._is_whole(reading) and self._lost(reading):
            return Step(reading.query, purpose=reading.purpose)
        return None

    def _lost(self, reading: QueryReading) -> frozenset[str]:
        return (reading.ids - self.known) & self._expected

    def _is_whole(self, reading: QueryReading) -> bool:
        listing = self._listing(reading)
        return bool(listing and reading.is_whole and is_whole(listing, self._baseline.caps))

    def _is_as_before(self, reading: QueryReading) -> bool:
        listing = self._listing(reading)
        if reading.is_whole:
            return self._is_whole(reading) and not (listing and self._may_have_met_a_cap(reading, listing))
        return bool(listing and (listing.pages or not reading.ids))

    def _may_have_met_a_cap(self, reading: QueryReading, listing: Listing) -> bool:
        """One that was never reached before, or a new one, would show in the longest list."""
        if self._longest_read is None:
            self._longest_read = max(len(own.ids) for own in self._listings_read())
        if (count := len(listing.ids)) < self._longest_read or listing.ids.keys() == reading.ids:
            return False
        if not self.is_full and max(count, len(reading.ids)) < self._longest:
            return False
        is_untried_length = not self._baseline.caps.is_observed and count > len(reading.ids)
        has_lost = bool(self._lost(reading))
        is_full_pages = count == listing.pages * len(listing.first_page) and count >= 10
        return is_round(count) or (has_lost and (is_untried_length or is_full_pages))

    def _listings_read(self) -> Iterator[Listing]:
        return filter(None, map(self._listing, self._due))

    def _adds_up(self) -> bool:
        baseline, known = self._baseline, self.known
        size = self.model.priors.size
        if baseline.is_outdated or 2 * len(known & baseline.known) < len(baseline.known):
            return False
        if size and size > len(known) and size != baseline.stated_size and not self.model.priors.held:
            return False
        if not all(map(self._is_as_before, self._due)) or any(
            self._newly_unmet(count) != 0 for count in baseline.covering.counts
        ):
            return False
        if baseline.covering.counts and baseline.coverage.is_proved:
            return True
        # Where guesses had to find the records, any coming or going suggests more that only guesses will find.
        is_partitioned = (
            all(reading.is_whole for reading in baseline.covering.readings) and not baseline.planner.roots.loose()
        )
        return known == baseline.known or (is_partitioned and not size)

    def _newly_unmet(self, count: QueryReading) -> int | None:
        """How many more records the root's total leaves unaccounted for than it did. None if it states none."""
        listing, filters = self._listing(count), count.query.filters
        if not listing or listing.total is None:
            return None
        part = self.model.ledger.slices[filters]
        twins = max(own.twins for own in part.listings.values() if own.query in self._readings)
        unmet = listing.total - twins - len(part.ids)
        return unmet - (self._baseline.caps.unmet(self._baseline.planner.model.ledger.slices[filters]) or 0)

    def may_have_hidden(self, has_gaps: bool) -> bool:
        """Whether a record may have moved into a part of the site that no query lists."""
        unmet = [self._newly_unmet(count) for count in self._baseline.covering.counts] if self.is_full else []
        return has_gaps if not unmet or None in unmet else any(number and number > 0 for number in unmet)

    def worded_subjects(self) -> set[str]:
        """The queries that ask for nothing but words, and so list a record whichever slice it moves to."""
        slices = (*self.model.ledger.slices, *self._baseline.planner.model.ledger.slices)
        worded = {*self.model.boxes, *self.model.ledger.modes}
        return {describe(filters) for filters in slices if {name for name, _ in filters} <= worded}

    def subjects_holding(self, keys: Set[str]) -> set[str]:
        return {describe(part.filters) for part in self.model.ledger.slices.values() if not keys.isdisjoint(part.ids)}

    def as_baseline(self) -> Baseline:
        return Baseline(self._crawl, is_finished=True, stated_size=None)

    def coverage(self) -> Coverage:
        if swing := self.steadiness.swing:
            reason = "the site lost or regained records while it was being read, so none counts as removed"
            gap = Gap(describe(()), f"{reason}: {swing}", len(self.known), None)
            return Coverage.unknown(reason, gap)
        is_new = self.is_replanning or (self.is_full and not self._adds_up() and self._baseline.is_finished)
        coverage = self._crawl.coverage() if is_new else self._baseline.coverage
        if coverage.is_proved or not (emptied := list(filter(self._is_emptied, self._due))):
            return coverage
        gaps = (Gap(one.subject, f"it had {len(one.ids)} records, and now lists none", 0, None) for one in emptied)
        return Coverage.unknown("some slices have stopped answering", *coverage.gaps, *gaps)

    def _is_emptied(self, reading: QueryReading) -> bool:
        """A large slice that answers "nothing" is as likely out of order, and only a total can tell."""
        part = self.model.ledger.slices.get(reading.query.filters)
        return len(reading.ids) >= MANY and not (part and part.ids)

    def results(self) -> dict[str, Result]:
        """By subject, for a refresh that has ended. Of a slice that is read in two orders, the worse."""
        if self.steadiness.swing:
            return {reading.subject: Result.FAILED for reading in self._due}
        results: dict[str, Result] = {}
        for reading in self._due:
            result = self._result(reading)
            results[reading.subject] = min(result, results.get(reading.subject, result), key=list(Result).index)
        for part in self.model.ledger.slices.values() if self.is_replanning else ():
            if part.ids and self.model.state(part) is State.WHOLE:
                results.setdefault(describe(part.filters), Result.WHOLE)
        return results

    def _result(self, reading: QueryReading) -> Result:
        listing, part = self._listing(reading), self.model.ledger.slices.get(reading.query.filters)
        if not listing or not part:
            return Result.FAILED
        if self.is_replanning:
            is_read = self._crawl.tree.status(part).is_proved or self._is_split_whole(part)
        else:
            is_read = reading.is_whole and self._is_as_before(reading)
        if is_read:
            return Result.PARTIAL if self._is_emptied(reading) else Result.WHOLE
        is_at_cap = listing.rows >= (self.model.caps.cap or 1) and listing.pages >= reading.pages
        is_broken = listing.failed and listing.verdict is not Verdict.TOO_MANY and not is_at_cap
        return Result.FAILED if is_broken or (reading.is_whole and listing.is_unstable) else Result.PARTIAL

    def _is_split_whole(self, part: Slice) -> bool:
        """Where no total can prove it, a split with nothing left over is as whole as a slice gets."""
        status = self._crawl.tree.status(part)
        return bool(status.splits) and not (status.is_busy or status.loose or self.model.caps.unmet(part))
