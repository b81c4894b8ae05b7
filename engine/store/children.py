"""The tables that stand on records' own pages, each gathered from all the records that have it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ...forms.extraction.markup.sources import site_name
from ...forms.model.children import CHILD_TABLES, ChildTable
from ..base.table import SITE_COLUMN, Row, Table
from .store import Store

_WANTED = "SELECT key, details FROM record WHERE search_id = ? AND details LIKE ? ORDER BY id"
_HAS_TABLES = f'%"{CHILD_TABLES}":%'


def child_tables(store: Store, site: str | None) -> dict[str, Table]:
    """Each is named as the column that has its items as text. They are read within the caller's `reading`.

    A table that never has a second row is left out, since its values are columns of the record.
    """
    wanted = f"SELECT id, url, learned FROM search {'WHERE url = ?' * bool(site)} ORDER BY id"
    every = store.database.run(wanted, *[site] * bool(site)).fetchall()
    searches = [(id, url, json.loads(learned).get("details")) for id, url, learned in every]
    has_sites = len(searches) > 1

    def found() -> Iterator[tuple[str, Row, ChildTable]]:
        for search_id, url, reader in searches:
            for key, details in store.database.stream(_WANTED, search_id, _HAS_TABLES) if reader else ():
                for source, table in json.loads(json.loads(details).get(CHILD_TABLES, "{}")).items():
                    if name := reader.get("names", {}).get(source, site_name(source) or "items"):
                        owner = {"_id": key, SITE_COLUMN: url} if has_sites else {"_id": key}
                        yield f"{name}_2" if name.casefold() == "records" else name, owner, table

    def rows(wanted: str) -> Iterator[Row]:
        return (owner | row for name, owner, table in found() if name == wanted for row in table)

    columns: dict[str, dict[str, None]] = defaultdict(dict)
    lists = set()
    for name, _, table in found():
        columns[name] |= dict.fromkeys(column for row in table for column in row)
        lists |= {name} if len(table) > 1 else set()
    return {
        name: Table(["_id", *own, *[SITE_COLUMN] * has_sites], partial(rows, name))
        for name, own in columns.items()
        if name in lists
    }
