"""The ways of counting years that sites use beside the common one. All share its months and days."""

import re
from datetime import date
from enum import Enum, auto

ERAS = {  # of Japan, by name and by initial
    ("明治", "M"): date(1868, 1, 1),
    ("大正", "T"): date(1912, 7, 30),
    ("昭和", "S"): date(1926, 12, 25),
    ("平成", "H"): date(1989, 1, 8),
    ("令和", "R"): date(2019, 5, 1),
}
_ERA_STARTS = {name: start for names, start in ERAS.items() for name in names}
ERA_YEAR = rf"({'|'.join(_ERA_STARTS)})\.? ?(\d\d?|元)"
_REPUBLIC_YEAR = r"(?:中[華华])?民[國国] ?(\d{1,3}|元)"
_NAMED_YEAR = re.compile(rf"(?<![A-Za-z])(?:{ERA_YEAR}|{_REPUBLIC_YEAR})(?= ?[年./-]|$)")
_REPUBLIC, _BUDDHIST = -1911, 543


class Calendar(Enum):
    COMMON = auto()
    REPUBLIC = auto()  # of China
    BUDDHIST = auto()
    ERAS = auto()
    ERA_INITIALS = auto()

    @property
    def first_year(self) -> int:
        """The earliest common year that it can write."""
        return {Calendar.COMMON: 1000, Calendar.REPUBLIC: 1912, Calendar.BUDDHIST: 1000}.get(self, 1868)

    @property
    def has_eras(self) -> bool:
        return self in (Calendar.ERAS, Calendar.ERA_INITIALS)

    @property
    def offset(self) -> int:
        return {Calendar.REPUBLIC: _REPUBLIC, Calendar.BUDDHIST: _BUDDHIST}.get(self, 0)

    def write(self, day: date) -> str:
        """The day's year."""
        if not self.has_eras:
            return str(day.year + self.offset)
        names, start = era_of(day)
        return f"{names[self is Calendar.ERA_INITIALS]}{day.year - start.year + 1}"

    def read(self, text: str) -> int | None:
        """The common year."""
        if self.has_eras:
            found = re.fullmatch(ERA_YEAR, text)
            return _named_year(found) if found and found[1].isascii() == (self is Calendar.ERA_INITIALS) else None
        return int(text) - self.offset if re.fullmatch(r"-?\d{1,4}", text) else None


def era_of(day: date) -> tuple[tuple[str, str], date]:
    return next((era for era in reversed(ERAS.items()) if era[1] <= day), next(iter(ERAS.items())))


def era_start(name: str) -> date | None:
    return _ERA_STARTS.get(name.strip())


def in_common_years(text: str) -> str:
    """Thus "令和6年5月" and "民國113年5月" are "2024年5月"."""
    return _NAMED_YEAR.sub(lambda found: str(_named_year(found)), text)


def _named_year(found: re.Match[str]) -> int:
    count = int(next(filter(None, found.groups()[1:])).replace("元", "1"))
    return _ERA_STARTS[found[1]].year + count - 1 if found[1] else count - _REPUBLIC


def calendar_of_year(year: int) -> Calendar:
    """Going by its size alone."""
    return Calendar.REPUBLIC if 0 < year < 200 else Calendar.BUDDHIST if 2400 <= year < 2700 else Calendar.COMMON


def calendar_named(text: str) -> Calendar | None:
    """The one that a label, a hint or a date speaks of."""
    if re.search(r"民[國国]|\bROC\b|(?i:(?<!y)yyy(?!y))", text):
        return Calendar.REPUBLIC
    if re.search(r"พ\.?ศ|\bB\.E\b|佛[曆历]", text):
        return Calendar.BUDDHIST
    if any(name in text for name in ("和暦", *(name for name, _ in ERAS))):
        return Calendar.ERAS
    found = _NAMED_YEAR.search(text)
    return Calendar.ERA_INITIALS if found and re.match(r"[./-]\d\d?[./-]\d", text[found.end() :]) else None
