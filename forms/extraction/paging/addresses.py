"""What a link's address says about paging."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from ...model import Request
from ...words.markup import named

_NUMERIC_PARAMETER = re.compile(r"[?&]([^=&#]+)=(\d{1,8})(?=[&#]|$)")
_PAGE_IN_PATH = re.compile(r"(?:page|pagina|seite|/p|index|list)[-_/=]?(\d{1,6})(?:\.\w+|/)?(?=[?#]|$)", re.IGNORECASE)
PAGER_CAPTIONS = 4  # first, previous, next and last. More belong to a menu of numbered pages
_PATH = "page"  # stands in for the name of a page number that is part of the path


def _numbers_in(url: str) -> dict[str, int]:
    in_path = _PAGE_IN_PATH.search(url.partition("?")[0])
    numbers = {unquote(name): int(value) for name, value in _NUMERIC_PARAMETER.findall(url)}
    return numbers | {_PATH: int(in_path[1])} if in_path else numbers


def advance(here: str, there: str) -> int | None:
    """By how many pages or rows one address is ahead of another, where that can be told."""
    start, end = _numbers_in(here), _numbers_in(there)
    steps = [
        value - start.get(name, int(not named(name, "first_row"))) for name, value in end.items() if _is_position(name)
    ]
    return max(steps, key=abs, default=None)


def positions_in(url: str) -> set[str]:
    """The names under which an address says where in a list it is."""
    return set(filter(_is_position, _numbers_in(url)))


def page_after(request: Request, number: int, size: int, second: Request | None) -> Request | None:
    """For the `number`th page of a list, if its pager is lost. A full page has `size` rows.

    A first page may not say where it is. Then the request for another list's `second` page shows how to.
    """

    def advanced(match: re.Match[str]) -> str:
        name, value = unquote(match[1]), int(match[2])
        if not _is_position(name):
            return match[0]
        stride = (value // (number - 1) if number > 1 else size) if named(name, "first_row") else 1
        return f"{match[0][0]}{match[1]}={value + stride}"

    url = _NUMERIC_PARAMETER.sub(advanced, request.url)
    if url == request.url and (in_path := _PAGE_IN_PATH.search(url.partition("?")[0])):
        url = f"{url[: in_path.start(1)]}{int(in_path[1]) + 1}{url[in_path.end(1) :]}"
    body = request.body and _NUMERIC_PARAMETER.sub(advanced, f"&{request.body.decode('latin-1')}")[1:].encode("latin-1")
    if (url, body) != (request.url, request.body):
        return replace(request, url=url, body=body)
    if number > 1 or not second or {request.method, second.method} != {"GET"}:
        return None
    pairs = [f"{name}={value}" for name, value in _NUMERIC_PARAMETER.findall(second.url) if _is_position(unquote(name))]
    return replace(request, url=f"{url}{'&' if '?' in url else '?'}{'&'.join(pairs)}") if pairs else None


def stepping_links(
    here: str, texts: Mapping[HtmlElement, str], page: int | None, elements: int
) -> Iterator[tuple[HtmlElement, str]]:
    """Links that differ from this page by one step of one number, whatever they say, each with that sign's name.

    `elements` hold the records.
    """
    start = _numbers_in(here)
    links = {link: _numbers_in(link.get("href", "")) for link in texts if link.tag == "a"}
    worded = {texts[link] for link in links if _PATH in links[link] and not any(map(str.isdigit, texts[link]))}
    for link, numbers in links.items():
        if _PATH in numbers and (len(worded) > PAGER_CAPTIONS or _leaves_list(here, link.get("href", ""))):
            continue
        changed = [(name, value) for name, value in numbers.items() if start.get(name) != value]
        for name, value in changed:
            if named(name, "first_row") and _is_position(name):
                step = value - start.get(name, value % 5 == 1)  # rows may be counted from 1
                if elements and step > 1 and elements % step == 0 and page is not None:
                    yield link, "next row number"
            elif _is_position(name):
                if value == start.get(name, page or 1) + 1:
                    yield link, "next page number of a known list" if page and elements else "next page number"
            elif value == (page or 1) + 1 and start.get(name, page) == page and _only_counts_pages(name, value, links):
                is_only_change = page and elements and len(changed) == 1
                yield link, "next of some number, and no other change" if is_only_change else "next of some number"


def _leaves_list(here: str, href: str) -> bool:
    """A site may number its ordinary pages too, but those neither lie under the list's path nor carry its search."""
    start, end = urlsplit(here), urlsplit(href)
    if end.query or not _PAGE_IN_PATH.search(end.path):
        return False
    stem = re.sub(r"\.\w+$", "", _PAGE_IN_PATH.sub("", start.path)).rstrip("/")
    return end.path.startswith("/") and not end.path.startswith(stem)


def _is_position(name: str) -> bool:
    return named(name, "page") and not named(name, "page_size")


def _only_counts_pages(name: str, value: int, links: Mapping[HtmlElement, dict[str, int]]) -> bool:
    """A number with an unknown name is no page if it is an identifier, or if other links lead to later ones."""
    others = {numbers[name] for numbers in links.values() if name in numbers} - {value}
    return others <= ({1, value - 2, value - 1} if value > 2 else set()) and not named(name, "identifier", "sort")
