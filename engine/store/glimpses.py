"""Quick looks at a store of any size, for whoever watches it fill."""

from itertools import accumulate

from ..base.table import Row
from .store import Store, rows_of

_CHANGEABLE = ("run", "page", "record", "version")


def growth(store: Store) -> tuple[list[int], list[int]]:
    """The requests and the records of the crawl, as running totals from 0."""
    with store.reading():
        pages = store.database.run('SELECT requests, "new" FROM page WHERE refresh = 0 ORDER BY id').fetchall()
    return [0, *accumulate(page[0] for page in pages)], [0, *accumulate(page[1] for page in pages)]


def latest_rows(store: Store, most: int) -> list[Row]:
    """The newest first."""
    with store.reading():
        return list(rows_of(store.database, "id IN (SELECT id FROM record ORDER BY id DESC LIMIT ?)", most))[::-1]


def edition(store: Store) -> str:
    """Is another after any run that may have changed the table."""
    with store.reading():
        lasts = [store.database.run(f"SELECT max(id) FROM {table}").fetchone()[0] for table in _CHANGEABLE]
        latest = store.database.run(
            "SELECT started_at, ended_at, requests FROM run ORDER BY id DESC LIMIT 1"
        ).fetchone()
    return repr((lasts, latest and tuple(latest)))
