"""Whether what is typed into a box decides the results. It may filter a list of facets instead, or nothing."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ....lvs.terms import is_cjk, terms
from ...model import Outcome, Record, Verdict
from ...model.purposes import NONSENSE
from ..facts import Ledger, Listing

TRIALS_KEPT = 20
STEM = 6  # characters by which a word is known in a snippet, which may show another form of it
SAME_RECORD = 0.7  # of its values: a snippet changes with the query
STOP_WORD = 3  # letters: a site may drop a word this short, and answer as if nothing had been typed
IGNORED_AFTER = 3  # trials, and as many more for each that was obeyed


class Obedience(StrEnum):
    UNKNOWN = "unknown"
    OBEYED = "obeyed"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Witness:
    """A listed record, and a word that few of its fellows have."""

    record: Record
    word: str

    def is_singled_out(self, answer: Sequence[Record]) -> bool:
        """Whether the records hold the word, and one of them reads as this one did."""
        holding = sum(self.word[:STEM] in _text(record) for record in answer)
        return any(_reads_alike(self.record, one) for one in answer) and 2 * holding > len(answer)


def is_same_record(known: Record, other: Record) -> bool:
    """Whatever their ids, which depend on the wrapper that read them."""
    return bool(known.url and known.url == other.url) or _reads_alike(known, other)


def _reads_alike(known: Record, other: Record) -> bool:
    values = set(known.fields.values())
    return len(values.intersection(other.fields.values())) >= SAME_RECORD * len(values)


def witnesses(listed: Sequence[Record]) -> Iterator[Witness]:
    """The last first. Of equally rare words, one from the text with the most, which a box is likeliest to search."""
    counts = Counter(term for record in listed for term in terms(_text(record)))
    for record in reversed(listed):
        texts = (text for name, text in record.fields.items() if not name.endswith("_url"))
        words = (term for text in sorted(texts, key=_variety, reverse=True) for term in sorted(terms(text)))
        telling = (word for word in words if len(word) > (1 if is_cjk(word) else STOP_WORD) and word.isalpha())
        if word := min(telling, key=counts.__getitem__, default=None):
            yield Witness(record, word)


def _variety(text: str) -> int:
    return len(terms(text))


def _text(record: Record) -> str:
    return " ".join(record.fields.values()).lower()


class Answers:
    """A box's first pages, beside those that owe nothing to a value: with the box empty, and with a nonsense word."""

    def __init__(self, name: str, ledger: Ledger) -> None:
        self._name, self._ledger = name, ledger
        self._nonsense: Listing | None = None
        self._trials: deque[Listing] = deque(maxlen=TRIALS_KEPT)
        self._echoed: set[Listing] = set()  # most of their rows show the value

    def observe(self, outcome: Outcome, value: str, stems: list[str], *, is_probe: bool) -> None:
        """A probe may match nothing, and some sites answer that with everything."""
        listing = self._ledger.listings[outcome.step.query]
        texts = [_text(record) for record in outcome.records[:50]]
        if outcome.step.purpose == NONSENSE:
            self._nonsense = listing
        elif 2 * sum(any(stem in text for stem in stems) for text in texts) > len(texts):
            self._echoed.add(listing)
        may_be_dropped = len(value) <= STOP_WORD and not is_cjk(value) and listing not in self._echoed
        if texts and not (is_probe or may_be_dropped or listing is self._nonsense or listing in self._trials):
            self._trials.append(listing)

    def verdict(self, listing: Listing) -> Obedience:
        """Of one query that listed rows."""
        wider = self._ledger.slices.get(self._ledger.without(listing.query.filters, self._name))
        blanks = [*(wider.listings.values() if wider else ()), *filter(None, [self._nonsense])]
        if any(blank.first_page == listing.first_page and blank.total == listing.total for blank in blanks):
            return Obedience.UNKNOWN if listing in self._echoed else Obedience.IGNORED
        return Obedience.OBEYED if listing in self._echoed or self.rejects_nonsense else Obedience.UNKNOWN

    @property
    def rejects_nonsense(self) -> bool:
        return bool(self._nonsense and self._nonsense.verdict is Verdict.EMPTY)

    @property
    def nonsense_rows(self) -> int:
        return len(self._nonsense.ids) if self._nonsense else 0

    @property
    def may_narrow(self) -> bool:
        """A box that lists rows for a nonsense word has yet to show that it does."""
        return not self.nonsense_rows or self.obedience is Obedience.OBEYED

    @property
    def obedience(self) -> Obedience:
        verdicts = [self.verdict(listing) for listing in self._trials]
        obeyed, ignored = verdicts.count(Obedience.OBEYED), verdicts.count(Obedience.IGNORED)
        if ignored >= IGNORED_AFTER * (1 + obeyed) and not self.rejects_nonsense:
            return Obedience.IGNORED
        return Obedience.OBEYED if obeyed and obeyed + self.rejects_nonsense > ignored + 1 else Obedience.UNKNOWN
