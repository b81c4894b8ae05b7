"""The moves that the proof's open obligations call for."""

from collections.abc import Iterator

from ..coverage.proof import Evidence, prove
from ..facts import URGENT, Move, Tactic
from ..splitting.tree import LEAST_GAIN


class Checks(Tactic):
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def moves(self) -> Iterator[Move]:
        for obligation in prove(self._evidence).obligations:
            if obligation.step:
                yield Move(obligation.step, URGENT / 5 if obligation.is_urgent else LEAST_GAIN, needed=True)
