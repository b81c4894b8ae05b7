"""Best-first: a link is as good as its page and its own text are similar to the topic."""

from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from .base import BuiltIn, Highest


class BestFirst(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._highest = Highest()

    def rank(self, visit: Visit) -> dict[str, float]:
        return self._highest.offer((link.url, (visit.score + link.score) / 2) for link in visit.links)
