"""Gives each of a running crawl's records once, as soon as nothing that the crawl may yet meet would change it."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

from ...forms.extraction.identity.amending import may_be_amended
from ...forms.extraction.wrapper import Wrapper
from ..base.table import SITE_COLUMN, Row
from ..store import SearchStore, Store
from ..store.following import rows_after, rows_with


class SettledRows:
    """What cannot be given on the way is given with the rest, once its site has ended."""

    def __init__(self) -> None:
        self._reached: Counter[int] = Counter()  # by site: the place up to which its listed records were looked at
        self._given = sqlite3.connect("")  # a scratch file, so that memory does not grow with the records
        self._given.execute("CREATE TABLE given (site, key, PRIMARY KEY (site, key)) WITHOUT ROWID")
        self._has_sites: bool | None = None

    def close(self) -> None:
        self._given.close()

    def listed(self, store: Store, search: SearchStore) -> Iterator[list[Row]]:
        """Of a site whose wrapper is final."""
        while True:
            rows, self._reached[search.id] = rows_after(store, search.id, self._reached[search.id])
            if not rows:
                return
            wrapper, records = (
                Wrapper.from_data(search.learned["records"]),
                search.current([row["_id"] for row in rows]),
            )
            final = (row for row in rows if not may_be_amended(records[row["_id"]], row["_source"], wrapper))
            yield self._fresh(store, search, final)

    def detailed(self, store: Store, search: SearchStore, key: str) -> list[Row]:
        """Should a text that every own page has had vary after all, each record gains a column."""
        may_gain = search.learned.get("details", {}).get("constants")
        return [] if may_gain else self._fresh(store, search, rows_with(store, search.id, key))

    def rest(self, store: Store, search: SearchStore) -> Iterator[list[Row]]:
        rows, place = rows_after(store, search.id, 0)
        while rows:
            yield self._fresh(store, search, rows)
            rows, place = rows_after(store, search.id, place)

    def _fresh(self, store: Store, search: SearchStore, rows: Iterable[Row]) -> list[Row]:
        if self._has_sites is None:
            self._has_sites = len(store.sites()) > 1
        noting, site = "INSERT OR IGNORE INTO given VALUES (?, ?)", {SITE_COLUMN: search.url} if self._has_sites else {}
        return [row | site for row in rows if self._given.execute(noting, (search.id, row["_id"])).rowcount]
