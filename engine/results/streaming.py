"""A crawl's records as an iterator. The crawl has a thread of its own, and waits while its records are being used.

So a slow loop makes no request time out, and leaving a loop can stop the crawl at once, with no `await`.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Self

from ..base.errors import FormdiverError, UsageError
from ..base.loops import GLANCE, LoopThread
from ..base.table import Row
from ..base.wording import coverage_of, is_complete, sentence, standing
from ..jobs.job import CrawlJob
from ..runs.progress import Caller, OnProgress, Watcher
from ..store import SearchStore, Store
from ..store.search import search_at
from ..store.sharing import SITE, TaskResults
from .settled import SettledRows
from .summary import summarise

CarryOut = Callable[[CrawlJob, Watcher], Awaitable[object]]


class Feed(Caller):
    """Runs the job, and hands its rows from the crawl's thread to the reader's."""

    def __init__(self, job: CrawlJob, carry_out: CarryOut, on_progress: OnProgress | None) -> None:
        if job.typed and not job.out:
            raise UsageError("types need whole columns, so a stream is of text; use .records(typed=True) after it")
        super().__init__(on_progress)
        self._job, self._carry_out = job, carry_out
        self._thread: LoopThread[None] | None = None
        self._offers: SimpleQueue[tuple[list[Row], Future[None]] | None] = SimpleQueue()  # None once it has ended
        self._in_use: Future[None] | None = None  # the latest offer's, for which its site waits
        self._is_stopped = False

    def start(self) -> None:
        if not self._thread and not self._is_stopped:
            self._thread = LoopThread(self._crawl())
            self._thread.future.add_done_callback(lambda _: self._offers.put(None))

    def next_rows(self) -> list[Row]:
        """Waits for some. At the end there are none, or the crawl's error is raised."""
        if self._in_use and self._in_use.set_running_or_notify_cancel():
            self._in_use.set_result(None)
        self._in_use = None
        while self._thread and not self._is_stopped:
            with suppress(Empty):
                if offer := self._offers.get(timeout=GLANCE):
                    rows, self._in_use = offer
                    return rows
                break
        if self._thread and not self._is_stopped:
            self._thread.future.result()
        return []

    def stop(self) -> None:
        self._is_stopped = True
        if self._thread:
            self._thread.stop()

    async def _crawl(self) -> None:
        self._settled = SettledRows()
        with closing(self._settled):
            try:
                await self._carry_out(self._job, self)
            except FormdiverError as error:
                with suppress(FormdiverError):  # the first error is the one to tell
                    if error.is_one_of_many:
                        await self._offer_the_rest()
                raise
            await self._offer_the_rest()

    async def _offer_the_rest(self) -> None:
        with Store(self._job.db) as store:
            for url in store.sites():
                if self._job.replay or url in self._job.urls:
                    await self._offer(self._settled.rest(store, search_at(store, url)))
            if not is_complete(summary := summarise(store)):  # a loop that simply ends would look complete
                self.notify(f"{standing(summary)}. {sentence(summary['reason'])} Coverage: {coverage_of(summary)}.")

    async def after_list(self, store: Store, search: SearchStore) -> None:
        await self._offer(self._settled.listed(store, search))

    async def after_own_page(self, store: Store, search: SearchStore, key: str) -> None:
        await self._offer([self._settled.detailed(store, search, key)])

    async def after_task(self, store: Store, subject: str) -> None:
        if any((one.kind, one.run) == (SITE, store.run_id) for one in TaskResults(store).of_subject(subject)):
            await self._offer(self._settled.rest(store, search_at(store, subject)))

    async def _offer(self, batches: Iterable[list[Row]]) -> None:
        for rows in filter(None, batches):
            self._offers.put((rows, used := Future[None]()))
            await asyncio.wrap_future(used)


def records_of(feed: Feed) -> Generator[Row, None, None]:
    try:
        feed.start()
        while rows := feed.next_rows():
            yield from rows
    finally:
        feed.stop()


class AwaitedRecords:
    """As an async generator, but one of those is closed only some time after its loop was left."""

    def __init__(self, feed: Feed) -> None:
        self._feed, self._rows = feed, deque[Row]()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Row:
        try:
            self._feed.start()
            self._rows = self._rows or deque(await asyncio.to_thread(self._feed.next_rows))
            if not self._rows:
                raise StopAsyncIteration
        except BaseException:
            await self.aclose()
            raise
        return self._rows.popleft()

    async def aclose(self) -> None:
        self._rows.clear()
        await asyncio.to_thread(self._feed.stop)

    def __del__(self) -> None:
        self._feed.stop()
