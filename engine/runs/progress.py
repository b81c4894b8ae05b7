"""What a running crawl tells whoever is watching."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction

from ..base.errors import UsageError
from ..base.terminal import plain
from ..store import SearchStore, Store

log = logging.getLogger("formdiver")


@dataclass(frozen=True, slots=True)
class Progress:
    records: int  # of a lone site, earlier runs included; of several, those that this run has found
    requests: int  # in this run
    doing: str  # the latest query, or the record whose page was read
    coverage: float | None = None
    basis: str = "unknown"
    details_left: int | None = None  # once the records' own pages are being read
    pages: tuple[int, int] | None = None  # while a discovery follows links: those read, and the relevant ones
    to_do: int | None = None  # with several sites: those, or the hosts with links, that have not ended
    queries_left: int | None = None  # of a look-up


OnProgress = Callable[[Progress], object]


class Watcher:
    """Shows nothing but the notices, through `logging`. A site's crawl waits for each of the coroutines."""

    def update(self, progress: Progress) -> None:
        """Called after every page."""

    def notify(self, notice: str) -> None:
        log.warning(plain(notice))

    async def after_list(self, store: Store, search: SearchStore) -> None:
        """After a page of results, once the stored ones will not be read again, unless own pages are to follow."""

    async def after_own_page(self, store: Store, search: SearchStore, key: str) -> None:
        """The record has all that this run will add to it from its page."""

    async def after_task(self, store: Store, subject: str) -> None:
        """It has ended, or has come back from a worker between two stretches."""


class Caller(Watcher):
    """That of the Python interface."""

    def __init__(self, on_progress: OnProgress | None) -> None:
        if on_progress is not None and (iscoroutinefunction(on_progress) or not callable(on_progress)):
            raise UsageError(f"on_progress takes a plain function of one argument, not {on_progress!r}")
        self._on_progress = on_progress

    def update(self, progress: Progress) -> None:
        if self._on_progress is not None:
            self._on_progress(progress)
