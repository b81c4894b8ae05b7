"""A narrow table may save room by setting its records side by side."""

from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from .addresses import address_stem
from .cells import first_address, own_cells
from .text import squeezed

FEWEST_COLUMNS, MOST_COLUMNS = 4, 24
TITLE_ROWS = 2  # of one cell, that may stand above the header
_IS_LAYOUT = XPath("boolean(.//*[@rowspan > 1] | .//select | .//input[not(@type) or @type = 'text'])")


def unfold_abreast(root: HtmlElement) -> bool:
    """Gives each such record a row of its own. Says whether there were any."""
    is_found = False
    for table in root.iter("table"):
        first = next((row for row in islice(table.iter("tr"), TITLE_ROWS + 1) if len(row) > 1), None)
        if first is None or not FEWEST_COLUMNS <= len(first) <= MOST_COLUMNS or table.find(".//table") is not None:
            continue
        named = _named_width(first)
        if not (width := named or _linked_width(first)) or _IS_LAYOUT(table):
            continue
        rows = table.xpath("(tr | */tr)[*[2]]")
        is_borne_out = (len(rows) > 1 and not _named_width(rows[1])) if named else _link_alike(rows, width)
        if is_borne_out:
            is_found = True
            for row in rows:
                _split(row, width, is_header=bool(named) and row is first)
    return is_found


def _named_width(header: HtmlElement) -> int:
    """After how many cells its names come round again, with a blank cell between the rounds or none; else 0."""
    names = [squeezed(cell.text_content()) for cell in _cells(header)]
    if not names or not names[0] or names[0] not in names[2:] or any(name[:1].isdigit() for name in names):
        return 0
    width = names.index(names[0], 2)
    rounds = {tuple(filter(None, names[start : start + width])) for start in range(0, len(names), width)}
    return width if len(rounds) == 1 and len(set(named := rounds.pop())) == len(named) > 1 else 0


def _linked_width(row: HtmlElement) -> int:
    """The same without a header: of cells that link to like pages, and values beside them."""
    makes = list(map(_make_of, cells := _cells(row)))
    widths = (width for width in range(2, len(makes) // 2 + 1) if not len(makes) % width)
    first = cells[: next((width for width in widths if makes[width:] == makes[:-width]), 0)]
    unlinked = [cell.text_content() for cell in first if not first_address(cell)]
    is_record = len(unlinked) == len(first) - 1 and any(map(str.isalnum, "".join(unlinked)))
    return len(first) if is_record and row.find("th") is None else 0


def _make_of(cell: HtmlElement) -> tuple[str, bool]:
    return address_stem(first_address(cell)), cell.text_content().strip()[:1].isdigit()


def _link_alike(rows: list[HtmlElement], width: int) -> bool:
    """Each to a page of its own, where the two parties to a case or a match would come up again."""
    addresses = [address for row in rows for cell in _cells(row) if (address := first_address(cell))]
    return len(set(addresses)) == len(addresses) and all(_linked_width(row) == width for row in rows[:-1])


def _cells(row: HtmlElement) -> list[HtmlElement]:
    """Empty where one reaches across columns."""
    cells = own_cells(row)
    return [] if any(cell.get("colspan", "1") != "1" for cell in cells) else cells


def _split(row: HtmlElement, width: int, *, is_header: bool) -> None:
    cells = _cells(row)
    for start in reversed(range(width, len(cells), width)):
        own = row.makeelement("tr", row.attrib)
        own.extend(cells[start : start + width])
        if squeezed(own.text_content()) and not is_header:
            row.addnext(own)
