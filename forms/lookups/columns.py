"""Which of the user's columns fill which of a form's inputs."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from ...lvs.labels import MATCH, label_match
from ...lvs.reading.source import clean
from ..entering import date_axes, entry_for, folded, iso_day
from ..model import Form, Input, Role
from ..planning.behaviour.quantities import Reading, readings_for
from ..recipe import Mismatch, find_input
from ..scoping.parts import HeldPeriod, parts_of, range_named
from ..scoping.periods import DOTS, day_of
from .ruling import RowValues

SAME_WORDS = 0.9  # the score of two labels that differ by a slip at most


@dataclass(frozen=True)
class Target:
    """An input, or both ends of a range."""

    label: str
    names: tuple[str, ...]
    is_box: bool
    hint: str = ""

    def score(self, header: str) -> float:
        """A framework puts its own prefixes before a name."""
        own = re.findall(r"[^$:.\[\]]+", self.names[0])[-1:] if len(self.names) == 1 else []
        return (
            2 if (header,) == self.names else max(label_match(header, text) for text in (self.label, self.hint, *own))
        )


Filling = dict[str, Target]  # by column


def target_of(item: Input) -> Target:
    return Target(label_of(item), (item.name,), not item.is_menu, item.placeholder)


def label_of(item: Input) -> str:
    return (item.label or item.placeholder).rstrip(":：* ") or item.name


def free_inputs(form: Form, held: Collection[str]) -> list[Input]:
    filters = (item for item in form.inputs if item.role is Role.FILTER and item.name not in held)
    return [item for item in filters if item.is_menu or item.type != "hidden"]


def spans_of(form: Form, holds: str = "") -> Iterator[Target]:
    for pair in form.ranges:
        if len(pair.names) == 2 and not pair.parts and holds in ("", pair.holds):
            yield Target(pair.label, pair.names, is_box=False)


def match_columns(form: Form, columns: Sequence[str], named: Mapping[str, str], held: Collection[str]) -> Filling:
    """`named` is what --map says. A header that only overlaps a label counts where no box is filled otherwise."""
    filling = {column: _named_target(form, wording) for column, wording in named.items() if wording}
    names = [*held, *(name for target in filling.values() for name in target.names)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Mismatch(f"the input {twice!r} is given two values, by --map or --set")
    targets = [*map(target_of, free_inputs(form, held)), *spans_of(form)]
    for least in (SAME_WORDS, MATCH):
        taken = {*held, *(name for target in filling.values() for name in target.names)}
        free = [column for column in columns if column not in named and column not in filling]
        filling |= _paired(free, [target for target in targets if taken.isdisjoint(target.names)], least)
        if any(target.is_box for target in filling.values()):
            break
    return {column: filling[column] for column in columns if column in filling}


def fixed_values(form: Form, wanted: Mapping[str, str]) -> RowValues:
    """What --set adds to every row. Raises Mismatch for a value that a menu lacks."""
    values: RowValues = {}
    for wording, text in wanted.items():
        values |= {name: value for name, value in _fixed_by(form, wording, text).items() if value}
    for item in filter(None, map(form.input, values)):
        entry_for(item, values[item.name])
    return {name: _standard(form.input(name), text) for name, text in values.items()}


def _fixed_by(form: Form, wording: str, text: str) -> RowValues:
    part, *others = parts_of(form, {wording: [text]})
    if part.stretches:
        return _ends(part.stretches[0])
    item = find_input(form, wording)
    if others or (DOTS in text and item.holds != "text"):
        raise Mismatch(f"{label_of(item)!r} takes one value, not {text!r}; a look-up's row is one query")
    return {item.name: text}


def _ends(held: HeldPeriod) -> RowValues:
    """Days are kept as ISO dates, like a row's, until the site's format is known."""
    pair, period = held.pair, held.period
    if pair.parts:
        raise Mismatch(f"a look-up cannot enter a range in {pair.label!r}; --set each of its inputs by itself")
    if pair.low == pair.high and period.first != period.last:
        raise Mismatch(f"{pair.label!r} takes one value in a look-up, not the range {period}")
    if pair.holds == "year":
        if not period.fills("year"):
            raise Mismatch(f"{pair.label!r} takes whole years, such as 2021..2022")
        period = period.in_years()
    ends = zip((pair.low, pair.high), period.ends, strict=True)
    return {name: str(day_of(end) if period.is_dated else end) for name, end in ends if name and end is not None}


def _named_target(form: Form, wording: str) -> Target:
    pair = range_named(form, wording)
    span = next((span for span in spans_of(form) if pair and span.names == pair.names), None)
    return span or target_of(find_input(form, wording))


def _paired(columns: Sequence[str], targets: Sequence[Target], least: float) -> Filling:
    """The best pairs first. One that has an equal rival is left for the user to settle."""
    scores = {(column, one): score for column in columns for one in targets if (score := one.score(column)) >= least}
    filling: Filling = {}
    while scores:
        column, target = best = max(scores, key=scores.__getitem__)
        rivals = [pair for pair in scores if pair[0] == column or set(pair[1].names) & set(target.names)]
        if not any(scores[pair] == scores[best] for pair in rivals if pair != best):
            filling[column] = target
        scores = {pair: score for pair, score in scores.items() if pair not in rivals}
    return filling


def nothing_fits(form: Form, why: str) -> Mismatch:
    inputs = ", ".join(f"{label_of(item)!r} ({item.name})" for item in free_inputs(form, ())) or "none"
    return Mismatch(f"{why}; name one with --map COLUMN=LABEL. The form's inputs are {inputs}")


class RowReader:
    """Gives the values that a row asks for. Rows that mean the same give the same."""

    def __init__(self, form: Form, filling: Filling, fixed: RowValues, first: Sequence[Mapping[str, str]]) -> None:
        self._form, self._filling, self._fixed = form, filling, fixed
        inputs = {column: form.input(target.names[0]) for column, target in filling.items()}
        self._days = {
            column: item and _day_reading(item, [row[column] for row in first]) for column, item in inputs.items()
        }

    def __call__(self, row: Mapping[str, str]) -> RowValues:
        values: RowValues = {}
        for column, target in self._filling.items():
            text, reading = clean(row[column]), self._days[column]
            if reading and (day := reading(text)):
                text = str(date.fromordinal(int(day)))
            values |= {name: _standard(self._form.input(name), text) for name in target.names if text}
        return values and self._fixed | values


def _day_reading(item: Input, cells: Sequence[str]) -> Reading | None:
    """For dates that a spreadsheet saved its own way. They may be in the site's, where the form does not state that."""
    cells = [cell for cell in cells if cell and not iso_day(cell)]
    readings = readings_for(cells, "date") if item.holds == "date" and all(map(is_one_day, cells)) else []
    is_wanted = len(date_axes(item)) == 1 or all(cell[:4].isdecimal() for cell in cells)
    return readings[0] if len(readings) == 1 and is_wanted else None


def is_one_day(text: str) -> bool:
    """As opposed to a month or a period."""
    return len(re.findall(r"\d+|[A-Za-z]{3,}", text)) == 3 and bool(readings_for([text], "date"))


def _standard(item: Input | None, text: str) -> str:
    if item and item.is_menu:
        with suppress(Mismatch):
            value = entry_for(item, text)
            labels = (option.label for option in item.options if option.value == value)
            return next((label for label in labels if entry_for(item, label) == value), text)
        return folded(text)
    return str(iso_day(text) or text)
