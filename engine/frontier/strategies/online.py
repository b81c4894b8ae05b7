"""Learns while it crawls (Aggarwal; Chakrabarti): an apprentice is trained on the verdict of each page fetched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import exp

from ....lvs.stems import stem_set
from ..visits import Link, PastCrawl, Visit, address_words
from .base import BuiltIn

# What the apprentice believes before it has seen anything.
PRIOR = {"bias": -3.0, "text": 3.0, "address": 1.0, "context": 0.5, "page": 1.5, "title": 2.0, "margin": -1.0}
PRIOR |= {"siblings": 2.0, "tokens": 2.0}
RATE = 0.2
SHORTLIST = 1000  # the addresses that are ranked again after each page
LEADS = 3  # links kept for each


@dataclass(slots=True)
class Tally:
    """How far pages of one kind have turned out from what was expected of them."""

    surplus: float = 0.0
    count: int = 0

    @property
    def mean(self) -> float:
        return self.surplus / (self.count + 2)


@dataclass(frozen=True, slots=True)
class Lead:
    features: dict[str, float]
    siblings: Tally


class Online(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._weights = defaultdict(float, PRIOR)
        self._tokens: defaultdict[str, Tally] = defaultdict(Tally)
        self._leads: dict[str, list[Lead]] = {}
        self._visited: set[str] = set()

    def rank(self, visit: Visit) -> dict[str, float]:
        self._visited.add(visit.url)
        self._learn(visit, self._leads.pop(visit.url, []))
        blocks: defaultdict[int, Tally] = defaultdict(Tally)
        title = self.topic.match(visit.title)
        for link in visit.links:
            if link.url not in self._visited:
                leads = [*self._leads.get(link.url, ()), Lead(self._features(visit, title, link), blocks[link.block])]
                self._leads[link.url] = nlargest(LEADS, leads, key=self._promise) if len(leads) > LEADS else leads
        ranks = {url: max(map(self._promise, leads)) + self._by_tokens(url) for url, leads in self._leads.items()}
        if len(ranks) > SHORTLIST:
            self._leads = {url: self._leads[url] for url in nlargest(SHORTLIST, ranks, key=ranks.__getitem__)}
        return ranks

    def _features(self, visit: Visit, title: float, link: Link) -> dict[str, float]:
        return {
            "bias": 1.0,
            "text": link.score,
            "address": self.topic.match(address_words(link.url)),
            "context": self.topic.match(link.context),
            "page": visit.score,
            "title": title,
            "margin": link.in_margin,
            f"place {link.place}": 1.0,
        }

    def _promise(self, lead: Lead) -> float:
        weights = self._weights
        return (
            sum(weights[name] * value for name, value in lead.features.items())
            + weights["siblings"] * lead.siblings.mean
        )

    def _by_tokens(self, url: str) -> float:
        return self._weights["tokens"] * sum(
            self._tokens[t].mean for t in stem_set(address_words(url)) if t in self._tokens
        )

    def _learn(self, visit: Visit, leads: list[Lead]) -> None:
        if not leads:
            return
        best = max(leads, key=self._promise)
        error = visit.score - 1 / (1 + exp(-max(self._promise(best) + self._by_tokens(visit.url), -30)))
        for name, value in best.features.items():
            self._weights[name] += RATE * error * value
        for tally in (
            *(lead.siblings for lead in leads),
            *(self._tokens[t] for t in stem_set(address_words(visit.url))),
        ):
            tally.surplus += visit.score - 0.3
            tally.count += 1
