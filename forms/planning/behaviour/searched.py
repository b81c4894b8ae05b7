"""Which of the records' columns a text box searches."""

from collections import Counter
from itertools import islice

from ....lvs.labels import labels_match
from ....lvs.terms import terms
from ..facts import Ledger, text_columns

FIRST_ROWS = 60  # from which the columns are guessed


class SearchedColumns:
    def __init__(self, label: str, ledger: Ledger) -> None:
        self._label, self._ledger = label, ledger
        self.echoes: list[str] = []  # those that show what was typed, the surest first
        self._counts: Counter[str] = Counter()
        self._guessed: list[str] = []
        self._guessed_from = 0  # how many rows

    def guessed(self) -> list[str]:
        """Those named like the box, or else those with many different words: not categories, codes or dates."""
        if len(self._ledger.rows) > self._guessed_from < FIRST_ROWS:
            rows = [row.fields for row in islice(self._ledger.rows.values(), FIRST_ROWS)]
            self._guessed_from = len(rows)
            names = text_columns(rows)
            words = {
                name: set(filter(str.isalpha, terms(" ".join(row.get(name, "") for row in rows)))) for name in names
            }
            named = [name for name in names if labels_match(self._label, name) and words[name]]
            most = max(map(len, words.values()), default=0)
            self._guessed = named or [name for name in names if len(words[name]) > most / 3]
        return self._guessed

    def note(self, value: str, columns: dict[str, list[str]]) -> None:
        """Of the rows that this value found, in lower case."""
        is_anywhere = len(value) < 3 and value.isascii() and bool(self.echoes)  # a letter or two stand in any column
        for name, cells in columns.items():
            is_shown = sum(value in cell for cell in cells) >= 0.05 * len(cells)
            is_telling = len(cells) < 5 or len(set(cells)) > 1 or cells[0] == value
            if is_shown and is_telling and (not is_anywhere or name in self.echoes):
                self._counts[name] += 1
        counts = self._counts.most_common()
        self.echoes = [name for name, count in counts if count >= counts[0][1] / 4]
