"""The one scale on which tactics compete: new records expected of a request."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...model import Outcome, Step
from .listing import Listing

URGENT = 1e9  # for a request whose answer decides what the others are worth


@dataclass(frozen=True, slots=True)
class Move:
    step: Step
    gain: float
    needed: bool = False  # the claim of completeness rests on it, so it is made even when it brings nothing


class Tactic:
    """Learns from outcomes alone, so that showing it the stored ones resumes it."""

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        """`new` of the page's records had not been met before."""

    def moves(self) -> Iterable[Move]:
        raise NotImplementedError


class Odds:
    """How much of what was hoped for has lately come true."""

    def __init__(self, prior: float = 1.0, memory: float = 0.8) -> None:
        self.value = prior
        self._memory = memory

    def update(self, share: float, times: int = 1) -> None:
        self.value = share + (self.value - share) * self._memory**times
