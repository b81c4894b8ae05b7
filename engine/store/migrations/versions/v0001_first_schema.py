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


def _of_a_refresh(name: str, required: dict[str, Any], optional: dict[str, Any]) -> None:
    owners = _refers("refresh_id", "refresh"), _refers("search_id", "search")
    _table(name, required | {"refresh_id": sa.Integer}, optional | {"search_id": sa.Integer}, *owners)


def upgrade() -> None:
    text, number, flag, data = sa.String, sa.Integer, sa.Boolean, sa.JSON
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
        dict.fromkeys(("search_id", "run_id", "refresh", "requests", "new"), number)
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
    _table("refresh", {"started_at": text, "policy": text, "interval": sa.Float}, {"ended_at": text})
    _of_a_refresh("turn", {"subjects": data, "due": data, "is_basis": flag, "not_seen": number}, {"coverage": data})
    _of_a_refresh("revisit", dict.fromkeys(("subject", "visited_at", "result"), text) | {"has_changed": flag}, {})
    _of_a_refresh(
        "version",
        dict.fromkeys(("key", "change", "ended_at"), text),
        dict.fromkeys(("fields", "details", "started_at"), text),
    )
    op.create_index("ix_version_key", "version", ["key"])
    op.create_index("ix_page_search_id", "page", ["search_id"])
    op.create_index("ix_record_identity", "record", ["search_id", "key"], unique=True)
