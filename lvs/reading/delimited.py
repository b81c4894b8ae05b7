"""Rows of CSV and TSV text, whichever separator the user's spreadsheet chose."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from .source import Row, Unreadable, row_of

SEPARATORS = "\t;,|，"  # the earlier wins a tie: "Paris;0,5" has a decimal comma
_ROWS_TO_JUDGE = 200
_AFTER_QUOTE = r'(?<=")[ ]+(?=[{}\n]|\Z)'


def delimited_rows(text: str, separators: str = SEPARATORS) -> list[Row]:
    """The rows that hold something. Lines that start with "# " are comments."""
    if stated := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        text, separators = "\n" + text[stated.end() :], stated[1].replace('"', ",")
    separator = max(separators, key=lambda candidate: _rows_split(text, candidate))
    rows = (row_of(number, cells) for number, cells in _split(text, separator))
    return [row for row in rows if row.cells and not row.cells[0].startswith("# ")]


def _rows_split(text: str, separator: str) -> int:
    """How many of the first rows this separator divides."""
    widths: list[int] = []
    with suppress(Unreadable):
        widths.extend(len(cells) for _, cells in islice(_split(text, separator), _ROWS_TO_JUDGE) if cells)
    return sum(width > 1 for width in widths)


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    tidy = re.sub(_AFTER_QUOTE.format(re.escape(separator)), "", text)
    reader = csv.reader(StringIO(tidy), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(
            f'line {number}: a quotation mark is not closed at the end of its value; write one inside a value as ""'
        ) from error
