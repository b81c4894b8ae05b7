"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from formdiver.engine.store.migrations.shapes import DATA, FLAG, NUMBER, REAL, TEXT, refers, table

revision = "0001"
down_revision = None


def _of_a_refresh(name: str, required: dict[str, Any], optional: dict[str, Any]) -> None:
    owners = refers("refresh"), refers("search")
    table(name, required | {"refresh_id": NUMBER}, optional | {"search_id": NUMBER}, *owners)


def upgrade() -> None:
    table(
        "run",
        {"started_at": TEXT, "requests": NUMBER, "settings": DATA},
        dict.fromkeys(("ended_at", "status", "reason"), TEXT),
    )
    table(
        "search",
        {"url": TEXT} | dict.fromkeys(("asked", "form", "columns", "learned", "coverage", "plan"), DATA),
        {},
        sa.UniqueConstraint("url"),
    )
    table(
        "page",
        dict.fromkeys(("search_id", "run_id", "refresh", "requests", "new"), NUMBER)
        | dict.fromkeys(("fetched_at", "query", "url", "verdict", "sightings"), TEXT)
        | {"step": DATA, "reply": DATA},
        {"sample": sa.LargeBinary},
        refers("search"),
        refers("run"),
    )
    table(
        "record",
        dict.fromkeys(("search_id", "first_page_id", "last_page_id"), NUMBER) | {"key": TEXT, "fields": TEXT},
        dict.fromkeys(("url", "details", "files"), TEXT),
        refers("search"),
        refers("page", "first_page_id"),
        refers("page", "last_page_id"),
    )
    table("verification", {"checked_at": TEXT, "result": DATA}, {})
    table("refresh", {"started_at": TEXT, "policy": TEXT, "interval": REAL}, {"ended_at": TEXT})
    _of_a_refresh("turn", {"subjects": DATA, "due": DATA, "is_basis": FLAG, "not_seen": NUMBER}, {"coverage": DATA})
    _of_a_refresh("revisit", dict.fromkeys(("subject", "visited_at", "result"), TEXT) | {"has_changed": FLAG}, {})
    _of_a_refresh(
        "version",
        dict.fromkeys(("key", "change", "ended_at"), TEXT),
        dict.fromkeys(("fields", "details", "started_at"), TEXT),
    )
    op.create_index("ix_version_key", "version", ["key"])
    op.create_index("ix_page_search_id", "page", ["search_id"])
    op.create_index("ix_record_identity", "record", ["search_id", "key"], unique=True)
