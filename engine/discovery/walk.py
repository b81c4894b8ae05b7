"""Fetches what the URL list puts first. Fetches may finish in any order, and are taken in the order issued."""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from collections.abc import Callable

from ...forms.messages import Page, Request
from ..errors import Blocked, Challenged, FetchFailed, FormdiverError
from ..fetch.client import Client
from ..fetch.robots import Disallowed
from ..frontier.canonical import host_of
from ..frontier.url_list import Waiting
from ..runs.run import Run
from ..store.store import now
from ..store.web import Fate
from .survey import WALL, Survey

HOSTS_IN_A_WINDOW = 8
WALLS_IN_A_ROW = 10  # more than a few pages for members


class Walk:
    def __init__(self, run: Run, survey: Survey, client: Client, host: str | None, shut: set[str]) -> None:
        """Through the queue of one host, or of all but those that are shut."""
        self._run, self._survey, self._client, self._urls = run, survey, client, survey.explorer.urls
        self._host, self._shut = host, shut
        # Serving a lesser host while the best one is busy saves time, but it spends requests.
        self._keeps_order = bool(run.budget.max_pages or run.budget.max_requests)
        self._window: deque[tuple[Waiting, asyncio.Task[Page]]] = deque()
        self._walls: Counter[str] = Counter()
        self.blocks: dict[str, Blocked] = {}  # by host
        self.bad_starts: dict[str, Blocked | FormdiverError] = {}

    async def go(self, should_pause: Callable[[], bool]) -> None:
        try:
            while (not should_pause() and self._issue()) or self._window:
                await self._take(*self._window[0])
                self._window.popleft()
                self._run.budget.save()
        finally:
            for _, fetch in self._window:
                fetch.cancel()
            await asyncio.gather(*(fetch for _, fetch in self._window), return_exceptions=True)

    def _issue(self) -> bool:
        while self._run.budget.has_pages and (waiting := self._next()):
            if waiting.depth and self._survey.explorer.traps.holds(waiting.url):
                self._note(waiting, None, Fate.TRAP)
            elif self._run.budget.take_page():
                self._window.append((waiting, asyncio.create_task(self._client.send(Request(waiting.spelling)))))
        return bool(self._window)

    def _next(self) -> Waiting | None:
        job = self._run.job
        concurrency, hosts = job.manners.concurrency, min(HOSTS_IN_A_WINDOW, job.spread.hosts_at_once)
        busy = Counter(host_of(waiting.url) for waiting, _ in self._window)
        best = self._urls.peek(self._is_open)
        if not best or len(busy) >= hosts or (self._keeps_order and busy[host_of(best.url)] >= concurrency):
            return None
        return self._urls.pop(lambda host: self._is_open(host) and busy[host] < concurrency)

    def _is_open(self, host: str) -> bool:
        return host not in self._shut and host not in self.blocks and self._host in (None, host)

    async def _take(self, waiting: Waiting, fetch: asyncio.Task[Page]) -> None:
        host = host_of(waiting.url)
        try:
            page = await fetch
        except (FetchFailed, Disallowed) as error:
            cause, is_block = self._note(waiting, None, Fate.FAILED, str(error)), isinstance(error, Disallowed)
        except Blocked as block:
            self.blocks.setdefault(host, block)
            return
        else:
            cause = self._note(waiting, page)
            is_block = cause == WALL or page.status in (401, 403)
        self._walls[host] = self._walls[host] + 1 if cause == WALL else 0
        if self._walls[host] >= WALLS_IN_A_ROW:
            self.blocks.setdefault(host, Challenged(waiting.url))
        if cause and self._survey.is_typed(waiting):
            trouble = Blocked(f"{waiting.spelling} lets no crawler in: {cause}") if is_block else None
            self.bad_starts[waiting.spelling] = trouble or FormdiverError(f"cannot read {waiting.spelling}: {cause}")

    def _note(self, waiting: Waiting, page: Page | None, fate: Fate = Fate.READ, cause: str = "") -> str:
        at = now()
        if recorder := self._run.recorder:  # before the store: an entry that is doubled by a kill can be told
            facts = {"url": waiting.spelling, "depth": waiting.depth, "at": at, "fate": fate, "cause": cause}
            recorder.log("visit", facts, page)
        if page:
            return self._survey.take(waiting, page, at)
        self._survey.take_nothing(waiting, fate, cause, at)
        return cause
