"""Rows of CSV and TSV text, whichever separator the user's spreadsheet chose."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain, islice

from .source import Row, Unreadable, row_of

SEPARATORS = "\t;,|，"  # the earlier wins a tie: "Paris;0,5" has a decimal comma
_LINES_TO_JUDGE, _LENGTH_TO_JUDGE = 2000, 20_000


def delimited_rows(text: str, separators: str = SEPARATORS) -> list[Row]:
    return [row for number, cells in delimited(StringIO(text), separators) if (row := row_of(number, cells)).has_data]


def delimited(lines: Iterator[str], separators: str = SEPARATORS) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells as they stand, with the number of the line on which it begins."""
    first = list(islice(lines, _LINES_TO_JUDGE))
    if stated := first and re.fullmatch(r'"?sep=([^"\n])"?[,;\t]*\n', first[0], re.IGNORECASE):
        first[0], separators = "\n", stated[1]
    sample = "".join(first)[:_LENGTH_TO_JUDGE]
    return _split(chain(first, lines), max(separators, key=lambda candidate: _evidence(sample, candidate)))


def _evidence(text: str, separator: str) -> float:
    """How many rows this separator divides. One stray semicolon down a single column does not outweigh the comma."""
    divided: list[bool] = []
    with suppress(Unreadable):
        divided.extend(len(cells) > 1 for _, cells in _split(StringIO(text), separator) if cells)
    if sum(divided) > 1 or any(divided[:1]):
        return sum(divided)
    return 0.5 if separator == "," else 0


def _tidied(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The strict reader reports a quotation mark that swallows lines, but would also refuse a space after one."""
    spaced, opening = re.compile(rf'("[^"]*")(?: +(?=[{re.escape(separator)}\n]|\Z))?'), ""
    for line in lines:
        yield spaced.sub(r"\1", opening + line)[len(opening) :]
        opening = '"' * ((opening + line).count('"') % 2)


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_tidied(lines, separator), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(
            f'line {number}: a quotation mark is not closed at the end of its value; write one inside a value as ""'
        ) from error
