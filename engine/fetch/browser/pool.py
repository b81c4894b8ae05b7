"""The browsers of one process. Each serves one site at a time, so that a crash or a hang is that site's alone."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable

from .launch import Chromium

USUAL = 3  # running at once, where a process has the cores for them
PATIENCE = (
    15.0  # seconds, shared among those; then one more is started, so that slow sites do not keep the rest waiting
)

Spare = Callable[[], Awaitable[bool]]  # has a borrower give its browser back if it is not using it


class Browsers:
    def __init__(self, headed: bool = False, *, keeps_warm: bool = False, processes: int = 1) -> None:
        self._usual = max(1, min(USUAL, ((os.cpu_count() or 1) + 1) // processes))
        self.headed, self._most_idle = headed, self._usual if keeps_warm else 0
        self._idle: list[Chromium] = []
        self._lent: dict[Chromium, Spare] = {}
        self._queue = asyncio.Lock()

    async def borrow(self, spare: Spare) -> Chromium:
        async with self._queue:
            deadline = time.monotonic() + PATIENCE / self._usual
            while not self._idle and len(self._lent) >= self._usual and time.monotonic() < deadline:
                if not await self._reclaim():
                    await asyncio.sleep(0.05)
            chromium = self._idle.pop() if self._idle else Chromium(self.headed)
            self._lent[chromium] = spare
            return chromium

    async def _reclaim(self) -> bool:
        for spare in list(self._lent.values()):
            if await spare():
                return True
        return False

    @property
    def wants_more(self) -> bool:
        """Whether a browser that comes back now is kept running."""
        return len(self._idle) < self._most_idle

    async def give_back(self, chromium: Chromium) -> None:
        """A page that is still open would be heard by the next site's listener."""
        chromium.listener = None
        del self._lent[chromium]
        if self.wants_more and chromium.is_blank:
            self._idle.append(chromium)
        else:
            await chromium.close()

    async def close(self) -> None:
        await asyncio.gather(*(chromium.close() for chromium in (*self._idle, *self._lent)))
        self._idle.clear()
