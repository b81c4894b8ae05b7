"""The server's workers: starts and stops them, and keeps what they last said."""

import multiprocessing
import time
from contextlib import ExitStack, suppress
from threading import Thread
from urllib.parse import urlsplit

from ..demo import serving
from ..results.summary import KILLED
from .folder import Shelf
from .order import Activity
from .worker import Farewell, Headway, work

MOST_NOTICES = 20
LONG_SILENCE = 30  # seconds
PATIENCE = 30  # seconds, for a worker to put its things in order
_SPAWNING = multiprocessing.get_context("spawn")


class Shift:
    """One worker, from its start to its end."""

    def __init__(self, shelf: Shelf) -> None:
        order = shelf.order
        self.activity, self.is_stopping = order.activity, False
        self.headway: Headway | None = None
        self._heard_at = time.monotonic()
        self._line, theirs = _SPAWNING.Pipe()
        self._process = _SPAWNING.Process(target=work, args=(shelf.root, shelf.name, order, theirs))
        self._process.start()
        theirs.close()
        self._listener = Thread(target=self._listen, args=(shelf,), daemon=True)
        self._listener.start()

    @property
    def is_on(self) -> bool:
        return self._listener.is_alive()

    @property
    def long_silence(self) -> float | None:
        """The seconds since its last headway, if they are so many that the work looks stuck."""
        seconds = time.monotonic() - self._heard_at
        return seconds if seconds > LONG_SILENCE else None

    def stop(self) -> None:
        self.is_stopping = True
        with suppress(OSError):  # it has ended
            self._line.send(None)

    def wait(self) -> None:
        self._listener.join(PATIENCE)
        if self.is_on:
            self._process.kill()
            self._listener.join()

    def _listen(self, shelf: Shelf) -> None:
        failure, notices = KILLED, dict[str, None]()
        with suppress(EOFError, OSError), self._line:
            while not isinstance(message := self._line.recv(), Farewell):
                if isinstance(message, Headway):
                    self.headway, self._heard_at = message, time.monotonic()
                elif len(notices) < MOST_NOTICES:
                    notices[message] = None
            failure = message.failure
        self._process.join()
        with shelf.changing() as order:
            order.notices = list(notices)
            if not self.is_stopping:
                order.is_under_way, order.failure = False, failure


class Crew:
    def __init__(self) -> None:
        self._shifts: dict[str, Shift] = {}
        self._examples, self._example_urls = ExitStack(), list[str]()

    def shift_of(self, shelf: Shelf) -> Shift | None:
        return shift if (shift := self._shifts.get(shelf.name)) and shift.is_on else None

    def begin(self, shelf: Shelf, activity: Activity) -> None:
        """Does nothing to a harvest that is busy."""
        with shelf.lock:
            if self.shift_of(shelf):
                return
            with shelf.changing() as order:
                order.activity, order.is_under_way, order.failure = activity, True, ""
            if order.is_example and order.url not in self._example_urls:
                with suppress(OSError):  # the port is taken, and the crawl will say what it met there
                    self._serve_example(urlsplit(order.url).port or 0)
            self._shifts[shelf.name] = Shift(shelf)

    def pause(self, shelf: Shelf) -> Shift | None:
        if shift := self.shift_of(shelf):
            with shelf.changing() as order:
                order.is_under_way = False
            shift.stop()
        return shift

    def example_url(self) -> str:
        return self._example_urls[0] if self._example_urls else self._serve_example(0)

    def _serve_example(self, port: int) -> str:
        self._example_urls.append(self._examples.enter_context(serving(port)))
        return self._example_urls[-1]

    def close(self) -> None:
        """What was under way stays so in its order, and goes on at the next start."""
        for shift in self._shifts.values():
            shift.stop()
        for shift in self._shifts.values():
            shift.wait()
        self._examples.close()
