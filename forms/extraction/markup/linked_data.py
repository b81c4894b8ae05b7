"""JSON-LD: what a page says about its records to machines, as further values beside those that it shows."""

import json
from collections.abc import Iterator

from lxml.html import HtmlElement

from ...html.text import fold
from ...words import vocabulary
from .links import Resolver, canonical
from .sources import IMAGE, LINK, Sources

SELECTOR = 'script[type="application/ld+json"]'
PREFIX = "ld:"
_MAX_DEPTH = 6


def things(root: HtmlElement, resolve: Resolver) -> list[Sources]:
    """Each thing that the page describes, other than the site and the page themselves."""
    found: list[Sources] = []
    for script in root.iter("script"):
        if script.get("type") == "application/ld+json":
            try:
                data = json.loads(script.text or "", strict=False, parse_float=str, parse_int=str)
            except (ValueError, RecursionError):
                continue
            found += filter(None, (dict(_flat(thing, "", resolve)) for thing in _things(data, 0)))
    return found


def describe(rows: list[Sources], described: list[Sources]) -> None:
    """Adds to each row what is said of the thing with its link or, failing that, its name."""
    by_link = {canonical(url): thing for thing in described if (url := thing.get(f"{PREFIX}url{LINK}"))}
    names = [thing.get(f"{PREFIX}name") or thing.get(f"{PREFIX}headline") for thing in described]
    by_name = {name: thing for name, thing in zip(names, described, strict=True) if names.count(name) == 1}
    for row in rows:
        linked = (by_link.get(canonical(text)) for source, text in row.items() if source.endswith(LINK))
        row |= next(filter(None, (*linked, *map(by_name.get, row.values()))), {})


def _things(data: object, depth: int) -> Iterator[dict[str, object]]:
    if isinstance(data, list) and depth < _MAX_DEPTH:
        for item in data:
            yield from _things(item, depth + 1)
    elif isinstance(data, dict):
        kind = str(data.get("@type", "")).lower()
        inner = [data[name] for name in ("@graph", "mainEntity", "itemListElement", "item") if name in data]
        if kind == "listitem" and isinstance(data.get("item"), str):
            yield {"name": data.get("name"), "url": data["item"]}
        elif inner and kind != "breadcrumblist":
            yield from _things(inner, depth + 1)
        elif kind and kind not in vocabulary.FRAME_TYPES:
            yield data


def _flat(thing: dict[str, object], path: str, resolve: Resolver) -> Iterator[tuple[str, str]]:
    for name, value in thing.items():
        if name.startswith("@") or name in vocabulary.FRAME_PROPERTIES:
            continue
        items = value if isinstance(value, list) else [value]
        if name in ("url", "image") and not path:
            address = items[0].get("url") if items and isinstance(items[0], dict) else next(iter(items), None)
            if isinstance(address, str) and (url := resolve(address)):
                yield f"{PREFIX}{name}{LINK if name == 'url' else IMAGE}", url
        elif text := "; ".join(filter(None, map(_text, items))):
            yield f"{PREFIX}{path}{name}", text
        elif items and isinstance(items[0], dict) and not path:
            yield from _flat(items[0], f"{name}.", resolve)


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return fold(value) if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else ""
