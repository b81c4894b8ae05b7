"""A refresh of a form, part by part. A crawl of the whole site is one part.

A record is known to the refresh whichever part lists it, so one that moves between two has not been removed.
"""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, replace
from functools import partial

from ..model import Coverage, Outcome, Plan, Step, Verdict, describe
from ..model.purposes import TRIAL
from ..model.query import in_part
from ..planning.planner import Planner, PlannerMaker
from ..planning.revisiting.baseline import Baseline, replayed
from ..planning.revisiting.planner import EMPTY_ANSWERS, RevisitPlanner
from ..refreshing.policies import Subject
from ..refreshing.removals import Result
from .part_planner import PartPlanner, Siblings
from .planner import ScopedPlanner
from .pooling import PartCoverage, joint_plan
from .sieve import Screening, as_listed
from .trials import ControlPages, lacks_text

WIDEST = describe(())
GONE_QUIET = "the site no longer answers the queries that it answered before: it is down, or was rebuilt"


@dataclass(frozen=True)
class Precedent:
    """How one part was last read whole."""

    tag: str
    make: PlannerMaker
    first: Planner  # has been shown the crawl
    baseline: Baseline
    at: float
    crawled: PartPlanner | None = None  # none for the whole site

    def subjects(self) -> Iterator[Subject]:
        subjects = list(self.baseline.subjects(self.at))
        if self.crawled and not self.baseline.known:
            subjects = [Subject(WIDEST, 1, "", 1, self.at)]
        return (replace(one, name=in_part(self.tag, one.name)) for one in subjects)


def replayed_part(make: PlannerMaker, tag: str, outcomes: Iterable[Outcome], first: Planner) -> Planner:
    own = (as_listed(one) for one in outcomes if one.step.part == tag and one.step.purpose != TRIAL)
    return replayed(make(None), own, first)


class PartRevisit:
    """A part that had no records, or now lists none, is read as a crawl reads it."""

    def __init__(
        self, precedent: Precedent, due: Collection[str], expected: Collection[str], siblings: Siblings
    ) -> None:
        self.tag, self.precedent, self._siblings = precedent.tag, precedent, siblings
        baseline, crawled = precedent.baseline, precedent.crawled
        own = {one.subject for one in baseline.covering.readings if in_part(self.tag, one.subject) in due}
        self.revisit = RevisitPlanner(precedent.make, precedent.first, baseline, own, expected)
        self._is_due = bool(baseline.known) or not crawled or in_part(self.tag, WIDEST) in due
        self.afresh = crawled.afresh(siblings) if crawled and not baseline.known else None
        if crawled and not self.afresh:
            _expect_held_words(crawled, baseline)

    @property
    def trouble(self) -> str | None:
        if not self.afresh:
            return self.revisit.trouble
        return GONE_QUIET if self.afresh.is_stuck and self.precedent.baseline.known else self.afresh.planner.trouble

    @property
    def is_full(self) -> bool:
        return self._is_due if self.afresh else self.revisit.is_full

    @property
    def is_replanning(self) -> bool:
        return self.afresh.is_begun if self.afresh else self.revisit.is_replanning

    def next_step(self) -> Step | None:
        if not self.afresh:
            return self.revisit.next_step()
        step = self.afresh.next_step() if self._is_due and not self.trouble else None
        if step:
            self.afresh.expect(step)
        return step

    def screen(self, page: Outcome) -> Outcome:
        crawled = self.precedent.crawled
        return self.afresh.screen(page) if self.afresh else crawled.sieve.sift(page) if crawled else page

    def observe(self, outcome: Outcome) -> None:
        if self.afresh:
            self.afresh.observe(outcome)
            return
        self.revisit.observe(as_listed(outcome))
        crawled, widest = self.precedent.crawled, self.revisit.model.ledger.root.listings.values()
        is_emptied = any(own.verdict is Verdict.EMPTY and own.doubts >= EMPTY_ANSWERS for own in widest)
        if crawled and crawled.planners.priors.held and is_emptied and not self.revisit.known:
            self.afresh = crawled.afresh(self._siblings)

    def standing(self) -> PartCoverage:
        crawled, baseline = self.precedent.crawled, self.precedent.baseline
        name = crawled.part.name if crawled else ""
        if self.afresh and self.is_replanning:
            return PartCoverage(name, self.afresh.coverage(), self.afresh.known)
        if crawled and self.afresh:
            return PartCoverage(name, crawled.coverage(), set())
        coverage, known = (
            (self.revisit.coverage(), self.revisit.known) if self.is_full else (baseline.coverage, baseline.known)
        )
        return PartCoverage(name, crawled.with_doubts(coverage) if crawled else coverage, known)

    def results(self) -> dict[str, Result]:
        if not self.afresh:
            return {in_part(self.tag, subject): result for subject, result in self.revisit.results().items()}
        result = Result.WHOLE if self.afresh.coverage().is_proved else Result.PARTIAL
        return {one.name: result for one in self.precedent.subjects()} if self.is_replanning else {}

    def subjects_holding(self, keys: Set[str]) -> set[str]:
        if self.afresh:
            return set() if keys.isdisjoint(self.afresh.known) else {in_part(self.tag, WIDEST)}
        return {in_part(self.tag, subject) for subject in self.revisit.subjects_holding(keys)}

    def renewed(self, at: float) -> Precedent:
        """What later refreshes start from, where this one has planned afresh."""
        if not self.is_replanning:
            return self.precedent
        baseline = Baseline(self.afresh.planner, is_finished=True, stated_size=None) if self.afresh else None
        return replace(self.precedent, baseline=baseline or self.revisit.as_baseline(), at=at)


def _expect_held_words(crawled: PartPlanner, baseline: Baseline) -> None:
    """Where every record showed what a box is held to, pages without it mean that the site has ceased to heed it."""
    rows, form = baseline.planner.model.ledger.sample(baseline.known), crawled.planners.form
    for name, value in crawled.part.values:
        if (item := form.input(name)) and not item.is_menu and not any(lacks_text(value, row) for row in rows):
            crawled.sieve.checks.append(partial(lacks_text, value))


class Revisits(Screening):
    def __init__(
        self, precedents: list[Precedent], due: Collection[str], expected: Collection[str], crawl: ScopedPlanner | None
    ) -> None:
        """`expected` are the records in the table."""
        siblings = replace(crawl.siblings, controls=ControlPages()) if crawl else Siblings()
        unplaced = set(expected).difference(*(one.baseline.known for one in precedents))
        own = {one.tag: unplaced | one.baseline.known.intersection(expected) for one in precedents}
        self.parts = {one.tag: PartRevisit(one, due, own[one.tag], siblings) for one in precedents}
        self._crawl, self._left = crawl, list(self.parts.values())
        self._under_way = 0
        self.known: set[str] = set()

    @property
    def trouble(self) -> str | None:
        return self._left[0].trouble if self._left else None

    def next_step(self) -> Step | None:
        while self._left:
            part = self._left[0]
            if self._under_way and part.afresh and part.afresh.takes_turns:
                break
            if step := part.next_step():
                self._under_way += 1
                crawled = part.precedent.crawled
                return crawled.planners.for_site(step, part.tag) if crawled else step
            if self._under_way or part.trouble:
                break
            del self._left[0]
        return None

    def expect(self, step: Step) -> None:
        part, self._under_way = self.parts[step.part], self._under_way + 1
        (part.afresh or part.revisit).expect(step.for_planner())

    def screen(self, outcome: Outcome) -> Outcome:
        return replace(self.parts[outcome.step.part].screen(as_listed(outcome)), step=outcome.step)

    def observe(self, outcome: Outcome) -> int:
        before, self._under_way = len(self.known), max(self._under_way - 1, 0)
        self.known.update(record.id for record in outcome.records)
        if part := self.parts.get(outcome.step.part):
            part.observe(outcome)
        return len(self.known) - before

    def resume(self) -> None:
        for part in self.parts.values():
            (part.afresh or part.revisit).resume()

    @property
    def _revisits(self) -> dict[str, RevisitPlanner]:
        return {tag: part.revisit for tag, part in self.parts.items() if not part.afresh}

    @property
    def is_full(self) -> bool:
        return all(part.is_full for part in self.parts.values())

    @property
    def is_steady(self) -> bool:
        return not any(one.steadiness.swing for one in self._revisits.values())

    @property
    def has_total(self) -> bool:
        return all(one.has_total for one in self._revisits.values())

    def telling_subjects(self, has_gaps: bool) -> set[str] | None:
        """Where a record may have moved out of every query's reach: those that would list it even so."""
        revisits = self._revisits
        is_afresh_whole = all(one.standing().coverage.is_proved for one in self.parts.values() if one.afresh)
        if self._crawl and not (self._crawl.is_all_begun and is_afresh_whole):
            return set()
        if not any(one.may_have_hidden(has_gaps) for one in revisits.values()):
            return None
        return {in_part(tag, subject) for tag, one in revisits.items() for subject in one.worded_subjects()}

    def results(self) -> dict[str, Result]:
        return {subject: result for part in self.parts.values() for subject, result in part.results().items()}

    def subjects_holding(self, keys: Set[str]) -> set[str]:
        return {subject for part in self.parts.values() for subject in part.subjects_holding(keys)}

    def coverage(self) -> Coverage:
        standings = {tag: part.standing() for tag, part in self.parts.items()}
        if not self._crawl:
            return standings[""].coverage
        return self._crawl.coverage_with(standings, sum(len(one.known) for one in standings.values()))

    def describe(self) -> Plan:
        planners = (part.renewed(0).baseline.planner for part in self.parts.values())
        return joint_plan({tag: planner.describe() for tag, planner in zip(self.parts, planners, strict=True)})
