"""Rows as aligned lines of text, where a Chinese character takes two cells."""

import shutil
from collections.abc import Mapping, Sequence

from rich.cells import cell_len, set_cell_size

from ..base.terminal import plain

GAP = "  "
NARROWEST, WIDEST = 12, 60  # a column is cut to no less, and to no more


def clipped(text: str, width: int) -> str:
    return text if cell_len(text) <= width else f"{set_cell_size(text, width - 1).rstrip()}…"


def table_lines(rows: Sequence[Mapping[str, str]], width: int | None = None) -> list[str]:
    """Provenance is left out. Links, and columns that do not fit, are only named."""
    names = list(dict.fromkeys(name for row in rows for name in row if not name.startswith("_")))
    if not names:
        return []
    shown = [name for name in names if not name.endswith("_url")] or names
    columns = [[plain(name), *(plain(row.get(name, "")) for row in rows)] for name in shown]
    widths = _fitted([max(map(cell_len, cells)) for cells in columns], width or shutil.get_terminal_size().columns - 4)
    lines = [
        GAP.join(map(set_cell_size, map(clipped, cells, widths), widths)).rstrip()
        for cells in zip(*columns, strict=True)
    ]
    lines.insert(1, GAP.join("-" * size for size in widths))
    others = [name for name in names if name not in shown[: len(widths)]]
    return lines + [plain(f"(also: {', '.join(others)})")] * bool(others)


def _fitted(wanted: list[int], room: int) -> list[int]:
    """The widths of the leading columns that fit."""

    def total(widths: list[int]) -> int:
        return sum(widths) + len(GAP) * (len(widths) - 1)

    while len(wanted) > 1 and total([min(size, NARROWEST) for size in wanted]) > room:
        wanted = wanted[:-1]
    cuts = ([min(size, limit) for size in wanted] for limit in range(WIDEST, 0, -1))
    return next((widths for widths in cuts if total(widths) <= room), [1])
