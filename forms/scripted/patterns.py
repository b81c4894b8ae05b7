"""How a text is made from data: a shown value from a reply's row, or a request's parameter from the inputs.

A pattern is plain JSON data, a list of parts. Each is a constant text, {"path", "format"}, or {"paths", "table"}.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from .data import EACH, Flat, Path, collections, fields_of
from .formats import FORMATS, plain, written

Pattern = list[Any]
Pair = tuple[Flat, str]
Source = tuple[Path, str]

_TRIED_PAIRS = 4
_LEAST_CONSTANT = 3  # a shorter value that never varies is found in a text by chance


class Unfit(ValueError):
    """What was learned does not cover this case."""


def render(pattern: Pattern, fields: Flat) -> str:
    """Empty where none of its sources has a value."""
    pieces = [part if isinstance(part, str) else _piece(part, fields) for part in pattern]
    made = [piece for piece, part in zip(pieces, pattern, strict=True) if not isinstance(part, str)]
    return "".join(pieces) if any(made) else ""


def _piece(part: dict[str, Any], fields: Flat) -> str:
    if "format" in part:
        return written(fields.get(tuple(part["path"])), part["format"])
    key = _key(fields, part["paths"])
    if key not in part["table"]:
        raise Unfit(f"the value {key!r} has not been seen before")
    return str(part["table"][key])


def _key(fields: Flat, paths: Iterable[Sequence[str | int]]) -> str:
    return "\n".join(plain(fields.get(tuple(path))) for path in paths)


def paths_in(pattern: Pattern) -> set[Path]:
    parts = (part for part in pattern if not isinstance(part, str))
    return {tuple(path) for part in parts for path in part.get("paths", [part.get("path")])}


def fit(pairs: Sequence[Pair]) -> Pattern | None:
    """A pattern of formats and constants that gives every one of the texts."""
    sources = _sources(pairs)
    whole = ([{"path": list(path), "format": name}] for path, name in sources)
    richest = sorted(pairs, key=lambda pair: -len(pair[1]))[:_TRIED_PAIRS]
    weights = {source: sum(len(written(row.get(source[0]), source[1])) for row, _ in pairs) for source in sources}
    ranked = sorted(sources, key=lambda source: -weights[source])
    pieced = (_pieced(text, fields, ranked) for fields, text in richest)
    for candidates in (whole, pieced):
        for pattern in candidates:
            if all(render(pattern, fields).strip() == text.strip() for fields, text in pairs):
                return pattern
    return None


def _sources(pairs: Sequence[Pair]) -> list[Source]:
    """The values that, written in some format, occur in every text."""
    paths = list(dict.fromkeys(path for fields, text in pairs if text for path in fields))
    paths.sort(key=lambda path: EACH not in path)  # a list's first item is the whole list only by chance
    found = []
    for name in FORMATS:
        for path in paths:
            pieces = set()
            for fields, text in pairs:
                if (piece := written(fields.get(path), name)) not in text or (not piece and path in fields):
                    break
                pieces.add(piece)
            else:
                if len(pieces) > 1 or len(pieces.pop()) >= min(_LEAST_CONSTANT, len(pairs[0][1]) or 1):
                    found.append((path, name))
    return found


def _pieced(text: str, fields: Flat, sources: Sequence[Source]) -> Pattern:
    for path, name in sources if text else ():
        if (piece := written(fields.get(path), name)) and piece in text:
            before, _, after = text.rpartition(piece)  # an address has its host and port first, and its id last
            part = {"path": list(path), "format": name}
            return [*_pieced(before, fields, sources), part, *_pieced(after, fields, sources)]
    return [text] if text else []


def fit_table(pairs: Sequence[Pair], lists: Sequence[Any], *, inverse: bool = False) -> Pattern | None:
    """Looks the texts up in one of the `lists` that the page loaded: labels by their codes, or with `inverse` codes."""
    for path in dict.fromkeys(path for fields, _ in pairs for path in fields):
        known = {plain(fields.get(path)): text for fields, text in pairs}
        if any(known[plain(fields.get(path))] != text for fields, text in pairs):
            continue
        labels = {(text if inverse else key): (key if inverse else text) for key, text in known.items() if key and text}
        if len(labels) == sum(map(bool, known)) and (table := _labels_by_code(labels, lists)):
            table = {label: code for code, label in table.items()} if inverse else table
            return [{"paths": [list(path)], "table": table | known}]
    return None


def _labels_by_code(known: dict[str, str], lists: Sequence[Any]) -> dict[str, str] | None:
    for data in lists if known else ():
        for _, items in collections(data):
            rows = [fields_of(item) for item in items]
            for path in rows[0]:
                by_code = {plain(row.get(path)): row for row in rows}
                if known.keys() <= by_code.keys() and (
                    pattern := fit([(by_code[code], known[code]) for code in known])
                ):
                    return {code: render(pattern, row) for code, row in by_code.items()}
    return None


def fit_seen(pairs: Sequence[Pair]) -> Pattern | None:
    """A table of the cases seen, for a text that follows a field with few values. Any other case is Unfit."""
    paths = list(dict.fromkeys(path for fields, _ in pairs for path in fields))
    if len({text for _, text in pairs}) == 1:  # it may follow any field that has not varied either
        keys = [[path for path in paths if len({plain(fields.get(path)) for fields, _ in pairs}) == 1]]
    else:
        keys = [[path] for path in paths]
    tables = []
    for key in keys:
        table = {_key(fields, key): text for fields, text in pairs}
        if 2 * len(table) <= len(pairs) and all(table[_key(fields, key)] == text for fields, text in pairs):
            tables.append({"paths": [list(path) for path in key], "table": table})
    return [min(tables, key=lambda part: len(part["table"]))] if tables else None
