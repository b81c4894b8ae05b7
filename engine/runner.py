"""Carries out a job: holds its store, and has its work done here, by Dask's workers or among peers."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from .base.errors import FormdiverError, UsageError
from .crawling.work import Crawling
from .jobs.job import CrawlJob, DiscoverJob, LookupJob, RefreshJob
from .runs.progress import Watcher
from .runs.run import Run
from .runs.tasks import Executor, Work, dispatch
from .store import Store

if TYPE_CHECKING:
    from .capture import Recorder


async def run_job(job: CrawlJob, watcher: Watcher) -> None:
    """Leaves the result in the store. Raises FormdiverError, and lets a cancellation through once it is noted."""
    new_file = job.db.path if job.db.path and not job.db.path.exists() and not job.cluster.peer else None
    with ExitStack() as cleanup, Store(job.db, create=True) as store, ExitStack() as stack:
        stack.enter_context(store.locks.writing(among_peers=bool(job.cluster.peer)))
        try:
            async with Run(job, store, watcher, _recorder(job, store, stack)) as run:
                await _run_work(run)
        except FormdiverError:
            if new_file and not store.has_pages():
                cleanup.callback(new_file.unlink)
            raise


def _recorder(job: CrawlJob, store: Store, stack: ExitStack) -> Recorder | None:
    if not job.record:
        return None
    from .capture import Recorder

    if not job.record.exists() and store.has_pages():
        raise UsageError(f"{job.db} holds pages that a new capture would lack; give another --db to record afresh")
    return stack.enter_context(Recorder(job.record))


async def _run_work(run: Run) -> None:
    if run.job.cluster.peer:
        from .cluster.peers import Peer

        await Peer(_work_for(run)).take_part()
        return
    run.begin()
    with run.ending():
        if run.job.replay:
            from .replay.player import replay

            await replay(run, run.job.replay)
        else:
            await _lead(_work_for(run))


async def _lead(work: Work) -> None:
    work.begin()
    if work.run.job.cluster.is_shared:
        from .cluster.master import lead

        await lead(work)
    else:
        await dispatch(work, Executor(work))
    work.conclude()


def _work_for(run: Run) -> Work:
    """A plain crawl starts sooner for not loading the others."""
    if isinstance(run.job, DiscoverJob):
        from .discovery.work import Discovering

        return Discovering(run)
    if isinstance(run.job, LookupJob):
        from .lookups.work import LookingUp

        return LookingUp(run)
    if isinstance(run.job, RefreshJob):
        from .refreshing.work import Refreshing

        return Refreshing(run)
    return Crawling(run)
