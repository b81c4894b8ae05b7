"""Which terms are likely to find records that are still unseen.

The records that turned up last escaped every earlier query, so they stand in for those that are still escaping.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import filterfalse, islice

from ....lvs.keywords import keywords
from ....lvs.terms import words
from ..facts import KnownRecord, Ledger, Listing, Slice
from .boxes import Box

RECENT_ROWS = 400
FREQUENCY_SAMPLE = 1200
SAME_QUERY_DISCOUNT = 0.75  # records that one query found share its topic, which that query has used up
SPENT_WEIGHT = 0.1  # a part of a word that has been asked finds more only where another word has it too
MANY_WORDS = 30  # in a longer text most parts stand in several words, and telling which do not is slow
FEW_RECORDS = 10
YAKE_ROWS = 40
# YAKE proposes terms unless this many records are known, their texts are shorter than this, and no cap hides any.
ENOUGH_RECORDS, LONG_TEXT = 150, 200  # the second in bytes


@dataclass(frozen=True, slots=True)
class Term:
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

    def _spent(self, record_id: str, row: KnownRecord, is_spent: Callable[[str], bool]) -> set[str]:
        """The terms that the record has only within words that have been used up."""
        if record_id not in self._words:
            self._words[record_id] = frozenset(words(self._box.text(row.fields).lower()))
        if len(self._words[record_id]) > MANY_WORDS:
            return set()
        spent = "\n".join(filter(is_spent, self._words[record_id]))
        others = "\n".join(filterfalse(is_spent, self._words[record_id]))
        return {term for term in self.of(record_id, row) if term in spent and term not in others}

    def frequencies(self, part: Slice) -> dict[str, float]:
        """How many of the slice's known records hold each term."""
        key = self._box.key, self._box.columns()
        if key != self._key or len(self._terms) > 10 * FREQUENCY_SAMPLE:
            self._key, self._terms, self._words = key, {}, {}
        if self._counted[0] != (stamp := (key, part, len(part.ids))):
            self._counted = stamp, self._count(part)
        return self._counted[1]

    def _count(self, part: Slice) -> dict[str, float]:
        rows = self._rows(islice(part.ids, 0, None, len(part.ids) // FREQUENCY_SAMPLE + 1))
        counts: Counter[str] = Counter()
        for record_id, row in rows:
            counts.update(self.of(record_id, row))
        return {term: count * len(part.ids) / len(rows) for term, count in counts.items()}

    def rank(
        self, part: Slice, unseen: float, is_spent: Callable[[str], bool] | None, *, is_capped: bool
    ) -> list[Term]:
        """In no order. A slice with no records yet borrows the terms of the whole site.

        So does another setting of the form while it has few, since their words may lead to no other.
        """
        root = self._ledger.root
        is_enough = len(part.ids) >= (min(FEW_RECORDS, len(root.ids)) if self._ledger.is_root(part) else 1)
        source = part if part.ids and is_enough else root
        frequencies = self.frequencies(source)
        recent = self._rows(islice(reversed(source.ids), RECENT_ROWS))
        half_life = min(max(3 * unseen, 25), 200)
        by_query: defaultdict[Listing, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        whole = 0.0
        for age, (record_id, row) in enumerate(recent):
            weight = 0.5 ** (age / half_life) / row.sightings
            whole += weight
            weights = by_query[row.origin]
            spent = self._spent(record_id, row, is_spent) if is_spent else ()
            for term in self.of(record_id, row):
                weights[term] += weight * SPENT_WEIGHT if term in spent else weight
        found = self._yake(recent, len(source.ids), is_capped)
        return [
            Term(term, weight / whole, frequencies.get(term, 1) if source is part and part.ids else 0, term in found)
            for term, weight in _discounted(by_query.values()).items()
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


def _discounted(queries: Iterable[dict[str, float]]) -> dict[str, float]:
    summed: defaultdict[str, float] = defaultdict(float)
    largest: defaultdict[str, float] = defaultdict(float)
    for weights in queries:
        for term, weight in weights.items():
            summed[term] += weight
            if weight > largest[term]:
                largest[term] = weight
    return {term: weight - SAME_QUERY_DISCOUNT * largest[term] for term, weight in summed.items()}
