"""An Excel workbook in which every cell is text, so that nothing is run, rounded or read as a date."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from ..base.table import DoesNotFit, Row

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767  # in UTF-16 units
PART_LENGTH = 16_000  # characters that fit a cell even if each takes two units
CONTINUED = ' [continued in sheet "Long values"]'


def write(columns: Sequence[str], rows: Iterator[Row], path: Path) -> None:
    if len(columns) > SHEET_COLUMNS:
        raise DoesNotFit(f"a sheet holds {SHEET_COLUMNS:,} columns, not {len(columns):,}; choose some with --column")
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    long_values = _Sheets(book, "Long values", ["Sheet", "Cell", "Continuation"])
    records = _Sheets(book, "Records", columns, long_values)
    records.start_sheet()
    for row in rows:
        records.append(map(row.get, columns))
    try:
        book.close()
    except FileCreateError as error:
        cause = error.args[0]  # an OSError
        _drop_archive(cause)
        raise cause from None


def _drop_archive(error: OSError) -> None:
    """XlsxWriter leaves its archive open in the error's frames. Closing it fails too, and would print a traceback."""
    hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    traceback.clear_frames(error.__traceback__)
    sys.unraisablehook = hook


class _Sheets:
    """Rows under one header, on as many sheets as they need."""

    def __init__(self, book: Workbook, title: str, header: Sequence[str], long_values: _Sheets | None = None) -> None:
        self._book, self._title, self._header, self._long_values = book, title, header, long_values
        self._sheets = 0
        self._row = SHEET_ROWS

    def start_sheet(self) -> None:
        self._sheets += 1
        self._sheet = self._book.add_worksheet(f"{self._title} {self._sheets}" if self._sheets > 1 else self._title)
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        self._sheet.set_column(0, max(len(self._header) - 1, 0), 20)
        self._row = 0
        self.append(self._header)

    def append(self, values: Iterable[str | None]) -> None:
        if self._row == SHEET_ROWS:
            self.start_sheet()
        for column, value in enumerate(values):
            if value:
                self._write(column, self._fitted(column, value) if len(value) > PART_LENGTH else value)
        self._row += 1

    def _write(self, column: int, value: str) -> None:
        if value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would copy such a string into the sheet as markup. As fragments it is escaped.
            self._sheet.write_rich_string(self._row, column, value[0], value[1], value[2:])
        else:
            self._sheet.write_string(self._row, column, value)

    def _fitted(self, column: int, value: str) -> str:
        if self._long_values is None or len(value.encode("utf-16-le")) <= 2 * CELL_LENGTH:
            return value
        cell = xl_rowcol_to_cell(self._row, column)
        for start in range(PART_LENGTH, len(value), PART_LENGTH):
            self._long_values.append([self._sheet.name, cell, value[start : start + PART_LENGTH]])
        return value[:PART_LENGTH] + CONTINUED
