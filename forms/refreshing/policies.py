"""The revisit policies. Each shares out the same requests: as many as reading everything once an interval takes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import inf, log, sqrt

SPREAD = 4  # nothing is visited more than this many times as often as the interval says, or as seldom
PRIOR_VISITS = 3  # the whole site's rate counts for this many, since a few visits tell little
EARLY = 0.9  # of its interval makes a subject due, or a daily job would miss it by seconds every other day


@dataclass(slots=True)
class Subject:
    """A query with all its pages, or a page. Times are in seconds."""

    name: str
    pages: int
    kind: str  # its class: the inputs that a query sets, or a page's folder
    importance: float
    visited_at: float
    failed_at: float = -inf
    visits: int = 0  # after the first
    changes: int = 0  # visits that found one
    watched: float = 0.0  # from the first visit to the latest

    def visit(self, at: float, has_changed: bool) -> None:
        self.watched += max(at - self.visited_at, 0)
        self.visited_at, self.visits, self.changes = at, self.visits + 1, self.changes + has_changed


def change_rate(visits: int, changes: int, watched: float) -> float:
    """Changes a second. One visit cannot tell one change from many, which the logarithm makes up for."""
    return -log((visits - changes + 0.5) / (visits + 0.5)) * visits / watched if watched else 0


def _pooled(group: Sequence[Subject]) -> tuple[int, float]:
    """The visits to all of them, and the rate that those show."""
    visits = sum(one.visits for one in group)
    return visits, change_rate(visits, sum(one.changes for one in group), sum(one.watched for one in group))


def _by_rates(subjects: Sequence[Subject], samples: Iterable[tuple[int, float]]) -> list[float]:
    """The root, since visits in proportion to the rate are spent on what is stale again at once."""
    usual = _pooled(subjects)[1] or 1
    rates = ((visits * rate + PRIOR_VISITS * usual) / (visits + PRIOR_VISITS) for visits, rate in samples)
    return [sqrt(rate / one.pages) for one, rate in zip(subjects, rates, strict=True)]


def _uniform(subjects: Sequence[Subject]) -> list[float]:
    return [1.0] * len(subjects)


def _history(subjects: Sequence[Subject]) -> list[float]:
    return _by_rates(subjects, (_pooled([one]) for one in subjects))


def _class(subjects: Sequence[Subject]) -> list[float]:
    """The members that have been visited are a sample that stands for their class."""
    classes: defaultdict[str, list[Subject]] = defaultdict(list)
    for one in subjects:
        classes[one.kind].append(one)
    samples = {kind: _pooled(members) for kind, members in classes.items()}
    return _by_rates(subjects, (samples[one.kind] for one in subjects))


def _importance(subjects: Sequence[Subject]) -> list[float]:
    return [sqrt(one.importance / one.pages) for one in subjects]


POLICIES: dict[str, Callable[[Sequence[Subject]], list[float]]] = {
    "uniform": _uniform,
    "history": _history,
    "class": _class,
    "importance": _importance,
}
DEFAULT = "history"


def intervals(subjects: Sequence[Subject], policy: str, interval: float) -> list[float]:
    weights = POLICIES[policy](subjects)
    spent = sum(weight * one.pages for weight, one in zip(weights, subjects, strict=True))
    if not spent:
        return [interval] * len(subjects)
    scale = sum(one.pages for one in subjects) / spent
    return [interval / min(max(weight * scale, 1 / SPREAD), SPREAD) for weight in weights]


def due_times(subjects: Sequence[Subject], policy: str, interval: float) -> list[float]:
    spans = intervals(subjects, policy, interval)
    return [one.visited_at + EARLY * span for one, span in zip(subjects, spans, strict=True)]


def choose(subjects: Sequence[Subject], policy: str, interval: float, now: float, budget: float = inf) -> list[Subject]:
    """The most overdue that fit the budget; at least one, so that a long list gets its turn."""
    spans = zip(subjects, intervals(subjects, policy, interval), strict=True)
    due = [(one, span) for one, span in spans if now >= one.visited_at + EARLY * span]
    chosen: list[Subject] = []
    # One that keeps failing takes its place in the queue, and does not stay at the front.
    for one, _ in sorted(due, key=lambda pair: (max(pair[0].visited_at, pair[0].failed_at) - now) / pair[1]):
        if (budget := budget - one.pages) < 0 and chosen:
            break
        chosen.append(one)
    return chosen
