"""An SQLite database with the table `records`, and one for each child table."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from itertools import count
from pathlib import Path

from ...forms.datatypes import DataType
from ..base.table import DoesNotFit
from .names import Names
from .typed import Book, Cell, TypedTable, spelled


def write(book: Book, path: Path) -> None:
    names = Names("records")
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA journal_mode = OFF")  # a failed draft is thrown away whole
            _add_table(database, "records", book.records)
            for name, child in book.children.items():
                # SQLite keeps the names that start so for itself.
                _add_table(database, names.add(re.sub("(?i)^(?=sqlite_)", "_", name.replace("\0", " "))), child)
    except sqlite3.OperationalError as error:  # a full disk, or too many columns
        raise DoesNotFit(str(error)) from error


def _add_table(database: sqlite3.Connection, name: str, table: TypedTable) -> None:
    columns = table.columns or ["_id"]  # a table cannot be without columns
    types = (table.type_of(column).type for column in columns)
    definitions = ", ".join(
        f"{_quoted(column)} {'REAL' if type is DataType.DECIMAL else type.name}"
        for column, type in zip(_distinct(columns), types, strict=True)
    )
    database.execute(f"CREATE TABLE {_quoted(name)} ({definitions})")
    insert = f"INSERT INTO {_quoted(name)} VALUES ({', '.join('?' * len(columns))})"
    database.executemany(insert, ([_stored(row.get(column)) for column in columns] for row in table.rows()))


def _stored(cell: Cell | None) -> str | float | None:
    if cell is None or isinstance(cell, str | int):
        return cell
    return float(cell) if isinstance(cell, Decimal) else spelled(cell)


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _distinct(columns: Sequence[str]) -> Iterator[str]:
    """SQLite ignores the case of ASCII letters in a name, so a second "name" after "Name" becomes "name_2"."""
    reserved = set(map(_folded, columns))
    used: set[bytes] = set()
    for column in columns:
        name = column.replace("\0", " ")
        if _folded(name) in used:
            name = next(new for number in count(2) if _folded(new := f"{name}_{number}") not in reserved | used)
        used.add(_folded(name))
        yield name


def _folded(name: str) -> bytes:
    return name.encode().lower()
