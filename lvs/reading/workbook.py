"""Rows of an XLSX workbook, with each cell as the text that a user would type."""

import datetime
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from .source import Row, Unreadable, row_of

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 2_000_000  # in a sheet, counting the empty ones before the last of a row


def workbook_sheets(data: bytes) -> list[list[Row]]:
    """The rows that hold something, for each visible sheet that has any."""
    import openpyxl

    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"unpacks past the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB; keep only the values")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            sheets = [list(_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Unreadable:
        raise
    except Exception as error:  # openpyxl has no error of its own for damage: zip, XML, key and type errors all occur
        raise Unreadable(
            "not a readable XLSX workbook; save it again as .xlsx, without a password, or as CSV"
        ) from error
    return [rows for rows in sheets if rows]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size, and the cells outside it would be lost
    seen = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        seen += len(cells) or 1
        if seen > MAX_CELLS:
            raise Unreadable(f"sheet {sheet.title!r} has over {MAX_CELLS:,} cells; keep only the values")
        row = row_of(number, [_text(cell.value, cell.number_format or "") for cell in cells], sheet.title)
        for cell in cells:
            if cell.data_type == "e":
                raise Unreadable(f"{row.place}: a cell shows the error {cell.value}; correct or clear it")
        if row.has_data:
            yield row


def _text(value: object, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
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
