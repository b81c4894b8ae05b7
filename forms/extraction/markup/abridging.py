"""A very long list teaches no more than a sample of it does, so learning is shown a copy with most rows left out."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from ...parser import Document

LONG = 2000  # elements side by side
STRETCHES = 8  # spread over the list, since a sorted column may not vary at its head
STRETCH = 60  # elements; a record may take two to six of them, and is then not torn apart
_LONG_LISTS = XPath(f"//*[*[{LONG + 1}]][not(self::select or self::optgroup)]")


def abridged(document: Document) -> Document:
    """The document itself, unless it has such a list."""
    lists = {one: list(one) for one in _LONG_LISTS(document.root)} if document.tags > LONG else {}
    if not lists:
        return document
    for holder, children in lists.items():  # for the moment: a copy of the whole page would double its memory
        holder[:] = _sample(children)
    twin = document.copy()
    for holder, children in lists.items():
        holder[:] = children
    return twin


def _sample(children: list[HtmlElement]) -> list[HtmlElement]:
    last = (len(children) // STRETCH - 1) * STRETCH
    starts = [last * number // (STRETCHES - 1) // STRETCH * STRETCH for number in range(STRETCHES - 1)]
    return [child for start in starts for child in children[start : start + STRETCH]] + children[last:]
