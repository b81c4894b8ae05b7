"""The planner: shown outcomes, it proposes the next step. It does no I/O, so the stored outcomes are all its state."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from math import pow, sqrt
from typing import Protocol

from ...lvs.manager import LvsManager
from ..model import Basis, Coverage, Form, Outcome, Plan, Step
from ..model.purposes import CANARY, CHECK
from .behaviour.caps import State
from .coverage.claim import unproved
from .coverage.estimates import Estimator
from .coverage.proof import Evidence, prove
from .coverage.strata import Strata
from .facts import URGENT, Listing, Move, Slice, Tactic
from .plan import describe_plan
from .site_model import Priors, SiteModel
from .splitting.arrangements import Arrangements
from .splitting.branches import Branches
from .splitting.roots import Roots
from .splitting.tree import Tree
from .tactics.blanks import Blanks
from .tactics.captions import Captions
from .tactics.checks import Checks
from .tactics.isit import Isit
from .tactics.keywords import Keywords
from .tactics.opening import Opening
from .tactics.paging import Paging
from .tactics.retests import Retests
from .tactics.standing_list import StandingList
from .values import LvsValues

PATIENCE = 20  # guesses in a row that bring nothing, before guessing stops
PATIENCE_IN_DOUBT, DOUBTFUL_SHARE = 40, 0.02  # while more than this share is estimated to be missing
SMALL_TABLE = 200  # records: here one that is likelier missing than not is doubt enough
ROUNDS = 3  # rows for each known record: guesses that list so many and none new leave no small doubt
STRATA_GROWTH = 0.75  # patience grows by this power of their number
PATIENCE_WHEN_SHORT = 60  # while a stated total shows records to be missing, or none has been found
PATIENCE_GROWTH = 0.1  # more for each request made so far
FREE_GUESS = 0.5  # what one counts for that the page answers by itself, at no cost to the site
USUAL_LIST = 40  # records: a list four times as long counts for two guesses
LOYALTY = 1.25  # to the list being read: a site that holds results in a session charges for each return


class Planning(Protocol):
    """What a harvest needs of a crawl's planner or a refresh's."""

    @property
    def known(self) -> Set[str]: ...
    @property
    def trouble(self) -> str | None: ...
    def next_step(self) -> Step | None: ...
    def expect(self, step: Step) -> None: ...
    def observe(self, outcome: Outcome) -> int: ...
    def resume(self) -> None: ...
    def coverage(self) -> Coverage: ...
    def describe(self) -> Plan: ...


class Planner:
    def __init__(self, form: Form, priors: Priors, lvs: LvsManager) -> None:
        self.model = model = SiteModel(form, priors, lvs)
        self._arrangements = arrangements = Arrangements(model)
        self.tree = tree = Tree(model, arrangements)
        self.roots = roots = Roots(model, tree)
        self._branches = branches = Branches(model, tree, roots, arrangements)
        values = LvsValues(model)
        self._estimator = estimator = Estimator(model, tree, branches, values, Strata(model, roots))
        keywords = Keywords(model, branches, estimator, values)
        self.retests = Retests(model)
        self._evidence = Evidence(model, tree, roots, arrangements, estimator.tallies)
        self._checks = Checks(self._evidence)
        self._blanks = Blanks(model)
        isit = Isit(model, keywords, values)
        self._tactics: list[Tactic] = [Opening(model), StandingList(model), isit, roots, branches]
        self._tactics += [keywords, Captions(model, branches), Paging(model, branches, estimator)]
        self._tactics += [self._blanks, self.retests, self._checks]
        self._drought = 0.0
        self._steps = self._rows_in_drought = 0

    @property
    def trouble(self) -> str | None:
        return self.retests.trouble

    @property
    def known(self) -> set[str]:
        """The ids of the records met so far."""
        return self.model.ledger.known

    def next_step(self) -> Step | None:
        """None when nothing is worth asking, at least until the steps under way are answered."""
        step = self.best_of(self.moves())
        if not step or self._must_wait(step):
            return None
        self.expect(step)
        return step

    def _must_wait(self, step: Step) -> bool:
        """A check's word is chosen for the records that earlier checks have not reached, so it needs their answers."""
        if step.purpose != CHECK or step.page > 1 or self.model.boxes.keys().isdisjoint(dict(step.query.filters)):
            return False
        return any(own.busy and own.purpose == CHECK for own in self.model.ledger.listings.values())

    def best_of(self, moves: Iterable[Move]) -> Step | None:
        move = max(moves, key=self._rank, default=None)
        return None if move is None or self.trouble else replace(move.step, is_guess=not move.needed)

    @property
    def has_checks_left(self) -> bool:
        return any(self._checks.moves())

    def expect(self, step: Step) -> None:
        if step.purpose == CANARY:
            self.retests.send_canary()
        elif facet := step.query.lists_values:
            self.model.facets.expect_values(step.query.filters, facet)
            self.model.refresh()
        else:
            self.model.ledger.expect(step)

    def moves(self) -> Iterator[Move]:
        tactics = [self.retests, self._checks] if self._evidence.is_size_met else self._tactics
        is_patient = self._drought < self._patience()
        return (move for tactic in tactics for move in tactic.moves() if move.needed or is_patient)

    def _rank(self, move: Move) -> float:
        if move.step.query != self.model.ledger.latest or move.step.page == 1:
            return move.gain
        return max(move.gain, URGENT / 100) if move.needed else move.gain * LOYALTY

    def _patience(self) -> float:
        model = self.model
        is_short = model.caps.unmet(model.ledger.root) or self._estimator.stated_size() or not model.ledger.known
        earned = PATIENCE_GROWTH * min(self._steps, 2000)
        if is_short:
            return PATIENCE_WHEN_SHORT + earned
        return (self._patience_in_doubt() if self._drought >= PATIENCE + earned else PATIENCE) + earned

    def _patience_in_doubt(self) -> float:
        missing, known = sum(self._estimator.missing(part).likely for part in self._branches.loose()), len(self.known)
        is_gone_over = self._rows_in_drought >= ROUNDS * known
        is_small = known < SMALL_TABLE and not is_gone_over
        usual = PATIENCE_IN_DOUBT if missing > (0.5 if is_small else DOUBTFUL_SHARE * known) else PATIENCE
        # A word has to be asked in each stratum, so a run of guesses there tries fewer words.
        strata = len(self._estimator.strata.all()) if missing > DOUBTFUL_SHARE / 2 * known and not is_gone_over else 0
        return max(usual, PATIENCE * pow(strata, STRATA_GROWTH))

    def observe(self, outcome: Outcome) -> int:
        """Gives the number of new records."""
        if outcome.step.purpose == CANARY:
            self.retests.observe_canary(outcome)
            return 0
        if facet := outcome.step.query.lists_values:
            self.model.facets.observe_values(outcome, facet)
            self.model.refresh()
            return 0
        outcome = self.model.ledger.fixed_total.struck_from(outcome)
        self._blanks.preview(outcome)
        listing, new = self.model.observe(outcome)
        self._arrangements.observe(outcome, listing, new)
        self._estimator.observe(outcome, listing, new)
        for tactic in self._tactics:
            tactic.observe(outcome, listing, new)
        self.model.refresh()
        self._steps += 1
        self._drought = 0 if new else self._drought + self._weight(outcome, listing) * outcome.step.is_guess
        self._rows_in_drought = 0 if new else self._rows_in_drought + len(outcome.records)
        return new

    def _weight(self, outcome: Outcome, listing: Listing) -> float:
        """Of a guess that brought nothing. A long list says more, once it has ended without a cut."""
        if not outcome.requests and outcome.step.page == 1:
            return FREE_GUESS
        is_whole = self.model.state(self.model.ledger.slices[listing.query.filters]) is State.WHOLE
        return max(sqrt(len(listing.ids) / USUAL_LIST) - listing.pages + 1, 1) if is_whole and listing.pages else 1

    def resume(self) -> None:
        """Called once the stored outcomes have been observed."""
        self.retests.resume()

    def coverage(self) -> Coverage:
        proof = prove(self._evidence, has_doubts=self.retests.has_doubts)
        if proof.ground and not proof.obligations:
            return Coverage(1.0, Basis.PROVED, (1.0, 1.0), proof.ground)
        loose = [] if proof.ground else self._branches.loose()
        return unproved(self._evidence, proof, loose, self._estimator, has_trouble=bool(self.trouble))

    def describe(self) -> Plan:
        return describe_plan(self.model, self.roots.all(), self._parts_of)

    def _parts_of(self, part: Slice) -> list[Slice]:
        """What a slice was split into, then the exact values that were asked within it."""
        ledger = self.model.ledger
        split = [child for split in self.tree.status(part).splits for child in split.parts]
        exact = (child for name in self.model.boxes for child in ledger.parts(part, name))
        return split + [child for child in exact if self._branches.is_partition(child) and child.ids]


PlannerMaker = Callable[[int | None], Planner]  # given a cap that is known already
