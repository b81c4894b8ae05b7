"""Carries out a job: holds its store, and has its work done here, by Dask's workers or among peers."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..errors import FormdiverError, UsageError
from ..jobs.job import Job
from ..store import Store
from .chores import Hands, Work, dispatch
from .progress import Watcher
from .run import Run

if TYPE_CHECKING:
    from ..capture import Recorder


async def run_job(job: Job, watcher: Watcher) -> None:
    """Leaves the result in the store. Raises FormdiverError, and lets a cancellation through once it is noted."""
    new_file = job.db.path if job.db.path and not job.db.path.exists() and not job.spread.peer else None
    with ExitStack() as cleanup, Store(job.db, create=True) as store, ExitStack() as stack:
        stack.enter_context(store.locks.writing(among_peers=bool(job.spread.peer)))
        try:
            async with Run(job, store, watcher, _recorder(job, store, stack)) as run:
                await _carry_out(run)
        except FormdiverError:
            if new_file and not store.has_pages():
                cleanup.callback(new_file.unlink)
            raise


def _recorder(job: Job, store: Store, stack: ExitStack) -> Recorder | None:
    if not job.record:
        return None
    from ..capture import Recorder

    if not job.record.exists() and store.has_pages():
        raise UsageError(f"{job.db} holds pages that a new capture would lack; give another --db to record afresh")
    return stack.enter_context(Recorder(job.record))


async def _carry_out(run: Run) -> None:
    if run.job.spread.peer:
        from ..cluster.peers import Peer

        await Peer(work_for(run)).take_part()
        return
    run.begin()
    with run.ending():
        await (_replay(run) if run.job.replay else _lead(work_for(run)))


async def _lead(work: Work) -> None:
    work.begin()
    if work.run.job.spread.is_shared:
        from ..cluster.master import lead

        await lead(work)
    else:
        await dispatch(work, Hands(work))
    work.conclude()


async def _replay(run: Run) -> None:
    assert run.job.replay
    if run.job.quest:
        from ..discovery.replay import replay_discovery

        await replay_discovery(run, run.job.quest, run.job.replay)
    else:
        from ..crawling.replay import replay

        await replay(run, run.job.replay, run.job.urls)


def work_for(run: Run) -> Work:
    if run.job.quest:
        from ..discovery.work import Discovering

        return Discovering(run, run.job.quest)
    if run.job.wishes:
        from ..refresh.work import Refreshing

        return Refreshing(run, run.job.wishes)
    from ..crawling.work import Crawling

    return Crawling(run)
