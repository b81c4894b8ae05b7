"""One part's planner. It keeps no record until the site has heeded the held values, and tells an empty part from a
site that lists nothing without a keyword."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from ..model import Basis, Coverage, Gap, Outcome, Query, Step, Verdict, describe
from ..model.purposes import MODE, TRIAL
from ..planning.facts import Move
from ..planning.planner import Planner
from ..recipe import Mismatch
from .makers import Planners
from .parts import ScopePart
from .sieve import Sieve, as_listed, set_aside
from .trials import ControlPages, ValueTrial, menu_column, try_values
from .windows import Ruler

VOID = Coverage(1.0, Basis.PROVED, (1.0, 1.0), "no record matches")
MOST_SETTINGS = 40  # of the inputs that have no "any", under each of which an empty part must be empty too


@dataclass
class Siblings:
    """What the parts of a form learn from each other. Those that hold the same inputs behave alike."""

    controls: ControlPages = field(default_factory=ControlPages)
    fruitful: dict[frozenset[str], Planner] = field(default_factory=dict)  # the latest that found records
    listing: dict[frozenset[str], Query] = field(default_factory=dict)  # a widest query that matched something
    wordless: Query | None = None  # a scout's, which matched something
    longest: int = 0  # of all lists so far, and so no cap is much shorter


class PartPlanner:
    def __init__(
        self, part: ScopePart, planners: Planners, rulers: Sequence[Ruler], doubts: Sequence[str], siblings: Siblings
    ) -> None:
        """`planners` hold the part's values and windows."""
        self.part, self.planners, self.sieve, self._siblings = part, planners, Sieve(rulers), siblings
        self._inputs = frozenset(planners.priors.held)
        self.doubts = dict.fromkeys(doubts)
        self.is_begun = False
        self._is_trusted = not part.values
        self._witness: Outcome | None = None  # the page on trial, which is asked again once it has passed
        self._canaries = ControlPages()

    def afresh(self, siblings: Siblings) -> PartPlanner:
        return PartPlanner(self.part, self.planners, self.sieve.rulers, list(self.doubts), siblings)

    @cached_property
    def planner(self) -> Planner:
        if not (earlier := self._siblings.fruitful.get(self._inputs)):
            return self.planners(None)
        caps = earlier.model.caps
        planner = self.planners(None if caps.admits_cuts else caps.cap)
        planner.model.adopt_behaviour(earlier.model)
        return planner

    @property
    def known(self) -> set[str]:
        return self.planner.known if self.is_begun else set()

    @property
    def takes_turns(self) -> bool:
        """Whether each step has to wait for the answer before it."""
        return not (self._is_trusted and self.planner.known)

    def next_step(self) -> Step | None:
        if self._witness:
            trial = self._trial(self._witness)
            if trial.ignored:
                raise Mismatch(trial.ignored)
            again = self._witness.step
            if trial.step or again.page == 1 or again.via:  # a stored step has lost its link, which its list still has
                return trial.step or again
        if self._is_barren and not self.is_stuck:
            canary = None if self._is_vouched_for else self._canaries.step_for(self._canary)
            return self.planner.best_of(self._other_settings()) or canary
        return self.planner.best_of(self.planner.moves())

    def expect(self, step: Step) -> None:
        if step.purpose != TRIAL:
            self.planner.expect(step.for_planner())

    def resume(self) -> None:
        """A trial that failed is held again."""
        if self._witness and self._trial(self._witness).ignored:
            self._witness, self._siblings.controls = None, ControlPages()
        if self.is_begun:
            self.planner.resume()

    def trust(self) -> None:
        self._is_trusted = True

    def _trial(self, page: Outcome) -> ValueTrial:
        values = {name: value for name, value in self.part.values if name not in self.part.parents}
        return try_values(self.planners.form, values, page, self._siblings.controls)

    def _admits(self, page: Outcome) -> bool:
        if self._is_trusted or not page.records:
            return True
        return any(self._trial(one).is_passed for one in filter(None, (self._witness, page)))

    def screen(self, page: Outcome) -> Outcome:
        return self.sieve.sift(page) if page.step.purpose != TRIAL and self._admits(page) else set_aside(page)

    def observe(self, outcome: Outcome) -> None:
        """Takes a page that has been screened."""
        page = as_listed(outcome)
        query = page.step.query
        if page.step.purpose == TRIAL:
            (self._siblings.controls if self._witness else self._canaries).answers[query] = page
            return
        if not (outcome.records or self._admits(page)):
            self._witness = page
            return
        if page.records and not self.planner.known:
            self._admit(page)
        self.is_begun, self._witness = True, None
        self.doubts |= dict.fromkeys(self.sieve.doubts(outcome))
        self.planner.observe(page)
        if listing := self.planner.model.ledger.listings.get(query):
            self._siblings.longest = max(self._siblings.longest, listing.length)
        if page.has_matches and not query.filters and not query.link:
            self._siblings.listing[self._inputs] = query

    def _admit(self, page: Outcome) -> None:
        form, self._is_trusted = self.planners.form, True
        self.doubts |= dict.fromkeys(self._trial(self._witness or page).doubts)
        columns = filter(None, (menu_column(form.input(name), value, page.records) for name, value in self.part.values))
        self.sieve.checks += [
            one.excludes for one in columns if not any(one.excludes(row.fields) for row in page.records)
        ]
        self._siblings.fruitful[self._inputs] = self.planner

    @property
    def _is_barren(self) -> bool:
        """Whether its widest query has been answered with "nothing", and so has every other."""
        if not (self.is_begun and self._inputs) or self.planner.known or self._witness:
            return False
        ledger = self.planner.model.ledger
        widest = next(iter(ledger.root.listings.values()), None)
        is_empty = bool(widest and widest.verdict is Verdict.EMPTY and not (widest.total or widest.is_open))
        return is_empty and all(own.verdict is not Verdict.TOO_MANY for own in ledger.listings.values())

    @property
    def _canary(self) -> Query:
        """A query like the widest, which lists records if the site does so without a keyword."""
        return self._siblings.listing.get(self._inputs) or self._siblings.wordless or Query()

    @property
    def _is_vouched_for(self) -> bool:
        return any(answer.has_matches for answer in self._canaries.answers.values())

    @property
    def is_stuck(self) -> bool:
        """Whether only guesses can tell if it has records."""
        return self._is_barren and not self._is_vouched_for and not self._canaries.step_for(self._canary)

    @property
    def is_void(self) -> bool:
        if not (self._is_barren and self._is_vouched_for) or any(self._other_settings()):
            return False
        model = self.planner.model
        widest = (own for own in model.ledger.listings.values() if own.purpose == MODE)
        is_settled = not (self.planner.roots.has_untried or any(model.presets.unsettled()))
        return is_settled and all(own.verdict is Verdict.EMPTY for own in widest)

    def _other_settings(self) -> Iterator[Move]:
        """What the form is set to by itself may hide the part's records."""
        planner, model = self.planner, self.planner.model
        widenings = (Move(step, 1, needed=True) for _, step in model.presets.unsettled() if step)
        untried = islice(planner.roots.untried(), len(model.ledger.slices) <= MOST_SETTINGS)
        modes = (model.propose(filters, MODE, 1, needed=True) for filters in untried)
        return chain(planner.retests.moves(), widenings, modes)

    def coverage(self) -> Coverage:
        if not self.is_begun:
            return unbegun()
        self.planner.model.caps.longest_elsewhere = self._siblings.longest
        return self.with_doubts(VOID if self.is_void else self.planner.coverage())

    def with_doubts(self, coverage: Coverage) -> Coverage:
        return coverage.with_gaps(Gap(describe(()), doubt, len(self.planner.known), None) for doubt in self.doubts)


def unbegun() -> Coverage:
    cause = "the crawl stopped before this part was read"
    return Coverage.unknown(cause, Gap(describe(()), cause, 0, None))
