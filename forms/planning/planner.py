"""The planner: shown outcomes, it proposes the next step. It does no I/O, so the stored outcomes are all its state."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from ...lvs.manager import LvsManager
from ..model import Form
from ..outcome import FAULTS, Outcome
from ..query import Query, Step, describe
from .arrangements import Arrangements
from .branches import Branches
from .caps import State
from .checks import Checks
from .coverage import Basis, Coverage, Gap, gaps_in, measured
from .distrust import Distrust
from .estimates import Estimator, Missing
from .isit import Isit
from .keywords import Keywords
from .ledger import Slice
from .moves import URGENT, Move, Tactic
from .opening import Opening
from .paging import Paging
from .purposes import CANARY
from .roots import Roots
from .survey import Brief, Survey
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
        self._checks = Checks(survey, tree, roots, arrangements, keywords, estimator)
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
        tactics = [self._distrust, self._checks] if self._checks.is_size_met else self._tactics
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
        survey, records = self.survey, len(self.survey.ledger.known)
        proof = self._proof()
        doubt = proof and ("some answers are still in doubt" if self._distrust.has_doubts else self._checks.doubt())
        if proof and not doubt:
            return Coverage(1.0, Basis.PROVED, (1.0, 1.0), proof)
        gaps = self._gaps()
        if doubt:
            gaps.append(Gap(describe(()), doubt, records, survey.caps.total(survey.ledger.root)))
        return measured(records, self._missing(bool(proof)), doubt or self._reason(gaps), gaps)

    def _proof(self) -> str | None:
        roots = self.roots.all()
        if not self.survey.ledger.known:
            return None
        if self._checks.is_size_met:
            return "the size that the site states for its collection was met"
        if self.survey.required or self.roots.has_untried or not all(self._is_proved(root) for root in roots):
            return None
        if all(self.survey.caps.unmet(root) == 0 for root in roots):
            return "the site's own total was met, and narrower queries bear it out"
        return "every slice was read to its end"

    def _is_proved(self, root: Slice) -> bool:
        survey = self.survey
        standing = self.tree.standing(root)
        if standing.is_proved:
            return True
        # The list ended near an announced cap, but splitting it brought nothing more.
        is_met = any(own.total == len(own.ids) == len(root.ids) for own in root.listings.values())
        return is_met and survey.state(root) is State.SUSPECT and not (standing.is_busy or standing.is_loose)

    def _missing(self, is_proof_in_doubt: bool) -> Missing:
        roots = self.roots.all()
        records = len(self.survey.ledger.known)
        if is_proof_in_doubt and self._checks.agree():
            return Missing(0, 0.5, 0.1 * records, is_counted=False)
        if is_proof_in_doubt and self.survey.caps.unmet(roots[0]) == 0 and not any(self._checks.moves()):
            return Missing(0, 0.5, inf, is_counted=False)  # the total was met, and nothing can test it
        missing = sum(map(self._estimator.missing, roots), Missing())
        if self.survey.required:  # a record with no value for such a menu cannot be asked for
            missing += Missing(0, 0, 0.25 * records, is_counted=False)
        is_in_doubt = is_proof_in_doubt or (self.trouble and not missing.is_counted)
        if self.roots.has_untried or is_in_doubt or (not missing.likely and missing.is_counted):
            return missing + Missing(0, records, inf, is_counted=False)
        return replace(missing, least=0, is_counted=False) if len(roots) > 1 else missing  # roots may overlap

    def _gaps(self) -> list[Gap]:
        survey = self.survey
        loose = self._branches.loose()
        busy = [root for root in self.roots.all() if self.tree.standing(root).is_busy]
        failed = (own for own in survey.ledger.listings.values() if own.verdict in FAULTS)
        broken = [survey.ledger.slices[own.query.filters] for own in failed if own.pages] if loose else []
        gaps = list(gaps_in(survey, list({part.filters: part for part in [*loose, *broken]}.values())))
        unfinished = "the crawl stopped before this slice was read"
        return gaps + [Gap(describe(root.filters), unfinished, len(root.ids), survey.caps.total(root)) for root in busy]

    def _reason(self, gaps: list[Gap]) -> str:
        if not self.survey.ledger.known:
            return "no query found any record"
        if gaps:
            return "further queries stopped bringing new records"
        return "every slice was read to its end, but the site states no total that would show a record outside them all"
