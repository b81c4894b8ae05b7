"""The progress of a crawl on stderr."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..job import Job
from ..progress import Progress, Watcher
from .console import say


class _Lines(Watcher):
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def update(self, progress: Progress) -> None:
        if self._verbose:
            say(f"{progress.records} records, {progress.requests} requests: {progress.doing}")

    def notify(self, notice: str) -> None:
        say(notice)


@contextmanager
def progress_display(job: Job, quiet: bool, verbose: bool) -> Iterator[Watcher]:
    yield _Lines(verbose)
