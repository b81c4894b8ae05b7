"""How a text is made from data: a shown value from a reply's row, or a request's parameter from the inputs.

A pattern is plain JSON data, a list of parts. Each is a constant text, {"path", "format"}, or {"paths", "table"}.
One with a format may have a "cut": the longest text that is left whole, how much of a longer one is kept, and its mark.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import Any

from ..html.text import fold
from .data import EACH, Flat, Path, collections, fields_of
from .formats import FORMATS, plain, written

Pattern = list[Any]
Pair = tuple[Flat, str]
Source = tuple[Path, str]

_TRIES = 4  # ways to cut the texts, at each step
_AS_WORD = r"(?<![A-Za-z0-9])(?<!\d\.){}(?![A-Za-z0-9]|\.\d)"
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
        text = written(fields.get(tuple(part["path"])), part["format"])
        longest, kept, mark = part.get("cut") or (len(text), 0, "")
        return text[:kept] + mark if len(text) > longest else text
    key = _key(fields, part["paths"])
    if key not in part["table"]:
        raise Unfit(f"the value {key!r} has not been seen before")
    return str(part["table"][key])


def _key(fields: Flat, paths: Iterable[Sequence[str | int]]) -> str:
    return "\n".join(plain(fields.get(tuple(path))) for path in paths)


def read_pattern(data: Any) -> Pattern:
    """From a file. Raises LookupError or TypeError for what is no pattern."""
    for part in (data[0], *data):
        if not isinstance(part, str):
            FORMATS[part["format"]] if "format" in part else dict(part["table"])
            paths_in([part])
    return list(data)


def paths_in(pattern: Pattern) -> set[Path]:
    parts = (part for part in pattern if not isinstance(part, str))
    return {tuple(path) for part in parts for path in part.get("paths", [part.get("path")])}


def fit(pairs: Sequence[Pair]) -> Pattern | None:
    """A pattern of formats and constants that gives every one of the texts."""
    sources = _sources(pairs)
    whole = ([{"path": list(path), "format": name}] for path, name in sources)
    weights = {source: sum(len(written(row.get(source[0]), source[1])) for row, _ in pairs) for source in sources}
    ranked = sorted(_distinct(sources, pairs), key=lambda source: -weights[source])
    pieced = islice(_pieced([pair for pair in pairs if pair[1].strip()], ranked), _TRIES)
    fitting = (
        pattern
        for pattern in chain(whole, pieced)
        if all(render(pattern, fields).strip() == text.strip() for fields, text in pairs)
    )
    return next(fitting, None)


def fit_cut(pairs: Sequence[Pair]) -> Pattern | None:
    """One value, which the page shortens to a number of characters."""
    if not (cuts := [found for _, text in pairs if (found := re.fullmatch(r"(.+?)(\.{3,}|…+)", text))]):
        return None
    kept, mark = max(len(found[1]) for found in cuts), cuts[0][2]
    ways = product(pairs[0][0], ("plain", "text"), (kept, kept + len(mark), 0))
    patterns = ([{"path": list(path), "format": name, "cut": [longest, kept, mark]}] for path, name, longest in ways)
    return next((one for one in patterns if all(fold(render(one, fields)) == text for fields, text in pairs)), None)


def _sources(pairs: Sequence[Pair]) -> list[Source]:
    """The values that, written in some format, occur in every text."""
    paths = list(dict.fromkeys(path for fields, text in pairs if text for path in fields))
    paths.sort(key=lambda path: EACH not in path)  # a list's first item is the whole list only by chance
    found = []
    for name in FORMATS:
        for path in paths:
            pieces = set()
            for fields, text in pairs:
                if (piece := written(fields.get(path), name)) not in text or (not piece and fields.get(path)):
                    break
                pieces.add(piece)
            else:
                if len(pieces) > 1 or len(pieces.pop()) >= min(_LEAST_CONSTANT, len(pairs[0][1]) or 1):
                    found.append((path, name))
    return found


def _distinct(sources: Sequence[Source], pairs: Sequence[Pair]) -> list[Source]:
    """Of the formats that write a field's values alike, the plainest."""
    firsts: dict[tuple[Any, ...], Source] = {}
    for path, name in sources:
        firsts.setdefault((path, *(written(fields.get(path), name) for fields, _ in pairs)), (path, name))
    return list(firsts.values())


def _pieced(pairs: Sequence[Pair], sources: Sequence[Source], depth: int = 5) -> Iterator[Pattern]:
    """Cuts all the texts at once, so that a short value is not found by chance in the part that they share."""
    if len({text for _, text in pairs}) <= 1:
        yield _constant(pairs, sources) if pairs else []
        return
    cuts = ((source, cut) for source in sources for cut in _cuts(pairs, source))
    for (path, name), (befores, afters) in islice(cuts, _TRIES if depth else 0):
        if (before := next(_pieced(befores, sources, depth - 1), None)) is not None:
            part = {"path": list(path), "format": name}
            yield from ([*before, part, *after] for after in _pieced(afters, sources, depth - 1))


def _cuts(pairs: Sequence[Pair], source: Source) -> Iterator[tuple[list[Pair], list[Pair]]]:
    """What stands before and after the source's value: at its last place in each text, and at its first."""
    pieces = [(fields, text, piece) for fields, text in pairs if (piece := written(fields.get(source[0]), source[1]))]
    if len({piece for *_, piece in pieces}) + (len(pieces) < len(pairs)) < 2:
        return
    if not pieces or not all(piece in text for _, text, piece in pieces):
        return
    is_ambiguous = any(text.count(piece) > 1 for _, text, piece in pieces)
    for partition in (str.rpartition, str.partition)[: 1 + is_ambiguous]:
        parts = [(fields, partition(text, piece)) for fields, text, piece in pieces]
        yield [(fields, part[0]) for fields, part in parts], [(fields, part[2]) for fields, part in parts]


def _constant(pairs: Sequence[Pair], sources: Sequence[Source]) -> Pattern:
    """A value that has not varied yet may still do so. It is believed to be shown where it stands as a word."""
    text = pairs[0][1]
    for path, name in sources if text else ():
        piece = written(pairs[0][0].get(path), name)
        found = len(piece) >= _LEAST_CONSTANT and re.search(_AS_WORD.format(re.escape(piece)), text)
        if found and all(written(fields.get(path), name) == piece for fields, _ in pairs):
            around = text[: found.start()], text[found.end() :]
            before, after = (_constant([(fields, part) for fields, _ in pairs], sources) for part in around)
            return [*before, {"path": list(path), "format": name}, *after]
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
