"""A store in a PostgreSQL database, which processes on any number of machines can share."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown, TextLoader
from sqlmodel import SQLModel

from ..base.errors import FormdiverError, UsageError
from .database import Database, connection_over
from .store_address import MALFORMED, StoreAddress

MARK = "formdiver"  # the comment on the table of revisions, which other programs have too
_CONNECTING = {"connect_timeout": 10, "application_name": "formdiver", "keepalives_idle": 30, "keepalives_interval": 5}
_SESSION = {
    "synchronous_commit": "off",  # a crash of the server loses the last pages whole, and they are fetched again
    # The locks of a machine that has vanished end within a minute.
    "tcp_keepalives_idle": 30,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 5,
    "tcp_user_timeout": 55_000,
}


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold it. Records are JSON, where it is escaped, so they keep theirs."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


class Postgres(Database):
    NOW = "date_part('epoch', clock_timestamp())"
    BEGIN_WRITING, BEGIN_READING = "BEGIN ISOLATION LEVEL READ COMMITTED", "BEGIN ISOLATION LEVEL REPEATABLE READ"
    ERROR = psycopg.Error

    def __init__(self, place: StoreAddress) -> None:
        super().__init__(place)
        try:
            settings: dict[str, Any] = _CONNECTING | conninfo_to_dict(place.url) | {"client_encoding": "utf8"}
        except psycopg.Error:  # its message may quote the password
            raise UsageError(MALFORMED) from None
        self._streams = count()
        with self.reporting():
            self._driver = psycopg.connect(**settings, autocommit=True)
            self._driver.adapters.register_dumper(str, _WithoutNul)
            self._driver.execute("; ".join(f"SET {name} = {value}" for name, value in _SESSION.items()))
            self._schema, self._encoding = self.run("SELECT current_schema(), getdatabaseencoding()").fetchone()
            server = self._driver.info.server_version, self._schema  # what an engine learns as it first connects
            self.connection = connection_over(self._driver, "postgresql+psycopg", server, use_native_hstore=False)

    def close(self) -> None:
        if self._driver.closed:  # SQLAlchemy would try to roll back, and log that it cannot
            self.connection.invalidate()
        super().close()

    def run(self, statement: str, *values: object) -> Any:
        cursor = psycopg.RawCursor(self._driver)
        cursor.adapters.register_loader("json", TextLoader)
        return cursor.execute(_numbered(statement), values)

    def insert(self, statement: str, *values: object) -> int:
        return int(self.run(f"{statement} RETURNING id", *values).fetchone()[0])

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        psycopg.RawCursor(self._driver).executemany(_numbered(statement), rows)

    def insert_many(self, opening: str, rows: Sequence[Sequence[object]], ending: str) -> None:
        """Many in one statement spare the server a third of its work. SQLite would keep a journal of each."""
        for batch in (rows[start : start + 500] for start in range(0, len(rows), 500)):
            marks = ", ".join([f"(?{', ?' * (len(batch[0]) - 1)})"] * len(batch))
            self.run(f"{opening} VALUES {marks} {ending}", *(value for row in batch for value in row))

    def set_each(self, table: str, key: str, column: str, numbers: Mapping[str, float], where: str) -> None:
        given = "unnest(CAST(? AS text[]), CAST(? AS float8[])) AS given (name, number)"
        wanted = f"{key} = given.name AND {where} AND {column} IS DISTINCT FROM given.number"
        statement = f"UPDATE {table} SET {column} = given.number FROM {given} WHERE {wanted}"
        self.run(statement, list(numbers), list(map(float, numbers.values())))

    def stream(self, statement: str, *values: object) -> Iterator[Any]:
        self.run(f"DECLARE {(name := f'rows{next(self._streams)}')} NO SCROLL CURSOR FOR {statement}", *values)
        while rows := self.run(f"FETCH 2000 FROM {name}").fetchall():
            yield from rows
        self.run(f"CLOSE {name}")

    def exclude_writers(self) -> None:
        self.run("SELECT pg_advisory_xact_lock(?)", self._key(""))

    def try_lock(self, name: str, is_shared: bool) -> bool:
        """It lives on the connection that writes, so a process that has lost its lock cannot write either."""
        return bool(self.run(f"SELECT pg_try_advisory_lock{'_shared' * is_shared}(?)", self._key(name)).fetchone()[0])

    def unlock(self, name: str, is_shared: bool) -> None:
        if not self._driver.closed:
            self.run(f"SELECT pg_advisory_unlock{'_shared' * is_shared}(?)", self._key(name))

    def _key(self, name: str) -> int:
        return int.from_bytes(blake2b(f"{MARK} {self._schema} {name}".encode(), digest_size=8).digest(), signed=True)

    def revision(self) -> str | None:
        """Other programs' tables may share the schema, unless they have a name that the store needs."""
        listed = "SELECT relname, obj_description(pg_class.oid, 'pg_class') FROM pg_class JOIN pg_namespace AS space"
        marks = dict(self.run(f"{listed} ON space.oid = relnamespace WHERE nspname = current_schema()").fetchall())
        if marks.get("alembic_version") == MARK:
            return str(self.run("SELECT version_num FROM alembic_version").fetchone()[0])
        if taken := marks.keys() & {"alembic_version", *SQLModel.metadata.tables}:
            raise FormdiverError(
                f"{self.place} is not a formdiver store: it has a table {min(taken)} of its own. It was left as it is"
            )
        return None

    def create(self) -> None:
        if self._encoding not in ("UTF8", "SQL_ASCII"):
            raise FormdiverError(f"{self.place} is in {self._encoding}, which lacks many letters; make one in UTF8")
        self.migrate()
        self.run(f"COMMENT ON TABLE alembic_version IS '{MARK}'")


@lru_cache(maxsize=256)
def _numbered(statement: str) -> str:
    numbers = count(1)
    return re.sub(r"\?(\d*)", lambda mark: f"${mark[1] or next(numbers)}", statement)
