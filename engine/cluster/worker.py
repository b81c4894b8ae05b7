"""A Dask worker's side of a run. A stretch lets one task go on for a while, and is safe to repeat anywhere.

Between two stretches the task keeps its session, its browser and its host's lock, but sends nothing. If no next one
comes soon it is dropped, and whoever gets one resumes from the store.
"""

from __future__ import annotations

import asyncio
import pickle
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from distributed import secede

from ..base.errors import FormdiverError
from ..jobs.job import CrawlJob
from ..runs.progress import Watcher
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store import Store
from ..store.locks import GLANCE, WORKERS
from .host_lock import attend_locked

KEPT_WARM = 5.0  # seconds that a task waits for its next stretch
ROUND = 0.5  # seconds between two looks at the leader and the waiting tasks

Result = tuple[bool, list[str]]  # whether the task has ended, and the notices since the last stretch

_worker_runs: dict[str, WorkerRun] = {}  # by the run's token
_starting = threading.Lock()


class Assignment(NamedTuple):
    work: type[Work]
    job: CrawlJob
    run_id: int | None


def leader_lock(run_id: int | None) -> str:
    return f"leader of {run_id}"


def stretch(assignment: bytes, token: str, task: Task, seconds: float) -> Result:
    """What Dask runs."""
    secede()  # it only waits, so the number of the worker's threads does not limit its hosts
    with _starting:
        if token not in _worker_runs:
            _worker_runs[token] = WorkerRun(token, pickle.loads(assignment))
        result = _worker_runs[token].submit(task, seconds)
    return result.result()


async def dismiss(token: str) -> None:
    if worker_run := _worker_runs.get(token):
        worker_run.is_dismissed = True
        await asyncio.to_thread(worker_run.thread.join)


@dataclass
class _Warm:
    task: Task
    attending: asyncio.Task[bool]
    stretches: int = 0  # under way
    idle_since: float = 0.0


class _Notices(Watcher):
    def __init__(self) -> None:
        self.unsent: list[str] = []

    def notify(self, notice: str) -> None:
        self.unsent.append(notice)


class WorkerRun:
    """One run's tasks on this worker. They share a thread and a loop of their own, and so a gate and a connection."""

    def __init__(self, token: str, assignment: Assignment) -> None:
        self._token, self._assignment, self._notices = token, assignment, _Notices()
        self._warm: dict[str, _Warm] = {}  # by host
        self._loop = asyncio.new_event_loop()
        self._work: asyncio.Future[Work] = self._loop.create_future()
        self._results: set[Future[Result]] = set()
        self._failure: Exception = FormdiverError("the run's leader has gone, or cannot be seen in the worker's store")
        self.is_dismissed = False
        self.thread = threading.Thread(target=self._live, name="formdiver", daemon=True)
        self.thread.start()

    def submit(self, task: Task, seconds: float) -> Future[Result]:
        result: Future[Result] = Future()
        self._results.add(result)
        self._loop.call_soon_threadsafe(lambda: self._loop.create_task(self._answer(result, task, seconds)))
        return result

    def _live(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                try:
                    runner.run(self._serve())
                finally:
                    with _starting:
                        del _worker_runs[self._token]
        except Exception as error:
            self._failure = error
        for result in self._results:
            result.set_exception(self._failure)

    async def _serve(self) -> None:
        work, job, run_id = self._assignment
        with Store(job.db) as store:
            store.locks.take(WORKERS, is_shared=True, wait=GLANCE)
            if not store.locks.is_held(leader_lock(run_id)):
                return
            async with Run(job, store, self._notices) as run:
                run.join(run_id)
                self._work.set_result(work(run))
                try:
                    while not self.is_dismissed and store.locks.is_held(leader_lock(run_id)):
                        run.budget.save()
                        await self._drop_idle()
                        await asyncio.sleep(ROUND)
                finally:
                    await self._drop(*self._warm)
                    run.budget.save()

    async def _drop_idle(self) -> None:
        stale = time.monotonic() - KEPT_WARM
        await self._drop(*(host for host, warm in self._warm.items() if not warm.stretches and warm.idle_since < stale))

    async def _drop(self, *hosts: str) -> None:
        dropped = [self._warm.pop(host).attending for host in hosts]
        for attending in dropped:
            attending.cancel()
        await asyncio.gather(*dropped, return_exceptions=True)

    async def _answer(self, result: Future[Result], task: Task, seconds: float) -> None:
        try:
            has_ended = await self._stretch(await asyncio.shield(self._work), task, seconds)
        except (
            FormdiverError
        ) as error:  # the store's: the stretch fails once this thread is gone, and its retry gets a new one
            self._failure, self.is_dismissed = error, True
            return
        except Exception as error:
            result.set_exception(error)
        else:
            notices, self._notices.unsent = self._notices.unsent, []
            result.set_result((has_ended, notices))
        self._results.discard(result)

    async def _stretch(self, work: Work, task: Task, seconds: float) -> bool:
        host, parked = task.host, work.run.network.parked
        if host in self._warm and self._warm[host].task != task:
            await self._drop(host)
        if host not in self._warm:
            self._warm[host] = _Warm(task, asyncio.create_task(attend_locked(work, task)))
        warm = self._warm[host]
        warm.stretches += 1
        parked.discard(host)
        await asyncio.wait([warm.attending], timeout=seconds)
        warm.stretches, warm.idle_since = warm.stretches - 1, time.monotonic()
        if not warm.attending.done():
            if not warm.stretches:
                parked.add(host)
                warm.attending.add_done_callback(lambda _: parked.discard(host))
            return False
        if self._warm.get(host) is warm:
            del self._warm[host]
        return not warm.attending.cancelled() and warm.attending.result()
