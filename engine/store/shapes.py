"""What the tables have in common."""

from typing import Any

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, Table
from sqlmodel import SQLModel

# SQLite's integers have 64 bits. PostgreSQL's have 32, and it uses up an id each time that a row is met again.
NUMBER: Any = BigInteger().with_variant(Integer, "sqlite")


def plain_table(name: str, *columns: Any) -> Table:
    """Every crawl loads every table, and a model takes longer to make."""
    return Table(name, SQLModel.metadata, Column("id", NUMBER, primary_key=True), *columns)


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def owner(table: str, *, nullable: bool = False, **options: Any) -> Column[Any]:
    return Column(f"{table}_id", NUMBER, ForeignKey(f"{table}.id"), nullable=nullable, **options)
