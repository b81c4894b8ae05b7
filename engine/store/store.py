"""A store as a whole: its runs, its searches, and the table of all their records."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlmodel import col

from ..errors import UsageError
from ..exports import Table
from .database import connect, reporting
from .search import FILE_COLUMNS, SearchStore
from .tables import Page, Record, Run, Search
from .web_tables import discovery, visit

PROVENANCE = ("_id", "_source", "_query", "_first_seen", "_last_seen")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True)
class RunFacts:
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
    learned: dict[str, Any]
    coverage: dict[str, Any]
    plan: dict[str, Any]
    records: int


class Store:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._engine = connect(path, create=create)
        with reporting(path):
            self._connection = self._engine.connect()
        self.run_id: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with reporting(self.path), self._connection.begin():
            yield self._connection

    def begin_run(self, settings: dict[str, Any]) -> None:
        with self.transaction() as connection:
            self.run_id = connection.execute(insert(Run).values(started_at=now(), settings=settings)).lastrowid

    def note_settings(self, settings: dict[str, Any]) -> None:
        """Adds to those of the run under way."""
        with self.transaction() as connection:
            patch = "UPDATE run SET settings = json_patch(settings, ?) WHERE id = ?"
            connection.exec_driver_sql(patch, (json.dumps(settings), self.run_id))

    def update_run(self, requests: int, status: str | None = None, reason: str | None = None) -> None:
        facts = {"requests": requests, "status": status, "reason": reason, "ended_at": status and now()}
        with self.transaction() as connection:
            connection.execute(update(Run).where(col(Run.id) == self.run_id).values(facts))

    def runs(self) -> list[RunFacts]:
        with self.transaction() as connection:
            rows = connection.execute(select(Run).order_by(col(Run.id)))
            return [RunFacts(*(getattr(row, name) for name in RunFacts.__annotations__)) for row in rows]

    def search(self, url: str, asked: dict[str, Any]) -> SearchStore:
        """The one that an earlier run began, if it asked the same. A replay replaces an earlier replay."""
        with self.transaction() as connection:
            found = connection.execute(select(Search).where(col(Search.url) == url)).first()
            has_pages = found and connection.scalar(select(func.count()).where(col(Page.search_id) == found.id))
            if found and (not has_pages or (found.asked.get("replay") and asked.get("replay"))):
                for table in (Record, Page):
                    connection.execute(delete(table).where(col(table.search_id) == found.id))
                connection.execute(delete(Search).where(col(Search.id) == found.id))
                found = None
            if found and found.asked != asked:
                changed = ", ".join(
                    sorted(name for name in {*asked, *found.asked} if asked.get(name) != found.asked.get(name))
                )
                raise UsageError(
                    f"{self.path} holds a crawl of {url} with other settings ({changed}); give another --db"
                )
            blank = Search(url=url, asked=asked).model_dump(exclude={"id"})
            search_id = found.id if found else connection.execute(insert(Search).values(blank)).lastrowid
        return SearchStore(self, search_id)

    def searches(self) -> list[SearchFacts]:
        count = select(func.count()).where(col(Record.search_id) == Search.id).scalar_subquery().label("records")
        with self.transaction() as connection:
            rows = connection.execute(select(Search, count).order_by(col(Search.id)))
            return [SearchFacts(*(getattr(row, name) for name in SearchFacts.__annotations__)) for row in rows]

    def has_pages(self) -> bool:
        with self.transaction() as connection:
            visited = select(visit).where(visit.c.outcome != "failed")
            return any(connection.execute(pages.limit(1)).first() for pages in (select(Page), visited))

    def is_refreshed(self) -> bool:
        with self.transaction() as connection:
            return connection.exec_driver_sql("SELECT 1 FROM refresh").first() is not None

    def is_discovery(self) -> bool:
        with self.transaction() as connection:
            return connection.execute(select(discovery)).first() is not None

    @contextmanager
    def table(self) -> Iterator[Table]:
        """The columns and the rows come from one moment, whatever a running crawl adds meanwhile."""
        with self.transaction() as connection:
            named = connection.scalars(select(col(Search.columns)).order_by(col(Search.id)))
            columns = list(dict.fromkeys(name for names in named for name in names))
            yield Table([*sorted(columns, key=FILE_COLUMNS.__contains__), *PROVENANCE], lambda: rows_of(connection))


def rows_of(connection: Connection, where: str = "", *values: object) -> Iterator[dict[str, str]]:
    @lru_cache(maxsize=20_000)
    def page(page_id: int) -> tuple[str, ...]:
        return tuple(
            connection.exec_driver_sql("SELECT url, query, fetched_at FROM page WHERE id = ?", (page_id,)).one()
        )

    wanted = f"SELECT key, fields, details, files, first_page_id, last_page_id FROM record {where} ORDER BY id"
    for key, fields, details, files, first, last in connection.exec_driver_sql(wanted, values):
        row: dict[str, str] = json.loads(fields)
        if details:
            row |= json.loads(details)
        if files and (saved := json.loads(files)):
            row |= {column: " | ".join(file[name] for file in saved) for column, name in FILE_COLUMNS.items()}
        row["_id"] = key
        row["_source"], row["_query"], row["_first_seen"] = page(first)
        row["_last_seen"] = page(last)[2]
        yield row
