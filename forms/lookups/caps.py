"""A row's list that the site may have cut. A crawl's planner reads past the cap, with the row's values held."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from ..model import FAULTS, Outcome, Query, Step, Values, Verdict
from ..planning.behaviour.caps import is_round
from ..planning.facts import Ending, Listing
from .comparing import showing
from .habits import Habits
from .ruling import Errand, RowResult, Ruling

TEST_REQUESTS = 12  # for a list of one page with no sign of a cut, while they bring nothing new


def is_cut(habits: Habits, listing: Listing) -> bool:
    """Or may be."""
    return _shows_cut(listing) or habits.lengths.is_suspect(listing.length)


def _shows_cut(listing: Listing) -> bool:
    if listing.truncated or listing.verdict is Verdict.TOO_MANY or listing.is_short_of_total:
        return True
    is_broken = listing.failed or (
        listing.ending is not Ending.LAST_PAGE and listing.last_rows == len(listing.first_page)
    )
    return listing.is_unstable or listing.is_shifted or (is_broken and listing.total != len(listing.ids))


def doubt_longest(habits: Habits) -> Errand[None]:
    """Once every row is answered. The empty query may show at once that longer lists are given."""
    if habits.lengths.is_in_question:
        blank = yield from habits.control({})
        if habits.lengths.is_in_question:
            habits.lengths.doubt(blank)


def read_past_cap(habits: Habits, listing: Listing, ruling: Ruling) -> Errand[Ruling]:
    lengths, length, is_shown = habits.lengths, listing.length, _shows_cut(listing)
    if not (lengths.cap or is_shown):
        return (yield from _test(habits, listing, ruling))
    lengths.admits_cuts |= listing.truncated or (
        listing.ending is Ending.LAST_PAGE and (listing.total or 0) > 1.2 * length
    )
    crawl = RowCrawl(habits, listing, ruling.outcomes)
    yield from crawl.run()
    return _after(crawl, habits, listing, ruling)


def _test(habits: Habits, listing: Listing, ruling: Ruling) -> Errand[Ruling]:
    """Of the longest list, at a site that has shown no cap. One test stands for all lists of that length."""
    lengths, length = habits.lengths, listing.length
    may_be_cap = is_round(length) or lengths.is_tied
    if not lengths.is_tested and (may_be_cap or listing.pages > 1):
        crawl = RowCrawl(habits, listing, ruling.outcomes)
        yield from crawl.run(TEST_REQUESTS if listing.pages == 1 else None)
        if len(crawl.planner.known) > length:
            return _after(crawl, habits, listing, ruling)
        lengths.is_tested = True
        may_be_cap &= not (crawl.has_stopped_short or crawl.planner.coverage().is_proved)
    if may_be_cap:
        return replace(
            ruling, note=f"the list ends at {length:,}, which may be a cap that no query could test", is_cut=True
        )
    lengths.cleared = length
    return ruling


def _after(crawl: "RowCrawl", habits: Habits, listing: Listing, ruling: Ruling) -> Ruling:
    found, ruling = len(crawl.planner.known), replace(ruling, outcomes=tuple(crawl.outcomes))
    if found > listing.length and not _shows_cut(listing) and listing.length not in habits.lengths.cuts:
        habits.lengths.cuts.append(listing.length)
    is_total_met = listing.total and found >= listing.total > listing.length
    return ruling if is_total_met or crawl.planner.coverage().is_proved else _short(ruling, listing, found)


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

    def run(self, patience: int | None = None) -> Errand[None]:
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
