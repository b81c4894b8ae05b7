"""Dates whose year, month and day each have a box or a menu."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..statements.dates import number_of_part
from ..words.dates import says_year, unit_named
from ..words.markup import words_of
from .fields import Field
from .labels import text_after
from .roles import any_option

SplitDate = dict[str, Field]  # by unit, in the page's order

_IN_NAMES = {
    "era": "era|gengo|gengou|nengo",
    "year": "year|yr|y{1,4}|nian|nen|jahr",
    "month": "month|mon|mo|mm?|yue|monat",
    "day": "day|dd?|ri|tag",
}
_NAME_PART = re.compile(rf"\b(?:{'|'.join(_IN_NAMES.values())})\b|(?:year|month|day)\b")
_SUFFIX = re.compile(r"[年月日](?![期度份号號龄齡代付])")
_YEARS = range(1400, 2700)
_COUNTS = {12: "month", **dict.fromkeys(range(28, 32), "day")}
_REPUBLIC_YEARS = range(90, 200)  # at which a menu of them ends


def split_dates(fields: Sequence[Field]) -> list[SplitDate]:
    """Those whose names differ only in the part, wherever they stand, and then those that stand side by side."""
    units = {field: _unit(field) for field in fields}
    by_stem: defaultdict[str, list[Field]] = defaultdict(list)
    for field in filter(units.get, fields):
        by_stem[_NAME_PART.sub("", words_of(field.name))].append(field)
    named = [date for group in by_stem.values() for date in _runs(group, units) if len(date) == len(group)]
    taken = {field for date in named for field in date.values()}
    beside = list(_runs([field for field in fields if field not in taken], units))
    if any(units[field] == "day" for field in set(fields) - taken):  # the names do not tell the whole
        named, beside = [], list(_runs(fields, units))
    return sorted((*named, *beside), key=lambda date: fields.index(date["year"]))


def offers_years(field: Field) -> bool:
    years = _numbers(field, "year")
    is_worded = says_year(field.label) or field.is_named("year") or all("年" in one.label for one in field.sample[1:])
    return len(years) > 1 and (all(year in _YEARS for year in years) or (is_worded and min(years) > 31))


def _runs(fields: Sequence[Field], units: dict[Field, str | None]) -> Iterator[SplitDate]:
    run: SplitDate = {}
    for field in (*fields, None):
        unit = field and units[field]
        if not unit or unit in run:
            is_date = "year" in run and not run.keys().isdisjoint(("month", "era"))
            if is_date and len({one.name for one in run.values()}) == len(run):
                yield run
            run = {}
        if field and unit:
            run[unit] = field


def _unit(field: Field) -> str | None:
    if field.type not in ("select", "text", "number", "tel"):
        return None
    if field.is_box:
        return _unit_said(field)
    if _numbers(field, "era"):
        return "era"
    numbers = _numbers(field, "month")  # which reads any other number too
    if offers_years(field) or (
        max(numbers, default=0) in _REPUBLIC_YEARS and max(numbers) - min(numbers) < len(numbers)
    ):
        return "year"
    counted = _COUNTS.get(len(numbers)) if numbers == set(range(1, len(numbers) + 1)) else None
    return (_unit_said(field) if numbers or not field.options[1:] else None) or counted


def _unit_said(field: Field) -> str | None:
    """In Chinese and Japanese the unit follows its box, and so passes for the label of the next."""
    suffix = _SUFFIX.match(text_after(field.element))
    in_name = _NAME_PART.search(words_of(field.name))
    by_name = (unit for unit, names in _IN_NAMES.items() if in_name and re.fullmatch(names, in_name[0]))
    label = field.label if len(field.label) > 1 else ""
    return unit_named(field.hint) or (suffix and unit_named(suffix[0])) or unit_named(label) or next(by_name, None)


def _numbers(field: Field, unit: str) -> set[int]:
    """Empty unless each option stands for one."""
    general = any_option(field)
    numbers = {number_of_part(one.label or one.value, unit) for one in field.options[:400] if one is not general}
    return set() if None in numbers else set(filter(None, numbers))
