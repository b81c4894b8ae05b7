"""The pages of one query, through all its tabs, and how they ended."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import islice

from ...model import Outcome, Query, Record, Step, Tab, Verdict
from ...model.purposes import CHECK, RECOUNT, REREAD, REREADINGS, SIDE_LOOK, STEP_BACK
from .churn import Totals
from .sidelines import Sidelines
from .tabs import TabQueue

SUSPECT_SHARE = 0.72  # of a cap that may vary, or that was only announced: a list this long may have been cut
BARREN_PAGES = 4  # a pager that serves this many pages of old rows is going round in circles
MAX_PAGES = 100_000  # of one query
MAX_TABS = 2000  # a chain of periods may have no end
FAR_END = 3  # rows
FEWEST_JOINTS = 3
TABS_SUSPECTED = 4
STEPS_BACK = 8  # pages, to find where the rows stood before they shifted
CATCH_UPS = 3  # readings from the head of a list that keeps growing
SPARSE = 10  # records: a shorter list, as of a narrow scope, may well have none in some other volumes
FLAWS_KEPT = 20  # pages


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
        self._far_ends: list[tuple[int, list[str]]] = []  # of each tab that has ended, with its length
        self.pages = 0
        self.rows = 0
        self.fullest_page = 0  # rows
        self.new = 0  # records that no other query had brought
        self.novelty = 1.0  # share of new records on the latest pages
        self.twins = 0  # rows that the site itself lists twice, side by side
        self.is_unstable = False  # rows came back on a later page, so others were probably skipped
        self.is_shifted = False  # rows moved up past the page being read, and were not found again
        self.total: int | None = None
        self.totals = Totals()  # of the tab being read
        self.rough_total: int | None = None
        self.recounts = 0
        self.known_at_count = 0  # of its slice's records, when it last stated a total
        self.truncated = False  # the site says so
        self.was_cut = False  # all the evidence says so
        self.ending: Ending | None = None
        self.verdict: Verdict | None = None  # of the latest answer
        self.message = ""
        self.doubts = 0  # answers without rows to the page that comes next
        self.flaws: dict[int, tuple[Step, tuple[str, ...]]] = {}  # by page: what its reading left unexplained
        self._step = Step(self.query, purpose=self.purpose)
        self._again: list[Step] = []  # pages to read again, before any other
        self._trail: deque[tuple[Step, int | None]] = deque(maxlen=STEPS_BACK)  # pages read, with their totals
        self._behind: list[tuple[Step, int | None]] = []  # those of them that a shift may have reached
        self._tabs, self._sidelines = TabQueue(), Sidelines()
        self._tab_ids = self.ids  # the same, until a second tab begins
        self._longest_tab = 0
        self._page_marks: set[int] = set()
        self._previous: list[str] = []
        self._barren = 0
        self._overlaps: Counter[int] = Counter()  # pages that opened with the last rows of the one before, by how many

    @property
    def is_open(self) -> bool:
        return self.ending is None or self.is_rereading

    @property
    def is_rereading(self) -> bool:
        return bool(self._again)

    @property
    def failed(self) -> bool:
        return self.ending is Ending.NO_ROWS and self.verdict is not Verdict.EMPTY

    @property
    def is_short_of_total(self) -> bool:
        """A rough total may overstate by half."""
        return (self.total or (self.rough_total or 0) / 1.5) > self.rows

    @property
    def length(self) -> int:
        """What a cap would limit: the rows of one tab."""
        return self._longest_tab if self._tabs else len(self.ids)

    @property
    def far_ends(self) -> list[list[str]]:
        """The last rows of the longest tabs, which a cap would cut first. Each has the very last first."""
        return [rows for _, rows in sorted(self._far_ends, key=lambda end: -end[0])[:TABS_SUSPECTED]]

    @property
    def is_by_initials(self) -> bool:
        """With no tab for figures or other signs."""
        return self._tabs.are_initials

    @property
    def last_rows(self) -> int:
        return len(self._previous)

    def next_step(self) -> Step:
        return self._again[0] if self._again else replace(self._step, attempt=self.doubts)

    def retry_flawed(self) -> None:
        self._again += [replace(step, purpose=REREAD) for page, (step, _) in self.flaws.items() if page]

    def observe(self, outcome: Outcome, new: int) -> None:
        self.busy = False
        if outcome.step.purpose == SIDE_LOOK:
            self._judge_sideline(outcome, new)
            return
        if outcome.step.purpose in REREADINGS:
            self._reread(outcome, new)
            return
        if outcome.step.page == 1 and (self.pages or self._tabs):
            if not (outcome.records or outcome.tabs):
                return
            self._restart()
        response, asked = outcome.response, self._step if self._step.page == outcome.step.page else outcome.step
        self.verdict, self.message = response.verdict, response.message or self.message
        self._tabs.add(outcome.tabs)
        self._note_flaws(asked, (*outcome.unexplained, *self._note_sidelines(asked, outcome)))
        change = self._note_total(outcome) if outcome.records or not self.pages else 0
        if outcome.records:
            self._add_page(outcome, new, change)
            self._follow_shift(asked, outcome.response.total, change)
        elif outcome.more and outcome.unexplained:  # nothing of it could be read, but the way on is known
            self._go_past(outcome)
        elif self._tabs and asked.number == 1 and response.verdict is Verdict.EMPTY:
            self.ending, self.doubts = Ending.LAST_PAGE, 0
            self.totals.note(0)
        else:
            self.ending = Ending.NO_ROWS
            self.doubts += 1
        if self.ending and not self.failed:
            self._end_tab(outcome.step)

    def _note_flaws(self, step: Step, unexplained: tuple[str, ...]) -> None:
        self.flaws.pop(step.page, None)
        if unexplained and len(self.flaws) < FLAWS_KEPT:
            self.flaws[step.page] = step, unexplained
        elif unexplained:  # too many to be read again one by one
            self.flaws[0] = step, unexplained

    def _note_total(self, outcome: Outcome) -> int:
        """Gives how far it moved."""
        response = outcome.response
        self.truncated |= response.truncated
        if response.approximate:
            self.rough_total = self.rough_total if self._tabs or response.total is None else response.total
            return 0
        change = self.totals.note(response.total)
        self.total = None if self._tabs else self.totals.believed
        return change

    def _add_page(self, outcome: Outcome, new: int, change: int) -> None:
        records = self._unseen(outcome.records) if outcome.cumulative else outcome.records
        ids = [record.id for record in records]
        mark = hash(frozenset(ids))
        self.doubts = 0
        if not ids or (mark in self._page_marks and change <= 0):
            self.ending = Ending.REPEATED
            return
        before = len(self._tab_ids)
        self.rows += len(ids) - self._count_repeats(records, ids, change)
        # One such row may be a tie that changed places, unless every page opens with some.
        is_habit = self._overlaps.total() >= max(self.pages, 1 if outcome.more else FEWEST_JOINTS)
        self.is_unstable |= 1 in self._overlaps and not is_habit
        self._take(ids)
        self._page_marks.add(mark)
        self._previous, self.fullest_page = ids, max(self.fullest_page, len(ids))
        self._barren = 0 if len(self._tab_ids) > before else self._barren + 1
        self.novelty = (new / len(ids) + self.novelty / 2) / 1.5 if self.pages else new / len(ids)
        self.pages, self.new = self.pages + 1, self.new + new
        if self.pages == 1:
            self.first_page, self.readings = frozenset(ids), self.readings + 1
        self._go_past(outcome)

    def _take(self, ids: list[str]) -> None:
        self.ids.update(taken := dict.fromkeys(ids))
        self._tab_ids.update(taken)
        self._longest_tab = max(self._longest_tab, len(self._tab_ids))

    def _go_past(self, outcome: Outcome) -> None:
        step, self.doubts = outcome.step, 0
        self._step = Step(self.query, step.page + 1, self.purpose, via=outcome.next_request)
        self._step = replace(self._step, tab=step.tab, pages_before=step.pages_before)
        self._barren += not outcome.records
        if self._barren >= BARREN_PAGES:
            self.ending = Ending.REPEATED
        elif self.pages >= MAX_PAGES and outcome.more:
            self.ending, self.truncated = Ending.LAST_PAGE, True
            self.message = f"its pager goes on past the limit of {MAX_PAGES:,} pages"
        else:
            self.ending = None if outcome.more else Ending.LAST_PAGE

    def _unseen(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if record.id not in self._tab_ids]

    def _count_repeats(self, records: Sequence[Record], ids: list[str], change: int) -> int:
        """Gives the number of rows that the total does not count again."""
        if len(set(ids)) < len(ids):
            self.twins += len(ids) - len({(record.id, *record.fields.items()) for record in records})
        old = [record_id for record_id in ids if record_id in self._tab_ids]
        if self.twins and old and set(old) == {ids[0]} == set(self._previous[-1:]):  # twins on two pages
            self.twins += 1
            return 0
        if len(old) <= change:  # records added on earlier pages have pushed these down
            return len(old)
        # A page that opens with the previous one's tail overlaps it, and skips nothing.
        overlaps = old == ids[: len(old)] == self._previous[-len(old) :]
        self._overlaps.update([len(old)] if old and overlaps else [])
        self.is_unstable |= bool(old) and not overlaps
        return 0

    def _end_tab(self, last: Step) -> None:
        tail = [*reversed(self._previous), *islice(reversed(self.ids), FAR_END)]
        self._far_ends += [(len(self._tab_ids), list(dict.fromkeys(tail))[:FAR_END])] if self._tab_ids else []
        self._trail.clear()
        if self._tabs:
            self._note_lack()
            self._begin_tab(last.page)
        else:
            self._catch_up()
        self._look_aside(last.page)

    def _note_sidelines(self, step: Step, outcome: Outcome) -> list[str]:
        unread = filter(self._tabs.is_new, outcome.sidelines)
        source = step.tab if step.is_on_sideline else ""
        return self._sidelines.note(unread, source, has_records=bool(outcome.records)) if step.number == 1 else []

    def _look_aside(self, last_page: int) -> None:
        """Once the list looks whole. Beyond one that is cut short, any narrower list would seem to lead."""
        is_whole = self.ending and not (self.truncated or self.is_short_of_total or self.is_unstable)
        if is_whole and self.purpose != CHECK and (tab := self._sidelines.to_try()):
            self._again.append(self._opening(tab, last_page, SIDE_LOOK))

    def _judge_sideline(self, outcome: Outcome, new: int) -> None:
        step, ids = outcome.step, {record.id for record in outcome.records}
        self._again, self.new = [one for one in self._again if one.purpose != SIDE_LOOK], self.new + new
        leads_on = not ids <= self.ids.keys()
        is_telling = bool(ids) or len(self.ids) >= SPARSE
        narrows = bool(ids) and ids != self.first_page
        self._sidelines.judge(step.tab, leads_on=leads_on, narrows=narrows, is_telling=is_telling)
        if leads_on:
            if not self._tabs:
                self._note_lack()
            self._begin_tab(step.pages_before)
        self._look_aside(step.pages_before)

    def _opening(self, tab: Tab, last_page: int, purpose: str) -> Step:
        return Step(self.query, last_page + 1, purpose, via=tab.request, tab=tab.name, pages_before=last_page)

    def _note_lack(self) -> None:
        stated = self.totals.believed
        self._tabs.lacks.append(None if stated is None else max(stated - len(self._tab_ids), 0))

    def _begin_tab(self, last_page: int) -> None:
        """Or, after the last, sums them up."""
        self._tabs.add(self._sidelines.take())
        if len(self._tabs.lacks) >= MAX_TABS:
            self.truncated, self.message = True, f"it goes on past the limit of {MAX_TABS:,} further lists"
        elif tab := self._tabs.begin_next():
            self._tab_ids, self.totals = {}, Totals()
            self._step = self._opening(tab, last_page, self.purpose)
            self.ending, self.doubts, self._barren = None, 0, 0
            self._page_marks.clear()
            return
        # Tabs may overlap, so their totals cannot simply be added.
        self.rows, lacking = len(self.ids), sum(filter(None, self._tabs.lacks))
        self.total = None if None in self._tabs.lacks else self.rows + lacking
        self.truncated |= bool(lacking) and self.total is None

    def _follow_shift(self, step: Step, total: int | None, change: int) -> None:
        """A record that leaves an earlier page pulls the rest up, and the first rows of this page are passed over."""
        if change < 0 and self._trail:
            self._behind = list(self._trail)
            self._step_back()
        self._trail.append((step, total))

    def _step_back(self) -> None:
        self._again.insert(0, replace(self._behind[-1][0], purpose=STEP_BACK))

    def _catch_up(self) -> None:
        """Records that were added on pages already read are sought from the head of the list."""
        if self._lacks_added and self.recounts < CATCH_UPS and not any(one.purpose == RECOUNT for one in self._again):
            self._again.append(Step(self.query, purpose=RECOUNT))

    @property
    def _lacks_added(self) -> bool:
        return self.ending is not None and 0 < (self.total or 0) - self.rows <= self.totals.risen

    def _reread(self, outcome: Outcome, new: int) -> None:
        step, ids = outcome.step, [record.id for record in outcome.records]
        self._again = [one for one in self._again if (one.page, one.purpose) != (step.page, step.purpose)]
        joins_up = bool(ids) and (step.number == 1 or ids[0] in self.ids)
        if step.purpose == RECOUNT:
            self._recount(outcome)
        elif step.purpose == STEP_BACK and self._behind:
            self._join_up(outcome, joins_up)
        elif ids and step.page in self.flaws:
            self._note_flaws(self.flaws[step.page][0], outcome.unexplained)
            if step.page + 1 == self._step.page and outcome.more:
                self._go_past(outcome)
        if self.ending or step.purpose != RECOUNT:  # or the pages still to come would seem to repeat these
            self.rows, self.new = self.rows + len(set(ids) - self.ids.keys()), self.new + new
            self._take(ids)
        if step.purpose == RECOUNT and outcome.more and (self._lacks_added or (new and self.totals.risen)):
            self._again.append(Step(self.query, step.page + 1, RECOUNT, via=outcome.next_request))

    def _recount(self, outcome: Outcome) -> None:
        self.recounts += outcome.step.page == 1
        if outcome.has_matches and not self._tabs:
            self._note_total(outcome)

    def _join_up(self, outcome: Outcome, joins_up: bool) -> None:
        _, stated_then = self._behind.pop()
        if outcome.records and outcome.response.total == stated_then:
            self.totals.disbelieve()
            self.total = None if self._tabs else self.totals.believed
        elif outcome.records and not joins_up and self._behind:
            self._step_back()
        else:
            self.is_shifted |= not joins_up
