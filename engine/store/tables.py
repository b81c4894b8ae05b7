"""The schema. A change here needs a migration, and a new REVISION. Times are ISO 8601 text in UTC."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table
from sqlmodel import Field, SQLModel

from . import web_tables  # noqa: F401  (they belong to the same schema)

REVISION = "0002"

Data = dict[str, Any]


class Run(SQLModel, table=True):
    """One invocation. One that was killed has no status."""

    id: int | None = Field(default=None, primary_key=True)
    started_at: str
    ended_at: str | None = None
    status: str | None = None
    reason: str | None = None
    requests: int = 0
    settings: Data = Field(sa_type=JSON)


class Search(SQLModel, table=True):
    """One site's form."""

    id: int | None = Field(default=None, primary_key=True)
    url: str = Field(unique=True)
    asked: Data = Field(sa_type=JSON)  # the user's held values and corrections, on which the pages depend
    form: Data = Field(default_factory=dict, sa_type=JSON)
    columns: list[str] = Field(default_factory=list, sa_type=JSON)
    learned: Data = Field(default_factory=dict, sa_type=JSON)  # wrappers, by the kind of page that they read
    coverage: Data = Field(default_factory=dict, sa_type=JSON)
    plan: Data = Field(default_factory=dict, sa_type=JSON)


class Page(SQLModel, table=True):
    """One answer to one step."""

    id: int | None = Field(default=None, primary_key=True)
    search_id: int = Field(foreign_key="search.id", index=True)
    run_id: int = Field(foreign_key="run.id")
    refresh: int = 0  # the number of the refresh that asked; 0 for the crawl
    fetched_at: str
    query: str
    url: str
    verdict: str
    requests: int
    new: int  # records first seen here
    step: Data = Field(sa_type=JSON)
    reply: Data = Field(sa_type=JSON)
    sightings: str  # record ids, separated by spaces
    sample: bytes | None = None  # the page itself, only while the wrapper is being learned


class Record(SQLModel, table=True):
    __table_args__ = (Index("ix_record_identity", "search_id", "key", unique=True),)

    id: int | None = Field(default=None, primary_key=True)
    search_id: int = Field(foreign_key="search.id")
    key: str
    fields: str  # a JSON object
    url: str | None = None
    first_page_id: int = Field(foreign_key="page.id")
    last_page_id: int = Field(foreign_key="page.id")
    details: str | None = None  # a JSON object, once the record's own page has been read
    files: str | None = None  # a JSON array, once its attachments have been saved


class Verification(SQLModel, table=True):
    """One run of spot checks."""

    id: int | None = Field(default=None, primary_key=True)
    checked_at: str
    result: Data = Field(sa_type=JSON)


# The tables of refreshing are plain ones, since every crawl loads them and a model takes longer to make.
def _table(name: str, *columns: Column[Any]) -> Table:
    return Table(name, SQLModel.metadata, Column("id", Integer, primary_key=True), *columns)


def _of_a_refresh(name: str, *columns: Column[Any]) -> Table:
    """A row with no search is about the pages that `discover` found."""
    refresh_id = Column("refresh_id", Integer, ForeignKey("refresh.id"), nullable=False)
    return _table(name, refresh_id, Column("search_id", Integer, ForeignKey("search.id")), *columns)


# One refresh, which may take several runs. Its id is the number that the user sees.
refresh = _table(
    "refresh",
    Column("started_at", String, nullable=False),
    Column("ended_at", String),
    Column("policy", String, nullable=False),
    Column("interval", Float, nullable=False),  # seconds
)

# One site's turn in a refresh.
turn = _of_a_refresh(
    "turn",
    Column("subjects", JSON, nullable=False),  # all that there is to revisit
    Column("due", JSON, nullable=False),  # the names of those chosen
    Column("is_basis", Boolean, nullable=False),  # it planned afresh, and later turns start from its pages
    Column("not_seen", Integer, nullable=False),
    Column("coverage", JSON(none_as_null=True)),  # once it has ended
)

# What came of reading one query or page again.
revisit = _of_a_refresh(
    "revisit",
    Column("subject", String, nullable=False),
    Column("visited_at", String, nullable=False),
    Column("result", String, nullable=False),
    Column("has_changed", Boolean, nullable=False),
)

# What a record was until a change. The record table holds what it is now, unless it was removed.
version = _of_a_refresh(
    "version",
    Column("key", String, nullable=False, index=True),
    Column("change", String, nullable=False),  # added, changed or removed
    Column("fields", String),  # a JSON object; none before it was added
    Column("details", String),
    Column("started_at", String),
    Column("ended_at", String, nullable=False),
)
