"""Naive Bayes, and the features by which what one topic taught can serve another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import exp, log, sqrt

from ....lvs.relevance import Topic

_GRADES = 4


class NaiveBayes:
    def __init__(self, examples: Iterable[tuple[Collection[str], int]]) -> None:
        self._sizes: Counter[int] = Counter()
        self._counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for features, label in examples:
            self._sizes[label] += 1
            for feature in features:
                self._counts[feature][label] += 1

    def chances(self, features: Iterable[str]) -> dict[int, float]:
        """By class. A feature's rate in a class is smoothed towards its rate in all."""
        total = self._sizes.total()
        evidence = dict.fromkeys(self._sizes, 0.0)
        for counts in (self._counts[feature] for feature in features if feature in self._counts):
            overall = counts.total() / total
            prior = 2 / sqrt(overall)  # rare features are trusted less
            for label, size in self._sizes.items():
                evidence[label] += log((counts[label] + prior * overall) / (size + prior))
        most = max(evidence.values(), default=0)
        odds = {label: size * exp(evidence[label] - most) for label, size in self._sizes.items()}
        return {label: odd / sum(odds.values()) for label, odd in odds.items()}


def words_apart(prefix: str, terms: Iterable[str], topic: Topic) -> list[str]:
    """The topic's own words are left out, since `graded` stands for them."""
    return [f"{prefix}:{term}" for term in sorted(terms) if term not in topic.terms and not term.isdigit()]


def graded(name: str, score: float) -> str:
    return f"{name}={score and 1 + int(score * _GRADES)}"
