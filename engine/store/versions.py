"""One form's pages in one refresh. A record's earlier version is committed together with the page that ended it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ...forms.extraction.identity.linkage import Amendments
from ...forms.model import Coverage, Outcome, Query, Record, Step, describe
from ...forms.model.query import in_part
from ...forms.refreshing.removals import Whereabouts
from ..base.clock import now
from .database import Database, to_json
from .packing import unpack_outcome
from .page_versions import page_fields
from .search import SearchStore
from .store import Store, shown_details

Fields = dict[str, str]

_ADD = "INSERT INTO version (refresh_id, search_id, key, change, ended_at) VALUES (?1, ?2, ?3, 'added', ?4)"
CLOSE = """
INSERT INTO version (refresh_id, search_id, key, change, fields, details, started_at, ended_at)
SELECT ?1, search_id, key, ?5, fields, details, (
    SELECT max(at) FROM (
        SELECT fetched_at AS at FROM page WHERE id = first_page_id
        UNION ALL SELECT ended_at FROM version WHERE search_id = ?2 AND key = ?3
    ) AS times
), ?4 FROM record WHERE search_id = ?2 AND key = ?3
"""
_WITH_RECORDS = "FROM version JOIN record USING (search_id, key) WHERE refresh_id = ? AND search_id = ? AND change = ?"
_FORGET = "DELETE FROM version WHERE refresh_id = ? AND search_id = ? AND key = ?"
_CONTENT = "SELECT fields, url, last_page_id FROM record WHERE search_id = ? AND key = ?"
_OVERWRITE = (
    "UPDATE record SET fields = ?3, url = ?4, last_page_id = ?5, details = NULL WHERE search_id = ?1 AND key = ?2"
)
_OF_THIS_REFRESH = "last_page_id IN (SELECT id FROM page WHERE search_id = ?2 AND refresh = ?1)"


class LastPage(NamedTuple):
    id: int
    run: int
    at: str


class RefreshStore(SearchStore):
    def __init__(self, store: Store, search_id: int, refresh: int) -> None:
        self.refresh = refresh
        super().__init__(store, search_id)

    def compare(self, old: Fields, record: Record, page: Outcome) -> bool | None:
        """Whether the stored values have changed, or None if this page's record cannot be compared with them."""
        return old != record.fields

    @cached_property
    def met(self) -> set[str]:
        """The records that this refresh has met."""
        wanted = f"SELECT key FROM record WHERE search_id = ?2 AND {_OF_THIS_REFRESH}"
        with self._database.reporting():
            return {key for (key,) in self._database.run(wanted, self.refresh, self.id)}

    def _rows(self, wanted: str, *values: object) -> list[tuple[Any, ...]]:
        with self._store.reading():
            return list(self._database.run(wanted, *values))

    def _upsert_records(self, sighted: Sequence[Record], page_id: int, page: Outcome | None = None) -> None:
        """Only a record's first sighting in a refresh is compared."""
        firsts = {one.id: one for one in reversed(sighted) if one.id not in self.met}
        stored, at = self.current(list(firsts)), now()
        for key, record in reversed(firsts.items()):
            if key not in stored:
                self._database.run(_ADD, self.refresh, self.id, key, at)
            elif page and stored[key] != record:
                self._renew(record, self.compare(stored[key].fields, record, page), at)
        super()._upsert_records(sighted, page_id)
        self.met.update(firsts)

    def _amend(self, amendments: Amendments) -> None:
        super()._amend(amendments)
        self.met.difference_update(amendments.withdrawn)

    def _renew(self, record: Record, is_change: bool | None, at: str) -> None:
        if is_change is None:
            return
        if is_change:
            self._database.run(CLOSE, self.refresh, self.id, record.id, at, "changed")
        renewal = (
            f"UPDATE record SET fields = ?, url = ?{', details = NULL' * is_change} WHERE search_id = ? AND key = ?"
        )
        self._database.run(renewal, to_json(record.shown), record.url, self.id, record.id)

    def revisions(self) -> list[tuple[str, Fields, Fields]]:
        """Each record that this refresh has changed, as it was and as it is."""
        rows = self._rows(
            f"SELECT key, version.fields, record.fields {_WITH_RECORDS}", self.refresh, self.id, "changed"
        )
        return [(key, _folded(old), _folded(new)) for key, old, new in rows]

    def added_records(self) -> dict[str, Fields]:
        rows = self._rows(f"SELECT key, record.fields {_WITH_RECORDS}", self.refresh, self.id, "added")
        return {key: _folded(fields) for key, fields in rows}

    def retract(self, keys: Iterable[str]) -> None:
        """Forgets this refresh's changes that have turned out to be none."""
        with self._store.transaction():
            self._database.run_many(_FORGET, [(self.refresh, self.id, key) for key in keys])

    def inherit(self, earlier: Mapping[str, str]) -> None:
        """Records that seemed added become the next versions of earlier ones, which keep their ids."""
        with self._store.transaction():
            for new, old in earlier.items():
                self._database.run(CLOSE, self.refresh, self.id, old, now(), "changed")
                self._database.run(_OVERWRITE, self.id, old, *self._database.run(_CONTENT, self.id, new).fetchone())
                self._database.run("DELETE FROM record WHERE search_id = ? AND key = ?", self.id, new)
                self._database.run(_FORGET, self.refresh, self.id, new)
            self._rename_sightings(earlier)

    def exchange(self, pairs: Mapping[str, str]) -> None:
        """Each two records were given each other's ids in this refresh."""
        both_ways = {**pairs, **{second: first for first, second in pairs.items()}}
        with self._store.transaction():
            contents = {key: self._database.run(_CONTENT, self.id, key).fetchone() for key in both_ways}
            self._database.run_many(_OVERWRITE, [(self.id, both_ways[key], *contents[key]) for key in both_ways])
            self._rename_sightings(both_ways)

    def _rename_sightings(self, names: Mapping[str, str]) -> None:
        wanted = "SELECT id, sightings FROM page WHERE search_id = ? AND refresh = ?"
        for page_id, sightings in self._database.run(wanted, self.id, self.refresh).fetchall() if names else ():
            if (renamed := " ".join(names.get(key, key) for key in sightings.split())) != sightings:
                self._database.run("UPDATE page SET sightings = ? WHERE id = ?", renamed, page_id)

    def conclude(self, removed: Iterable[str], coverage: Coverage, replanned: Iterable[str] = ()) -> None:
        """Joins the transaction that is open. `replanned` are the tags of the parts that were planned afresh."""
        self.learned = self.learned | {"bases": self.learned.get("bases", {}) | dict.fromkeys(replanned, self.refresh)}
        facts = to_json(coverage), to_json(self.learned), self.id
        self._database.run("UPDATE search SET coverage = ?, learned = ? WHERE id = ?", *facts)
        for key in sorted(removed):
            self._database.run(CLOSE, self.refresh, self.id, key, now(), "removed")
            self._database.run("DELETE FROM record WHERE search_id = ? AND key = ?", self.id, key)

    def earlier_records(self) -> list[str]:
        """Those that were known before this refresh."""
        added = "SELECT key FROM version WHERE refresh_id = ?1 AND search_id = ?2 AND change = 'added'"
        return [
            key
            for (key,) in self._rows(
                f"SELECT key FROM record WHERE search_id = ?2 EXCEPT {added}", self.refresh, self.id
            )
        ]

    def changes(self) -> dict[str, str]:
        """Of this refresh, by record."""
        return dict(
            self._rows("SELECT key, change FROM version WHERE refresh_id = ? AND search_id = ?", self.refresh, self.id)
        )

    def last_page(self, tag: str) -> LastPage:
        """Of one part."""
        return self._last_pages.get(tag, LastPage(0, 0, now()))

    @cached_property
    def _last_pages(self) -> dict[str, LastPage]:
        wanted = "SELECT step, id, run_id, fetched_at FROM page WHERE search_id = ? AND refresh = ? ORDER BY id"
        with self._store.reading():
            pages = self._database.stream(wanted, self.id, self.refresh)
            return {json.loads(step).get("part", ""): LastPage(*page) for step, *page in pages}

    def conditional_pages(self) -> dict[tuple[Query, int], tuple[Outcome, list[str]]]:
        """The latest answers that can be asked about with a condition, each with its records' keys."""
        pages = {}
        with self._store.reading():
            latest = {(query, json.loads(step)["page"]): number for number, query, step in self._pages("query, step")}
            wanted = set(latest.values())
            for number, step, reply, url, sightings in self._pages("step, reply, url, sightings"):
                if number in wanted and (answer := json.loads(reply))["condition"]:
                    outcome = unpack_outcome(json.loads(step), answer, (), url, 1)
                    pages[outcome.step.query, outcome.step.page] = outcome, sightings.split()
        return pages

    def _pages(self, columns: str) -> Iterator[Any]:
        """Of the crawl and of every refresh, each with its id first."""
        return self._database.stream(f"SELECT id, {columns} FROM page WHERE search_id = ? ORDER BY id", self.id)

    def absent(self) -> dict[str, Whereabouts]:
        """The records that this refresh has not met."""
        unmet = f"SELECT key, last_page_id FROM record WHERE search_id = ?2 AND NOT {_OF_THIS_REFRESH}"
        last_pages = dict(self._rows(unmet, self.refresh, self.id))
        eras, era = {}, 0  # a page of a crawl that went on later is as recent as the refresh before it
        for number, refresh in self._rows("SELECT id, refresh FROM page WHERE search_id = ? ORDER BY id", self.id):
            eras[number] = era = max(era, refresh)
        wanted = {eras[number] for number in last_pages.values()}
        subjects: defaultdict[str, set[str]] = defaultdict(set)
        with self._store.reading():
            for number, step, sightings in self._pages("step, sightings") if wanted else ():
                for key in last_pages.keys() & sightings.split() if eras[number] in wanted else ():
                    if eras[last_pages[key]] == eras[number]:
                        asked = Step.from_data(json.loads(step)).for_planner()
                        subjects[key].add(in_part(asked.part, describe(asked.query.filters)))
        return {key: Whereabouts(eras[number], frozenset(subjects[key])) for key, number in last_pages.items()}


def _folded(fields: str) -> Fields:
    return Record.showing("", json.loads(fields)).fields


class ChangeSpan(NamedTuple):
    """A record as it was before some changes, and as it is. None where it was not, or is not, in the table."""

    search_id: int
    key: str
    old: Fields | None
    new: Fields | None
    at: str  # of the last change


def spans(
    database: Database, after_refresh: int, from_time: str, *, of_pages: bool, search_id: int | None
) -> Iterator[ChangeSpan]:
    """Details count as values only where both versions have them."""
    owners = "search_id IS NULL" if of_pages else f"search_id = {search_id:d}" if search_id else "search_id IS NOT NULL"
    present, joined = _PAGE_NOW if of_pages else _RECORD_NOW
    wanted = f"""
    SELECT version.search_id, version.key, version.fields, version.details, at, {present}
    FROM (
        SELECT min(id) AS id, max(ended_at) AS at FROM version
        WHERE refresh_id > ? AND ended_at >= ? AND {owners} GROUP BY search_id, key
    ) AS firsts JOIN version USING (id) {joined} ORDER BY version.search_id, version.id
    """
    for owner, key, old, old_details, at, *values in database.stream(wanted, after_refresh, from_time):
        new, new_details = (values[0] and page_fields(*values), None) if of_pages else values
        before, after = _merged(old, old_details), _merged(new, new_details)
        if before and after and not (old_details and new_details):
            shown = shown_details(old_details or new_details)
            before, after = json.loads(old) | shown, json.loads(new) | shown
        yield ChangeSpan(owner, key, before, after, at)


def _merged(fields: str | None, details: str | None) -> Fields | None:
    return json.loads(fields) | shown_details(details) if fields else None


_RECORD_NOW = (
    "record.fields, record.details",
    "LEFT JOIN record ON record.search_id = version.search_id AND record.key = version.key",
)
_PAGE_NOW = (
    "visit.url, title, text",
    "LEFT JOIN address ON address.url = version.key LEFT JOIN visit ON address.id = address_id AND outcome = 'read'",
)
