"""Rows of an XLSX workbook, with each cell as the text that a user would type."""

import datetime
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from .source import MAX_BYTES, Row, Unreadable, opened, row_of

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 2_000_000  # in a sheet, counting the empty ones before the last of a row


def workbook_sheets(path: Path) -> list[list[Row]]:
    """The rows that hold something, for each visible sheet that has any."""
    with visible_sheets(path, MAX_BYTES, MAX_UNPACKED_BYTES) as sheets:
        return [rows for sheet in sheets if (rows := list(_rows(sheet)))]


@contextmanager
def visible_sheets(path: Path, limit: int, unpacked_limit: int) -> Iterator[list[Any]]:
    import openpyxl

    with opened(path, limit) as file, warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        try:
            if sum(part.file_size for part in ZipFile(file).infolist()) > unpacked_limit:
                raise Unreadable(f"unpacks past the limit of {unpacked_limit // 1_000_000} MB; keep only the values")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            yield [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        except Unreadable:
            raise
        except Exception as error:  # openpyxl has no error of its own for damage: zip, XML, key and type errors occur
            raise Unreadable(
                "not a readable XLSX workbook; save it again as .xlsx, without a password, or as CSV"
            ) from error


def sheet_cells(sheet: Any, most: int) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # some programs state a wrong size, and the cells outside it would be lost
    seen = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        seen += len(cells) or 1
        if seen > most:
            raise Unreadable(f"sheet {sheet.title!r} has over {most:,} cells; keep only the values")
        yield number, cells


def _rows(sheet: Any) -> Iterator[Row]:
    for number, cells in sheet_cells(sheet, MAX_CELLS):
        row = row_of(number, list(map(cell_text, cells)), sheet.title)
        for cell in cells:
            if cell.data_type == "e":
                raise Unreadable(f"{row.place}: a cell shows the error {cell.value}; correct or clear it")
        if row.has_data:
            yield row


def cell_text(cell: Any) -> str:
    value, number_format = cell.value, cell.number_format or ""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and abs(value) >= 10**15 and not value % 10:
        return f"{value:.14E}"  # a spreadsheet keeps 15 digits, and the zeros after them may not be the user's
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), number_format)
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return str(value)


def _number(value: Decimal, number_format: str) -> str:
    """A code keeps the zeros that its format shows before it. Nothing is rounded or grouped."""
    if number_format.endswith("%"):
        return f"{(value * 100).normalize():f}%"
    digits = f"{value:f}"
    if digits.isdigit() and re.fullmatch(r"0+(\\?[- ]0+)*", number_format):
        pattern = number_format.replace("\\", "")
        if len(digits) <= pattern.count("0"):
            return pattern.replace("0", "{}").format(*digits.zfill(pattern.count("0")))
    return digits
