"""Learns while it crawls (Aggarwal; Chakrabarti): each page's verdict tells on the addresses that are like it."""

from collections.abc import Sequence
from math import tanh

from ....forms.linking.visits import PastCrawl, Visit
from ....forms.weights import weighted_sum, weights_of
from .base import BuiltIn, Ranking, Timer
from .clues import link_clues, page_clues
from .leads import Lead, Leads
from .scent import Scent
from .scouting import Scout

SHORTLIST, LONGLIST = 30, 300  # the best addresses, which are ranked again after each page and now and then
SETTLING = 300  # pages, after which one more hardly moves the best ranks, and fewer are looked at again
MOST_LEADS = 30_000  # then it starts afresh, which bounds its memory. The URL list keeps the ranks given so far


class Online(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self.link_weights, self.page_weights = weights_of("link"), weights_of("page")
        self.leads = Leads(Scent(self.topic))
        self.ranks = Ranking()  # of the leads that wait
        self._visited: set[str] = set()
        self._scout, self._timer = Scout(), Timer()

    def rank(self, visit: Visit) -> dict[str, float]:
        if len(self.leads) > MOST_LEADS:
            self.leads, self.ranks, self._scout = Leads(self.leads.scent), Ranking(), Scout()
        self.ranks.pop(visit.url, None)
        self._visited.add(visit.url)
        self.leads.meet(visit)
        self._scout.note(visit, worth := self.worth(visit))
        shortlist = SHORTLIST if len(self._visited) < SETTLING else SHORTLIST // 3
        best = self.ranks.best(LONGLIST if self._timer.is_due() else shortlist)
        touched = dict.fromkeys((*self.leads.settle(visit, worth), *map(self.leads.__getitem__, best)))
        waiting = (lead for lead in touched if lead.url not in self._visited)
        ranks = {lead.url: max(self.promise(lead), self._scout.odds(lead)) for lead in waiting}
        self.ranks.put(ranks)
        return ranks

    def promise(self, lead: Lead) -> float:
        """The log odds that its page is on the topic, or is a list of such pages."""
        return weighted_sum(link_clues(lead, self.leads), self.link_weights)

    def worth(self, visit: Visit) -> float:
        """The chance of that, now that the page has been read."""
        clues = page_clues(visit, self.leads, self.link_weights)
        return (1 + tanh(weighted_sum(clues, self.page_weights) / 2)) / 2 if visit.terms else 0.0
