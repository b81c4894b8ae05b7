"""A group of records may run on over the end of a page, and a site need not print its heading again."""

from dataclasses import replace

from ..model import Outcome, Query
from .markup.sources import HEADINGS
from .wrapper import Wrapper

PAGES_KEPT = 200  # more than there are lists under way at once


class RunningHeadings:
    def __init__(self) -> None:
        self._last: dict[tuple[Query, str, int], dict[str, str]] = {}  # by page: those over its last record

    def carried(self, outcome: Outcome, wrapper: Wrapper) -> Outcome:
        """Only in a list whose first page opens under a heading, since others may have records that are in no group."""
        names = [one.name for pattern in wrapper.patterns for one in pattern.columns if one.sources[0] in HEADINGS]
        if not (names and outcome.records) or outcome.cumulative:
            return outcome
        step, records = outcome.step, list(outcome.records)
        for name, heading in self._last.get((step.query, step.tab, step.number - 1), {}).items():
            end = next((place for place, one in enumerate(records) if name in one.fields), len(records))
            records[:end] = [replace(one, fields={name: heading} | one.fields) for one in records[:end]]
        if len(self._last) >= PAGES_KEPT:
            del self._last[next(iter(self._last))]
        first, last = records[0].fields, records[-1].fields
        running = {name: last[name] for name in names if name in first and name in last}
        self._last[step.query, step.tab, step.number] = running
        return replace(outcome, records=tuple(records))
