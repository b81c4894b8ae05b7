"""The inputs that bound one number, year or date: two boxes or menus, one box, or the parts of two dates."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..model import Input, Range
from ..statements.dates import date_formats_in, separator_in
from ..words import concepts, find_matches, says, tokenize
from ..words.dates import says_date, says_year, unit_named
from ..words.markup import marked, named, words_of
from .date_parts import SplitDate, offers_years, split_dates
from .fields import Field
from .inputs import holds
from .labels import legend_of, text_after, text_before, trimmed
from .presets import at_its_end

_LOW, _HIGH = ("low", "least"), ("high", "most")
_DASHES = frozenset("-–—~～〜") | {"--", ".."}


def all_ranges(fields: Sequence[Field]) -> tuple[Range, ...]:
    dates = split_dates(fields)
    parts = {field for date in dates for field in date.values()}
    pairs = find_ranges([field for field in fields if field not in parts])
    ends = {name for pair in pairs if pair.low and pair.high for name in pair.names}
    counts = Counter(field.name for field in fields)
    alone = (field for field in fields if field not in parts and field.name not in ends and counts[field.name] == 1)
    lone = {field.name: found for field in alone if (found := _in_one_box(field))}
    return (*_of_split_dates(dates), *(pair for pair in pairs if pair.names[0] not in lone), *lone.values())


def find_ranges(fields: Sequence[Field]) -> tuple[Range, ...]:
    free = [field for field in fields if (field.is_box or field.type == "select") and not field.is_named("date_part")]
    ranges = []
    for low, high in (*namesakes(free), *pairwise(list(free))):
        if low in free and high in free and _are_ends(low, high) and (kind := _quantity(low, high)):
            ranges.append(Range(low.name, high.name, _label(low, high), kind))
            free = [field for field in free if field not in (low, high)]
    return tuple(dict.fromkeys((*ranges, *filter(None, map(_open_ended, free)))))


def bounded(item: Input, ranges: Sequence[Range]) -> Input:
    """An end of a range holds what the range does, and its label names both the range and the end."""
    bounds = next((bounds for bounds in ranges if item.name in bounds.names), None)
    if bounds is None or bounds.low == bounds.high:
        return item
    unit = next((unit for end in bounds.parts for unit, name in end if name == item.name), "")
    is_low = item.name == bounds.low or any((unit, item.name) in end for end in bounds.parts[:1])
    if item.type == "range" or (bounds.low and bounds.high):  # a lone menu is asked for each of its options
        item = at_its_end(item, "low" if is_low else "high", unit)
    item = replace(item, holds="date" if bounds.holds == "date" and not unit else "number")
    if unit or item.label in (bounds.label, item.name) or not any(map(str.isalpha, item.label)):
        return replace(item, label=f"{bounds.label} ({'from' if is_low else 'to'}{f', {unit}' if unit else ''})")
    return item if _without_ends(item.label) else replace(item, label=f"{bounds.label} {item.label}")


def _of_split_dates(dates: list[SplitDate]) -> Iterator[Range]:
    """A lone date's menus are left as menus, since its year may be asked without its month."""
    free = list(dates)
    for low, high in pairwise(dates):
        if low in free and low.keys() == high.keys() and _is_far_end(_first(high)):
            free = [date for date in free if date not in (low, high)]
            yield _of_parts(low, high)
    yield from (_of_parts(date) for date in free if all(field.is_box for field in date.values()))


def _of_parts(*dates: SplitDate) -> Range:
    first = _first(dates[0])
    written = (text_before(first.element), legend_of(first.element), first.label)
    label = next((name for text in written if (name := _without_ends(text)) and not unit_named(name)), "Date")
    parts = tuple(tuple((unit, field.name) for unit, field in date.items()) for date in dates)
    return Range(dates[0]["year"].name, dates[-1]["year"].name, label, "date", parts)


def _first(date: SplitDate) -> Field:
    return next(iter(date.values()))


def _is_far_end(high: Field) -> bool:
    """Of a period, unlike a date of death after a date of birth, which has a name of its own."""
    between = text_before(high.element).lstrip("年月日 ")
    wording = " ".join((between, high.label, legend_of(high.element)))
    is_nameless = not between or between in _DASHES
    return is_nameless or says(between, *_HIGH) or says(wording, *_HIGH) or high.is_named(*_HIGH)


def _in_one_box(field: Field) -> Range | None:
    """A period, or a single day or year. The site's answers tell which."""
    if not field.is_box or field.type in ("week", "datetime-local", "range") or "keyword" in field.concepts:
        return None
    hints = (field.label, field.hint, field.controls[0].value)
    if (end := _open_ended(field)) and end.holds == "date" and says(field.label, "between"):
        return Range(field.name, field.name, end.label, "date")
    if end and not any(map(separator_in, hints)):
        return None
    is_marked = field.is_named("date") or marked(field.element, "date")
    is_worded = any(map(says_date, hints[:2])) or (is_marked and (not field.label or says(field.label, "date")))
    if _is_year(field) and (says_year(field.label) or unit_named(field.hint)):
        return Range(field.name, field.name, field.label, "year")
    if field.type in ("date", "month") or is_worded or any(map(date_formats_in, hints)):
        return Range(field.name, field.name, field.label or field.name, "date")
    return None


def _is_year(field: Field) -> bool:
    if not field.is_box:
        return offers_years(field)
    if field.type in ("date", "month") or any(map(date_formats_in, (field.label, field.hint, field.controls[0].value))):
        return False
    is_short = field.element.get("maxlength") == "4" and holds(field) == "date"
    is_worded = says_year(field.label) or unit_named(field.hint) == "year" or text_after(field.element) == "年"
    return is_short or is_worded or field.is_named("year")


def namesakes(fields: Sequence[Field]) -> list[tuple[Field, Field]]:
    """`min_year` and `max_year`, wherever they stand."""
    highs = [field for field in fields if field.is_named(*_HIGH) and _stem(field)]
    lows = (field for field in fields if field.is_named(*_LOW))
    pairs = [(low, high) for low in lows for high in highs if high is not low and _stem(high) == _stem(low)]
    # Where a framework's prefix is all the stem there is, the nearest belong together.
    return sorted(pairs, key=lambda pair: abs(fields.index(pair[1]) - fields.index(pair[0]) - 1))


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
    if _end(high) == "high" and not _without_ends(high.label) and _end(low) != "high":
        return True
    if _are_hinted_ends(low, high) or (_follows_dash(high) and _are_alike(low, high)):
        return True
    if (_end(low), _end(high)) == ("low", "high"):
        return _stem(low) == _stem(high) or _without_ends(low.label).lower() == _without_ends(high.label).lower()
    is_numbered = low.name[-1:] + high.name[-1:] in ("01", "12") and low.name[:-1] == high.name[:-1]
    shares_label = high.label in ("", low.label) and (is_numbered or bool(legend_of(low.element)))
    return shares_label and low.type == high.type and _holds(low) == _holds(high) != "text" and _are_alike(low, high)


def _are_hinted_ends(low: Field, high: Field) -> bool:
    """Two boxes under one label, which show "Start date" and "End date" while they are empty."""
    has_own_label = high.label not in (high.hint, low.label, low.hint) and _without_ends(high.label)
    is_one_thing = _without_ends(low.hint).lower() == _without_ends(high.hint).lower()
    return says(low.hint, *_LOW) and says(high.hint, *_HIGH) and is_one_thing and not has_own_label


def _are_alike(low: Field, high: Field) -> bool:
    """Unlike the day and the month of one date, or the parts of a serial number."""
    if low.is_box:
        return all(low.element.get(name) == high.element.get(name) for name in ("maxlength", "max"))
    first, second = ({option.value for option in field.options} for field in (low, high))
    return len(first & second) >= 0.6 * max(len(first), len(second))


def _follows_dash(field: Field) -> bool:
    return not _DASHES.isdisjoint((text_before(field.element), field.label))


def _holds(field: Field) -> str:
    if field.is_box:
        return holds(field)
    values = [option.value for option in field.options[1:]]
    if offers_years(field):
        return "number"
    if values and all(map(date_formats_in, values)):
        return "date"
    figures = sum(any(map(str.isdecimal, option.label)) for option in field.options[1:])
    are_numbers = all(re.fullmatch(r"-?[\d.]*", value) for value in values)
    return "number" if values and are_numbers and figures >= len(values) - 1 and figures else "text"


def _quantity(low: Field, high: Field) -> str | None:
    """None for two places, two people, or anything else that has no order."""
    if _is_year(low) or _is_year(high):
        return "year"
    kinds = {_holds(low), _holds(high)} - {"text"}
    if kinds:
        return min(kinds)
    if not low.is_box or "place" in low.concepts | high.concepts:
        return None
    around = concepts(label := _label(low, high)) | concepts(label.removesuffix("s"))
    if kind := next((kind for kind in ("number", "date") if kind in around), None):
        return kind
    is_spanned = _follows_dash(high) and low.is_named("low") and high.is_named("high")
    return "number" if low.means("least") or high.means("most") or is_spanned else None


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
