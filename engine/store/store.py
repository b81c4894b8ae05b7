"""A store as a whole: its runs, its searches, and the table of all their records."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from os import PathLike
from typing import Any, Self

import orjson
from sqlalchemy import Connection, func, select, update
from sqlmodel import col

from ...forms.model import Coverage, Learned, Plan
from ...forms.model.children import CHILD_TABLES
from ...forms.model.scope import Scope, scopes_of
from ..base.clock import now
from ..base.errors import FormdiverError
from ..base.extras import require_extra
from ..base.table import SITE_COLUMN, Table
from .database import Database
from .locks import Locks
from .lookup_table import lookup_table
from .packing import unpack_coverage
from .store_address import StoreAddress, store_address
from .tables import PageRow, RecordRow, RunRow, SearchRow
from .web_tables import discovery, visit

PROVENANCE = ("_id", "_source", "_query", "_first_seen", "_last_seen")
FILE_COLUMNS = {"_files": "path", "_files_sha256": "sha256"}


@dataclass(frozen=True)
class RunFacts:
    id: int
    started_at: str
    ended_at: str | None
    status: str | None
    reason: str | None
    requests: int
    settings: dict[str, Any]


@dataclass(frozen=True)
class SearchFacts:
    id: int
    url: str
    asked: dict[str, Any]
    form: dict[str, Any]
    learned: Learned
    coverage: Coverage
    plan: Plan
    records: int

    @property
    def scopes(self) -> list[Scope]:
        """Those that its coverage is of. The whole site is the empty one."""
        return [one.scope for one in self.coverage.scopes] or scopes_of(self.asked, self.learned)


class Store:
    def __init__(self, db: StoreAddress | str | PathLike[str], *, create: bool = False) -> None:
        self.place = store_address(db)
        self.database = connect(self.place, create=create)
        self.locks = Locks(self.database)
        self.run_id: int | None = None
        try:
            self.database.bring_up_to_date(create=create)
        except BaseException:
            self.database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(FormdiverError):  # a lost connection has lost its locks
            self.locks.release_all()
        self.database.close()

    def transaction(self) -> AbstractContextManager[Connection]:
        """No transaction spans an `await`, since all the sites of a process share one connection."""
        return self.database.transaction(writes=True)

    def reading(self) -> AbstractContextManager[Connection]:
        """Sees the store as it was at one moment, and holds up no writer."""
        return self.database.transaction(writes=False)

    def begin_run(self, settings: dict[str, Any]) -> None:
        adding = "INSERT INTO run (started_at, requests, settings) VALUES (?, 0, ?)"
        with self.transaction():
            self.run_id = self.database.insert(adding, now(), json.dumps(settings))

    def note_settings(self, settings: dict[str, Any]) -> None:
        """Adds to those of the run under way."""
        self._update_run(settings=self.run().settings | settings)

    def end_run(self, status: str, reason: str) -> None:
        self._update_run(status=status, reason=reason, ended_at=now())

    def _update_run(self, **facts: Any) -> None:
        with self.transaction() as connection:
            connection.execute(update(RunRow).where(col(RunRow.id) == self.run_id).values(facts))

    def runs(self, *where: Any) -> list[RunFacts]:
        with self.reading() as connection:
            rows = connection.execute(select(RunRow).where(*where).order_by(col(RunRow.id)))
            return [RunFacts(*(getattr(row, name) for name in RunFacts.__annotations__)) for row in rows]

    def run(self) -> RunFacts:
        """The one under way."""
        return self.runs(col(RunRow.id) == self.run_id)[0]

    def searches(self, url: str | None = None) -> list[SearchFacts]:
        count = select(func.count()).where(col(RecordRow.search_id) == SearchRow.id).scalar_subquery().label("records")
        wanted = select(SearchRow, count).where(*([col(SearchRow.url) == url] if url else ()))
        with self.reading() as connection:
            rows = connection.execute(wanted.order_by(col(SearchRow.id)))
            return [
                SearchFacts(
                    one.id,
                    one.url,
                    one.asked,
                    one.form,
                    one.learned,
                    unpack_coverage(one.coverage),
                    one.plan,
                    one.records,
                )
                for one in rows
            ]

    def sites(self) -> list[str]:
        with self.reading() as connection:
            return list(connection.scalars(select(col(SearchRow.url)).order_by(col(SearchRow.id))))

    def last_run_on(self, search_id: int) -> int:
        """The one that stored the site's latest page, or 0."""
        wanted = select(col(PageRow.run_id)).where(col(PageRow.search_id) == search_id).order_by(col(PageRow.id).desc())
        with self.reading() as connection:
            return connection.scalar(wanted.limit(1)) or 0

    def fetch_times(self) -> dict[str, tuple[str, str]]:
        """Of each site's first and last page. For a replay they are those of the capture."""
        wanted = "SELECT search.url, min(fetched_at), max(fetched_at) FROM page JOIN search ON search.id = search_id"
        with self.reading():
            return {url: (first, last) for url, first, last in self.database.run(f"{wanted} GROUP BY search.url")}

    def has_pages(self) -> bool:
        with self.reading() as connection:
            visited = select(visit).where(visit.c.outcome != "failed")
            return any(connection.execute(pages.limit(1)).first() for pages in (select(PageRow), visited))

    def is_refreshed(self) -> bool:
        with self.reading():
            return self.database.run("SELECT 1 FROM refresh LIMIT 1").fetchone() is not None

    def is_discovery(self) -> bool:
        with self.reading() as connection:
            return connection.execute(select(discovery)).first() is not None

    @contextmanager
    def table(self, site: str | None = None, *, of_records: bool = False) -> Iterator[Table]:
        """Site by site. The columns and the rows come from one moment, whatever a running crawl adds meanwhile.

        A look-up's has the user's rows, unless it is to be `of_records` alone.
        """
        wanted = select(col(SearchRow.id), col(SearchRow.url), col(SearchRow.columns), col(SearchRow.learned))
        wanted = wanted.order_by(col(SearchRow.id))
        with self.reading() as connection:
            searches = connection.execute(wanted.where(col(SearchRow.url) == site) if site else wanted).all()
            columns = sorted(
                dict.fromkeys(name for one in searches for name in one.columns), key=FILE_COLUMNS.__contains__
            )
            has_sites = len(searches) > 1

            def rows() -> Iterator[dict[str, str]]:
                self.database.spare_memory()
                for search_id, url, *_ in searches:
                    found = rows_of(self.database, "search_id = ?", search_id)
                    yield from (row | {SITE_COLUMN: url} for row in found) if has_sites else found

            declared = {name: type for one in searches for name, type in one.learned.get("types", {}).items()}
            table = Table([*columns, *PROVENANCE, *[SITE_COLUMN] * has_sites], rows, declared)
            listed = next((one for one in searches if "lookup" in one.learned and not of_records), None)
            yield lookup_table(self.database, listed.id, listed.learned, table, rows_of) if listed else table


def rows_of(database: Database, where: str, *values: object) -> Iterator[dict[str, str]]:
    @lru_cache(maxsize=20_000)
    def page(page_id: int) -> Any:
        return database.run("SELECT url, query, fetched_at FROM page WHERE id = ?", page_id).fetchone()

    @cache
    def hidden(search_id: int) -> list[str]:
        (learned,) = database.run("SELECT CAST(learned AS TEXT) FROM search WHERE id = ?", search_id).fetchone()
        return list(json.loads(learned).get("hidden", ()))

    wanted = "SELECT search_id, key, fields, details, files, first_page_id, last_page_id FROM record"
    for site, key, fields, details, files, first, last in database.stream(
        f"{wanted} WHERE {where} ORDER BY id", *values
    ):
        row: dict[str, str] = orjson.loads(fields)
        for name in hidden(site):
            row.pop(name, None)
        if details:
            row |= shown_details(details)
        if files and (saved := json.loads(files)):
            row |= {column: " | ".join(file[name] for file in saved) for column, name in FILE_COLUMNS.items()}
        row["_id"] = key
        row["_source"], row["_query"], row["_first_seen"] = page(first)
        row["_last_seen"] = page(last)[2]
        yield row


def shown_details(stored: str | None) -> dict[str, str]:
    """Without the child tables."""
    details: dict[str, str] = json.loads(stored or "{}")
    details.pop(CHILD_TABLES, None)
    return details


def connect(place: StoreAddress, *, create: bool) -> Database:
    if place.path:
        from .sqlite import Sqlite

        return Sqlite.open(place, place.path, create=create)
    require_extra("psycopg", "cluster", "a PostgreSQL store")
    from .postgres import Postgres

    return Postgres(place)
