"""Under each row of a table, further rows may hold more of its fields, each with a label of its own."""

from itertools import groupby, islice

from lxml.etree import XPath
from lxml.html import HtmlElement
from lxml.html.builder import DL

from .cells import headed_tables, own_cells, wide_row_under
from .panels import opens_with_label
from .text import drop, is_hidden, text_of

SAMPLE = 8  # rows in which a table shows that it has any
_ROWS = XPath("tr | tbody/tr")
_IS_MARKED = XPath("self::th[not(.//a)] or (*[self::b or self::strong] and normalize-space(*) = normalize-space())")

Field = list[HtmlElement]  # a cell with a label and its value, or a cell for each


def join_further_rows(root: HtmlElement) -> bool:
    """Makes one wide row of them, where most records have some. Says whether there were any."""
    is_found = False
    for table in headed_tables(root):
        head = next(table.iter("tr"))
        names = {text_of(cell) for cell in own_cells(head)}
        rows = [row for row in _ROWS(table) if row is not head]
        if any(_fields(row, names) for row in islice(rows, SAMPLE)) and not _fields(rows[0], names):
            is_found |= _join(rows, names)
    return is_found


def _join(rows: list[HtmlElement], names: set[str]) -> bool:
    fields = {row: _fields(row, names) for row in rows}
    runs = [list(run) for _, run in groupby(rows, lambda row: bool(fields[row]))]
    pairs = [(own[-1], further) for own, further in zip(runs[::2], runs[1::2], strict=False) if len(own[-1]) > 1]
    if 2 * len(pairs) <= sum(len(row) > 1 for own in runs[::2] for row in own):
        return False
    for record, further in pairs:
        cell = wide_row_under(record)
        if all(is_hidden(row) or is_hidden(next(row.iterancestors())) for row in further):
            next(cell.iterancestors()).set("hidden", "")
        for row in further:
            for field in fields[row]:
                _put(field, cell)
            drop(row)
    return True


def _fields(row: HtmlElement, names: set[str]) -> list[Field]:
    """Empty unless every value has a label. One that repeats a header is for small screens, in a record's own row."""
    cells, fields = own_cells(row), []
    while cells:
        cell = cells.pop(0)
        if not (text := text_of(cell)):
            continue
        if text.replace("：", ":").partition(":")[0].strip() in names:
            return []
        if cells and cells[0].tag == "td" and _is_label(cell, text):
            fields.append([cell, cells.pop(0)])
        elif opens_with_label(text):
            fields.append([cell])
        else:
            return []
    return fields


def _is_label(cell: HtmlElement, text: str) -> bool:
    name = text.rstrip(":： ")
    return opens_with_label(f"{name}: ") and not {":", "："} & set(name) and (name != text or _IS_MARKED(cell))


def _put(field: Field, holder: HtmlElement) -> None:
    is_term = len(field) == 2
    for cell, tag in zip(field, ("dt", "dd") if is_term else ("div",), strict=True):
        cell.attrib.clear()
        cell.tag, cell.tail = tag, None
    holder.append(DL(*field) if is_term else field[0])
