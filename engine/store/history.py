"""What a crawl asked and found, read back for the preview, the spot checks and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import insert, select
from sqlmodel import col

from ...forms.model import Outcome
from .packing import unpack_outcome
from .search import SearchStore
from .store import Store, rows_of
from .tables import PageRow, VerificationRow


@dataclass(frozen=True, slots=True)
class PageFacts:
    """One page's place in the crawl."""

    at: str
    requests: int
    new: int
    rows: int
    number: int  # among its query's pages
    purpose: str
    filters: dict[str, str]


class Extent(NamedTuple):
    """Of the crawl's result pages."""

    first: str | None  # when it was fetched
    last: str | None
    searches: int
    requests: int


class History(SearchStore):
    def visits(self) -> Iterator[PageFacts]:
        rows = self._pages(PageRow.fetched_at, PageRow.requests, PageRow.new, PageRow.sightings, PageRow.step)
        for at, requests, new, sightings, step in rows:
            yield PageFacts(at, requests, new, len(sightings.split()), step["page"], step["purpose"], step["filters"])

    def answers(self) -> Iterator[tuple[Outcome, int]]:
        """Each page without its records, and how many it had."""
        for step, reply, url, sightings in self._pages(PageRow.step, PageRow.reply, PageRow.url, PageRow.sightings):
            yield unpack_outcome(step, reply, (), url, 1), len(sightings.split())

    def _pages(self, *columns: Any) -> Iterator[Sequence[Any]]:
        with self._store.reading() as connection:
            of_the_crawl = select(*columns).where(col(PageRow.search_id) == self.id, col(PageRow.refresh) == 0)
            yield from connection.execute(of_the_crawl.order_by(col(PageRow.id)))

    def sample(self, size: int) -> list[dict[str, str]]:
        return list(self.drawn(size))

    def drawn(self, size: int) -> Iterator[dict[str, str]]:
        """Rows with their provenance, in the table's order: all, or `size` in a repeatable random draw."""
        database, mine = self._database, "FROM record WHERE search_id = ?"
        with self._store.reading():
            (count,) = database.run(f"SELECT count(*) {mine}", self.id).fetchone()
            places = set(Random(0).sample(range(count), min(size, count)))
            ids = enumerate(database.stream(f"SELECT id {mine} ORDER BY id", self.id))
            if drawn := ", ".join(str(row[0]) for place, row in ids if place in places):
                yield from rows_of(database, f"id IN ({drawn})")

    def first(self, size: int) -> list[dict[str, str]]:
        earliest = "id IN (SELECT id FROM record WHERE search_id = ? ORDER BY id LIMIT ?)"
        with self._store.reading():
            return list(rows_of(self._database, earliest, self.id, size))

    def still_missing(self) -> list[dict[str, str]]:
        """The records that spot checks found, and that the table has not gained since."""
        missed = (row for result in verifications(self._store) for row in result["missing_records"])
        rows = {row["_id"]: row for row in missed if row["_site"] == self.url}
        known = self.current(list(rows))
        return [row for key, row in rows.items() if key not in known]


def extent_of(store: Store, search_id: int | None = None) -> Extent:
    mine = "" if search_id is None else f"AND search_id = {search_id:d}"
    wanted = f"""
    SELECT min(began), max(ended), count(*), coalesce(sum(spent), 0) FROM (
        SELECT min(fetched_at) AS began, max(fetched_at) AS ended, sum(requests) AS spent
        FROM page WHERE refresh = 0 {mine} GROUP BY search_id, query
    ) AS searches
    """
    with store.reading():
        first, last, searches, requests = store.database.run(wanted).fetchone()
    return Extent(first, last, searches, int(requests))


def verifications(store: Store) -> list[dict[str, Any]]:
    """Oldest first."""
    with store.reading() as connection:
        return list(connection.scalars(select(col(VerificationRow.result)).order_by(col(VerificationRow.id))))


def add_verification(store: Store, result: dict[str, Any]) -> None:
    with store.transaction() as connection:
        connection.execute(insert(VerificationRow).values(checked_at=result["checked_at"], result=result))
