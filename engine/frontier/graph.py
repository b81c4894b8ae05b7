"""The web graph, and the values that its shape gives to pages."""

from array import array
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from .canonical import host_of

Values = NDArray[np.float64]  # by the number of the page
Numbers = NDArray[np.int64]

DAMPING = 0.85
_TOLERANCE, _MOST_ROUNDS = 1e-10, 200


class Graph:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._sources, self._targets = array("q"), array("q")

    def add(self, source: str, targets: Iterable[str]) -> None:
        number = self._number(source)
        for target in targets:
            self._sources.append(number)
            self._targets.append(self._number(target))

    def named(self, values: Values) -> Iterator[tuple[str, float]]:
        return zip(self.numbers, values.tolist(), strict=True)

    def pagerank(self) -> Values:
        """Sums to 1. A page with no known links shares its rank among all."""
        size, (sources, targets) = len(self.numbers), self._edges()
        degrees = np.bincount(sources, minlength=size)[sources]
        ranks = np.ones(size) / size
        for _ in range(_MOST_ROUNDS if size else 0):
            passed = DAMPING * _summed(targets, ranks[sources] / degrees, size)
            ranks, before = passed + (1 - passed.sum()) / size, ranks
            if np.abs(ranks - before).sum() < _TOLERANCE:
                break
        return ranks

    def hits(self, roots: Iterable[str] | None = None, *, by_host: bool = False) -> tuple[Values, Values]:
        """Hub and authority values, each summing to 1, among the roots and their neighbours.

        `by_host` is Bharat and Henzinger's weighting: all the links from one host to a page have one vote together.
        """
        size = len(self.numbers)
        sources, targets = self._edges() if roots is None else self._around(roots)
        to_authority, to_hub = self._votes(sources, targets) if by_host else (np.ones(len(sources)),) * 2
        hubs, authorities = np.ones(size), np.zeros(size)
        for _ in range(_MOST_ROUNDS):
            authorities = _shares(_summed(targets, hubs[sources] * to_authority, size))
            hubs, before = _shares(_summed(sources, authorities[targets] * to_hub, size)), hubs
            if np.abs(hubs - before).sum() < _TOLERANCE:
                break
        return hubs, authorities

    def _number(self, url: str) -> int:
        return self.numbers.setdefault(url, len(self.numbers))

    def _edges(self) -> tuple[Numbers, Numbers]:
        return np.array(self._sources, np.int64), np.array(self._targets, np.int64)

    def _around(self, roots: Iterable[str]) -> tuple[Numbers, Numbers]:
        sources, targets = self._edges()
        inside = np.zeros(len(self.numbers), bool)
        inside[[self.numbers[url] for url in roots]] = True
        touching = inside[sources] | inside[targets]
        inside[sources[touching]] = inside[targets[touching]] = True
        kept = inside[sources] & inside[targets]
        return sources[kept], targets[kept]

    def _votes(self, sources: Numbers, targets: Numbers) -> tuple[Values, Values]:
        hosts = np.unique([host_of(url) for url in self.numbers], return_inverse=True)[1]

        def split(pages: Numbers, others: Numbers) -> Values:
            _, which, counts = np.unique(pages * len(hosts) + hosts[others], return_inverse=True, return_counts=True)
            return np.asarray(1 / counts[which], np.float64)

        return split(targets, sources), split(sources, targets)


def _summed(pages: Numbers, amounts: Values, size: int) -> Values:
    return np.bincount(pages, amounts, size).astype(np.float64)


def _shares(values: Values) -> Values:
    return values / (values.sum() or 1)
