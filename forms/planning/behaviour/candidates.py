"""The spellings that a range may take, the likeliest first: as its hints have it, as the rows do, then the usual."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from ...model import Form, Input, Range
from ...statements.calendars import Calendar, calendar_named, calendar_of_year
from ...statements.dates import calendar_in, date_formats_in, number_of_part, separator_in
from .axes import DateAxis, MenuAxis, NumberAxis, TypedAxis, YearAxis
from .gauges import Gauge, Gauges, Row
from .quantities import calendar_shown, readings_for
from .spellings import BoxEnd, DatePart, MenuEnd, OneBox, OneEnd, OnePoint, PartsEnd, Spelling, TwoEnds

USUAL_FORMATS = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%Y/%m/%d", "%d-%m-%Y", "%m-%d-%Y")
RARER_FORMATS = ("%Y.%m.%d", "%d %b %Y")
NATIVE_FORMATS = {"date": "%Y-%m-%d", "datetime-local": "%Y-%m-%dT00:00", "month": "%Y-%m"}
CALENDAR_FORMATS = {
    Calendar.REPUBLIC: ("%Y/%m/%d", "%Y%m%d", "%Y-%m-%d", "%Y.%m.%d"),
    Calendar.BUDDHIST: ("%d/%m/%Y", "%Y-%m-%d"),
    Calendar.ERAS: ("%Y年%m月%d日",),
    Calendar.ERA_INITIALS: ("%Y.%m.%d", "%Y/%m/%d"),
}
SEPARATORS = (" - ", " ~ ", " to ", ",", " 至 ")
ORDERS = {"%d %m %Y": "%d/%m/%Y", "%m %d %Y": "%m/%d/%Y"}


class Candidates:
    def __init__(self, pair: Range, form: Form, gauges: Gauges) -> None:
        self._pair, self._gauges = pair, gauges
        self._inputs = {item.name: item for item in form.inputs if item.name in pair.names}
        self._low, self._high = self._inputs[pair.names[0]], self._inputs[pair.high or pair.names[0]]
        said = (text for item in self._inputs.values() for text in (item.placeholder, *item.default, item.label))
        self._hints = [*said, pair.label]

    @property
    def hinted_formats(self) -> list[str]:
        if self._low.date_format:
            return [self._low.date_format]
        return list(dict.fromkeys(form for text in self._hints for form in date_formats_in(text, or_months=True)))

    def given(self, rows: Sequence[Row]) -> list[Spelling]:
        """`rows` are a few known records."""
        if self._pair.parts:
            return list(dict.fromkeys(self._split_dates(rows)))
        if self._low.is_menu:
            return list(self._menus())
        axes = list(dict.fromkeys(self._axes(rows)))
        if not (self._pair.low and self._pair.high):
            return [OneEnd(axis, BoxEnd(self._low.name, axis), is_low=bool(self._pair.low)) for axis in axes]
        if self._low is self._high:
            return self._in_one_box(axes)
        return [TwoEnds(axis, BoxEnd(self._low.name, axis), BoxEnd(self._high.name, axis)) for axis in axes]

    def _axes(self, rows: Sequence[Row]) -> Iterator[TypedAxis]:
        holds = self._pair.holds
        if known := self._low.date_format or NATIVE_FORMATS.get(self._low.type):
            yield DateAxis(known, self._calendars(rows, "date")[0] if self._low.date_format else Calendar.COMMON)
        elif holds == "date":
            # "Published from" may well ask for a year, where years are all that the rows show.
            yield from self._years(rows) if not self._gauges.of("date") and self._gauges.of("year") else ()
            yield from self._dates(rows)
        else:
            yield from self._years(rows) if holds == "year" else ()
            yield from (NumberAxis(decimal_mark=mark) for mark in (".," if self._may_type_fractions(rows) else "."))

    def _may_type_fractions(self, rows: Sequence[Row]) -> bool:
        """Whole numbers are written alike with either mark, and what one spelling meets would be put down to both."""
        shown = (quantity for gauge in self._gauges.of("number") for quantity in gauge.quantities(rows))
        return self._low.type != "number" and any(int(quantity.as_tuple().exponent) < 0 for quantity in shown)

    def _shown(self, rows: Sequence[Row], holds: str) -> list[tuple[Gauge, str]]:
        cells = ((gauge, row[gauge.column]) for gauge in self._gauges.of(holds) for row in rows if gauge.of(row))
        return list(dict(cells).items())[:2]

    def _calendars(self, rows: Sequence[Row], holds: str) -> list[Calendar]:
        examples = (text for item in self._inputs.values() for text in (item.placeholder, item.min, *item.default))
        years = (int(text) for text in examples if text.isdecimal() and len(text) in (3, 4))
        hinted = [*filter(None, map(calendar_in, self._hints)), *map(calendar_of_year, years)]
        shown = (calendar_shown(cell, gauge.reading) for gauge, cell in self._shown(rows, holds))
        return list(dict.fromkeys((*hinted, *shown, Calendar.COMMON)))

    def _years(self, rows: Sequence[Row]) -> Iterator[YearAxis]:
        return map(YearAxis, self._calendars(rows, "year"))

    def _dates(self, rows: Sequence[Row]) -> Iterator[DateAxis]:
        calendars = self._calendars(rows, "date")
        shown = [form for gauge, cell in self._shown(rows, "date") for form in _formats_of(gauge, cell)]
        for form, calendar in (*product(self.hinted_formats, calendars), *product(shown, calendars[:1])):
            yield DateAxis(form.replace("%y", "%Y") if calendar is not Calendar.COMMON else form, calendar)
        yield DateAxis(USUAL_FORMATS[0])
        yield from (DateAxis(form, one) for one in calendars for form in CALENDAR_FORMATS.get(one, USUAL_FORMATS))
        yield from map(DateAxis, RARER_FORMATS)

    def _in_one_box(self, axes: Sequence[TypedAxis]) -> list[Spelling]:
        """A period needs far fewer queries than its days do, so each format is tried as one first."""
        name, hinted = self._low.name, list(filter(None, map(separator_in, self._hints)))
        doubts: dict[Spelling, float] = {}
        for turn, axis in enumerate(one for one in axes if not isinstance(one, NumberAxis)):
            doubts[OnePoint(axis, BoxEnd(name, axis))] = turn + 0.5 + 2 * bool(hinted)
            doubts |= {one: turn + 1.5 * (at + bool(hinted)) for at, one in enumerate(self.periods(axis))}
            doubts |= {OneBox(axis, name, separator): turn for separator in hinted}
        return sorted(doubts, key=doubts.__getitem__)

    def periods(self, axis: TypedAxis) -> list[Spelling]:
        """For a box that may take two dates, in a format in which it has taken one."""
        may_join = not self._pair.parts and isinstance(axis, DateAxis) and self._low.type not in NATIVE_FORMATS
        return [OneBox(axis, self._low.name, separator) for separator in SEPARATORS] if may_join else []

    def _menus(self) -> Iterator[Spelling]:
        low, high = (_offered(item, self._pair.holds) for item in (self._low, self._high))
        axis = MenuAxis(tuple(sorted({*low, *high})), self._pair.holds)
        if len(low) > 1 and len(high) > 1:
            rising, falling = (sorted((axis.position(at), one) for at, one in end.items()) for end in (low, high))
            yield TwoEnds(axis, MenuEnd(self._low.name, tuple(rising)), MenuEnd(self._high.name, tuple(falling[::-1])))

    def _split_dates(self, rows: Sequence[Row]) -> Iterator[Spelling]:
        units = dict(self._pair.parts[0])
        years = sorted(filter(None, (number_of_part(one.label, "year") for one in self._low.options)))
        if "era" in units:
            calendars = [Calendar.ERAS]
        elif years:
            calendars = [calendar_named(self._low.label) or calendar_of_year(years[-1])]
        else:
            calendars = [one for one in self._calendars(rows, "date") if not one.has_eras]
        for calendar, width in product(calendars, (2, 0)):
            offered = [year - calendar.offset for year in years if not calendar.has_eras] or DateAxis.years
            dated = DateAxis("%Y-%m-%d" if "day" in units else "%Y-%m", calendar, (offered[0], offered[-1]))
            axis = dated if "month" in units else YearAxis(calendar)
            low, *high = (self._parts_end(dict(parts), axis, width) for parts in self._pair.parts)
            yield TwoEnds(axis, low, replace(high[0], month=12)) if high else OnePoint(axis, low)

    def _parts_end(self, names: dict[str, str], axis: DateAxis | YearAxis, width: int) -> PartsEnd:
        def part(unit: str, item: Input) -> DatePart:
            numbers = ((number_of_part(one.label or one.value, unit), one.value) for one in item.options)
            choices = tuple((number, value) for number, value in numbers if number is not None)
            return DatePart(unit, item.name, choices, width if unit != "year" and not choices else 0)

        return PartsEnd(names["year"], tuple(part(unit, self._inputs[name]) for unit, name in names.items()), axis)


def _formats_of(gauge: Gauge, cell: str) -> list[str]:
    """In the order in which the column has been found to write its days and months."""
    order = ORDERS.get(getattr(gauge.reading, "order", ""))
    mark = re.search(r"\d([-/.])\d", cell)
    return [order.replace("/", mark[1])] if order and mark else date_formats_in(cell)[:1]


def _offered(item: Input, holds: str) -> dict[Decimal, str]:
    """A menu's values, by quantity. They may only number its options, whose labels then say more."""
    values, labels = [one.value for one in item.options], [one.label for one in item.options]
    are_serial = all(map(str.isdecimal, values)) and max(map(int, values), default=0) <= len(values) + 1
    for texts in (labels, values) if are_serial or holds == "year" else (values, labels):
        for reading in readings_for(texts, holds)[:1]:
            quantities = zip(map(reading, texts), values, strict=True)
            return {quantity: value for quantity, value in quantities if quantity is not None}
    return {}
