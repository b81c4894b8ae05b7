"""What the built-in strategies share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from importlib import import_module
from math import inf

from ....forms.linking.visits import PastCrawl, Visit
from ....lvs.relevance import Topic


class BuiltIn(ABC):
    seeds: Sequence[str] = ()  # further addresses to start from

    def __init__(self, topic: Topic, pasts: Sequence[PastCrawl] = ()) -> None:
        self.topic = topic
        self.prepare(pasts)

    def prepare(self, pasts: Sequence[PastCrawl]) -> None:  # noqa: B027
        """Sets up the state, learning from earlier crawls if the method does."""

    @abstractmethod
    def rank(self, visit: Visit) -> Mapping[str, float]: ...


def built_in(name: str, topic: Topic, pasts: Sequence[PastCrawl] = ()) -> BuiltIn:
    module = import_module(f"{__package__}.{name.replace('-', '_')}")
    strategy: BuiltIn = getattr(module, name.title().replace("-", ""))(topic, pasts)
    return strategy


class Highest(dict[str, float]):
    """The best that any link has said of each address."""

    def offer(self, priorities: Iterable[tuple[str, float]]) -> dict[str, float]:
        """Those that it raised."""
        raised = {url: priority for url, priority in priorities if priority > self.get(url, -inf)}
        self.update(raised)
        return raised


class Ranking(dict[str, float]):
    """Finds the best addresses without going through all. Of equal ones, the first to be ranked is the better."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self._heap: list[tuple[float, int, str]] = []  # with outdated entries, until they come to the top

    def put(self, ranks: Mapping[str, float]) -> None:
        for url, rank in ranks.items():
            if self.get(url) != rank:
                self[url] = rank
                heappush(self._heap, (-rank, self._places.setdefault(url, len(self._places)), url))
        if len(self._heap) > 4 * len(self):
            self._heap = [(-rank, self._places[url], url) for url, rank in self.items()]
            heapify(self._heap)

    def best(self, count: int) -> list[str]:
        found: dict[str, tuple[float, int, str]] = {}
        while self._heap and len(found) < count:
            lowered, _, url = entry = heappop(self._heap)
            if self.get(url) == -lowered:
                found[url] = entry
        for entry in found.values():
            heappush(self._heap, entry)
        return list(found)


class Timer:
    """Says when a computation over the whole graph is due: every few pages, and more seldom as the graph grows."""

    def __init__(self) -> None:
        self._pages, self._due = 0, 1

    def is_due(self) -> bool:
        self._pages += 1
        if self._pages < self._due:
            return False
        self._due = self._pages + max(3, self._pages // 10)
        return True
