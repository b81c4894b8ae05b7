"""Finds the header in rows of cells, and reads what stands under it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ..labels import label_match, labels_match, sounds_like_label
from ..languages import HEADERS
from .source import Row, Unreadable, quoted, weight_of

Pair = tuple[str, str, float | None]  # label, value, weight
MAX_TITLE_ROWS = 10


def column_of(kind: str, cells: Sequence[str]) -> int | None:
    """Which cell heads the labels, values, weights or seeds."""
    found = [(rank, column) for column, cell in enumerate(cells) if (rank := _header_rank(kind, cell)) is not None]
    return min(found)[1] if found else None


@lru_cache(maxsize=1024)
def _header_rank(kind: str, cell: str) -> int | None:
    name = cell.partition("(")[0].partition("（")[0]  # "Weight (0 to 1)"
    for rank, word in enumerate(HEADERS[kind]):
        if name.isascii() == word.isascii() and label_match(name, word) >= 0.9:  # English files load no segmenter
            return rank
    return None


def pair_header(rows: list[Row]) -> int | None:
    for index, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if len(row.cells) > 1 and None not in (column_of("label", row.cells), column_of("value", row.cells)):
            return index
    return None


def seed_header(rows: list[Row]) -> int | None:
    """In a single column, a header is the first row or follows a blank one: "seed" may be a seed."""
    for index, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        stands_out = index == 0 or rows[index - 1].number < row.number - 1 or len(row.cells) > 1
        if stands_out and column_of("seed", row.cells) is not None:
            return index
    return None


def seeds(rows: list[Row]) -> list[str]:
    rows = _without_margin(rows)
    if (start := seed_header(rows)) is not None and (len(rows) > 1 or len(rows[0].cells) == 1):
        column = column_of("seed", rows[start].cells)
        return [row.cell(column) for row in _under(rows[start], rows[start + 1 :])]
    if len(rows) > 1 and (wide := next((row for row in rows if len(row.cells) > 1), None)):
        raise Unreadable(
            f"{wide.place}: several columns; head the one to use 'seed', or put a seed that holds a comma in quotes"
        )
    return [cell for row in rows for cell in row.cells]


def pairs(rows: list[Row]) -> Iterator[Pair]:
    rows = _without_margin(rows)
    if (start := pair_header(rows)) is not None:
        header = rows[start]
        label, value, weight = (column_of(kind, header.cells) for kind in ("label", "value", "weight"))
        return _row_per_value(_under(header, rows[start + 1 :]), label, value, weight)
    first, *rest = rows = _without_titles(rows)
    if _lacks_header(first, [row for row in rest if row.cells != first.cells]):
        return _row_per_value(rows, 0, 1, 2)
    return _column_per_label(first, rest)


def _without_margin(rows: list[Row]) -> list[Row]:
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows)
    return [row._replace(cells=row.cells[margin:]) for row in rows] if margin else rows


def _under(header: Row, rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) > len(header.cells):
            raise Unreadable(
                f"{row.place}: {quoted(row.cells[-1])} has no header above it in {header.place}; "
                "add one, or put a value that holds a comma or semicolon in quotes"
            )
        if row.cells != header.cells:  # files that were joined repeat it
            yield row


def _row_per_value(rows: Iterable[Row], label: int | None, value: int | None, weight: int | None) -> Iterator[Pair]:
    current = ""
    for row in rows:
        current = row.cell(label) or current  # a merged cell, or a label written once for its group
        if row.cell(value):
            if not current:
                raise Unreadable(f"{row.place}: the value {quoted(row.cell(value))} has no label; write one beside it")
            yield current, row.cell(value), weight_of(row.cell(weight), row.place)
        elif len(row.cells) == 1 and any(separator in row.cells[0] for separator in ",;，"):
            raise Unreadable(f"{row.place}: {quoted(row.cells[0])} is one cell; use the same separator on every line")


def _column_per_label(header: Row, rows: list[Row]) -> Iterator[Pair]:
    if len(header.cells) == 2 and {cell.lower() for cell in header.cells} < {"label", "value", "weight"}:
        raise Unreadable(f"{header.place}: a column is missing; the header should be label,value,weight")
    for row in _under(header, rows):
        for column, (label, value) in enumerate(zip(header.cells, row.cells, strict=False)):
            if label and value:
                yield label, value, None
            elif value and not (column == 0 and value.isdigit()):  # row numbers, as pandas and R write them
                raise Unreadable(f"{row.place}: {quoted(value)} has no label above it in {header.place}; add one")


def _without_titles(rows: list[Row]) -> list[Row]:
    """A title is a row of one cell above a wider table. Above a single column it looks like the label."""
    start = next((index for index, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), None)
    if start is None:
        gaps = [below.number - above.number > 1 for above, below in pairwise(rows[:4])]
        if gaps[:2] == [True, False] or gaps == [False, True, False]:
            return _settle_title(rows, gaps.index(True) + 1)
        return rows
    is_set_apart = start == 0 or rows[start].number - rows[start - 1].number > 1 or rows[start].sheet
    if start > MAX_TITLE_ROWS or (not is_set_apart and not all(map(sounds_like_label, rows[start].cells[:2]))):
        raise Unreadable(
            f"{rows[start].place} has more cells than {rows[0].place}; "
            "put a value that holds a comma in quotes, or leave a blank line under a title"
        )
    return rows[start:]


def _settle_title(rows: list[Row], after_gap: int) -> list[Row]:
    top, below = rows[0].cells[-1], rows[after_gap].cells[-1]
    if sounds_like_label(top) == sounds_like_label(below):
        raise Unreadable(
            f"{rows[after_gap].place}: is the label {quoted(top)} or {quoted(below)}? "
            "Remove the title, or the blank line above this one"
        )
    return rows if sounds_like_label(top) else rows[after_gap:]


def _lacks_header(first: Row, rest: list[Row]) -> bool:
    """Whether these are `label,value[,weight]` rows from the first, rather than a column for each label."""
    if len(first.cells) not in (2, 3) or not all(first.cells[:2]):
        return False
    if not all(len(row.cells) <= 3 and _is_weight(row.cell(2)) for row in (first, *rest)):
        return False
    labels = [row.cells[0] for row in rest if row.cells[0]]
    if first.cell(2) or not rest or first.cells[0] in labels or any(row.cell(2) for row in rest):
        return True
    if sounds_like_label(first.cells[1]) or labels_match(*first.cells):
        return False
    if labels and all(map(sounds_like_label, labels)):
        return True
    if len(set(labels)) < len(labels):
        raise Unreadable(
            f"{first.place}: is {quoted(first.cells[1])} a value or a label? If a value, add a first line "
            "label,value; if a label, list each value of the first column once"
        )
    return False


def _is_weight(text: str) -> bool:
    """Any number will do: one out of range is then reported as a bad weight."""
    return not text.strip("0123456789.,% ")
