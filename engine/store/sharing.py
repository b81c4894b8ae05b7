"""What the processes of one run tell each other: what they have spent, what has ended, and when a host is free."""

import json
from collections import Counter
from typing import NamedTuple

from .store import Store

SITE = "site"  # the kind of task that reads the search form at an address
TERMS = "terms"  # the kind of result whose reason is the address of terms that were agreed to
FINISHED = "finished"
LATEST_SENDING = 3.0  # seconds from claiming a host to sending, in a busy process


class Counts(NamedTuple):
    requests: int = 0
    records: int = 0
    pages: int = 0


class TaskResult(NamedTuple):
    kind: str
    subject: str
    status: str
    reason: str
    run: int


def add_counts(store: Store, counts: Counts, *, locks: bool = False) -> Counts:
    """Gives the run's totals. If it `locks` them, no other process changes them until the transaction ends."""
    adding = "UPDATE run SET requests = requests + ?, records = records + ?, pages = pages + ? WHERE id = ?"
    with store.database.reporting():
        if any(counts) or locks:
            store.database.run(adding, *counts, store.run_id)
        return Counts(
            *store.database.run("SELECT requests, records, pages FROM run WHERE id = ?", store.run_id).fetchone()
        )


def add_tally(store: Store, tally: Counter[str]) -> None:
    """It is kept among the run's settings, which needs no table."""
    with store.transaction():
        add_counts(store, Counts(), locks=True)
        (stored,) = store.database.run("SELECT CAST(settings AS TEXT) FROM run WHERE id = ?", store.run_id).fetchone()
        settings = json.loads(stored)
        settings["tally"] = tally + Counter(settings.get("tally"))
        store.database.run("UPDATE run SET settings = ? WHERE id = ?", json.dumps(settings), store.run_id)


class TaskResults:
    def __init__(self, store: Store) -> None:
        self._store = store

    def note(self, kind: str, subject: str, status: str, reason: str) -> None:
        with self._store.transaction():
            self._store.database.run(
                "INSERT INTO ending (run_id, kind, subject, status, reason) VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (run_id, kind, subject) DO UPDATE SET status = excluded.status, reason = excluded.reason",
                *(self._store.run_id, kind, subject, status, reason),
            )

    def of_this_run(self) -> list[TaskResult]:
        return self._where("run_id = ?", self._store.run_id)

    def of_subject(self, subject: str) -> list[TaskResult]:
        return self._where("subject = ?", subject)

    def latest(self, kind: str) -> list[TaskResult]:
        return self._where("id IN (SELECT max(id) FROM ending WHERE kind = ? GROUP BY subject)", kind)

    def _where(self, condition: str, value: object) -> list[TaskResult]:
        wanted = f"SELECT kind, subject, status, reason, run_id FROM ending WHERE {condition} ORDER BY id"
        with self._store.reading():
            return [TaskResult(*row) for row in self._store.database.run(wanted, value)]


class SharedPace:
    """Every process asks here before it sends, since one site's form may lead to a host that another has."""

    def __init__(self, store: Store) -> None:
        self._database, self._now = store.database, store.database.NOW

    def claim(self, host: str, gap: float) -> float:
        """The seconds to wait before asking again, or 0 once the next request is ours."""
        claiming = (
            f"INSERT INTO host (name, gap, free_at) VALUES (?1, ?2, {self._now} + ?2) ON CONFLICT (name)"
            f" DO UPDATE SET gap = excluded.gap, free_at = excluded.free_at WHERE host.free_at <= {self._now}"
        )
        with self._database.reporting():
            return 0.0 if not gap or self._database.run(claiming, host, gap).rowcount else max(self._wait(host), 0.001)

    def rest(self, host: str, seconds: float) -> None:
        resting = (
            f"INSERT INTO host (name, gap, free_at) VALUES (?1, 0, {self._now} + ?2) ON CONFLICT (name)"
            " DO UPDATE SET free_at = excluded.free_at WHERE host.free_at < excluded.free_at"
        )
        with self._database.reporting():
            self._database.run(resting, host, seconds)

    def inherit(self, host: str) -> float:
        """The seconds that a host is owed when it changes hands. Its last request may have gone out just now."""
        with self._database.reporting():
            row = self._database.run("SELECT gap FROM host WHERE name = ?", host).fetchone()
            if not row:
                return 0.0
            wait = self._wait(host)
        return max(0.0, wait, min(float(row[0]), wait + LATEST_SENDING))

    def _wait(self, host: str) -> float:
        return float(self._database.run(f"SELECT free_at - {self._now} FROM host WHERE name = ?", host).fetchone()[0])
