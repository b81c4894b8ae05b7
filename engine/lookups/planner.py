"""A look-up's planner. The queue is in the store, and only the rows under way are in memory."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...forms.lookups.caps import doubt_longest, suspect_from
from ...forms.lookups.habits import Habits
from ...forms.lookups.inquiry import inquire, is_silent
from ...forms.lookups.ruling import Errand, RowResult, RowValues, Ruling, failed
from ...forms.lookups.vouching import Vouching, vouch
from ...forms.model import FAULTS, Basis, Coverage, Gap, Outcome, Plan, Step, describe
from ...forms.planning.coverage.proof import SMALLEST_CAP
from ..base.wording import counted
from ..store.lookups import Lookup, Lookups
from .errands import Controls, RunningErrand, is_control

MOST_WAITING = 20  # empty answers, after which a canary is sent
MOST_FAULTS = 50  # rows in a row, after which the site is left in peace
WITNESSES = 3
UNTRIED = "the site says so, but no value has been seen to find a record in this input"
UNTOLD = "the site shows no record, does not say that none matches, and has found none for any value"
LONGEST = 10**9


class _Unvouched(NamedTuple):
    lookup: Lookup
    ruling: Ruling
    pages: list[int]


class Matched(Set[str]):
    """The ids of the records that some row has found, as the store has them."""

    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    def __contains__(self, key: object) -> bool:
        return self._lookups.is_matched(str(key))

    def __len__(self) -> int:
        return self._lookups.matched

    def __iter__(self) -> Iterator[str]:
        raise NotImplementedError("they are counted, and never listed")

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
        self._waiting: dict[int, _Unvouched] = {}
        self._most_waiting, self._faults = MOST_WAITING, 0
        self._found = lookups.fruitful_values(WITNESSES)
        self._was_flaky, self._suspect_from = habits.is_flaky, suspect_from(habits)
        self._is_reviewed = self._has_new_wrapper = False
        self.takes_rows = False
        self.queries_left: int | None = None  # as counted for the latest coverage

    def set_aside(self, begin: Callable[[], Errand[object]], then: Callable[..., None]) -> None:
        """`then` is given the errand's result."""
        self._aside = RunningErrand(begin, self._lookups, self._controls), then

    def reconsidered(self) -> "LookupPlanner":
        """Stored pages have been read again, so what was ruled on them is ruled again."""
        self._controls.read_again()
        self._lookups.requeue(changed := self._lookups.with_records_on_samples(), afresh=False)
        self._waiting = {number: one for number, one in self._waiting.items() if number not in changed}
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
        is_full = len(self._waiting) >= self._most_waiting or self._requests_left() <= 1 + len(self._rows)
        if self._faults >= MOST_FAULTS or (self._waiting and (is_full or not lookup)):
            example = next((one.lookup.values for one in self._waiting.values()), {})
            if not self._rows:
                self.set_aside(partial(vouch, self._habits, list(self._found), example), self._vouched)
            return not self._rows
        if lookup:
            begin = partial(inquire, self._habits, lookup.values, may_audit=not lookup.is_repeated)
            self._rows[lookup.id] = lookup, RunningErrand(begin, self._lookups, self._controls, lookup.pages)
            self._is_reviewed = False
            return True
        if self._rows or self._is_reviewed:
            return False
        self._is_reviewed, lengths = True, list(self._lookups.longest(SMALLEST_CAP, LONGEST).values())
        self.set_aside(partial(doubt_longest, self._habits, lengths), lambda _: None)
        return True

    def observe(self, outcome: Outcome) -> int:
        """The pages of earlier runs are shown too, and pass unheeded: a row reads its own from the store."""
        if not (errand := next((one for one in self._errands() if one.asked is outcome.step), None)):
            return 0
        self._catch_up()
        if outcome.step.attempt and outcome.verdict not in FAULTS and not self._aside:
            # The fetcher has begun a new session, so what it finds now says nothing of the old one.
            self._ask_again([number for number, one in self._waiting.items() if not _is_fresh(one.ruling)])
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
            self._lookups.note_pages(lookup.id, errand.pages)
            self._waiting[lookup.id] = _Unvouched(lookup, ruling, errand.pages)
            return
        self._lookups.conclude(lookup.id, ruling, errand.pages, errand.pages_of(ruling.outcomes))
        self._faults = self._faults + 1 if ruling.is_fault else 0 if ruling.outcomes else self._faults
        if ruling.result is RowResult.FOUND:
            others = [other for other in self._found if other != lookup.values]
            self._found = ([*others, lookup.values] if lookup.is_repeated else [lookup.values, *others])[:WITNESSES]
            if errand.is_live and self._waiting:
                earlier = [one for one in self._waiting.values() if one.pages[-1] < errand.pages[-1]]
                self._end_waiting(earlier, lambda ruling: ruling)

    def _vouched(self, vouching: Vouching) -> None:
        waiting = list(self._waiting.values())
        if vouching.was_renewed and self._most_waiting > 1:  # its sessions are short, so fewer are risked on one
            self._most_waiting = max(self._most_waiting // 4, 1)
            self._ask_again(list(self._waiting))
        elif vouching.is_alive is False or vouching.was_renewed:
            cause = vouching.cause or "the site loses its session before an empty answer can be borne out"
            self._end_waiting(
                waiting, lambda ruling: ruling if vouching.was_renewed and _is_fresh(ruling) else failed(cause)
            )
            self._faults += len(waiting)
        else:
            self._end_waiting(waiting, (lambda ruling: ruling) if vouching.is_alive else _unvouched)
        if self._faults >= MOST_FAULTS and not vouching.is_alive and not (waiting and vouching.is_alive is None):
            self.trouble = f"the site no longer answers: the last {self._faults} queries failed"
        elif vouching.is_alive is not False:
            self._faults = 0

    def _end_waiting(self, ended: Iterable[_Unvouched], ruled: Callable[[Ruling], Ruling]) -> None:
        for lookup, ruling, pages in ended:
            self._lookups.conclude(lookup.id, ruled(ruling), pages, ())
            del self._waiting[lookup.id]

    def _ask_again(self, numbers: list[int]) -> None:
        self._lookups.requeue(numbers, afresh=True)
        self._waiting = {number: one for number, one in self._waiting.items() if number not in numbers}

    def _heed_habits(self) -> None:
        """What the site has just shown of itself may undo earlier rulings."""
        habits = self._habits
        if habits.is_flaky and not self._was_flaky:
            self._ask_again(list(self._waiting))
            self._lookups.requeue_empty()
        if (least := suspect_from(habits)) and least != self._suspect_from:
            self._lookups.requeue(self._lookups.longest(least, habits.cap or least), afresh=False)
        self._was_flaky, self._suspect_from = habits.is_flaky, least
        self._lookups.keep(habits.to_data())

    def give_up(self, cause: str) -> None:
        """The site has blocked the rows under way, and nothing can now vouch for those that wait."""
        self._lookups.note_failure([number for number, (_, one) in self._rows.items() if one.asked][:1], cause)
        self._lookups.note_failure(self._waiting, f"its empty answer could not be borne out, since {cause}")

    def coverage(self) -> Coverage:
        due, short, listed = self._lookups.standing()
        self.queries_left = due if self.takes_rows else None
        gaps = [Gap(_described(values), note, found, None) for values, note, found in listed]
        if short > len(gaps):
            gaps.append(Gap(f"({short - len(gaps):,} more queries)", "each has its cause in _note", 0, None))
        if due or not self._lookups.has_queries():
            return Coverage.unknown("some rows are yet to be asked", *gaps)
        if short:
            return Coverage.unknown(f"{counted(short, 'query', 'queries')} failed or could not be read whole", *gaps)
        reason = "every row was answered, and read to its end" if self.known else "the site says that no row matches"
        return Coverage(1.0, Basis.PROVED, (1.0, 1.0), reason)

    def expect(self, step: Step) -> None:
        """It is never replaced, so it knows its own steps."""

    def resume(self) -> None:
        self._lookups.requeue_failed()

    def describe(self) -> Plan:
        return {"cap": self._habits.cap} if self._habits.is_cap_exact else {}


def _is_fresh(ruling: Ruling) -> bool:
    """Whether its empty answer was the first in its session."""
    return bool(ruling.outcomes[0].step.attempt)


def _unvouched(ruling: Ruling) -> Ruling:
    if is_silent(ruling.outcomes[0]):
        return failed(UNTOLD)
    return replace(ruling, note="; ".join(filter(None, (ruling.note, UNTRIED))))


def _described(values: RowValues) -> str:
    return describe(tuple(values.items()))
