"""The number of matches that a page states. A wrong total is worse than none, so rival figures cancel out."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ..words import BOUNDARY, NUMBER, PhraseMatch, find_matches, tokenize

_NOT_COUNTS = ("other_number", "cap", "min_length", "span")
_REACH = 3  # words between a number and the word that explains it


class Strength(IntEnum):
    BARE = 1  # "57 films"
    COUNTED = 2  # "57 results"
    FOUND = 3  # "found 57 films", "57 in all"
    PAGED = 4  # "1-10 of 57"


class Total(NamedTuple):
    value: int
    strength: Strength
    approximate: bool


def best_total(totals: Iterable[Total]) -> Total | None:
    """A figure such as "more than 50" gives way to an exact count beyond it."""
    ranked = sorted(totals, key=lambda total: -total.strength)
    exact = max((one.value for one in ranked if not one.approximate and one.strength > Strength.BARE), default=0)
    ranked = [one for one in ranked if not (one.approximate and one.value < exact)]
    rivals = {total.value for total in ranked if total.strength == ranked[0].strength}
    return ranked[0] if len(rivals) == 1 else None


def totals_in(line: str, rows: int) -> list[Total]:
    words, numbers = tokenize(line)
    totals = []
    for at, strength, approximate, part in _readings(words):
        value = numbers[at]
        if part is not None and numbers[part] > value and not approximate:
            continue
        if part == at and value == rows:
            continue  # "found 10 of 380" over 10 rows may mean either figure
        if strength is Strength.FOUND and part is not None and part != at and numbers[part] != rows:
            continue  # "3 of 12" counts pages or steps, unless 3 rows are shown
        if strength is Strength.BARE and 1800 <= value <= 2100 and str(value) in line and value != rows:
            continue  # a year
        totals.append(Total(value, strength, approximate))
    return _without_whole(totals, rows)


def _without_whole(totals: list[Total], rows: int) -> list[Total]:
    """In "12 results (380 in all)" the second figure is the size of the collection, or else 12 that of the page."""
    if [total.strength for total in totals] == [Strength.COUNTED, Strength.FOUND]:
        return totals[:1] if totals[0].value != rows or rows == 0 else []
    return totals


@lru_cache(maxsize=1024)
def _readings(words: tuple[str, ...]) -> tuple[tuple[int, Strength, bool, int | None], ...]:
    """For each number that may be a total: its position, strength, vagueness, and the position of the part shown."""
    return tuple(_Sentence(words).readings())


class _Sentence:
    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        matches = find_matches(words)
        page_counts = {
            match.end - 1 for match in matches if match.concept == "other_number" and match.end - match.start > 3
        }
        # In "page 1 of 6 - 57 entries" the dash joins nothing.
        self.matches = [match for match in matches if match.concept != "span" or match.start not in page_counts]
        self.matches = [match for match in self.matches if not self._borrows_words(match)]

    def _borrows_words(self, match: PhraseMatch) -> bool:
        """In "20 per page, 57 total" the words "per page" stand beside both numbers, and 57 has a word of its own."""
        own = set(range(match.start, match.end))
        numbers = {at for at in own if self.words[at] == NUMBER}
        if match.concept != "other_number" or len(numbers) != 1:
            return False
        others = (set(range(one.start, one.end)) for one in self.matches if one.concept == match.concept)
        is_shared = any(other & own and not other & numbers for other in others)
        return is_shared and any(self._before(at, "total") or self._after(at, "found", reach=0) for at in numbers)

    def readings(self) -> Iterator[tuple[int, Strength, bool, int | None]]:
        for at, word in enumerate(self.words):
            if word != NUMBER:
                continue
            part = self._part_before(at)
            if strength := self._strength(at, part):
                yield at, strength, self._is_vague(at), at if part is None and self._is_part(at) else part

    def _strength(self, at: int, part: int | None) -> Strength | None:
        if self._within(at, *_NOT_COUNTS) or self.words[at + 1] == "/":
            return None
        if part is not None:
            return self._strength_of_whole(part)
        if self._is_part(at):
            return Strength.FOUND if self._counts_matches(at) else None
        is_counted = self._after(at, "counted", reach=1) is not None
        if self._after(at, "found") is not None or self._is_after_total(at):
            return Strength.FOUND
        if self._before(at, "shown") is not None or self._is_shown_after(at):
            return None  # "showing 20 results" may be one page of them
        if is_counted or (self._before(at, "counted") == 1 and self.words[at + 1] == BOUNDARY):
            return Strength.COUNTED
        return Strength.BARE if self._stands_alone(at) else None

    def _is_after_total(self, at: int) -> bool:
        """One character may only end another word, as in a facet's "安全 23". Then nothing says what is counted."""
        start = self._before(at, "total")
        if start != at - 1 or self.words[start].isascii() or self.words[at + 1] != BOUNDARY:
            return start is not None
        return (
            len(self.words[start]) > 1
            or self.words[start - 1] in (BOUNDARY, NUMBER)
            or self._within(start - 1, "counted", "of", "other_number")
        )

    def _is_shown_after(self, at: int) -> bool:
        """As in "20 results shown", and not in "57 results, showing page 2"."""
        start = self._after(at, "shown")
        ends = [match.end for match in self.matches if match.concept == "shown" and match.start == start]
        return bool(ends) and not any(self._within(max(ends) + step, "other_number") for step in (0, 1))

    def _strength_of_whole(self, part: int) -> Strength | None:
        if self._within(part, "span", "cap"):
            return Strength.PAGED
        if self._within(part, "other_number"):
            return None
        return None if self._counts_matches(part) else Strength.FOUND

    def _part_before(self, at: int) -> int | None:
        """The position of the 10 in "10 of 57", in "1-10 results of about 57" and in "1-10 (57 in all)"."""
        start = self._before(at, "of")
        if start is None:
            start = at if self._after(at, "found", reach=1) is not None else 0
        earlier = (part for part in range(start - 1, max(start - 6, 0), -1) if self.words[part] == NUMBER)
        part = next(earlier, None)
        if part is None or BOUNDARY in self.words[part:start]:
            return None
        if start == at or self._before(at, "total") == start:
            return part if self._within(part, "span") else None
        is_page = self._within(part, "other_number") and self._after(at, "counted", reach=0) is not None
        return None if is_page else part

    def _is_part(self, at: int) -> bool:
        return any(word == NUMBER and self._part_before(later) == at for later, word in enumerate(self.words))

    def _counts_matches(self, part: int) -> bool:
        """As in "12 of 380 records match", as against "showing 12 of 380 matches"."""
        if any(match.concept == "shown" for match in self.matches):
            return False
        verbs = {match[1:] for match in self.matches if match.concept == "found" and match.start > part + 3}
        fillers = {match[1:] for match in self.matches if match.concept == "filler"}
        return bool(verbs - fillers) or self._before(part, "total") is not None

    def _stands_alone(self, at: int) -> bool:
        if self._within(at + 1, "next", "previous"):  # the number of the last page, before its dead links
            return False
        rest = self.words[at + 1 : self.words.index(BOUNDARY, at)]
        return self.words[at - 1] == BOUNDARY and 1 <= len(rest) <= _REACH + 1 and all(map(str.isalpha, rest))

    def _is_vague(self, at: int) -> bool:
        is_hedged = any(match.concept == "about" and match.end == at for match in self.matches)
        return is_hedged or self.words[at + 1] == "+" or self._after(at, "or_more", 1) is not None

    def _within(self, at: int, *wanted: str) -> bool:
        return any(match.concept in wanted and match.start <= at < match.end for match in self.matches)

    def _before(self, at: int, concept: str) -> int | None:
        """Where the concept starts, if nothing but small words stands between it and the number."""
        while True:
            ending = [match for match in self.matches if match.end == at]
            if starts := [match.start for match in ending if match.concept == concept]:
                return min(starts)
            skipped = [match.start for match in ending if match.concept in ("filler", "about")]
            if not skipped:
                return None
            at = min(skipped)

    def _after(self, at: int, concept: str, reach: int = _REACH) -> int | None:
        for start in range(at + 1, at + reach + 2):
            if self.words[start] in (BOUNDARY, NUMBER):
                break
            if any(match.concept == concept and match.start == start for match in self.matches):
                return start
        return None
