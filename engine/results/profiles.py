"""What each column holds, so that a wrong one is seen at once. A large table is known by a sample of a set size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from ...forms.datatypes import ColumnType, DataType, Value, column_type
from ..base.table import Row
from ..store import Store
from ..store.history import History

MOST_CELLS, FEWEST_ROWS = 100_000, 500  # of a sample
KEPT_LENGTH = 120  # a longer text is known by its beginning, its length and its hash
COMMONEST, BINS = 5, 24


class _Cell(NamedTuple):
    text: str
    length: int
    mark: int


@dataclass(frozen=True)
class Spread:
    least: str
    most: str
    bins: list[int]  # of equal width
    is_of_lengths: bool = False  # as for most columns of text


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str  # text, link, or the type that a typed export gives it
    rows: int  # that were read
    filled: int  # with more than a dash
    distinct: int
    commonest: list[tuple[str, int]]
    spread: Spread | None
    misfits: list[tuple[str, int]]  # the values that are not of its type, the commonest first
    notice: str  # why it stays text, if it looks like numbers or dates


def profile_site(history: History, cells: int = MOST_CELLS) -> list[Profile]:
    return profile_rows(
        history.columns, history.drawn(_sample_size(history.columns, cells)), history.learned.get("types", {})
    )


def profile_matches(store: Store, history: History) -> list[Profile]:
    """Of the first records that a look-up found. Its store may hold others, which only tested the site."""

    def records(rows: Iterable[Row]) -> Iterator[Row]:
        seen = {""}
        for row in rows:
            if row.get("_id", "") not in seen:
                seen.add(row["_id"])
                yield row

    with store.table() as table:
        rows = islice(records(table.rows()), _sample_size(history.columns, MOST_CELLS))
        return profile_rows(history.columns, rows, history.learned.get("types", {}))


def _sample_size(columns: Sequence[str], cells: int) -> int:
    return max(cells // max(len(columns), 1), FEWEST_ROWS)


def profile_rows(columns: Sequence[str], rows: Iterable[Row], types: Mapping[str, str]) -> list[Profile]:
    """`types` are those that a recipe states."""
    cells, count = {name: Counter[_Cell]() for name in columns}, 0
    for row in rows:
        count += 1
        for name, seen in cells.items():
            if (text := row.get(name, "")).strip("-–— "):
                seen[_Cell(text[:KEPT_LENGTH], len(text), hash(text))] += 1
    declared = {name: DataType(stated) for name, stated in types.items()}
    return [_profile(name, seen, count, declared.get(name)) for name, seen in cells.items()]


def _profile(name: str, seen: Counter[_Cell], rows: int, declared: DataType | None) -> Profile:
    typed = column_type(name, (cell.text for cell in seen.elements()), declared)
    is_link = bool(seen) and all(cell.text.startswith(("http://", "https://")) for cell in seen)
    spread, misfits = (_spread_of_texts(seen), []) if typed.type is DataType.TEXT else _spread_of_values(seen, typed)
    commonest = [(cell.text + "…" * (cell.length > KEPT_LENGTH), times) for cell, times in seen.most_common(COMMONEST)]
    kind = "link" if is_link else str(typed.type)
    return Profile(name, kind, rows, seen.total(), len(seen), commonest, spread, misfits, typed.notice)


def _spread_of_texts(seen: Counter[_Cell]) -> Spread | None:
    """Codes, which have figures and one length, range from the first to the last."""
    if len({cell.length for cell in seen}) == 1 and all(any(map(str.isdigit, cell.text)) for cell in seen):
        return Spread(min(seen).text, max(seen).text, [seen.total()])
    spread = _spread([(cell.length, f"{cell.length:,}", times) for cell, times in seen.items()])
    return spread and replace(spread, is_of_lengths=True)


def _spread_of_values(seen: Counter[_Cell], typed: ColumnType) -> tuple[Spread | None, list[tuple[str, int]]]:
    """Also gives the misfits."""
    read = [(typed.read(cell.text), cell.text, times) for cell, times in seen.most_common()]
    spread = _spread([(_position(reading.value), text, times) for reading, text, times in read if reading])
    return spread, [(text, times) for reading, text, times in read if not reading]


def _position(value: Value) -> float:
    """A moment's is in days."""
    if not isinstance(value, date):
        return float(value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return (moment.replace(tzinfo=None) - datetime.min - (moment.utcoffset() or timedelta())) / timedelta(days=1)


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
