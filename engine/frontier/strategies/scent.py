"""How strongly a few words, such as an anchor's or an address's, smell of the topic."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest
from math import exp, log
from typing import NamedTuple

from ....lvs.relevance import NAMING_TERMS, Terms, Topic
from ....lvs.stems import stem_set

Trace = frozenset[tuple[str, float]]  # the topic's terms that a text holds, and how surely

MOST_REMEMBERED = 50_000
LEADING_TERMS = 15
IN_COMPOUND = 0.7  # as "zip" is in "zipfile"
UNUSED = 0.3  # the rarity that a term has while no link holds it: the site may have another word for it


class TopicMatch(NamedTuple):
    name: float = 0.0  # the share that it holds of the topic's name
    example: float = 0.0  # of one example, and less for an example that many links hold
    words: float = 0.0  # of all the topic's words together
    core: float = 0.0  # of a word that the user gave twice


class Scent:
    """A word tells the more, the fewer links hold it. Links are many from the first page on, and a focused crawl's
    pages all hold the topic's words."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self._terms = Counter(term for query in (*topic.names, *topic.examples) for term in query)
        self._core = {term for term, count in self._terms.items() if topic.examples and count > 1}
        self._holders: Counter[str] = Counter()
        self._links = 0
        self._strengths: dict[Trace, TopicMatch] = {}
        self._traces: dict[str, Trace] = {}  # the same anchors come on page after page
        self._by_word: dict[str, list[tuple[str, float]]] = {}

    def trace(self, text: str) -> Trace:
        if text not in self._traces:
            if len(self._traces) > MOST_REMEMBERED:
                self._traces, self._by_word = {}, {}
            self._traces[text] = frozenset(pair for word in stem_set(text) for pair in self._held_by(word))
        return self._traces[text]

    def count(self, traces: Iterable[Trace]) -> None:
        """Takes in what new links hold."""
        for trace in traces:
            self._links += 1
            self._holders.update({term for term, _ in trace})
        self._strengths = {frozenset(): TopicMatch()}

    def strength(self, trace: Trace) -> TopicMatch:
        if trace not in self._strengths:
            held = dict(sorted(trace))
            weights = {term: surety * self._rarity(term) for term, surety in held.items()}
            self._strengths[trace] = TopicMatch(
                max(self._share(name, held) for name in self.topic.names),
                max((self._as_example(example, held) for example in self.topic.examples), default=0),
                1 - exp(-sum(weights.values())),
                max((weights[term] for term in held if term in self._core), default=0),
            )
        return self._strengths[trace]

    def prominence(self, terms: Terms) -> float:
        """How high the topic's words stand among a page's most used. A long page holds them all somewhere."""
        leading = nlargest(LEADING_TERMS, (word for word in terms if len(word) > 1), key=terms.__getitem__)
        return sum(1 / place for place, word in enumerate(leading, 2) if self._held_by(word))

    def _as_example(self, example: Terms, held: Terms) -> float:
        return self._share(example, held) ** 2 * min(1, sum(self._rarity(term) for term in example if term in held))

    def _share(self, query: Terms, held: Terms) -> float:
        weights = {term: weight * self._rarity(term) for term, weight in query.items()}
        whole = sum(nlargest(NAMING_TERMS, weights.values()))
        return min(1.0, sum(weight * held.get(term, 0) for term, weight in weights.items()) / whole)

    def _rarity(self, term: str) -> float:
        return rarity(self._holders[term], self._links) if self._holders[term] else UNUSED

    def _held_by(self, word: str) -> list[tuple[str, float]]:
        if word not in self._by_word:
            parts = [(term, IN_COMPOUND) for term in self._terms if word.isascii() and _is_part(term, word)]
            self._by_word[word] = [(word, 1.0)] if word in self._terms else parts
        return self._by_word[word]


@lru_cache(maxsize=1024)
def rarity(holders: int, links: int) -> float:
    """1 for what one link in a hundred holds, or fewer."""
    return min(1.0, max(0.05, log((links + 50) / max(holders, 1)) / log(100)))


def _is_part(term: str, word: str) -> bool:
    if len(term) > 3 and term in word:
        return True
    return (len(term) == 3 and word.startswith(term)) or (len(word) > 4 and term.startswith(word))
