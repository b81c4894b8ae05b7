"""What the user says of a form's inputs: their roles, how they write dates, and which two bound one range."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...lvs.labels import MATCH, label_match
from ..analysis.presets import find_presets
from ..analysis.ranges import bounded
from ..model import Form, Input, Range, Role
from .settings import Mismatch, Settings, nearest, without_blanks

_SETTINGS = ("role", "date_format", "range_partner", "holds")
_UNITS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dd": "%d"}


@dataclass(frozen=True)
class InputRule:
    role: Role | None = None
    date_format: str = ""  # as strftime takes it
    range_partner: str = ""  # the name or label of the range's other end
    holds: str = ""  # what the range is of

    @classmethod
    def read(cls, inputs: Settings, name: str) -> InputRule:
        data = inputs.data[name]
        section = Settings({"role": data} if isinstance(data, str) else data, inputs.place_of(name), _SETTINGS)
        role, holds = section.choice("role", list(Role)), section.choice("holds", ("date", "year", "number"))
        rule = cls(Role(role) if role else None, _date_format(section), section.text("range_partner"), holds)
        if rule.bounds and rule.role not in (None, Role.FILTER):
            section.refuse("role", f"a date or a range is a filter, and cannot be {role}")
        if rule.date_format and holds not in ("", "date"):
            section.refuse("holds", f"with a date_format it holds a date, and no {holds}")
        if holds == "number" and not rule.range_partner:
            section.refuse("holds", "a range of numbers needs its range_partner")
        return rule

    def to_data(self) -> str | dict[str, Any]:
        data = without_blanks({name: str(getattr(self, name) or "") for name in _SETTINGS})
        return data["role"] if list(data) == ["role"] else data

    @property
    def bounds(self) -> bool:
        return bool(self.date_format or self.range_partner or self.holds)


def _date_format(section: Settings) -> str:
    text = section.text("date_format")
    spelled = text if "%" in text else re.sub("(?i)" + "|".join(_UNITS), lambda unit: _UNITS[unit[0].lower()], text)
    units = "".join(sorted(re.findall("%(.?)", spelled), key=str.lower))
    if text and not re.fullmatch("d?m[yY]|[bB]d?[yY]", units):
        section.refuse("date_format", f"write it like DD/MM/YYYY, YYYY-MM or %d %b %Y, and not {text!r}")
    return spelled


def corrected(form: Form, rules: Mapping[str, InputRule]) -> Form:
    named = {find_input(form, wording).name: rule for wording, rule in rules.items()}
    roles = {name: rule.role or Role.FILTER for name, rule in named.items() if rule.role or rule.bounds}
    form = replace(form, inputs=tuple(replace(item, role=roles.get(item.name, item.role)) for item in form.inputs))
    for name, rule in sorted(named.items(), key=lambda pair: not pair[1].range_partner):
        form = _with_range(form, name, rule) if rule.bounds else form
    filters = {item.name for item in form.inputs if item.role is Role.FILTER}
    ranges = tuple(pair for pair in form.ranges if filters.issuperset(pair.names))
    groups = tuple(group for group in form.groups if all(one.value in filters for one in group.options))
    return replace(form, ranges=ranges, groups=groups)


def _with_range(form: Form, name: str, rule: InputRule) -> Form:
    """Of two ends, the one that comes first in the form is the lower."""
    names = {name, find_input(form, rule.range_partner).name} if rule.range_partner else {name}
    if rule.range_partner and len(names) == 1:
        raise Mismatch(f"inputs.{name}: its range_partner is the input itself")
    known = next((pair for pair in form.ranges if names <= {*pair.names} and not pair.parts), None)
    ends = [item for item in form.inputs if item.name in (known.names if known else names)]
    if rule.date_format and any(item.is_menu for item in ends):
        raise Mismatch(f"inputs.{name}: a menu offers its own dates, so it takes no date_format")
    kinds = (item.holds for item in ends if item.holds != "text")
    holds = rule.holds or ("date" if rule.date_format else known.holds if known else next(kinds, "date"))
    pair = replace(known, holds=holds) if known else Range(ends[0].name, ends[-1].name, ends[0].label, holds)
    ranges = (*(other for other in form.ranges if not {*other.names} & {*pair.names}), pair)
    changed = {item.name: _as_end(item, pair, rule.date_format) for item in ends}
    inputs = tuple(changed.get(item.name, item) for item in form.inputs)
    return replace(form, inputs=inputs, ranges=ranges, presets=find_presets(inputs, ranges))


def _as_end(item: Input, pair: Range, date_format: str) -> Input:
    end = bounded(replace(item, role=Role.FILTER, date_format=date_format or item.date_format), [pair])
    return replace(end, label=item.label, holds="date" if pair.holds == "date" else "number")


def find_input(form: Form, wording: str) -> Input:
    """By its name, or else by its label."""
    if item := form.input(wording):
        return item
    scores = {item.name: max(label_match(wording, item.label), label_match(wording, item.name)) for item in form.inputs}
    best = [item for item in form.inputs if scores[item.name] == max(scores.values()) >= MATCH]
    if len(best) > 1:
        raise Mismatch(f"{wording!r} could mean {_listed(best)}; give the name in brackets")
    if not best:
        close = nearest(wording, [text for item in form.inputs for text in (item.name, item.label)])
        hint = close * close.endswith("?")
        raise Mismatch(f"the form has no input {wording!r}; it has {_listed(form.inputs) or 'none'}{hint}")
    return best[0]


def _listed(inputs: Iterable[Input]) -> str:
    return ", ".join(f"{item.label!r} ({item.name})" for item in inputs)
