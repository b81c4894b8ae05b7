"""What the parts of a row or a list hold."""

from lxml.etree import XPath
from lxml.html import HtmlElement

headed_tables = XPath("//table[descendant::tr[1][th[2]]]")


def own_cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def first_address(part: HtmlElement) -> str:
    """Of its links, as it is written. Empty where it has none."""
    return next(filter(None, (link.get("href", "") for link in part.iter("a"))), "")


def wide_row_under(row: HtmlElement) -> HtmlElement:
    """Adds one, and gives its cell."""
    below, cell = row.makeelement("tr"), row.makeelement("td", colspan=str(len(row)))
    below.append(cell)
    row.addnext(below)
    return cell
