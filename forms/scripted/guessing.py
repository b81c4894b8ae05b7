"""Which list of a reply holds its records, and what their columns are, where no page has shown them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..html.addresses import absolute
from .data import Flat, Path, at, collections, leaves, name_of, nodes, totals_in
from .formats import link_in, plain, without_markup

NUMBERED_ITEMS = 5  # of an inner list get columns of their own, and the rest share one set

_ROWS = re.compile(r".*(rows|results?|resultset|hits|records|docs|edges|list)")
_CONTENT = re.compile(r".*(items|data|content|entries|nodes|value)")  # a record may have these too
_ASIDE = re.compile(r".*(facet|aggregation|bucket|refine|navigator|suggest|sortfield|sortoption).*|.*filters?|columns")
_NAME_KEYS = ("label", "name", "key", "field", "fieldname", "attribute")
_VALUE_KEYS = ("value", "values", "val", "fieldvalue")


def find_rows(data: Any) -> tuple[Path | None, list[Any]]:
    """The largest list that is neither an envelope around the records nor an aid to narrowing them."""
    lists = [(path, rows) for path, rows in collections(data) if _are_rows(rows, at(data, path))]
    lists = [(path, rows) for path, rows in lists if not (len(rows) <= 3 and all(map(_is_envelope, rows)))]
    main = [(path, rows) for path, rows in lists if not _is_aside(path, rows)]
    empty = next((path for path, node in nodes(data) if node == [] and _names_rows(path)), None)
    if not main and empty is not None:
        return empty, []
    path, rows = max(main or lists, key=lambda found: _bulk(found[1]), default=(None, []))
    totals = totals_in(leaves(data, skip=path))
    is_stated_empty = empty is not None and empty[: len(path or ())] != path and 0 in totals.values()
    return (empty, []) if is_stated_empty and not (path and _names_rows(path)) else (path, rows)


def _bulk(rows: list[Any]) -> int:
    """What every row repeats counts once."""
    return sum(len(text) + 1 for text in set(map(plain, leaves(rows).values())))


def _are_rows(rows: list[Any], node: Any) -> bool:
    """An object of objects is a list only if they are alike, and an object of lists only if they are rows of cells."""
    if isinstance(node, list):
        return all(isinstance(row, dict | list) for row in node)
    is_alike = len(rows) > 1 and len({frozenset(row) for row in rows}) == 1
    return is_alike and all(isinstance(row, dict) or _is_cells(row) for row in node.values())


def _is_cells(row: Any) -> bool:
    return isinstance(row, list) and bool(row) and not isinstance(row[0], dict | list)


def _names_rows(path: Path) -> bool:
    return bool(_ROWS.fullmatch(name_of(path)) or _CONTENT.fullmatch(name_of(path))) and not _is_aside(path, [])


def _is_envelope(item: Any) -> bool:
    """A service that takes several queries at once answers with a list of answers, each with its own count."""
    if not isinstance(item, dict):
        return False
    lists = (name_of([key]) for key, value in item.items() if isinstance(value, list) and _are_rows(value, value))
    own: Flat = {(key,): value for key, value in item.items() if not isinstance(value, dict | list)}
    return any(map(_ROWS.fullmatch, lists)) and bool(totals_in(own))


def _is_aside(path: Path, rows: list[Any]) -> bool:
    is_counted = bool(rows) and all(map(_is_counted_value, rows[:20]))
    return is_counted or any(_ASIDE.fullmatch(name_of([key])) for key in path)


def _is_counted_value(row: Any) -> bool:
    return len(values := leaves(row)) <= 3 and bool(totals_in(values))


def column_names(data: Any, rows: list[Any]) -> list[str]:
    """Rows that are arrays often come with a list of their columns."""
    for path, names in collections(data) if rows and isinstance(rows[0], list) else ():
        if len(names) == len(rows[0]) and re.search("col|field|head", name_of(path)):
            return [plain(at(name, ["title"]) or at(name, ["name"]) or name) for name in names]
    return []


def keyed_fields(row: Any, columns: list[str], url: str) -> dict[str, str]:
    """Named by the keys that lead to them."""
    while isinstance(row, dict) and isinstance(inner := row.get("node") or row.get("_source"), dict):
        row = inner
    if isinstance(row, list):
        row = {columns[at] if at < len(columns) else f"column {at + 1}": value for at, value in enumerate(row)}
    values = defaultdict(list)
    for keys, value in _named_values(row, ()):
        if value not in (None, "") and name_of(keys) != "typename":
            values[".".join(key or "key" for key in keys).lstrip("_")].append(value)
    fields = {}
    for name, items in values.items():
        fields[name] = ", ".join(map(without_markup, items))
        fields[f"{name}_url"] = ((link := link_in(items)) and absolute(url, link)) or ""
    return {name: text for name, text in fields.items() if text}


def _named_values(node: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(node, dict | list):
        yield keys, node
    elif len(keys) < 20:
        for further, child in _children(node):
            yield from _named_values(child, (*keys, *further))


def _children(node: dict[str, Any] | list[Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each with the keys that it adds to its name. Items with one value, such as tags, share a column."""
    if named := node if isinstance(node, dict) else _as_object(node):
        yield from (((key,), child) for key, child in named.items())
        return
    for number, item in enumerate(node, 1):
        if isinstance(item, list):
            yield from (((), value) for value in leaves(item).values())
        elif number == 1 or not isinstance(item, dict) or len(item) == 1:
            yield (), item
        else:
            yield (str(number) if number <= NUMBERED_ITEMS else "more",), item


def _as_object(items: list[Any]) -> dict[str, list[Any]]:
    """A list of names, each with its value, stands for an object. Any other list gives nothing."""
    values: dict[str, list[Any]] = {}
    for item in items:
        parts = {name_of([key]): part for key, part in item.items()} if isinstance(item, dict) else {}
        name = next((parts[key] for key in _NAME_KEYS if parts.get(key) and isinstance(parts[key], str)), None)
        value = next(([parts[key]] for key in _VALUE_KEYS if key in parts), None)
        if name is None or value is None:
            return {}
        values.setdefault(name, []).extend(value)
    return values
