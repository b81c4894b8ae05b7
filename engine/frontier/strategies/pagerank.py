"""Partial PageRank (Cho): worked out now and then on the known graph, and passed on to new addresses meanwhile."""

from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from ..graph import DAMPING, Graph
from .base import BuiltIn, Timer


class Pagerank(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._graph, self._timer = Graph(), Timer()
        self._ranks: dict[str, float] = {}

    def rank(self, visit: Visit) -> dict[str, float]:
        self._graph.add(visit.url, (link.url for link in visit.links))
        if self._timer.is_due():
            self._ranks = dict(self._graph.named(self._graph.pagerank()))
            return self._ranks
        passed = DAMPING * self._ranks.get(visit.url, 0) / max(len(visit.links), 1)
        raised = {link.url: self._ranks.get(link.url, 0) + passed for link in visit.links}
        self._ranks.update(raised)
        return raised
