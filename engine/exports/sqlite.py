"""An SQLite database with one table, `records`, of text columns."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path

from ..base.table import DoesNotFit, Row


def write(columns: Sequence[str], rows: Iterator[Row], path: Path) -> None:
    columns = columns or ["_id"]  # a table cannot be without columns
    definitions = ", ".join('"{}" TEXT'.format(name.replace('"', '""')) for name in _distinct(columns))
    insert = f"INSERT INTO records VALUES ({', '.join('?' * len(columns))})"
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA journal_mode = OFF")  # a failed draft is thrown away whole
            database.execute(f"CREATE TABLE records ({definitions})")
            database.executemany(insert, (list(map(row.get, columns)) for row in rows))
    except sqlite3.OperationalError as error:  # a full disk, or too many columns
        raise DoesNotFit(str(error)) from error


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
