"""URL LIST: every address once, in a queue for each host, highest priority first and then in the order met."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..store.addresses import Addresses
from .canonical import canonical, host_of


class Waiting(NamedTuple):
    url: str  # canonical
    spelling: str  # what to ask for
    depth: int


class UrlList:
    """An address that was handed out waits in the store until it is closed, so a kill loses none."""

    def __init__(self, max_depth: int, rows: Addresses | None = None) -> None:
        self._max_depth, self._rows = max_depth, rows or Addresses.in_memory()
        self._out: defaultdict[str, set[str]] = defaultdict(set)
        self._heads: dict[str, tuple[float, int, Waiting]] = {}
        self._in_order: list[tuple[float, int, Waiting, str]] = []  # the heads, each with its host
        self._stale: set[str] = set()

    def open(self, host: str | None = None) -> None:
        """Takes up the queue of one host, or of all, as the store has it."""
        for name in [host] if host else self._rows.hosts():
            self._out.pop(name, None)
            self._stale.add(name)

    def add(self, urls: Iterable[str], depth: int, priority: float | None = None) -> None:
        """Without a priority they are known, and wait only once they are ranked."""
        named = [(url, spelling) for spelling in urls if (url := canonical(spelling))]
        self._rows.meet((url, spelling, host_of(url), depth) for url, spelling in named)
        if priority is not None:
            self.rank({url: priority for url, _ in named})

    def rank(self, priorities: Mapping[str, float]) -> None:
        """Addresses that are unknown, done or too deep are passed over."""
        self._rows.rank(priorities, self._max_depth)
        self._stale.update(host_of(url) for url in priorities if url.count("/") > 2)

    def pop(self, is_free: Callable[[str], bool] = lambda host: True) -> Waiting | None:
        """The best of the hosts that are free."""
        if best := self.peek(is_free):
            self._out[host := host_of(best.url)].add(best.url)
            self._stale.add(host)
        return best

    def peek(self, is_free: Callable[[str], bool] = lambda host: True) -> Waiting | None:
        for host in list(filter(is_free, self._stale)):
            self._stale.remove(host)
            self._find_head(host)
        return next((waiting for _, _, waiting, host in self._in_order if is_free(host)), None)

    def close(self, url: str) -> None:
        self._out[host := host_of(url)].discard(url)
        self._stale.add(host)
        self._rows.close(url)

    def is_closed(self, url: str) -> bool:
        return self._rows.is_done(url)

    def _find_head(self, host: str) -> None:
        if old := self._heads.pop(host, None):
            del self._in_order[bisect_left(self._in_order, old)]
        for priority, number, url, spelling, depth in self._rows.first(host, len(self._out[host]) + 1):
            if url not in self._out[host]:
                self._heads[host] = -priority, number, Waiting(url, spelling, depth)
                insort(self._in_order, (*self._heads[host], host))
                return
