"""JSON data, and the paths that lead into it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from w3lib.encoding import html_to_unicode

from ..model import Page
from .formats import plain
from .notations import literal_as_json, xml_data

Path = tuple[str | int, ...]
Flat = dict[Path, Any]

MAX_DEPTH = 40
EACH = "*"  # in a path: every item of a list
CURSOR = re.compile(r"next|cursor|after|scroll|bookmark|continu|marker|token|last|since|(max|min|from)id")
# What is left of an emoji in a text that was cut short. It could not be stored.
_HALF_CHARACTER = re.compile(r"\\ud[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w)\\ud[c-f]\w\w", re.IGNORECASE)
_TOTAL = re.compile(r"total|count$|hits$|found$|filtered$|matches$|^records$|^n(um|b)(results|rows|records)")
_NOT_TOTAL = re.compile(r"page|size|time|facet|shard")
_PADDING = re.compile(r"\s*(?:\)\]\}',?|(?:while\(1\)|for ?\(;;\));|(?:/\*\*/)?[\w$.&=' ]{0,200}[(=](?=\s*[\[{]))")


def text_in(page: Page) -> str:
    return html_to_unicode(page.content_type, page.body)[1]


def data_in(page: Page) -> Any:
    """The object or array that a reply holds, bare, padded as JSONP or written as XML; None if it holds neither."""
    text = text_in(page)
    if padding := _PADDING.match(text):
        text = text[padding.end() :].rstrip().removesuffix(";").removesuffix(")")
    # Some services wrap their answer in a string: "[...]", or {"d": "[...]"}.
    if text.startswith(('"{', '"[')):
        text = at(decoded(f"[{text}]"), [0]) or ""
    if (data := decoded(text)) is None:
        data = decoded(literal_as_json(text)) if _opens_data(text) else xml_data(text, page.content_type)
    return {key: decoded(value) or value for key, value in data.items()} if isinstance(data, dict) else data


def _opens_data(text: str) -> bool:
    return text.lstrip()[:1] in ("{", "[")


def decoded(text: object) -> Any:
    if not isinstance(text, str) or not _opens_data(text):
        return None
    try:
        return json.loads(_HALF_CHARACTER.sub(r"\\ufffd", text), strict=False)
    except (ValueError, RecursionError):
        return None


def at(data: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        is_item = isinstance(data, list) and isinstance(key, int) and -len(data) <= key < len(data)
        data = data[key] if is_item else data.get(key) if isinstance(data, dict) else None
    return data


def nodes(data: Any, path: Path = (), skip: Path | None = None) -> Iterator[tuple[Path, Any]]:
    if path != skip and len(path) <= MAX_DEPTH:
        yield path, data
        children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
        for key, child in children:
            yield from nodes(child, (*path, key), skip)


def leaves(data: Any, skip: Path | None = None) -> Flat:
    return {path: value for path, value in nodes(data, skip=skip) if not isinstance(value, dict | list)}


def fields_of(row: Any) -> Flat:
    """A row's values that are not empty. An inner list gives one value under EACH, and its first few items too."""
    fields: Flat = {}
    for path, value in leaves(row).items():
        if value is None or value == "":
            continue
        general = (*path[:1], *(EACH if isinstance(key, int) else key for key in path[1:]))
        if general != path:
            fields.setdefault(general, []).append(value)
        if all(not isinstance(key, int) or key < 3 for key in path[1:]):
            fields[path] = value
    return fields


def rows_at(data: Any, path: Sequence[str | int]) -> list[Any] | None:
    rows = at(data, path)
    if isinstance(rows, dict):
        return [{"": key, **row} if isinstance(row, dict) else {"": key, "value": row} for key, row in rows.items()]
    return rows if isinstance(rows, list) else None


def collections(data: Any) -> Iterator[tuple[Path, list[Any]]]:
    """Whatever could be a list of rows: arrays, and objects whose values are all of one kind."""
    for path, node in nodes(data):
        is_keyed = isinstance(node, dict) and len({type(value) for value in node.values()}) == 1
        if node and (isinstance(node, list) or is_keyed) and not _is_in_later_row(data, path):
            yield path, rows_at(data, path) or []


def _is_in_later_row(data: Any, path: Path) -> bool:
    """The first few rows stand for all. The items of a mixed list are no rows."""
    holders = (at(data, path[:depth]) for depth, key in enumerate(path) if isinstance(key, int) and key > 2)
    return any(len(set(map(type, holder[:4]))) == 1 for holder in holders)


def name_of(path: Sequence[str | int]) -> str:
    """The last key, in the form that names are compared in."""
    return re.sub(r"[^a-z]", "", next((key for key in reversed(path) if isinstance(key, str)), "").lower())


def is_in_list(path: Path) -> bool:
    return any(isinstance(key, int) for key in path)


def whole(value: Any) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,15}", text := plain(value)) else None


def totals_in(around: Flat) -> dict[Path, int]:
    """The numbers that are named like the count of a query's records."""
    named = {path: name_of(path[:-1] if path[-1:] == ("value",) else path) for path in around}
    counts = (path for path, name in named.items() if _TOTAL.search(name) and not _NOT_TOTAL.search(name))
    unlisted = (path for path in counts if not is_in_list(path))
    return {path: number for path in unlisted if (number := whole(around[path])) is not None}
