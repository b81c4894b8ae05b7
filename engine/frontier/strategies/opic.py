"""OPIC (Abiteboul): a fetched page shares its cash among its links, and the richest address goes next."""

from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from .base import BuiltIn

STARTING_CASH = 1.0


class Opic(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._cash: dict[str, float] = {}

    def rank(self, visit: Visit) -> dict[str, float]:
        cash = self._cash.pop(visit.url, 0) + STARTING_CASH * (visit.depth == 0)
        richer = {link.url: self._cash.get(link.url, 0) + cash / len(visit.links) for link in visit.links}
        self._cash.update(richer)
        return richer
