"""The URL parameters by which a result page offers another page size or another order."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from ...model import Offer, Request
from ...parser import Document
from ...words import says
from ...words.markup import named
from .controls import outside, shown_text

_FORMAT = re.compile(r"\.(?:html|csv|tsv|json|xml|rss|atom|xlsx?)$")
_SMALLEST_SIZE = 5
_LARGEST_SIZE = 100_000


def find_offers(
    document: Document, listing: Sequence[HtmlElement] = (), following: Request | None = None
) -> tuple[Offer, ...]:
    """A list's own links may spell its address as the `following` page's does, and not as its form does.

    A page size from there is tried, since one answer shows whether it works. An order that is ignored looks like a cap.
    """
    own = _listed_at(document.url)
    paths = {"sort": {own}, "page-size": {own, _listed_at(following.url) if following else own}}
    offered: dict[tuple[str, str], dict[str, None]] = {}
    current = dict(_pairs(document.url.partition("?")[2]))
    targets: dict[str, str] = {}
    for address, query, element in _choices(document, listing):
        found = [(role, name, value) for name, value in query if (role := _role(name, value, element, current))]
        if found and address not in targets:
            targets[address] = _listed_at(document.resolve(address) or "") if address else own
        for role, name, value in found:
            if targets[address] in paths[role]:
                offered.setdefault((role, name), {})[value] = None
    return tuple(Offer(role, name, tuple(values)) for (role, name), values in offered.items())


def _listed_at(url: str) -> str:
    """A list's feed or download takes the same parameters as the list."""
    return _FORMAT.sub("", url.partition("?")[0])


def _choices(
    document: Document, listing: Sequence[HtmlElement]
) -> Iterator[tuple[str, Sequence[tuple[str, str]], HtmlElement]]:
    """What each link and each option of a menu asks for: a path, and parameters."""
    for element in outside(document.root, listing, "a", "select"):
        if element.tag == "a":
            address, _, query = element.get("href", "").partition("#")[0].partition("?")
            yield address, _pairs(query), element
        else:
            yield from _options(element)


def _options(select: HtmlElement) -> Iterator[tuple[str, Sequence[tuple[str, str]], HtmlElement]]:
    form, name = next(select.iterancestors("form"), None), select.get("name", "")
    is_sent = name and (form is None or form.get("method", "").lower() != "post")
    is_named = named(name, "sort", "page_size", "count")
    for option in select.iter("option"):
        value = option.get("value")
        if value and "?" in value:
            address, _, query = value.partition("?")
            yield address, _pairs(query), option
        elif is_sent and is_named:
            action = "" if form is None else form.get("action", "").partition("#")[0].partition("?")[0]
            yield action, [(name, shown_text(option) if value is None else value)], option
        elif option.getprevious() is not None:
            return


def _pairs(query: str) -> list[tuple[str, str]]:
    """Only those whose name could be an offer's: a page may have hundreds of links."""
    pairs = (pair.partition("=") for pair in query.split("&")) if query else ()
    return [(unquote_plus(name), unquote_plus(value)) for name, _, value in pairs if value and _may_offer(name)]


@lru_cache(maxsize=1024)
def _may_offer(name: str) -> bool:
    return named(unquote_plus(name), "sort", "page_size", "count")


def _role(name: str, value: str, element: HtmlElement, current: dict[str, str]) -> str | None:
    if named(name, "page_size", "count"):
        is_size = value.isdecimal() and len(value) < 7 and _SMALLEST_SIZE <= int(value) <= _LARGEST_SIZE
        is_everything = value.lower() in ("all", "max") or (value in ("0", "-1") and says(shown_text(element), "any"))
        if named(name, "page_size"):
            return "page-size" if is_size or is_everything else None
        # `size=10` may be a shoe's, so a vague name needs a pager or the wording of page sizes.
        return "page-size" if (is_size or is_everything) and _is_about_paging(name, value, element, current) else None
    if name.lower() in ("group", "order", "dir", "direction", "o") and not _is_about_order(value, element):
        return None
    return "sort" if value else None


def _is_about_paging(name: str, value: str, element: HtmlElement, current: dict[str, str]) -> bool:
    text = shown_text(element)
    if name.lower().strip("_@") in ("limit", "rows", "num", "rpp", "take", "hits", "results") or value == "max":
        return True
    if says(text, "page_size", "any"):
        return True
    if value not in text or says(text, "next", "previous"):
        return (says(text, "next", "previous") or text.isdecimal()) and current.get(name, value) == value
    around = (node for node in element.iterancestors() if len(shown_text(node)) > 3 * len(text) + 12)
    return says(shown_text(next(around, element))[:200], "page_size", "shown", "counted")


def _is_about_order(value: str, element: HtmlElement) -> bool:
    if value.lower().endswith(("asc", "desc")) or says(shown_text(element), "sort", "sorted", "field", "date"):
        return True
    holders = list(islice(element.iterancestors(), 2))
    return any(holder.tag == "th" or says(shown_text(holder)[:100], "sort") for holder in holders)
