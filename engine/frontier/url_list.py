"""URL LIST: the addresses that wait to be visited, each once, best first."""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heappop, heappush

from w3lib.url import canonicalize_url


class UrlList:
    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._seen: set[str] = set()
        self._waiting: list[tuple[int, int, str]] = []  # nearest first, then in the order given

    def add(self, urls: Iterable[str], depth: int) -> None:
        for url in urls if depth <= self._max_depth else ():
            # A script-driven site may keep its whole route in the fragment.
            key = canonicalize_url(url, keep_fragments="#/" in url or "#!" in url)
            if key not in self._seen:
                self._seen.add(key)
                heappush(self._waiting, (depth, len(self._seen), url))

    def pop(self) -> tuple[str, int] | None:
        """An address and its depth."""
        if not self._waiting:
            return None
        depth, _, url = heappop(self._waiting)
        return url, depth
