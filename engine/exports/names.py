"""Names for columns, tables and sheets that differ by more than their case, as SQLite and Excel demand."""

from itertools import chain, count


class Names:
    def __init__(self, *taken: str) -> None:
        self._taken = set(map(str.casefold, taken))

    def add(self, wanted: str, *, gap: str = "_") -> str:
        """That name, or else the first of its numbered forms that is free."""
        numbered = (f"{wanted}{gap}{number}" for number in count(2))
        name = next(name for name in chain([wanted], numbered) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name
