"""The rows that a report shows: as many as there is room for."""

from collections.abc import Iterable, Sequence
from itertools import islice

from ..base.table import Row
from ..results.explaining.language import Language
from ..store import Store
from ..store.lookup_table import INPUT

LONGEST_CELL, LONGEST_ADDRESS = 300, 2000
CELL_MARKUP = 30  # bytes, about


def shown_columns(names: Iterable[str]) -> list[str]:
    """A link's address goes with its text."""
    known = dict.fromkeys(name for name in names if not name.startswith("_") or name == "_files")
    return [name for name in known if not (name.endswith("_url") and name.removesuffix("_url") in known)]


def within(room: int, rows: Iterable[Row], columns: Sequence[str]) -> list[Row]:
    """Clipped, and thinned out evenly until they take about `room` bytes."""
    kept = list(map(_clipped, rows))
    count = _room_for(room, kept, columns)
    return [kept[at * len(kept) // count] for at in range(count)]


def first_rows(store: Store, most: int, room: int, language: Language) -> tuple[list[str], list[Row]]:
    """The columns and the head of the exported table. In a look-up's, each answer stands beside its entry."""
    with store.table() as table:
        columns, rows = shown_columns(table.columns), list(map(_clipped, islice(table.rows(), most)))
    if "_match" in table.columns:
        columns, rows = _with_answers(columns, rows, language)
    return columns, rows[: _room_for(room, rows, columns)]


def _with_answers(columns: list[str], rows: list[Row], language: Language) -> tuple[list[str], list[Row]]:
    say, own = language.say, [name for name in columns if not name.startswith(INPUT)]
    entries = {say("{column} (our list)", column=name.removeprefix(INPUT)): name for name in columns if name not in own}
    answer, remark = say("The site’s answer"), say("Remark on the answer")
    for row in rows:
        row |= {heading: row.get(name, "") for heading, name in entries.items()}
        row |= {answer: language.retell(row["_match"], "lookup"), remark: language.retell(row.get("_note", ""))}
    return [*entries, answer, *own, *[remark] * any(row[remark] for row in rows)], rows


def _room_for(room: int, rows: Sequence[Row], columns: Sequence[str]) -> int:
    size = sum(len("".join(row.values()).encode(errors="replace")) + CELL_MARKUP * len(columns) for row in rows)
    return len(rows) if size <= room else max(len(rows) * room // size, 1)


def _clipped(row: Row) -> Row:
    def is_kept(text: str) -> bool:
        return len(text) <= (LONGEST_ADDRESS if text.startswith("http") and " " not in text else LONGEST_CELL)

    return {name: text if is_kept(text) else f"{text[:LONGEST_CELL]} …" for name, text in row.items()}
