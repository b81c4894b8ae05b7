"""Pairs of inputs that bound one number or date."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..model import Range
from ..statements.dates import date_formats_in
from ..words import concepts, find_matches, says, tokenize
from ..words.markup import named, words_of
from .fields import Field
from .inputs import holds
from .labels import legend_of, text_before, trimmed

_LOW, _HIGH = ("low", "least"), ("high", "most")
_DASHES = frozenset("-–—~～〜") | {"--", ".."}


def find_ranges(fields: Sequence[Field]) -> tuple[Range, ...]:
    free = [field for field in fields if (field.is_box or field.type == "select") and not field.is_named("date_part")]
    ranges = []
    for low, high in (*namesakes(free), *pairwise(list(free))):
        if low in free and high in free and _are_ends(low, high) and (kind := _quantity(low, high)):
            ranges.append(Range(low.name, high.name, _label(low, high), kind))
            free = [field for field in free if field not in (low, high)]
    return tuple(dict.fromkeys((*ranges, *filter(None, map(_open_ended, free)))))


def is_bare_end(label: str) -> bool:
    """Whether a label says no more than "from" or "max"."""
    return not _without_ends(label)


def namesakes(fields: Sequence[Field]) -> list[tuple[Field, Field]]:
    """`min_year` and `max_year`, wherever they stand."""
    highs = {_stem(field): field for field in fields if field.is_named(*_HIGH) and _stem(field)}
    lows = (field for field in fields if field.is_named(*_LOW))
    return [(low, high) for low in lows if (high := highs.get(_stem(low))) and high is not low]


def _stem(field: Field) -> str:
    return " ".join(word for word in words_of(field.name).split() if not named(word, *_LOW, *_HIGH))


def _end(field: Field) -> str | None:
    """The label outranks the name, and "min" or "max" outranks a preposition."""
    found = concepts(field.label)
    for wanted in (("least", "most"), ("low", "high")):
        for sides in ([side in found for side in wanted], [field.is_named(side) for side in wanted]):
            if sum(sides) == 1:
                return "low" if sides[0] else "high"
    return None


def _are_ends(low: Field, high: Field) -> bool:
    if low.name == high.name or (low.type == "select") != (high.type == "select"):
        return False
    if _end(high) == "high" and is_bare_end(high.label) and _end(low) != "high":
        return True
    if _follows_dash(high) and _are_alike(low, high):
        return True
    if (_end(low), _end(high)) == ("low", "high"):
        return _stem(low) == _stem(high) or _without_ends(low.label).lower() == _without_ends(high.label).lower()
    is_numbered = low.name[-1:] + high.name[-1:] in ("01", "12") and low.name[:-1] == high.name[:-1]
    shares_label = high.label in ("", low.label) and (is_numbered or bool(legend_of(low.element)))
    return shares_label and low.type == high.type and _holds(low) == _holds(high) != "text" and _are_alike(low, high)


def _are_alike(low: Field, high: Field) -> bool:
    """Unlike the day and the month of one date, or the parts of a serial number."""
    if low.is_box:
        return all(low.element.get(name) == high.element.get(name) for name in ("maxlength", "max"))
    first, second = ({option.value for option in field.options} for field in (low, high))
    return len(first & second) >= 0.6 * max(len(first), len(second))


def _follows_dash(field: Field) -> bool:
    return text_before(field.element) in _DASHES


def _holds(field: Field) -> str:
    if field.is_box:
        return holds(field)
    values = [option.value for option in field.options[1:]]
    if values and all(map(date_formats_in, values)):
        return "date"
    figures = sum(any(map(str.isdecimal, option.label)) for option in field.options[1:])
    are_numbers = all(re.fullmatch(r"-?[\d.]*", value) for value in values)
    return "number" if values and are_numbers and figures >= len(values) - 1 and figures else "text"


def _quantity(low: Field, high: Field) -> str | None:
    """None for two places, two people, or anything else that has no order."""
    kinds = {_holds(low), _holds(high)} - {"text"}
    if kinds:
        return min(kinds)
    if not low.is_box or "place" in low.concepts | high.concepts:
        return None
    around = concepts(_label(low, high))
    if kind := next((kind for kind in ("number", "date") if kind in around), None):
        return kind
    return "number" if low.means("least") or high.means("most") else None


def _open_ended(field: Field) -> Range | None:
    end, kind = _end(field), _holds(field)
    if end and kind == "text" and field.is_box and says(field.label, "least", "most"):
        kind = "number"
    is_worded = says(field.label, *_LOW, *_HIGH) or field.is_named("least", "most")
    # "Start date" is a date of its own, not a bound.
    is_event = kind == "date" and says(field.label, "event")
    if not end or kind == "text" or not is_worded or is_event:
        return None
    low, high = (field.name, None) if end == "low" else (None, field.name)
    return Range(low, high, _label(field, field), kind)


def _label(low: Field, high: Field) -> str:
    written = (low.label, high.label, text_before(low.element), legend_of(low.element))
    named_parts = (_without_ends(text) for text in written if not date_formats_in(text[:10]))
    return next(filter(None, named_parts), "") or _stem(low) or low.label


def _without_ends(label: str) -> str:
    """Thus "Year from" is "Year", and "最低价格" is "价格"."""
    pieces = re.findall(r"[^\x00-\u303f]|[\x21-\u303f]+|\s", label)
    for size in (4, 3, 2, 1):
        for edge in (slice(None, size), slice(-size, None)):
            if len(pieces) >= size and _is_end_word("".join(pieces[edge])):
                del pieces[edge]
    rest = trimmed("".join(pieces)).strip(" ,，")
    return "" if rest in _DASHES else rest


def _is_end_word(text: str) -> bool:
    words = tokenize(text).words
    whole = (1, len(words) - 1)
    return any(match.concept in _LOW + _HIGH and match[1:] == whole for match in find_matches(words))
