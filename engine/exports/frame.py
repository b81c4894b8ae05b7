"""A table as a pandas DataFrame."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING

from ...forms.datatypes import ColumnType, DataType
from ..base.extras import require_extra
from ..base.table import Table
from .typed import Cell, TypedTable, as_text

if TYPE_CHECKING:
    import pandas

_DTYPES = {DataType.TEXT: "string", DataType.INTEGER: "Int64", DataType.DECIMAL: "Float64"}


def to_pandas(table: Table | TypedTable) -> pandas.DataFrame:
    """An empty value is missing."""
    require_extra("pandas", "pandas", "to_pandas()")
    import pandas

    typed = as_text(table)
    cells: dict[str, list[Cell | float | None]] = {name: [] for name in typed.columns}
    for row in typed.rows():
        for name, column in cells.items():
            column.append(float(cell) if isinstance(cell := row.get(name), Decimal) else cell)
    return pandas.DataFrame({name: pandas.Series(cells[name], dtype=_dtype(typed.type_of(name))) for name in cells})


def _dtype(column: ColumnType) -> str:
    return _DTYPES.get(column.type) or ("datetime64[us, UTC]" if column.has_offsets else "datetime64[us]")
