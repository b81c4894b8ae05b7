"""A scope on a form: the parts that make it up, each with one value of an input and one window of a range."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from math import prod

from ...lvs.labels import MATCH, label_match
from ..entering import entry_for, option_quantities
from ..model import Form, Input, Range, Values, describe, with_values
from ..model.scope import Scope
from ..recipe import Mismatch, find_input
from .periods import DOTS, Period, period_in

MOST_PARTS = 5000
WHOLE_SITE = "(the whole site)"


@dataclass(frozen=True)
class HeldPeriod:
    """What a range is held to."""

    pair: Range
    period: Period
    typed: Values = ()  # where the user named its boxes one by one: what each is sent, if nothing better is learned


@dataclass(frozen=True)
class ScopePart:
    values: Values = ()
    stretches: tuple[HeldPeriod, ...] = ()
    awaiting: Values = ()  # as typed, for menus whose options depend on another's value
    parents: frozenset[str] = frozenset()  # the menus on which those have turned out to depend

    @property
    def name(self) -> str:
        """The same however the user spelled it. Stored steps carry it."""
        held = [*self.values, *self.awaiting, *((one.pair.names[0], str(one.period)) for one in self.stretches)]
        return describe(tuple(sorted(held))) if held else WHOLE_SITE

    def joined(self, other: ScopePart) -> ScopePart:
        if twice := dict(self.values).keys() & dict(other.values).keys():
            raise Mismatch(f"--set names the input {min(twice)!r} in two ways; give all its values under one label")
        stretches = {one.pair: one for one in self.stretches}
        for one in other.stretches:
            if earlier := stretches.get(one.pair):
                one = HeldPeriod(one.pair, one.period.within(earlier.period), one.typed + earlier.typed)
            stretches[one.pair] = one
        values = with_values(self.values, dict(other.values))
        return ScopePart(values, tuple(stretches.values()), self.awaiting + other.awaiting)

    def as_typed(self, stretch: HeldPeriod) -> ScopePart:
        others = tuple(one for one in self.stretches if one != stretch)
        return replace(self, values=with_values(self.values, dict(stretch.typed)), stretches=others)

    def narrowed(self, stretch: HeldPeriod, period: Period) -> ScopePart:
        stretches = (replace(one, period=period) if one == stretch else one for one in self.stretches)
        return replace(self, stretches=tuple(stretches))


def parts_of(form: Form, scope: Scope) -> list[ScopePart]:
    """Raises Mismatch for a label or a value that the form lacks."""
    choices = [
        list(dict.fromkeys(part for value in values for part in _choices(form, wording, value)))
        for wording, values in scope.items()
    ]
    if (count := prod(map(len, choices))) > MOST_PARTS:
        raise Mismatch(f"the values of --set make {count:,} combinations, and {MOST_PARTS:,} are the most")
    parts = [reduce(ScopePart.joined, chosen, ScopePart()) for chosen in product(*choices)]
    if backwards := next((one for part in parts for one in part.stretches if one.period.is_backwards), None):
        raise Mismatch(f"the range {backwards.period} of {backwards.pair.label!r} ends before it begins")
    return parts


def _choices(form: Form, wording: str, value: str) -> Iterator[ScopePart]:
    if not form.input(wording) and any(one.type == "hidden" and one.name == wording for one in form.html.controls):
        yield ScopePart(((wording, value),))
    elif pair := range_named(form, wording, value):
        yield _in_range(form, pair, value)
    elif (item := find_input(form, wording)).is_menu and _may_gain(form, item, value):
        yield ScopePart(awaiting=((item.name, value),))
    elif item.is_menu:
        yield from (ScopePart(((item.name, option),)) for option in _options(item, value))
    else:
        yield _in_box(form, item, value)


def _may_gain(form: Form, item: Input, value: str) -> bool:
    """Whether a menu that lacks the option may have it once another is set."""
    try:
        _options(item, value)
    except Mismatch:
        return any(other.reloads for other in form.inputs[: form.inputs.index(item)])
    return not item.options


def range_named(form: Form, wording: str, value: str = "") -> Range | None:
    """By the label that its inputs share; or, for a value that is a range, by any of them."""
    pairs = [pair for pair in form.ranges if len(pair.names) > 1 or DOTS in value]
    scores = {item.name: max(label_match(wording, item.label), label_match(wording, item.name)) for item in form.inputs}
    best = max(scores.values(), default=0)
    named = [wording] if form.input(wording) else [name for name in scores if scores[name] == best >= MATCH]
    if DOTS in value and (own := [pair for pair in pairs if named and set(named) <= set(pair.names)]):
        return own[0]
    shared = [pair for pair in pairs if label_match(wording, pair.label) >= max(best, MATCH)]
    return shared[0] if len(shared) == 1 and not form.input(wording) else None


def _in_range(form: Form, pair: Range, value: str) -> ScopePart:
    if not (period := period_in(value, is_dated=pair.holds != "number")):
        example = "10..250" if pair.holds == "number" else "2021-02-03..2022-11-30 or 2021..2022"
        raise Mismatch(f"{pair.label!r} takes a range such as {example}, with either end left out; not {value!r}")
    if (not pair.low and period.first is not None) or (not pair.high and period.last is not None):
        way = f"FROM{DOTS}" if pair.low else f"{DOTS}TO"
        raise Mismatch(f"the form bounds {pair.label!r} at one end only, so write {way}; not {value!r}")
    return ScopePart(stretches=(HeldPeriod(pair, period),))


def _in_box(form: Form, item: Input, value: str) -> ScopePart:
    """A date or a number for a box of a range is a window too, so that it is spelled and split like one."""
    typed = ((item.name, entry_for(item, value)),)
    pair = next((pair for pair in form.ranges if item.name in pair.names and not pair.parts), None)
    if not pair or not (period := period_in(value, is_dated=pair.holds != "number")):
        return ScopePart(typed)
    first, last = period.first if item.name == pair.low else None, period.last if item.name == pair.high else None
    return ScopePart(stretches=(HeldPeriod(pair, Period(first, last, period.is_dated), typed),))


def _options(item: Input, value: str) -> list[str]:
    """A range picks from a menu of years, dates or numbers."""
    try:
        return [entry_for(item, value)]
    except Mismatch:
        if not (within := _options_within(item, value)):
            raise
        return within


def _options_within(item: Input, value: str) -> list[str]:
    days, numbers = period_in(value, is_dated=True), period_in(value, is_dated=False)
    years = days.in_years() if days and days.fills("year") else None
    for holds, period in (("date", days), ("year", years), ("number", numbers)):
        if period and (quantities := option_quantities(item, holds)):
            return [option.value for option, quantity in quantities.items() if quantity in period]
    return []
