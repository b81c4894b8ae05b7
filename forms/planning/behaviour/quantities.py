"""Numbers and dates as whole positions on a line, read from result cells and written into inputs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

Reading = Callable[[str], Decimal | None]  # a date reads as its day's ordinal

INPUT_DATE_FORMATS = (
    *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d"),
    *("%Y/%m/%d", "%d-%m-%Y", "%m-%d-%Y", "%Y.%m.%d", "%d %b %Y"),
)
_CELL_DATE_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%Y%m%d", "%d %m %y", "%m %d %y")
_DATE_PARTS = re.compile(r"\d+|[A-Za-z]{3,}")
_NUMBER = re.compile(r"\D{0,4}?([-−]?\d[\d.,' \u00a0\u202f]*)\D{0,12}")


@dataclass(frozen=True)
class DateAxis:
    format: str
    origin = date(2000, 1, 14).toordinal()  # where to start, and how far to step, with no record to go by
    stride = 1500
    limits = date(1000, 1, 13).toordinal(), date.max.toordinal()
    farthest = date(2999, 12, 28).toordinal()  # for an end that must be filled: a site may add a day to it

    def position(self, quantity: Decimal) -> int:
        return int(quantity)

    def write(self, position: int) -> str:
        return date.fromordinal(min(max(position, self.limits[0]), self.limits[1])).strftime(self.format)

    def read(self, text: str) -> int | None:
        return _ordinal(text, self.format)


@dataclass(frozen=True)
class NumberAxis:
    unit: Decimal = Decimal(1)
    decimal_mark: str = "."
    origin = 0
    stride = 100
    limits = -(10**15), 10**15

    def position(self, quantity: Decimal) -> int:
        return int(quantity // self.unit)

    def write(self, position: int) -> str:
        return f"{position * self.unit:f}".replace(".", self.decimal_mark)

    def read(self, text: str) -> int | None:
        number = _number(text, self.decimal_mark)
        return None if number is None else self.position(number)


@dataclass(frozen=True)
class MenuAxis:
    """Two menus of years or prices."""

    values: tuple[str, ...]  # rising
    origin = 0
    stride = 4

    @property
    def limits(self) -> tuple[int, int]:
        return 0, len(self.values) - 1

    def position(self, quantity: Decimal) -> int:
        return max(sum(Decimal(value) <= quantity for value in self.values) - 1, 0)

    def write(self, position: int) -> str:
        return self.values[min(max(position, 0), len(self.values) - 1)]

    def read(self, text: str) -> int | None:
        return self.values.index(text) if text in self.values else None


Axis = DateAxis | NumberAxis | MenuAxis


def reading_for(cells: Sequence[str], holds: str) -> Reading | None:
    """The way of reading that suits most of a column, if any does. A number may be a date's year."""
    dates = [_date_reading(pattern) for pattern in _CELL_DATE_FORMATS]
    readings = dates if holds == "date" else [_number_reading("."), _number_reading(",")]
    cells = [cell for cell in cells if any(map(str.isdigit, cell))][:200] if _mostly_digits(cells) else []
    best = max(readings, key=lambda reading: sum(reading(cell) is not None for cell in cells))
    if cells and sum(best(cell) is not None for cell in cells) >= 0.9 * len(cells):
        return best
    as_date = reading_for(cells, "date") if cells and holds == "number" else None
    return as_date and _year_reading(as_date)


def _mostly_digits(cells: Sequence[str]) -> bool:
    """Dashes and the like stand for a missing value, and do not count against a column."""
    worded = [cell for cell in cells if any(map(str.isalnum, cell))]
    return sum(any(map(str.isdigit, cell)) for cell in worded) >= 0.6 * len(worded)


def _date_reading(pattern: str) -> Reading:
    def read(cell: str) -> Decimal | None:
        parts = [part if part.isdigit() else part[:3] for part in _DATE_PARTS.findall(cell)]
        ordinal = _ordinal(" ".join(parts[: pattern.count(" ") + 1]), pattern)
        return None if ordinal is None or (" " not in pattern and len(parts[0]) != 8) else Decimal(ordinal)

    return read


def _year_reading(as_date: Reading) -> Reading:
    return lambda cell: Decimal(date.fromordinal(int(day)).year) if (day := as_date(cell)) else None


def _number_reading(decimal_mark: str) -> Reading:
    return lambda cell: _number(cell, decimal_mark)


@lru_cache(maxsize=65536)
def _ordinal(text: str, pattern: str) -> int | None:
    try:
        return datetime.strptime(text, pattern).toordinal()
    except ValueError:
        return None


@lru_cache(maxsize=65536)
def _number(text: str, decimal_mark: str) -> Decimal | None:
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    whole, _, fraction = found[1].strip().replace("−", "-").partition(decimal_mark)
    first, *groups = re.split(r"[^\d-]", whole)
    if any(len(group) != 3 for group in groups) or (fraction and not fraction.isdigit()):
        return None
    return Decimal("".join([first, *groups]) + (f".{fraction}" if fraction else ""))
