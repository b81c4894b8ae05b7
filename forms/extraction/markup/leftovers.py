"""What stands among the records of a list and is in none of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lxml.html import HtmlElement

from .elements import is_shown


@dataclass(frozen=True)
class Leftover:
    element: HtmlElement
    above: int  # the index of the record before it; -1 before the first
    is_between: bool


def leftovers(rows: Sequence[list[HtmlElement]], taken: Collection[HtmlElement]) -> list[Leftover]:
    """The outermost elements that hold nothing `taken`, within the smallest element that holds all the rows."""
    parents = {parent for row in rows for element in row[:1] if (parent := element.getparent()) is not None}
    if not parents or (len(parents) == 1 < len(rows) and len(next(iter(parents))) == sum(map(len, rows))):
        return []
    region = _region(parents)
    holders = {holder for element in taken for holder in element.iterancestors()}
    index = {element: number for number, row in enumerate(rows) for element in row}
    found, above = [], -1
    for element in _outermost(region, holders.difference(taken)):
        if element in taken:
            above = index.get(element, above)
        elif is_shown(element) and element.text_content().strip():
            found.append(Leftover(element, above, 0 <= above < len(rows) - 1))
    return found


def _region(parents: set[HtmlElement]) -> HtmlElement:
    first, *others = ([parent, *parent.iterancestors()] for parent in parents)
    shared = set(first).intersection(*others)
    region = next(element for element in first if element in shared)
    # A lone record in a cell of a grid has its fellows in the other cells.
    outer = region.getparent()
    if len(region) == 1 and outer is not None and region.get("class"):
        return outer if all(cell.get("class") == region.get("class") for cell in outer.iterchildren("*")) else region
    return region


def _outermost(region: HtmlElement, holders: set[HtmlElement]) -> Iterator[HtmlElement]:
    pending = list(reversed(region))
    while pending:
        element = pending.pop()
        if element in holders:
            pending += reversed(element)
        else:
            yield element
