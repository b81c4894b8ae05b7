"""Learns how the rows of a JSON reply become the records that the page shows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from ..model import Record
from .data import Flat, Path, collections, fields_of
from .formats import gist, without_markup
from .patterns import Pair, Pattern, fit, fit_cut, fit_seen, fit_table

Match = tuple[Flat, Record]

MOST_MATCHED = 300  # of one page's records
KEPT_MATCHES = 400  # beside those that alone show a field or a label


def _texts_of(row: Flat) -> set[str]:
    return {
        text for value in row.values() if not isinstance(value, list | bool) and (text := gist(without_markup(value)))
    }


def match_rows(data: Any, records: Sequence[Record]) -> tuple[Path, list[Match]] | None:
    """The list in the reply that the records were drawn from, and the row of each."""
    found = [
        (_matches([fields_of(row) for row in rows], records[:MOST_MATCHED]), path) for path, rows in collections(data)
    ]
    (score, matches), path = max(found, key=lambda pair: (pair[0][0], len(pair[1])), default=((0, []), ()))
    return (path, matches) if score else None


def _matches(rows: list[Flat], records: Sequence[Record]) -> tuple[float, list[Match]]:
    texts = [_texts_of(row) for row in rows]
    holders: dict[str, list[int]] = {}
    for index, row in enumerate(texts):
        for text in row:
            holders.setdefault(text, []).append(index)
    scored = []
    for place, record in enumerate(records):
        shown = [gist(value) for value in record.fields.values()]
        whole = "\n".join(shown)
        found = (text for text in holders if text in whole)
        weights = {text: (len(text) + 4 * (text in shown)) / len(holders[text]) ** 0.5 for text in found}
        likely = {index for text in weights for index in holders[text][:MOST_MATCHED]}
        scored += [(-sum(weights.get(text, 0) for text in texts[index]), place, index) for index in likely]
    pairs: dict[int, int] = {}
    total, least = 0.0, 0.0
    for score, place, index in sorted(scored):
        least = least or -score / 5
        if -score > max(least, 2) and place not in pairs and index not in pairs.values():
            pairs[place] = index
            total -= score
    return total, [(rows[index], records[place]) for place, index in sorted(pairs.items())]


def learn_layout(rows_path: Path, matches: Sequence[Match], lists: Sequence[Any]) -> dict[str, Any] | None:
    """None where a column that the page shows cannot be made from the rows."""
    layout: dict[str, Any] = {"rows": list(rows_path), "columns": {}, "blanks": {}, "ranks": []}
    for name in dict.fromkeys(name for _, record in matches for name in record.fields):
        pairs = [(row, record.fields.get(name, "")) for row, record in matches]
        if pattern := _pattern(pairs, lists):
            layout["columns"][name] = pattern
        elif found := _with_blank(pairs):
            layout["columns"][name], layout["blanks"][name] = found
        elif _is_rank([text for _, text in pairs]):
            layout["ranks"].append(name)
        else:
            return None
    if lines := dict(_line_patterns(matches, layout["columns"])):
        layout["lines"] = lines
    layout["url"] = _link_column(layout["columns"], [record for _, record in matches])
    # A field that has always been empty may be shown when it is not.
    layout["known"] = [list(path) for path in dict.fromkeys(path for row, _ in matches for path in row)]
    return layout


def _line_patterns(matches: Sequence[Match], names: Iterable[str]) -> Iterator[tuple[str, Pattern]]:
    """Of the columns that the page shows on several lines."""
    for name in names:
        pairs = [(row, record.shown[name]) for row, record in matches if record.fields.get(name) in record.lines]
        if pairs and (pattern := fit(pairs)):
            yield name, pattern


def telling(matches: Sequence[Match], layout: dict[str, Any]) -> list[Match]:
    """Enough of them to learn the same layout again: the latest, and the first with each field, label and blank."""
    coded = [
        name for name, pattern in layout["columns"].items() if isinstance(pattern[0], dict) and "table" in pattern[0]
    ]
    firsts: dict[Any, int] = {}
    for place, (row, record) in enumerate(matches):
        traits = (frozenset(row), frozenset(record.fields), *((name, record.fields.get(name)) for name in coded))
        firsts |= {trait: place for trait in traits if trait not in firsts}
    kept = set(firsts.values())
    return [match for place, match in enumerate(matches) if place in kept or place >= len(matches) - KEPT_MATCHES]


def _link_column(names: Iterable[str], records: Sequence[Record]) -> str | None:
    linked = [(record.url, record.fields) for record in records if record.url]
    for name in names if linked else ():
        if all(url.startswith(fields.get(name, " ")[:200].partition("?")[0]) for url, fields in linked):
            return name
    return None


def _pattern(pairs: Sequence[Pair], lists: Sequence[Any]) -> Pattern | None:
    return fit(pairs) or fit_cut(pairs) or fit_table(pairs, lists) or fit_seen(pairs)


def _with_blank(pairs: Sequence[Pair]) -> tuple[Pattern, str] | None:
    """A column that shows a dash, or the like, for no value."""
    texts = Counter(text for _, text in pairs if text)
    for blank in sorted(texts, key=lambda text: (any(map(str.isalnum, text)), -texts[text]))[:3]:
        if pattern := fit([(row, "" if text == blank else text) for row, text in pairs]):
            return pattern, blank
    return None


def _is_rank(texts: list[str]) -> bool:
    numbers = [int(found[1]) for text in texts if (found := re.fullmatch(r"#?(\d{1,7})[.)]?", text))]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    return len(numbers) == len(texts) and steps >= 0.7 * len(texts)
