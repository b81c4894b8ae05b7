"""A store in an SQLite file. Any number of processes on its machine can share it."""

import json
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from sqlmodel import SQLModel

from ..base.errors import FormdiverError
from ..base.product import STORE_APPLICATION_ID
from .database import Database, connection_over
from .locks import WRITER
from .store_address import StoreAddress
from .tables import REVISION

PATIENCE = 60  # seconds, for another process's transaction


class Sqlite(Database):
    NOW = "((julianday('now') - 2440587.5) * 86400)"
    # One that began by reading would fail at once if another process wrote meanwhile.
    BEGIN_WRITING, BEGIN_READING = "BEGIN IMMEDIATE", "BEGIN"
    ERROR = sqlite3.Error

    def __init__(self, place: StoreAddress) -> None:
        """A place without a path is in memory."""
        super().__init__(place)
        with self.reporting():
            self._driver = sqlite3.connect(place.path or ":memory:", timeout=PATIENCE, isolation_level=None)
        self._locks: dict[str, sqlite3.Connection] = {}

    @classmethod
    def open(cls, place: StoreAddress, path: Path, *, create: bool) -> Self:
        if not create and not path.exists():
            raise FormdiverError(f"there is no store at {path}")
        database = cls(place)
        try:
            with database.reporting():
                database._set_up(may_change=database.revision() is not None or create)
        except BaseException:
            database._driver.close()
            raise
        return database

    def _set_up(self, may_change: bool) -> None:
        for tries_left in reversed(range(100 if may_change else 0)):
            try:
                self.run("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:  # SQLite does not wait where two processes switch at once
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                    raise
                time.sleep(0.05)
        for setting in ("synchronous = NORMAL", "cache_size = -32768", "wal_autocheckpoint = 8000"):
            self.run(f"PRAGMA {setting}")
        self.connection = connection_over(self._driver, "sqlite", json_serializer=json.dumps)

    def run(self, statement: str, *values: object) -> Any:
        return self._driver.execute(statement, values)

    def insert(self, statement: str, *values: object) -> int:
        return int(self.run(statement, *values).lastrowid)

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._driver.executemany(statement, rows)

    def stream(self, statement: str, *values: object) -> Iterator[Any]:
        return self._driver.execute(statement, values)

    def spare_memory(self) -> None:
        self.run("PRAGMA cache_size = -2048")

    def exclude_writers(self) -> None:
        """SQLite has one writer at a time."""

    def revision(self) -> str | None:
        try:
            if not self.run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                return None
            if self.run("PRAGMA application_id").fetchone()[0] == STORE_APPLICATION_ID:
                return str(self.run("SELECT version_num FROM alembic_version").fetchone()[0])
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
        raise FormdiverError(f"{self.place} is not a formdiver store; it was left as it is")

    def create(self) -> None:
        """Gives what the migrations would, without the time that loading Alembic takes."""
        SQLModel.metadata.create_all(self.connection, checkfirst=False)
        self.run(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
        self.run("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
        self.run("INSERT INTO alembic_version VALUES (?)", REVISION)

    def try_lock(self, name: str, is_shared: bool) -> bool:
        """The lock is a transaction on an empty database, which ends with its process on any system."""
        holder = sqlite3.connect(self._lock_path(name), timeout=0, isolation_level=None)
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN" if is_shared else "BEGIN EXCLUSIVE")
            holder.execute("SELECT * FROM sqlite_master")
        except sqlite3.OperationalError:
            holder.close()
            return False
        self._locks[name] = holder
        return True

    def unlock(self, name: str, is_shared: bool) -> None:
        self._locks.pop(name).close()
        if name == WRITER and sys.platform == "win32":  # where a file can be removed only once nobody has it open
            with suppress(OSError):
                self._beside(".lock").unlink()

    def may_be_locked(self, name: str) -> bool:
        return self._beside(".lock" if name == WRITER else ".locks").exists()

    def forget_locks(self) -> None:
        shutil.rmtree(self._beside(".locks"), ignore_errors=True)
        with suppress(OSError):
            self._beside(".lock").unlink()

    def _lock_path(self, name: str) -> Path:
        if name == WRITER:
            return self._beside(".lock")
        (folder := self._beside(".locks")).mkdir(exist_ok=True)
        return folder / blake2b(name.encode(), digest_size=12).hexdigest()

    def _beside(self, ending: str) -> Path:
        assert self.place.path
        return Path(f"{self.place.path.resolve()}{ending}")
