"""Context graphs (Diligenti): tells from a page's words how many links it is from a target. Nearest first."""

from collections.abc import Sequence
from heapq import nlargest

from ....forms.linking.visits import PastCrawl, Visit
from ....lvs.relevance import Topic
from .base import BuiltIn, Highest
from .bayes import NaiveBayes, graded, words_apart

OTHER = 4  # the layer of every page that is further than three links from a target
PAGE_TERMS = 10
TIE_BREAK = 0.5  # less than a layer: it only orders the links of one


class ContextGraph(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._highest = Highest()
        self._layers = NaiveBayes(
            (_features(visit, past.topic), layer)
            for past in pasts
            for visit, layer in zip(past.visits, layers(past.visits), strict=True)
        )

    def rank(self, visit: Visit) -> dict[str, float]:
        chances = self._layers.chances(_features(visit, self.topic))
        layer = 0 if visit.relevant else max(1, max(chances, key=chances.__getitem__))
        return self._highest.offer((link.url, TIE_BREAK * link.score - layer) for link in visit.links)


def layers(visits: Sequence[Visit]) -> list[int]:
    """Each page's distance from a relevant one, by back-links."""
    found = {visit.url: 0 for visit in visits if visit.relevant}
    for layer in range(1, OTHER):
        found = {visit.url: layer for visit in visits if any(link.url in found for link in visit.links)} | found
    return [found.get(visit.url, OTHER) for visit in visits]


def _features(visit: Visit, topic: Topic) -> list[str]:
    telling = nlargest(PAGE_TERMS, visit.terms, key=lambda term: visit.terms[term] * topic.seen.idf(term))
    best_link = max((link.score for link in visit.links), default=0)
    return [*words_apart("word", telling, topic), graded("page", visit.score), graded("links", best_link)]
