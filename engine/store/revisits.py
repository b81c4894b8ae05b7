"""The refreshes of a store: each site's turn in them, and what came of every revisit."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, select, update
from sqlmodel import col

from ..base.clock import now
from .store import Store
from .tables import RunRow, refresh, revisit, turn, version

DUE = "due"  # in the place of a result: the subject has joined a turn that is under way


class Refresh(NamedTuple):
    number: int
    started_at: str
    ended_at: str | None
    policy: str
    interval: float


class Turn(NamedTuple):
    refresh: int
    subjects: list[list[Any]]
    due: list[str]
    not_seen: int
    coverage: dict[str, Any] | None


class Revisit(NamedTuple):
    refresh: int
    subject: str
    at: str
    result: str
    has_changed: bool


class Refreshes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Refresh]:
        with self._store.reading() as connection:
            return [Refresh(*row) for row in connection.execute(select(refresh).order_by(refresh.c.id))]

    def begin(self, policy: str, interval: float) -> Refresh:
        """Goes on with one that was stopped."""
        with self._store.transaction() as connection:
            settings = {"policy": policy, "interval": interval}
            if not connection.execute(update(refresh).where(refresh.c.ended_at.is_(None)).values(settings)).rowcount:
                connection.execute(insert(refresh).values(started_at=now(), **settings))
        return self.all()[-1]

    def end(self, number: int) -> None:
        with self._store.transaction() as connection:
            is_open = (refresh.c.id == number) & refresh.c.ended_at.is_(None)
            connection.execute(update(refresh).where(is_open).values(ended_at=now()))

    def taken_until(self) -> int:
        """The last one whose changes are not owed to the user's command."""
        runs = [
            run.settings for run in self._store.runs() if run.settings.get("on_change") and "refresh" in run.settings
        ]
        taken = [settings["refresh"] for settings in runs if settings.get("is_taken")]
        return max(taken, default=runs[0]["refresh"] - 1 if runs else len(self.all()))

    def note_taken(self, number: int) -> None:
        if own := [run for run in self._store.runs() if run.settings.get("refresh") == number]:
            noting = update(RunRow).where(col(RunRow.id) == own[-1].id)
            with self._store.transaction() as connection:
                connection.execute(noting.values(settings=own[-1].settings | {"on_change": True, "is_taken": True}))

    def latest_turns(self) -> dict[int, int]:
        """The number of the refresh in which each search last had one."""
        with self._store.reading() as connection:
            rows = connection.execute(select(turn.c.search_id, func.max(turn.c.refresh_id)).group_by(turn.c.search_id))
            return dict(rows.all())

    def counts(self, number: int) -> dict[str, int]:
        counted = select(version.c.change, func.count()).where(version.c.refresh_id == number)
        with self._store.reading() as connection:
            found = {row[0]: row[1] for row in connection.execute(counted.group_by(version.c.change))}
        return {change: found.get(change, 0) for change in ("added", "changed", "removed")}


class Turns:
    """Those of one search or, with no search, of the pages that were discovered."""

    def __init__(self, store: Store, search_id: int | None) -> None:
        self._store, self._id = store, search_id
        self._mine = turn.c.search_id == search_id

    def latest(self) -> Turn | None:
        columns = turn.c.refresh_id, turn.c.subjects, turn.c.due, turn.c.not_seen, turn.c.coverage
        with self._store.reading() as connection:
            row = connection.execute(select(*columns).where(self._mine).order_by(turn.c.id.desc()).limit(1)).first()
        return Turn(*row) if row else None

    def basis(self) -> int:
        """The latest refresh that planned afresh, or 0."""
        with self._store.reading() as connection:
            return connection.scalar(select(func.max(turn.c.refresh_id)).where(self._mine, turn.c.is_basis)) or 0

    def shares(self) -> list[float]:
        """Of its subjects, how many each turn read."""
        sizes = select(func.json_array_length(turn.c.due), func.json_array_length(turn.c.subjects)).where(self._mine)
        with self._store.reading() as connection:
            return [due / max(known, 1) for due, known in connection.execute(sizes.order_by(turn.c.id))]

    def begin(self, number: int, subjects: list[list[Any]], due: list[str]) -> None:
        earlier = self.latest()
        with self._store.transaction() as connection:
            if not self.amend(connection, number, subjects=subjects, due=due, coverage=None):
                facts = {"subjects": subjects, "due": due, "not_seen": earlier.not_seen if earlier else 0}
                connection.execute(insert(turn).values(refresh_id=number, search_id=self._id, is_basis=False, **facts))

    def amend(self, connection: Connection, number: int, **facts: Any) -> bool:
        return bool(
            connection.execute(update(turn).where(self._mine, turn.c.refresh_id == number).values(facts)).rowcount
        )

    def revisits(self) -> list[Revisit]:
        columns = revisit.c.refresh_id, revisit.c.subject, revisit.c.visited_at, revisit.c.result, revisit.c.has_changed
        wanted = select(*columns).where(revisit.c.search_id == self._id, revisit.c.result != DUE).order_by(revisit.c.id)
        with self._store.reading() as connection:
            return [Revisit(*row) for row in connection.execute(wanted)]

    def noted(self, number: int, after: int = 0) -> list[tuple[int, str, str]]:
        """The id, the subject and the result, or DUE, of each entry of one refresh past the given id."""
        mine = (revisit.c.search_id == self._id) & (revisit.c.refresh_id == number) & (revisit.c.id > after)
        wanted = select(revisit.c.id, revisit.c.subject, revisit.c.result).where(mine).order_by(revisit.c.id)
        with self._store.reading() as connection:
            return [tuple(row) for row in connection.execute(wanted)]

    def open_due(self, number: int) -> list[str]:
        """What its turn in this refresh began with, until that has ended."""
        is_open = self._mine & (turn.c.refresh_id == number) & turn.c.coverage.is_(None)
        with self._store.reading() as connection:
            return connection.scalar(select(turn.c.due).where(is_open)) or []

    def add(self, connection: Connection, revisits: Iterable[Revisit]) -> None:
        names = "refresh_id", "subject", "visited_at", "result", "has_changed"
        if rows := [dict(zip(names, one, strict=True), search_id=self._id) for one in revisits]:
            connection.execute(insert(revisit), rows)
