"""Records' own pages in one refresh. Earlier values are kept in the same commit that replaces them."""

import json
from collections.abc import Iterator
from typing import Any

from ...forms.model import Headers, Record
from ..base.clock import now
from .database import to_json
from .versions import CLOSE, Fields, RefreshStore

_UNREVISITED = "search_id = ?1 AND details IS NOT NULL AND url IS NOT NULL AND coalesce(details_refresh, 0) < ?2"
_ONE = "WHERE search_id = ?1 AND key = ?2"
_ONLY_IN_DETAILS = """
SELECT key, version.details, record.details FROM version JOIN record USING (search_id, key)
WHERE search_id = ?1 AND refresh_id = ?2 AND change = 'changed' AND version.fields = record.fields
AND version.details IS NOT NULL AND record.details IS NOT NULL
"""
_BATCH = 500


class OwnPageVersions:
    def __init__(self, search: RefreshStore) -> None:
        self._store, self._id, self._refresh = search._store, search.id, search.refresh

    def _rows(self, wanted: str, *values: object) -> list[Any]:
        with self._store.reading():
            return list(self._store.database.run(wanted, self._id, *values))

    def count_unrevisited(self) -> int:
        return int(self._rows(f"SELECT count(*) FROM record WHERE {_UNREVISITED}", self._refresh)[0][0])

    def count_read(self) -> int:
        return int(self._rows("SELECT count(details) FROM record WHERE search_id = ?1")[0][0])

    def unrevisited(self) -> Iterator[Record]:
        wanted = f"SELECT id, key, fields, url FROM record WHERE {_UNREVISITED} AND id > ?3 ORDER BY id LIMIT {_BATCH}"
        reached = 0
        while rows := self._rows(wanted, self._refresh, reached):
            reached = rows[-1][0]
            yield from (Record.showing(key, json.loads(fields), url) for _, key, fields, url in rows)

    def condition(self, key: str) -> Headers:
        stored = self._rows(f"SELECT details_condition FROM record {_ONE}", key)[0][0]
        return tuple(json.loads(stored or "{}").items())

    def details(self, key: str) -> Fields:
        return dict(json.loads(self._rows(f"SELECT details FROM record {_ONE}", key)[0][0]))

    def renew(self, key: str, details: Fields, condition: Headers, *, is_change: bool) -> None:
        run = self._store.database.run
        is_noted = self._rows(f"SELECT 1 FROM version {_ONE} AND refresh_id = ?3", key, self._refresh)
        with self._store.transaction():
            if is_change and not is_noted:
                run(CLOSE, self._refresh, self._id, key, now(), "changed")
            renewal = f"UPDATE record SET details = ?3, details_refresh = ?4, details_condition = ?5 {_ONE}"
            run(renewal, self._id, key, to_json(details), self._refresh, to_json(dict(condition)))

    def revisions(self) -> list[tuple[str, Fields, Fields]]:
        """Each record that has changed only on its own page, as that was and as it is."""
        return [
            (key, json.loads(old), json.loads(new)) for key, old, new in self._rows(_ONLY_IN_DETAILS, self._refresh)
        ]
