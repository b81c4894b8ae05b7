"""Opens a store's file: creates it, brings it up to date, or refuses it untouched."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import orjson
from sqlalchemy import Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import SQLModel

from ..errors import FormdiverError
from ..exports.target import STORE_APPLICATION_ID
from .tables import REVISION

MIGRATIONS = Path(__file__).with_name("migrations")


def to_json(value: object) -> str:
    return orjson.dumps(value).decode()


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        raise FormdiverError(f"cannot use the store {path}: {getattr(error, 'orig', error)}") from None


def revision_of(path: Path) -> str | None:
    """None for a file that is absent or holds nothing yet."""
    if not path.exists():
        return None
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as database:
            if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                return None
            if database.execute("PRAGMA application_id").fetchone()[0] == STORE_APPLICATION_ID:
                return str(database.execute("SELECT version_num FROM alembic_version").fetchone()[0])
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise FormdiverError(f"cannot use the store {path}: {error}") from None
    raise FormdiverError(f"{path} is not a formdiver store; it was left as it is")


def connect(path: Path, *, create: bool) -> Engine:
    revision = revision_of(path)
    if revision is None and not create:
        raise FormdiverError(f"{path} holds no crawl" if path.exists() else f"there is no store at {path}")
    if revision is not None and revision > REVISION:
        raise FormdiverError(f"{path} was written by a newer formdiver; upgrade to open it. It was left as it is")
    engine = create_engine("sqlite://", creator=partial(_open, path), poolclass=NullPool, json_serializer=json.dumps)
    # The driver would commit before each change to the schema, and a kill could then leave half of one.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    if revision != REVISION:
        with reporting(path), engine.begin() as connection:
            (_create if revision is None else migrate)(connection)
    return engine


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    for setting in ("journal_mode = WAL", "synchronous = NORMAL", "cache_size = -65536", "wal_autocheckpoint = 8000"):
        database.execute(f"PRAGMA {setting}")
    return database


def _create(connection: Connection) -> None:
    """Gives what the migrations would, without the time that loading Alembic takes."""
    SQLModel.metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISION,))


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def _lock_path(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f"{path.name}.lock")


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """The lock is a transaction on an empty database, which ends with its process on any system."""
    lock = _lock_path(path)
    with reporting(path):
        holder = sqlite3.connect(lock, timeout=0.5, isolation_level=None)
    with closing(holder):
        if not _take(holder):
            raise FormdiverError(f"another crawl is using {path}; wait for it to end, or give another --db")
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


def is_being_written(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{_lock_path(path).as_uri()}?mode=rw", 0, uri=True)) as probe:
            return not _take(probe)
    except sqlite3.Error:
        return False


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        return False
    return True
