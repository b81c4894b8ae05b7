"""The rows of the URL list. They are written for every link, so the statements go to the driver as they are."""

from collections.abc import Iterable, Mapping
from typing import Self

from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from .database import Database
from .sqlite import Sqlite
from .store_address import StoreAddress
from .web_tables import WAITS, address, queue

Row = tuple[float, int, str, str, int]  # priority, number, url, spelling, depth


class Addresses:
    """Writes join the transaction that is open on the connection."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @classmethod
    def in_memory(cls) -> Self:
        database = Sqlite(StoreAddress(None))
        for statement in (CreateTable(address), CreateIndex(queue)):
            database.run(str(statement.compile(dialect=sqlite.dialect())))
        return cls(database)

    def meet(self, rows: Iterable[tuple[str, str, str, int]]) -> None:
        """Each is a url, its spelling, its host and its depth."""
        self._database.run_many(
            "INSERT INTO address (url, spelling, host, depth, done) VALUES (?, ?, ?, ?, FALSE) ON CONFLICT (url)"
            " DO UPDATE SET depth = excluded.depth WHERE address.depth > excluded.depth AND NOT address.done",
            ((url, None if spelling == url else spelling, host, depth) for url, spelling, host, depth in rows),
        )

    def rank(self, priorities: Mapping[str, float], max_depth: int) -> None:
        self._database.set_each("address", "url", "priority", priorities, f"NOT done AND depth <= {max_depth:d}")

    def is_done(self, url: str) -> bool:
        return self._database.run("SELECT 1 FROM address WHERE url = ? AND done", url).fetchone() is not None

    def close(self, url: str) -> None:
        self._database.run("UPDATE address SET done = TRUE WHERE url = ? AND NOT done", url)

    def hosts(self) -> list[str]:
        return [host for (host,) in self._database.run(f"SELECT DISTINCT host FROM address WHERE {WAITS}")]

    def first(self, host: str, count: int) -> list[Row]:
        wanted = f"SELECT priority, id, url, coalesce(spelling, url), depth FROM address WHERE host = ? AND {WAITS}"
        return list(self._database.run(f"{wanted} ORDER BY priority DESC, id LIMIT ?", host, count))
