"""Rows as aligned lines of text, where a Chinese character takes two cells."""

from __future__ import annotations

import shutil
from collections.abc import Mapping, Sequence
from unicodedata import category, east_asian_width

from ..base.terminal import plain

GAP = "  "
NARROWEST, WIDEST = 12, 60  # a column is cut to no less, and to no more


def width_of(text: str) -> int:
    return sum(0 if category(char) in ("Mn", "Me", "Cf") else 1 + (east_asian_width(char) in "WF") for char in text)


def clipped(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    text = text[: 2 * width]
    while width_of(text) >= width:
        text = text[:-1]
    return f"{text}…"


def table_lines(rows: Sequence[Mapping[str, str]], width: int | None = None) -> list[str]:
    """Provenance is left out. Links, and columns that do not fit, are only named."""
    names = list(dict.fromkeys(name for row in rows for name in row if not name.startswith("_")))
    if not names:
        return []
    shown = [name for name in names if not name.endswith("_url")] or names
    columns = [[plain(name), *(plain(row.get(name, "")) for row in rows)] for name in shown]
    widths = _fitted([max(map(width_of, cells)) for cells in columns], width or shutil.get_terminal_size().columns - 4)
    lines = [GAP.join(map(_padded, cells, widths)).rstrip() for cells in zip(*columns, strict=True)]
    lines.insert(1, GAP.join("-" * size for size in widths))
    others = [name for name in names if name not in shown[: len(widths)]]
    return lines + [plain(f"(also: {', '.join(others)})")] * bool(others)


def _padded(text: str, width: int) -> str:
    text = clipped(text, width)
    return text + " " * (width - width_of(text))


def _fitted(wanted: list[int], room: int) -> list[int]:
    """The widths of the leading columns that fit."""

    def total(widths: list[int]) -> int:
        return sum(widths) + len(GAP) * (len(widths) - 1)

    while len(wanted) > 1 and total([min(size, NARROWEST) for size in wanted]) > room:
        wanted = wanted[:-1]
    cuts = ([min(size, limit) for size in wanted] for limit in range(WIDEST, 0, -1))
    return next((widths for widths in cuts if total(widths) <= room), [1])
