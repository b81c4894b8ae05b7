"""One form's pages and records. Everything that a page brings is committed together with it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlmodel import col

from ...forms import messages
from ...forms.extraction.linkage import Amendments
from ...forms.outcome import Outcome
from ...forms.outcome import Record as Found
from ...forms.query import Step
from .database import to_json
from .packing import pack_page, pack_reply, unpack_outcome, unpack_page
from .tables import Page, Record, Search

if TYPE_CHECKING:
    from .store import Store

_LATER_VERSIONS = """
SELECT key, fields FROM version WHERE search_id = ? AND refresh_id > ? AND fields IS NOT NULL ORDER BY id DESC
"""
_REFRESHED_COVERAGE = """
SELECT coverage FROM turn WHERE search_id = ?1 AND coverage IS NOT NULL
AND (SELECT refresh FROM page WHERE search_id = ?1 ORDER BY id DESC LIMIT 1) > 0 ORDER BY id DESC LIMIT 1
"""
_NTH_PAGE = "SELECT id, sightings FROM page WHERE search_id = ? AND refresh = ? ORDER BY id LIMIT 1 OFFSET ?"
_ONE_RECORD = "FROM record WHERE search_id = ? AND key = ?"
_ADD_PAGE = insert(Page)
_BATCH = 500


class SearchStore:
    refresh = 0  # whose pages these are: a refresh's number, or 0 for the crawl's

    def __init__(self, store: Store, search_id: int) -> None:
        self._store, self._database, self.id = store, store.database, search_id
        self._mine = col(Search.id) == search_id
        self._my_pages = (col(Page.search_id) == search_id) & (col(Page.refresh) == self.refresh)
        self._my_records = col(Record.search_id) == search_id
        with store.reading() as connection:
            row = connection.execute(select(Search).where(self._mine)).one()
            self.pages: int = connection.scalar(select(func.count()).where(self._my_pages)) or 0
        self.url: str = row.url
        self.columns: list[str] = row.columns
        self.learned: dict[str, Any] = row.learned

    def describe(self, **facts: Mapping[str, Any]) -> None:
        """Sets the form, the coverage or the plan."""
        with self._store.transaction() as connection:
            connection.execute(update(Search).where(self._mine).values(**facts))

    def note_unreached(self, cause: str) -> None:
        """Says why a site has no page, if it has none."""
        if not self.pages:
            gap = {"query": "(the whole site)", "cause": cause, "found": 0, "stated": None}
            self.describe(coverage={"share": None, "basis": "unknown", "range": None, "reason": cause, "gaps": [gap]})

    def add(
        self,
        outcome: Outcome,
        new: int,
        sample: messages.Page | None,
        at: str,
        columns: list[str],
        learned: dict[str, Any],
        amendments: Amendments | None = None,
    ) -> int:
        """Gives the page's id."""
        facts: dict[str, Any] = {
            "search_id": self.id,
            "run_id": self._store.run_id,
            "refresh": self.refresh,
            "fetched_at": at,
            "requests": outcome.requests,
        }
        facts |= {"query": str(outcome.step.query), "step": outcome.step.to_data(), **_findings(outcome, new)}
        with self._store.transaction() as connection:
            added = connection.execute(_ADD_PAGE, facts | {"sample": sample and pack_page(sample)})
            page_id: int = cast(Any, added.inserted_primary_key).id
            self._sight(outcome.records, page_id, outcome)
            self._amend(amendments or Amendments())
            self._note(connection, columns, learned)
        self.pages += 1
        return page_id

    def amend(self, amendments: Amendments) -> None:
        with self._store.transaction():
            self._amend(amendments)

    def _amend(self, amendments: Amendments) -> None:
        run = self._database.run
        for key, fields in amendments.values.items():
            run("UPDATE record SET fields = ? WHERE search_id = ? AND key = ?", to_json(fields), self.id, key)
        for place, record in sorted(amendments.rows.items()):
            page_id, sightings = run(_NTH_PAGE, self.id, self.refresh, place.page).fetchone()
            keys, is_new = sightings.split(), not self.current([record.id])
            keys[place.row] = record.id
            run('UPDATE page SET sightings = ?, "new" = "new" + ? WHERE id = ?', " ".join(keys), int(is_new), page_id)
            if is_new:
                self._sight([record], page_id)
        for key in amendments.withdrawn:
            run(f'UPDATE page SET "new" = "new" - 1 WHERE id = (SELECT first_page_id {_ONE_RECORD})', self.id, key)
            run(f"DELETE {_ONE_RECORD}", self.id, key)
            run("DELETE FROM version WHERE search_id = ? AND key = ?", self.id, key)

    def revise(self, outcomes: Mapping[int, Outcome], columns: list[str], learned: dict[str, Any]) -> None:
        """Replaces what was read from these pages, which are all that have records."""
        seen: set[str] = set()
        with self._store.transaction() as connection:
            connection.execute(delete(Record).where(self._my_records))
            for page_id, outcome in outcomes.items():
                before = len(seen)
                seen.update(record.id for record in outcome.records)
                findings = _findings(outcome, len(seen) - before)
                connection.execute(update(Page).where(col(Page.id) == page_id).values(findings))
                self._sight(outcome.records, page_id)
            self._note(connection, columns, learned)

    def _sight(self, sighted: Sequence[Found], page_id: int, page: Outcome | None = None) -> None:
        firsts: dict[str, Found] = {}
        for record in sighted:
            firsts.setdefault(record.id, record)
        records = list(firsts.values())
        for batch in (records[start : start + _BATCH] for start in range(0, len(records), _BATCH)):
            values = (value for one in batch for value in (one.id, to_json(one.fields), one.url))
            self._database.run(_sighting(len(batch)), self.id, page_id, *values)

    def _note(self, connection: Connection, columns: list[str], learned: dict[str, Any]) -> None:
        if (columns, learned) != (self.columns, self.learned):
            connection.execute(update(Search).where(self._mine).values(columns=columns, learned=learned))
            self.columns, self.learned = columns, learned

    def samples(self) -> dict[int, tuple[Step, messages.Page]]:
        kept = select(Page).where(self._my_pages, col(Page.sample).is_not(None)).order_by(col(Page.id))
        with self._store.reading() as connection:
            return {row.id: (Step.from_data(row.step), unpack_page(row.sample)) for row in connection.execute(kept)}

    def drop_samples(self, learned: dict[str, Any]) -> None:
        with self._store.transaction() as connection:
            connection.execute(update(Page).where(self._my_pages, col(Page.sample).is_not(None)).values(sample=None))
            self._note(connection, self.columns, learned)

    def outcomes(self) -> Iterator[Outcome]:
        """In the order in which they were observed. A record shows the values that it had then."""
        with self._store.reading() as connection:
            versions = self._database.run(_LATER_VERSIONS, self.id, self.refresh)
            then = {key: Found(key, json.loads(fields)) for key, fields in versions}
            for row in connection.execute(select(Page).where(self._my_pages).order_by(col(Page.id))):
                keys = row.sightings.split()
                found = self.current(keys)
                records = [then.get(key) or found[key] for key in keys]
                yield unpack_outcome(row.step, row.reply, records, row.url, row.requests)

    def refreshed_coverage(self) -> dict[str, Any] | None:
        """What the latest refresh found, unless the crawl has gone on since."""
        with self._store.reading():
            stated = self._database.run(_REFRESHED_COVERAGE, self.id).fetchone()
        return json.loads(stated[0]) if stated else None

    def current(self, keys: Sequence[str]) -> dict[str, Found]:
        """Those of these records that the table has. It runs for every page, and so opens no transaction."""
        found: dict[str, Found] = {}
        with self._database.reporting():
            for batch in (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)):
                wanted = (
                    f"SELECT key, fields, url FROM record WHERE search_id = ? AND key IN (?{', ?' * (len(batch) - 1)})"
                )
                rows = self._database.run(wanted, self.id, *batch)
                found |= {key: Found(key, json.loads(fields), url) for key, fields, url in rows}
        return found

    def every_record(self) -> Iterator[tuple[str, dict[str, str]]]:
        with self._store.reading():
            rows = self._database.stream("SELECT key, fields FROM record WHERE search_id = ? ORDER BY id", self.id)
            yield from ((key, json.loads(fields)) for key, fields in rows)

    def lacking(self, *, details: bool, files: bool) -> Iterator[Found]:
        """The records whose own page has not been read, or whose attachments have not been saved."""
        lacks = (col(Record.details).is_(None) & details) | (col(Record.files).is_(None) & files)
        reached = 0
        while True:
            batch = select(Record).where(self._my_records, lacks, col(Record.id) > reached).order_by(col(Record.id))
            with self._store.reading() as connection:
                rows = connection.execute(batch.limit(_BATCH)).all()
            if not rows:
                return
            reached = rows[-1].id
            yield from (Found(row.key, json.loads(row.fields), row.url) for row in rows)

    def has_earlier_namesake(self, key: str) -> bool:
        """Whether another site's record had this id first."""
        holders = "SELECT id, search_id FROM record WHERE search_id IN (SELECT id FROM search) AND key = ?"
        with self._store.reading():
            return bool(min(self._database.run(holders, key))[1] != self.id)

    def enrich(
        self, key: str, details: dict[str, str] | None, files: list[dict[str, Any]] | None, learned: dict[str, Any]
    ) -> None:
        """None leaves that part still to be done."""
        values = {name: to_json(value) for name, value in (("details", details), ("files", files)) if value is not None}
        columns = list(dict.fromkeys([*self.columns, *(details or ()), *(FILE_COLUMNS if files else ())]))
        with self._store.transaction() as connection:
            if values:
                connection.execute(update(Record).where(self._my_records, col(Record.key) == key).values(values))
            self._note(connection, columns, learned)


FILE_COLUMNS = {"_files": "path", "_files_sha256": "sha256"}


@cache
def _sighting(records: int) -> str:
    """The one statement that runs for every record. Many at once spare PostgreSQL a third of its work."""
    rows = ", ".join(f"(?1, ?2, ?2, ?{at}, ?{at + 1}, ?{at + 2})" for at in range(3, 3 + 3 * records, 3))
    return (
        f"INSERT INTO record (search_id, first_page_id, last_page_id, key, fields, url) VALUES {rows}"
        " ON CONFLICT (search_id, key) DO UPDATE SET last_page_id = excluded.last_page_id"
    )


def _findings(outcome: Outcome, new: int) -> dict[str, Any]:
    facts = {"url": outcome.url, "verdict": str(outcome.verdict), "new": new, "reply": pack_reply(outcome)}
    return facts | {"sightings": " ".join(record.id for record in outcome.records)}
