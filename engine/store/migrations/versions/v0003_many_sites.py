"""What the processes of one run share: its counts, how each task ended, and each host's pace."""

import sqlalchemy as sa
from alembic import op

from formdiver.engine.store.migrations.shapes import NUMBER, REAL, TEXT, refers, table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for count in ("records", "pages"):
        op.add_column("run", sa.Column(count, NUMBER, nullable=False, server_default="0"))
    table(
        "ending",
        {"run_id": NUMBER} | dict.fromkeys(("kind", "subject", "status", "reason"), TEXT),
        {},
        refers("run"),
        sa.UniqueConstraint("run_id", "kind", "subject"),
    )
    op.create_index("ix_ending_subject", "ending", ["subject"])
    table("host", {"name": TEXT, "gap": REAL, "free_at": REAL}, {}, sa.UniqueConstraint("name"))
    op.create_index("ix_record_order", "record", ["search_id", "id"])
    op.drop_index("ix_address_queue", "address")
    waits = sa.text("priority IS NOT NULL AND NOT done")
    order = ["host", sa.text("priority DESC"), "id"]
    op.create_index("ix_address_queue", "address", order, sqlite_where=waits, postgresql_where=waits)  # type: ignore[arg-type]
    op.create_index(
        "ix_address_host", "address", ["host"], sqlite_where=sa.text("done"), postgresql_where=sa.text("done")
    )
    for name in ("turn", "revisit"):
        op.create_index(f"ix_{name}_search_id", name, ["search_id"])
    op.create_index("ix_version_search_id", "version", ["search_id", "refresh_id"])
