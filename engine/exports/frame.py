"""A table as a pandas DataFrame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.extras import require_extra
from ..base.table import Table

if TYPE_CHECKING:
    import pandas


def to_pandas(table: Table) -> pandas.DataFrame:
    """Every column has the string dtype, and an empty value is missing."""
    require_extra("pandas", "pandas", "to_pandas()")
    import pandas

    cells = [list(map(row.get, table.columns)) for row in table.rows()]
    return pandas.DataFrame(cells, columns=list(table.columns), dtype="string")
