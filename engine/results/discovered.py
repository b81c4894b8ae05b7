"""What a discovery found, as tables and as a graph."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from ..base.errors import UsageError
from ..base.table import Table
from ..exports.writing import write_text
from ..frontier.canonical import canonical
from ..frontier.graph import Graph
from ..store import Store
from ..store.web import Rows, WebStore

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _links(web: WebStore) -> Rows:
    """A link to where a fetched address redirects is a link to that address."""
    landings = ((canonical(spelled), url) for url, spelled in web.redirects())
    moved = {landed: url for landed, url in landings if landed and not web.has_visited(landed)}
    source, seen = "", set[str]()
    for row in web.links():
        if row["source"] != source:
            source, seen = row["source"], {row["source"]}
        if (target := moved.get(row["target"]) or row["target"]) not in seen:
            seen.add(target)
            yield row | {"target": target}


def _nodes(web: WebStore) -> Rows:
    graph = Graph()
    for row in web.nodes():
        if row["outcome"]:
            graph.add(row["url"], ())
    for row in _links(web):
        graph.add(row["source"], [row["target"]])
    values = dict(zip(("pagerank", "hub", "authority"), (graph.pagerank(), *graph.hits()), strict=True))
    for row in web.nodes():
        if (number := graph.numbers.get(row["url"])) is not None:
            yield row | {name: float(listed[number]) for name, listed in values.items()}


TABLES: dict[str, tuple[Callable[[WebStore], Rows], str]] = {
    "pages": (WebStore.relevant_pages, "url title score depth fetched_at text"),
    "forms": (WebStore.forms, "url form action labels score relevant pages harvested"),
    "nodes": (_nodes, "url title outcome cause score depth pagerank hub authority"),
    "links": (_links, "source target text"),
}


@contextmanager
def _reading(store: Store) -> Iterator[WebStore]:
    web = WebStore(store)
    with web.reading():
        if not web.asked():
            raise UsageError(f"{store.place} holds no discovery, so it has only the table of records")
        yield web


@contextmanager
def table_of(store: Store, name: str) -> Iterator[Table]:
    if name not in TABLES:
        raise UsageError(f"there is no table {name!r}; choose from records, {', '.join(TABLES)}")
    rows, columns = TABLES[name]
    with _reading(store) as web:
        yield Table(
            columns.split(), lambda: ({key: _text(value) for key, value in _filled(row).items()} for row in rows(web))
        )


def write_graphml(store: Store, target: Path | None) -> int:
    """Gives the number of nodes. With no target it goes to stdout."""
    import networkx

    graph = networkx.DiGraph()
    with _reading(store) as web:
        graph.add_nodes_from((row.pop("url"), _for_xml(row)) for row in _nodes(web))
        graph.add_edges_from((row.pop("source"), row.pop("target"), _for_xml(row)) for row in _links(web))
    networkx.write_graphml(graph, written := BytesIO())
    write_text(written.getvalue().decode(), target)
    return len(graph)


def _filled(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value is not None and value != ""}


def _for_xml(row: dict[str, Any]) -> dict[str, Any]:
    return {name: _NOT_IN_XML.sub(" ", one) if isinstance(one, str) else one for name, one in _filled(row).items()}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
