"""One activity in a process of its own, so that no crawl holds up a page. It stops when the server speaks or dies."""

import asyncio
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any, Protocol

from ..api import carry_out
from ..base.errors import Blocked, FormdiverError
from ..base.loops import blocking
from ..base.tuning import tune_collector
from ..jobs.job import CrawlJob
from ..runs.meter import Meter
from ..runs.progress import Progress, Watcher
from ..store import Store
from ..store.locks import WRITER
from .folder import Shelf
from .look import take_look
from .order import Order
from .ordering import collecting_job, refreshing_job

TELL_EVERY = 0.25  # seconds
WINDING_UP = 20  # seconds that the worker of a killed server may take


class Line(Protocol):
    """One end of a pipe. Its class depends on the system."""

    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Headway:
    progress: Progress
    seconds_left: float | None


@dataclass(frozen=True)
class Farewell:
    failure: str


class Messenger(Watcher):
    """Sends each Headway, and notices as text."""

    def __init__(self, line: Line) -> None:
        self._line, self._told_at = line, 0.0
        self.meter: Meter | None = None

    def update(self, progress: Progress) -> None:
        now = time.monotonic()
        if self.meter:
            self.meter.note(now, progress)
        if now >= self._told_at + TELL_EVERY or not self.meter:
            self._told_at = now
            self.send(Headway(progress, self.meter.seconds_left if self.meter else None))

    def notify(self, notice: str) -> None:
        self.send(notice)

    def send(self, message: Headway | Farewell | str) -> None:
        with suppress(OSError):  # the server has died
            self._line.send(message)


def work(root: Path, name: str, order: Order, line: Line) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process of the terminal, and is the server's
    os.chdir(root)
    tune_collector()
    messenger, failure = Messenger(line), ""
    try:
        blocking(_until_told(Shelf(Path(), name), order, line, messenger))
    except (FormdiverError, Blocked, OSError) as error:
        failure = str(error)
    except asyncio.CancelledError:
        pass
    messenger.send(Farewell(failure))


async def _until_told(shelf: Shelf, order: Order, line: Line, messenger: Messenger) -> None:
    task = asyncio.current_task()
    assert task
    Thread(target=_cancel_at_a_word, args=(line, task), daemon=True).start()
    if order.activity == "look":
        return await take_look(shelf, order, messenger)
    await _wait_for_store(shelf)
    job: CrawlJob = (refreshing_job if order.activity == "refresh" else collecting_job)(shelf, order)
    messenger.meter = Meter(job, time.monotonic())
    await carry_out(job, messenger)
    return None


def _cancel_at_a_word(line: Line, task: asyncio.Task[Any]) -> None:
    with suppress(EOFError, OSError):
        line.recv()
    with suppress(RuntimeError):  # it has ended
        task.get_loop().call_soon_threadsafe(task.cancel)


async def _wait_for_store(shelf: Shelf) -> None:
    with suppress(FormdiverError), Store(shelf.db) as store:
        deadline = time.monotonic() + WINDING_UP
        while store.locks.is_held(WRITER, even_shared=True) and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
