"""Rows of CSV and TSV text, whichever separator the user's spreadsheet chose."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO

from .source import Row, Unreadable, row_of

SEPARATORS = "\t;,|，"  # the earlier wins a tie: "Paris;0,5" has a decimal comma
_LENGTH_TO_JUDGE = 20_000


def delimited_rows(text: str, separators: str = SEPARATORS) -> list[Row]:
    if stated := re.match(r'"?sep=([^"\n])"?[,;\t]*\n', text, re.IGNORECASE):
        text, separators = "\n" + text[stated.end() :], stated[1]
    separator = max(separators, key=lambda candidate: _evidence(text[:_LENGTH_TO_JUDGE], candidate))
    return [row for number, cells in _split(text, separator) if (row := row_of(number, cells)).has_data]


def _evidence(text: str, separator: str) -> float:
    """How many rows this separator divides. One stray semicolon down a single column does not outweigh the comma."""
    divided: list[bool] = []
    with suppress(Unreadable):
        divided.extend(len(cells) > 1 for _, cells in _split(text, separator) if cells)
    if sum(divided) > 1 or any(divided[:1]):
        return sum(divided)
    return 0.5 if separator == "," else 0


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # The strict reader reports a quotation mark that swallows lines, but would also refuse a space after one.
    tidy = re.sub(rf'("[^"]*")(?: +(?=[{re.escape(separator)}\n]|\Z))?', r"\1", text)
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
