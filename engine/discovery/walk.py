"""Fetches what the URL list puts first. Fetches may finish in any order, and are taken in the order issued."""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from collections.abc import Callable

from ...forms.messages import Page, Request
from ..errors import Blocked, FetchFailed, FormdiverError
from ..fetch.client import Client
from ..fetch.robots import Disallowed
from ..frontier.canonical import host_of
from ..frontier.url_list import Waiting
from ..run import Run
from ..store.store import now
from ..store.web import Fate
from .survey import WALL, Survey

HOSTS_AT_ONCE = 8
WALLS_IN_A_ROW = 10  # more than a few pages for members


class Walk:
    def __init__(self, run: Run, survey: Survey, client: Client, max_pages: int | None) -> None:
        self._run, self._survey, self._client, self._urls = run, survey, client, survey.explorer.urls
        self.pages_left = max_pages
        # Serving a lesser host while the best one is busy saves time, but it spends requests.
        self._keeps_order = bool(max_pages or run.budget.max_requests)
        self._window: deque[tuple[Waiting, asyncio.Task[Page]]] = deque()
        self._walls: Counter[str] = Counter()
        self.shut: dict[str, Blocked] = {}  # hosts whose queues wait for another run
        self.bad_starts: list[Blocked | FormdiverError] = []

    @property
    def has_more(self) -> bool:
        return self._urls.peek(self._is_open) is not None

    async def go(self, should_pause: Callable[[], bool]) -> None:
        try:
            while (not should_pause() and self._issue()) or self._window:
                await self._take(*self._window[0])
                self._window.popleft()
                self._run.store.update_run(self._run.budget.requests)
        finally:
            for _, fetch in self._window:
                fetch.cancel()
            await asyncio.gather(*(fetch for _, fetch in self._window), return_exceptions=True)

    def _issue(self) -> bool:
        while self.pages_left != 0 and (waiting := self._next()):
            if waiting.depth and self._survey.explorer.traps.holds(waiting.url):
                self._note(waiting, None, Fate.TRAP)
                continue
            self.pages_left = self.pages_left and self.pages_left - 1
            self._window.append((waiting, asyncio.create_task(self._client.send(Request(waiting.spelling)))))
        return bool(self._window)

    def _next(self) -> Waiting | None:
        concurrency = self._run.job.manners.concurrency
        busy = Counter(host_of(waiting.url) for waiting, _ in self._window)
        best = self._urls.peek(self._is_open)
        if not best or len(busy) >= HOSTS_AT_ONCE or (self._keeps_order and busy[host_of(best.url)] >= concurrency):
            return None
        return self._urls.pop(lambda host: self._is_open(host) and busy[host] < concurrency)

    def _is_open(self, host: str) -> bool:
        return host not in self.shut

    async def _take(self, waiting: Waiting, fetch: asyncio.Task[Page]) -> None:
        host = host_of(waiting.url)
        try:
            page = await fetch
        except (FetchFailed, Disallowed) as error:
            cause, is_block = self._note(waiting, None, Fate.FAILED, str(error)), isinstance(error, Disallowed)
        except Blocked as block:
            self.shut.setdefault(host, block)
            return
        else:
            cause = self._note(waiting, page)
            is_block = cause == WALL or page.status in (401, 403)
        self._walls[host] = self._walls[host] + 1 if cause == WALL else 0
        if self._walls[host] >= WALLS_IN_A_ROW:
            self.shut.setdefault(host, Blocked(f"the site asks for a person before it goes on: {waiting.url}"))
        if cause and self._survey.is_typed(waiting):
            trouble = Blocked(f"{waiting.spelling} lets no crawler in: {cause}") if is_block else None
            self.bad_starts.append(trouble or FormdiverError(f"cannot read {waiting.spelling}: {cause}"))

    def _note(self, waiting: Waiting, page: Page | None, fate: Fate = Fate.READ, cause: str = "") -> str:
        at = now()
        if recorder := self._run.recorder:  # before the store: an entry that is doubled by a kill can be told
            facts = {"url": waiting.spelling, "depth": waiting.depth, "at": at, "fate": fate, "cause": cause}
            recorder.log("visit", facts, page)
        if page:
            return self._survey.take(waiting, page, at)
        self._survey.take_nothing(waiting, fate, cause, at)
        return cause
