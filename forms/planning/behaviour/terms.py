"""Which terms are likely to find records that are still unseen.

The records that turned up last escaped every earlier query, so they stand in for those that are still escaping.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, filterfalse, islice, starmap
from typing import NamedTuple

from ....lvs.keywords import keywords
from ....lvs.terms import words
from ..facts import KnownRecord, Ledger, Listing, Slice
from .boxes import Box

RECENT_ROWS = 400
FREQUENCY_SAMPLE = 1200
SAME_QUERY_DISCOUNT = 0.75  # records that one query found share its topic, which that query has used up
SPENT_WEIGHT = 0.025  # a part of a word that has been asked finds more only where another word has it too
MANY_WORDS = 30  # in a longer text most parts stand in several words, and telling which do not is slow
MATCHED_PEER = 0.3  # the weight of another stratum's record, if a word that was asked in this one would find it
YAKE_ROWS = 40
# YAKE proposes terms unless this many records are known, their texts are shorter than this, and no cap hides any.
ENOUGH_RECORDS, LONG_TEXT = 150, 200  # the second in bytes


class Term(NamedTuple):
    text: str
    share: float  # of the unseen records that it should match
    known: float  # records that it would bring again
    is_keyword: bool  # by YAKE


class TermIndex:
    def __init__(self, ledger: Ledger, box: Box) -> None:
        self._ledger, self._box = ledger, box
        self._terms: dict[str, frozenset[str]] = {}
        self._words: dict[str, frozenset[str]] = {}
        self._key: object = None
        self._counted: tuple[object, dict[str, float]] = None, {}
        self._keywords: frozenset[str] = frozenset()
        self._keywords_from = 0  # how many records were known

    def of(self, record_id: str, row: KnownRecord) -> frozenset[str]:
        if record_id not in self._terms:
            self._terms[record_id] = self._box.candidates(row.fields)
        return self._terms[record_id]

    def unmatched(self, ids: set[str], values: list[str]) -> set[str]:
        """The records that none of these values would find."""
        self._forget_if_outdated()
        box = self._box
        asked = {word.lower() for value in values for word in box.words_of(value)}
        found_by = {(box.name, value) for value in values}
        return {
            key
            for key, row in self._rows(ids)
            if asked.isdisjoint(self.of(key, row)) and found_by.isdisjoint(row.origin.query.filters)
        }

    def _forget_if_outdated(self) -> None:
        key = self._box.key, self._box.columns()
        if key != self._key or len(self._terms) > 10 * FREQUENCY_SAMPLE:
            self._key, self._terms, self._words = key, {}, {}

    def _spent(self, record_id: str, row: KnownRecord, is_spent: Callable[[str], bool]) -> set[str]:
        """The terms that the record has only within words that have been used up."""
        if record_id not in self._words:
            self._words[record_id] = frozenset(words(self._box.text(row.fields).lower()))
        own = self._words[record_id]
        if len(own) > MANY_WORDS or not (spent := "\n".join(filter(is_spent, own))):
            return set()
        others = "\n".join(filterfalse(is_spent, own))
        return {term for term in self.of(record_id, row) if term in spent and term not in others}

    def frequencies(self, part: Slice) -> dict[str, float]:
        """How many of the slice's known records hold each term."""
        self._forget_if_outdated()
        if self._counted[0] != (stamp := (self._key, part, len(part.ids))):
            self._counted = stamp, self._count(part)
        return self._counted[1]

    def _count(self, part: Slice) -> dict[str, float]:
        rows = self._rows(islice(part.ids, 0, None, len(part.ids) // FREQUENCY_SAMPLE + 1))
        counts = Counter(chain.from_iterable(starmap(self.of, rows)))
        return {term: count * len(part.ids) / len(rows) for term, count in counts.items()}

    def rank(
        self,
        part: Slice,
        unseen: float,
        is_spent: Callable[[str], bool] | None,
        escaping: set[str] | None,
        *,
        is_capped: bool,
    ) -> list[Term]:
        """In no order. A slice with no records yet borrows the terms of the whole site.

        A stratum always does, and most from the `escaping` records, which its words so far would not have found.
        """
        borrows = not part.ids or escaping is not None
        frequencies = self.frequencies(part)
        own = self._rows(islice(reversed(part.ids), RECENT_ROWS))
        others = filterfalse(part.ids.__contains__, reversed(self._ledger.rows))
        peers = self._rows(islice(others, RECENT_ROWS - len(own) // 2)) if borrows else []
        worth = _by_recency(own, unseen) | _by_recency(peers, unseen)
        if escaping is not None:
            worth |= {key: 1 if key in escaping else MATCHED_PEER for key, _ in peers}
        by_query: defaultdict[Listing, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        spent_parts: dict[str, float] = {}
        for record_id, row in own + peers:
            weight, weights = worth[record_id], by_query[row.origin]
            spent = self._spent(record_id, row, is_spent) if is_spent else set()
            for term in self.of(record_id, row) - spent:
                weights[term] += weight
            spent_parts.update((term, weight) for term in spent if weight > spent_parts.get(term, 0))
        # However common a word is, that makes its parts no likelier in other words. So each word counts once.
        vocabulary = "\n".join({word for key in worth for word in self._words[key]}) if spent_parts else ""
        summed = _discounted(by_query.values())
        for term, weight in spent_parts.items():
            summed[term] = summed.get(term, 0) + SPENT_WEIGHT * weight * vocabulary.count(term)
        found = self._yake(own + peers, len(self._ledger.rows if borrows else part.ids), is_capped)
        whole = sum(worth.values())
        return [
            Term(term, weight / whole, frequencies.get(term, 0 if borrows else 1), term in found)
            for term, weight in summed.items()
        ]

    def _rows(self, ids: Iterable[str]) -> list[tuple[str, KnownRecord]]:
        return [(record_id, row) for record_id in ids if (row := self._ledger.rows.get(record_id))]

    def _yake(self, recent: list[tuple[str, KnownRecord]], known: int, is_capped: bool) -> frozenset[str]:
        if known > 1.25 * self._keywords_from:
            text = "\n".join(self._box.text(row.fields) for _, row in recent[:YAKE_ROWS])
            is_of_use = (
                known < ENOUGH_RECORDS or is_capped or len(text.encode(errors="replace")) > LONG_TEXT * YAKE_ROWS
            )
            self._keywords, self._keywords_from = frozenset(keywords(text, 40) if is_of_use else ()), known
        return self._keywords


def _by_recency(latest: list[tuple[str, KnownRecord]], unseen: float) -> dict[str, float]:
    half_life = min(max(3 * unseen, 25), 200)
    return {key: 0.5 ** (age / half_life) / row.sightings for age, (key, row) in enumerate(latest)}


def _discounted(queries: Iterable[dict[str, float]]) -> dict[str, float]:
    summed: defaultdict[str, float] = defaultdict(float)
    largest: defaultdict[str, float] = defaultdict(float)
    for weights in queries:
        for term, weight in weights.items():
            summed[term] += weight
            if weight > largest[term]:
                largest[term] = weight
    return {term: weight - SAME_QUERY_DISCOUNT * largest[term] for term, weight in summed.items()}
