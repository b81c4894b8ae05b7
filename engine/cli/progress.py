"""The progress of a crawl on stderr: a live display on a terminal, and plain lines anywhere else."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..jobs.job import CrawlJob
from ..runs.meter import Meter
from ..runs.progress import Progress, Watcher
from .console import say

FIRST_LINE_AFTER, LONGEST_SILENCE = 2.0, 30.0  # seconds; the wait doubles from one to the other


class _Silent(Watcher):
    def notify(self, notice: str) -> None:
        """Only errors are wanted."""


class _PlainLines(Watcher):
    def __init__(self, meter: Meter, verbose: bool) -> None:
        self._meter, self._verbose = meter, verbose
        self._wait = FIRST_LINE_AFTER
        self._due = time.monotonic() + self._wait

    def update(self, progress: Progress) -> None:
        self._meter.note(now := time.monotonic(), progress)
        if (self._verbose and progress.doing) or now >= self._due:
            say(": ".join(filter(None, (", ".join(self._meter.figures()), progress.doing))))
            self._wait = min(2 * self._wait, LONGEST_SILENCE)
            self._due = now + self._wait

    def notify(self, notice: str) -> None:
        say(f"Note: {notice}")


@contextmanager
def progress_display(job: CrawlJob, quiet: bool, verbose: bool) -> Iterator[Watcher]:
    meter = Meter(job, time.monotonic())
    if quiet:
        yield _Silent()
    elif verbose or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield _PlainLines(meter, verbose)
    else:
        from .live_display import LiveDisplay

        with LiveDisplay(meter) as display:
            yield display
