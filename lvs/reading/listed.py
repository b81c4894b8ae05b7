"""A user's list of things to look up: a header, if it has one, and rows whose cells are kept as they stand."""

import json
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Self

from ..labels import is_label_wording, label_match, sounds_like_label
from .delimited import SEPARATORS, delimited
from .layouts import MAX_TITLE_ROWS
from .source import Row, Unreadable, clean, is_comment, quoted, text_lines
from .workbook import cell_text, sheet_cells, visible_sheets

MAX_LIST_BYTES, MAX_LIST_CELLS = 200_000_000, 20_000_000
SAMPLE = 60  # rows, by which the header is told
BATCH = 1000
_GUARDED = re.compile(r"""="(.*)"|'(\d+)""")  # the ways to keep a spreadsheet from dropping zeros
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")

Cells = list[str]


@dataclass(frozen=True)
class UserList:
    """The rows are kept compressed, so that a long list takes next to no memory."""

    columns: list[str]
    has_header: bool
    batches: list[bytes]
    remark: str = ""  # on a choice that was made in reading it

    def rows(self) -> Iterator[Cells]:
        """Each as wide as the columns."""
        rows = (cells for batch in self.batches for cells in json.loads(zlib.decompress(batch)))
        return (cells + [""] * (len(self.columns) - len(cells)) for cells in rows)

    def headed_by(self, labels: Collection[str]) -> Self:
        """A first value that is one of these labels was a header after all."""
        rows = self.rows()
        first = next(rows)
        if self.has_header or not any(label_match(cell, label) == 1 for cell in first for label in labels):
            return self
        return replace(self, columns=_names(first), has_header=True, batches=_packed(rows))


def of_text(path: Path, encoding: str | None) -> UserList:
    lines, suffix = text_lines(path, encoding, MAX_LIST_BYTES), path.suffix.lower()
    first = list(islice(lines, SAMPLE))
    has_tabs = sum("\t" in line.strip() for line in first) > sum(bool(line.strip()) for line in first) / 2
    if suffix in (".csv", ".tsv") or has_tabs:  # Excel's "Unicode Text" is TSV in a .txt
        rows = delimited(chain(first, lines), SEPARATORS if suffix == ".csv" else "\t")
        return _table(Row(number, cells) for number, cells in rows)
    # "1. FC Köln" is a name, unless the lines around it are numbered too.
    is_marked = all(_LIST_MARK.match(line) for line in first[1:] if line.strip() and not is_comment(line))
    is_marked &= sum(bool(_LIST_MARK.match(line)) for line in first) > 1
    texts = (_LIST_MARK.sub("", line) if is_marked else line for line in chain(first, lines))
    return _table((Row(number, [text]) for number, text in enumerate(texts, 1) if not is_comment(text)), is_plain=True)


def of_workbook(path: Path) -> UserList:
    with visible_sheets(path, MAX_LIST_BYTES, 5 * MAX_LIST_BYTES) as sheets:

        def rows_of(index: int) -> Iterator[Row]:
            numbered = sheet_cells(sheets[index], MAX_LIST_CELLS)
            return (Row(number, list(map(cell_text, cells)), sheets[index].title) for number, cells in numbered)

        filled = [index for index in range(len(sheets)) if any(any(row.cells) for row in rows_of(index))]
        listed = _table(rows_of(filled[0]) if filled else ())
        is_one_of_several = len(filled) > 1
        return replace(listed, remark=f"only the sheet {sheets[filled[0]].title!r} is read" * is_one_of_several)


def of_values(values: Iterable[object]) -> UserList:
    """What a program gives: plain values, or mappings from columns to values."""
    columns: dict[object, None] = {}

    def cells_of(item: object) -> Cells:
        row = item if isinstance(item, Mapping) else {"value": item}
        columns.update(dict.fromkeys(row))
        return [_text(row.get(name)) for name in columns]

    if not (batches := _packed(map(cells_of, values))) or not columns:
        raise Unreadable("there is nothing to look up")
    return UserList(_names(list(map(str, columns))), True, batches)


def _text(value: object) -> str:
    """A data frame gives NaN for an empty cell, and floats for the whole numbers beside it."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value).strip().removesuffix(" 00:00:00")


def _table(raw: Iterable[Row], *, is_plain: bool = False) -> UserList:
    trimmed = (row._replace(cells=list(map(_unguarded, row.cells))) for row in raw)
    rows = (row for row in trimmed if (text := clean("".join(row.cells))) and not text.startswith("```"))
    if not (sample := _below_titles(list(islice(rows, SAMPLE)))):
        raise Unreadable("holds nothing to look up; write one value on each line")
    margin = min(_filled(row)[0] for row in sample)
    head = sample[0]
    has_header = _is_header(head, sample[1:], is_plain)
    # A column may lack a header, if the header's row has a place for it.
    width = max(_filled(row)[-1] + 1 for row in sample if head.sheet or _filled(row)[-1] < len(head.cells))

    def cells_of(row: Row) -> Cells:
        if stray := next(filter(None, row.cells[:margin] + row.cells[width:]), None):
            raise Unreadable(
                f"{row.place}: {quoted(stray)} has no header above it in {head.place}; "
                "add one, or put a value that holds a comma or semicolon in quotes"
            )
        return (row.cells + [""] * width)[margin:width]

    header = cells_of(head) if has_header else [""] * (width - margin)
    body = map(cells_of, chain(sample[has_header:], rows))
    if not (batches := _packed(cells for cells in body if cells != header)):  # files that were joined repeat it
        raise Unreadable(f"holds nothing under its header, {quoted(header[0])}")
    return UserList(_names(header), has_header, batches)


def _unguarded(cell: str) -> str:
    guarded = _GUARDED.fullmatch(cell := cell.strip().lstrip("\ufeff"))
    return guarded[1] or guarded[2] or "" if guarded else cell


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _below_titles(rows: list[Row]) -> list[Row]:
    """A title is a lone cell above a wider header. Above a single column, a blank line sets it apart."""
    above = list(enumerate(rows[1 : MAX_TITLE_ROWS + 1]))
    if not rows or len(_filled(rows[0])) > 1:
        return rows
    for index, row in above:
        is_apart = row.number > rows[index].number + 1 or is_comment(rows[index].cells[0])
        if len(_filled(row)) > 1:
            is_in_grid = bool(row.sheet) or len(rows[0].cells) >= len(row.cells)
            are_labels = sum(map(sounds_like_label, row.cells)) > 1
            is_top_a_label = is_label_wording("".join(rows[0].cells))
            return rows[index + 1 :] if are_labels or ((is_apart or is_in_grid) and not is_top_a_label) else rows
        if is_apart and index < 3 and is_label_wording("".join(row.cells)):
            return rows[index + 1 :]
    return rows


def _is_header(head: Row, rest: list[Row], is_plain: bool) -> bool:
    """A table has one unless its first row is just like the others. A single column has one if it stands out."""
    cells = {column: clean(head.cells[column]) for column in _filled(head)}
    below = {column: [cell for row in rest if (cell := clean(row.cell(column)))] for column in cells}
    if any(map(is_label_wording, cells.values())):
        return True
    if len(cells) > 1:
        is_like = all(_shape(cell) in map(_shape, below[column]) for column, cell in cells.items())
        return not (is_like and any(map(_has_digits, cells.values())))
    ((column, cell),) = cells.items()
    if _has_digits(cell) or not (values := below[column]):
        return False
    if sum(map(_has_digits, values)) >= 0.9 * len(values):
        return True
    is_odd = _shape(cell) not in map(_shape, values)
    return not is_plain and (is_odd or (sounds_like_label(cell) and not any(map(sounds_like_label, values))))


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _shape(text: str) -> tuple[bool, ...]:
    return _has_digits(text), text.islower(), text.isupper(), " " in text, "_" in text, text[:1] >= "\u2e80"


def _names(header: Cells) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = clean(cell) or ("value" if len(header) == 1 else f"column{number}")
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names


def _packed(rows: Iterable[Cells]) -> list[bytes]:
    rest = iter(rows)
    return [zlib.compress(json.dumps(batch).encode()) for batch in iter(lambda: list(islice(rest, BATCH)), [])]
