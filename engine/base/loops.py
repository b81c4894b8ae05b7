"""Runs work on an event loop that can start the browser's process. That of a notebook on Windows cannot."""

import asyncio
import os
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")

GLANCE = 0.1  # seconds; on Windows a wait without end cannot be interrupted


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """Also where a loop is running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return LoopThread(work).result()
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(work)


async def awaited(work: Coroutine[Any, Any, T]) -> T:
    """On the caller's own loop, if that will do."""
    if await _starts_processes():
        return await work
    thread = LoopThread(work)
    try:
        return await asyncio.wrap_future(thread.future)
    except asyncio.CancelledError:
        await asyncio.to_thread(thread.stop)
        raise


class LoopThread(Generic[T]):
    """Work that is under way in another thread."""

    def __init__(self, work: Coroutine[Any, Any, T]) -> None:
        thread = ThreadPoolExecutor(1)
        self._loop = thread.submit(_new_loop).result()  # made in the main thread, it would take over its signals
        self._task = self._loop.create_task(work)
        self.future = thread.submit(self._run)
        thread.shutdown(wait=False)

    def _run(self) -> T:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            return self._loop.run_until_complete(self._task)

    def result(self) -> T:
        try:
            self._wait()
        except KeyboardInterrupt:
            self.stop()
            raise
        return self.future.result()

    def stop(self) -> None:
        """Returns once the work has put its things in order."""
        with suppress(RuntimeError):  # it has ended
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._wait()

    def _wait(self) -> None:
        while not self.future.done():
            wait([self.future], GLANCE)


def _new_loop() -> asyncio.AbstractEventLoop:
    """The system's own kind, whichever the process has been told to prefer."""
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.SelectorEventLoop()


async def _starts_processes() -> bool:
    """A loop that can will try, and find that this is no program."""
    try:
        await asyncio.create_subprocess_exec(os.devnull)
    except NotImplementedError:
        return False
    except OSError:
        pass
    return True
