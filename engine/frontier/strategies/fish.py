"""Fish search (De Bra): a line of pages lives while it finds food, and dies a few pages after the last."""

from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from .base import BuiltIn, Highest

LIFE = 3  # irrelevant pages in a row that a line survives
WIDTH, WIDER = 10, 15  # the children that go ahead of the rest


class Fish(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._life, self._highest = Highest(), Highest()
        self._visited: set[str] = set()

    def rank(self, visit: Visit) -> dict[str, float]:
        """A page that failed has no links, so its line ends."""
        self._visited.add(visit.url)
        life = LIFE if visit.relevant else self._life.get(visit.url, LIFE + 1) - 1
        children = [link.url for link in visit.links if link.url not in self._visited] if life else []
        self._life.offer((url, life) for url in children)
        width, potential = (WIDER, 1.0) if visit.relevant else (WIDTH, 0.5)
        return self._highest.offer((url, potential * (position < width)) for position, url in enumerate(children))
