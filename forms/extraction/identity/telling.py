"""Which differences make two records of rows that share a key. The nearer the rows stood, the less it takes."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from ...model import Record
from ..markup.sources import site_name
from ..wrapper import Wrapper
from .likeness import Difference, Differences, growth, may_be_reworded

SLIGHT_GROWTH = 5  # of a counter, between two pages of one list


class Nearness(IntEnum):
    """Where a known record was met, seen from the row at hand."""

    ELSEWHERE = 0
    SAME_LIST = 1
    SAME_PAGE = 2


class Telling:
    def __init__(self, wrapper: Callable[[], Wrapper], columns: Iterable[str]) -> None:
        self._wrapper = wrapper
        self.columns = list(columns)  # beyond the key, those that have told two records apart

    def add(self, names: Iterable[str]) -> None:
        self.columns = list(dict.fromkeys([*self.columns, *names]))

    def learn(self, found: Differences) -> None:
        """From two records with one key. Their numbers may differ by the way, unless nothing else does."""
        found = {name: kind for name, kind in found.items() if kind not in (Difference.TICK, Difference.SNIPPET)}
        firm = [name for name, kind in found.items() if kind in (Difference.DATE, Difference.WORDS)]
        if self._wrapper().witness not in found:
            self.add(firm or found)

    def may_have_changed(self, found: Differences) -> bool:
        """Whether a record of an earlier run may differ so, and be the same."""
        wrapper = self._wrapper()
        return found.keys().isdisjoint([*self.columns, *(wrapper.key if wrapper.open_key else ())])

    def may_be_reworded(self, found: Differences, known: Record, row: Record) -> bool:
        """Whether they may be one record, as a list and as a page of its own show it."""
        real = (name for name in found if not may_be_reworded(known.fields[name], row.fields[name]))
        return not self.tells_apart({name: found[name] for name in real}, Nearness.ELSEWHERE, known, row)

    def tells_apart(self, found: Differences, nearness: Nearness, known: Record, row: Record) -> bool:
        wrapper = self._wrapper()
        lasting: Differences = {name: kind for name, kind in found.items() if kind is not Difference.TICK}
        if wrapper.witness in found or Difference.ASKED in found.values() or not self.may_have_changed(lasting):
            return True
        if nearness is Nearness.SAME_PAGE:
            return bool(lasting) or not found
        if nearness is Nearness.SAME_LIST:
            return not all(0 < growth(known.fields[name], row.fields[name]) <= SLIGHT_GROWTH for name in lasting)
        # One value may have been edited between two queries. A link to a page of its own is believed the more.
        dates = [name for name, kind in found.items() if kind is Difference.DATE]
        if row.url:
            return any(map(self._is_named, dates))
        kinds = list(found.values())
        return bool(dates) or kinds.count(Difference.WORDS) + (Difference.NUMBER in kinds) > 1

    def _is_named(self, name: str) -> bool:
        columns = (column for pattern in self._wrapper().patterns for column in pattern.columns)
        return any(site_name(column.sources[0]) for column in columns if column.name == name)
