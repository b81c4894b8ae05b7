"""The addresses in a list of sites: one on each line, or a column of a table."""

import re
from itertools import dropwhile

from .source import Row, Unreadable, quoted, row_of

_HEADERS = frozenset("url urls address addresses link links 网址 網址 地址 链接".split())
_ADDRESS = re.compile(
    r"""[<"']?(\w+:/|(localhost|\[[\w:]+\]|[\w-]+(\.[\w-]+)*\.([^\W\d]{2,}|\d+\.\d+\.\d+))([:/?]|[>"']?$))"""
)


def line_rows(text: str) -> list[Row]:
    """Without list marks, and without the remarks that follow a # after white space."""
    lines = (re.sub(r"^\s*([-*•]|\d+[.)])\s+|(^|\s)#.*|^```.*", "", line) for line in text.split("\n"))
    return [row for number, line in enumerate(lines, 1) if (row := row_of(number, [line])).cells]


def header(rows: list[Row]) -> int | None:
    return next((index for index, row in enumerate(_above(rows)) if _headed(row) is not None), None)


def addresses(rows: list[Row]) -> list[tuple[str, str]]:
    """Each with its place. Titles may stand above them, and nothing else among them."""
    start = header(rows)
    heads = _above(rows) if start is None else rows[: start + 1]
    if not (listed := [row for row in rows[len(heads) :] if all(row.cells != head.cells for head in heads)]):
        return []
    column = _sole_column(listed) if start is None else _headed(rows[start])
    width = len((listed[0] if start is None else rows[start]).cells)
    for row in listed:
        cell = row.cell(column)
        if len(row.cells) > width == (column or 0) + 1:
            raise Unreadable(f"{row.place}: more cells than above; put an address that holds a comma in quotes")
        if not _ADDRESS.match(cell) or re.search(r"[\s,;]https?://", cell):
            raise Unreadable(f"{row.place}: {quoted(cell)} is not one address; mend it, or put # and a space before it")
    return [(row.place, row.cell(column)) for row in listed]


def _above(rows: list[Row]) -> list[Row]:
    below = dropwhile(lambda row: not any(_ADDRESS.match(cell) or "://" in cell for cell in row.cells), rows)
    return rows[: len(rows) - len(list(below))]


def _headed(row: Row) -> int | None:
    return next((column for column, cell in enumerate(row.cells) if cell.lower() in _HEADERS), None)


def _sole_column(rows: list[Row]) -> int:
    columns = {column for row in rows for column, cell in enumerate(row.cells) if "://" in cell} or {
        column for row in rows for column, cell in enumerate(row.cells) if _ADDRESS.match(cell)
    }
    if len(columns) > 1:
        raise Unreadable(f"{rows[0].place}: several columns hold addresses; head the one to use 'url'")
    return columns.pop()
