"""The table of a look-up: every row of the user's, once for each record that it found and once if it found none."""

import json
from collections.abc import Callable, Iterator, Sequence

from ...forms.lookups.ruling import RowResult
from ...forms.model import Learned
from ..base.table import MATCH_COLUMNS, Row, Table
from .database import Database

INPUT = "input_"
MATCHED = "FROM lookup_match JOIN lookup ON lookup.id = lookup_id WHERE search_id = ?1 AND removed_in IS NULL"
_ROWS = """
SELECT cells, lookup_id, coalesce(result, 'pending'), note, pages
FROM lookup_row LEFT JOIN lookup ON lookup.id = lookup_id
WHERE lookup_row.search_id = ? ORDER BY lookup_row.id
"""
# Asked by its keys, SQLite would go through all of the search's records for each row.
_OF_QUERY = """id IN (
    SELECT record.id FROM lookup_match CROSS JOIN record
    WHERE record.key = lookup_match.key AND search_id = ? AND lookup_id = ? AND removed_in IS NULL
)"""
_COUNTS = """
SELECT coalesce(result, 'pending'), count(*) FROM lookup_row LEFT JOIN lookup ON lookup.id = lookup_id
WHERE lookup_row.search_id = ? GROUP BY 1
"""


def input_columns(headers: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A site may have a column of the same name."""
    return [INPUT + header + "_" * (INPUT + header in taken) for header in headers]


def count_records(database: Database, search_id: int) -> int:
    """Until the look-up has ended, the store also holds those that control queries listed."""
    database.spare_memory()
    return int(database.run(f"SELECT count(DISTINCT key) {MATCHED}", search_id).fetchone()[0])


def row_counts(database: Database, search_id: int) -> dict[str, int]:
    return dict.fromkeys(map(str, RowResult), 0) | dict(database.run(_COUNTS, search_id).fetchall())


def lookup_table(
    database: Database, search_id: int, learned: Learned, records: Table, rows_of: Callable[..., Iterator[Row]]
) -> Table:
    """`records` has the site's columns and the provenance, and `rows_of` gives those of its rows that are wanted."""
    database.spare_memory()
    inputs = input_columns(learned["lookup"]["columns"], records.columns)

    def rows() -> Iterator[Row]:
        for cells, lookup_id, result, note, pages in database.stream(_ROWS, search_id):
            found = list(rows_of(database, _OF_QUERY, search_id, lookup_id)) if result in ("found", "failed") else []
            own = dict(zip((*inputs, *MATCH_COLUMNS), (*json.loads(cells), result, str(len(found)), note), strict=True))
            filled = {name: text for name, text in own.items() if text}
            yield from (filled | record for record in _as_answered(database, found, (pages or "").split(), result))

    own = [name for name in records.columns if not name.startswith("_")]
    return Table(
        [*inputs, *own, *MATCH_COLUMNS, *(name for name in records.columns if name not in own)],
        rows,
        dict.fromkeys(inputs, "text") | dict(records.declared),
    )


def _as_answered(database: Database, found: list[Row], pages: Sequence[str], result: str) -> list[Row]:
    """In the site's order, and with the row's own page for a source. For `none` that is the page which said so."""
    unplaced, placed, source = {record["_id"]: record for record in found}, [], {}
    for page in pages if result != "pending" else ():
        wanted = "SELECT url, query, fetched_at, sightings FROM page WHERE id = ?"
        url, query, at, sightings = database.run(wanted, int(page)).fetchone()
        source = {name: text for name, text in (("_source", url), ("_query", query), ("_last_seen", at)) if text}
        placed += [unplaced.pop(key) | source for key in sightings.split() if key in unplaced]
    return [*placed, *unplaced.values()] or [source]
