"""Whole values for a box from the LVS table, which the result columns keep filling."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable

from ...lvs.table import Entry, Origin
from ..html.controls import Option
from ..model import Input, Outcome, Record
from .behaviour.boxes import Box
from .facts import ROWS_KEPT, Slice
from .site_model import SiteModel

MISSES_BEFORE_GUESSING = 3  # then a box that no label matches is tried with each column's values
REVIEW_EVERY = 25  # replies


class LvsValues:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._unlearned: deque[Record] = deque(maxlen=ROWS_KEPT)  # only a site that needs the values pays for them
        self._learned: set[str] = set()
        self._fruitful: defaultdict[str, set[str]] = defaultdict(set)  # by box
        self._entries: dict[str, tuple[int, list[Entry]]] = {}
        self._replies = 0

    def observe(self, outcome: Outcome, new: int) -> None:
        model = self._model
        self._replies += 1
        if new:
            self._unlearned.extend(outcome.records)
        for name, value in outcome.step.query.filters if outcome.step.page == 1 else ():
            if box := model.boxes.get(name):
                model.lvs.reward(box.label, value, outcome.score, self.columns_for(box))
                self._fruitful[name].update([value] if outcome.records else ())
            elif item := model.menus.get(name):
                model.lvs.reward(item.label or name, item.labels.get(value, value), outcome.score)

    def columns_for(self, box: Box) -> list[str]:
        """Those in which a value that the box accepted stands as a whole cell: both ends of a route, say."""
        table, accepted = self._model.lvs.table, list(self._fruitful[box.name])[:200]
        return [label for label in sorted(self._learned) if table.has_any(label, accepted)]

    def mentions(self, box: Box, part: Slice) -> Counter[str]:
        """How often each value stands in such a column, other than the one that echoes the box. Teaches nothing."""
        rows, accepted = self._model.ledger.sample(part.ids, 10_000), self._fruitful[box.name]
        columns = {name for row in rows for name, value in row.items() if value in accepted}
        columns.difference_update(box.searched.echoes[:1])
        return Counter(value for row in rows for name, value in row.items() if name in columns)

    def given(self, box: Box) -> list[str]:
        """The user's own."""
        return [entry.value for entry in self._model.lvs.values_for(box.label) if entry.origin is Origin.USER]

    def entries(self, box: Box, *, fresh: bool = False) -> list[Entry]:
        """Best first. It teaches the table, and so bears on later steps."""
        reviewed, entries = self._entries.get(box.name, (-REVIEW_EVERY, []))
        if self._replies - reviewed >= (1 if fresh or not entries else REVIEW_EVERY):
            self._learn()
            entries = self._model.lvs.values_for(box.label, self.columns_for(box)) or self._guesses(box)
            entries = [entry for entry in entries if box.min_length <= len(entry.value) <= box.max_length]
            self._entries[box.name] = self._replies, entries
        return entries

    def option_weights(self, menu: Input, options: Iterable[Option]) -> dict[str, float]:
        """By an option's label. One that the records have shown weighs more. It teaches the table too."""
        self._learn()
        return self._model.lvs.weights_of(menu.label or menu.name, (option.label for option in options))

    def _guesses(self, box: Box) -> list[Entry]:
        if box.hits or box.misses < MISSES_BEFORE_GUESSING:
            return []
        firsts = (next(self._model.lvs.table.entries(label), None) for label in sorted(self._learned))
        return [entry for entry in firsts if entry]

    def _learn(self) -> None:
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for record in {record.id: record for record in self._unlearned}.values():
            for name, value in record.fields.items():
                if not name.endswith("_url"):
                    cells[name].append(value)
        self._unlearned.clear()
        self._learned.update(cells)
        for name, values in cells.items():
            self._model.lvs.learn_column(name, values)
