"""A run's work as tasks, each of one host, and the loop that hands them out. One's failure holds up no other."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from ...forms.recipe import Mismatch
from ..base.errors import Blocked, BudgetSpent, FormdiverError, Rationed, UsageError
from ..store.search import search_at
from ..store.sharing import FINISHED, SITE, TaskResult, TaskResults
from .run import Run

POLL = 0.5  # seconds between two looks at what other processes have done; longer where a look is slow

# A result's status, by what stopped the task. The narrower class comes first.
_STOPS: dict[str, type[Exception]] = {
    "rationed": Rationed,
    "budget": BudgetSpent,
    "blocked": Blocked,
    "mismatch": UsageError,
    "failed": FormdiverError,
}


class Task(NamedTuple):
    host: str
    kind: str
    subject: str


class Work(ABC):
    """A crawl, a discovery or a refresh. All that it knows of its progress is in the store, for any process to read."""

    def __init__(self, run: Run) -> None:
        self.run, self.task_results = run, TaskResults(run.store)

    @abstractmethod
    def begin(self) -> None:
        """Once for each run."""

    @abstractmethod
    def left(self) -> list[Task]:
        """Those that can be done now, or are under way. The most urgent come first."""

    @abstractmethod
    async def do(self, task: Task) -> None:
        """Goes on from whatever the store holds of it."""

    def conclude(self) -> None:
        """Raises what ended the run, if it did not finish. It can be repeated."""
        self.raise_if_spent()
        self.raise_first(self.task_results.of_this_run())

    async def attend(self, task: Task) -> None:
        try:
            await self.run.network.past_walls(lambda: self.do(task), self.run.notifier(task.host))
        except Mismatch as error:
            self.note(task, UsageError(str(error)))
        except (Blocked, BudgetSpent, FormdiverError) as stop:
            self.note(task, stop)
        else:
            self.note(task)

    def note(self, task: Task, stop: Exception | None = None) -> None:
        status = next((status for status, kind in _STOPS.items() if isinstance(stop, kind)), FINISHED)
        self.run.budget.save()
        if stop and task.kind == SITE:
            search_at(self.run.store, task.subject).note_unreached(str(stop))
        self.task_results.note(task.kind, task.subject, status, str(stop or ""))

    def unended(self, tasks: Iterable[Task]) -> list[Task]:
        ended = {result[:2] for result in self.task_results.of_this_run()}
        return [task for task in tasks if task[1:] not in ended]

    def raise_if_spent(self) -> None:
        task_results = self.task_results.of_this_run()
        spent = next((result.reason for result in task_results if result.status == "budget"), None)
        if spent := spent or (self.run.budget.spent if self.left() else None):
            self.tell_of(result for result in task_results if result.status != "budget")
            raise BudgetSpent(spent)

    def raise_first(self, task_results: Iterable[TaskResult]) -> None:
        """In the order in which the sites were given, so that the outcome does not depend on which was quicker."""
        places = {url: place for place, url in enumerate(self.run.job.urls)}
        troubles = [result for result in task_results if result.status != FINISHED]
        troubles.sort(key=lambda result: (result.status == "rationed", places.get(result.subject, len(places))))
        if troubles:
            self.tell_of(result for result in troubles if result.reason != troubles[0].reason)
            stop = _STOPS[troubles[0].status](troubles[0].reason)
            if isinstance(stop, FormdiverError):
                stop.is_one_of_many = len(places) > 1
            raise stop

    def tell_of(self, task_results: Iterable[TaskResult]) -> None:
        for reason in dict.fromkeys(result.reason for result in task_results if result.status != FINISHED):
            self.run.watcher.notify(reason)


class Executor:
    """Those of this process alone. Dask's workers and peers are the other two kinds."""

    def __init__(self, work: Work) -> None:
        self.work = work

    async def room(self, hosts: int) -> int:
        """How many of the hosts that have tasks left may be worked on at once."""
        return self.work.run.job.cluster.hosts_at_once

    def takes(self, host: str) -> bool:
        return True

    async def do(self, task: Task) -> None:
        """It may come back before the task has ended."""
        await self.work.attend(task)


async def dispatch(work: Work, executor: Executor) -> None:
    """Until no task is left or the budget is spent. A fault of ours is raised once the other hosts are done."""
    run = work.run
    running: dict[str, asyncio.Task[None]] = {}
    faults: dict[str, BaseException] = {}
    try:
        while True:
            began = time.monotonic()
            run.budget.save()
            left = [] if run.budget.spent else [task for task in work.left() if task.host not in faults]
            if not left and not running:
                break
            hosts = len({task.host for task in left} | running.keys())
            room = min(await executor.room(hosts), run.budget.sites_at_once)
            for task in left:
                if len(running) < room and task.host not in running and executor.takes(task.host):
                    running[task.host] = asyncio.create_task(_see_to(task, executor))
            run.tasks_left = len(left)
            await _wait(run, running.values(), 10 * (time.monotonic() - began))
            for host in [host for host, attending in running.items() if attending.done()]:
                if fault := running.pop(host).exception():
                    if isinstance(fault, FormdiverError):  # a site's own failure is a result, so this is the store's
                        raise fault
                    faults[host] = fault
    finally:
        for unfinished in running.values():
            unfinished.cancel()
        await asyncio.gather(*running.values(), return_exceptions=True)
    if faults:
        raise next(iter(faults.values()))


async def _see_to(task: Task, executor: Executor) -> None:
    await executor.do(task)
    await executor.work.run.watcher.after_task(executor.work.run.store, task.subject)


async def _wait(run: Run, running: Iterable[asyncio.Task[None]], rest: float) -> None:
    """The rest keeps a long list of tasks from being read again for each one that ends."""
    is_shared = run.job.cluster.is_shared
    if is_shared:
        run.tell("")
    await asyncio.sleep(min(rest, 10.0))
    if tasks := list(running):
        await asyncio.wait(tasks, timeout=POLL if is_shared else None, return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(POLL)
