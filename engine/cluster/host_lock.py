"""One process's part in a shared run. It does a task only while it holds the lock of that task's host."""

import asyncio
import time

from ..runs.tasks import Task, Work
from ..store.locks import GLANCE


async def attend_locked(work: Work, task: Task) -> bool:
    """False, with nothing done, if another process has the host."""
    locks, lock = work.run.store.locks, f"host {task.host}"
    deadline = time.monotonic() + GLANCE
    while not locks.take(lock):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(GLANCE / 4)
    try:
        work.run.network.take_over(task.host)
        await work.attend(task)
    finally:
        locks.release(lock)
    return True
