"""The URL list, pages, links and forms of link discovery."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _table(name: str, required: dict[str, Any], optional: dict[str, Any], *constraints: sa.Constraint) -> None:
    columns = [sa.Column(column, kind, nullable=column in optional) for column, kind in (required | optional).items()]
    op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), *columns, *constraints)


def _refers(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([f"{table}_id"], [f"{table}.id"])


def upgrade() -> None:
    text, number, real, flag, data = sa.String, sa.Integer, sa.Float, sa.Boolean, sa.JSON
    _table("discovery", {"asked": data}, {})
    _table(
        "address",
        {"url": text, "host": text, "depth": number, "done": flag},
        {"spelling": text, "priority": real},
        sa.UniqueConstraint("url"),
    )
    _table(
        "visit",
        dict.fromkeys(("url", "fetched_at", "outcome", "cause", "title"), text)
        | {"address_id": number, "score": real, "terms": data, "barred": data},
        {"fingerprint": sa.BigInteger, "text": text, "condition": data},
        _refers("address"),
        sa.UniqueConstraint("address_id"),
    )
    _table(
        "link",
        dict.fromkeys(("visit_id", "address_id", "block"), number)
        | dict.fromkeys(("text", "context", "place"), text)
        | {"score": real},
        {},
        _refers("visit"),
        _refers("address"),
    )
    _table(
        "found_form",
        dict.fromkeys(("visit_id", "pages"), number)
        | {"key": text, "action": text, "labels": data, "score": real, "harvested": flag},
        {"position": number},
        _refers("visit"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("ix_link_visit_id", "link", ["visit_id"])
    waits = sa.text("priority IS NOT NULL AND NOT done")
    op.create_index("ix_address_queue", "address", ["host", sa.text("priority DESC")], sqlite_where=waits)
