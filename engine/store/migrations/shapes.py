"""What the migrations have in common. Released stores depend on it, so it does not change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

TEXT, REAL, FLAG, DATA = sa.String, sa.Float, sa.Boolean, sa.JSON
NUMBER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def table(name: str, required: dict[str, Any], optional: dict[str, Any], *constraints: sa.Constraint) -> None:
    columns = [sa.Column(column, kind, nullable=column in optional) for column, kind in (required | optional).items()]
    op.create_table(name, sa.Column("id", NUMBER, primary_key=True), *columns, *constraints)


def refers(table: str, column: str | None = None) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column or f"{table}_id"], [f"{table}.id"])
