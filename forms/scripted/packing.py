"""Parameters that a script packs into one text: as JSON, base64 or a query string, or within a query of its own."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from .data import CURSOR, Path, decoded, name_of

# As in {pageIndex:2}, <start>20</start> or LIMIT 10.
_PAGING_NUMBER = re.compile(
    r"""(?i)\b(\w{0,20}(?:page|size|limit|offset|start|from|rows|first|skip)\w{0,20})"""
    r"""(?:["']? ?[:=>] ?["']?|(?<=limit) |(?<=offset) )(\d{1,9})\b(?![-./:])"""
)
_QUERY_STRING = re.compile(r"(?:[\w.%\[\]-]+=[^\s&=]*(?:&|$)){2,}")
_LONGEST = 20_000  # characters; a longer text is a page's state

Pack = Callable[[Any], str]


class Packing(NamedTuple):
    text: str
    pack: Pack  # makes such a text of other parts


def unpacked(node: Any, packings: dict[Path, Packing], path: Path = ()) -> Any:
    """With its parts in the place of each packed text. Adds those to `packings`, the innermost first."""
    if isinstance(node, dict):
        return {key: unpacked(child, packings, (*path, key)) for key, child in node.items()}
    if isinstance(node, list):
        return [unpacked(child, packings, (*path, key)) for key, child in enumerate(node)]
    if not isinstance(node, str):
        return node
    pack: Pack = as_json
    is_parameter = len(path) == 2 and path[0] != "json"
    if is_parameter and (data := decoded(node)):
        parts = data
    elif len(node) < _LONGEST and not CURSOR.search(name_of(path)) and (found := _with_paging(node)):
        parts, pack = found
    else:
        return node
    parts = parts if pack is _joined else unpacked(parts, packings, path)
    packings[path] = Packing(node, pack)
    return parts


def as_json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _with_paging(text: str) -> tuple[Any, Pack] | None:
    """Any other text stays whole, since it may be a token or a cursor, and a pattern can put a value into it."""
    with suppress(ValueError):
        is_object = text.startswith(("ey", "JTdC"))  # the base64 of { and of %7B
        if is_object and (inner := _with_paging(b64decode(text, validate=True).decode())):
            return inner[0], lambda parts: b64encode(inner[1](parts).encode()).decode()
    if text.startswith("%7B") and (inner := _with_paging(unquote(text))):
        return inner[0], lambda parts: quote(inner[1](parts), safe="")
    if not _PAGING_NUMBER.search(text):
        return None
    if data := decoded(text):
        return data, as_json
    if _QUERY_STRING.fullmatch(text) and len(named := dict(parse_qsl(text, True))) == text.count("="):
        return named, lambda parts: urlencode({name: as_json(part) for name, part in parts.items()}, quote_via=quote)
    return dict(_pieces(text)), _joined


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    at = 0
    for place, found in enumerate(_PAGING_NUMBER.finditer(text)):
        yield str(place), text[at : found.start(2)]
        yield f"{found[1]} {place}", found[2]
        at = found.end(2)
    yield "", text[at:]


def _joined(pieces: dict[str, Any]) -> str:
    return "".join(map(str, pieces.values()))
