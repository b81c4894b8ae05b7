"""What the parts of a row or a list hold."""

from lxml.html import HtmlElement


def own_cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def first_address(part: HtmlElement) -> str:
    """Of its links, as it is written. Empty where it has none."""
    return next(filter(None, (link.get("href", "") for link in part.iter("a"))), "")
