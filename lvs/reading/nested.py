"""Label-value sets written as JSON or TOML."""

import json
import tomllib
from collections.abc import Iterator
from typing import Any

from .layouts import Pair, column_of
from .source import Unreadable, clean, quoted, weight_of


def json_pairs(text: str) -> Iterator[Pair]:
    try:
        # Numbers stay as they are written: 1.50 is not 1.5 to a search box.
        document = json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON ({error.msg}); correct column {error.colno}") from error
    except RecursionError as error:
        raise Unreadable('nested too deeply; write {"label": ["value", ...]}') from error
    return _pairs(document)


def toml_pairs(text: str) -> Iterator[Pair]:
    try:
        document = tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f'not valid TOML: {error}; write "label" = ["value", ...]') from error
    return _pairs(document)


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in members:
        if key in found:
            raise Unreadable(f"{quoted(key)} is given twice in one object; put its values in one list")
        found[key] = value
    return found


def _pairs(document: Any) -> Iterator[Pair]:
    if isinstance(document, list) and all(isinstance(item, dict) for item in document):
        for item in document:
            yield from _entry("", item) or _pairs(item)
    elif isinstance(document, dict):
        for label, values in document.items():
            yield from _values(clean(label), values)
    else:
        raise Unreadable('has no labels; write {"label": ["value", ...]}')


def _values(label: str, values: Any) -> Iterator[Pair]:
    for item in values if isinstance(values, list) else [values]:
        if not isinstance(item, dict):
            yield _pair(label, item, None)
        else:
            yield from _entry(label, item) or [_pair(label, value, weight) for value, weight in item.items()]


def _entry(label: str, item: dict[str, Any]) -> list[Pair]:
    """The pairs of a {label, value, weight} object; none if the object is of another kind."""
    members = list(item.values())
    columns = (column_of(kind, tuple(item)) for kind in ("label", "value", "weight"))
    own_label, values, weight = (None if column is None else members[column] for column in columns)
    label = _text(own_label, label) or label
    if values is None or not label:
        return []
    return [_pair(label, value, weight) for value in (values if isinstance(values, list) else [values])]


def _pair(label: str, value: Any, weight: Any) -> Pair:
    if not label:
        raise Unreadable(f"the value {quoted(value)} has an empty label; give it one")
    return label, _text(value, label), weight_of(_text(weight, label), f"under {quoted(label)}, {quoted(value)}")


def _text(value: Any, label: str) -> str:
    if isinstance(value, list | dict):
        raise Unreadable(f"under {quoted(label)}: nested too deeply; give each label a list of plain values")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else clean(str(value).encode(errors="replace").decode())
