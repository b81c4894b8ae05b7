"""The rows that a report shows: as many as there is room for, from all over the table."""

from collections.abc import Iterable, Mapping, Sequence

LONGEST_CELL, LONGEST_ADDRESS = 300, 2000
CELL_MARKUP = 30  # bytes, about


def shown_columns(names: Iterable[str]) -> list[str]:
    """A link's address goes with its text."""
    known = dict.fromkeys(name for name in names if not name.startswith("_") or name == "_files")
    return [name for name in known if not (name.endswith("_url") and name.removesuffix("_url") in known)]


def within(room: int, rows: Iterable[Mapping[str, str]], columns: Sequence[str]) -> list[dict[str, str]]:
    """Clipped, and thinned out evenly until they take about `room` bytes."""
    kept = [{name: _clipped(value) for name, value in row.items()} for row in rows]
    size = sum(len("".join(row.values()).encode(errors="replace")) + CELL_MARKUP * len(columns) for row in kept)
    count = len(kept) if size <= room else max(len(kept) * room // size, 1)
    return [kept[at * len(kept) // count] for at in range(count)]


def _clipped(text: str) -> str:
    is_address = text.startswith("http") and " " not in text and len(text) <= LONGEST_ADDRESS
    return text if is_address or len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]} …"
