"""The date formats that a page asks for."""

import re
from collections.abc import Iterator

# The letters for year, month and day in English, German, French, Spanish, Portuguese and Russian, or an example.
_PART = r"(?:yyyy|jjjj|aaaa|гггг|yy|jj|aa|гг|month|mmm|mon|mm?|мм|dd?|tt|дд|\d{4}|\d\d?)"
_DATE = rf"(?<![a-zа-я\d])({_PART})([-/. 年]?)({_PART})([-/. 月]?)({_PART})(日?)(?![a-zа-я\d])"
_YEARS = ("yyyy", "jjjj", "aaaa", "гггг")
_DIRECTIVES = {
    **dict.fromkeys(_YEARS, "%Y"),
    **dict.fromkeys(("yy", "aa", "гг"), "%y"),
    **dict.fromkeys(("mm", "m", "мм"), "%m"),
    **dict.fromkeys(("dd", "d", "tt", "jj", "дд"), "%d"),
    **dict.fromkeys(("mmm", "mon"), "%b"),
    "month": "%B",
}


def date_formats_in(text: str) -> list[str]:
    """strftime formats for patterns such as DD/MM/YYYY, then for examples such as 31.12.2020."""
    found = re.findall(_DATE, text.lower()) if len(text) >= 6 else []
    ordered = sorted(found, key=lambda parts: parts[0].isdecimal())
    return list(dict.fromkeys(pattern for parts in ordered for pattern in _formats(*parts)))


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
