"""How many records a page says that it shows, read before any list has been chosen."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from lxml.html import HtmlElement

from ...html.text import text_of
from ...statements.lines import read_lines
from ...statements.spans import Span, stated_pages, stated_span
from ...statements.totals import Strength, totals_in
from ...words import says, vocabulary

LONGEST_STATEMENT = 160  # characters
MOST_REPEATS = 3  # a statement stands above and below its list; a line that comes more often is a record's own
SLACK = 0.15  # by which a list may be longer or shorter than is stated, for a heading or an advertisement within it


class Stated:
    def __init__(self, root: HtmlElement) -> None:
        lines = [line for line in read_lines(root).before if len(line) <= LONGEST_STATEMENT]
        forms = {line: form for line in lines if (form := re.sub(r"\d+", "0", line)) != line or "0" in line}
        repeats = Counter(forms[line] for line in lines if line in forms)
        self._lines = [line for line, form in forms.items() if repeats[form] <= MOST_REPEATS]
        self._is_total: dict[int, bool] = {}

    @cached_property
    def span(self) -> Span | None:
        """A last page may be given the span of a full one."""
        span = stated_span((line for line in self._lines if re.search(r"\d\D{1,12}\d", line)), 0)
        return span._replace(last=min(span.last, span.total or span.last)) if span else None

    def agrees_with(self, count: int) -> bool:
        if self.span:
            return self.span.fits(count, count) or count == self.span.total  # a script may do the paging
        if count not in self._is_total:
            totals = (total for line in self._lines if str(count) in line for total in totals_in(line, count))
            self._is_total[count] = any(total.value == count and total.strength > Strength.BARE for total in totals)
        return self._is_total[count]

    def is_among(self, texts: Collection[str]) -> bool:
        """Whether one of the texts says how many records were found."""
        lines = (line for line in self._lines if line in texts)
        return any(total.strength >= Strength.FOUND for line in lines for total in totals_in(line, 0))

    def rules_out(self, count: int) -> bool:
        span = self.span
        return span is not None and not self.agrees_with(count) and abs(count - span.rows) > max(1, SLACK * span.rows)


def is_about_the_list(element: HtmlElement) -> bool:
    """Whether it counts a list's records or turns its pages, and leads nowhere else."""
    text, links = text_of(element), [text_of(link) for link in element.iter("a")]
    if len(text) > LONGEST_STATEMENT or not all(map(_turns_pages, links)):
        return False
    if any(says(link, "next", "previous") for link in links):
        return True
    is_total = any(total.strength > Strength.BARE for total in totals_in(text, 0))
    return is_total or bool(stated_pages([text]) or stated_span([text], 0))


def _turns_pages(link: str) -> bool:
    words = re.findall(r"[^\W\d]+", link.lower())
    return vocabulary.PAGER_WORDS.issuperset(words) and not re.search(r"\d{5}|\d\D+\d", link)
