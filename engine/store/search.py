"""One form's pages and records. Everything that a page brings is committed together with it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import orjson
from sqlalchemy import Connection, delete, func, insert, select, update
from sqlmodel import col

from ...forms.extraction.identity.linkage import Amendments
from ...forms.model import Coverage, Gap, Learned, Outcome, Page, Record, Step
from ...forms.model.children import CHILD_TABLES
from ..base.errors import UsageError
from .database import to_json
from .packing import pack_page, pack_reply, unpack_coverage, unpack_outcome, unpack_sample
from .store import FILE_COLUMNS, Store
from .tables import PageRow, RecordRow, SearchRow

_LATER_VERSIONS = """
SELECT key, fields FROM version WHERE search_id = ? AND refresh_id > ? AND fields IS NOT NULL ORDER BY id DESC
"""
_REFRESHED_COVERAGE = """
SELECT coverage FROM turn WHERE search_id = ?1 AND coverage IS NOT NULL
AND (SELECT refresh FROM page WHERE search_id = ?1 ORDER BY id DESC LIMIT 1) > 0 ORDER BY id DESC LIMIT 1
"""
_NTH_PAGE = "SELECT id, sightings FROM page WHERE search_id = ? AND refresh = ? ORDER BY id LIMIT 1 OFFSET ?"
_ONE_RECORD = "FROM record WHERE search_id = ? AND key = ?"
_ADD_PAGE = """
INSERT INTO page (search_id, run_id, refresh, fetched_at, requests, query, step, sample,
url, verdict, "new", reply, sightings)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
_REVISE_PAGE = 'UPDATE page SET url = ?, verdict = ?, "new" = ?, reply = ?, sightings = ? WHERE id = ?'
_BATCH = 500
_RECALLED = 10_000  # records, which later pages may list again


class SearchStore:
    refresh = 0  # whose pages these are: a refresh's number, or 0 for the crawl's

    def __init__(self, store: Store, search_id: int) -> None:
        self._store, self._database, self.id = store, store.database, search_id
        self._mine = col(SearchRow.id) == search_id
        self._my_pages = (col(PageRow.search_id) == search_id) & (col(PageRow.refresh) == self.refresh)
        self._my_records = col(RecordRow.search_id) == search_id
        with store.reading() as connection:
            row = connection.execute(select(SearchRow).where(self._mine)).one()
            self.pages: int = connection.scalar(select(func.count()).where(self._my_pages)) or 0
        self.url: str = row.url
        self.asked: dict[str, Any] = row.asked
        self.columns: list[str] = row.columns
        self.learned: Learned = row.learned

    def describe(self, **facts: Mapping[str, Any] | Coverage) -> None:
        """Sets the form, the coverage or the plan."""
        data = {name: asdict(one) if isinstance(one, Coverage) else one for name, one in facts.items()}
        with self._store.transaction() as connection:
            connection.execute(update(SearchRow).where(self._mine).values(data))

    def remember(self, more: Learned) -> None:
        with self._store.transaction() as connection:
            self._note(connection, self.columns, self.learned | more)

    def start_again(self, learned: Learned) -> None:
        """Forgets every page and record, and all that was learned from them."""
        with self._store.transaction() as connection:
            connection.execute(delete(RecordRow).where(self._my_records))
            connection.execute(delete(PageRow).where(self._my_pages))
            self._note(connection, [], learned)
        self.pages = 0

    def note_unreached(self, cause: str) -> None:
        """Says why a site has no page, if it has none."""
        if not self.pages:
            self.describe(coverage=Coverage.unknown(cause, Gap("(the whole site)", cause, 0, None)))

    def add(
        self,
        outcome: Outcome,
        new: int,
        sample: Page | None,
        at: str,
        columns: list[str],
        learned: Learned,
        amendments: Amendments | None = None,
    ) -> int:
        """Gives the page's id."""
        learned = self.screen(outcome, learned)
        asking = self.id, self._store.run_id, self.refresh, at, outcome.requests, str(outcome.step.query)
        facts = *asking, json.dumps(outcome.step.to_data()), sample and pack_page(sample), *_findings(outcome, new)
        with self._store.transaction() as connection:
            page_id = self._database.insert(_ADD_PAGE, *facts)
            self._upsert_records(outcome.records, page_id, outcome)
            self._amend(amendments or Amendments())
            self._note(connection, columns, learned)
        self.pages += 1
        return page_id

    def screen(self, outcome: Outcome, learned: Learned) -> Learned:
        """A writer may refuse a page, or learn from it, before it is stored."""
        return learned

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
                self._upsert_records([record], page_id)
        for key in amendments.withdrawn:
            run(f'UPDATE page SET "new" = "new" - 1 WHERE id = (SELECT first_page_id {_ONE_RECORD})', self.id, key)
            run(f"DELETE {_ONE_RECORD}", self.id, key)
            run("DELETE FROM version WHERE search_id = ? AND key = ?", self.id, key)

    def revise(self, outcomes: Mapping[int, Outcome], columns: list[str], learned: Learned) -> None:
        """Replaces what was read from these pages, which are all that have records."""
        seen: set[str] = set()
        with self._store.transaction() as connection:
            connection.execute(delete(RecordRow).where(self._my_records))
            for page_id, outcome in outcomes.items():
                before = len(seen)
                seen.update(record.id for record in outcome.records)
                self._database.run(_REVISE_PAGE, *_findings(outcome, len(seen) - before), page_id)
                self._upsert_records(outcome.records, page_id)
            self._note(connection, columns, learned)

    def _upsert_records(self, sighted: Sequence[Record], page_id: int, page: Outcome | None = None) -> None:
        firsts: dict[str, Record] = {}
        for record in sighted:
            firsts.setdefault(record.id, record)
        self._database.insert_many(
            "INSERT INTO record (search_id, first_page_id, last_page_id, key, fields, url)",
            [(self.id, page_id, page_id, one.id, to_json(one.shown), one.url) for one in firsts.values()],
            "ON CONFLICT (search_id, key) DO UPDATE SET last_page_id = excluded.last_page_id",
        )

    def _note(self, connection: Connection, columns: list[str], learned: Learned) -> None:
        if (columns, learned) != (self.columns, self.learned):
            connection.execute(update(SearchRow).where(self._mine).values(columns=columns, learned=learned))
            self.columns, self.learned = columns, learned

    def samples(self) -> dict[int, tuple[Step, Page]]:
        kept = select(PageRow).where(self._my_pages, col(PageRow.sample).is_not(None)).order_by(col(PageRow.id))
        with self._store.reading() as connection:
            return {row.id: unpack_sample(row.step, row.reply, row.sample) for row in connection.execute(kept)}

    def drop_samples(self, learned: Learned) -> None:
        with self._store.transaction() as connection:
            connection.execute(
                update(PageRow).where(self._my_pages, col(PageRow.sample).is_not(None)).values(sample=None)
            )
            self._note(connection, self.columns, learned)

    def outcomes(self) -> Iterator[Outcome]:
        """In the order in which they were observed. A record shows the values that it had then."""
        with self._store.reading() as connection:
            versions = self._database.run(_LATER_VERSIONS, self.id, self.refresh)
            then = {key: Record.showing(key, json.loads(fields)) for key, fields in versions}
            found: dict[str, Record] = {}
            for row in connection.execute(select(PageRow).where(self._my_pages).order_by(col(PageRow.id))):
                keys, found = row.sightings.split(), found if len(found) < _RECALLED else {}
                found |= self.current([key for key in keys if key not in found])
                # A look-up drops the records that no row matches.
                records = [record for key in keys if (record := then.get(key) or found.get(key))]
                yield unpack_outcome(row.step, row.reply, records, row.url, row.requests)

    def values_asked(self) -> set[str]:
        with self._store.reading():
            steps = self._database.stream("SELECT step FROM page WHERE search_id = ?", self.id)
            return {value for (step,) in steps for value in json.loads(step)["filters"].values()}

    def refreshed_coverage(self) -> Coverage | None:
        """What the latest refresh found, unless the crawl has gone on since."""
        with self._store.reading():
            stated = self._database.run(_REFRESHED_COVERAGE, self.id).fetchone()
        return unpack_coverage(json.loads(stated[0])) if stated else None

    def current(self, keys: Sequence[str]) -> dict[str, Record]:
        """Those of these records that the table has. It runs for every page, and so opens no transaction."""
        found: dict[str, Record] = {}
        with self._database.reporting():
            for batch in (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)):
                wanted = (
                    f"SELECT key, fields, url FROM record WHERE search_id = ? AND key IN (?{', ?' * (len(batch) - 1)})"
                )
                rows = self._database.run(wanted, self.id, *batch)
                found |= {key: Record.showing(key, orjson.loads(fields), url) for key, fields, url in rows}
        return found

    def earlier_records(self) -> list[str]:
        """Those that were known before these pages."""
        return []

    def every_record(self) -> Iterator[tuple[str, dict[str, str]]]:
        with self._store.reading():
            rows = self._database.stream("SELECT key, fields FROM record WHERE search_id = ? ORDER BY id", self.id)
            yield from ((key, Record.showing(key, orjson.loads(fields)).fields) for key, fields in rows)

    def lacking(self, *, details: bool, files: bool) -> Iterator[Record]:
        """The records whose own page has not been read, or whose attachments have not been saved."""
        lacks = (col(RecordRow.details).is_(None) & details) | (col(RecordRow.files).is_(None) & files)
        reached = 0
        while True:
            batch = (
                select(RecordRow)
                .where(self._my_records, lacks, col(RecordRow.id) > reached)
                .order_by(col(RecordRow.id))
            )
            with self._store.reading() as connection:
                rows = connection.execute(batch.limit(_BATCH)).all()
            if not rows:
                return
            reached = rows[-1].id
            yield from (Record.showing(row.key, json.loads(row.fields), row.url) for row in rows)

    def has_earlier_namesake(self, key: str) -> bool:
        """Whether another site's record had this id first."""
        holders = "SELECT id, search_id FROM record WHERE search_id IN (SELECT id FROM search) AND key = ?"
        with self._store.reading():
            return bool(min(self._database.run(holders, key))[1] != self.id)

    def enrich(
        self, key: str, details: dict[str, str] | None, files: list[dict[str, Any]] | None, learned: Learned
    ) -> None:
        """None leaves that part still to be done."""
        values = {name: to_json(value) for name, value in (("details", details), ("files", files)) if value is not None}
        named = (name for name in details or () if name != CHILD_TABLES)
        columns = list(dict.fromkeys([*self.columns, *named, *(FILE_COLUMNS if files else ())]))
        with self._store.transaction() as connection:
            if values:
                connection.execute(update(RecordRow).where(self._my_records, col(RecordRow.key) == key).values(values))
            self._note(connection, columns, learned)


def _findings(outcome: Outcome, new: int) -> tuple[str, str, int, str, str]:
    sightings = " ".join([record.id for record in outcome.records])
    return outcome.url, str(outcome.verdict), new, json.dumps(pack_reply(outcome)), sightings


def enrol(store: Store, url: str, asked: dict[str, Any]) -> SearchStore:
    """The one that an earlier run began, if it differs in no more than its scope. A replay replaces a replay."""
    blank = SearchRow(url=url, asked=asked).model_dump(exclude={"id"})
    with store.transaction() as connection:
        found = connection.execute(
            select(col(SearchRow.id), col(SearchRow.asked)).where(col(SearchRow.url) == url)
        ).first()
        if not found:
            connection.execute(insert(SearchRow), blank)
        elif (found.asked.get("replay") and asked.get("replay")) or not connection.execute(
            select(col(PageRow.id)).where(col(PageRow.search_id) == found.id).limit(1)
        ).first():
            for table in (RecordRow, PageRow):
                connection.execute(delete(table).where(col(table.search_id) == found.id))
            connection.execute(update(SearchRow).where(col(SearchRow.id) == found.id).values(blank))
        elif changed := sorted(
            name for name in {*asked, *found.asked} - {"set"} if asked.get(name) != found.asked.get(name)
        ):
            raise UsageError(
                f"{store.place} holds a crawl of {url} with other settings ({', '.join(changed)}); give another --db"
            )
    return search_at(store, url)


def search_at(store: Store, url: str) -> SearchStore:
    with store.reading():
        (search_id,) = store.database.run("SELECT id FROM search WHERE url = ?", url).fetchone()
    return SearchStore(store, search_id)
