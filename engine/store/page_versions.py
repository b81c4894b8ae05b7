"""The pages of a discovery in one refresh. Writes join the transaction that is open on the connection."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ...lvs.relevance import RELEVANT
from ..base.clock import now
from .database import Database, to_json

_OF_URL = "address_id = (SELECT id FROM address WHERE url = ?)"
_WITH_VISIT = "FROM address LEFT JOIN visit ON address.id = address_id"


def page_fields(url: str, title: str, text: str | None) -> str:
    """A version of a page, as JSON."""
    return to_json({"url": url, "title": title, "text": text or ""})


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
    def __init__(self, database: Database, refresh: int = 0) -> None:
        self._run, self._refresh = database.run, refresh

    def starts(self) -> list[str]:
        """One for each host."""
        firsts = "SELECT min(id) FROM address WHERE depth = 0 AND done GROUP BY host"
        wanted = f"SELECT coalesce(spelling, url) FROM address WHERE id IN ({firsts}) ORDER BY id"
        return [url for (url,) in self._run(wanted)]

    def read(self) -> list[tuple[str, float, int, str]]:
        """The address, score, depth and time of each page that was read."""
        wanted = f"SELECT address.url, score, depth, fetched_at {_WITH_VISIT} WHERE outcome = 'read' ORDER BY visit.id"
        return list(self._run(wanted))

    def known_only(self) -> int:
        return int(self._run("SELECT count(*) FROM address WHERE NOT done").fetchone()[0])

    def page(self, url: str) -> StoredPage:
        spelling, depth, score, title, text, terms, condition = self._run(
            f"SELECT coalesce(spelling, address.url), depth, score, title, text, terms, condition {_WITH_VISIT}"
            " WHERE address.url = ?",
            url,
        ).fetchone()
        parsed = json.loads(terms or "{}"), json.loads(condition or "{}")
        return StoredPage(url, spelling, depth, score, title or "", text or "", *parsed)

    def unknown(self, urls: Iterable[str]) -> list[str]:
        return [url for url in urls if not self._run("SELECT 1 FROM address WHERE url = ?", url).fetchone()]

    def close_version(self, url: str, change: str) -> None:
        """Only the pages on the topic have a history."""
        wanted = f"SELECT url, title, text, fetched_at FROM visit WHERE {_OF_URL} AND score >= {RELEVANT}"
        for landed, title, text, since in self._run(wanted, url).fetchall():
            self._run(
                "INSERT INTO version (refresh_id, key, change, fields, started_at, ended_at) VALUES (?, ?, ?, ?, ?, ?)",
                *(self._refresh, url, change, page_fields(landed, title, text), since, now()),
            )

    def note_added(self, url: str) -> None:
        adding = "INSERT INTO version (refresh_id, key, change, ended_at) VALUES (?, ?, 'added', ?)"
        self._run(adding, self._refresh, url, now())

    def renew(self, page: StoredPage, is_new_version: bool) -> None:
        values = page.score, page.title, page.text or None, to_json(page.terms), to_json(page.condition)
        self._run(
            "UPDATE visit SET score = ?, title = ?, text = ?, terms = ?, condition = ?,"
            f" fetched_at = coalesce(?, fetched_at) WHERE {_OF_URL}",
            *(*values, now() if is_new_version else None, page.url),
        )

    def remove(self, url: str) -> None:
        self.close_version(url, "removed")
        gone = "outcome = 'unusable', cause = 'it is gone', score = 0, text = NULL"
        self._run(f"UPDATE visit SET {gone} WHERE {_OF_URL}", url)
