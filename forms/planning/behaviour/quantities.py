"""The numbers, years and dates that result cells show. A column may be read in several ways, until windows decide."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from ...statements.calendars import Calendar, calendar_named, calendar_of_year, in_common_years

CELLS_TRIED = 200
MOST = 0.9  # of a column's cells
USUAL_YEARS = range(1400, 2200)

_DATE_ORDERS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%Y%m%d"),
    *("%d %m %y", "%m %d %y", "%y %m %d", "%d %b %y"),
)
_MONTH_ORDERS = ("%Y %m", "%m %Y", "%b %Y")
_DATE_PARTS = re.compile(r"\d+(?:st|nd|rd|th)?|[A-Za-z]{3,}")
_WEEKDAY = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+")
_NUMBER = re.compile(r"(\D{0,4}?)([-−]?\d[\d.,' \u00a0\u202f]*)\D{0,12}")
_CODE_PREFIX = re.compile(r"[^\W\d]+[-−_/]")


@dataclass(frozen=True)
class DateReading:
    """Gives the day's ordinal."""

    order: str  # of its parts, as strptime's directives
    calendar: Calendar = Calendar.COMMON  # where the year does not name one

    def __call__(self, cell: str) -> Decimal | None:
        ordinal = _day(cell, self.order, self.calendar)
        return None if ordinal is None else Decimal(ordinal)


@dataclass(frozen=True)
class YearReading:
    """Gives the common year, of a date or of a bare year."""

    calendar: Calendar
    dates: DateReading | None = None

    def __call__(self, cell: str) -> Decimal | None:
        if self.dates:
            return Decimal(date.fromordinal(int(day)).year) if (day := self.dates(cell)) else None
        year = number_in(common := in_common_years(cell), ".")
        if year is None or year % 1 or abs(year) > 9999 or re.search(r"\d[,' ]\d", cell):
            return None
        return year - (self.calendar.offset if common == cell else 0)


@dataclass(frozen=True)
class NumberReading:
    decimal_mark: str

    def __call__(self, cell: str) -> Decimal | None:
        return number_in(cell, self.decimal_mark)


Reading = DateReading | YearReading | NumberReading
_R = TypeVar("_R", bound=Reading)


def readings_for(cells: Sequence[str], holds: str) -> list[Reading]:
    """The ways of reading that suit most of a column, the likeliest first. A number may be a date's year."""
    cells = [cell for cell in cells if any(map(str.isdigit, cell))][:CELLS_TRIED] if _mostly_digits(cells) else []
    if not cells:
        return []
    if holds == "date":
        return list(_date_readings(cells))
    bare: list[Reading] = [_year_reading(cells)] if holds == "year" else [NumberReading("."), NumberReading(",")]
    return _fitting(cells, bare) or [YearReading(reading.calendar, reading) for reading in _date_readings(cells)[:1]]


def calendar_shown(cell: str, reading: Reading) -> Calendar:
    return calendar_named(cell) or (Calendar.COMMON if isinstance(reading, NumberReading) else reading.calendar)


def _mostly_digits(cells: Sequence[str]) -> bool:
    """Dashes and the like stand for a missing value, and do not count against a column."""
    worded = [cell for cell in cells if any(map(str.isalnum, cell))]
    return sum(any(map(str.isdigit, cell)) for cell in worded) >= 0.6 * len(worded)


def _date_readings(cells: Sequence[str]) -> list[DateReading]:
    days = [
        *(DateReading(order, Calendar.BUDDHIST) for order in _DATE_ORDERS if "%Y" in order),
        *map(DateReading, _DATE_ORDERS),
        *(DateReading(order, Calendar.REPUBLIC) for order in ("%Y %m %d", "%Y%m%d")),
    ]
    found = _fitting(cells, days) or _fitting(cells, list(map(DateReading, _MONTH_ORDERS)))
    return [reading for reading in found if reading.calendar is Calendar.BUDDHIST] or found


def _year_reading(cells: Sequence[str]) -> YearReading:
    years = sorted(filter(None, map(YearReading(Calendar.COMMON), cells)))
    calendar = calendar_of_year(int(years[len(years) // 2])) if years else Calendar.COMMON
    return YearReading(calendar)


def _fitting(cells: Sequence[str], readings: Sequence[_R]) -> list[_R]:
    """Those that read the most, and one of any that read alike."""
    few = cells[:: len(cells) // 8 + 1]
    hopeful = (reading for reading in readings if any(reading(cell) is not None for cell in few))
    by_values: dict[tuple[Decimal | None, ...], _R] = {}
    for reading in hopeful:
        by_values.setdefault(tuple(map(reading, cells)), reading)
    unread = min((values.count(None) for values in by_values), default=0)
    best = [reading for values, reading in by_values.items() if values.count(None) == unread]
    return best if unread <= (1 - MOST) * len(cells) else []


@lru_cache(maxsize=65536)
def _day(cell: str, order: str, calendar: Calendar) -> int | None:
    found = _DATE_PARTS.findall(in_common_years(_WEEKDAY.sub("", cell[:60])))
    parts, directives = [part[:3] if part.isalpha() else part.rstrip("stndrh") for part in found], order.split()
    if order == "%Y%m%d":
        is_compact = bool(parts) and len(parts[0]) == (7 if calendar is Calendar.REPUBLIC else 8)
        parts, directives = [parts[0][:-4], parts[0][-4:-2], parts[0][-2:]] if is_compact else [], ["%Y", "%m", "%d"]
    if len(parts) < len(directives) or (len(directives) == 2 and len(parts) > 2):
        return None
    if calendar is not Calendar.COMMON:
        year = parts[at := directives.index("%Y")]
        if not year.isdecimal() or len(year) > 4 or calendar_of_year(int(year)) is not calendar:
            return None
        parts[at] = str(int(year) - calendar.offset)
    return ordinal_in(" ".join(parts[: len(directives)]), " ".join(directives))


@lru_cache(maxsize=65536)
def ordinal_in(text: str, pattern: str) -> int | None:
    try:
        return datetime.strptime(text, pattern).toordinal()
    except ValueError:
        return None


@lru_cache(maxsize=65536)
def number_in(text: str, decimal_mark: str) -> Decimal | None:
    """None for a code such as AB-123, whose hyphen is no sign."""
    found = _NUMBER.fullmatch(text)
    if not found or _CODE_PREFIX.match(text):
        return None
    whole, _, fraction = found[2].strip().replace("−", "-").partition(decimal_mark)
    first, *groups = re.split(r"[^\d-]", whole)
    if any(len(group) != 3 for group in groups) or (fraction and not fraction.isdigit()):
        return None
    return Decimal("".join([first, *groups]) + (f".{fraction}" if fraction else ""))
