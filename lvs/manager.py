"""LVS MANAGER: finds the values that suit an input, learns new ones, and moves their weights with the replies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from .labels import MATCH, label_match
from .ranking import ranked
from .table import Entry, LvsTable, Origin

MAX_VALUE_LENGTH = 80  # a longer cell is prose, not something to type into a box
GAIN = 0.3  # share of the way to 1 that a reply of score 1 earns
LOSS = 0.5  # share of its weight that a value loses on a reply of score 0


class LvsManager:
    def __init__(self, table: LvsTable) -> None:
        self.table = table
        self._matches: dict[str, tuple[int, dict[str, float]]] = {}  # input label -> (labels compared, matches)

    def learn_menu(self, label: str, values: Iterable[str]) -> None:
        for value in values:
            if value.strip():
                self.table.add(label, value, Origin.MENU)

    def learn_column(self, label: str, values: Iterable[str]) -> None:
        for value in values:
            if value.strip() and len(value) <= MAX_VALUE_LENGTH:
                self.table.add(label, value, Origin.RESULTS)

    def values_for(self, label: str, also: Iterable[str] = ()) -> list[Entry]:
        """Each value once, ordered by its weight times how well its label matches. `also` names exact labels."""
        matches = self._matching(label, also)
        entries = [entry for name in matches for entry in self.table.entries(name)]
        entries.sort(key=lambda entry: -entry.weight * matches[entry.label])
        if len(matches) == 1:
            return entries
        best: dict[str, Entry] = {}
        for entry in entries:
            best.setdefault(entry.value, entry)
        return list(best.values())

    def weights_of(self, label: str, values: Iterable[str]) -> dict[str, float]:
        """Of those of these values that `values_for` would give."""
        matches, weights = self._matching(label, ()), {}
        for value in values:
            if entries := [entry for name in matches if (entry := self.table.get(name, value))]:
                weights[value] = max(entries, key=lambda entry: entry.weight * matches[entry.label]).weight
        return weights

    def reward(self, label: str, value: str, score: float, also: Iterable[str] = ()) -> None:
        """Follow the score (`Outcome.score`) of a query that used this value: 0 lowers it, more raises it."""
        for name in self._matching(label, also):
            if entry := self.table.get(name, value):
                change = GAIN * score * (1 - entry.weight) if score > 0 else -LOSS * entry.weight
                self.table.reweigh(entry, entry.weight + change)

    def assignments(self, choices: Mapping[str, Sequence[Entry]]) -> Iterator[dict[str, str]]:
        """One value for each input, best first."""
        return ranked(choices)

    def _matching(self, label: str, also: Iterable[str]) -> dict[str, float]:
        labels = self.table.labels()
        compared, matches = self._matches.get(label, (0, {}))
        for name in labels[compared:]:
            if (match := 1.0 if name == label else label_match(label, name)) >= MATCH:
                matches[name] = match
        self._matches[label] = len(labels), matches
        return matches | dict.fromkeys(also, 1.0)
