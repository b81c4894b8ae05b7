"""An Excel workbook for people to read. A cell is a number, a date or text, and never a formula."""

from __future__ import annotations

import re
import sys
import traceback
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from ...forms.datatypes import TEXT, ColumnType, DataType
from ..base.table import DoesNotFit
from .names import Names
from .typed import Book, Cell, TypedTable, spelled

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767  # in UTF-16 units
PART_LENGTH = 16_000  # characters that fit a cell even if each takes two units
RECORDS, ABOUT, LONG_VALUES = "Records", "About", "Long values"
CONTINUED = f' [continued in sheet "{LONG_VALUES}"]'
WIDEST = 60  # characters
MEASURED_ROWS = 1_000  # for the width of text, which only hides its end where it is too narrow
WRAPPED_LENGTH = 300  # a longer text would make its row as tall as the screen
_TITLE_LENGTH = 26  # of a sheet's 31 UTF-16 units; the rest is for a number


def write(book: Book, path: Path) -> None:
    workbook = _Draft(path)
    records = workbook.start(RECORDS, book.records)
    if book.about:
        workbook.add_about(book.about)
    records.fill(book.records)
    for name, child in book.children.items():
        workbook.start(_sheet_title(name), child).fill(child)
    workbook.close()


def _sheet_title(name: str) -> str:
    allowed = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]", " ", name).split())
    return allowed.encode("utf-16-le")[: 2 * _TITLE_LENGTH].decode("utf-16-le", "ignore").strip("' ") or "Table"


class _Draft:
    def __init__(self, path: Path) -> None:
        self._book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
        self._titles = Names(ABOUT, LONG_VALUES, "History")  # Excel keeps the last for itself
        self.style = cache(lambda **properties: self._book.add_format(properties))
        self.long_values = _Sheets(self, LONG_VALUES, ["Sheet", "Cell", "Continuation"], [TEXT] * 3)

    def start(self, title: str, table: TypedTable) -> _Sheets:
        if (width := len(table.columns)) > SHEET_COLUMNS:
            raise DoesNotFit(f"a sheet holds {SHEET_COLUMNS:,} columns, not {width:,}; choose some with --column")
        sheets = _Sheets(self, title, table.columns, [table.type_of(name) for name in table.columns])
        sheets.start_sheet(self._titles.add(title, gap=" "))
        return sheets

    def add_sheet(self, title: str) -> Any:
        return self._book.add_worksheet(title)

    def next_title(self, title: str) -> str:
        is_first = self._book.get_worksheet_by_name(title) is None and title == LONG_VALUES
        return title if is_first else self._titles.add(title, gap=" ")

    def add_about(self, facts: Sequence[tuple[str, str]]) -> None:
        sheet = self.add_sheet(ABOUT)
        sheet.set_column(0, 0, 16, self.style(bold=True, valign="top"))
        sheet.set_column(1, 1, 100, self.style(text_wrap=True, valign="top"))
        for row, fact in enumerate(facts):
            for column, text in enumerate(fact):
                _write_text(sheet, row, column, text[:PART_LENGTH], None)

    def close(self) -> None:
        self.long_values.finish_sheet()
        try:
            self._book.close()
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

    def __init__(self, book: _Draft, title: str, header: Sequence[str], types: Sequence[ColumnType]) -> None:
        self._book, self._title, self._header, self._types = book, title, header, types
        self._styles = [book.style(num_format=code) if (code := _number_format(one)) else None for one in types]
        self._widths = [cell_len(name[:WIDEST]) + 2 for name in header]  # with the filter's button
        self._largest = [0.0] * len(header)
        self._sheet: Any = None
        self._row = SHEET_ROWS

    def start_sheet(self, title: str) -> None:
        self.finish_sheet()
        self._sheet = self._book.add_sheet(title)
        self._sheet.freeze_panes(1, 0)
        for column, name in enumerate(self._header):
            _write_text(self._sheet, 0, column, name, self._book.style(bold=True))
        self._row = 1

    def finish_sheet(self) -> None:
        if self._sheet and self._header:
            self._sheet.autofilter(0, 0, self._row - 1, len(self._header) - 1)
            for column, (width, kind) in enumerate(zip(self._widths, self._types, strict=True)):
                widest = max(width, _shown_width(kind, self._largest[column]))
                self._sheet.set_column(column, column, min(widest + 2, WIDEST))

    def fill(self, table: TypedTable) -> None:
        for row in table.rows():
            self.append(map(row.get, table.columns))
        self.finish_sheet()

    def append(self, cells: Iterable[Cell | None]) -> None:
        if self._row == SHEET_ROWS:
            self.start_sheet(self._book.next_title(self._title))
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._add_text(column, cell)
            elif isinstance(cell, date):
                self._add_date(column, cell)
            elif cell is not None:
                self._sheet.write_number(self._row, column, cell, self._styles[column])
                self._largest[column] = max(self._largest[column], abs(float(cell)))
        self._row += 1

    def _add_date(self, column: int, day: date) -> None:
        """Excel has no day before 1900. A column with one is ISO text throughout, which still sorts."""
        if self._types[column].is_before_1900:
            self._add_text(column, spelled(day))
        else:
            self._sheet.write_number(self._row, column, _serial(day), self._styles[column])

    def _add_text(self, column: int, text: str) -> None:
        if self._row <= MEASURED_ROWS:
            self._widths[column] = max(self._widths[column], *map(cell_len, text[:WRAPPED_LENGTH].split("\n")))
        if len(text) > PART_LENGTH:
            text = self._fitted(column, text)
        if text:
            is_wrapped = "\n" in text and len(text) <= WRAPPED_LENGTH
            _write_text(self._sheet, self._row, column, text, self._book.style(text_wrap=True) if is_wrapped else None)

    def _fitted(self, column: int, text: str) -> str:
        if len(text.encode("utf-16-le")) <= 2 * CELL_LENGTH:
            return text
        cell = xl_rowcol_to_cell(self._row, column)
        for start in range(PART_LENGTH, len(text), PART_LENGTH):
            self._book.long_values.append([self._sheet.name, cell, text[start : start + PART_LENGTH]])
        return text[:PART_LENGTH] + CONTINUED


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a string into the sheet as markup. As fragments it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _serial(day: date) -> float:
    """Of the time on the site's clock. Excel counts a 29th of February 1900, which there never was."""
    moment = day.replace(tzinfo=None) if isinstance(day, datetime) else datetime.combine(day, time())
    days = (moment - datetime(1899, 12, 30)) / timedelta(days=1)
    return days if days >= 61 else days - 1


def _number_format(column: ColumnType) -> str:
    """It shows the unit, where all the values have one."""
    if column.type is DataType.TEXT:
        return ""
    if column.type.is_date:
        code = "yyyy-mm-dd" + " hh:mm:ss" * (column.type is DataType.DATETIME)
    else:
        code = "#,##" * column.is_grouped + "0" + ("." + "0" * column.scale) * bool(column.scale)
    if not (unit := column.unit):
        return code
    return f'"{unit}"{code}' if unicodedata.category(unit[-1]) == "Sc" else f'{code}"{" " * (unit != "%")}{unit}"'


def _shown_width(column: ColumnType, largest: float) -> int:
    """A number or a date that does not fit its column is shown as ####."""
    if column.type is DataType.TEXT:
        return 0
    figure = f"-{largest:,.{column.scale}f}"
    return {DataType.DATE: 10, DataType.DATETIME: 19}.get(column.type, len(figure)) + cell_len(column.unit) + 1
