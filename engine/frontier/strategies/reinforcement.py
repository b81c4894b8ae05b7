"""Reinforcement learning (Rennie and McCallum): the future reward of past links, predicted from their text."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ....forms.linking.visits import Link, PastCrawl, Visit, address_words
from ....lvs.relevance import Topic
from ....lvs.stems import stem_set
from .base import BuiltIn, Highest
from .bayes import NaiveBayes, graded, words_apart

DISCOUNT, HORIZON = 0.3, 3
BIN_EDGES = (0.02, 0.1, 0.9)  # they part rewards that are three links off, two, one, and at hand


class Reinforcement(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._highest = Highest()
        bins: defaultdict[int, list[float]] = defaultdict(list)
        examples = []
        for past in pasts:
            rewards = future_rewards(past.visits)
            followed = ((page, link) for page in past.visits for link in page.links if link.url in rewards)
            for visit, link in followed:
                bins[number := bisect(BIN_EDGES, rewards[link.url])].append(rewards[link.url])
                examples.append((_features(visit, link, past.topic), number))
        self._worth = {number: fmean(rewards) for number, rewards in bins.items()}
        self._bins = NaiveBayes(examples)

    def rank(self, visit: Visit) -> dict[str, float]:
        return self._highest.offer((link.url, self._expected(visit, link)) for link in visit.links)

    def _expected(self, visit: Visit, link: Link) -> float:
        chances = self._bins.chances(_features(visit, link, self.topic))
        return sum(chance * self._worth[number] for number, chance in chances.items())


def future_rewards(visits: Sequence[Visit]) -> dict[str, float]:
    """Of fetching each page, and then the best of its links. A way back earns nothing: those pages have been had."""
    depths = {visit.url: visit.depth for visit in visits}
    rewards = {visit.url: float(visit.relevant) for visit in visits}
    for _ in range(HORIZON):
        rewards = {
            visit.url: visit.relevant
            + DISCOUNT * max((rewards[to.url] for to in visit.links if depths.get(to.url, 0) > visit.depth), default=0)
            for visit in visits
        }
    return rewards


def _features(visit: Visit, link: Link, topic: Topic) -> list[str]:
    return [
        *words_apart("text", stem_set(link.text), topic),
        graded("text", link.score),
        graded("context", topic.match(link.context)),
        graded("address", topic.match(address_words(link.url))),
        graded("page", visit.score),
        graded("title", topic.match(visit.title)),
    ]
