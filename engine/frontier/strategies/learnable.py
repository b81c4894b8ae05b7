"""The learnable crawler (Angkawattanawit and Rungsawang): seeds, topic terms and a forecast for each address."""

from collections.abc import Sequence
from heapq import nlargest

from ....forms.linking.visits import Link, PastCrawl, Visit
from ....lvs.relevance import RELEVANT
from ....lvs.stems import stem_set
from ..graph import Graph
from .base import BuiltIn, Highest

SEEDS = 5  # hubs, and as many authorities
LEARNED_SHARE = 0.5


class Learnable(BuiltIn):
    """Earlier pages are judged again by today's topic, so those of another topic teach nothing."""

    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._highest, graph = Highest(), Graph()
        visits = [visit for past in pasts for visit in past.visits if visit.terms]
        self._forecast = {
            visit.url: past.topic.asking(self.topic).score(visit.terms) for past in pasts for visit in past.visits
        }
        good = {visit.url: visit for visit in visits if self._forecast[visit.url] >= RELEVANT}
        for visit in visits:
            graph.add(visit.url, (link.url for link in visit.links if link.url in good))
        ranked = [dict(graph.named(values)) for values in graph.hits(good, by_host=True)] if good else []
        self.seeds = [
            url for values in ranked for url in nlargest(SEEDS, values, key=values.__getitem__) if values[url]
        ]
        names = [link.text for visit in visits for link in visit.links if link.url in good]
        names += [visit.title for visit in good.values()]
        self._learned = self.topic.like(dict.fromkeys(sorted(stem_set(name)), 1.0) for name in names)

    def rank(self, visit: Visit) -> dict[str, float]:
        return self._highest.offer((link.url, self._priority(visit, link)) for link in visit.links)

    def _priority(self, visit: Visit, link: Link) -> float:
        learned = LEARNED_SHARE * self._learned.match(link.text) if self._learned else 0
        guess = (visit.score + max(link.score, learned)) / 2
        return guess / 2 + self._forecast.get(link.url, guess / 2)
