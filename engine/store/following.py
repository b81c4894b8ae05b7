"""A site's rows in batches, for a reader that follows a crawl and so can hold no transaction open."""

from ..base.table import Row
from .store import Store, rows_of

BATCH = 500
_NEXT = f"SELECT id FROM record WHERE search_id = ? AND id > ? ORDER BY id LIMIT {BATCH}"


def rows_after(store: Store, search_id: int, place: int) -> tuple[list[Row], int]:
    """Also gives the place that was reached. The first is 0."""
    with store.reading():
        (reached,) = store.database.run(f"SELECT max(id) FROM ({_NEXT}) AS batch", search_id, place).fetchone()
        if reached is None:
            return [], place
        return list(rows_of(store.database, "search_id = ? AND id > ? AND id <= ?", search_id, place, reached)), reached


def rows_with(store: Store, search_id: int, key: str) -> list[Row]:
    with store.reading():
        return list(rows_of(store.database, "search_id = ? AND key = ?", search_id, key))
