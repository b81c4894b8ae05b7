"""What each column holds, so that a wrong one is seen at once. A large table is known by a sample of a set size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..base.table import Row
from ..store import Store
from ..store.history import History

MOST_CELLS, FEWEST_ROWS = 250_000, 1000  # of a sample
KEPT_LENGTH = 120  # a longer text is known by its beginning, its length and its hash
COMMONEST, BINS = 5, 24


class _Cell(NamedTuple):
    text: str
    length: int
    mark: int


@dataclass(frozen=True)
class Spread:
    """Of a column's values, or of the lengths of its texts."""

    least: str
    most: str
    bins: list[int]  # of equal width


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str  # text, link, or the type that a typed export gives it
    rows: int  # that were read
    filled: int  # with more than a dash
    distinct: int
    commonest: list[tuple[str, int]]
    spread: Spread | None


def profile_site(history: History) -> list[Profile]:
    return profile_rows(history.columns, history.drawn(_sample_size(history.columns)))


def profile_matches(store: Store, columns: Sequence[str]) -> list[Profile]:
    """Of the first records that a look-up found. Its store may hold others, which only tested the site."""

    def records(rows: Iterable[Row]) -> Iterator[Row]:
        seen = {""}
        for row in rows:
            if row.get("_id", "") not in seen:
                seen.add(row["_id"])
                yield row

    with store.table() as table:
        return profile_rows(columns, islice(records(table.rows()), _sample_size(columns)))


def _sample_size(columns: Sequence[str]) -> int:
    return max(MOST_CELLS // max(len(columns), 1), FEWEST_ROWS)


def profile_rows(columns: Sequence[str], rows: Iterable[Row]) -> list[Profile]:
    cells, count = {name: Counter[_Cell]() for name in columns}, 0
    for row in rows:
        count += 1
        for name, seen in cells.items():
            if (text := row.get(name, "")).strip("-–— "):
                seen[_Cell(text[:KEPT_LENGTH], len(text), hash(text))] += 1
    return [_profile(name, seen, count) for name, seen in cells.items()]


def _profile(name: str, seen: Counter[_Cell], rows: int) -> Profile:
    commonest = [(cell.text + "…" * (cell.length > KEPT_LENGTH), times) for cell, times in seen.most_common(COMMONEST)]
    is_link = bool(seen) and all(cell.text.startswith(("http://", "https://")) for cell in seen)
    spread = _spread([(cell.length, f"{cell.length:,}", times) for cell, times in seen.items()])
    return Profile(name, "link" if is_link else "text", rows, seen.total(), len(seen), commonest, spread)


def _spread(values: Sequence[tuple[float, str, int]]) -> Spread | None:
    """Each is a position on the axis, its wording, and how often it occurs."""
    if not values:
        return None
    (low, least, _), (high, most, _) = min(values), max(values)
    is_whole = all(position == int(position) for position, _, _ in values)
    # Whole numbers are shared out evenly, or the chart would show teeth that the data has not.
    width = -(-(high - low + 1) // BINS) if is_whole else (high - low) / (BINS - 0.001) or 1
    bins = [0] * (int((high - low) / width) + 1)
    for position, _, times in values:
        bins[int((position - low) / width)] += times
    return Spread(least, most, bins)
