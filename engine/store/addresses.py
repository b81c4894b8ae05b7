"""The rows of the URL list. They are written for every link, so the statements go to the driver as they are."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import Self

from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from .web_tables import address, queue

WAITS = "priority IS NOT NULL AND NOT done"

Row = tuple[float, int, str, str, int]  # priority, number, url, spelling, depth


class Addresses:
    """Writes join the transaction that is open on the connection."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def in_memory(cls) -> Self:
        database = sqlite3.connect(":memory:", isolation_level=None)
        for statement in (CreateTable(address), CreateIndex(queue)):
            database.execute(str(statement.compile(dialect=sqlite.dialect())))
        return cls(database)

    def meet(self, rows: Iterable[tuple[str, str, str, int]]) -> None:
        """Each is a url, its spelling, its host and its depth."""
        self._database.executemany(
            "INSERT INTO address (url, spelling, host, depth, done) VALUES (?1, nullif(?2, ?1), ?3, ?4, 0)"
            " ON CONFLICT (url) DO UPDATE SET depth = ?4 WHERE depth > ?4 AND NOT done",
            rows,
        )

    def rank(self, priorities: Iterable[tuple[str, float]], max_depth: int) -> None:
        self._database.executemany(
            "UPDATE address SET priority = ?2 WHERE url = ?1 AND NOT done AND depth <= ?3 AND priority IS NOT ?2",
            ((url, priority, max_depth) for url, priority in priorities),
        )

    def close(self, url: str) -> bool:
        """False if it was done already."""
        return self._database.execute("UPDATE address SET done = 1 WHERE url = ? AND NOT done", (url,)).rowcount > 0

    def hosts(self) -> list[str]:
        return [host for (host,) in self._database.execute(f"SELECT DISTINCT host FROM address WHERE {WAITS}")]

    def first(self, host: str, count: int) -> list[Row]:
        wanted = f"SELECT priority, id, url, coalesce(spelling, url), depth FROM address WHERE host = ? AND {WAITS}"
        return self._database.execute(f"{wanted} ORDER BY priority DESC, id LIMIT ?", (host, count)).fetchall()
