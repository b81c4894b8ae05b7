"""The ways in which scripts commonly write a value out, by name. The plainest come first."""

import html
import json
import math
import re
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Any
from urllib.parse import quote, quote_plus

import lxml.html

from ..html.lines import lines_of, tidy_lines
from ..html.text import fold, text_of

Format = Callable[[Any], str]

WIDE_ESCAPE = "\0u"  # stands for the %u of escape() where that is sent as it is, and must not be quoted
_TAG = r"</?\w[^<]*>"
_BAD_MARKUP = (ValueError, AssertionError, lxml.etree.LxmlError)  # lxml asserts that a fragment is no whole page
_MONTHS = "January February March April May June July August September October November December".split()
_DATES = (
    "{0:%Y-%m-%d}|{0:%Y-%m-%d %H:%M:%S}|{0:%Y-%m-%d %H:%M}|{0:%Y/%m/%d}|{0:%Y.%m.%d}|{0:%d/%m/%Y}|{0:%m/%d/%Y}|"
    "{0:%d.%m.%Y}|{0:%d-%m-%Y}|{0:%Y%m%d}|{0.month}/{0.day}/{0.year}|{0.day}/{0.month}/{0.year}|"
    "{0.year}/{0.month}/{0.day}|{0.year}年{0.month}月{0.day}日|{0.year}年{0.month:02}月{0.day:02}日|"
    "{1} {0.day}, {0.year}|{1:.3} {0.day}, {0.year}|{0.day} {1} {0.year}|{0.day} {1:.3} {0.year}|"
    "{0:%d} {1:.3} {0.year}|{1:.3} {0:%d}, {0.year}|{1} {0.year}|{1:.3} {0.year}|{0:%Y-%m}|{0.year}|"
    "{0:%Y/%m/%d %H:%M:%S}|{0:%Y/%m/%d %H:%M}|{0.day}.{0.month}.{0.year}|{0:%d}-{1:.3}-{0.year}|{0:%m/%d/%y}|"
    "{0:%d/%m/%y}|{0.month}/{0.day}/{0:%y}|{0:%d} {1} {0.year}|{1} {0:%d}, {0.year}|{0:%m-%d-%Y}|{0:%m-%d}|"
    "{0.year}年{0.month}月|{0.year}-{0.month}-{0.day}|{0:%H:%M:%S}|{0:%H:%M}|{3}:{0:%M:%S} {4}|{3}:{0:%M} {4}|"
    "{3:02}:{0:%M} {4}|{2}|{2}000"
).split("|")
_ZONES = {"date": UTC, "local date": None, "Chinese date": timezone(timedelta(hours=8))}
if datetime.fromtimestamp(0).astimezone().utcoffset():  # a few days may fit either, and most scripts write local time
    _ZONES = {"local date": None} | _ZONES
_UNITS = (100, 1000, 10**4, 10**6, 10**8, 2**10, 2**20)  # cents, thousands, 万, millions, 亿, kilobytes, megabytes


def plain(value: Any) -> str:
    """As JavaScript would write it."""
    if isinstance(value, list):
        return ",".join(map(plain, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


def _markup(value: Any) -> lxml.html.HtmlElement:
    return lxml.html.fragment_fromstring(re.sub(r"[\x00-\x08\x0b-\x1f]", " ", plain(value)), create_parent=True)


def without_markup(value: Any) -> str:
    text = plain(value)
    try:
        return text_of(_markup(text)) if re.search(_TAG, text) else fold(html.unescape(text))
    except _BAD_MARKUP:
        return fold(text)


def marked_lines(value: Any) -> str:
    """The lines that a page makes of a value with markup. Empty for any other."""
    try:
        return lines_of(_markup(value)) if isinstance(value, str) and re.search(_TAG, value) else ""
    except _BAD_MARKUP:
        return ""


def link_in(value: Any) -> str:
    found = re.search(r"""<a\s[^>]*?href=(["'])(.*?)\1""", plain(value), re.IGNORECASE)
    return html.unescape(found[2]) if found else ""


def _number(value: Any, places: int | None, marks: str, scale: int = 1, signed: bool = True) -> str:
    """With no `places`, up to three decimals. `marks` holds the thousands separator, if any, and the point."""
    if isinstance(value, bool | list) or not math.isfinite(number := float(value) * scale):
        return ""
    # toFixed rounds the binary number, and toLocaleString the decimal one.
    exact = Decimal(repr(number)) if marks[1:] else Decimal(number)
    unit = Decimal(1).scaleb(-(3 if places is None else places))
    rounded = (exact if signed else abs(exact)).quantize(unit, ROUND_HALF_UP, Context(prec=400))
    text = f"{rounded:,f}".rstrip("0").rstrip(".") if places is None else f"{rounded:,f}"
    return text.translate({ord(","): marks[:-1], ord("."): marks[-1]})


def _in_unit(value: Any, unit: int, inner: Format) -> str:
    return "" if isinstance(value, bool | list) else inner(float(value) / unit)


def _date(value: Any, layout: str, zone: tzinfo | None = UTC) -> str:
    """With no `zone`, in this machine's, as its browser would."""
    if isinstance(value, str) and (wrapped := re.fullmatch(r"/Date\((-?\d+)([+-]\d{4})?\)/", value)):
        value = int(wrapped[1])
    if isinstance(value, list):  # its year, month, day and so on
        value = datetime(*value[:6]).isoformat()
    if isinstance(value, str) and not value.isdecimal():
        moment = datetime.fromisoformat(value)
        moment = moment.astimezone(zone) if moment.tzinfo and zone is not UTC else moment
    elif abs(stamp := float(value)) >= 1e8:
        moment = datetime.fromtimestamp(stamp / 1000 if abs(stamp) > 1e11 else stamp, zone)
    else:
        return ""
    seconds, half = int(moment.replace(tzinfo=zone).timestamp()), "AM" if moment.hour < 12 else "PM"
    return layout.format(moment, _MONTHS[moment.month - 1], seconds, moment.hour % 12 or 12, half)


def _wide_escaped(text: str, mark: str) -> str:
    return re.sub(r"[\u0100-\uffff]", lambda found: f"{mark}{ord(found[0]):04X}", text)


def _escape(value: Any) -> str:
    """As JavaScript's escape()."""
    narrow = re.sub(r"[\x00-\xff]+", lambda found: quote(found[0], "@*+/", "latin-1"), plain(value))
    return _wide_escaped(narrow, "%u")


def _joined(value: Any, separator: str) -> str:
    return separator.join(map(plain, value)) if isinstance(value, list) else ""


FORMATS: dict[str, Format] = {
    "plain": plain,
    "folded": lambda value: fold(plain(value)),
    "text": without_markup,
    "lines": lambda value: tidy_lines(plain(value)),
    "link": link_in,
    "component": lambda value: quote(plain(value), safe="!*'()"),
    "address": lambda value: quote(plain(value), safe="!#$%&'()*+,/:;=?@[]|"),
    "form": lambda value: quote_plus(plain(value), safe="*"),
    "escape": _escape,
    "bare escape": lambda value: _wide_escaped(plain(value), WIDE_ESCAPE),
    "escaped": lambda value: json.dumps(plain(value), ensure_ascii=False)[1:-1],
    "lower": lambda value: plain(value).lower(),
    "upper": lambda value: plain(value).upper(),
    "capital": lambda value: plain(value)[:1].upper() + plain(value)[1:],
    "spaced": lambda value: plain(value).replace("_", " "),
    "sentence": lambda value: plain(value).replace("_", " ").capitalize(),
    "truthy": lambda value: plain(value or None),
    "slug": lambda value: "-".join(re.findall(r"[a-z0-9]+", plain(value).lower())),
    "base64": lambda value: b64encode(plain(value).encode()).decode(),
    "count": lambda value: str(len(value)) if isinstance(value, list) else "",
    **{
        f"join{mark}": partial(_joined, separator=mark)
        for mark in (", ", "; ", " ", "、", "，", " / ", " · ", " | ", "/", "\n")
    },
    **{
        f"number{marks}{'' if places is None else places}": partial(_number, places=places, marks=marks)
        for marks in (",.", ".", ".,", " ,", " .")
        for places in (None, 0, 1, 2, 3, 4, 5, 6)[: 8 if marks == "." else 4]
    },
    **{f"size{places}": partial(_number, places=places, marks=".", signed=False) for places in (1, 2, 3, 4)},
    **{f"percent{places}": partial(_number, places=places, marks=".", scale=100) for places in (0, 1, 2)},
    **{
        f"{name} {layout}": partial(_date, layout=layout, zone=zone)
        for name, zone in _ZONES.items()
        for layout in _DATES
    },
}
FORMATS |= {
    f"{name} in {unit}": partial(_in_unit, unit=unit, inner=FORMATS[name])
    for unit in _UNITS
    for name in ("plain", "number.2", "number.1", "number.0", "number,.2", "number,.1", "number,.0", "number,.")
}


def written(value: Any, format_name: str) -> str:
    """Empty where the format does not apply to the value."""
    try:
        return "" if value is None else FORMATS[format_name](value)
    except (ValueError, TypeError, OverflowError, OSError):
        return ""


def gist(text: str) -> str:
    """What stays of a value when a page writes it out: no spacing, case or separators of thousands."""
    return re.sub(r"[\s,]", "", text).lower()
