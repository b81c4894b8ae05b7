"""The pages of one query, and how they ended."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

from ..outcome import Outcome, Record, Tab, Verdict
from ..query import Query, Step

BARREN_PAGES = 4  # a pager that serves this many pages of old rows is going round in circles
MAX_PAGES = 100_000  # of one query


class Ending(Enum):
    LAST_PAGE = auto()
    REPEATED = auto()  # a further page was an earlier one again
    NO_ROWS = auto()  # the verdict says why


class Listing:
    def __init__(self, step: Step) -> None:
        self.query: Query = step.query
        self.purpose = step.purpose
        self.busy = False  # a request for it is under way
        self.readings = 0
        self._restart()

    def _restart(self) -> None:
        self.ids: dict[str, None] = {}  # in the site's order
        self.first_page: frozenset[str] = frozenset()
        self.pages = 0
        self.rows = 0
        self.new = 0  # records that no other query had brought
        self.novelty = 1.0  # share of new records on the latest pages
        self.twins = 0  # rows that the site itself lists twice, side by side
        self.is_unstable = False  # rows came back on a later page, so others were probably skipped
        self.total: int | None = None
        self.rough_total: int | None = None
        self.truncated = False  # the site says so
        self.was_cut = False  # all the evidence says so
        self.ending: Ending | None = None
        self.verdict: Verdict | None = None  # of the latest answer
        self.message = ""
        self.doubts = 0  # answers without rows to the page that comes next
        self.unexplained: dict[str, None] = {}  # of its pages' readings
        self._tabs: dict[str, Tab | None] = {}  # None once begun
        self._before_tab: frozenset[str] = frozenset()  # the records of its earlier tabs
        self._step = Step(self.query, purpose=self.purpose)
        self._page_marks: set[int] = set()
        self._previous: list[str] = []
        self._barren = 0

    @property
    def is_open(self) -> bool:
        return self.ending is None

    @property
    def failed(self) -> bool:
        return self.ending is Ending.NO_ROWS and self.verdict is not Verdict.EMPTY

    @property
    def is_short_of_total(self) -> bool:
        """A rough total may overstate by half."""
        return (self.total or (self.rough_total or 0) / 1.5) > self.rows

    @property
    def last_rows(self) -> int:
        return len(self._previous)

    def next_step(self) -> Step:
        return Step(self.query, self._step.page, self.purpose, self.doubts, self._step.via, tab=self._step.tab)

    def observe(self, outcome: Outcome, new: int) -> None:
        self.busy = False
        if outcome.step.page == 1 and self.pages:
            if not outcome.records:
                return
            self._restart()
        response = outcome.response
        self.verdict, self.message = response.verdict, response.message or self.message
        self.unexplained |= dict.fromkeys(outcome.unexplained)
        self._tabs = {tab.name: tab for tab in outcome.tabs} | self._tabs
        if outcome.records or not self.pages:
            self._note_total(response.total, response.approximate)
            self.truncated |= response.truncated
        if outcome.records:
            self._add_page(outcome, new)
        else:
            self.ending = Ending.NO_ROWS
            self.doubts += 1
        if self.ending and not self.failed:
            self._turn_to_next_tab(outcome.step)

    def _turn_to_next_tab(self, last: Step) -> None:
        if tab := next(filter(None, self._tabs.values()), None):
            self._tabs[tab.name], self._before_tab = None, frozenset(self.ids)
            self._step = Step(self.query, last.page + 1, via=tab.request, tab=tab.name)
            self.ending, self.doubts, self._barren = None, 0, 0
            self._page_marks.clear()

    def _note_total(self, total: int | None, approximate: bool) -> None:
        if self._tabs:  # each tab states its own, and they may overlap
            return
        if total is not None and approximate:
            self.rough_total = total
        elif total is not None:
            self.total = max(total, self.total or 0)

    def _add_page(self, outcome: Outcome, new: int) -> None:
        records = self._unseen(outcome.records) if outcome.cumulative else outcome.records
        ids = [record.id for record in records]
        mark = hash(frozenset(ids))
        self.doubts = 0
        if not ids or mark in self._page_marks:
            self.ending = Ending.REPEATED
            return
        before = len(self.ids)
        self._count_repeats(records, ids)
        self.ids.update(dict.fromkeys(ids))
        self._page_marks.add(mark)
        self._previous = ids
        self._barren = 0 if len(self.ids) > before else self._barren + 1
        self.novelty = (new / len(ids) + self.novelty / 2) / 1.5 if self.pages else new / len(ids)
        self.pages, self.rows, self.new = self.pages + 1, self.rows + len(ids), self.new + new
        if self.pages == 1:
            self.first_page, self.readings = frozenset(ids), self.readings + 1
        self._step = Step(self.query, outcome.step.page + 1, via=outcome.next_request, tab=outcome.step.tab)
        if self._barren >= BARREN_PAGES:
            self.ending = Ending.REPEATED
        elif self.pages >= MAX_PAGES and outcome.more:
            self.ending, self.truncated = Ending.LAST_PAGE, True
            self.message = f"its pager goes on past the limit of {MAX_PAGES:,} pages"
        else:
            self.ending = None if outcome.more else Ending.LAST_PAGE

    def _unseen(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if record.id not in self.ids]

    def _count_repeats(self, records: Sequence[Record], ids: list[str]) -> None:
        if len(set(ids)) < len(ids):
            self.twins += len(ids) - len({(record.id, *record.fields.items()) for record in records})
        old = [record_id for record_id in ids if record_id in self.ids and record_id not in self._before_tab]
        # A page that opens with the previous one's tail overlaps it, and skips nothing.
        overlaps = len(old) > 1 and old == ids[: len(old)] == self._previous[-len(old) :]
        self.is_unstable |= bool(old) and not overlaps
