"""Dates and numbers with which a form comes filled, and how to write the widest in the same way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model import Input, Preset, Range, Role, Values, with_values
from ..statements.calendars import calendar_of_year
from ..statements.dates import number_of_part
from ..words.markup import named

# A day and a month of the same number read alike in either order.
_FAR = {"low": ("1900", "01"), "high": ("2099", "12")}
_FAR_REACHES = ("99999", "999")
_YEAR, _MONTH, _DAY = r"(?:19|20|25)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
_NAMED_MONTH = r"[A-Za-z]{3,9}\.?"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}[-/.年]{_MONTH}(?:[-/.月]{_DAY})?|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_YEAR}[01]\d[0-3]\d"
    rf"|{_DAY}[- ]{_NAMED_MONTH}[- ]{_YEAR}|{_NAMED_MONTH} {_DAY}, {_YEAR}"
    rf"|1[0-2]\d[-/.年]{_MONTH}[-/.月]{_DAY})(?!\d)"  # as the Republic of China counts years
)
_NUMBER = re.compile(r"-?\d[\d,.]*")


def is_dated(value: str) -> bool:
    """Whether it is one date or two, with no more beside them than a time or a word."""
    return bool(_DATE.search(value)) and sum(map(str.isalpha, _DATE.sub("", value))) <= 4


def at_its_end(item: Input, end: str, unit: str = "") -> Input:
    """A slider or a menu cannot be cleared, so as a bound it is widest at its own end. `unit` for part of a date."""
    if item.widest is not None or item.role is not Role.FILTER:
        return item
    if item.type == "range":
        return replace(item, widest=((item.min or "0") if end == "low" else (item.max or "100"),))
    figures = [option.value for option in item.options if _NUMBER.fullmatch(option.value) or is_dated(option.value)]
    numbers = {option.value: number_of_part(option.label or option.value, unit or "year") for option in item.options}
    if (
        unit or not figures or all(number and number > 1000 for number in numbers.values())
    ):  # a value may only number its option
        ordered = sorted((value for value in numbers if numbers[value]), key=lambda value: numbers[value] or 0)
    else:
        ordered = sorted(figures, key=_magnitude)
    return replace(item, widest=(ordered[0 if end == "low" else -1],)) if ordered else item


def _magnitude(text: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    return numbers[::-1] if is_dated(text) and numbers[-1] > 31 else numbers


def find_presets(inputs: Sequence[Input], ranges: Sequence[Range]) -> tuple[Preset, ...]:
    bounding = {name for pair in ranges if pair.low and pair.high for name in pair.names}
    far = [item for item in inputs if item.is_reach and item.name not in bounding]
    return (*_of_bounds([item for item in inputs if item not in far], ranges), *map(_of_reach, far))


def _of_reach(item: Input) -> Preset:
    values = [item.max] if item.max else (value[: item.max_length] for value in _FAR_REACHES)
    return Preset(((item.name, item.default[0]),), tuple(((item.name, value),) for value in dict.fromkeys(values)))


def _of_bounds(inputs: Sequence[Input], ranges: Sequence[Range]) -> tuple[Preset, ...]:
    """Boxes and the hidden fields behind them hold the same values, and are one preset."""
    split = [pair for pair in ranges if pair.parts]
    inputs, parts = [item for item in inputs if not any(item.name in pair.names for pair in split)], inputs
    ranges = [pair for pair in ranges if pair.low != pair.high and not pair.parts]
    ends = {name: end for pair in ranges for name, end in ((pair.low, "low"), (pair.high, "high"))}
    filled = {item.name: item for item in inputs if _is_preset(item, item.name in ends)}
    paired = [[filled[name] for name in (pair.low, pair.high) if name and name in filled] for pair in ranges]
    groups: dict[frozenset[str], list[Input]] = {}
    for items in filter(None, paired):
        groups.setdefault(_figures(*items), []).extend(items)
    for item in (item for item in filled.values() if item.name not in ends):
        twins = ((key, one) for key, group in groups.items() for one in group if _figures(one) == _figures(item))
        key, twin = next(twins, (_figures(item), item))
        ends[item.name] = _side(item) or ends.get(twin.name, "")
        groups.setdefault(key, []).append(item)
    return (*(_preset(items, ends) for items in groups.values()), *_of_split_dates(split, parts))


def _of_split_dates(ranges: Sequence[Range], inputs: Sequence[Input]) -> Iterator[Preset]:
    typed = {item.name: "".join(item.default) for item in inputs if not item.is_menu}
    for pair in ranges:
        if all(typed.get(name, "").isdecimal() for name in pair.names):
            served = with_values((), {name: typed[name] for name in pair.names})
            far = [
                {name: _far_year(typed[name], side) if unit == "year" else _FAR[side][1] for unit, name in end}
                for side, end in zip(_FAR, pair.parts, strict=False)
            ]
            yield Preset(served, (with_values((), far[0] | far[1]), with_values(served, far[0])) if far[1:] else ())


def _figures(*items: Input) -> frozenset[str]:
    return frozenset(number for item in items for number in re.findall(r"[1-9]\d*", item.default[0]))


def _is_preset(item: Input, is_bound: bool) -> bool:
    if item.role is not Role.FILTER or item.is_menu or item.widest != ("",) or not any(item.default):
        return False
    value = item.default[0]
    is_figure = bool(_NUMBER.fullmatch(value)) and (is_bound or item.type == "hidden" or named(item.name, "year"))
    return is_dated(value) or (is_figure and value not in ("0", item.min, item.max))


def _preset(items: list[Input], sides: dict[str | None, str]) -> Preset:
    served = with_values((), {item.name: item.default[0] for item in items})
    widenings = (_widened(items, sides, wanted) for wanted in (("low", "high"), ("low",)))
    usable = (values for values in widenings if values != served)
    return Preset(served, tuple(dict.fromkeys(usable)))


def _side(item: Input) -> str:
    sides = [end for end, bound in (("low", "least"), ("high", "most")) if named(item.name, end, bound)]
    return sides[0] if len(sides) == 1 else ""


def _widened(items: list[Input], sides: dict[str | None, str], wanted: tuple[str, ...]) -> Values:
    return with_values((), {item.name: _farthest(item, sides[item.name], wanted) for item in items})


def _farthest(item: Input, side: str, wanted: tuple[str, ...]) -> str:
    value = item.default[0]
    if len(_DATE.findall(value)) == 2:  # a period in one box
        ends: Iterator[str] = iter(_FAR)
        return _DATE.sub(lambda found: _far_date(found[0], end) if (end := next(ends)) in wanted else found[0], value)
    if side not in wanted:
        return value
    if limit := item.min if side == "low" else item.max:
        return limit
    if is_dated(value):
        return _DATE.sub(lambda found: _far_date(found[0], side), value)
    if re.fullmatch(_YEAR, value):
        return _far_year(value, side)
    return "0" if side == "low" else "9" * max(len(value), 9)


def _far_date(text: str, side: str) -> str:
    other = _FAR[side][1]
    if text.isdecimal():
        return _far_year(text[:4], side) + 2 * other
    return re.sub(r"\d+", lambda number: _far_year(number[0], side) if len(number[0]) > 2 else other, text)


def _far_year(year: str, side: str) -> str:
    """In the same calendar."""
    calendar = calendar_of_year(int(year))
    return str(max(int(_FAR[side][0]), calendar.first_year) + calendar.offset).zfill(len(year))
