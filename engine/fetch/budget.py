"""The requests and the time that the user allows one run."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field

from ..errors import BudgetSpent


@dataclass(slots=True)
class Budget:
    max_requests: int | None = None
    max_seconds: float | None = None  # counted from the moment that the budget is made
    requests: int = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.max_seconds is None else self.started + self.max_seconds - time.monotonic()

    def check(self, wait: float = 0.0) -> None:
        """Raises BudgetSpent unless one more request could be sent after `wait` seconds."""
        if self.max_requests is not None and self.requests >= self.max_requests:
            raise BudgetSpent(f"the budget of {self.max_requests} requests is spent")
        if wait >= self.seconds_left:
            raise BudgetSpent(f"the budget of {self.max_seconds:g} seconds is spent")

    def spend(self) -> None:
        self.check()
        self.requests += 1
