"""Has a Dask cluster do a run's tasks, each as a series of bounded stretches on the worker that its host belongs to."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import ceil
from uuid import uuid4

import cloudpickle
from distributed import Client, KilledWorker
from distributed.client import FutureCancelledError

from ..base.errors import FormdiverError
from ..jobs.job import CrawlJob
from ..runs.tasks import Executor, Task, Work, dispatch
from ..store.locks import GLANCE
from .dask_client import dask_client
from .ring import Ring
from .worker import Assignment, dismiss, leader_lock, stretch

STRETCH = 30.0  # seconds
RETRIES = 2  # of a task that raises. Dask has its own count for tasks whose worker dies
WAITING_NOTICE = 10  # polls with no worker
LOST = "the Dask scheduler no longer answers, or has dropped our tasks; the same command resumes"


async def lead(work: Work) -> None:
    run = work.run
    run.store.locks.take(leader_lock(run.store.run_id), wait=GLANCE)
    async with dask_client(run.job.cluster) as client:
        master = Master(work, client)
        try:
            await dispatch(work, master)
        finally:
            with suppress(OSError, TimeoutError):  # workers also stop by themselves once the leader's lock is gone
                await asyncio.wait_for(client.run(dismiss, master.token, on_error="ignore"), 20)


class Master(Executor):
    def __init__(self, work: Work, client: Client) -> None:
        super().__init__(work)
        self._client, self.token = client, uuid4().hex
        # As a task's result it goes to each worker once, outlives any of them, and is forgotten with this client.
        packed = cloudpickle.dumps(Assignment(type(work), _portable(work.run.job), work.run.store.run_id))
        self._assignment = client.submit(bytes, packed, key=f"order-{self.token}")
        self._ring, self._addresses = Ring(()), dict[str, str]()
        self._placed: dict[str, tuple[str | None, str]] = {}  # by host: its owner at the time, and its worker
        self._loads: Counter[str] = Counter()
        self._share = self._idle_polls = 0
        self._quarantine = asyncio.Lock()

    async def room(self, hosts: int) -> int:
        """A worker takes no more than an even share of the hosts, so that none idles while another has too many."""
        try:
            workers = (await self._client.scheduler.identity(n_workers=-1))["workers"]
        except (OSError, AttributeError):  # the client gives up its scheduler once it has lost it
            raise FormdiverError(LOST) from None
        self._addresses = {str(one["name"]): address for address, one in workers.items() if one["status"] == "running"}
        if self._addresses.keys() != self._ring.members:
            self._ring = Ring(self._addresses)
        self._idle_polls = 0 if self._addresses else self._idle_polls + 1
        if self._idle_polls == WAITING_NOTICE:
            self.work.run.watcher.notify("the cluster has no worker; waiting for one")
        self._share = min(await super().room(hosts), ceil(hosts / (len(self._addresses) or 1)))
        return self._share * len(self._addresses)

    def _worker_for(self, host: str) -> str | None:
        """A host stays where it is warm, unless its worker has gone or the ring has given it to another."""
        owner = self._ring.owner(host)
        former_owner, worker = self._placed.get(host, (None, None))
        if owner is None or (owner == former_owner and worker in self._addresses):
            return worker and self._addresses.get(worker)
        self._unplace(host)
        worker = self._ring.first(host, lambda name: self._loads[name] < self._share) or owner
        self._placed[host] = owner, worker
        self._loads[worker] += 1
        return self._addresses[worker]

    def _unplace(self, host: str) -> None:
        if placed := self._placed.pop(host, None):
            self._loads[placed[1]] -= 1

    async def do(self, task: Task) -> None:
        try:
            while not await self._stretch_or_retry(task):
                pass
        except KilledWorker:
            self.work.note(task, FormdiverError(f"{task.subject}: several workers died while they were on it"))
        finally:
            self._unplace(task.host)

    async def _stretch_or_retry(self, task: Task) -> bool:
        """Dask blames a worker's death on all of its tasks, so each is given another go apart from the others."""
        try:
            return await self._stretch(task)
        except KilledWorker:
            async with self._quarantine:
                return await self._stretch(task)

    async def _stretch(self, task: Task) -> bool:
        """Whether the task has ended."""
        worker = self._worker_for(task.host)
        future = self._client.submit(
            stretch,
            *(self._assignment, self.token, task, STRETCH),
            key=f"stretch-{uuid4().hex}",
            workers=worker and [worker],
            allow_other_workers=bool(worker),
            retries=RETRIES,
        )
        try:
            has_ended, notices = await future
        except FutureCancelledError:
            raise FormdiverError(LOST) from None
        finally:
            future.release()
        for notice in notices:
            self.work.run.watcher.notify(notice)
        return bool(has_ended)


def _portable(job: CrawlJob) -> CrawlJob:
    """A worker has a working directory of its own."""
    access = replace(job.access, ca_bundle=job.access.ca_bundle and job.access.ca_bundle.absolute())
    return replace(job, db=job.db.absolute(), access=access, attachments=job.attachments and job.attachments.absolute())
