"""Finds in a JSON reply the counts of the facets that the page has been seen to draw."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..model import Facet, FacetValue, Page, is_facet
from .data import data_in, nodes


class DrawnFacets:
    def __init__(self) -> None:
        self._labels: dict[str, set[str]] = {}
        self._longest: dict[str, Facet] = {}

    def __bool__(self) -> bool:
        return bool(self._labels)

    def note(self, facets: Iterable[Facet]) -> None:
        for facet in facets:
            if is_facet(facet.name) and not any(one.link for one in facet.values):
                self._labels.setdefault(facet.name, set()).update(one.value for one in facet.values)
                self._longest[facet.name] = max(self._longest.get(facet.name, facet), facet, key=_length)

    def counted_in(self, reply: Page) -> tuple[Facet, ...]:
        if not self._labels or not (layout := reply.hints.get("layout")):
            return ()
        tables = [table for _, node in nodes(data_in(reply), skip=tuple(layout["rows"])) for table in _tables(node)]
        return tuple(facet for name in self._labels if (facet := self._facet(name, tables)))

    def _facet(self, name: str, tables: list[dict[str, int]]) -> Facet | None:
        """Only as many values as the page would draw, since the browser has to be able to press each."""
        labels, drawn = self._labels[name], self._longest[name]
        table = max(tables, key=lambda table: len(labels.intersection(table)), default={})
        if len(labels.intersection(table)) < 2:
            return None
        counts = sorted(table.values(), reverse=True)
        left_out = counts[_length(drawn)] if len(counts) > _length(drawn) else 0
        return Facet(name, tuple(FacetValue(label, count) for label, count in table.items() if count > left_out))


def _length(facet: Facet) -> int:
    return len(facet.values)


def _tables(node: Any) -> Iterator[dict[str, int]]:
    """Counts by label: as an object, as a list in which they take turns, or as a list of objects or pairs."""
    if isinstance(node, dict) and all(map(_is_count, node.values())):
        yield node
    elif isinstance(node, list) and len(node) > 1 and all(map(_is_count, node[1::2])):
        yield {str(label): count for label, count in zip(node[::2], node[1::2], strict=False)}
    elif isinstance(node, list) and node and all(isinstance(one, dict | list) for one in node):
        entries = [one if isinstance(one, dict) else dict(enumerate(one)) for one in node]
        keys = [key for key in entries[0] if all(key in entry for entry in entries)]
        counts = [key for key in keys if all(_is_count(entry[key]) for entry in entries)]
        named = [key for key in counts if "count" in str(key).lower()] or counts
        for label in keys if len(named) == 1 else ():
            yield {str(entry[label]): entry[named[0]] for entry in entries}


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0
