"""What refreshes have changed in a look-up: for each row, the records that it gained or lost, or that differ."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..base.table import Row
from .database import Database
from .lookup_table import input_columns
from .lookups import STRAYS
from .store import shown_details
from .versions import ChangeSpan, RefreshStore, spans

_IS_ADDED, _IS_REMOVED = "added_in > ?2 AND added_at >= ?3", "removed_in > ?2 AND removed_at >= ?3"
_HAS_VERSIONS = "key IN (SELECT key FROM version WHERE search_id = ?1 AND refresh_id > ?2 AND ended_at >= ?3)"
# For each row and record: whether it matched at the start, whether it does now, and when that last changed.
_STIRRED = f"""
SELECT cells, key, count(CASE WHEN NOT ({_IS_ADDED}) THEN 1 END), count(*) - count(removed_in),
    max(coalesce(removed_at, added_at))
FROM lookup_row JOIN lookup_match USING (lookup_id)
WHERE search_id = ?1 AND (({_IS_REMOVED}) OR (removed_in IS NULL AND (({_IS_ADDED}) OR {_HAS_VERSIONS})))
GROUP BY lookup_row.id, cells, key ORDER BY lookup_row.id, min(lookup_match.id)
"""
_ANSWERS = """
SELECT id, terms, pages, asked_at, result, is_cut, EXISTS (
    SELECT 1 FROM lookup_match WHERE lookup_id = lookup.id
    AND (?2 IN (added_in, removed_in) OR key IN (SELECT key FROM version WHERE search_id = ?1 AND refresh_id = ?2))
) FROM lookup WHERE search_id = ?1 ORDER BY id
"""


def row_spans(database: Database, search_id: int, after: int, from_time: str) -> Iterator[tuple[Row, ChangeSpan]]:
    """In the order of the rows, each with the user's own cells."""
    versions = {span.key: span for span in spans(database, after, from_time, of_pages=False, search_id=search_id)}
    columns, learned = map(
        json.loads, database.run("SELECT columns, learned FROM search WHERE id = ?", search_id).fetchone()
    )
    inputs = input_columns(learned["lookup"]["columns"], columns)
    for cells, key, did_match, matches, at in database.stream(_STIRRED, search_id, after, from_time):
        span = versions.get(key) or _unchanged(database, search_id, key)
        span = span._replace(old=span.old if did_match else None, new=span.new if matches else None)
        own = {name: text for name, text in zip(inputs, json.loads(cells), strict=True) if text}
        yield own, span._replace(at=max(at, span.at))


def _unchanged(database: Database, search_id: int, key: str) -> ChangeSpan:
    wanted = "SELECT fields, details FROM record WHERE search_id = ? AND key = ?"
    fields, details = database.run(wanted, search_id, key).fetchone() or ("{}", None)
    values = json.loads(fields) | shown_details(details)
    return ChangeSpan(search_id, key, values, values, "")


def count_changes(database: Database, search_id: int, refresh: int) -> dict[str, int]:
    """Of the latest refresh."""
    found = (span for _, span in row_spans(database, search_id, refresh - 1, "") if span.old != span.new)
    counts = Counter("changed" if span.old and span.new else "added" if span.new else "removed" for span in found)
    return {change: counts[change] for change in ("added", "changed", "removed")}


class LatestAnswer(NamedTuple):
    name: str
    inputs: str
    pages: int
    at: str | None
    result: str
    is_cut: bool
    has_changed: bool  # in this refresh


class LookupRevisions:
    def __init__(self, search: RefreshStore) -> None:
        self._store, self._run, self._of = search._store, search._store.database.run, (search.id, search.refresh)

    def answers(self) -> list[LatestAnswer]:
        with self._store.reading():
            return [
                LatestAnswer(str(number), " ".join(json.loads(terms)), len(pages.split()) or 1, *rest)
                for number, terms, pages, *rest in self._run(_ANSWERS, *self._of)
            ]

    def first_address(self, key: str) -> str:
        """Of the page on which the record was first met. It joins the transaction that is open."""
        wanted = (
            "SELECT page.url FROM record JOIN page ON page.id = first_page_id WHERE record.search_id = ? AND key = ?"
        )
        return str(self._run(wanted, self._of[0], key).fetchone()[0])

    def leaving(self) -> list[str]:
        """The records that no row matches any longer."""
        with self._store.reading():
            return [key for (key,) in self._run(f"SELECT key FROM record WHERE {STRAYS}", self._of[0])]

    def rename(self, earlier: Mapping[str, str]) -> None:
        """These seeming newcomers have turned out to be earlier records."""
        with self._store.transaction():
            for new, old in earlier.items():
                self._run("UPDATE lookup_match SET key = ? WHERE key = ?", old, new)
