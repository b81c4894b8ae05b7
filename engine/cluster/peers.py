"""Peers without a master. Each takes its arc of a ring of those that are alive, and a lock shows that one is."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from ..base.errors import FormdiverError, UsageError
from ..jobs.job import CrawlJob, DiscoverJob, RefreshJob
from ..runs.tasks import Executor, Task, Work, dispatch
from ..store.locks import GLANCE
from .host_lock import attend_locked
from .ring import Ring

LATENESS = 10.0  # seconds for which a peer that has not appeared keeps its arc
ROLL_CALL = 0.5  # seconds between two


class Peer(Executor):
    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._run, self._locks, cluster = work.run, work.run.store.locks, work.run.job.cluster
        self._name, self._others = str(cluster.peer), [name for name in cluster.peers if name != cluster.peer]
        self._awaited, self._awaited_until = set(self._others), 0.0
        self._is_over = False
        self._ring, self._called_at = Ring(cluster.peers), 0.0

    def _others_alive(self) -> list[str]:
        return [name for name in self._others if self._locks.is_held(f"peer {name}")]

    @contextmanager
    def _alone_at_the_door(self) -> Iterator[None]:
        """Peers come and go one at a time, so that one of them begins the run and the last one knows that it is."""
        if not self._locks.take("door", wait=600):
            raise FormdiverError("another peer has been starting or ending for ten minutes")
        try:
            yield
        finally:
            self._locks.release("door")

    async def take_part(self) -> None:
        self._join()
        with self._run.ending(is_last=self._leave):
            self._awaited_until = time.monotonic() + LATENESS
            await dispatch(self.work, self)
            self._is_over = True
            with self._alone_at_the_door():
                self.work.conclude()

    def _join(self) -> None:
        run, terms = self._run, _terms(self._run.job)
        with self._alone_at_the_door():
            if not self._locks.take(f"peer {self._name}", wait=GLANCE):
                raise FormdiverError(f"a peer named {self._name} is running already")
            latest = next(reversed(run.store.runs()), None)
            is_open = latest and not latest.status and "terms" in latest.settings
            if latest and is_open and self._locks.is_held(f"peers of {latest.id}", even_shared=True):
                if changed := [name for name in terms if terms[name] != latest.settings["terms"][name]]:
                    raise UsageError(f"the peers at work on {run.store.place} were given other {', '.join(changed)}")
                run.join(latest.id)
            else:
                run.begin({"terms": terms})
                with run.ending(is_success=False):
                    self.work.begin()
            self._locks.take(f"peers of {run.store.run_id}", is_shared=True, wait=GLANCE)

    def _leave(self) -> bool:
        """Whether the run is over, or no peer is left to go on with it."""
        with self._alone_at_the_door():
            self._locks.release(f"peer {self._name}")
            self._locks.release(company := f"peers of {self._run.store.run_id}")
            return self._is_over or not self._locks.is_held(company, even_shared=True)

    def takes(self, host: str) -> bool:
        if (now := time.monotonic()) > self._called_at + ROLL_CALL:
            alive, self._called_at = self._others_alive(), now
            self._awaited = self._awaited.difference(alive) if now < self._awaited_until else set()
            if (members := {self._name, *alive, *self._awaited}) != self._ring.members:
                self._ring = Ring(members)
        return self._ring.owner(host) == self._name

    async def do(self, task: Task) -> None:
        """Lets go of a host whose owner has come, or come back."""
        attending = asyncio.create_task(attend_locked(self.work, task))
        try:
            while self.takes(task.host):
                if (await asyncio.wait([attending], timeout=ROLL_CALL))[0]:
                    attending.result()
                    return
        finally:
            attending.cancel()
            await asyncio.gather(attending, return_exceptions=True)


def _terms(job: CrawlJob) -> dict[str, Any]:
    """What all peers must have been given alike."""
    is_refresh, discovery = isinstance(job, RefreshJob), job if isinstance(job, DiscoverJob) else None
    terms = {
        "addresses": not is_refresh and sorted(job.urls),
        "settings": "refresh" if is_refresh else discovery.settings if discovery else job.asked,
        "--peers": job.cluster.peers,
        "budgets": (job.max_requests, job.max_seconds, job.max_records, job.max_pages),
        "things to read": (job.details, bool(job.attachments), discovery and discovery.harvest),
    }
    return {name: blake2b(repr(value).encode(), digest_size=8).hexdigest() for name, value in terms.items()}
