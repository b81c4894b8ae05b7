"""Tunnelling (Ester): while nothing relevant is near, the topic widens to what its pages also speak of."""

from collections import deque
from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from ....lvs.relevance import Terms, Topic
from .base import BuiltIn, Highest

MEMORY = 20  # the relevant pages whose words make the wider topic
PATIENCE = 2  # irrelevant pages in a row before it widens
WIDER_SHARE = 0.8


class Tunnel(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._highest = Highest()
        self._examples: deque[Terms] = deque(maxlen=MEMORY)
        self._passed: deque[Visit] = deque(maxlen=MEMORY + PATIENCE)  # judged by the narrow topic alone
        self._drought = 0
        self._wider: Topic | None = None

    def rank(self, visit: Visit) -> dict[str, float]:
        raised = self._highest.offer((link.url, (visit.score + link.score) / 2) for link in visit.links)
        self._passed.append(visit)
        self._drought = 0 if visit.relevant else self._drought + 1
        if visit.relevant:
            self._examples.append({term: n for term, n in visit.terms.items() if term not in self.topic.terms})
            self._wider = None
        elif self._drought == PATIENCE:
            self._wider = self.topic.like(self._examples)
        while self._wider and self._passed:
            page = self._passed.popleft()
            score = self._wider.score(page.terms)
            wider = [(link.url, WIDER_SHARE * (score + self._wider.match(link.text)) / 2) for link in page.links]
            raised |= self._highest.offer(wider)
        return raised
