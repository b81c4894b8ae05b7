"""Hands a refresh's changes on: to a file, and to the user's command until that has once succeeded with them.

The store notes how far the command has taken them only after it has ended well. So a failure, or a kill at any moment,
leaves them to be offered again.
"""

import asyncio
import os
import subprocess
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..base.errors import CommandFailed, FormdiverError
from ..jobs.job import RefreshJob
from ..store import Store
from ..store.revisits import Refreshes
from .changes import changes_table
from .exporting import Notify, Wanted, export, usual_table

CHANGES = ("added", "changed", "removed")
LOCK = "on-change"
STDERR = 2


@asynccontextmanager
async def handing_on_changes(job: RefreshJob, notify: Notify) -> AsyncIterator[None]:
    """Around a refresh. One that fails has changes too, but its own error is the one to tell."""
    with Store(job.db) as store:
        runs = len(store.runs())
    try:
        yield
    except FormdiverError:
        with Store(job.db) as store:
            try:
                if len(store.runs()) > runs:
                    await _hand_on(store, job, notify)
            except FormdiverError as error:
                notify(str(error))
        raise
    except (asyncio.CancelledError, KeyboardInterrupt):
        with suppress(FormdiverError), Store(job.db) as store:
            if job.out:
                _write(store, job, job.out, notify)
        raise
    with Store(job.db) as store:
        await _hand_on(store, job, notify)


async def _hand_on(store: Store, job: RefreshJob, notify: Notify) -> None:
    """A refresh that has not ended may yet take a change back, so the command waits for the run that ends it."""
    refreshes, is_free = Refreshes(store), store.locks.take(LOCK)
    if job.out:
        _write(store, job, job.out, notify)
    latest = refreshes.all()[-1]
    if not (job.on_change and latest.ended_at and refreshes.taken_until() < latest.number and is_free):
        return
    with changes_table(store, usual_table(store), refreshes.taken_until(), None, with_undone=True) as table:
        counts = Counter(row["_change"] for row in table.rows())
    if counts and job.out and str(job.out) != "-":
        await _run(job, job.out, counts)
    elif counts:
        with TemporaryDirectory() as folder:
            _write(store, job, path := Path(folder, "changes.csv"), notify)
            await _run(job, path, counts)
    refreshes.note_taken(latest.number)


def _write(store: Store, job: RefreshJob, path: Path, notify: Notify) -> None:
    """With those that are still owed to the command."""
    refreshes = Refreshes(store)
    since = min(refreshes.taken_until(), max(len(refreshes.all()) - 1, 0)) if job.on_change else None
    wanted = Wanted(changes=True, since=since, typed=job.typed, with_undone=True)
    export(store, None if str(path) == "-" else path, wanted, None, False, notify)


async def _run(job: RefreshJob, path: Path, counts: Counter[str]) -> None:
    """Only the path and the numbers reach it, and those only through the environment."""
    assert job.on_change
    told = {f"FORMDIVER_{change.upper()}": str(counts[change]) for change in CHANGES}
    try:
        process = subprocess.Popen(
            job.on_change,
            shell=isinstance(job.on_change, str),
            env=os.environ | told | {"FORMDIVER_CHANGES": str(path.absolute())},
            stdin=subprocess.DEVNULL,
            stdout=STDERR if job.owns_stdout else None,
        )
    except OSError as error:
        raise CommandFailed(f"could not be started: {error.strerror}") from None
    try:
        status = await asyncio.to_thread(process.wait)
    finally:
        process.terminate()
    if status:
        raise CommandFailed(f"ended with status {status}" if status > 0 else f"was stopped by signal {-status}")
