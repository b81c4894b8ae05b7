"""The URL list, pages, links and forms of link discovery."""

import sqlalchemy as sa
from alembic import op

from formdiver.engine.store.migrations.shapes import DATA, FLAG, NUMBER, REAL, TEXT, refers, table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    table("discovery", {"asked": DATA}, {})
    table(
        "address",
        {"url": TEXT, "host": TEXT, "depth": NUMBER, "done": FLAG},
        {"spelling": TEXT, "priority": REAL},
        sa.UniqueConstraint("url"),
    )
    table(
        "visit",
        dict.fromkeys(("url", "fetched_at", "outcome", "cause", "title"), TEXT)
        | {"address_id": NUMBER, "score": REAL, "terms": DATA, "barred": DATA},
        {"fingerprint": sa.BigInteger, "text": TEXT, "condition": DATA},
        refers("address"),
        sa.UniqueConstraint("address_id"),
    )
    table(
        "link",
        dict.fromkeys(("visit_id", "address_id", "block"), NUMBER)
        | dict.fromkeys(("text", "context", "place"), TEXT)
        | {"score": REAL},
        {},
        refers("visit"),
        refers("address"),
    )
    table(
        "found_form",
        dict.fromkeys(("visit_id", "pages"), NUMBER)
        | {"key": TEXT, "action": TEXT, "labels": DATA, "score": REAL, "harvested": FLAG},
        {"position": NUMBER},
        refers("visit"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("ix_link_visit_id", "link", ["visit_id"])
    waits = sa.text("priority IS NOT NULL AND NOT done")
    op.create_index("ix_address_queue", "address", ["host", sa.text("priority DESC")], sqlite_where=waits)
