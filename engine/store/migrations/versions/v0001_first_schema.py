"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _table(name: str, required: dict[str, Any], optional: dict[str, Any], *constraints: sa.Constraint) -> None:
    columns = [sa.Column(column, kind, nullable=column in optional) for column, kind in (required | optional).items()]
    op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), *columns, *constraints)


def _refers(column: str, table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{table}.id"])


def upgrade() -> None:
    text, number, data = sa.String, sa.Integer, sa.JSON
    _table(
        "run",
        {"started_at": text, "requests": number, "settings": data},
        dict.fromkeys(("ended_at", "status", "reason"), text),
    )
    _table(
        "search",
        {"url": text} | dict.fromkeys(("asked", "form", "columns", "learned", "coverage", "plan"), data),
        {},
        sa.UniqueConstraint("url"),
    )
    _table(
        "page",
        dict.fromkeys(("search_id", "run_id", "requests", "new"), number)
        | dict.fromkeys(("fetched_at", "query", "url", "verdict", "sightings"), text)
        | {"step": data, "reply": data},
        {"sample": sa.LargeBinary},
        _refers("search_id", "search"),
        _refers("run_id", "run"),
    )
    _table(
        "record",
        dict.fromkeys(("search_id", "first_page_id", "last_page_id"), number) | {"key": text, "fields": text},
        dict.fromkeys(("url", "details", "files"), text),
        _refers("search_id", "search"),
        _refers("first_page_id", "page"),
        _refers("last_page_id", "page"),
    )
    _table("verification", {"checked_at": text, "result": data}, {})
    op.create_index("ix_page_search_id", "page", ["search_id"])
    op.create_index("ix_record_identity", "record", ["search_id", "key"], unique=True)
