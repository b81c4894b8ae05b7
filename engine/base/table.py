"""What every export reads: named columns, and rows that are produced one at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .errors import UsageError

Row = dict[str, str]

SITE_COLUMN = "_site"  # a further column, where there are several
OLD = "_old_"  # opens the name of a column's earlier value
MATCH_COLUMNS = ("_match", "_matches", "_note")  # a look-up's answer, which is no provenance


class DoesNotFit(Exception):
    """The table is beyond what a format can hold."""


@dataclass(frozen=True)
class Table:
    """A row leaves out its empty values. Columns that start with "_" are provenance."""

    columns: Sequence[str]
    rows: Callable[[], Iterator[Row]]
    declared: Mapping[str, str] = field(default_factory=dict)  # the types that the user has given to columns
    whole: Table | None = None  # where the rows are drawn from a larger table

    def names(self, columns: Sequence[str] | None, rename: Mapping[str, str], provenance: bool) -> dict[str, str]:
        """The columns named, exactly and in that order, or else all with or without the provenance: old name to new."""
        self._require([*(columns or ()), *rename])
        kept = columns or [name for name in self.columns if provenance or name[:1] != "_" or name in MATCH_COLUMNS]
        names = {name: rename.get(name, name) for name in kept}
        _check_names(names, rename)
        return names

    def select(self, columns: Sequence[str] | None, rename: Mapping[str, str], provenance: bool) -> Table:
        return self.named(self.names(columns, rename, provenance))

    def named(self, names: Mapping[str, str]) -> Table:
        if list(names) == list(names.values()) == list(self.columns):
            return self
        pairs = list(names.items())
        return Table(
            list(names.values()), lambda: ({new: r[old] for old, new in pairs if old in r} for r in self.rows())
        )

    def _require(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.columns:
                real = ", ".join(map(repr, self.columns)) or "none yet"
                raise UsageError(f"there is no column {name!r}; the columns are {real}")


def _check_names(names: Mapping[str, str], rename: Mapping[str, str]) -> None:
    for old, new in rename.items():
        if old not in names:
            raise UsageError(f"column {old!r} is renamed but left out of the export; add it with --column")
        if not new.strip():
            raise UsageError(f"column {old!r} needs a new name, as in --rename OLD=NEW")
    for name, uses in Counter(names.values()).items():
        if uses > 1:
            raise UsageError(f"two columns would be named {name!r}; rename one of them to something else")
