"""Searches, sorts and pages through a table of any size, by way of a copy that is made once for each edition."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ...forms.datatypes import DataType, column_type
from ..base.errors import FormdiverError
from ..base.table import MATCH_COLUMNS, Row, Table

PAGE = 50
MOST_WORDS = 20
_SEARCHED_TOO = (*MATCH_COLUMNS, "_change")  # of the columns that start with "_"
_SCHEMA = """
CREATE TABLE row (id INTEGER PRIMARY KEY, cells TEXT);
CREATE TABLE wording (id INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE sorted (name TEXT PRIMARY KEY, parts TEXT);
CREATE TABLE about (edition TEXT, facts TEXT);
"""


@dataclass(frozen=True)
class Browsed:
    columns: list[str]
    rows: list[Row]
    number: int  # of this page, from 1
    matches: int
    size: int  # of the whole table

    @property
    def pages(self) -> int:
        return max(-(-self.matches // PAGE), 1)

    @property
    def span(self) -> tuple[int, int]:
        first = (self.number - 1) * PAGE
        return first + 1, first + len(self.rows)


class TableCopy:
    """For one caller at a time. The file can be deleted whenever it is not in use."""

    def __init__(self, path: Path, edition: str, table: Callable[[], AbstractContextManager[Table]]) -> None:
        self._path, self._edition, self._table = path, edition, table

    def page(self, number: int = 1, search: str = "", sort: str = "", *, is_descending: bool = False) -> Browsed:
        """A row matches if it holds every word, in any case or width. Blanks come last in either order."""
        try:
            if not self._is_current():
                self._make()
            with closing(sqlite3.connect(self._path)) as copy:
                facts = json.loads(copy.execute("SELECT facts FROM about").fetchone()[0])
                ids: Sequence[int] = range(1, facts["size"] + 1)
                if sort in facts["columns"]:
                    ids = _ordered(copy, sort, facts["declared"].get(sort), is_descending)
                if words := _folded(search).split()[:MOST_WORDS]:
                    ids = list(filter(_matching(copy, words).__contains__, ids))
                number = max(min(number, -(-len(ids) // PAGE)), 1)
                rows = [_row(copy, id) for id in ids[(number - 1) * PAGE : number * PAGE]]
        except sqlite3.Error as error:
            raise FormdiverError(f"cannot write {self._path}: {error}") from None
        return Browsed(facts["columns"], rows, number, len(ids), facts["size"])

    def _is_current(self) -> bool:
        try:
            with closing(sqlite3.connect(self._path)) as copy:
                return bool(copy.execute("SELECT edition FROM about").fetchone() == (self._edition,))
        except sqlite3.DatabaseError:  # it is new, or was left half made
            return False

    def _make(self) -> None:
        self._path.unlink(missing_ok=True)
        with closing(sqlite3.connect(self._path)) as copy, self._table() as table, copy:
            copy.executescript(_SCHEMA)
            searched = [name for name in table.columns if name[:1] != "_" or name in _SEARCHED_TOO]
            size = 0
            for size, row in enumerate(table.rows(), 1):
                text = _folded("\n".join([row[name] for name in searched if name in row]))
                copy.execute("INSERT INTO row VALUES (?, ?)", (size, json.dumps(row)))
                copy.execute("INSERT INTO wording VALUES (?, ?)", (size, text))
            facts = {"columns": list(table.columns), "declared": dict(table.declared), "size": size}
            copy.execute("INSERT INTO about VALUES (?, ?)", (self._edition, json.dumps(facts)))


def _folded(text: str) -> str:
    return (
        text if text.isascii() else unicodedata.normalize("NFKC", text).encode(errors="replace").decode()
    ).casefold()


def _row(copy: sqlite3.Connection, id: int) -> Row:
    return dict(json.loads(copy.execute("SELECT cells FROM row WHERE id = ?", (id,)).fetchone()[0]))


def _matching(copy: sqlite3.Connection, words: list[str]) -> set[int]:
    wanted = "SELECT json_group_array(id) FROM wording WHERE " + " AND ".join(["instr(text, ?)"] * len(words))
    return set(json.loads(copy.execute(wanted, words).fetchone()[0]))


def _ordered(copy: sqlite3.Connection, name: str, declared: str | None, is_descending: bool) -> list[int]:
    if not (kept := copy.execute("SELECT parts FROM sorted WHERE name = ?", (name,)).fetchone()):
        texts = [json.loads(cells).get(name, "") for (cells,) in copy.execute("SELECT cells FROM row ORDER BY id")]
        kept = (json.dumps(_sorted_parts(texts, name, declared)),)
        with copy:
            copy.execute("INSERT INTO sorted VALUES (?, ?)", (name, *kept))
    return [id for part in json.loads(kept[0]) for id in (part[::-1] if is_descending else part)]


def _sorted_parts(texts: list[str], name: str, declared: str | None) -> list[list[int]]:
    """The ids of the rows with a number or a date, of those with other text, and of those with none."""
    kind = column_type(name, filter(None, texts), DataType(declared) if declared else None)
    readings = {text: kind.read(text) for text in set(texts) if text and kind.type is not DataType.TEXT}
    values = {text: one.value for text, one in readings.items() if one}
    typed = {text: value.isoformat() if isinstance(value, date) else value for text, value in values.items()}

    def ids(is_wanted: Callable[[str], bool]) -> Iterator[int]:
        return (id for id, text in enumerate(texts, 1) if is_wanted(text))

    return [
        sorted(ids(typed.__contains__), key=lambda id: typed[texts[id - 1]]),
        sorted(ids(lambda text: bool(text) and text not in typed), key=lambda id: _alphabetical(texts[id - 1])),
        list(ids(lambda text: not text)),
    ]


def _alphabetical(text: str) -> bytes:
    """Accents aside, with 9 before 10. GB 18030 has the common Chinese characters in the order of their pinyin."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:80].casefold()))
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), bare).encode("gb18030", "replace")
