"""The tables of link discovery."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, String, text

from .shapes import NUMBER, owner, plain_table, required

WAITS = "priority IS NOT NULL AND NOT done"

# One row: the topic, the strategy and the bounds, on which the order of the crawl depends.
discovery = plain_table("discovery", required("asked", JSON))

# The URL list. An address waits while it has a priority and is not done.
address = plain_table(
    "address",
    required("url", String, unique=True),  # canonical
    Column("spelling", String),  # as first met, where that differs: it is what is sent
    required("host", String),
    required("depth", NUMBER),
    Column("priority", Float),
    required("done", Boolean),
)
# A PostgreSQL store is made by the migrations. Naming its dialect here would load that for every command.
queue = Index(
    "ix_address_queue",
    address.c.host,
    address.c.priority.desc(),
    address.c.id,
    sqlite_where=text(WAITS),
)
Index("ix_address_host", address.c.host, sqlite_where=text("done"))

# What came of one address, in the order of the crawl.
visit = plain_table(
    "visit",
    owner("address", unique=True),
    required("url", String),  # after redirects
    required("fetched_at", String),
    required("outcome", String),
    required("cause", String),  # of a failure
    required("title", String),
    required("score", Float),
    required("terms", JSON),
    required("barred", JSON),  # counts of the links that were not followed, by cause
    Column("fingerprint", BigInteger),
    Column("text", String),  # the main text of a relevant page
    Column("condition", JSON),  # the header with which a refresh asks whether it has changed
)

link = plain_table(
    "link",
    owner("visit", index=True),
    owner("address"),
    required("text", String),
    required("context", String),
    required("place", String),
    required("block", NUMBER),
    required("score", Float),
)

# A search form, however many pages show it.
found_form = plain_table(
    "found_form",
    required("key", String, unique=True),
    owner("visit"),  # where it was first seen
    Column("position", NUMBER),  # among that page's forms
    required("action", String),
    required("labels", JSON),
    required("score", Float),  # the least on any page
    required("pages", NUMBER),
    required("harvested", Boolean),
)
