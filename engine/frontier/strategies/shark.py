"""Shark search (Hersovici): Fish with continuous scores, a fading inheritance, and the text in and around links."""

from collections.abc import Sequence

from ....forms.linking.visits import Link, PastCrawl, Visit
from .base import BuiltIn, Highest

DECAY, ANCHOR_SHARE, INHERITED_SHARE = 0.5, 0.8, 0.5


class Shark(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._inherited, self._highest = Highest(), Highest()

    def rank(self, visit: Visit) -> dict[str, float]:
        inherited = DECAY * (visit.score if visit.relevant else self._inherited.get(visit.url, 0))
        self._inherited.offer((link.url, inherited) for link in visit.links)
        return self._highest.offer(
            (link.url, INHERITED_SHARE * inherited + (1 - INHERITED_SHARE) * self._neighbourhood(link))
            for link in visit.links
        )

    def _neighbourhood(self, link: Link) -> float:
        context = 1.0 if link.score else self.topic.match(link.context)
        return ANCHOR_SHARE * link.score + (1 - ANCHOR_SHARE) * context
