"""Which parameter carries which input.

A script may leave out, move or rename parameters according to which inputs are set, so each set of inputs is learned
apart. A value is only put in a place where two different values of that input have been seen to go.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..model import Request
from .data import Flat, Path
from .formats import plain
from .patterns import Pair, Pattern, Unfit, fit, fit_table, paths_in, read_pattern, render
from .slots import Slots, like

Values = Mapping[str, str]

_FITTED = 30
_KEPT = 500
_SAVED = 20
_PERIOD = re.compile(r"(\d[\d./-]+\d)(?: - | ?[~至] ?| to )(\d[\d./-]+\d)")
_TRAITS = (r"[^\x00-\x7f]", r"\s", r"[A-Z]", r"[&=+%#/?]", r"[\"'\\]", r"[*]")  # what a script may encode or drop


def _parts(name: str, value: str) -> Flat:
    """A script may send the ends of a period apart, or the levels of a cascading menu."""
    parts = found.groups() if (found := _PERIOD.fullmatch(value)) else value.split(" / ")
    return {(name, place): part for place, part in enumerate(parts, 1) if len(parts) > 1}


def _fields(values: Values) -> Flat:
    parts = {path: part for name, value in values.items() for path, part in _parts(name, value).items()}
    return {(name,): value for name, value in values.items()} | parts


def _traits(value: str) -> set[str]:
    return {trait for trait in _TRAITS if re.search(trait, value)}


def _fitting(pattern: Pattern | None, pairs: Sequence[Pair]) -> Pattern | None:
    try:
        return pattern if pattern and all(render(pattern, fields) == text for fields, text in pairs) else None
    except Unfit:
        return None


@dataclass
class Template:
    """The requests for one set of inputs."""

    samples: list[tuple[Values, Slots]] = field(default_factory=list)
    patterns: dict[Path, Pattern] = field(default_factory=dict)
    carried: set[str] = field(default_factory=set)
    is_confirmed: bool = False
    failed_trials: int = 0
    saved: list[tuple[Values, Slots]] = field(default_factory=list)  # an earlier run's, which can be sent as they are

    def request_for(self, values: Values, *, leave_out: Values | None = None) -> Slots | None:
        """Built on the latest sample that agrees in the inputs whose place is not known."""
        for known, base in reversed(self.samples):
            if known != leave_out and all(known[name] == values[name] for name in values.keys() - self.carried):
                try:
                    texts = {slot: render(pattern, _fields(values)) for slot, pattern in self.patterns.items()}
                except Unfit:
                    return None
                return base.changed({slot: like(base.values.get(slot), text) for slot, text in texts.items()})
        return None

    def add(self, values: Values, request: Slots, lists: Sequence[Any], known: Mapping[Path, Pattern]) -> None:
        """`known` are the places that these inputs have in other sets. They decide between two that fit alike."""
        expected = self.request_for(values)
        self.samples = [*(sample for sample in self.samples[-_KEPT:] if sample[0] != values), (values, request)]
        if expected and all(expected.values.get(slot) == request.values.get(slot) for slot in self.patterns):
            return
        before = self.patterns
        self._fit(lists, known)
        self.is_confirmed &= self.patterns == before

    def telling(self) -> list[tuple[Values, Slots]]:
        """Enough samples to build on and to fit again."""
        bases = {tuple(one[0][name] for name in sorted(one[0].keys() - self.carried)): one for one in self.samples}
        kept = [*list(bases.values())[-_SAVED:], *self.samples[-3 if self.is_confirmed else -_SAVED :]]
        return [sample for sample in self.samples if any(sample is one for one in kept)]

    def _fit(self, lists: Sequence[Any], known: Mapping[Path, Pattern]) -> None:
        samples = self.samples[-_FITTED:]
        self.patterns = {}
        for slot in samples[-1][1].parameters:
            pairs = [(_fields(values), plain(request.values.get(slot))) for values, request in samples]
            is_varied = len({text for _, text in pairs}) > 1
            if is_varied and (
                pattern := _fitting(known.get(slot), pairs) or fit(pairs) or fit_table(pairs, lists, inverse=True)
            ):
                self.patterns[slot] = pattern
        paths = {path for pattern in self.patterns.values() for path in paths_in(pattern)}
        parts = {name: _parts(name, value).keys() for name, value in samples[-1][0].items()}
        placed = {name for name in parts if (name,) in paths or (parts[name] and parts[name] <= paths)}
        self.carried = {name for name in placed if len({values[name] for values, _ in samples}) > 1}


class Asking:
    def __init__(self) -> None:
        self._templates: dict[frozenset[str], Template] = {}
        self._traits: dict[str, set[str]] = {}

    def template_of(self, values: Values) -> Template:
        return self._templates.setdefault(frozenset(values), Template())

    def add(self, values: Values, request: Slots, lists: Sequence[Any]) -> None:
        confirmed = (one for one in self._templates.values() if one.is_confirmed)
        known = {slot: pattern for one in confirmed for slot, pattern in one.patterns.items()}
        self.template_of(values).add(values, request, lists, known)
        for name, value in values.items():
            self._traits.setdefault(name, set()).update(_traits(value))

    def request_for(self, values: Values) -> Slots | None:
        template = self.template_of(values)
        if not template.is_confirmed:
            return next((slots for known, slots in template.saved if known == values), None)
        coded = (one for one in template.patterns.values() if isinstance(one[0], dict) and "table" in one[0])
        looked_up = {path[0] for pattern in coded for path in paths_in(pattern)}
        is_usual = all(_traits(values[name]) <= self._traits.get(name, set()) for name in values.keys() - looked_up)
        return template.request_for(values) if is_usual else None

    def requests(self) -> list[Slots]:
        return [slots for template in self._templates.values() for _, slots in template.samples]

    def carrying_slots(self) -> set[Path]:
        return {slot for template in self._templates.values() for slot in template.patterns}

    def to_data(self, public: Callable[[Slots], Request]) -> dict[str, Any]:
        templates = [
            {
                "samples": [[dict(values), public(slots).to_data(), slots.encoding] for values, slots in one.telling()],
                "patterns": list(one.patterns.items()),
                "carried": sorted(one.carried),
                "confirmed": one.is_confirmed,
            }
            for one in self._templates.values()
            if one.samples
        ]
        return {"templates": templates, "traits": {name: sorted(traits) for name, traits in self._traits.items()}}

    def restore(self, data: Mapping[str, Any], prepare: Callable[[Slots], Slots]) -> None:
        self._traits = {name: set(traits) for name, traits in data["traits"].items()}
        for one in data["templates"]:
            samples: list[tuple[Values, Slots]] = [
                (dict(values), prepare(Slots(Request.from_data(request), encoding)))
                for values, request, encoding in one["samples"]
            ]
            patterns = {tuple(slot): read_pattern(pattern) for slot, pattern in one["patterns"]}
            template = Template(samples, patterns, set(one["carried"]), bool(one["confirmed"]), saved=list(samples))
            self._templates[frozenset(samples[0][0])] = template
