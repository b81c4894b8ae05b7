"""A look-up's rows, its queue of queries, and the records that each found. None of it is held in memory."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ...forms.lookups.ruling import RowResult, RowValues, Ruling
from ...forms.model import Outcome
from ..base.clock import now
from .database import to_json
from .interim import UNREPORTED
from .lookup_table import MATCHED, count_records
from .packing import unpack_outcome
from .search import SearchStore

FIRST, LATER = 1, 2  # ranks in the queue: what failed before does not hold up what was never asked
MOST_GAPS = 150
_BATCH = 1000
_IS_REPEATED = "(SELECT count(*) FROM lookup_row WHERE lookup_id = lookup.id) > 1"
_IS_LISTED = "EXISTS (SELECT 1 FROM lookup_row WHERE lookup_id = lookup.id)"
STRAYS = f"search_id = ?1 AND key NOT IN (SELECT key {MATCHED})"
_IS_LIVE, _IS_GAP = "lookup_id = lookup.id AND removed_in IS NULL", "result = 'failed' OR is_cut"
_IS_WATCHED = "SELECT 1 FROM lookup WHERE id = ? AND asked_at IS NOT NULL AND EXISTS (SELECT 1 FROM refresh)"
_ADD_QUERY = f"""
INSERT INTO lookup (search_id, terms, result, note, is_cut, pages, due)
VALUES (?1, ?2, 'pending', '', false, '', {FIRST}) ON CONFLICT (search_id, terms) DO NOTHING
"""
_ADD_ROW = """
INSERT INTO lookup_row (search_id, cells, lookup_id)
VALUES (?1, ?2, (SELECT id FROM lookup WHERE search_id = ?1 AND terms = ?3))
"""


class Lookup(NamedTuple):
    id: int
    values: RowValues
    pages: list[int]
    is_repeated: bool  # in the list


class Standing(NamedTuple):
    due: int  # queries
    short: int  # those that failed, or whose list was cut
    gaps: list[tuple[RowValues, str, int]]  # the first of them, each with its note and its number of matches


class Lookups:
    def __init__(self, search: SearchStore) -> None:
        self._search, self._store, self._database = search, search._store, search._store.database
        with self._database.reporting():
            self.matched = count_records(self._database, search.id)

    def _rows(self, wanted: str, *values: object) -> list[Any]:
        """`?1` is the search. These run for every page, and so open no transaction."""
        with self._database.reporting():
            return list(self._database.run(wanted, self._search.id, *values))

    def matched_keys(self) -> list[str]:
        return [key for (key,) in self._rows(f"SELECT DISTINCT key {MATCHED}")]

    def is_matched(self, key: str) -> bool:
        return bool(self._rows(f"SELECT 1 {MATCHED} AND key = ?2 LIMIT 1", key))

    def has_queries(self) -> bool:
        return bool(self._rows("SELECT 1 FROM lookup WHERE search_id = ?1 LIMIT 1"))

    def put_rows(
        self, columns: list[str], rows: Iterator[list[str]], values_of: Callable[[list[str]], RowValues] | None
    ) -> None:
        """They replace those of an earlier run. Without `values_of` they have no queries yet."""
        run, search_id = self._database.run, self._search.id
        with self._store.transaction():
            run("DELETE FROM lookup_row WHERE search_id = ?", search_id)
            self._learn({"columns": columns})
            while batch := list(islice(rows, _BATCH)):
                terms = [values_of and to_json(dict(sorted(values_of(cells).items()))) for cells in batch]
                self._database.run_many(_ADD_QUERY, [(search_id, one) for one in dict.fromkeys(terms) if one])
                self._database.run_many(
                    _ADD_ROW, zip([search_id] * len(batch), map(to_json, batch), terms, strict=True)
                )
            unlisted = f"FROM lookup WHERE search_id = ? AND NOT {_IS_LISTED}"
            run(f"DELETE FROM lookup_match WHERE lookup_id IN (SELECT id {unlisted})", search_id)
            run(f"DELETE {unlisted}", search_id)
            self.matched = count_records(self._database, search_id)

    def has_samples(self) -> bool:
        return bool(self._rows("SELECT 1 FROM page WHERE search_id = ?1 AND sample IS NOT NULL LIMIT 1"))

    def first_cells(self) -> set[str]:
        rows = self._rows(f"SELECT cells FROM lookup_row WHERE search_id = ?1 ORDER BY id LIMIT {_BATCH}")
        return {cell for (cells,) in rows for cell in json.loads(cells) if cell}

    def first_values(self, most: int) -> list[RowValues]:
        wanted = "SELECT terms FROM lookup WHERE search_id = ?1 AND terms != '{}' ORDER BY id LIMIT ?2"
        return [json.loads(terms) for (terms,) in self._rows(wanted, most)]

    def fruitful_values(self, most: int) -> list[RowValues]:
        """Of queries that have found records."""
        wanted = f"SELECT terms FROM lookup WHERE id IN (SELECT lookup_id {MATCHED} LIMIT 500) ORDER BY result DESC"
        return [json.loads(terms) for (terms,) in self._rows(f"{wanted}, {_IS_REPEATED}, asked_at DESC LIMIT ?2", most)]

    def next_due(self, passed_over: Collection[int]) -> Lookup | None:
        wanted = f"SELECT id, terms, pages, {_IS_REPEATED} FROM lookup WHERE search_id = ?1 AND due > 0"
        for number, terms, pages, is_repeated in self._rows(
            f"{wanted} ORDER BY due, id LIMIT ?2", len(passed_over) + 1
        ):
            if number not in passed_over:
                return Lookup(number, json.loads(terms), list(map(int, pages.split())), bool(is_repeated))
        return None

    def latest_page(self) -> int:
        return int(self._rows("SELECT max(id) FROM page WHERE search_id = ?1")[0][0])

    def outcome(self, page_id: int) -> Outcome:
        wanted = "SELECT step, reply, sightings, url, requests FROM page WHERE search_id = ?1 AND id = ?2"
        ((step, reply, sightings, url, requests),) = self._rows(wanted, page_id)
        found = self._search.current(keys := sightings.split())
        records = [found[key] for key in keys if key in found]
        return unpack_outcome(json.loads(step), json.loads(reply), records, url, requests)

    def note_pages(self, lookup_id: int, pages: Sequence[int]) -> None:
        """With these, a query that is stopped in the midst of its list goes on from there."""
        with self._store.transaction():
            self._database.run("UPDATE lookup SET pages = ? WHERE id = ?", " ".join(map(str, pages)), lookup_id)

    def conclude(self, lookup_id: int, ruling: Ruling, pages: Sequence[int], counting: Sequence[int]) -> None:
        """`counting` are those of its pages that hold its matches. An earlier match leaves only a whole answer."""
        run, number, at = self._database.run, self._search.refresh, now()
        with self._store.transaction():
            sighted = (run("SELECT sightings FROM page WHERE id = ?", page).fetchone()[0] for page in counting)
            keys = dict.fromkeys(key for sightings in sighted for key in sightings.split())
            live = "FROM lookup_match WHERE lookup_id = ? AND removed_in IS NULL"
            before = dict(run(f"SELECT key, added_in {live}", lookup_id).fetchall())
            is_whole = ruling.result is not RowResult.FAILED and not ruling.is_cut
            for key in (key for key in before if key not in keys and (is_whole or before[key] == number)):
                if number in (0, before[key]):
                    run(f"DELETE {live} AND key = ?", lookup_id, key)
                else:
                    leaving = "UPDATE lookup_match SET removed_in = ?, removed_at = ? WHERE id IN"
                    run(f"{leaving} (SELECT id {live} AND key = ?)", number, at, lookup_id, key)
                self.matched -= not self.is_matched(key)
            added_in = number or (UNREPORTED if run(_IS_WATCHED, lookup_id).fetchone() else 0)
            for key in (key for key in keys if key not in before):
                self.matched += not self.is_matched(key)
                adding = "INSERT INTO lookup_match (lookup_id, key, added_in, added_at) VALUES (?, ?, ?, ?)"
                run(adding, lookup_id, key, added_in, at)
            ending = (
                "UPDATE lookup SET result = ?, note = ?, is_cut = ?, pages = ?, asked_at = ?, due = NULL WHERE id = ?"
            )
            run(ending, str(ruling.result), ruling.note, ruling.is_cut, " ".join(map(str, pages)), at, lookup_id)

    def requeue_failed(self) -> None:
        requeuing = f"UPDATE lookup SET due = {LATER}, pages = '' WHERE search_id = ? AND due IS NULL"
        with self._store.transaction():
            self._database.run(f"{requeuing} AND result = 'failed'", self._search.id)

    def requeue_empty(self) -> None:
        """They are no longer believed."""
        doubting = f"UPDATE lookup SET result = 'pending', due = {FIRST}, pages = '' WHERE search_id = ?"
        with self._store.transaction():
            self._database.run(f"{doubting} AND result = 'none'", self._search.id)

    def requeue(self, lookup_ids: Iterable[int], *, afresh: bool) -> None:
        """Unless `afresh`, the stored pages are only judged again."""
        changes = f"due = {FIRST}, pages = ''" if afresh else f"due = {FIRST}"
        with self._store.transaction():
            self._database.run_many(f"UPDATE lookup SET {changes} WHERE id = ?", ((number,) for number in lookup_ids))

    def with_records_on_samples(self) -> list[int]:
        """The queries whose reading changes with the wrapper, while that is being learned."""
        kept = "SELECT id FROM page WHERE search_id = ?1 AND sample IS NOT NULL AND sightings != ''"
        if not (samples := {str(page) for (page,) in self._rows(kept)}):
            return []
        asked = self._rows("SELECT id, pages, result FROM lookup WHERE search_id = ?1 AND pages != ''")
        return [number for number, pages, result in asked if result == "found" or samples.intersection(pages.split())]

    def whole_answers(self, least: int) -> list[int]:
        """The queries whose answers were taken for whole, and have at least so many matches."""
        whole = f"SELECT lookup_id {MATCHED} AND result = 'found' AND NOT is_cut GROUP BY lookup_id"
        return [number for (number,) in self._rows(f"{whole} HAVING count(*) >= ?2", least)]

    def drop_strays(self) -> None:
        """The records that no row matches, such as those of control queries. A refresh removes its own."""
        strays = f"{STRAYS} AND key NOT IN (SELECT key FROM lookup_match WHERE removed_in = ?2)"
        search = self._search
        with self._store.transaction():
            self._database.run(f"DELETE FROM version WHERE {strays} AND refresh_id = ?2", search.id, search.refresh)
            self._database.run(f"DELETE FROM record WHERE {strays}", search.id, search.refresh)

    def standing(self) -> Standing:
        counts = self._rows(
            f"SELECT count(due), count(CASE WHEN {_IS_GAP} THEN 1 END) FROM lookup WHERE search_id = ?1"
        )
        listed = f"SELECT terms, note, (SELECT count(*) FROM lookup_match WHERE {_IS_LIVE}) FROM lookup"
        gaps = self._rows(f"{listed} WHERE search_id = ?1 AND ({_IS_GAP}) ORDER BY id LIMIT {MOST_GAPS}")
        return Standing(counts[0][0], counts[0][1], [(json.loads(terms), note, found) for terms, note, found in gaps])

    def keep(self, facts: Mapping[str, Any]) -> None:
        """Adds to what the search has learned of the look-up."""
        kept = self._search.learned.get("lookup", {})
        if any(kept.get(name) != fact for name, fact in facts.items()):
            with self._store.transaction():
                self._learn(facts)

    def _learn(self, facts: Mapping[str, Any]) -> None:
        search = self._search
        search.learned = search.learned | {"lookup": {**search.learned.get("lookup", {}), **facts}}
        self._database.run("UPDATE search SET learned = ? WHERE id = ?", to_json(search.learned), search.id)
