"""Holds the reading of a result page to what the page says of itself, and to what its fellows were like."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from lxml.html import HtmlElement

from .extraction.application import Extraction
from .extraction.paging import NextPage
from .extraction.paging.addresses import page_after
from .extraction.paging.choosing import Chosen
from .extraction.paging.lists import ResultList
from .model import Outcome, Page, Record, Request, Response, Step, Verdict
from .model.purposes import NONSENSE
from .parser import Document
from .responses.endings import Endings
from .statements.lines import Lines
from .statements.spans import Span, stated_pages

CUT_SHORT = "a page was cut short, as by a server error, so records may be missing"
_UNREAD: dict[str, Any] = {"response": Response(Verdict.EMPTY), "records": (), "more": False, "next_request": None}


@dataclass(frozen=True)
class PageReading:
    """One list on one page, as it was read."""

    step: Step
    page: Page
    document: Document
    found: Extraction
    lines: Lines
    response: Response
    span: Span | None
    following: NextPage | None

    @property
    def rows(self) -> int:
        return len(self.found.records)

    @property
    def key(self) -> Hashable:
        return self.step.query, self.step.page


class Accounts:
    def __init__(self, form_page: Document) -> None:
        self._endings = Endings(form_page)
        self._sizes: dict[Hashable, tuple[int, int]] = {}  # by list: the rows of its pages, and up to which page
        self._size = 0  # of the latest page that had another after it
        self._second: Request | None = None  # for the second page of some list
        self._cut: list[PageReading] = []  # the first few, which further fellows may acquit

    def rows_due(self, reading: PageReading) -> int | None:
        """How many rows the page may well show, if that is more than were read."""
        total, span = reading.response.total, reading.span
        if span:
            due = 0 if self._fits(reading, span) else span.rows
        elif reading.following:
            due = self._size
        else:
            due = total if total and reading.step.number == 1 and (total <= 2 * reading.rows or not reading.rows) else 0
        return due if due > reading.rows else None

    def shortfall(self, reading: PageReading) -> list[str]:
        rows, span = reading.rows, reading.span
        if reading.page.hints.get("more"):
            return []  # scrolling shows a window on the list
        if span:
            # Some sites count the row that they fetch to see if a next page exists. A real loss shows in the total.
            counts_ahead = reading.following and span.total and rows == span.rows - 1
            stated = f"a page says that it shows rows {span.first:,} to {span.last:,}, and {rows:,} were read from it"
            return [] if counts_ahead or self._fits(reading, span) else [stated]
        if (pages := _unreached_pages(reading)) > 1:
            return [f"a page says that its list has {pages:,} pages, and no way to the second was found"]
        size, last = self._sizes.get(_list_of(reading), (0, 0))
        if reading.following and reading.response.total and rows < size and min(last, reading.step.number - 1) > 1:
            return [f"a page in the midst of the list gave {rows:,} rows, where those before it gave {size:,}"]
        return []

    def meets_total(self, reading: PageReading) -> bool:
        """Whether the list ends with this page, whose rows and those of the pages before it make up the total."""
        size, last = self._sizes.get(_list_of(reading), (0, 0))
        before = size * last if last == reading.step.number - 1 else 0
        return not reading.following and reading.response.total == before + reading.rows

    def is_cut(self, reading: PageReading) -> bool:
        response, found = reading.response, reading.found
        if reading.page.status >= 400 or reading.step.purpose == NONSENSE or found.own_page:
            return False
        is_silent = response.verdict is Verdict.EMPTY and not response.message and response.total is None
        if not is_silent and not (response.verdict is Verdict.RESULTS and found.records):
            return False
        is_odd = self._endings.is_odd(reading.document, reading.lines, found.elements, reading.key)
        return is_odd and not self._shows_end_of_list(reading)

    def salvage(self, reading: PageReading) -> tuple[tuple[Record, ...], Request | None]:
        """Of a page that is cut short: its whole rows, and the request for the next page if that can be told."""
        page, span, total, number = reading.page, reading.span, reading.response.total, reading.step.number
        records = tuple(reading.found.records[: reading.rows - self._ends_in_half_row(reading)])
        if reading.following:
            return records, reading.following.request
        if (span and span.last == total) or (number == 1 and total == reading.rows):
            return records, None
        request = page.request if page.request.method != "GET" else replace(page.request, url=page.url)
        return records, page_after(request, number, span.rows if span else self._size, self._second)

    def note(self, reading: PageReading) -> bool:
        """Learns from a page. Says whether an earlier one that was taken for cut no longer is."""
        is_cut = self.is_cut(reading)
        if reading.step.purpose == NONSENSE and not reading.rows:
            self._endings.note_empty(reading.document, reading.lines)
        elif reading.response.verdict is Verdict.RESULTS and reading.rows and not reading.found.own_page:
            self._endings.note(reading.document, reading.lines, reading.key, is_whole=not is_cut)
        if reading.following and not is_cut:
            self._note_size(reading, reading.following)
        before, self._cut = self._cut, list(filter(self.is_cut, self._cut))
        is_acquitted = len(self._cut) < len(before)
        self._cut = (self._cut + [reading] * is_cut)[:2]
        return is_acquitted

    def _note_size(self, reading: PageReading, following: NextPage) -> None:
        number, self._size = reading.step.number, reading.rows
        size, last = self._sizes.get(_list_of(reading), (reading.rows, 0))
        if size == reading.rows and last == number - 1:
            self._sizes[_list_of(reading)] = size, number
        elif size < reading.rows:
            self._sizes.pop(_list_of(reading), None)
        if number == 1:
            self._second = following.request

    def _fits(self, reading: PageReading, span: Span) -> bool:
        """A last page may be given the span of a full one."""
        total = span.total or reading.response.total
        if total and span.last > total:
            return span._replace(last=total).fits(reading.rows, span.rows)
        may_be_last = not reading.following and not total and reading.rows < span.rows and span.last % span.rows == 0
        return may_be_last or span.fits(reading.rows, self._size)

    def _shows_end_of_list(self, reading: PageReading) -> bool:
        """A page that breaks off after its pager, or after the last row that it announced, has lost no record."""
        found, span, following = reading.found, reading.span, reading.following
        if not found.elements:
            return False
        if following and _stands_after(following.element, found.elements[-1]):
            return True
        if span and span.fits(reading.rows, self._size):
            is_met = bool(following) or span.last == reading.response.total
        else:
            is_met = reading.step.number == 1 and reading.response.total == reading.rows
        return is_met and not self._ends_in_half_row(reading)

    def _ends_in_half_row(self, reading: PageReading) -> bool:
        if not reading.found.records:
            return False
        *others, last = reading.found.records
        usual = set.intersection(*(set(record.fields) for record in others)) if others else set()
        return not usual <= last.fields.keys() or self._endings.is_half(reading.document, reading.found.rows[-1])


def with_tabs(outcome: Outcome, reading: PageReading, chosen: Chosen) -> Outcome:
    """The outcome as that of one list among several."""
    step, is_initial = outcome.step, any(one.is_initial for one in chosen.levels)
    is_answered = outcome.verdict in (Verdict.RESULTS, Verdict.EMPTY) or (is_initial and not step.tab)
    if not is_answered and reading.response.verdict is not Verdict.RESULTS:
        return outcome
    is_said = reading.response.verdict is Verdict.EMPTY and bool(reading.response.message)
    if step.number == 1 and chosen.missing and not (step.via and (outcome.records or is_said) and not chosen.levels):
        return replace(outcome, **_UNREAD, unexplained=(f"the tab “{step.tab}” could not be found again",))
    if not chosen.levels or outcome.response.message == CUT_SHORT:
        return outcome
    own = chosen.levels[-1]
    if step.number == 1:
        outcome = replace(outcome, tabs=chosen.tabs(step.tab), unexplained=(*outcome.unexplained, *chosen.obstacles))
    if outcome.records:
        is_alone = step.page == 1 and not outcome.tabs and not own.nodes
        return outcome if is_alone else replace(outcome, response=_with_own_total(outcome.response, reading, own))
    is_empty = outcome.verdict is Verdict.EMPTY if is_initial else is_said and bool(own.nodes)
    if own.count or (chosen.unopened is not None and not is_empty):
        cause = "could not be read" if own.is_open or own.request or reading.page.rendered else "needs a browser"
        outcome = replace(outcome, unexplained=(*outcome.unexplained, f"the tab “{own.name}” {cause}"))
    elif not (outcome.tabs or step.tab):
        return outcome
    return replace(outcome, **_UNREAD)


def _with_own_total(response: Response, reading: PageReading, own: ResultList) -> Response:
    """A figure outside the list, unlike one in its caption or in its pager, may be the sum of all the lists."""
    if own.is_teaser:
        return Response(response.verdict, reading.rows)
    if reading.span or response.approximate:
        return response
    if own.count is not None:
        return replace(response, total=min(own.count, response.total or own.count))
    return response if own.states_total else replace(response, total=None)


def _unreached_pages(reading: PageReading) -> int:
    """Of a list that seems to have one. Where a total is stated, that shows what is missing."""
    if reading.following or reading.step.number > 1 or reading.found.own_page or reading.response.total is not None:
        return 0
    return stated_pages(reading.lines.nearest) or 0


def _list_of(reading: PageReading) -> Hashable:
    """A learned request may give larger pages than the browser does."""
    return reading.step.query, reading.step.tab, reading.page.rendered, "next" in reading.page.hints


def _stands_after(pager: HtmlElement, row: HtmlElement) -> bool:
    """The pager itself, or its copy under the list."""
    href = pager.get("href")
    return any(one is pager or (href and one.get("href") == href) for one in row.xpath(f"following::{pager.tag!s}"))
