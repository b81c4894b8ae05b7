"""What a link's address says about paging."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl

from ...words.markup import named

_PAGE_IN_PATH = re.compile(r"(?:page|pagina|seite|/p|index|list)[-_/=]?(\d{1,6})(?:\.\w+|/)?$", re.IGNORECASE)
_OFFSET_NAMES = ("start", "from", "skip", "offset", "first", "begin")


def parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(url.partition("#")[0].partition("?")[2], keep_blank_values=True))


def position(url: str) -> tuple[str, int] | None:
    """The parameter that numbers the page or its first row, and its value. A number in the path has no name."""
    for name, value in parameters(url).items():
        if value.isdecimal() and len(value) < 9 and named(name, "page") and not named(name, "page_size"):
            return name, int(value)
    in_path = _PAGE_IN_PATH.search(url.partition("#")[0].partition("?")[0])
    return ("", int(in_path[1])) if in_path else None


def advance(here: str, there: str) -> int | None:
    """By how many pages or rows one address is ahead of another, where that can be told."""
    start, end = position(here), position(there)
    if end is None or (start and start[0] != end[0]):
        return None
    if start:
        return end[1] - start[1]
    return end[1] if any(name in end[0].lower() for name in _OFFSET_NAMES) else end[1] - 1
