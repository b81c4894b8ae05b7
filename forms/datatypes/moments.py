"""Reads a date, with or without a time of day."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache, lru_cache

from ..statements.calendars import Calendar, calendar_of_year, in_common_years
from ..words.tokens import normalize
from .names import ColumnName
from .readings import Notation, Reading, Readings

ORDERS = (Notation.DAY_FIRST, Notation.MONTH_FIRST, Notation.YEAR_FIRST, Notation.REPUBLIC)
UNCLEAR_YEARS = range(40, 70)  # of two digits: those below are of this century, and those above of the last
_LANGUAGES = ("en", "en_GB", "de", "de_AT", "fr", "es", "pt", "it", "nl", "ru")
_FILLERS = frozenset({"de", "del", "of", "the", "den", "le", "г", "года", "st", "nd", "rd", "th", "er"})

_TIME = re.compile(
    r"(?:,? (?:at |um |à |- )?|(?<=\d)T|(?<=[日)]))(?P<early>[上下中]午|凌晨|晚上)? ?(?P<hour>\d\d?)"
    r"(?:[:时時点點h](?P<minute>\d\d)分?(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,6})0*)?秒?)?"
    r"|[时時点點]|(?= ?[AaPp]))"
    r"(?: ?(?P<half>[AaPp])\.? ?[Mm]\.?| Uhr)?"
    r"(?: ?(?P<zone>[Zz]|(?:UTC|GMT)?(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
    r"|UTC|[A-Z]{1,3}T|MES?Z))?$"
)
_YEAR_AFTER_CLOCK = re.compile(r"( \d\d:\d\d:\d\d(?: [A-Z]{3,4})?)( \d{4})\b")  # as C's ctime writes it
_ZONE_REMARK = re.compile(r"(?<=[-+]\d{4}) (?:\([A-Za-z ]+\)|[A-Z]{3,4})$")
_IN_FIGURES = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_IN_CHINESE = re.compile(r"(?:公元|西元)?(\d{2,4}) ?(年) ?(\d\d?) ?月 ?(\d\d?) ?[日号號]?")
_COMPACT = (re.compile(r"(\d{3}|(?:19|20)\d\d)()(0\d|1[0-2])(\d\d)"), re.compile(r"(\d\d)()(\d\d)((?:19|20)\d\d)"))
_CHINESE_WEEKDAY = re.compile(r" ?\(?(?:星期|[周週]|(?<=\())[一二三四五六日天]\)?")
_NUMERALS = str.maketrans("〇○零Ｏ一二三四五六七八九", "0000123456789")

Parts = tuple[int, int, int]  # year, month, day


@lru_cache(maxsize=8192)
def moments_in(text: str, header: ColumnName) -> tuple[Readings, bool]:
    """Of a text that is `plain`. Also whether its year has two digits that may be of either century."""
    if not text.isascii():
        text = in_common_years(_in_figures(_CHINESE_WEEKDAY.sub(" ", text).strip()))
    elif text[:1].isupper():
        text = in_common_years(text)
    text = _ZONE_REMARK.sub("", _YEAR_AFTER_CLOCK.sub(r"\2\1", text)) if ":" in text else text
    clock = _TIME.search(text) if len(text) > 10 else None
    readings: Readings = {}
    day = text[: clock.start()].strip() if clock else text
    candidates, short_year = _candidates(day, header)
    for notation, parts in candidates:
        with suppress(ValueError):  # no such day or hour
            readings[notation] = _at(date(*parts), clock) if clock else Reading(date(*parts))
    return readings, short_year


def _in_figures(text: str) -> str:
    """Thus "二〇二四年十二月五日" is "2024年12月5日"."""
    if "年" not in text:
        return text
    text = re.sub(
        r"(\d)百(?:(\d)十|0)?(\d?)", lambda of: of[1] + (of[2] or "0") + (of[3] or "0"), text.translate(_NUMERALS)
    )
    return re.sub(r"(\d?)十(\d?)", lambda of: (of[1] or "1") + (of[2] or "0"), text)


def _candidates(text: str, header: ColumnName) -> tuple[list[tuple[Notation, Parts]], bool]:
    layouts = (_IN_FIGURES, _IN_CHINESE, *_COMPACT * header.is_date)
    found = next(filter(None, (layout.fullmatch(text) for layout in layouts)), None)
    if not found:
        return _in_words(text)
    first, gap, second, third = found.groups()
    return list(_orders(first, gap, second, third, header)), len(first) < 3 and len(third) < 3


def _orders(first: str, gap: str, second: str, third: str, header: ColumnName) -> Iterator[tuple[Notation, Parts]]:
    one, two, three = int(first), int(second), int(third)
    if len(first) == 4:
        if len(third) < 3 and one >= 1000:
            yield from ((order, (one if gap == "-" else _year(first), two, three)) for order in ORDERS)
        return
    # With a short year, 1.2.10 is sooner a version, and 101-2-3 a section.
    is_dated = gap in ("/", "年") or header.is_date or len(second) == len(third) == 2 <= len(first)
    if len(first) < 3 and gap != "年" and ((len(third) == 4 and three >= 1000) or (len(third) == 2 and is_dated)):
        yield Notation.DAY_FIRST, (_year(third), two, one)
        yield Notation.MONTH_FIRST, (_year(third), one, two)
    if len(first) > 1 and len(third) < 3 and is_dated:
        if len(first) == 2 and (gap in ("-", "年") or header.is_chinese):
            yield Notation.YEAR_FIRST, (_year(first), two, three)
        if 0 < one < 150 and (len(first) == 3 or gap == "年" or header.is_chinese or one > 31):
            yield Notation.REPUBLIC, (one - Calendar.REPUBLIC.offset, two, three)


def _year(figures: str) -> int:
    year = int(figures)
    if len(figures) == 2:
        return year + (2000 if year < UNCLEAR_YEARS.stop else 1900)
    return year - calendar_of_year(year).offset


def _in_words(text: str) -> tuple[list[tuple[Notation, Parts]], bool]:
    """With the month's name, in any order that has the day before a short year."""
    tokens = re.findall(r"\d+|[^\W\d]+|[^\s.,/-]", normalize(text))
    figures = sorted((token for token in tokens if token.isdecimal()), key=lambda token: len(token) == 4)
    if len(figures) != 2 or len(figures[0]) > 2 or not re.fullmatch(r"\d\d|[1-9]\d{3}", figures[1]):
        return [], False
    months, weekdays = _names()
    words = [token for token in tokens if not token.isdecimal() and token not in _FILLERS]
    if len(words) == 2 and words[0] in weekdays:
        del words[0]
    if len(words) != 1 or words[0] not in months:
        return [], False
    return [(order, (_year(figures[1]), months[words[0]], int(figures[0]))) for order in ORDERS], len(figures[1]) == 2


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    """Of months and of weekdays. Whole names, since "Decision 12, 2020" is no date."""
    from babel import Locale

    def named(kind: str) -> Iterator[tuple[str, int]]:
        for language in _LANGUAGES:
            for widths in getattr(Locale.parse(language), kind).values():
                for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                    yield normalize(name).rstrip("."), number

    return dict(named("months")) | {"mrz": 3}, {name for name, _ in named("days")} | {"tues", "thur", "thurs"}


def _at(day: date, clock: re.Match[str]) -> Reading:
    hour = int(clock["hour"])
    if clock["half"] or (clock["early"] and hour <= 12 and clock["early"] != "中午"):
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (clock["half"] in ("P", "p") or clock["early"] in ("下午", "晚上"))
    zone, offset = _zone(clock["zone"], clock["sign"], clock["hours"], clock["minutes"])
    parts = (int(part or 0) for part in (clock["minute"], clock["second"], (clock["fraction"] or "").ljust(6, "0")))
    minute, second, microsecond = parts
    return Reading(datetime.combine(day, time(hour, minute, second, microsecond), offset), zone)


@lru_cache(maxsize=256)
def _zone(name: str | None, sign: str | None, hours: str | None, minutes: str | None) -> tuple[str, timezone | None]:
    """A name such as CST stands for several offsets, and is only kept."""
    if sign:
        offset = timezone(int(f"{sign}1") * timedelta(hours=int(hours or 0), minutes=int(minutes or 0)))
        return str(offset), offset
    return ("UTC", UTC) if name in ("Z", "z", "UTC", "GMT") else (name or "", None)
