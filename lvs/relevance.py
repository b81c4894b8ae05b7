"""How much a text is about a topic. Every measure gives 0 to 1, scaled so that RELEVANT is the mark to reach."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nlargest
from math import log, sqrt

from .stems import query_stems, stem_set
from .wording import read_wording

Terms = Mapping[str, float]  # term -> its count or weight

RELEVANT = 0.5
EXAMPLE_TERMS = 12
_K1, _B = 2.0, 0.75  # BM25: how soon repeats stop counting, and how much length counts
_MOST_IDF = 3.0  # a word that the site never uses must not outweigh all the others
_LEAST_AVERAGE = 50.0
_COSINE_MARK = 0.12
_OWN_SHARE, _MOST_BACKGROUND, _RATIO_MARK = 0.5, 1e-3, 2.0  # the language model
_EXAMPLE_SHARE = 0.6  # of a score. The rest must come from the name or from another example
NAMING_TERMS = 4  # a short text that holds this many of a topic's terms names it in full


class Collection:
    """The statistics of the pages seen so far."""

    def __init__(self) -> None:
        self.size, self.length = 0, 0.0
        self.frequency: Counter[str] = Counter()  # in how many pages

    def add(self, terms: Terms) -> None:
        self.size += 1
        self.length += sum(terms.values())
        self.frequency.update(terms.keys())

    def idf(self, term: str) -> float:
        return min(log(1 + (self.size + 2) / (self.frequency[term] + 1)), _MOST_IDF)


def _boolean(query: Terms, terms: Terms, _: Collection) -> float:
    """Every word that the user gave; of those taken from examples, half."""
    present = sum(weight for term, weight in query.items() if term in terms)
    return float(present >= (len(query) if min(query.values()) == 1 else sum(query.values()) / 2))


def _cosine(query: Terms, terms: Terms, seen: Collection) -> float:
    page = {term: log(1 + count) * seen.idf(term) for term, count in terms.items()}
    asked = {term: weight * seen.idf(term) for term, weight in query.items()}
    product = sum(weight * page.get(term, 0) for term, weight in asked.items())
    similarity = product and product / sqrt(sum(w * w for w in page.values()) * sum(w * w for w in asked.values()))
    return similarity / (similarity + _COSINE_MARK)


def _bm25(query: Terms, terms: Terms, seen: Collection) -> float:
    """As a share of the most that any page could score."""
    average = max(seen.length / max(seen.size, 1), _LEAST_AVERAGE)
    half = _K1 * (1 - _B + _B * sum(terms.values()) / average)
    weights = {term: weight * seen.idf(term) for term, weight in query.items()}
    gained = sum(weight * terms[term] / (terms[term] + half) for term, weight in weights.items() if term in terms)
    return gained / sum(weights.values())


def _language_model(query: Terms, terms: Terms, seen: Collection) -> float:
    """How much likelier the page's smoothed model makes the topic than the collection's does."""
    length, ratio = max(sum(terms.values()), _LEAST_AVERAGE), 0.0
    for term, weight in query.items():
        # A focused crawl overstates how common the topic's own words are.
        background = min((seen.frequency[term] + 1) / (seen.length + 1), _MOST_BACKGROUND)
        ratio += weight * log(1 + _OWN_SHARE * terms.get(term, 0) / length / ((1 - _OWN_SHARE) * background))
    ratio /= sum(query.values())
    return ratio / (ratio + _RATIO_MARK)


MEASURES: dict[str, Callable[[Terms, Terms, Collection], float]] = {
    "bm25": _bm25,
    "cosine": _cosine,
    "boolean": _boolean,
    "language-model": _language_model,
}


class Topic:
    """Any one of its names makes a text relevant. An example may be a common word, so it counts for less alone."""

    def __init__(
        self, queries: Sequence[Terms], measure: str = "bm25", seen: Collection | None = None, words: str = ""
    ) -> None:
        """`words` are the user's own, if the queries were made from them."""
        wording = read_wording(words)
        from_pages = [query for query in queries if min(query.values()) < 1]
        self.names: Sequence[Terms] = [*wording.names, *from_pages] if wording else queries
        self.examples: Sequence[Terms] = wording.examples if wording else ()
        self.queries, self.measure, self.seen, self.words = queries, measure, seen or Collection(), words
        self.terms = frozenset(term for query in (*self.names, *self.examples) for term in query)

    def score(self, terms: Terms) -> float:
        measure = MEASURES[self.measure]
        name = max(measure(query, terms, self.seen) for query in self.names)
        first, second, *_ = *sorted((measure(query, terms, self.seen) for query in self.examples), reverse=True), 0, 0
        return max(name, _EXAMPLE_SHARE * first + (1 - _EXAMPLE_SHARE) * max(name, second))

    def match(self, text: str) -> float:
        """For a few words, such as an anchor: how much of the topic they name, and how little else."""
        present = stem_set(text)
        if not (shared := present & self.terms):
            return 0.0
        named = max(self._named(query, shared) for query in (*self.names, *self.examples))
        return named * (0.75 + 0.25 * len(shared) / len(present))

    def _named(self, query: Terms, shared: frozenset[str]) -> float:
        weights = {term: weight * self.seen.idf(term) for term, weight in query.items()}
        whole = sum(nlargest(NAMING_TERMS, weights.values()))
        return min(1.0, sum(weight for term, weight in weights.items() if term in shared) / whole)

    def asking(self, other: Topic) -> Topic:
        """The other topic, judged against this one's collection."""
        return Topic(other.queries, other.measure, self.seen, other.words)

    def like(self, examples: Iterable[Terms]) -> Topic | None:
        """The topic that these pages share, judged against the same collection."""
        query = example_query(examples, self.seen)
        return Topic([query], self.measure, self.seen) if query else None


def word_queries(text: str) -> list[Terms]:
    """Commas part alternatives, such as a topic's names in two languages."""
    queries = (dict.fromkeys(query_stems(part), 1.0) for part in re.split("[,，、;；]", text))
    return [query for query in queries if query]


def example_query(examples: Iterable[Terms], seen: Collection | None = None) -> Terms:
    """The terms that stand out in most of the examples."""
    shares: dict[str, float] = {}
    holders: Counter[str] = Counter()
    for terms in examples:
        kept = {term: count for term, count in terms.items() if len(term) > 1 and not term.isdigit()}
        length = sum(kept.values())
        holders.update(kept.keys())
        for term, count in kept.items():
            shares[term] = shares.get(term, 0) + count / length
    weights = {term: share * holders[term] * (seen.idf(term) ** 2 if seen else 1) for term, share in shares.items()}
    best = nlargest(EXAMPLE_TERMS, weights, key=weights.__getitem__)
    return {term: round(0.99 * weights[term] / weights[best[0]], 4) for term in best}
