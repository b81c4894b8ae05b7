"""JSON Lines, JSON, CSV and TSV, a line at a time."""

import csv
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

import orjson

from .typed import Cell, TypedRow, TypedTable, spelled

BOM_FORMATS = ("csv", "tsv")  # without the mark, Excel reads them in the system's legacy encoding
_FORMULA_STARTS = frozenset("=+-@\t\r\n＝＋－＠")
_NEGATIVE_NUMBER_OR_DASH = re.compile(r"-(\.?[0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?%?)?")


def _encode(row: TypedRow) -> str:
    return orjson.dumps(row, _exact, orjson.OPT_UTC_Z).decode()


def _exact(number: Decimal) -> orjson.Fragment:
    return orjson.Fragment(spelled(number))


def lines(format: str, table: TypedTable) -> Iterator[str]:
    columns, rows = table.columns, table.rows()
    if format == "jsonl":
        return (_encode(row) + "\n" for row in rows)
    if format == "json":
        return _array(rows)
    return _delimited(columns, rows, "\t" if format == "tsv" else ",")


def _array(rows: Iterator[TypedRow]) -> Iterator[str]:
    yield "["
    for number, row in enumerate(rows):
        yield (",\n" if number else "\n") + _encode(row)
    yield "\n]\n"


def _delimited(columns: Sequence[str], rows: Iterator[TypedRow], delimiter: str) -> Iterator[str]:
    line = csv.writer(_PassThrough(), delimiter=delimiter).writerow
    if columns:
        yield line(map(_inert, columns))
    for row in rows:
        yield line([_inert(row.get(name, "")) for name in columns])


def _inert(value: Cell) -> str:
    """A leading apostrophe keeps a spreadsheet from running a site's text as a formula."""
    if not isinstance(value, str):
        return spelled(value)
    if value[:1] in _FORMULA_STARTS and not _NEGATIVE_NUMBER_OR_DASH.fullmatch(value):
        return "'" + value
    return value


class _PassThrough:
    """`writerow` returns what its file's `write` does, so this makes it return the line."""

    def write(self, line: str) -> str:
        return line
