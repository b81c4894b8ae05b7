"""The pages of a discovery in one refresh. Writes join the transaction that is open on the connection."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from ...lvs.relevance import RELEVANT
from .database import to_json
from .store import now

_CLOSE = f"""
INSERT INTO version (refresh_id, key, change, fields, started_at, ended_at)
SELECT ?1, ?2, ?3, json_object('url', visit.url, 'title', title, 'text', coalesce(text, '')), fetched_at, ?4
FROM visit JOIN address ON address.id = address_id WHERE address.url = ?2 AND score >= {RELEVANT}
"""
_OF_URL = "address_id = (SELECT id FROM address WHERE url = ?)"
_WITH_VISIT = "FROM address LEFT JOIN visit ON address.id = address_id"


class StoredPage(NamedTuple):
    url: str
    spelling: str
    depth: int
    score: float | None  # None for one that is known only as a link
    title: str
    text: str
    terms: dict[str, float]
    condition: dict[str, str]


class PageVersions:
    def __init__(self, connection: Connection, refresh: int = 0) -> None:
        self._run, self._refresh = connection.exec_driver_sql, refresh

    def starts(self) -> list[str]:
        """One for each host."""
        wanted = f"SELECT coalesce(spelling, address.url), min(visit.id) {_WITH_VISIT} WHERE depth = 0 AND done"
        return list(self._run(f"{wanted} GROUP BY host").scalars())

    def read(self) -> list[tuple[str, float, int, str]]:
        """The address, score, depth and time of each page that was read."""
        wanted = f"SELECT address.url, score, depth, fetched_at {_WITH_VISIT} WHERE outcome = 'read' ORDER BY visit.id"
        return list(map(tuple, self._run(wanted)))

    def known_only(self) -> int:
        return int(self._run("SELECT count(*) FROM address WHERE NOT done").scalar_one())

    def page(self, url: str) -> StoredPage:
        spelling, depth, score, title, text, terms, condition = self._run(
            f"SELECT coalesce(spelling, address.url), depth, score, title, text, terms, condition {_WITH_VISIT}"
            " WHERE address.url = ?",
            (url,),
        ).one()
        parsed = json.loads(terms or "{}"), json.loads(condition or "{}")
        return StoredPage(url, spelling, depth, score, title or "", text or "", *parsed)

    def unknown(self, urls: Iterable[str]) -> list[str]:
        wanted = "SELECT DISTINCT value FROM json_each(?) WHERE value NOT IN (SELECT url FROM address)"
        return list(self._run(wanted, (to_json(list(urls)),)).scalars())

    def close_version(self, url: str, change: str) -> None:
        """Only the pages on the topic have a history."""
        self._run(_CLOSE, (self._refresh, url, change, now()))

    def note_added(self, url: str) -> None:
        adding = "INSERT INTO version (refresh_id, key, change, ended_at) VALUES (?, ?, 'added', ?)"
        self._run(adding, (self._refresh, url, now()))

    def renew(self, page: StoredPage, is_new_version: bool) -> None:
        values = page.score, page.title, page.text or None, to_json(page.terms), to_json(page.condition)
        self._run(
            "UPDATE visit SET score = ?, title = ?, text = ?, terms = ?, condition = ?,"
            f" fetched_at = coalesce(?, fetched_at) WHERE {_OF_URL}",
            (*values, now() if is_new_version else None, page.url),
        )

    def remove(self, url: str) -> None:
        self.close_version(url, "removed")
        gone = "outcome = 'unusable', cause = 'it is gone', score = 0, text = NULL"
        self._run(f"UPDATE visit SET {gone} WHERE {_OF_URL}", (url,))
