"""Runs errands for the controller: gives each the answers that are stored, and says which step it has to wait for."""

from collections.abc import Callable, Sequence
from typing import Any

from ...forms.lookups.ruling import LOOKUP, Errand
from ...forms.model import FAULTS, Outcome, Query, Step
from ...forms.model.purposes import CONTROL, NONSENSE
from ..store.lookups import Lookups

CONTROLS_KEPT = 200


class Controls:
    """The answers to this run's control queries, by the pages that hold them."""

    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups
        self._pages: dict[tuple[Query, int], int] = {}  # the latest used come last
        self._read: dict[int, Outcome] = {}

    def add(self, step: Step, page: int) -> None:
        self._pages[step.query, step.attempt] = page
        if len(self._pages) > CONTROLS_KEPT:
            self._read.pop(self._pages.pop(next(iter(self._pages))), None)

    def answer(self, step: Step) -> tuple[int, Outcome] | None:
        """A row may be one whose value was tried in finding its box."""
        is_rows = step.purpose == LOOKUP and step.page == 1 and not step.attempt
        if not (is_rows or is_control(step)) or (page := self._pages.pop((step.query, step.attempt), None)) is None:
            return None
        self._pages[step.query, step.attempt] = page
        outcome = self._read[page] = self._read.get(page) or self._lookups.outcome(page)
        return None if is_rows and (outcome.more or not outcome.records) else (page, outcome)

    def read_again(self) -> None:
        self._read.clear()


def is_control(step: Step) -> bool:
    return step.purpose in (CONTROL, NONSENSE)


class RunningErrand:
    """It can be begun again at any time, and then gets as far as it was without a request."""

    def __init__(
        self, begin: Callable[[], Errand[Any]], lookups: Lookups, controls: Controls, pages: Sequence[int] = ()
    ) -> None:
        self._begin, self._lookups, self._controls = begin, lookups, controls
        self.pages = list(pages)  # of its own steps
        self.result: Any = None  # once it wants no further step
        self.wanted: Step | None = None
        self.asked: Step | None = None  # under way
        self.is_live = False  # one of its own steps was answered in this run
        self.start_again()

    def start_again(self) -> None:
        """An empty first page of an earlier run is not used, since nothing came after it to vouch for it."""
        stored = [(page, self._lookups.outcome(page)) for page in self.pages]
        if not self.is_live:
            stored = [pair for pair in stored if pair[1].verdict not in FAULTS]
            while stored and not (stored[0][1].has_matches or stored[0][1].tabs):
                del stored[0]
        self.pages = [page for page, _ in stored]
        self._unused: dict[object, list[tuple[int, Outcome]]] = {}
        for page, outcome in stored:
            self._unused.setdefault(_likeness(outcome.step), []).append((page, outcome))
        self._used: list[tuple[int, Outcome]] = []
        self._errand, self.wanted = self._begin(), None
        self._go_on(None)

    def take(self, outcome: Outcome, page: int) -> None:
        self.asked = None
        if is_control(outcome.step):
            self._controls.add(outcome.step, page)
        else:
            self.pages.append(page)
            self.is_live = True
            self._unused.setdefault(_likeness(outcome.step), []).append((page, outcome))
        if self.wanted and (answer := self._answer(self.wanted)):
            self._go_on(answer)

    def _go_on(self, answer: Outcome | None) -> None:
        try:
            self.wanted = self._errand.send(answer) if answer else next(self._errand)
            while answer := self._answer(self.wanted):
                self.wanted = self._errand.send(answer)
        except StopIteration as end:
            self.wanted, self.result = None, end.value

    def _answer(self, step: Step) -> Outcome | None:
        if is_control(step):
            return (answer := self._controls.answer(step)) and answer[1]
        if own := self._unused.get(_likeness(step)):
            self._used.append(own.pop(0))
        elif answer := self._controls.answer(step):
            self._used.append(answer)
            self.pages.append(answer[0])
        else:
            return None
        return self._used[-1][1]

    def pages_of(self, outcomes: Sequence[Outcome]) -> list[int]:
        wanted = set(map(id, outcomes))
        return [page for page, outcome in self._used if id(outcome) in wanted]


def _likeness(step: Step) -> object:
    """Whatever its attempt and its purpose, the next stored answer to a page is the one that it got."""
    return step.query, step.page, step.tab
