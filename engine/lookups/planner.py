"""A look-up's planner. The queue is in the store, and only the rows under way are in memory."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial

from ...forms.lookups.caps import doubt_longest
from ...forms.lookups.habits import Habits
from ...forms.lookups.row import inquire
from ...forms.lookups.ruling import Errand, RowResult, Ruling, failed
from ...forms.lookups.vouching import Vouching, vouch
from ...forms.model import FAULTS, Basis, Coverage, Gap, Outcome, Plan, Step, describe
from ..base.wording import counted
from ..store.lookups import Lookup, Lookups
from .errands import Controls, RunningErrand, is_control
from .waiting import EmptyAnswers

MOST_FAULTS = 50  # rows in a row, after which the site is left in peace
WITNESSES = 3  # queries that have found records, for a canary


class Matched(Set[str]):
    """The ids of the records that some row has found, as the store has them."""

    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    def __contains__(self, key: object) -> bool:
        return self._lookups.is_matched(str(key))

    def __len__(self) -> int:
        return self._lookups.matched

    def __iter__(self) -> Iterator[str]:
        return iter(self._lookups.matched_keys())

    @classmethod
    def _from_iterable(cls, keys: Iterable[str]) -> set[str]:  # type: ignore[override]
        return set(keys)


class LookupPlanner:
    def __init__(self, lookups: Lookups, habits: Habits, requests_left: Callable[[], float]) -> None:
        self._lookups, self._habits, self._requests_left = lookups, habits, requests_left
        self.known, self._controls = Matched(lookups), Controls(lookups)
        self.trouble: str | None = None
        self._rows: dict[int, tuple[Lookup, RunningErrand]] = {}  # under way, the oldest first
        self._aside: tuple[RunningErrand, Callable[..., None]] | None = None  # it is no row's, and holds them up
        self._waiting, self._faults = EmptyAnswers(lookups), 0
        self._found = lookups.fruitful_values(WITNESSES)
        self._false_empties, self._suspect = habits.false_empties, habits.lengths.suspect
        self._is_reviewed = self._has_new_wrapper = False
        self.takes_rows = False
        self.caveat = ""  # what limits the rows' queries
        self.queries_left: int | None = None  # as counted for the latest coverage

    def set_aside(self, begin: Callable[[], Errand[object]], then: Callable[..., None]) -> None:
        """`then` is given the errand's result."""
        self._aside = RunningErrand(begin, self._lookups, self._controls), then

    def reconsidered(self) -> "LookupPlanner":
        """Stored pages have been read again, so what was ruled on them is ruled again."""
        self._controls.read_again()
        self._lookups.requeue(changed := self._lookups.with_records_on_samples(), afresh=False)
        self._waiting.forget(changed)
        self._habits.decoys, self._habits.unshown, self._has_new_wrapper = {}, {}, True
        return self

    def _errands(self) -> list[RunningErrand]:
        return [*(errand for _, errand in self._rows.values()), *(self._aside or ())[:1]]

    def next_step(self) -> Step | None:
        while not self.trouble:
            self._settle()
            if errand := next((one for one in self._errands() if one.wanted and not one.asked), None):
                errand.asked = errand.wanted
                return errand.asked
            if self._aside or not self.takes_rows or not self._begin_something():
                break
        return None

    def _begin_something(self) -> bool:
        """A run that is about to spend its budget keeps its last request for the answers that wait."""
        lookup = self._lookups.next_due({*self._rows, *self._waiting})
        is_full = self._waiting.is_full or self._requests_left() <= 1 + len(self._rows)
        if self._faults >= MOST_FAULTS or (self._waiting and (is_full or not lookup)):
            if not self._rows:
                self.set_aside(partial(vouch, self._habits, list(self._found), self._waiting.example), self._vouched)
            return not self._rows
        if lookup:
            begin = partial(inquire, self._habits, lookup.values, may_audit=not lookup.is_repeated)
            self._rows[lookup.id] = lookup, RunningErrand(begin, self._lookups, self._controls, lookup.pages)
            self._is_reviewed = False
            return True
        if self._rows or self._is_reviewed:
            return False
        self._is_reviewed = True
        self.set_aside(partial(doubt_longest, self._habits), lambda _: None)
        return True

    def observe(self, outcome: Outcome) -> int:
        """The pages of earlier runs are shown too, and pass unheeded: a row reads its own from the store."""
        if not (errand := next((one for one in self._errands() if one.asked is outcome.step), None)):
            return 0
        self._catch_up()
        if outcome.step.attempt and outcome.verdict not in FAULTS and not self._aside:
            # The fetcher has begun a new session, so what it finds now says nothing of the old one.
            self._waiting.ask_again(but_fresh=True)
        errand.take(outcome, self._lookups.latest_page())
        for number, (_, own) in self._rows.items():
            if own is errand and errand.wanted and not is_control(outcome.step):
                self._lookups.note_pages(number, errand.pages)
        self._settle()
        return 0

    def _catch_up(self) -> None:
        for errand in self._errands() if self._has_new_wrapper else ():
            errand.start_again()
        self._has_new_wrapper = False

    def _settle(self) -> None:
        self._catch_up()
        for lookup, errand in [pair for pair in self._rows.values() if not (pair[1].wanted or pair[1].asked)]:
            del self._rows[lookup.id]
            self._rule(lookup, errand, errand.result)
        while self._aside and not (self._aside[0].wanted or self._aside[0].asked):
            (errand, then), self._aside = self._aside, None
            then(errand.result)
        self._heed_habits()

    def _rule(self, lookup: Lookup, errand: RunningErrand, ruling: Ruling) -> None:
        self._habits.rows += errand.is_live
        if ruling.result is RowResult.NONE:
            self._waiting.add(lookup, ruling, errand.pages, [])
            return
        settle = partial(self._waiting.add, lookup) if ruling.ends_empty else partial(self._lookups.conclude, lookup.id)
        settle(ruling, errand.pages, counting := errand.pages_of(ruling.outcomes))
        self._faults = self._faults + 1 if ruling.is_fault else 0 if ruling.outcomes else self._faults
        if ruling.result is RowResult.FOUND:
            others = [other for other in self._found if other != lookup.values]
            self._found = ([*others, lookup.values] if lookup.is_repeated else [lookup.values, *others])[:WITNESSES]
            if errand.is_live:
                self._waiting.believe(before=max(counting, default=0))

    def _vouched(self, vouching: Vouching) -> None:
        is_down = vouching.is_alive is False or (vouching.is_alive is None and self._faults >= MOST_FAULTS)
        self._faults = self._faults + len(self._waiting) if is_down else 0
        self._waiting.hear(vouching)
        if self._faults >= MOST_FAULTS:
            self.trouble = f"the site no longer answers: the last {self._faults} queries failed"

    def _heed_habits(self) -> None:
        """What the site has just shown of itself may undo earlier rulings."""
        habits, suspect = self._habits, self._habits.lengths.suspect
        if habits.false_empties != self._false_empties:
            self._waiting.ask_again()
            self._lookups.requeue_empty()
        if suspect and suspect != self._suspect:
            self._lookups.requeue(self._lookups.whole_answers(suspect.start), afresh=False)
        self._false_empties, self._suspect = habits.false_empties, suspect
        self._lookups.keep(habits.to_data())

    def give_up(self, cause: str) -> None:
        """The site has blocked the first of the rows under way, and nothing can now vouch for those that wait."""
        if number := next((number for number, (_, errand) in self._rows.items() if errand.asked), None):
            self._lookups.conclude(number, failed(cause), (), ())
        self._waiting.fail(f"its empty answer could not be borne out, since {cause}")

    def coverage(self) -> Coverage:
        due, short, listed = self._lookups.standing()
        self.queries_left = due if self.takes_rows else None
        gaps = [Gap(describe(tuple(values.items())), note, found, None) for values, note, found in listed]
        if short > len(gaps):
            gaps.append(Gap(f"({short - len(gaps):,} more queries)", "each has its cause in _note", 0, None))
        if due or self._aside or not self._is_reviewed:
            return Coverage.unknown("some rows are yet to be asked", *gaps)
        if short:
            return Coverage.unknown(f"{counted(short, 'query', 'queries')} failed or could not be read whole", *gaps)
        if self.caveat:
            return Coverage.unknown(f"searched only with {self.caveat}")
        reason = "every row was answered, and read to its end" if self.known else "the site says that no row matches"
        return Coverage(1.0, Basis.PROVED, (1.0, 1.0), reason)

    def expect(self, step: Step) -> None:
        """It is never replaced, so it knows its own steps."""

    def resume(self) -> None:
        self._lookups.requeue_failed()

    def describe(self) -> Plan:
        return {"cap": self._habits.lengths.cap} if self._habits.lengths.cuts else {}
