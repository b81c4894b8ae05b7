"""A record's own table may set each row of values under a row of their labels."""

from itertools import islice

from lxml.html import HtmlElement

from .cells import own_cells
from .text import drop, squeezed

MOST_ROWS = 24


def pair_label_rows(root: HtmlElement) -> bool:
    """Puts each such label beside its value, in a row of their own. Says whether there were any."""
    is_found = False
    for table in list(root.iter("table")):
        rows = list(islice(table.iter("tr"), MOST_ROWS + 1))
        if _take_turns(rows):
            is_found = True
            for labels, values in zip(rows[::2], rows[1::2], strict=True):
                _pair(labels, values)
    return is_found


def _take_turns(rows: list[HtmlElement]) -> bool:
    """No label comes again, as a list's header may."""
    if not 4 <= len(rows) <= MOST_ROWS or len(rows) % 2 or rows[2].find("td") is not None:
        return False
    cells = list(map(own_cells, rows))
    are_paired = all(len(labels) == len(values) for labels, values in zip(cells[::2], cells[1::2], strict=True))
    are_marked = all(cell.tag == ("td" if at % 2 else "th") for at, row in enumerate(cells) for cell in row)
    if not (are_paired and are_marked and len(cells[0]) > 1):
        return False
    labels = [label for row in cells[::2] for cell in row if (label := squeezed(cell.text_content()))]
    return len(set(labels)) == len(labels)


def _pair(labels: HtmlElement, values: HtmlElement) -> None:
    for label, value in zip(own_cells(labels), own_cells(values), strict=True):
        row = values.makeelement("tr")
        for cell in (label, value):
            cell.attrib.pop("colspan", None)
            row.append(cell)
        values.addprevious(row)
    drop(labels)
    drop(values)
