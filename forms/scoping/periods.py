"""A range of dates or numbers as a user writes it: `2021-02-03..2022-11-30`, `2023`, `..500`."""

from __future__ import annotations

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from ..entering import iso_day, plain_number

DOTS = ".."


@dataclass(frozen=True)
class Period:
    """Both ends are included, and None leaves one open. A day is its ordinal."""

    first: Decimal | None
    last: Decimal | None
    is_dated: bool

    def __str__(self) -> str:
        return DOTS.join("" if end is None else str(day_of(end) if self.is_dated else end) for end in self.ends)

    def __contains__(self, quantity: Decimal) -> bool:
        return (self.first is None or self.first <= quantity) and (self.last is None or quantity <= self.last)

    @property
    def ends(self) -> tuple[Decimal | None, Decimal | None]:
        return self.first, self.last

    @property
    def is_backwards(self) -> bool:
        return self.first is not None and self.last is not None and self.first > self.last

    def within(self, other: Period) -> Period:
        firsts, lasts = ([end for end in ends if end is not None] for ends in zip(self.ends, other.ends, strict=True))
        return Period(max(firsts, default=None), min(lasts, default=None), self.is_dated)

    def in_years(self) -> Period:
        """Those that it touches."""
        if not self.is_dated:
            return self
        first, last = (end and Decimal(day_of(end).year) for end in self.ends)
        return Period(first, last, is_dated=False)

    def fills(self, unit: str) -> bool:
        """Whether it is made of whole years, or whole months."""
        edges = (end and day_of(end + step) for end, step in ((self.first, 0), (self.last, 1)))
        return not self.is_dated or all(day.day == 1 and (unit == "month" or day.month == 1) for day in edges if day)


def day_of(ordinal: Decimal) -> date:
    return date.fromordinal(min(int(ordinal), date.max.toordinal()))


def period_in(text: str, *, is_dated: bool) -> Period | None:
    """One value is a period too, and a year or a month stands for all its days."""
    left, dots, right = (piece.strip() for piece in text.partition(DOTS))
    right = right if dots else left
    first, last = (_days(end) if is_dated else _number(end) for end in (left, right))
    if (left and not first) or (right and not last) or not (first or last):
        return None
    return Period(first and first[0], last and last[1], is_dated)


def _number(text: str) -> tuple[Decimal, Decimal] | None:
    return None if (number := plain_number(text)) is None else (number, number)


def _days(text: str) -> tuple[Decimal, Decimal] | None:
    first = last = iso_day(text)
    if found := re.fullmatch(r"(?!0000)([01]\d{3}|2[0-3]\d\d)(?:-(0?[1-9]|1[0-2]))?", text):
        year, month = int(found[1]), int(found[2] or 12)
        first, last = date(year, int(found[2] or 1), 1), date(year, month, monthrange(year, month)[1])
    return (Decimal(first.toordinal()), Decimal(last.toordinal())) if first and last else None
