"""One invocation of a crawl: holds the store, goes through the sites, and ends with a status whatever happens."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from ..forms.recipe import Mismatch
from .errors import Blocked, BudgetSpent, FormdiverError, UsageError
from .fetch.budget import Budget
from .harvest import Harvest
from .job import Job
from .progress import Progress, Watcher
from .store import SearchStore, Store
from .store.database import revision_of, sole_writer

if TYPE_CHECKING:
    from .capture import Recorder

REPORT_EVERY = 1.0  # seconds; longer where working out the coverage is slow
PLAN_EVERY = 30  # reports


class Run:
    """What the live crawl and the replay share."""

    def __init__(self, job: Job, store: Store, watcher: Watcher) -> None:
        self.job, self.store, self.watcher = job, store, watcher
        self.budget = Budget(job.max_requests, job.max_seconds)
        self.recorder: Recorder | None = None
        self.status, self.reason = "finished", ""
        self._earlier_records = 0  # found in this run, on the sites before
        self._first_records = 0  # that the current site had when the run came to it
        self._coverage: dict[str, Any] = {}
        self._report_at = 0.0
        self._reports = 0

    @contextmanager
    def harvesting(self, harvest: Harvest) -> Iterator[None]:
        self._first_records, self._report_at = harvest.records, 0.0
        try:
            yield
        finally:
            self._earlier_records += harvest.records - self._first_records
            with suppress(FormdiverError):  # a full disk has been reported by the write that met it
                harvest.report(with_plan=True)

    def show(self, harvest: Harvest, doing: str, details_left: int | None = None) -> None:
        if (started := time.monotonic()) >= self._report_at:
            self._reports += 1
            self._coverage = harvest.report(with_plan=self._reports % PLAN_EVERY == 0)
            self.store.update_run(self.budget.requests)
            self._report_at = started + max(REPORT_EVERY, 30 * (time.monotonic() - started))
        share, basis = self._coverage["share"], self._coverage["basis"]
        self.watcher.update(Progress(harvest.records, self.budget.requests, doing, share, basis, details_left))

    def check_records(self, harvest: Harvest) -> None:
        limit = self.job.max_records
        if limit and self._earlier_records + harvest.records - self._first_records >= limit:
            raise BudgetSpent(f"the budget of {limit} records is spent")

    def note_failure(self, search: SearchStore, cause: str) -> None:
        """For a site whose form was never reached."""
        if not search.pages:
            gap = {"query": "(the whole site)", "cause": cause, "found": 0, "stated": None}
            search.describe(coverage={"share": None, "basis": "unknown", "range": None, "reason": cause, "gaps": [gap]})


Work = Callable[[Run], Awaitable[None]]


async def _crawl(run: Run) -> None:
    if run.job.quest:
        from .discovery.running import run_discovery

        await run_discovery(run)
    elif run.job.replay:
        from .replay import replay

        await replay(run, run.job.replay)
    else:
        from .live import crawl_sites

        await crawl_sites(run)


async def run_job(job: Job, watcher: Watcher, work: Work = _crawl) -> None:
    """Leaves the result in the store. Raises FormdiverError, and lets a cancellation through once it is noted."""
    is_new = revision_of(job.db) is None and not job.db.exists()
    with ExitStack() as stack:
        stack.enter_context(sole_writer(job.db))
        cleanup = stack.enter_context(ExitStack())
        run = Run(job, stack.enter_context(Store(job.db, create=True)), watcher)
        try:
            await _run(run, stack, work)
        except FormdiverError:
            if is_new and not run.store.has_pages():
                cleanup.callback(job.db.unlink)
            raise


async def _run(run: Run, stack: ExitStack, work: Work) -> None:
    job = run.job
    if job.record:
        from .capture import Recorder

        if not job.record.exists() and run.store.has_pages():
            raise UsageError(f"{job.db} holds pages that a new capture would lack; give another --db to record afresh")
        run.recorder = stack.enter_context(Recorder(job.record))
    settings = {"seeds": job.seeds[:100], "delay": job.manners.delay, "browser": job.browser}
    run.store.begin_run(settings | {"robots_ignored": job.manners.ignore_robots, "replay": bool(job.replay)})
    try:
        await work(run)
    except (BudgetSpent, Blocked) as stop:
        run.status, run.reason = "budget" if isinstance(stop, BudgetSpent) else "blocked", str(stop)
    except Mismatch as error:
        run.status, run.reason = "interrupted", str(error)
        raise UsageError(str(error)) from None
    except BaseException as error:
        is_stopped = isinstance(error, asyncio.CancelledError | KeyboardInterrupt)
        run.status, run.reason = "interrupted", "stopped by the user" if is_stopped else str(error)
        raise
    finally:
        with suppress(FormdiverError) if run.status == "interrupted" else ExitStack():
            _end(run)


def _end(run: Run) -> None:
    run.store.update_run(run.budget.requests, run.status, run.reason)
    if run.recorder:
        run.recorder.log("end", {"status": run.status, "reason": run.reason, "requests": run.budget.requests})
