"""Learns while it crawls (Aggarwal; Chakrabarti): an apprentice is trained on the verdict of each page fetched."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import tanh

from ....forms.linking.visits import PastCrawl, Visit, address_words
from ....lvs.stems import stem_set
from .base import BuiltIn
from .clues import PRIOR, Clues, clues_of, verdict

RATE = 0.1
SIBLINGS, TOKENS = 2.0, 1.5  # the weights of how a link's neighbours, and addresses with its words, turned out
SHORTLIST = 1000  # the addresses that are ranked again after each page, which bounds the cost of one
LEADS = 3  # links kept for each of them


@dataclass(slots=True)
class Tally:
    """How much better than expected the pages of one kind have been."""

    surplus: float = 0.0
    count: int = 0

    @property
    def mean(self) -> float:
        return self.surplus / (self.count + 2)


@dataclass(frozen=True, slots=True)
class Lead:
    clues: Clues
    siblings: Tally


class Online(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._weights = defaultdict(float, PRIOR)
        self._tokens: defaultdict[str, Tally] = defaultdict(Tally)
        self._all = Tally()
        self._leads: dict[str, list[Lead]] = {}
        self._visited: set[str] = set()

    def rank(self, visit: Visit) -> dict[str, float]:
        self._visited.add(visit.url)
        if leads := self._leads.pop(visit.url, None):
            self._learn(visit, leads)
        blocks: defaultdict[int, Tally] = defaultdict(Tally)
        for link, clues in clues_of(visit, self.topic, self._visited):
            leads = [*self._leads.get(link.url, ()), Lead(clues, blocks[link.block])]
            self._leads[link.url] = nlargest(LEADS, leads, key=self._promise) if len(leads) > LEADS else leads
        ranks = {url: max(map(self._promise, leads)) + self._by_tokens(url) for url, leads in self._leads.items()}
        if len(ranks) > SHORTLIST:
            self._leads = {url: self._leads[url] for url in nlargest(SHORTLIST, ranks, key=ranks.__getitem__)}
        return ranks

    def _expected(self, clues: Clues) -> float:
        """As log odds."""
        return sum(self._weights[name] * value for name, value in clues.items())

    def _promise(self, lead: Lead) -> float:
        return self._expected(lead.clues) + SIBLINGS * lead.siblings.mean

    def _by_tokens(self, url: str) -> float:
        tallies = (self._tokens.get(token) for token in _tokens(url))
        return TOKENS * sum(tally.mean for tally in tallies if tally)

    def _learn(self, visit: Visit, leads: list[Lead]) -> None:
        """One step of logistic regression."""
        clues = max(leads, key=self._promise).clues
        worth = verdict(visit, clues)
        error = worth - _chance(self._expected(clues))
        for name, value in clues.items():
            self._weights[name] += RATE * error * value
        for lead in leads:
            lead.siblings.surplus += worth - _chance(self._expected(lead.clues))
            lead.siblings.count += 1
        for tally in (self._tokens[token] for token in _tokens(visit.url)):
            tally.surplus += worth - self._all.mean
            tally.count += 1
        self._all.surplus += worth
        self._all.count += 1


def _tokens(url: str) -> list[str]:
    return sorted(stem_set(address_words(url)))


def _chance(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2
