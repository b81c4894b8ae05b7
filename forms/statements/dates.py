"""The date formats that a page asks for."""

import re
from collections.abc import Iterator

from ..words import says
from ..words.dates import month_named, says_period
from .calendars import Calendar, calendar_named, calendar_of_year, era_start, in_common_years

# The letters for year, month and day in English, German, French, Spanish, Portuguese and Russian, or an example.
_PART = r"(?:yyyy?|jjjj|aaaa|гггг|yy|jj|aa|гг|month|mmm|mon|mm?|мм|dd?|tt|дд|\d{4}|\d\d?)"
_DATE = rf"(?<![a-zа-я\d])({_PART})([-/. 年]?)({_PART})([-/. 月]?)({_PART})(日?)(?![a-zа-я\d])"
_MONTH = re.compile(
    r"(?<![\w/.-])(?:(?:yyyy|[12]\d{3})([-/.年])(?:mm|[01]\d)|(?:mm|[01]\d)([-/.])(?:yyyy|[12]\d{3}))(?![\d/.-])"
)
_YEARS = ("yyyy", "yyy", "jjjj", "aaaa", "гггг")
# An example in which the year comes first as the Republic of China counts it, or is one of the Buddhist era.
_OTHER_YEAR = re.compile(
    r"(?<![\d/.-])(?:(?:1[0-2]|0[5-9]|[5-9])\d|25\d\d)(?=[-/.年]\d\d?[-/.月]\d)|(?<=\d[-/. ])25\d\d\b"
)
_DIRECTIVES = {
    **dict.fromkeys(_YEARS, "%Y"),
    **dict.fromkeys(("yy", "aa", "гг"), "%y"),
    **dict.fromkeys(("mm", "m", "мм"), "%m"),
    **dict.fromkeys(("dd", "d", "tt", "jj", "дд"), "%d"),
    **dict.fromkeys(("mmm", "mon"), "%b"),
    "month": "%B",
}


def date_formats_in(text: str, *, or_months: bool = False) -> list[str]:
    """strftime formats for patterns such as DD/MM/YYYY, then for examples such as 31.12.2020."""
    found = re.findall(_DATE, _with_common_years(text).lower()) if len(text) >= 6 else []
    ordered = sorted(found, key=lambda parts: parts[0].isdecimal())
    formats = list(dict.fromkeys(pattern for parts in ordered for pattern in _formats(*parts)))
    if or_months and not formats and (month := _MONTH.search(text.lower())):
        return [f"%Y{month[1]}%m{'月' * (month[1] == '年')}" if month[1] else f"%m{month[2]}%Y"]
    return formats


def separator_in(text: str) -> str | None:
    """What stands between the ends of a period, in a hint such as "Start date ~ End date" or in an example."""
    dates = list(re.finditer(_DATE, common := _with_common_years(text).lower()))
    if len(dates) == 2:
        return common[dates[0].end() : dates[1].start()] or None
    found = re.fullmatch(r"(.+?)( ?[-~～–—至到] ?| to )(.+)", text)
    if found and says(found[1], "low") and says(found[3], "high"):
        return found[2] if found[2] != found[2].strip() else f" {found[2]} "
    return " - " if says_period(text) else None


def number_of_part(text: str, unit: str) -> int | None:
    """What an option of a menu of eras, years, months or days stands for. For an era, that is its first year."""
    if unit == "era":
        return start.year if (start := era_start(text)) else None
    if figures := re.fullmatch(
        r"\D{0,4}?(\d{1,4}|元)(?:st|nd|rd|th|\W*\D?|\W+\D+|\W+.*\))", in_common_years(text.strip())
    ):
        return int(figures[1].replace("元", "1"))
    return month_named(text) if unit == "month" else None


def calendar_in(text: str) -> Calendar | None:
    """The one that a hint names or gives an example of, unless that is the common one."""
    example = _OTHER_YEAR.search(text)
    return calendar_named(text) or (calendar_of_year(int(example[0])) if example else None)


def _with_common_years(text: str) -> str:
    def common(year: re.Match[str]) -> str:
        return str(int(year[0]) - calendar_of_year(int(year[0])).offset)

    return _OTHER_YEAR.sub(common, in_common_years(text))


def _formats(first: str, gap: str, second: str, other_gap: str, third: str, suffix: str) -> Iterator[str]:
    if gap != other_gap and gap + other_gap != "年月":
        return
    parts = (first, second, third)
    if not any(map(str.isdecimal, parts)):
        orders = [_spelled(parts)]
    else:
        orders = _exemplified(parts) if gap.strip() and all(map(str.isdecimal, parts)) else []
    for order in orders:
        if sorted(directive.lower().replace("b", "m") for directive in order) == ["%d", "%m", "%y"]:
            yield f"{order[0]}{gap}{order[1]}{other_gap}{order[2]}{suffix}"


def _spelled(parts: tuple[str, ...]) -> tuple[str, ...]:
    """JJ is the day in French and the year in German."""
    return tuple("%y" if part == "jj" and "tt" in parts else _DIRECTIVES[part] for part in parts)


def _exemplified(parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    limits = {"%Y": range(1000, 2200), "%m": range(1, 13), "%d": range(1, 32)}
    orders = (("%Y", "%m", "%d"), ("%d", "%m", "%Y"), ("%m", "%d", "%Y"))
    return [order for order in orders if all(int(part) in limits[of] for part, of in zip(parts, order, strict=True))]
