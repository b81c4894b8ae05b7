"""Waits on for rows that a settled page has yet to show: they may come over a stream, or when a job is done."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from .snapshot import Snapshot
from .tab import BrowserTab
from .visit import SiteBehaviour

LONGEST_JOB = 30.0  # seconds
GLANCE = 0.25
MOST_VAIN_WAITS = 3


class Patience:
    def __init__(self, tab: BrowserTab, look: Callable[[], Awaitable[Snapshot]], behaviour: SiteBehaviour) -> None:
        self._tab, self._look, self._behaviour = tab, look, behaviour
        self._streamed: Snapshot | None = None  # what the page showed when a stream was last waited for

    def forget(self) -> None:
        """The page has been loaded again."""
        self._streamed = None

    async def await_stream(self) -> None:
        """Nothing ends an answer on a stream, so a page that shows no new rows may still be waiting for them."""
        streams, before = self._tab.relay.streams, self._streamed
        while True:
            now = self._streamed = await self._look()
            if _is_news(now, before):
                return streams.brought_rows()
            if not await streams.linger(briefly=before is None):
                return None
            await self._tab.settle()

    async def await_timers(self, shown: Snapshot, before: Snapshot | None) -> bool:
        """Whether it waited. The timers that a search has set may ask after its job, or only take a message away."""
        behaviour, deadline = self._behaviour, time.monotonic() + LONGEST_JOB
        is_worthwhile = behaviour.answers_late or behaviour.vain_waits < MOST_VAIN_WAITS
        if not (is_worthwhile and self._tab.total("later")) or _is_news(shown, before):
            return False
        while self._tab.total("later") and time.monotonic() < deadline:
            await asyncio.sleep(GLANCE)
            await self._tab.settle()
            if _is_news(await self._look(), before):
                behaviour.answers_late = True
                return True
        behaviour.vain_waits += MOST_VAIN_WAITS if self._tab.total("later") else 1
        return True


def _is_news(now: Snapshot, before: Snapshot | None) -> bool:
    return bool(now.rows) and not (before and now.repeats(before))
