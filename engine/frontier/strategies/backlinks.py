"""The address that the most known pages link to goes next."""

from collections import Counter
from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from .base import BuiltIn


class Backlinks(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._counts: Counter[str] = Counter()

    def rank(self, visit: Visit) -> dict[str, float]:
        self._counts.update(link.url for link in visit.links)
        return {link.url: self._counts[link.url] for link in visit.links}
