"""A look-up's rows, its queries, and the records that each of those found; when own pages were read."""

import sqlalchemy as sa
from alembic import op

from formdiver.engine.store.migrations.shapes import FLAG, NUMBER, TEXT, refers, table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_lookups()
    op.add_column("record", sa.Column("details_refresh", NUMBER))
    op.add_column("record", sa.Column("details_condition", TEXT))


def _add_lookups() -> None:
    table(
        "lookup",
        {"search_id": NUMBER, "terms": TEXT, "result": TEXT, "note": TEXT, "is_cut": FLAG, "pages": TEXT},
        {"due": NUMBER, "asked_at": TEXT},
        refers("search"),
    )
    op.create_index("ix_lookup_terms", "lookup", ["search_id", "terms"], unique=True)
    op.create_index("ix_lookup_queue", "lookup", ["search_id", "due", "id"])
    table("lookup_row", {"search_id": NUMBER, "cells": TEXT}, {"lookup_id": NUMBER}, refers("search"), refers("lookup"))
    op.create_index("ix_lookup_row_lookup_id", "lookup_row", ["lookup_id"])
    table(
        "lookup_match",
        {"lookup_id": NUMBER, "key": TEXT, "added_in": NUMBER, "added_at": TEXT},
        {"removed_in": NUMBER, "removed_at": TEXT},
        refers("lookup"),
    )
    for column in ("lookup_id", "key"):
        op.create_index(f"ix_lookup_match_{column}", "lookup_match", [column])
