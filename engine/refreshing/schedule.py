"""What there is to revisit of one site, and which of it is due."""

import time
from collections.abc import Iterable
from functools import partial
from itertools import takewhile
from math import inf
from typing import Any

from ...forms.refreshing.policies import SPREAD, Subject, choose, due_times
from ...forms.refreshing.removals import Result
from ..base.clock import unix_time
from ..fetch.budget import Budget
from ..store.revisits import Refresh, Turns

OVERHEAD = 2  # requests: robots.txt and the form's page


class Schedule:
    def __init__(self, turns: Turns, refresh: Refresh) -> None:
        self.turns, self.refresh, self.latest = turns, refresh, turns.latest()
        self.rows: list[list[Any]] = self.latest.subjects if self.latest else []
        is_begun = self.latest and self.latest.refresh == refresh.number
        self.begun = self.latest if is_begun else None  # its turn in this refresh
        self.is_cut_short = False  # the budget has left out something that is due

    @property
    def has_ended(self) -> bool:
        return bool(self.begun and self.begun.coverage is not None)

    def know(self, subjects: Iterable[Subject]) -> None:
        """One that was known before keeps its history."""
        first = {row[0]: row[-1] for row in self.rows}
        self.rows = [
            [one.name, one.pages, one.kind, one.importance, first.get(one.name, one.visited_at)] for one in subjects
        ]

    def subjects(self) -> list[Subject]:
        subjects = {row[0]: Subject(*row) for row in self.rows}
        for revisit in self.turns.revisits():
            subject, at = subjects.get(revisit.subject), unix_time(revisit.at)
            if subject and revisit.result == Result.FAILED:
                subject.failed_at = at
            elif subject and at > subject.visited_at:
                subject.visit(at, revisit.has_changed)
        return list(subjects.values())

    def due(self, budget: Budget, everything: bool) -> list[str]:
        """A turn that was stopped keeps what it chose."""
        if everything:
            return [row[0] for row in self.rows]
        if self.begun:
            return self.begun.due
        left = inf if budget.max_requests is None else budget.max_requests - budget.requests - OVERHEAD
        choice = partial(choose, self.subjects(), self.refresh.policy, self.refresh.interval, time.time())
        chosen = choice(left)
        self.is_cut_short = len(chosen) < len(choice())
        return [subject.name for subject in chosen]

    def has_work(self, budget: Budget, everything: bool) -> bool:
        """Before its first turn, nothing is known of what a site has to revisit."""
        if self.begun:
            return not self.has_ended or not set(self.due(budget, everything)) <= set(self.begun.due)
        return not self.rows or bool(self.due(budget, everything))

    def wants_full_turn(self) -> bool:
        """Only a reading of everything can be added up against a total, so one comes now and then."""
        return not self.begun and sum(takewhile(lambda share: share < 1, reversed(self.turns.shares()))) >= SPREAD

    def due_times(self) -> list[tuple[Subject, float]]:
        subjects = self.subjects()
        return list(zip(subjects, due_times(subjects, self.refresh.policy, self.refresh.interval), strict=True))
