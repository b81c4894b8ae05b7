"""The pages, links and forms of a discovery. Everything that a page brings is committed together with it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

from ...forms.linking.outline import SearchForm
from ...forms.linking.visits import Link, Visit
from ...lvs.relevance import RELEVANT
from ..base.errors import UsageError
from .addresses import Addresses
from .database import to_json
from .store import Store
from .web_tables import WAITS

Rows = Iterator[dict[str, Any]]


class VisitStatus(StrEnum):
    READ = "read"
    DUPLICATE = "duplicate"
    SITEMAP = "sitemap"
    UNUSABLE = "unusable"  # an error page, or no page at all
    TRAP = "trap"  # never fetched
    FAILED = "failed"  # the next run tries again


class Sighting(NamedTuple):
    """A visit, with what only the store and the guards need of it."""

    visit: Visit
    status: VisitStatus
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
        self._store, self._database, self.reading = store, store.database, store.reading
        self.addresses = Addresses(self._database)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One at a time, since two pages that link to the same addresses could otherwise wait for each other."""
        with self._store.transaction():
            self._database.exclude_writers()
            yield

    def asked(self) -> dict[str, Any] | None:
        row = self._database.run("SELECT asked FROM discovery").fetchone()
        return json.loads(row[0]) if row else None

    def begin(self, asked: dict[str, Any]) -> None:
        """Goes on with an earlier run that asked the same."""
        earlier = self.asked()
        if changed := earlier and ", ".join(name for name in asked if asked[name] != earlier.get(name)):
            raise UsageError(
                f"{self._store.place} holds a discovery with other settings ({changed}); give another --db"
            )
        if not earlier:
            self._database.run("INSERT INTO discovery (asked) VALUES (?)", json.dumps(asked))

    def forget_failures(self) -> None:
        """Puts them back in the queue, last, so that what fails for good does not hold up each run."""
        failed = "FROM visit WHERE outcome = 'failed'"
        again = f"UPDATE address SET done = FALSE, priority = -1e300 WHERE id IN (SELECT address_id {failed})"
        self._database.run(again)
        self._database.run(f"DELETE {failed}")

    def has_visited(self, url: str) -> bool:
        wanted = "SELECT 1 FROM visit JOIN address ON address.id = address_id WHERE address.url = ?"
        return self._database.run(wanted, url).fetchone() is not None

    def add(
        self, sighting: Sighting, forms: Iterable[tuple[SearchForm, float]], cause: str, text: str | None, at: str
    ) -> int:
        """Gives the number of the visit."""
        visit, status, landed, fingerprint, barred = sighting
        number = self._database.insert(
            "INSERT INTO visit (url, fetched_at, outcome, cause, title, score, terms, barred, fingerprint, text,"
            " address_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM address WHERE url = ?))",
            *(landed, at, status.value, cause, visit.title, visit.score),
            *(to_json(visit.terms), to_json(barred), fingerprint, text, visit.url),
        )
        self._database.run_many(
            "INSERT INTO link (visit_id, text, score, context, place, block, address_id)"
            " VALUES (?, ?, ?, ?, ?, ?, (SELECT id FROM address WHERE url = ?))",
            ((number, to.text, to.score, to.context, to.place, to.block, to.url) for to in visit.links),
        )
        self._database.run_many(
            "INSERT INTO found_form (key, visit_id, position, action, labels, score, pages, harvested)"
            " VALUES (?, ?, ?, ?, ?, ?, 1, FALSE) ON CONFLICT (key) DO UPDATE SET pages = found_form.pages + 1,"
            " score = CASE WHEN excluded.score < found_form.score THEN excluded.score ELSE found_form.score END",
            ((form.key, number, form.index, form.action, to_json(form.labels), score) for form, score in forms),
        )
        return number

    def sightings(self, host: str | None = None, after: int = 0) -> Iterator[tuple[int, Sighting]]:
        """In the order of the crawl: those of one host or of all, each with its number, past the one given."""
        wanted = (
            "SELECT visit.id, address.url, depth, score, title, terms, outcome, visit.url, fingerprint, barred"
            " FROM visit JOIN address ON address.id = address_id"
            f" WHERE visit.id > ?{' AND host = ? AND done' * bool(host)} ORDER BY visit.id"
        )
        rows = self._database.stream(wanted, after, *filter(None, [host]))
        for number, url, depth, score, title, terms, status, landed, mark, barred in rows:
            visit = Visit(url, depth, score, self._links(number), title, json.loads(terms))
            yield number, Sighting(visit, VisitStatus(status), landed, mark, Counter(json.loads(barred)))

    def fingerprints(self, after: int) -> list[tuple[int, int]]:
        """Each after the number of its visit."""
        wanted = "SELECT id, fingerprint FROM visit WHERE id > ? AND fingerprint IS NOT NULL ORDER BY id"
        return list(self._database.run(wanted, after))

    def _links(self, visit: int) -> list[Link]:
        wanted = "SELECT url, text, score, context, place, block FROM link JOIN address ON address.id = address_id"
        return [Link(*row) for row in self._database.run(f"{wanted} WHERE visit_id = ? ORDER BY link.id", visit)]

    def forms_to_harvest(self) -> list[FoundForm]:
        """The best first."""
        wanted = (
            "SELECT key, url, position, action, count > 1 FROM found_form AS form"
            " JOIN (SELECT visit_id, count(*) AS count FROM found_form GROUP BY visit_id) AS counts USING (visit_id)"
            " JOIN visit ON visit.id = visit_id"
            " WHERE form.score >= ? AND NOT harvested ORDER BY form.score DESC, form.id"
        )
        return [FoundForm(*row) for row in self._database.run(wanted, RELEVANT)]

    def note_condition(self, url: str, condition: dict[str, str]) -> None:
        noting = "UPDATE visit SET condition = ? WHERE address_id = (SELECT id FROM address WHERE url = ?)"
        self._database.run(noting, to_json(condition), url)

    def note_harvested(self, key: str) -> None:
        self._database.run("UPDATE found_form SET harvested = TRUE WHERE key = ?", key)

    def counts(self) -> dict[str, Any]:
        def count(rows: str) -> int:
            return int(self._database.run(f"SELECT count(*) FROM {rows}").fetchone()[0])

        skipped = Counter(trap=count("visit WHERE outcome = 'trap'"))
        for barred, pages in self._database.run("SELECT CAST(barred AS TEXT), count(*) FROM visit GROUP BY 1"):
            skipped.update({cause: links * pages for cause, links in json.loads(barred).items()})
        return {
            "pages": count("visit WHERE outcome IN ('read', 'duplicate')"),
            "relevant": count(f"visit WHERE score >= {RELEVANT}"),
            "failed": count("visit WHERE outcome IN ('failed', 'unusable')"),
            "waiting": count(f"address WHERE {WAITS}"),
            "forms": count("found_form"),
            "relevant_forms": count(f"found_form WHERE score >= {RELEVANT}"),
            "skipped": dict(sorted((+skipped).items())),
        }

    def relevant_pages(self) -> Rows:
        return self._rows(
            "visit.url, title, score, depth, fetched_at, text",
            f"visit JOIN address ON address.id = address_id WHERE score >= {RELEVANT} ORDER BY score DESC, visit.id",
        )

    def forms(self) -> Rows:
        for row in self._rows(
            "url, position AS form, action, labels, form.score, pages, harvested",
            "found_form AS form JOIN visit ON visit.id = visit_id ORDER BY form.score DESC, form.id",
        ):
            flags = {"relevant": row["score"] >= RELEVANT, "harvested": bool(row["harvested"])}
            yield row | flags | {"labels": " | ".join(json.loads(row["labels"]))}

    def nodes(self) -> Rows:
        return self._rows(
            "address.url, title, outcome, cause, score, depth",
            "address LEFT JOIN visit ON address.id = address_id ORDER BY address.id",
        )

    def links(self) -> Rows:
        return self._rows(
            "source.url AS source, target.url AS target, link.text",
            "link JOIN visit ON visit.id = visit_id JOIN address AS source ON source.id = visit.address_id"
            " JOIN address AS target ON target.id = link.address_id ORDER BY link.id",
        )

    def redirects(self) -> list[tuple[str, str]]:
        """Each address whose page came from another, with that one as it was spelled."""
        wanted = "SELECT address.url, visit.url FROM visit JOIN address ON address.id = address_id"
        return list(self._database.run(f"{wanted} WHERE address.url != visit.url"))

    def _rows(self, columns: str, source: str) -> Rows:
        names = [column.split()[-1].rpartition(".")[2] for column in columns.split(",")]
        return (dict(zip(names, row, strict=True)) for row in self._database.stream(f"SELECT {columns} FROM {source}"))
