"""Turns a value as a user writes it into what an input wants: an option in any case, an ISO date, a plain number."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from difflib import get_close_matches

from ..lvs.chinese import simplified
from ..lvs.terms import is_cjk
from .html.controls import Option
from .model import UNCHECKED, Input
from .planning.behaviour.axes import DateAxis, YearAxis
from .planning.behaviour.candidates import CALENDAR_FORMATS, NATIVE_FORMATS, USUAL_FORMATS
from .planning.behaviour.quantities import USUAL_YEARS, readings_for
from .recipe import Mismatch
from .statements.calendars import Calendar
from .statements.dates import calendar_in, date_formats_in
from .words import says

NEAREST = 5  # options that a message offers in place of one that the menu lacks
FEW = 12  # and up to this many are all listed
_ON, _OFF = ("1", "on", "yes", "true", "是"), ("", "0", "off", "no", "false", "否")
_COUNT = re.compile(r"\s*[(\[][\d,. ]+[)\]]$")


def entry_for(item: Input, value: str) -> str:
    """What to send. Raises Mismatch for a value that a menu lacks."""
    return entries_for(item, value)[0]


def entries_for(item: Input, value: str) -> list[str]:
    """The likeliest first. There are several only for a date whose format the form leaves open."""
    if item.is_menu and item.options:
        return [_option_value(item, value)]
    if (day := iso_day(value)) and (item.holds == "date" or item.type in NATIVE_FORMATS or item.date_format):
        return list(dict.fromkeys(axis.write(axis.at(day)) for axis in date_axes(item)))
    number = plain_number(value) if item.holds != "text" and item.type != "number" else None
    if number is None:
        return [value]
    if number in USUAL_YEARS and (calendar := _calendar(item)) is not Calendar.COMMON:
        return [YearAxis(calendar).write(int(number))]
    has_comma = any(re.search(r"\d,\d\d?(?!\d)", hint) for hint in _hints(item))
    return [value.replace(".", ",") if has_comma else value]


def iso_day(text: str) -> date | None:
    """A spreadsheet adds midnight to a date."""
    found = re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ]00:00(?::00)?)?", text.strip())
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def plain_number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"-?\d{1,18}(?:\.\d{1,9})?", text.strip()) else None


def _hints(item: Input) -> list[str]:
    return [item.placeholder, *item.default, item.label]


def _calendar(item: Input) -> Calendar:
    return next(filter(None, map(calendar_in, _hints(item))), Calendar.COMMON)


def date_axes(item: Input) -> list[DateAxis]:
    calendar = _calendar(item)
    if item.date_format:
        return [DateAxis(item.date_format, calendar)]
    if native := NATIVE_FORMATS.get(item.type):
        return [DateAxis(native)]
    hinted = [form for hint in _hints(item) for form in date_formats_in(hint, or_months=True)]
    return [DateAxis(form, calendar) for form in hinted or CALENDAR_FORMATS.get(calendar, USUAL_FORMATS)]


def folded(text: str) -> str:
    """Without the differences that a person does not mean: case, width, spacing, Traditional or Simplified."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return simplified(text) if is_cjk(text) else text


def _option_value(item: Input, wanted: str) -> str:
    if option := next(_options_meant(item, wanted), None):
        return option.value
    values, plain = [option.value for option in item.options], folded(wanted)
    if item.type == "checkbox" and UNCHECKED in values and plain in _ON + _OFF:
        return UNCHECKED if plain in _OFF else next(filter(None, values))
    if item.widest and len(item.widest) == 1 and (wanted == item.widest[0] or plain in ("any", "all", "全部")):
        return item.widest[0]
    raise Mismatch(f"{item.label or item.name!r} has no option {wanted!r}; {_offer(item, plain)}")


def _options_meant(item: Input, wanted: str) -> Iterator[Option]:
    """The closest way of meaning one comes first."""
    ways: tuple[Callable[[str], str], ...] = (str.strip, folded, lambda text: _COUNT.sub("", folded(text)))
    for way in ways:
        yield from (option for option in item.options if way(option.label) == way(wanted))
        yield from (option for option in item.options if way(option.value) == way(wanted))
    day, number = iso_day(wanted), plain_number(wanted)
    if day or number is not None:
        holds = "date" if day else "year" if number in USUAL_YEARS else "number"
        quantities = option_quantities(item, holds).items()
        yield from (option for option, quantity in quantities if quantity == (day.toordinal() if day else number))


def option_quantities(item: Input, holds: str) -> dict[Option, Decimal]:
    """The date, year or number that each option's label stands for. "Before 1990" stands for none."""
    options = [option for option in item.options if not says(option.label, "low", "high", "least", "most")]
    for reading in readings_for([option.label for option in options], holds)[:1]:
        return {option: quantity for option in options if (quantity := reading(option.label)) is not None}
    return {}


def _offer(item: Input, wanted: str) -> str:
    labels = {folded(option.label): option.label for option in item.options}
    holding = [label for label in labels if wanted and wanted in label]
    nearest = list(dict.fromkeys([*holding, *get_close_matches(wanted, labels, len(labels), 0)]))
    if len(nearest) <= FEW:
        return f"it offers {', '.join(repr(labels[one]) for one in nearest)}"
    return f"the nearest of its {len(nearest):,} are {', '.join(repr(labels[one]) for one in nearest[:NEAREST])}"
