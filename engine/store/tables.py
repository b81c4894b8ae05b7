"""The schema. A change here needs a migration, and a new REVISION. Times are ISO 8601 text in UTC."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Float, Index, String, Table, UniqueConstraint
from sqlmodel import Field, SQLModel

from . import web_tables  # noqa: F401  (they belong to the same schema)
from .shapes import NUMBER, owner, plain_table, required

REVISION = "0004"

Data = dict[str, Any]


class RunRow(SQLModel, table=True):
    """One invocation, or that of all peers. One that was killed has no status."""

    __tablename__ = "run"
    id: int | None = Field(default=None, primary_key=True, sa_type=NUMBER)
    started_at: str
    ended_at: str | None = None
    status: str | None = None
    reason: str | None = None
    requests: int = Field(default=0, sa_type=NUMBER)
    settings: Data = Field(sa_type=JSON)
    records: int = Field(default=0, sa_column=required("records", NUMBER, server_default="0"))  # new ones
    pages: int = Field(default=0, sa_column=required("pages", NUMBER, server_default="0"))  # links followed


class SearchRow(SQLModel, table=True):
    """One site's form."""

    __tablename__ = "search"
    id: int | None = Field(default=None, primary_key=True, sa_type=NUMBER)
    url: str = Field(unique=True)
    asked: Data = Field(sa_type=JSON)  # the user's held values and corrections, on which the pages depend
    form: Data = Field(default_factory=dict, sa_type=JSON)
    columns: list[str] = Field(default_factory=list, sa_type=JSON)
    learned: Data = Field(default_factory=dict, sa_type=JSON)  # wrappers, by the kind of page that they read
    coverage: Data = Field(default_factory=dict, sa_type=JSON)
    plan: Data = Field(default_factory=dict, sa_type=JSON)


class PageRow(SQLModel, table=True):
    """One answer to one step."""

    __tablename__ = "page"
    id: int | None = Field(default=None, primary_key=True, sa_type=NUMBER)
    search_id: int = Field(foreign_key="search.id", sa_type=NUMBER, index=True)
    run_id: int = Field(foreign_key="run.id", sa_type=NUMBER)
    refresh: int = Field(default=0, sa_type=NUMBER)  # the number of the refresh that asked; 0 for the crawl
    fetched_at: str
    query: str
    url: str
    verdict: str
    requests: int = Field(sa_type=NUMBER)
    new: int = Field(sa_type=NUMBER)  # records first seen here
    step: Data = Field(sa_type=JSON)
    reply: Data = Field(sa_type=JSON)
    sightings: str  # record ids, separated by spaces
    sample: bytes | None = None  # the page itself, only while the wrapper is being learned


class RecordRow(SQLModel, table=True):
    __tablename__ = "record"
    __table_args__ = (
        Index("ix_record_identity", "search_id", "key", unique=True),
        Index("ix_record_order", "search_id", "id"),
    )

    id: int | None = Field(default=None, primary_key=True, sa_type=NUMBER)
    search_id: int = Field(foreign_key="search.id", sa_type=NUMBER)
    key: str
    fields: str  # a JSON object
    url: str | None = None
    first_page_id: int = Field(foreign_key="page.id", sa_type=NUMBER)
    last_page_id: int = Field(foreign_key="page.id", sa_type=NUMBER)
    details: str | None = None  # a JSON object, once the record's own page has been read
    files: str | None = None  # a JSON array, once its attachments have been saved
    details_refresh: int | None = Field(default=None, sa_type=NUMBER)  # the latest that read its own page
    details_condition: str | None = None  # a JSON object: the headers that ask whether that page has changed


class VerificationRow(SQLModel, table=True):
    """One run of spot checks."""

    __tablename__ = "verification"
    id: int | None = Field(default=None, primary_key=True, sa_type=NUMBER)
    checked_at: str
    result: Data = Field(sa_type=JSON)


# How one task of a run ended.
ending = plain_table(
    "ending",
    owner("run"),
    *(required(name, String) for name in ("kind", "subject", "status", "reason")),
    UniqueConstraint("run_id", "kind", "subject"),
    Index("ix_ending_subject", "subject"),
)

# When a host may next be asked, in Unix time, where several processes share a run.
host = plain_table("host", required("name", String, unique=True), required("gap", Float), required("free_at", Float))


def _of_a_refresh(name: str, *columns: Any, by: tuple[str, ...] = ()) -> Table:
    """A row with no search is about the pages that `discover` found."""
    index = Index(f"ix_{name}_search_id", "search_id", *by)
    return plain_table(name, owner("refresh"), owner("search", nullable=True), *columns, index)


# One refresh, which may take several runs. Its id is the number that the user sees.
refresh = plain_table(
    "refresh",
    required("started_at", String),
    Column("ended_at", String),
    required("policy", String),
    required("interval", Float),  # seconds
)

# One site's turn in a refresh.
turn = _of_a_refresh(
    "turn",
    required("subjects", JSON),  # all that there is to revisit
    required("due", JSON),  # the names of those chosen
    required("is_basis", Boolean),  # it planned afresh, and later turns start from its pages
    required("not_seen", NUMBER),
    Column("coverage", JSON(none_as_null=True)),  # once it has ended
)

# What came of reading one query or page again.
revisit = _of_a_refresh(
    "revisit",
    required("subject", String),
    required("visited_at", String),
    required("result", String),
    required("has_changed", Boolean),
)

# What a record was until a change. The record table holds what it is now, unless it was removed.
version = _of_a_refresh(
    "version",
    required("key", String, index=True),
    required("change", String),  # added, changed or removed
    Column("fields", String),  # a JSON object; none before it was added
    Column("details", String),
    Column("started_at", String),
    required("ended_at", String),
    by=("refresh_id",),
)

# One query of a look-up, which all the rows with the same values share.
lookup = plain_table(
    "lookup",
    owner("search"),
    required("terms", String),  # a JSON object: the values, by input
    required("result", String),  # found, none, failed or pending
    required("note", String),
    required("is_cut", Boolean),  # the site may hold more matches than were read
    required("pages", String),  # the ids of those that answer it, separated by spaces
    Column("due", NUMBER),  # its rank in the queue, while it is to be asked
    Column("asked_at", String),
    Index("ix_lookup_terms", "search_id", "terms", unique=True),
    Index("ix_lookup_queue", "search_id", "due", "id"),
)

# A row of the user's list. It has no query until the form has been seen.
lookup_row = plain_table(
    "lookup_row",
    owner("search"),
    required("cells", String),  # a JSON array
    owner("lookup", nullable=True, index=True),
)

# A record that a query found, and the refreshes that added it to the answer and removed it. The first run is 0.
lookup_match = plain_table(
    "lookup_match",
    owner("lookup", index=True),
    required("key", String, index=True),
    required("added_in", NUMBER),
    required("added_at", String),
    Column("removed_in", NUMBER),
    Column("removed_at", String),
)
