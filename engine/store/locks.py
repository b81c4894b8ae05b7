"""Named locks, held by the database for as long as their process lives. They need no heartbeat and no clock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..base.errors import FormdiverError
from .database import Database

WRITER = "writer"  # of the process that leads a run, or shared by peers
WORKERS = "workers"  # shared by the workers of a run
GLANCE = 0.5  # seconds: longer than another process holds a lock to see whether it is free


class Locks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[str, bool] = {}  # whether each is shared

    def take(self, name: str, *, is_shared: bool = False, wait: float = 0.0) -> bool:
        deadline = time.monotonic() + wait
        with self._database.reporting():
            while name in self._held or not self._database.try_lock(name, is_shared):
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.02)
        self._held[name] = is_shared
        return True

    def release(self, name: str) -> None:
        with self._database.reporting():
            self._database.unlock(name, self._held.pop(name))

    def release_all(self) -> None:
        for name in list(self._held):
            self.release(name)

    def is_held(self, name: str, *, even_shared: bool = False) -> bool:
        """Those who only ask about a sole holder do not mislead each other."""
        if not self._database.may_be_locked(name):
            return False
        if is_free := self.take(name, is_shared=not even_shared):
            self.release(name)
        return not is_free

    @contextmanager
    def writing(self, *, among_peers: bool = False) -> Iterator[None]:
        """One run at a time. The workers of one that was killed stop within seconds, and are waited for."""
        if not self.take(WRITER, is_shared=among_peers, wait=GLANCE):
            raise self._busy()
        try:
            deadline = time.monotonic() + 30
            while self.is_held(WORKERS, even_shared=True):
                if time.monotonic() > deadline:
                    raise self._busy()
                time.sleep(0.1)
            yield
        finally:
            self._leave(among_peers)

    def _leave(self, among_peers: bool) -> None:
        if among_peers:
            self.release(WRITER)
            if not self.take(WRITER):
                return
        if not self.is_held(WORKERS, even_shared=True):
            self._database.forget_locks()
        self.release(WRITER)

    def _busy(self) -> FormdiverError:
        return FormdiverError(
            f"another crawl is using {self._database.place}; wait for it to end, or give another --db"
        )
