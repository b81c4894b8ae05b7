"""The tables of link discovery. Every crawl loads them, so they are plain tables, which are quicker to make."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, text
from sqlmodel import SQLModel


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _table(name: str, *columns: Column[Any]) -> Table:
    return Table(name, SQLModel.metadata, Column("id", Integer, primary_key=True), *columns)


# One row: the topic, the strategy and the bounds, on which the order of the crawl depends.
discovery = _table("discovery", _required("asked", JSON))

# The URL list. An address waits while it has a priority and is not done.
address = _table(
    "address",
    Column("url", String, nullable=False, unique=True),  # canonical
    Column("spelling", String),  # as first met, where that differs: it is what is sent
    _required("host", String),
    _required("depth", Integer),
    Column("priority", Float),
    _required("done", Boolean),
)
queue = Index(
    "ix_address_queue",
    address.c.host,
    address.c.priority.desc(),
    sqlite_where=text("priority IS NOT NULL AND NOT done"),
)

# What came of one address, in the order of the crawl.
visit = _table(
    "visit",
    Column("address_id", Integer, ForeignKey("address.id"), nullable=False, unique=True),
    _required("url", String),  # after redirects
    _required("fetched_at", String),
    _required("outcome", String),
    _required("cause", String),  # of a failure
    _required("title", String),
    _required("score", Float),
    _required("terms", JSON),
    _required("barred", JSON),  # counts of the links that were not followed, by cause
    Column("fingerprint", BigInteger),
    Column("text", String),  # the main text of a relevant page
    Column("condition", JSON),  # the header with which a refresh asks whether it has changed
)

link = _table(
    "link",
    Column("visit_id", Integer, ForeignKey("visit.id"), nullable=False, index=True),
    Column("address_id", Integer, ForeignKey("address.id"), nullable=False),
    _required("text", String),
    _required("context", String),
    _required("place", String),
    _required("block", Integer),
    _required("score", Float),
)

# A search form, however many pages show it.
found_form = _table(
    "found_form",
    Column("key", String, nullable=False, unique=True),
    Column("visit_id", Integer, ForeignKey("visit.id"), nullable=False),  # where it was first seen
    Column("position", Integer),  # among that page's forms
    _required("action", String),
    _required("labels", JSON),
    _required("score", Float),  # the least on any page
    _required("pages", Integer),
    _required("harvested", Boolean),
)
