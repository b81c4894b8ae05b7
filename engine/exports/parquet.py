"""Parquet with text columns, written a row group at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ..base.table import Row

GROUP_BYTES = 12_000_000  # about what one row group's Python objects may take
_VALUE_OVERHEAD = 100


def write(columns: Sequence[str], rows: Iterator[Row], path: Path) -> None:
    schema = pyarrow.schema([(name, pyarrow.string()) for name in columns])
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while group := _next_group(rows, len(columns)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _next_group(rows: Iterator[Row], width: int) -> list[Row]:
    group = []
    size = 0
    for row in rows:
        group.append(row)
        size += sum(map(len, row.values())) + _VALUE_OVERHEAD * width
        if size >= GROUP_BYTES:
            break
    return group
