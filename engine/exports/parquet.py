"""Parquet, written a row group at a time."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ...forms.datatypes import ColumnType, DataType
from .typed import Book, TypedRow

GROUP_BYTES = 12_000_000  # about what one row group's Python objects may take
_VALUE_OVERHEAD = 100


def write(book: Book, path: Path) -> None:
    table, rows = book.records, book.records.rows()
    schema = pyarrow.schema([_field(name, table.type_of(name)) for name in table.columns])
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while group := _next_group(rows, len(table.columns)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _field(name: str, column: ColumnType) -> pyarrow.Field:
    kinds = {
        DataType.TEXT: pyarrow.string(),
        DataType.INTEGER: pyarrow.int64(),
        DataType.DECIMAL: pyarrow.decimal128(38, column.scale),
        DataType.DATE: pyarrow.date32(),
        DataType.DATETIME: pyarrow.timestamp("us", "UTC" if column.has_offsets else None),
    }
    return pyarrow.field(name, kinds[column.type], metadata={"unit": column.unit} if column.unit else None)


def _next_group(rows: Iterator[TypedRow], width: int) -> list[TypedRow]:
    group = []
    size = 0
    for row in rows:
        group.append(row)
        size += sum(len(cell) for cell in row.values() if isinstance(cell, str)) + _VALUE_OVERHEAD * width
        if size >= GROUP_BYTES:
            break
    return group
