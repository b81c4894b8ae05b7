"""Kinds of value that have a shape, so that one shows where it starts and ends within a line."""

import re
from collections.abc import Collection
from functools import cache

from ...words.fields import MONTH, PERIOD, WEEKDAY
from .kinds import PRICE, share

USUAL = 0.85  # of a column's values, which are of its kind
_ZONE_NAME = r"(?-i:UTC|[A-Z]{1,3}T)\b"
_OFFSET = r"(?: ?[+-]\d\d:?\d\d|(?<=:\d\d:\d\d)[+-]\d\d(?!:)| (?:GMT|UTC)[+-]\d\d?(?::?\d\d)?)"
_ZONE = rf"Z|{_OFFSET}(?: {_ZONE_NAME}| \((?:{_ZONE_NAME}|[a-z ]+ Time)\))?| {_ZONE_NAME}| Uhr"
_CLOCK = rf"\d{{1,2}}:\d\d(?::\d\d(?:\.\d+|,\d{{3}})?)?(?: ?[ap]\.?m\b\.?)?(?:{_ZONE})?"
_NTH, _MONTH = r"\d{1,2}(?:st|nd|rd|th|er|\.)?", rf"(?:{MONTH})\b\.?"
_DAY = (
    r"\d{4}(?:-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d?|\d\d?(?:-\d\d?-|/\d\d?/)(?:\d{4}|\d\d)|\d\d?\.\d\d?\.\d{4}"
    r"|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?"
    rf"|{_MONTH} {_NTH} {_CLOCK} \d{{4}}(?:{_OFFSET})?|\d{{4}}[ -]{_MONTH}[ -]\d\d?|\d\d/{_MONTH}/\d{{4}}"
    rf"|{_NTH}(?: de| of)?[ -]{_MONTH}(?:,?(?: de)?[ -]\d{{4}}|-\d\d)?|{_MONTH} (?:{_NTH},? \d{{4}}|\d{{4}}|{_NTH})"
)
_PERIODS = rf"(?:\d{{1,3}}|an?) ?(?:{PERIOD})(?:,? \d+ ?(?:{PERIOD}))?"
_AGO = rf"(?:about |over |almost )?{_PERIODS}(?: ago|前)"
_NAMED_DAY = rf" ?[(（](?:{WEEKDAY}|[^\x00-\x7f])[)）]| ?(?:{WEEKDAY})"
_HOUR = (
    rf"(?:[T:]|,? | at | - |(?<=[日)）]))(?:[上下]午 ?)?(?:{_CLOCK}|\d\d?[时時点點]\d\d?分(?:\d\d?秒)?|noon|midnight)"
)
_DATED = rf"(?:(?:{WEEKDAY}),? )?(?:{_CLOCK},? )?(?:{_DAY})(?:{_NAMED_DAY})?(?:{_HOUR})?"
_NUMBER = r"[-+]?\d+(?:[.,]\d+)*"
DOCUMENT_NUMBER = r"[^\W\d]{0,8}[（(〔\[]\d{4}[）)〕\]]\w{0,12}\d[号號]"  # as Chinese courts and offices write theirs

# The first that fits is a value's kind.
SHAPES = {
    "date": rf"(?<![a-z\d/.-])(?:{_DATED}|{_AGO})(?![a-z\d/]|[.-]\d)",
    "time": _CLOCK,
    "duration": _PERIODS,
    "price": rf"(?-i:{PRICE})",
    "size": rf"{_NUMBER} ?(?:bytes?|[kmgt]i?b|字节|位元組)",
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "url": r"(?:https?://|www\.)[^\s,]+",
    "phone": r"\+\d[\d ()-]{7,18}\d|\(\d{2,4}\) ?\d{3,4}[ -]?\d{4}|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d{2,3}-\d{7,8}",
    "year": r"(?:19\d|20[0-3])\d年?",
    "number": rf"#?{_NUMBER}[%km+]?",
    "code": rf"(?:(?=[a-z#./-]*\d)[a-z\d#][a-z\d#./_-]{{2,30}}[a-z\d]|{DOCUMENT_NUMBER})",
    "count": rf"{_NUMBER}[km+]? ?[^\W\d]+(?: [a-z]+)?",
}


def is_of_kind(text: str, kind: str) -> bool:
    return len(text) < 200 and bool(_shape(kind).fullmatch(text))


@cache
def _shape(kind: str) -> re.Pattern[str]:
    return re.compile(SHAPES[kind], re.IGNORECASE)


def share_of_kind(texts: Collection[str], kind: str) -> float:
    return share(texts, lambda text: is_of_kind(text, kind))


def kind_of(texts: Collection[str]) -> str:
    """The kind that nearly all the texts are of, or ""."""
    sample = list(dict.fromkeys(texts))[:60]
    kind = next((kind for kind in SHAPES if share_of_kind(sample, kind) >= USUAL), "")
    return "" if kind == "count" and not unit_of(sample) else kind


def unit_of(texts: Collection[str]) -> str:
    """The word after the numbers, as "reviews" is, if they share it. A house number has another street each time."""
    units = {re.sub(r"(?i)^[-+\d.,]+(?:[km]\b)?\+? ?", "", text) for text in texts if is_of_kind(text, "count")}
    return max(units, key=len) if len({unit.removesuffix("s")[:6] for unit in units}) == 1 else ""
