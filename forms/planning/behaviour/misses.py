"""The known records that a query should have listed, and did not. They test what is believed of a box."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto

from ....lvs.terms import is_cjk
from ...model import Verdict
from ..facts import Listing
from .caps import is_round

FEWEST_DUE = 3  # known records that hold a term, for its list to tell anything
LISTED_SHARE = 0.4  # of them: a site that matches otherwise still lists some, for their other words
FAILURES = 3  # terms, and as many more as have passed
LOST_TERMS = 3  # and one more for each character, since common short words may be stop words


class WordPart(Enum):
    """Which part of a word a term is."""

    WHOLE = auto()
    START = auto()
    INSIDE = auto()


def part_of(term: str, text: str) -> WordPart | None:
    """The one that most boxes would find."""
    if term not in text:
        return None
    if not re.search(opening := rf"(?<![^\W_]){re.escape(term)}", text):
        return WordPart.INSIDE
    return WordPart.WHOLE if re.search(rf"{opening}(?![^\W_])", text) else WordPart.START


def is_telling(term: str) -> bool:
    """Whether its absence from a list counts against the query. A site may drop any short word."""
    return len(term) > 3 or is_cjk(term)


def seems_uncut(listing: Listing) -> bool:
    is_cut = listing.truncated or listing.failed or listing.is_short_of_total or is_round(listing.rows)
    return not (listing.is_open or listing.is_unstable or is_cut)


class Misses:
    def __init__(self) -> None:
        self._balance: Counter[WordPart] = Counter()  # terms that failed there, less those that passed
        self._lost: Counter[int] = Counter()  # by length: terms that found nothing at all
        self._longest = 0  # of the lists

    def note(self, term: str, listing: Listing, texts: dict[str, str]) -> None:
        """`texts` are what the box searches in some known records, by their ids."""
        parts = {key: part_of(term, text) for key, text in texts.items()}
        if listing.verdict is Verdict.EMPTY and not listing.pages:
            is_no_word = len(term) == 1 or not is_cjk(term)  # most Chinese words are short
            self._lost[len(term)] += is_no_word and any(parts.values())
        self._longest = max(self._longest, listing.rows)
        may_be_cut = listing.rows == self._longest > 0  # a cap need not be round
        if is_cjk(term) or may_be_cut or (len(term) < 4 and not listing.pages):
            return
        for part in (WordPart.START, WordPart.INSIDE):
            if len(due := [key for key in parts if parts[key] is part]) >= FEWEST_DUE:
                self._balance[part] += 1 if _lacks_most(listing, due) else -1

    def rule_out(self, part: WordPart) -> bool:
        return self._balance[part] >= FAILURES

    def rule_out_length(self, length: int) -> bool:
        return self._lost[length] >= LOST_TERMS + length


def drops_last_words(words: Sequence[str], listing: Listing, texts: dict[str, str]) -> bool:
    """Whether a query for any of many words was read only up to some length."""

    def due(some: Sequence[str]) -> set[str]:
        return {key for key, text in texts.items() if any(part_of(word, text) is WordPart.WHOLE for word in some)}

    unmatched = due([*filter(is_telling, words[len(words) // 2 :])]) - due(words[: len(words) // 3])
    return len(unmatched) >= FEWEST_DUE and _lacks_most(listing, unmatched) and bool(listing.pages)


def _lacks_most(listing: Listing, due: Collection[str]) -> bool:
    return sum(key in listing.ids for key in due) < LISTED_SHARE * len(due)
