"""Makes a pick's value from the learned columns, for a record that comes without the list's markup.

That is one on its own page, or in a reply that was captured before the pick was written.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..model import Record
from ..scripted.data import Flat
from ..scripted.patterns import Pattern, fit, render
from .picks import FOUND

ROWS_COMPARED = 80


class StandIns:
    def __init__(self, revision: Callable[[], int]) -> None:
        """The learned columns keep their names for as long as the `revision` stays."""
        self._revision, self._noted_at = revision, 0
        self._rows: deque[dict[str, str]] = deque(maxlen=ROWS_COMPARED)
        self._patterns: dict[str, Pattern | None] = {}

    def note(self, records: Iterable[Record]) -> None:
        """Those of a list, which have both."""
        if self._noted_at != self._revision():
            self._rows.clear()
        self._rows.extend(record.fields for record in records)
        self._noted_at, self._patterns = self._revision(), {}

    def lacking(self, slots: Sequence[str]) -> list[str]:
        """Those that cannot be made."""
        return [slot for slot in slots if self._pattern(slot) is None]

    def filled(self, record: Record, slots: Sequence[str]) -> Record:
        made = {slot: render(self._pattern(slot) or [], _learned(record.fields)) for slot in slots}
        return replace(record, fields=record.fields | {slot: text for slot, text in made.items() if text})

    def _pattern(self, slot: str) -> Pattern | None:
        if slot not in self._patterns:
            pairs = [(_learned(row), row.get(slot, "")) for row in self._rows]
            self._patterns[slot] = fit(pairs) if pairs else None
        return self._patterns[slot]


def _learned(fields: dict[str, str]) -> Flat:
    return {(name,): text for name, text in fields.items() if not name.startswith(FOUND)}
