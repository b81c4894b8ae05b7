"""Numbers, years and dates as whole positions on a line, and as the text that an input takes."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

from ...statements.calendars import Calendar
from .quantities import number_in, ordinal_in

Ends = tuple[int, int]

# What stands for an open end, in turn: a site may refuse what its database or its clock cannot hold.
# The days lie past the twelfth, so that none can be taken for a month.
FAR_DAYS = (date(1000, 1, 13), date(2999, 12, 28)), (date(1900, 1, 13), date(2037, 12, 28))
FAR_NUMBERS = (-(10**15), 10**15), (0, 10**9 - 1)
_ORIGIN = date(2000, 1, 14)
_PARTS = {"%Y": r"(?P<year>\D{0,2}\d{1,4})", "%m": r"\d\d", "%d": r"\d\d"}


@dataclass(frozen=True)
class DateAxis:
    """Of days, or of months where the format has no day."""

    format: str
    calendar: Calendar = Calendar.COMMON
    years: Ends = (1000, 9999)  # that can be written
    holds = "date"

    @cached_property
    def has_days(self) -> bool:
        return "%d" in self.format

    @cached_property
    def limits(self) -> Ends:
        first, last = (1969, 2068) if "%y" in self.format else self.years
        return self.at(date(max(first, self.calendar.first_year), 1, 1)), self.at(date(last, 12, 31))

    @property
    def origin(self) -> int:
        """Where to start, with no record to go by."""
        return within(self.at(_ORIGIN), self.limits)

    @property
    def stride(self) -> int:
        return 1500 if self.has_days else 48

    def at(self, day: date) -> int:
        return day.toordinal() if self.has_days else 12 * day.year + day.month - 1

    def day(self, position: int) -> date:
        position = within(position, self.limits)
        return date.fromordinal(position) if self.has_days else date(position // 12, position % 12 + 1, 1)

    def position(self, quantity: Decimal) -> int:
        return int(quantity) if self.has_days else self.at(date.fromordinal(int(quantity)))

    def is_exact(self, quantity: Decimal) -> bool:
        return self.has_days or date.fromordinal(int(quantity)).day == 1

    def write(self, position: int) -> str:
        day, year = self.day(position), self.calendar.write(self.day(position))
        is_padded = self.calendar is Calendar.REPUBLIC and "年" not in self.format
        return day.strftime(self.format.replace("%Y", year.zfill(3 * is_padded)))

    def read(self, text: str) -> int | None:
        if self.calendar is not Calendar.COMMON:
            found = _layout(self.format).fullmatch(text)
            year = found and self.calendar.read(found["year"])
            text = f"{text[: found.start('year')]}{year}{text[found.end('year') :]}" if found and year else ""
        ordinal = ordinal_in(text, self.format)
        return None if ordinal is None else self.position(Decimal(ordinal))


@dataclass(frozen=True)
class YearAxis:
    calendar: Calendar = Calendar.COMMON
    holds = "year"
    origin = _ORIGIN.year
    stride = 8

    @property
    def limits(self) -> Ends:
        return -9999 if self.calendar is Calendar.COMMON else self.calendar.first_year, 9000

    def at(self, day: date) -> int:
        return day.year

    def position(self, quantity: Decimal) -> int:
        return int(quantity)

    def is_exact(self, quantity: Decimal) -> bool:
        return True

    def write(self, position: int) -> str:
        year = within(position, self.limits)
        return str(year) if self.calendar is Calendar.COMMON else self.calendar.write(date(year, 12, 31))

    def read(self, text: str) -> int | None:
        return self.calendar.read(text)


@dataclass(frozen=True)
class NumberAxis:
    unit: Decimal = Decimal(1)
    decimal_mark: str = "."
    holds = "number"
    origin = 0
    stride = 100
    limits = FAR_NUMBERS[0]

    def position(self, quantity: Decimal) -> int:
        return int(quantity // self.unit)

    def is_exact(self, quantity: Decimal) -> bool:
        return not quantity % self.unit

    def write(self, position: int) -> str:
        return f"{position * self.unit:f}".replace(".", self.decimal_mark)

    def read(self, text: str) -> int | None:
        number = number_in(text, self.decimal_mark)
        return None if number is None else self.position(number)


@dataclass(frozen=True)
class MenuAxis:
    """The years, prices or dates that two menus offer."""

    quantities: tuple[Decimal, ...]  # rising
    holds: str
    origin = 0
    stride = 4

    @property
    def limits(self) -> Ends:
        return 0, len(self.quantities) - 1

    def position(self, quantity: Decimal) -> int:
        return max(bisect_right(self.quantities, quantity) - 1, 0)

    def is_exact(self, quantity: Decimal) -> bool:
        """Beyond the options too, since an open end takes those in."""
        return self.quantities[self.position(quantity)] >= quantity or quantity > self.quantities[-1]


TypedAxis = DateAxis | YearAxis | NumberAxis
Axis = TypedAxis | MenuAxis


def counts_years(axis: Axis) -> bool:
    """Whether it steps from each year to the next."""
    if not isinstance(axis, MenuAxis):
        return isinstance(axis, YearAxis)
    first, last = axis.quantities[0], axis.quantities[-1]
    return first >= 1000 and last - first == len(axis.quantities) - 1


def far_ends(axis: Axis, today: date) -> list[Ends]:
    """The widest first. The last, for times, is for a site that refuses the future."""
    if isinstance(axis, DateAxis | YearAxis):
        ends = [(axis.at(first), axis.at(last)) for first, last in (*FAR_DAYS, (FAR_DAYS[-1][0], today))]
    else:
        ends = list(FAR_NUMBERS)
    return list(dict.fromkeys((within(low, axis.limits), within(high, axis.limits)) for low, high in ends))


def within(position: int, limits: Ends) -> int:
    return min(max(position, limits[0]), limits[1])


@lru_cache
def _layout(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"%.", lambda part: _PARTS.get(part[0], r"\w+"), pattern.replace(".", r"\.")))
