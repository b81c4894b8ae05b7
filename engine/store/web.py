"""The pages, links and forms of a discovery. Everything that a page brings is committed together with it."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple, cast

from ...forms.linking.outline import SearchForm
from ...lvs.relevance import RELEVANT
from ..errors import UsageError
from ..frontier.visits import Link, Visit
from .addresses import WAITS, Addresses
from .database import to_json
from .store import Store

Rows = Iterator[dict[str, Any]]


class Fate(StrEnum):
    READ = "read"
    DUPLICATE = "duplicate"
    SITEMAP = "sitemap"
    UNUSABLE = "unusable"  # an error page, or no page at all
    TRAP = "trap"  # never fetched
    FAILED = "failed"  # the next run tries again


class Sighting(NamedTuple):
    """A visit, with what only the store and the guards need of it."""

    visit: Visit
    fate: Fate
    landed: str  # the address after redirects
    fingerprint: int | None
    barred: Counter[str]


class FoundForm(NamedTuple):
    key: str
    url: str
    position: int | None
    action: str
    has_neighbours: bool  # its page brought other search forms too


class WebStore:
    def __init__(self, store: Store) -> None:
        self.transaction = store.transaction
        with store.transaction() as connection:
            self._database = cast(sqlite3.Connection, connection.connection.driver_connection)
        self._path, self.addresses = store.path, Addresses(self._database)

    def asked(self) -> dict[str, Any] | None:
        row = self._database.execute("SELECT asked FROM discovery").fetchone()
        return json.loads(row[0]) if row else None

    def begin(self, asked: dict[str, Any]) -> None:
        """Goes on with an earlier run that asked the same."""
        earlier = self.asked()
        if changed := earlier and ", ".join(name for name in asked if asked[name] != earlier.get(name)):
            raise UsageError(f"{self._path} holds a discovery with other settings ({changed}); give another --db")
        if not earlier:
            self._database.execute("INSERT INTO discovery (asked) VALUES (?)", (json.dumps(asked),))

    def forget_failures(self) -> None:
        """Puts them back in the queue, last, so that what fails for good does not hold up each run."""
        failed = "FROM visit WHERE outcome = 'failed'"
        again = f"UPDATE address SET done = 0, priority = -1e300 WHERE id IN (SELECT address_id {failed})"
        self._database.execute(again)
        self._database.execute(f"DELETE {failed}")

    def has_visited(self, url: str) -> bool:
        wanted = "SELECT 1 FROM visit JOIN address ON address.id = address_id WHERE address.url = ?"
        return self._database.execute(wanted, (url,)).fetchone() is not None

    def add(
        self, sighting: Sighting, forms: Iterable[tuple[SearchForm, float]], cause: str, text: str | None, at: str
    ) -> None:
        visit, fate, landed, fingerprint, barred = sighting
        number = self._database.execute(
            "INSERT INTO visit (address_id, url, fetched_at, outcome, cause, title, score, terms, barred, fingerprint,"
            " text) SELECT id, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM address WHERE url = ?",
            (
                *(landed, at, fate, cause, visit.title, visit.score),
                *(to_json(visit.terms), to_json(barred), fingerprint, text, visit.url),
            ),
        ).lastrowid
        self._database.executemany(
            "INSERT INTO link (visit_id, address_id, text, score, context, place, block)"
            " SELECT ?, id, ?, ?, ?, ?, ? FROM address WHERE url = ?",
            ((number, to.text, to.score, to.context, to.place, to.block, to.url) for to in visit.links),
        )
        self._database.executemany(
            "INSERT INTO found_form (key, visit_id, position, action, labels, score, pages, harvested)"
            " VALUES (?, ?, ?, ?, ?, ?, 1, 0)"
            " ON CONFLICT (key) DO UPDATE SET score = min(score, excluded.score), pages = pages + 1",
            ((form.key, number, form.index, form.action, to_json(form.labels), score) for form, score in forms),
        )

    def sightings(self) -> Iterator[Sighting]:
        """In the order of the crawl."""
        wanted = (
            "SELECT visit.id, address.url, depth, score, title, terms, outcome, visit.url, fingerprint, barred"
            " FROM visit JOIN address ON address.id = address_id ORDER BY visit.id"
        )
        for number, url, depth, score, title, terms, fate, landed, mark, barred in self._database.execute(wanted):
            visit = Visit(url, depth, score, self._links(number), title, json.loads(terms))
            yield Sighting(visit, Fate(fate), landed, mark, Counter(json.loads(barred)))

    def _links(self, visit: int) -> list[Link]:
        wanted = "SELECT url, text, score, context, place, block FROM link JOIN address ON address.id = address_id"
        return [Link(*row) for row in self._database.execute(f"{wanted} WHERE visit_id = ? ORDER BY link.id", (visit,))]

    def forms_to_harvest(self) -> list[FoundForm]:
        """The best first."""
        wanted = (
            "SELECT key, url, position, action, count > 1 FROM found_form AS form"
            " JOIN (SELECT visit_id, count(*) AS count FROM found_form GROUP BY visit_id) USING (visit_id)"
            " JOIN visit ON visit.id = visit_id"
            " WHERE form.score >= ? AND NOT harvested ORDER BY form.score DESC, form.id"
        )
        return [FoundForm(*row) for row in self._database.execute(wanted, (RELEVANT,))]

    def note_condition(self, url: str, condition: dict[str, str]) -> None:
        noting = "UPDATE visit SET condition = ? WHERE address_id = (SELECT id FROM address WHERE url = ?)"
        self._database.execute(noting, (to_json(condition), url))

    def note_harvested(self, key: str) -> None:
        self._database.execute("UPDATE found_form SET harvested = 1 WHERE key = ?", (key,))

    def counts(self) -> dict[str, Any]:
        def count(rows: str) -> int:
            return int(self._database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

        barred = "SELECT key, sum(value) FROM visit, json_each(barred) GROUP BY key"
        skipped = Counter(dict(self._database.execute(barred))) + Counter(trap=count("visit WHERE outcome = 'trap'"))
        return {
            "pages": count("visit WHERE outcome IN ('read', 'duplicate')"),
            "relevant": count(f"visit WHERE score >= {RELEVANT}"),
            "failed": count("visit WHERE outcome IN ('failed', 'unusable')"),
            "waiting": count(f"address WHERE {WAITS}"),
            "forms": count("found_form"),
            "relevant_forms": count(f"found_form WHERE score >= {RELEVANT}"),
            "skipped": dict(skipped),
        }

    def relevant_pages(self) -> Rows:
        wanted = (
            "SELECT visit.url, title, score, depth, fetched_at, text FROM visit JOIN address ON address.id = address_id"
        )
        return self._rows(f"{wanted} WHERE score >= {RELEVANT} ORDER BY score DESC, visit.id")

    def forms(self) -> Rows:
        for row in self._rows(
            "SELECT url, position AS form, action, labels, form.score, pages, harvested"
            " FROM found_form AS form JOIN visit ON visit.id = visit_id ORDER BY form.score DESC, form.id"
        ):
            flags = {"relevant": row["score"] >= RELEVANT, "harvested": bool(row["harvested"])}
            yield row | flags | {"labels": " | ".join(json.loads(row["labels"]))}

    def nodes(self) -> Rows:
        return self._rows(
            "SELECT address.url, title, outcome, cause, score, depth"
            " FROM address LEFT JOIN visit ON address.id = address_id ORDER BY address.id"
        )

    def links(self) -> Rows:
        return self._rows(
            "SELECT source.url AS source, target.url AS target, link.text FROM link JOIN visit ON visit.id = visit_id"
            " JOIN address AS source ON source.id = visit.address_id"
            " JOIN address AS target ON target.id = link.address_id ORDER BY link.id"
        )

    def redirects(self) -> list[tuple[str, str]]:
        """Each address whose page came from another, with that one as it was spelled."""
        wanted = "SELECT address.url, visit.url FROM visit JOIN address ON address.id = address_id"
        return self._database.execute(f"{wanted} WHERE address.url != visit.url").fetchall()

    def _rows(self, wanted: str) -> Rows:
        cursor = self._database.execute(wanted)
        names = [column[0] for column in cursor.description]
        return (dict(zip(names, row, strict=True)) for row in cursor)
