"""What is still lacking of the records' own pages and files, and amendments to what was read of them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...forms.model import Headers, Record
from .database import to_json
from .search import SearchStore

PARTIAL = "partial"  # a key of each saved file of a record that may have more
_IS_PARTIAL = f'%"{PARTIAL}":true%'

SavedFile = dict[str, Any]


class OwnPages:
    def __init__(self, search: SearchStore) -> None:
        self._store, self._id, self._refresh = search._store, search.id, search.refresh

    def _rows(self, columns: str, condition: str, *values: object) -> list[Any]:
        wanted = f"SELECT {columns} FROM record WHERE search_id = ? AND {condition}"
        with self._store.reading():
            return list(self._store.database.run(wanted, self._id, *values))

    def count_lacking(self, *, details: bool, files: bool) -> int:
        lacks = ["(details IS NULL AND url IS NOT NULL)"] * details + ["files IS NULL OR files LIKE ?"] * files
        return int(self._rows("count(*)", f"({' OR '.join(lacks)})", *[_IS_PARTIAL] * files)[0][0]) if lacks else 0

    def note_reading(self, key: str, condition: Headers) -> None:
        """So that this refresh does not read the page again, and a later one can ask whether it has changed."""
        if condition or self._refresh:
            noting = "UPDATE record SET details_refresh = ?, details_condition = ? WHERE search_id = ? AND key = ?"
            with self._store.transaction():
                self._store.database.run(noting, self._refresh, to_json(dict(condition)), self._id, key)

    def has_links(self) -> bool:
        return bool(self._rows("1", "url IS NOT NULL LIMIT 1"))

    def partly_saved(self) -> list[Record]:
        rows = self._rows("key, fields, url", "files LIKE ? ORDER BY id", _IS_PARTIAL)
        return [Record.showing(key, json.loads(fields), url) for key, fields, url in rows]

    def saved_files(self) -> Iterator[SavedFile]:
        for (files,) in self._rows("files", "files IS NOT NULL"):
            yield from json.loads(files)

    def reopen_files(self) -> None:
        """Of the records whose own pages are yet to be read, since those may show more."""
        rows = self._rows("key, files", "files IS NOT NULL AND details IS NULL AND url IS NOT NULL")
        marked = {key: [one | {PARTIAL: True} for one in json.loads(files)] for key, files in rows}
        self._set("files", {key: to_json(files) if files else None for key, files in marked.items()})

    def fill_in(self, values: Mapping[str, str]) -> None:
        """Gives them to every record whose own page has been read."""
        rows = self._rows("key, details", "details IS NOT NULL AND url IS NOT NULL")
        self._set("details", {key: to_json({**values, **json.loads(details)}) for key, details in rows})

    def _set(self, column: str, values: Mapping[str, str | None]) -> None:
        if values:
            setting = f"UPDATE record SET {column} = ? WHERE search_id = ? AND key = ?"
            with self._store.transaction():
                self._store.database.run_many(setting, [(value, self._id, key) for key, value in values.items()])
