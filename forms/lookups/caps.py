"""A row's list that the site may have cut. A crawl's planner reads past the cap, with the row's values held."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from ..model import FAULTS, Outcome, Query, Step, Values, Verdict
from ..planning.behaviour.caps import SUSPECT_SHARE, is_round
from ..planning.coverage.proof import SMALLEST_CAP
from ..planning.facts import Ending, Listing
from .comparing import showing
from .habits import Habits
from .ruling import Errand, RowResult, Ruling

TEST_REQUESTS = 12  # for a list of one page with no sign of a cut, while they bring nothing new


def suspect_from(habits: Habits) -> int | None:
    """The length from which a list is not taken at its word."""
    if habits.cap and habits.is_cap_exact:
        return habits.cap
    return max(round(SUSPECT_SHARE * habits.cap), habits.cleared + 1) if habits.cap else habits.doubted or None


def is_cut(habits: Habits, listing: Listing, outcomes: Sequence[Outcome]) -> bool:
    """Or may be."""
    habits.cap = next(filter(None, (outcome.response.cap for outcome in outcomes)), habits.cap)
    if habits.cap and listing.length > habits.cap:
        habits.cap, habits.is_cap_exact = (listing.length, False) if _shows_cut(listing) else (None, False)
    least = suspect_from(habits)
    return _shows_cut(listing) or (least is not None and listing.length >= least)


def _shows_cut(listing: Listing) -> bool:
    if listing.truncated or listing.verdict is Verdict.TOO_MANY or listing.is_short_of_total:
        return True
    is_broken = listing.failed or (
        listing.ending is not Ending.LAST_PAGE and listing.last_rows == len(listing.first_page)
    )
    return listing.is_unstable or listing.is_shifted or (is_broken and listing.total != len(listing.ids))


def doubt_longest(habits: Habits, lengths: Sequence[int]) -> Errand[None]:
    """A cap that nothing has shown would hide in the longest lists, which are then in doubt."""
    longest = max(lengths, default=0)
    if habits.cap or longest < max(SMALLEST_CAP, habits.cleared + 1) or longest == habits.doubted:
        return
    blank = yield from habits.control({})
    if habits.cap or longest <= habits.cleared:
        return
    habits.is_tied = lengths.count(longest) > 1 or longest in (len(blank.records), blank.response.total)
    habits.doubted, habits.is_tested = longest, False


def read_past_cap(habits: Habits, listing: Listing, ruling: Ruling) -> Errand[Ruling]:
    is_test, length = not habits.cap and not _shows_cut(listing), listing.length
    may_be_cap = is_round(length) or habits.is_tied
    untested = replace(
        ruling, note=f"the list ends at {length:,}, which may be a cap that no query could test", is_cut=True
    )
    if is_test and (habits.is_tested or not (may_be_cap or listing.pages > 1)):
        return untested if may_be_cap and habits.doubted == length else ruling
    crawl = RowCrawl(habits, listing, ruling.outcomes)
    yield from crawl.run(TEST_REQUESTS if is_test and listing.pages == 1 else None)
    found, coverage = len(crawl.planner.known), crawl.planner.coverage()
    ruling = replace(ruling, outcomes=tuple(crawl.outcomes))
    if found > length > 0 and not listing.failed and not listing.is_unstable:
        habits.is_cap_exact = habits.cap in (None, length) and (habits.cap == length or is_round(length))
        habits.cap = max(length, habits.cap or 0)
    elif is_test:
        habits.is_tested = True
        if not coverage.is_proved and may_be_cap and not crawl.has_stopped_short:
            return untested
        habits.cleared, habits.doubted = length, 0
        return ruling
    if coverage.is_proved or (listing.total and found >= listing.total > length):
        return ruling
    return _short(ruling, listing, found)


def _short(ruling: Ruling, listing: Listing, found: int) -> Ruling:
    said = f": {listing.message}" * bool(listing.message)
    if listing.verdict in FAULTS and found == len(listing.ids):
        note = f"page {listing.pages + 1} could not be read{said}"
        return replace(ruling, result=RowResult.FAILED, note=note, is_cut=True, is_fault=True)
    if not found:
        return Ruling(RowResult.FAILED, f"too many records match for the site to list any{said}")
    if listing.total and listing.total > found:
        note = f"the site counts {listing.total:,} matches, and past its cap only {found:,} could be read"
    elif listing.is_unstable or listing.is_shifted:
        note = "the order of the rows changes between pages, so some may be missing"
    else:
        note = f"the list ends at the site's cap, and could not be read past it with certainty, so more may match{said}"
    return replace(ruling, note=note, is_cut=True)


class RowCrawl:
    """The planner holds the row's values in its view. The reader gets them as filters, which it knows for typed."""

    def __init__(self, habits: Habits, listing: Listing, outcomes: Sequence[Outcome]) -> None:
        self.planner, self.outcomes = habits.planner_within(listing.query), list(outcomes)
        self.has_stopped_short = False
        self._own: Values = listing.query.filters
        self._shown = [value for _, value in self._own if showing(outcomes[0], value) == 1]
        whole = Query((), tuple(sorted(listing.query.view + self._own)))
        for outcome in outcomes:
            self.planner.observe(replace(outcome, step=replace(outcome.step, query=whole)))

    def run(self, patience: int | None) -> Errand[None]:
        before = len(self.planner.known)
        for asked in count():
            if not (step := self.planner.next_step()):
                return
            if asked == patience and len(self.planner.known) == before:
                self.has_stopped_short = True
                return
            outcome = yield self._as_typed(step)
            if outcome.records and not all(showing(outcome, value) for value in self._shown):
                # Beside another input the site has dropped the row's value, so these are not its records.
                outcome = replace(outcome, response=replace(outcome.response, verdict=Verdict.REFUSED), records=())
            else:
                self.outcomes.append(outcome)
            self.planner.observe(replace(outcome, step=step))

    def _as_typed(self, step: Step) -> Step:
        view = tuple(pair for pair in step.query.view if pair not in self._own)
        return replace(step, query=Query(tuple(sorted({*step.query.filters, *self._own})), view))
