"""Which rows of its list a page says that it shows: "21-40 of 312", "第21-40条"."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..words import BOUNDARY, find_matches, tokenize
from .lines import LONGEST_LINE
from .totals import Strength, totals_in

_YEARS = range(1800, 2101)


class Span(NamedTuple):
    first: int
    last: int
    total: int | None

    @property
    def rows(self) -> int:
        return self.last - max(self.first - 1, 0)

    def fits(self, rows: int, size: int) -> bool:
        """`size` is that of a full page. Some sites count from 0, and some keep the earlier pages' rows in view."""
        counts_from_zero = self.first % 5 == 0 or self.first % max(size, 2) == 0
        return rows in (self.last - self.first + 1, self.last) or (counts_from_zero and rows == self.last - self.first)


def stated_span(lines: Iterable[str], number: int) -> Span | None:
    """Of the `number`th page of a list. Rival statements cancel out."""
    spans = [span for line in lines if len(line) <= LONGEST_LINE for span in _spans_in(line)]
    spans = [span for span in spans if span.first <= span.last and (span.first <= 1 or number != 1)]
    spans = [span for span in spans if span.total is not None] or spans
    return spans[0] if len({span[:2] for span in spans}) == 1 else None


def stated_pages(lines: Iterable[str]) -> int | None:
    """How many pages the list is said to have: "Page 1 of 12", "共12页". Rival statements cancel out."""
    counts = set()
    for words, numbers in (tokenize(line) for line in lines if len(line) <= LONGEST_LINE):
        matches = (match for match in (find_matches(words) if numbers else ()) if match.concept == "page_count")
        counts |= {numbers[max(at for at in numbers if match.start <= at < match.end)] for match in matches}
    return counts.pop() if len(counts) == 1 else None


def _spans_in(line: str) -> Iterator[Span]:
    if sum(map(str.isdecimal, line)) < 2:
        return
    words, numbers = tokenize(line)
    matches = find_matches(words) if len(numbers) > 1 else ()
    for span in (match for match in matches if match.concept == "span"):
        first, *_, last = (numbers[at] for at in range(span.start, span.end) if at in numbers)
        before = {match.concept for match in matches if match.end == span.start}
        after = {match.concept for match in matches if match.start == span.end}
        is_about_rows = "counted" in before | after or ("shown" in before and words[span.end] == BOUNDARY)
        if total := next((one for one in totals_in(line, 0) if one.strength is Strength.PAGED), None):
            yield Span(first, last, None if total.approximate else total.value)
        elif is_about_rows and first not in _YEARS:
            yield Span(first, last, None)
