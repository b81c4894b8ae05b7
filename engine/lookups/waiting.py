"""The rows whose last answer was empty. They stay due in the store until something has vouched for the site."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...forms.lookups.inquiry import is_silent
from ...forms.lookups.ruling import RowValues, Ruling, failed
from ...forms.lookups.vouching import Vouching
from ..store.lookups import Lookup, Lookups

MOST_WAITING = 20  # after which a canary is sent
UNTRIED = "the site says so, but no value has been seen to find a record in this input"
UNTOLD = "the site shows no record, does not say that none matches, and has found none for any value"
SHORT_LIVED = "the site loses its session before an empty answer can be borne out"


class _Unvouched(NamedTuple):
    values: RowValues
    ruling: Ruling
    pages: list[int]
    counting: list[int]  # those that hold its matches, if it has any

    @property
    def is_fresh(self) -> bool:
        """Whether its answer was the first in its session."""
        return bool(self.ruling.outcomes[0].step.attempt)

    def unvouched(self, cause: str) -> Ruling:
        return replace(self.ruling, note=cause, is_cut=True) if self.counting else failed(cause)


class EmptyAnswers:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups, self._most = lookups, MOST_WAITING
        self._rows: dict[int, _Unvouched] = {}

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def is_full(self) -> bool:
        return len(self._rows) >= self._most

    @property
    def example(self) -> RowValues:
        return next((row.values for row in self._rows.values()), {})

    def add(self, lookup: Lookup, ruling: Ruling, pages: list[int], counting: list[int]) -> None:
        self._lookups.note_pages(lookup.id, pages)
        self._rows[lookup.id] = _Unvouched(lookup.values, ruling, pages, counting)

    def forget(self, numbers: list[int]) -> None:
        self._rows = {number: row for number, row in self._rows.items() if number not in numbers}

    def ask_again(self, *, but_fresh: bool = False) -> None:
        numbers = [number for number, row in self._rows.items() if not (but_fresh and row.is_fresh)]
        self._lookups.requeue(numbers, afresh=True)
        self.forget(numbers)

    def believe(self, before: int) -> None:
        """This page has listed records."""
        self._conclude(lambda row: row.ruling if row.pages[-1] < before else None)

    def fail(self, cause: str) -> None:
        self._conclude(lambda row: row.unvouched(cause))

    def hear(self, vouching: Vouching) -> None:
        if vouching.is_alive is False:
            self.fail(vouching.cause)
        elif not vouching.was_renewed:
            self._conclude(lambda row: row.ruling if vouching.is_alive else _at_its_word(row))
        elif self._most > 1:  # its sessions are short, so fewer answers are risked on one
            self._most = max(self._most // 4, 1)
            self.ask_again()
        else:
            self._conclude(lambda row: row.ruling if row.is_fresh else row.unvouched(SHORT_LIVED))

    def _conclude(self, ruled: Callable[[_Unvouched], Ruling | None]) -> None:
        for number, row in list(self._rows.items()):
            if ruling := ruled(row):
                self._lookups.conclude(number, ruling, row.pages, row.counting)
                del self._rows[number]


def _at_its_word(row: _Unvouched) -> Ruling:
    ruling = row.ruling
    if row.counting:
        return ruling
    if any(is_silent(one) or one.response.is_missing for one in ruling.outcomes):
        return failed(UNTOLD)
    return replace(ruling, note="; ".join(filter(None, (ruling.note, UNTRIED))))
