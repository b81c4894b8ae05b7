"""Rows of numbered pages, and the link in them that follows the current page."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from lxml.html import HtmlElement

from ...words.markup import named
from .controls import classes_of, is_within, page_number, shown_text

_ELLIPSES = ("...", "…")
_SPAN = re.compile(r"\[?(\d{1,7}) ?[-–] ?(\d{1,7})\]?")


def following_numbers(
    texts: Mapping[HtmlElement, str], page: int | None, rows: int
) -> Iterator[tuple[HtmlElement, bool]]:
    """`texts` is what each link and button shows. Yields candidates, and whether each is in a pager."""
    numbers = {element: number for element, text in texts.items() if (number := _number(text, rows)) is not None}
    for row, links in _rows(numbers).items():
        linked = {numbers[link]: link for link in reversed(links)}
        plain = _plain_numbers(row, set(links))
        current = _current(linked, plain, page)
        if current is None or is_within(row, "slides") or _is_calendar(row, linked):
            continue
        link = linked.get(current + 1)
        if link is None and current >= max(linked):
            link = _ellipsis_after(row, links[-1], texts)
        is_pager = is_within(row, "pager", depth=2)
        is_run = is_pager or len(linked.keys() | plain) > 2 or current in plain or page is not None
        if link is not None and is_run:
            yield link, is_pager


def _number(text: str, rows: int = 0) -> int | None:
    """The page that a link stands for: "3", or "21-30". A last "31-37" is short of this page's `rows`."""
    if len(text) > 15 or not any(map(str.isdecimal, text)):
        return None
    if span := _SPAN.fullmatch(text):
        first, size = int(span[1]), max(int(span[2]) - int(span[1]) + 1, rows)
        return (first - 1) // size + 1 if size > 1 and (first - 1) % size == 0 else None
    return page_number(text)


def _rows(numbers: Mapping[HtmlElement, int]) -> dict[HtmlElement, list[HtmlElement]]:
    """Numbered links by the nearest element that holds more than one of them does."""
    rows: dict[HtmlElement, list[HtmlElement]] = {}
    for link in numbers:
        own = shown_text(link)
        wider = (node for node in islice(link.iterancestors(), 4) if len(node) > 1 or shown_text(node) != own)
        if (row := next(wider, None)) is not None:
            rows.setdefault(row, []).append(link)
    return rows


def _plain_numbers(row: HtmlElement, links: set[HtmlElement]) -> set[int]:
    texts = [row.text]
    for child in islice(row, 200):
        texts.append(child.tail)
        if isinstance(child.tag, str) and links.isdisjoint(child.iter("a", "input", "button", "span", "li")):
            texts.append(shown_text(child)[:30])
    words = (word for text in texts if text for word in (text.strip(), *text.split()[:4]))
    return {number for word in words if (number := _number(word)) is not None}


def _current(linked: Mapping[int, HtmlElement], plain: set[int], page: int | None) -> int | None:
    marked = [number for number, link in linked.items() if _is_current(link)]
    marked = marked or [number for number, link in linked.items() if _is_switched_off(link)]
    unlinked = [number for number in plain - linked.keys() if number - 1 in linked or number + 1 in linked]
    if page is not None and (page in marked + unlinked or not marked + unlinked):
        return page
    if len(marked) == 1:
        return marked[0]
    if unlinked:
        return min(unlinked, key=lambda number: (number + 1 not in linked, number))
    return 1 if min(linked) == 2 and 3 in linked else None


def _is_current(link: HtmlElement) -> bool:
    parent = link.getparent()
    nodes = (link,) if parent is None or len(parent) > 1 else (link, parent)
    return any(node.get("aria-current") or named(classes_of(node), "current") for node in nodes)


def _is_switched_off(link: HtmlElement) -> bool:
    return "disabled" in link.attrib or (link.tag == "a" and not {"href", "onclick"} & set(link.keys()))


def _is_calendar(row: HtmlElement, linked: Mapping[int, HtmlElement]) -> bool:
    if min(linked) > 1800 and max(linked) < 2100 and not is_within(row, "pager"):
        return True
    return row.tag == "tr" and len(row) == 7 and sum(len(other) == 7 for other in row.xpath("../tr")) > 3


def _ellipsis_after(row: HtmlElement, last: HtmlElement, texts: Mapping[HtmlElement, str]) -> HtmlElement | None:
    """The "..." that opens the next block of numbers."""
    links = [element for element in row.iter("a", "button", "input") if element in texts]
    later = links[links.index(last) + 1 :] if last in links else []
    return next((link for link in later if texts[link] in _ELLIPSES), None)
