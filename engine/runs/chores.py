"""A run's work as chores, each of one host, and the loop that hands them out. One's failure holds up no other."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from ...forms.recipe import Mismatch
from ..errors import Blocked, BudgetSpent, FormdiverError, Rationed, UsageError
from ..store.sharing import FINISHED, SITE, Ending, Endings
from .run import Run

POLL = 0.5  # seconds between two looks at what other processes have done; longer where a look is slow

# An ending's status, by what stopped the chore. The narrower class comes first.
_STOPS: dict[str, type[Exception]] = {
    "rationed": Rationed,
    "budget": BudgetSpent,
    "blocked": Blocked,
    "mismatch": UsageError,
    "failed": FormdiverError,
}


class Chore(NamedTuple):
    host: str
    kind: str
    subject: str


class Work(ABC):
    """A crawl, a discovery or a refresh. All that it knows of its progress is in the store, for any process to read."""

    def __init__(self, run: Run) -> None:
        self.run, self.endings = run, Endings(run.store)

    @abstractmethod
    def begin(self) -> None:
        """Once for each run."""

    @abstractmethod
    def left(self) -> list[Chore]:
        """Those that can be done now, or are under way. The most urgent come first."""

    @abstractmethod
    async def do(self, chore: Chore) -> None:
        """Goes on from whatever the store holds of it."""

    def conclude(self) -> None:
        """Raises what ended the run, if it did not finish. It can be repeated."""
        self.raise_if_spent()
        self.raise_first(self.endings.of_this_run())

    async def attend(self, chore: Chore) -> None:
        try:
            await self.do(chore)
        except Mismatch as error:
            self.note(chore, UsageError(str(error)))
        except (Blocked, BudgetSpent, FormdiverError) as stop:
            self.note(chore, stop)
        else:
            self.note(chore)

    def note(self, chore: Chore, stop: Exception | None = None) -> None:
        status = next((status for status, kind in _STOPS.items() if isinstance(stop, kind)), FINISHED)
        self.run.budget.save()
        if stop and chore.kind == SITE:
            self.run.store.search(chore.subject).note_unreached(str(stop))
        self.endings.note(chore.kind, chore.subject, status, str(stop or ""))

    def unended(self, chores: Iterable[Chore]) -> list[Chore]:
        ended = {ending[:2] for ending in self.endings.of_this_run()}
        return [chore for chore in chores if chore[1:] not in ended]

    def raise_if_spent(self) -> None:
        endings = self.endings.of_this_run()
        spent = next((ending.reason for ending in endings if ending.status == "budget"), None)
        if spent := spent or (self.run.budget.spent if self.left() else None):
            self.tell_of(ending for ending in endings if ending.status != "budget")
            raise BudgetSpent(spent)

    def raise_first(self, endings: Iterable[Ending]) -> None:
        """In the order in which the sites were given, so that the outcome does not depend on which was quicker."""
        places = {url: place for place, url in enumerate(self.run.job.urls)}
        troubles = [ending for ending in endings if ending.status != FINISHED]
        troubles.sort(key=lambda ending: (ending.status == "rationed", places.get(ending.subject, len(places))))
        if troubles:
            self.tell_of(ending for ending in troubles if ending.reason != troubles[0].reason)
            stop = _STOPS[troubles[0].status](troubles[0].reason)
            if isinstance(stop, FormdiverError):
                stop.is_one_of_many = len(places) > 1
            raise stop

    def tell_of(self, endings: Iterable[Ending]) -> None:
        for reason in dict.fromkeys(ending.reason for ending in endings if ending.status != FINISHED):
            self.run.watcher.notify(reason)


class Hands:
    """Those of this process alone. Dask's workers and peers are the other two kinds."""

    def __init__(self, work: Work) -> None:
        self.work = work

    async def room(self, hosts: int) -> int:
        """How many of the hosts that have chores left may be worked on at once."""
        return self.work.run.job.spread.hosts_at_once

    def takes(self, host: str) -> bool:
        return True

    async def do(self, chore: Chore) -> None:
        """It may come back before the chore has ended."""
        await self.work.attend(chore)


async def dispatch(work: Work, hands: Hands) -> None:
    """Until no chore is left or the budget is spent. A fault of ours is raised once the other hosts are done."""
    run = work.run
    running: dict[str, asyncio.Task[None]] = {}
    faults: dict[str, BaseException] = {}
    try:
        while True:
            began = time.monotonic()
            run.budget.save()
            left = [] if run.budget.spent else [chore for chore in work.left() if chore.host not in faults]
            if not left and not running:
                break
            hosts = len({chore.host for chore in left} | running.keys())
            room = min(await hands.room(hosts), run.budget.sites_at_once)
            for chore in left:
                if len(running) < room and chore.host not in running and hands.takes(chore.host):
                    running[chore.host] = asyncio.create_task(hands.do(chore))
            run.chores_left = len(left)
            await _wait(run, running.values(), 10 * (time.monotonic() - began))
            for host in [host for host, task in running.items() if task.done()]:
                if fault := running.pop(host).exception():
                    if isinstance(fault, FormdiverError):  # a site's own failure is an ending, so this is the store's
                        raise fault
                    faults[host] = fault
    finally:
        for task in running.values():
            task.cancel()
        await asyncio.gather(*running.values(), return_exceptions=True)
    if faults:
        raise next(iter(faults.values()))


async def _wait(run: Run, running: Iterable[asyncio.Task[None]], rest: float) -> None:
    """The rest keeps a long list of chores from being read again for each one that ends."""
    is_shared = run.job.spread.is_shared
    if is_shared:
        run.tell("")
    await asyncio.sleep(min(rest, 10.0))
    if tasks := list(running):
        await asyncio.wait(tasks, timeout=POLL if is_shared else None, return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(POLL)
