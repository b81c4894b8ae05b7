"""HITS (Kleinberg) on the relevant pages and their neighbours: what good hubs point to goes first."""

from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from ..graph import Graph
from .base import BuiltIn, Timer


class Hits(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._graph, self._timer = Graph(), Timer()
        self._roots: list[str] = []
        self._authorities: dict[str, float] = {}

    def rank(self, visit: Visit) -> dict[str, float]:
        self._graph.add(visit.url, (link.url for link in visit.links))
        self._roots += [visit.url] * visit.relevant
        if self._timer.is_due():
            self._authorities = dict(self._graph.named(self._graph.hits(self._roots)[1]))
            return self._authorities
        return {link.url: self._authorities.get(link.url, 0) for link in visit.links}
