"""Captions that name a stretch of time, such as "2024", "2023/24", "March 2024" or "October Term 2019"."""

import re

from lxml.html import HtmlElement

_YEAR = r"(?<!\d)(?:1[6-9]|20)\d\d"
_BARE_YEAR = re.compile(rf"{_YEAR} ?年?度?")
_BEFORE, _UNTIL, _AFTER = r"(?:[^\W\d]+\.? ?){0,2}(?:\d\d?[ /.-])?", r" ?[-–—/~至] ?(\d{4}|\d\d)\b", r"[\w ./-]{0,12}"
_PERIOD = re.compile(rf"{_BEFORE}({_YEAR})(?:{_UNTIL})?{_AFTER}")


def is_year(caption: str) -> bool:
    return bool(_BARE_YEAR.fullmatch(caption))


def years_of(caption: str) -> range:
    """Empty for what is no period. One with a name, such as a term or a fiscal year, may run into the next or last."""
    if not (found := _PERIOD.fullmatch(caption)):
        return range(0)
    first, last = int(found[1]), int(found[1][: 4 - len(found[2])] + found[2]) if found[2] else 0
    if last > first:
        return range(first, last + 1)
    if last and len(found[2]) == 4:
        return range(last, first + 1)
    return range(first, first + 1) if is_year(caption) else range(first - 1, first + 2)


def shows_year(record: HtmlElement, years: range) -> bool:
    return any(int(year) in years for year in re.findall(r"(?=(\d{4}))", record.text_content()))


def may_lie_in(record: HtmlElement, years: range) -> bool:
    """A list of one period need not repeat its year."""
    return shows_year(record, years) or not re.search(rf"{_YEAR}(?!\d)", record.text_content())
