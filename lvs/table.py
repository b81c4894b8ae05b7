"""LVS TABLE: for each label, the values that could be typed, each with a weight from 0 to 1 and an origin."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple


class Origin(StrEnum):
    USER = "user"
    MENU = "menu"
    RESULTS = "results"


class Entry(NamedTuple):
    label: str
    value: str
    weight: float
    origin: Origin


MAX_LEARNED = 5000  # values per label; a user's own are not counted
FIRST_WEIGHT = {Origin.USER: 1.0, Origin.MENU: 0.3, Origin.RESULTS: 0.2}
SIGHTING_GAIN = 0.05  # share of the way to the ceiling
SIGHTING_CEILING = 0.8  # being seen often never makes a value as trusted as one that the user gave


class LvsTable:
    def __init__(self) -> None:
        self._sets: dict[str, dict[str, Entry]] = {}
        self._learned: Counter[str] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._sets.values()))

    def add(self, label: str, value: str, origin: Origin, weight: float | None = None) -> None:
        """Note one sighting. What the user says replaces what was learned, never the other way round."""
        if weight is not None and not 0 <= weight <= 1:
            raise ValueError(f"a weight runs from 0 to 1, not {weight}")
        values = self._sets.setdefault(label, {})
        known = values.get(value)
        if known is None or origin is Origin.USER:
            if known is None and origin is not Origin.USER:
                if self._learned[label] >= MAX_LEARNED:
                    return
                self._learned[label] += 1
            values[value] = Entry(label, value, FIRST_WEIGHT[origin] if weight is None else weight, origin)
        elif known.origin is not Origin.USER:
            raised = known.weight + SIGHTING_GAIN * max(SIGHTING_CEILING - known.weight, 0)
            values[value] = Entry(label, value, max(raised, weight or 0), known.origin)

    def get(self, label: str, value: str) -> Entry | None:
        return self._sets.get(label, {}).get(value)

    def has_any(self, label: str, values: Iterable[str]) -> bool:
        return not self._sets.get(label, {}).keys().isdisjoint(values)

    def reweigh(self, entry: Entry, weight: float) -> None:
        self._sets[entry.label][entry.value] = entry._replace(weight=weight)

    def labels(self) -> list[str]:
        """In order of first appearance; a label is never removed."""
        return list(self._sets)

    def entries(self, label: str | None = None) -> Iterator[Entry]:
        """Every entry, or those under one exact label, in order of first appearance."""
        for values in self._sets.values() if label is None else [self._sets.get(label, {})]:
            yield from values.values()
