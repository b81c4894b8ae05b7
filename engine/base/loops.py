"""Runs work on an event loop that can start the browser's process. That of a notebook on Windows cannot."""

import asyncio
import atexit
import sys
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Thread, current_thread
from typing import Any, Generic, TypeVar

if sys.platform == "win32":
    SystemLoop = asyncio.ProactorEventLoop
else:
    SystemLoop = asyncio.SelectorEventLoop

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
    with asyncio.Runner(loop_factory=SystemLoop) as runner:
        return runner.run(work)


async def awaited(work: Coroutine[Any, Any, T]) -> T:
    """On the caller's own loop, if that will do."""
    loop = asyncio.get_running_loop()
    if type(loop) is SystemLoop or not isinstance(loop, asyncio.BaseEventLoop):  # others' loops, such as uvloop, do
        return await work
    thread = LoopThread(work)
    try:
        return await asyncio.wrap_future(thread.future)
    except asyncio.CancelledError:
        await asyncio.to_thread(thread.stop)
        raise


class LoopThread(Generic[T]):
    """Work that is under way in another thread. It is stopped when the program ends."""

    def __init__(self, work: Coroutine[Any, Any, T]) -> None:
        with ThreadPoolExecutor(1) as elsewhere:  # made in the main thread, a loop would take over its signals
            self._loop = elsewhere.submit(SystemLoop).result()
        self._task = self._loop.create_task(work)
        self.future: Future[T] = Future()
        self.future.set_running_or_notify_cancel()
        atexit.register(self.stop)
        self._thread = Thread(target=self._run, daemon=True)  # any other is waited for before it could be stopped
        self._thread.start()

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop):
                result = self._loop.run_until_complete(self._task)
        except BaseException as error:
            self.future.set_exception(error)
        else:
            self.future.set_result(result)
        atexit.unregister(self.stop)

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
        if current_thread() is not self._thread:  # where the collector may have called it
            self._wait()

    def _wait(self) -> None:
        while not self.future.done():
            wait([self.future], GLANCE)
