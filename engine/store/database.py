"""One connection to a store, and all that SQLite and PostgreSQL do differently."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from ..base.errors import FormdiverError
from .store_address import StoreAddress
from .tables import REVISION

MIGRATIONS = Path(__file__).with_name("migrations")
_driver: ContextVar[Any] = ContextVar("driver")


def to_json(value: object) -> str:
    return orjson.dumps(value).decode()


@cache
def _engine(dialect: str, version: object, **options: Any) -> Engine:
    """An engine keeps the statements that it has compiled, so one serves every store of a kind."""
    return create_engine(f"{dialect}://", creator=_driver.get, poolclass=NullPool, **options)


def connection_over(driver: Any, dialect: str, version: object = None, **options: Any) -> Connection:
    given = _driver.set(driver)
    try:
        return _engine(dialect, version, **options).connect()
    finally:
        _driver.reset(given)


class Database(ABC):
    """Statements mark their values with `?` or `?1`, and read JSON as text. Outside a transaction each is its own."""

    NOW: str  # an expression for Unix time, on the one clock that all processes share
    BEGIN_WRITING: str
    BEGIN_READING: str
    ERROR: type[Exception]

    connection: Connection

    def __init__(self, place: StoreAddress) -> None:
        self.place = place

    @abstractmethod
    def run(self, statement: str, *values: object) -> Any:
        """Gives the driver's cursor."""

    @abstractmethod
    def insert(self, statement: str, *values: object) -> int:
        """Gives the id of the row."""

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert_many(self, opening: str, rows: Sequence[Sequence[object]], ending: str) -> None:
        """The rows' values go between the two parts of the statement."""
        if rows:
            self.run_many(f"{opening} VALUES (?{', ?' * (len(rows[0]) - 1)}) {ending}", rows)

    def set_each(self, table: str, key: str, column: str, numbers: Mapping[str, float], where: str) -> None:
        """Sets a column in the rows with these keys, and writes none that has its number already."""
        differs = f"({column} IS NULL OR {column} != ?2)"
        self.run_many(f"UPDATE {table} SET {column} = ?2 WHERE {key} = ?1 AND {where} AND {differs}", numbers.items())

    @abstractmethod
    def stream(self, statement: str, *values: object) -> Iterator[Any]:
        """For more rows than memory holds. It needs a transaction."""

    @abstractmethod
    def exclude_writers(self) -> None:
        """Until this transaction ends, others that call this wait."""

    @abstractmethod
    def try_lock(self, name: str, is_shared: bool) -> bool:
        """A lock ends with its holder's process."""

    @abstractmethod
    def unlock(self, name: str, is_shared: bool) -> None: ...

    def may_be_locked(self, name: str) -> bool:
        """Spares a reader from trying a lock, where that would leave something behind."""
        return True

    def spare_memory(self) -> None:  # noqa: B027
        """For work that goes through the store once, and gains nothing from a large cache."""

    def forget_locks(self) -> None:  # noqa: B027
        """Removes what locks leave behind. Only for the store's sole writer."""

    @abstractmethod
    def revision(self) -> str | None:
        """None where there is no store yet. Refuses somebody else's data."""

    @abstractmethod
    def create(self) -> None: ...

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self.ERROR) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise FormdiverError(f"cannot use the store {self.place}: {cause}") from None

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self.reporting(), self.connection.begin():
            self.run(self.BEGIN_WRITING if writes else self.BEGIN_READING)
            yield self.connection

    def bring_up_to_date(self, *, create: bool) -> None:
        with self.transaction(writes=False):
            revision = self.revision()
        if revision is None and not create:
            raise FormdiverError(f"{self.place} holds no crawl")
        if revision is not None and revision > REVISION:
            raise FormdiverError(
                f"{self.place} was written by a newer formdiver; upgrade to open it. It was left as it is"
            )
        if revision != REVISION:
            with self.transaction(writes=True):
                self.exclude_writers()  # another process may have come first
                self.create() if self.revision() is None else self.migrate()

    def migrate(self, revision: str = "head") -> None:
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": self.connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
