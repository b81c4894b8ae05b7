"""One run as one process sees it: its store, its budget, its network, and the status that it ends with."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self

from ...forms.recipe import Mismatch
from ..base.clock import unix_time
from ..base.errors import Blocked, BudgetSpent, FormdiverError, UsageError
from ..jobs.job import CrawlJob, RefreshJob
from ..store import Store
from ..store.sharing import FINISHED, TERMS, SharedPace, TaskResults
from .network import Network
from .progress import Progress, Watcher
from .spending import StoredBudget

if TYPE_CHECKING:
    from ..capture import Recorder


class Run:
    """An async context manager."""

    def __init__(self, job: CrawlJob, store: Store, watcher: Watcher, recorder: Recorder | None = None) -> None:
        self.job, self.store, self.watcher, self.recorder = job, store, watcher, recorder
        self.budget = StoredBudget(job, store)
        pace = SharedPace(store) if job.cluster.is_shared else None
        self.network = Network(job, self.budget, recorder, pace, self.note_terms)
        self.status, self.reason = "finished", ""
        self.tasks_left = self.harvests = 0  # the second counts those under way in this process

    async def __aenter__(self) -> Self:
        await self.network.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.network.__aexit__()

    def begin(self, more_settings: dict[str, Any] | None = None) -> None:
        job = self.job
        settings = {"seeds": job.seeds, "delay": job.politeness.delay, "browser": job.browser}
        settings |= {"robots_ignored": job.politeness.ignore_robots, "replay": bool(job.replay)}
        lvs = [[one.label, one.value, one.weight] for one in job.lvs.entries()]
        if not isinstance(job, RefreshJob):  # which takes these from the crawl's settings
            settings |= {"max_inputs": job.max_inputs, "lvs": lvs, "set": job.held, "command": job.command}
        self.store.begin_run(settings | (more_settings or {}))

    def join(self, run_id: int | None) -> None:
        """Takes part in one that another process began, and in what is left of its time."""
        self.store.run_id = run_id
        self.budget.started = time.monotonic() - max(0.0, time.time() - unix_time(self.store.run().started_at))
        self.budget.save()

    def note_terms(self, url: str) -> None:
        """That those at this address were agreed to."""
        TaskResults(self.store).note(TERMS, f"the terms at {url}", FINISHED, url)
        if self.recorder:
            self.recorder.log("terms", {"url": url})

    @property
    def has_many_sites(self) -> bool:
        return self.job.cluster.is_shared or len(self.job.urls) > 1 or self.harvests > 1

    def tell(self, doing: str) -> None:
        """The progress of the run as a whole."""
        self.watcher.update(Progress(self.budget.records, self.budget.requests, doing, to_do=self.tasks_left))

    def notifier(self, site: str) -> Callable[[str], None]:
        return lambda notice: self.watcher.notify(f"{site}: {notice}" if self.has_many_sites else notice)

    @contextmanager
    def ending(self, *, is_success: bool = True, is_last: Callable[[], bool] = lambda: True) -> Iterator[None]:
        """Leaves a status in the store whatever happens. Raises FormdiverError, and lets a cancellation through.

        Without `is_success`, only a failure ends the run. A process that is stopped ends it only if it `is_last`.
        """
        try:
            yield
        except (BudgetSpent, Blocked) as stop:
            self._end("budget" if isinstance(stop, BudgetSpent) else "blocked", str(stop))
        except BaseException as error:
            is_stopped = isinstance(error, asyncio.CancelledError | KeyboardInterrupt)
            with suppress(FormdiverError):  # a full disk has been reported by the write that met it
                self.budget.save()
                if is_last():
                    self._end("interrupted", "stopped by the user" if is_stopped else str(error))
            if isinstance(error, Mismatch):
                raise UsageError(str(error)) from None
            raise
        else:
            if is_success:
                self._end(self.status, self.reason)

    def _end(self, status: str, reason: str) -> None:
        self.budget.save()
        self.store.end_run(status, reason)
        if self.recorder:
            spent = {"requests": self.budget.requests, "tally": +self.budget.tally}
            self.recorder.log("end", {"status": status, "reason": reason} | spent)
