"""CRAWL CONTROLLER: the one loop. The planner decides, the fetcher fetches, and the harvest takes the page."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable

from ..forms.messages import Page
from ..forms.query import Step
from ..forms.reading import failure
from .crawling.harvest import Harvest
from .errors import Blocked, FetchFailed
from .fetch.client import Client
from .fetch.fetcher import Fetcher
from .fetch.robots import Disallowed
from .store.store import now

AHEAD = 2  # steps issued for each connection, so that one slow answer does not idle the others


class CrawlController:
    def __init__(self, harvest: Harvest, fetcher: Fetcher, client: Client) -> None:
        self._harvest, self._fetcher, self._client = harvest, fetcher, client
        concurrency = harvest.job.manners.concurrency
        self._width = concurrency * AHEAD if concurrency > 1 else 1
        self._window: deque[tuple[Step, asyncio.Task[Page]]] = deque()
        self._counted = client.requests

    async def run(self, after_page: Callable[[Step], None], until: Callable[[], bool] = lambda: False) -> None:
        """Fetches may finish in any order. They are taken in the order issued, which makes a crawl repeatable."""
        try:
            while self._window if until() else self._issue():
                step, fetch = self._window[0]
                await self._take(step, fetch)
                self._window.popleft()
                after_page(step)
        finally:
            for _, fetch in self._window:
                fetch.cancel()
            await asyncio.gather(*(fetch for _, fetch in self._window), return_exceptions=True)
        if self._harvest.planner.trouble:
            raise Blocked(self._harvest.planner.trouble)

    def _issue(self) -> bool:
        while len(self._window) < (1 if self._fetcher.serial else self._width) and (step := self._harvest.next_step()):
            self._window.append((step, asyncio.create_task(self._fetcher.fetch(self._harvest.form, step))))
        return bool(self._window)

    async def _take(self, step: Step, fetch: asyncio.Task[Page]) -> None:
        try:
            page, cause = await fetch, ""
        except FetchFailed as error:
            page, cause = None, str(error)
        except Disallowed as error:
            if not self._harvest.records:
                raise
            page, cause = None, str(error)
        requests, self._counted, at = self._client.requests - self._counted, self._client.requests, now()
        if (
            recorder := self._client.recorder
        ):  # before the store: an entry that is doubled by a kill can be told, a lost one cannot
            facts = {"site": self._harvest.search.url, "step": step.to_data(), "requests": requests}
            recorder.log("step", facts | {"at": at, "cause": cause}, page)
        if page:
            self._harvest.take(step, page, requests, at)
        else:
            self._harvest.take_outcome(failure(step, cause, requests), at)
