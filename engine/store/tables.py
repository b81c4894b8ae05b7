"""The schema. A change here needs a migration, and a new REVISION. Times are ISO 8601 text in UTC."""

from typing import Any

from sqlalchemy import JSON, Index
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
