"""Counts the records behind a row that one list shows several times.

Equal rows on one page are as many records. On two pages they may be one record, shown again by a pager that overlaps
or by an order that shuffles while another is skipped. Such a repeat counts once other lists bear it out.
Rows with a page of their own are doubted on one page too: a search may list a record for each part of it that matches.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model import Outcome, Query, Step
from ...model.purposes import REREADINGS

ENOUGH_BORNE = 3  # repeats across pages that other lists bear out, before the rest are believed
READINGS_KEPT = 2000  # a list that is taken up again after so many others is counted afresh
LONGEST_RUN = 200  # equal rows, where no total says that the pager is not going round in circles


class RowPlace(NamedTuple):
    page: int  # among all the pages counted, from 0
    row: int


class ListReading:
    """One reading of one list, from its first page."""

    def __init__(self, total: int | None, is_filtered: bool) -> None:
        self.total, self.is_filtered = total, is_filtered
        self.rows: list[str] = []  # less those that a page only showed again
        self.ordinals: list[int] = []
        self.counts: Counter[str] = Counter()
        self.repeats: list[_Repeat] = []
        self.has_moved = False  # its total has, so rows have shifted between its pages
        self.has_ended = False
        self.pages = self.last_page = 0
        self._marks: dict[int, int] = {}  # where each page began, by the hash of its rows
        self._echoing = 0  # pages that opened with a row from before

    @property
    def adds_up(self) -> bool:
        return self.has_ended and len(self.rows) == self.total

    @property
    def is_padded(self) -> bool:
        """Whether it has rows to spare, as when each page opens with a pinned one, or with the last page's last."""
        is_over = self.total is not None and len(self.rows) > self.total
        return is_over or (self.pages - 1 <= self._echoing > 1 and not self.adds_up)

    def add_if_new(self, ids: list[str]) -> bool:
        """Takes the rows of a page at one stroke, if none of them is a repeat."""
        if are_new := len(set(ids)) == len(ids) and self.counts.keys().isdisjoint(ids):
            self.counts.update(ids)
            self.rows += ids
            self.ordinals += [1] * len(ids)
        return are_new

    def shown_again(self, ids: list[str], outcome: Outcome) -> range:
        """Where the page's first rows stand in the list, if those are a whole earlier page or the end of the last."""
        has_room = self.counts[ids[0]] < LONGEST_RUN if self.total is None else len(self.rows) < self.total
        may_be_equal_rows = len(set(ids)) == 1 and has_room and not outcome.cumulative
        mark = hash(tuple(ids))
        if mark in self._marks and not may_be_equal_rows:
            return range(self._marks[mark], len(self.rows))[: len(ids)]
        length = 0
        if ids[0] in self.counts:
            self._echoing += 1
            lengths = (n for n in range(min(len(ids), len(self.rows)), 0, -1) if ids[n - 1] == self.rows[-1])
            length = next((n for n in lengths if ids[:n] == self.rows[-n:]), 0)
            length *= outcome.cumulative or len(set(ids[:length])) > 1
        self._marks[mark] = len(self.rows) - length
        return range(len(self.rows) - length, len(self.rows))


@dataclass(slots=True)
class _Repeat:
    place: RowPlace
    reading: ListReading
    id: str
    nth: int  # in the list
    nth_on_page: int
    position: int
    is_adjacent: bool
    is_linked: bool  # to a page of its own, so that only the total makes two of it
    ordinal: int = 0  # which of the equal records it was last said to be
    later_places: list[RowPlace] = field(default_factory=list)  # at which pages showed it again


class Repeats:
    def __init__(self, sizes: Mapping[str, int], is_disorderly: bool) -> None:
        """An earlier run may have found how many equal records some rows are, and that the site repeats rows."""
        self._was_disorderly = is_disorderly
        self._known = sizes
        self._sizes = dict(sizes)
        self._readings: OrderedDict[tuple[Query, str], ListReading] = OrderedDict()
        self._repeats: defaultdict[str, list[_Repeat]] = defaultdict(list)
        self._borne: set[str] = set()  # repeated across pages, and shown to be several
        self._refuted: set[str] = set()  # repeated across pages, and then listed once by a whole list
        self._recurring: dict[str, int] = {}  # repeated as often by two different lists
        self._within: set[str] = set()  # side by side within a page
        self._across: set[str] = set()  # side by side across a page's end
        self._scattered: set[str] = set()  # apart and on two pages, and not known to be several
        self._trust = False, False
        self._unsettled: set[str] = set()
        self.pages = 0

    @property
    def is_disorderly(self) -> bool:
        """Whether the site has listed one record twice, more often than an accident would explain."""
        return self._was_disorderly or 10 * len(self._refuted) > len(self._borne)

    def reading(self, step: Step) -> ListReading | None:
        """The one that this page goes on with."""
        reading = self._readings.get((step.query, step.tab))
        return reading if reading and step.page > reading.last_page and step.purpose not in REREADINGS else None

    def _begin(self, step: Step, total: int | None) -> ListReading:
        """A page that is read again, while its list goes on, stands apart from it."""
        reading = ListReading(total, bool(step.query.filters))
        if step.purpose not in REREADINGS:
            self._readings[step.query, step.tab] = reading
            if len(self._readings) > READINGS_KEPT:
                self._readings.popitem(last=False)
        return reading

    def count(self, outcome: Outcome, is_keyed: bool, given: Sequence[int] = ()) -> list[int]:
        """For each row, which of the records with its id it is, from 1. A stored page tells what it was `given`."""
        self.pages += 1
        if not outcome.records:
            return []
        step, ids = outcome.step, [record.id for record in outcome.records]
        total = None if outcome.response.approximate else outcome.response.total
        reading = self.reading(step) or self._begin(step, total)
        if (step.query, step.tab) in self._readings:
            self._readings.move_to_end((step.query, step.tab))
        before = reading.is_padded, reading.adds_up
        reading.pages, reading.last_page = reading.pages + 1, step.page
        reading.has_moved |= total is not None and total != reading.total
        again = reading.shown_again(ids, outcome)
        for one in (one for one in (reading.repeats if again else ()) if one.position in again):
            one.later_places.append(RowPlace(self.pages - 1, again.index(one.position)))
        start = len(reading.rows)
        repeats = [] if reading.add_if_new(ids[len(again) :]) else list(self._add(reading, outcome, len(again)))
        reading.has_ended = not outcome.more
        self._unsettled.update(one.id for one in repeats)
        if before != (reading.is_padded, reading.adds_up):
            self._unsettled.update(one.id for one in reading.repeats)
        if reading.has_ended and reading.pages == step.number:
            self._close(reading, outcome, is_keyed)
        self._weigh()
        for one in repeats:
            one.ordinal = reading.ordinals[one.position] = given[one.place.row] if given else self._ordinal(one)
        return reading.ordinals[again.start : again.stop] + reading.ordinals[start:]

    def _add(self, reading: ListReading, outcome: Outcome, start: int) -> Iterator[_Repeat]:
        on_page: Counter[str] = Counter()
        for row, record in enumerate(outcome.records[start:], start):
            key = record.id
            reading.counts[key] += 1
            on_page[key] += 1
            if (nth := reading.counts[key]) > 1:
                place, is_adjacent = RowPlace(self.pages - 1, row), reading.rows[-1] == key
                repeat = _Repeat(
                    place, reading, key, nth, on_page[key], len(reading.rows), is_adjacent, bool(record.url)
                )
                self._repeats[key].append(repeat)
                reading.repeats.append(repeat)
                if on_page[key] == 1:
                    (self._across if is_adjacent else self._scattered).add(key)
                elif is_adjacent:
                    self._within.add(key)
                yield repeat
            reading.rows.append(key)
            reading.ordinals.append(1)

    def _close(self, reading: ListReading, outcome: Outcome, is_keyed: bool) -> None:
        """A whole list bears out, or refutes, the repeats that other lists left in doubt."""
        if outcome.response.truncated or reading.has_moved or not (reading.adds_up or reading.total is None):
            return
        repeated, was_disorderly = self._repeats.keys() & reading.counts.keys(), self.is_disorderly
        doubted = {key for key in repeated if key not in self._sizes or self._repeats[key][0].is_linked}
        self._refuted |= (refuted := {key for key in doubted if reading.counts[key] == 1})
        self._unsettled.update(refuted if was_disorderly == self.is_disorderly else self._repeats)
        for key in doubted if not (self._refuted or is_keyed) else ():
            sound = [one for one in self._repeats[key] if not (one.reading.is_padded or one.reading.has_moved)]
            nths = [one.nth for one in sound if one.reading is reading]
            if nths and len({one.position for one in sound if one.nth == max(nths)}) > 1:
                self._recurring[key] = max(nths)
                self._unsettled.add(key)

    def _weigh(self) -> None:
        for key in self._unsettled:
            repeats = self._repeats[key]
            is_pinned = any(one.reading.is_padded and not (one.place.row or one.is_adjacent) for one in repeats)
            shown = (one.nth_on_page for one in repeats if self._is_evident(one) and not is_pinned)
            size = max(self._known.get(key, 1), self._recurring.get(key, 1), *shown)
            self._sizes.pop(key, None)
            if size > 1:
                self._sizes[key] = size
                self._refuted.discard(key)
                self._scattered.discard(key)
                if key not in self._known and any(one.nth_on_page < one.nth <= size for one in repeats):
                    self._borne.add(key)
        # Equal rows fall within a page far more often than across its end.
        is_usual = len(self._within) >= 2 * len(self._across) and bool(self._sizes) and not self._scattered
        trust = not self.is_disorderly and len(self._borne) >= ENOUGH_BORNE, not self.is_disorderly and is_usual
        if trust != self._trust:
            self._trust = trust
            self._unsettled.update(self._repeats)

    def _is_evident(self, one: _Repeat) -> bool:
        """Whether equal rows on one page are as many records."""
        reading = one.reading
        if not one.is_linked:
            return one.is_adjacent or not reading.is_padded
        return reading.adds_up and (not reading.is_filtered or (one.is_adjacent and not self.is_disorderly))

    def _ordinal(self, one: _Repeat) -> int:
        trusts_all, trusts_adjacent = self._trust
        size = self._sizes.get(one.id, 1)
        is_doubtful = one.id in self._refuted or one.reading.is_padded or one.reading.has_moved
        is_trusted = trusts_all or (one.is_adjacent and (trusts_adjacent or (size > 2 and not self.is_disorderly)))
        return one.nth if is_trusted and not is_doubtful else min(one.nth, size)

    def corrections(self) -> tuple[dict[RowPlace, tuple[str, int]], list[tuple[str, int]]]:
        """The rows that now have another ordinal, and the records that no row stands for any longer."""
        changed: dict[RowPlace, tuple[str, int]] = {}
        withdrawn = []
        for key in sorted(self._unsettled):
            repeats = self._repeats[key]
            before = max(one.ordinal for one in repeats)
            for one in repeats:
                if one.ordinal != (ordinal := self._ordinal(one)):
                    one.ordinal = ordinal
                    changed |= dict.fromkeys((one.place, *one.later_places), (key, ordinal))
            left = max(self._known.get(key, 1), *(one.ordinal for one in repeats))
            withdrawn += [(key, ordinal) for ordinal in range(left + 1, before + 1)]
        self._unsettled = set()
        return changed, withdrawn
