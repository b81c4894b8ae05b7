"""The columns that may show the quantity on which a range filters. The rows of a window obey the right one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import inf

from ....lvs.labels import label_match
from ..facts import Ledger, text_columns
from .axes import Axis, YearAxis
from .quantities import CELLS_TRIED, MOST, USUAL_YEARS, NumberReading, Reading, YearReading, readings_for
from .spellings import Bounds

Row = dict[str, str]


@dataclass(frozen=True)
class Gauge:
    """One column, read in one way."""

    column: str
    reading: Reading

    def of(self, row: Row) -> Decimal | None:
        return self.reading(row.get(self.column, ""))

    def quantities(self, rows: Iterable[Row]) -> list[Decimal]:
        return [quantity for quantity in map(self.of, rows) if quantity is not None]

    def positions(self, rows: Iterable[Row], axis: Axis) -> list[int]:
        place = _placer(self.reading, axis)
        return [position for row in rows if (position := place(row.get(self.column, ""))) is not None]

    def obeys(self, rows: Sequence[Row], axis: Axis, bounds: Bounds) -> bool:
        """A site may round, or count its days in another time zone."""
        slack = not isinstance(axis, YearAxis) and bounds[0] != bounds[1]
        low, high = -inf if bounds[0] is None else bounds[0] - slack, inf if bounds[1] is None else bounds[1] + slack
        seen = self.positions(rows, axis)
        return bool(seen) and sum(low <= position <= high for position in seen) >= MOST * len(seen)

    def witnesses(self, rows: Iterable[Row], axis: Axis, bounds: Bounds) -> int:
        """How many of the rows a window must match, even if it leaves out its ends."""
        margin = bounds[0] != bounds[1]
        low, high = -inf if bounds[0] is None else bounds[0] + margin, inf if bounds[1] is None else bounds[1] - margin
        return sum(low <= position <= high for position in self.positions(rows, axis))


@lru_cache(maxsize=8)
def _placer(reading: Reading, axis: Axis) -> Callable[[str], int | None]:
    """Every step places a thousand records, and mostly the same ones."""
    return lru_cache(maxsize=16_384)(lambda text: None if (found := reading(text)) is None else axis.position(found))


class Gauges:
    def __init__(self, wording: Collection[str], ledger: Ledger) -> None:
        self._wording, self._ledger = wording, ledger
        self._found: dict[str, tuple[int, list[Gauge]]] = {}

    def of(self, holds: str) -> list[Gauge]:
        """The likeliest first. They are found afresh as the rows double, until there are enough."""
        count, found = self._found.get(holds, (0, []))
        if 2 * count < min(len(self._ledger.rows), 2 * CELLS_TRIED):
            found = self._find(holds)
            self._found[holds] = len(self._ledger.rows), found
        return found

    def _find(self, holds: str) -> list[Gauge]:
        rows = self._ledger.sample(self._ledger.rows, CELLS_TRIED)
        columns = {name: [row[name] for row in rows if name in row] for name in text_columns(rows)}
        found = [Gauge(name, reading) for name, cells in columns.items() for reading in readings_for(cells, holds)]

        def promise(gauge: Gauge) -> tuple[float, bool]:
            return max(label_match(text, gauge.column) for text in self._wording), _is_apt(gauge, rows, holds)

        return sorted((one for one in found if holds != "year" or any(promise(one))), key=promise, reverse=True)


def _is_apt(gauge: Gauge, rows: Sequence[Row], holds: str) -> bool:
    """Whether its values look like what the input holds."""
    if holds != "year":
        return holds == "date" or isinstance(gauge.reading, NumberReading)
    years = gauge.quantities(rows)
    is_dated = isinstance(gauge.reading, YearReading) and gauge.reading.dates is not None
    return is_dated or sum(int(year) in USUAL_YEARS for year in years) >= MOST * len(years)
