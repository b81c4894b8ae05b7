"""The planner: shown outcomes, it proposes the next step. It does no I/O, so the stored outcomes are all its state."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...lvs.manager import LvsManager
from ..model import Form
from ..outcome import Outcome
from ..query import Query, Step
from .arrangements import Arrangements
from .branches import Branches
from .checks import Checks
from .coverage import Basis, Coverage, unproved
from .distrust import Distrust
from .estimates import Estimator
from .isit import Isit
from .keywords import Keywords
from .ledger import Slice
from .moves import URGENT, Move, Tactic
from .opening import Opening
from .paging import Paging
from .proof import Evidence, prove
from .purposes import CANARY
from .roots import Roots
from .survey import Brief, Survey
from .tallies import Tallies
from .tree import Tree
from .values import ColumnValues

PATIENCE = 20  # guesses in a row that bring nothing, before guessing stops
PATIENCE_WHEN_SHORT = 60  # while a stated total shows records to be missing, or none has been found
PATIENCE_GROWTH = 0.1  # more for each request made so far
LOYALTY = 1.25  # to the list being read: a site that holds results in a session charges for each return


class Planner:
    def __init__(self, form: Form, brief: Brief, lvs: LvsManager) -> None:
        self.survey = survey = Survey(form, brief, lvs)
        self._arrangements = arrangements = Arrangements(survey)
        self.tree = tree = Tree(survey, arrangements)
        self.roots = roots = Roots(survey, tree)
        self._branches = branches = Branches(survey, tree, roots, arrangements)
        values = ColumnValues(survey)
        self._estimator = estimator = Estimator(survey, tree, branches, values)
        keywords = Keywords(survey, branches, estimator, values)
        self._distrust = Distrust(survey)
        self._evidence = Evidence(survey, tree, roots, arrangements, keywords.indexes, Tallies(survey))
        self._checks = Checks(self._evidence)
        self._tactics: list[Tactic] = [Opening(survey), Isit(survey, keywords), roots, branches, keywords]
        self._tactics += [Paging(survey, branches, estimator), self._distrust, self._checks]
        self._drought = 0
        self._steps = 0
        self._latest: Query | None = None

    @property
    def trouble(self) -> str | None:
        return self._distrust.trouble

    def next_step(self) -> Step | None:
        """None when nothing is worth asking, at least until the steps under way are answered."""
        move = max(self._moves(), key=self._rank, default=None)
        if move is None or self.trouble:
            return None
        self.expect(move.step)
        return replace(move.step, is_guess=not move.needed)

    def expect(self, step: Step) -> None:
        if step.purpose == CANARY:
            self._distrust.send_canary()
        else:
            self.survey.ledger.expect(step)
            self._latest = step.query

    def _moves(self) -> Iterator[Move]:
        tactics = [self._distrust, self._checks] if self._evidence.is_size_met else self._tactics
        is_patient = self._drought < self._patience()
        return (move for tactic in tactics for move in tactic.moves() if move.needed or is_patient)

    def _rank(self, move: Move) -> float:
        if move.step.query != self._latest or move.step.page == 1:
            return move.gain
        return max(move.gain, URGENT / 100) if move.needed else move.gain * LOYALTY

    def _patience(self) -> float:
        survey = self.survey
        is_short = survey.caps.unmet(survey.ledger.root) or self._estimator.stated_size() or not survey.ledger.known
        return (PATIENCE_WHEN_SHORT if is_short else PATIENCE) + PATIENCE_GROWTH * min(self._steps, 2000)

    def observe(self, outcome: Outcome) -> int:
        """Gives the number of new records."""
        if outcome.step.purpose == CANARY:
            self._distrust.observe_canary(outcome)
            return 0
        listing, new = self.survey.observe(outcome)
        self._arrangements.observe(outcome, listing, new)
        self._estimator.observe(outcome, listing, new)
        for tactic in self._tactics:
            tactic.observe(outcome, listing, new)
        self.survey.refresh()
        self._steps += 1
        self._drought = 0 if new else self._drought + outcome.step.is_guess
        return new

    def resume(self) -> None:
        """Called once the stored outcomes have been observed."""
        self._distrust.resume()

    def parts_of(self, part: Slice) -> list[Slice]:
        """What a slice was split into, then the exact values that were asked within it."""
        ledger = self.survey.ledger
        split = [child for split in self.tree.standing(part).splits for child in split.parts]
        exact = (child for name in self.survey.boxes for child in ledger.parts(part, name))
        return split + [child for child in exact if self._branches.is_partition(child) and child.ids]

    def coverage(self) -> Coverage:
        proof = prove(self._evidence, has_doubts=self._distrust.has_doubts)
        if proof.ground and not proof.obligations:
            return Coverage(1.0, Basis.PROVED, (1.0, 1.0), proof.ground)
        loose = [] if proof.ground else self._branches.loose()
        return unproved(self._evidence, proof, loose, self._estimator, has_trouble=bool(self.trouble))
