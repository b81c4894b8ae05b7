"""The one check that every request passes, over HTTP or in the browser: scope, robots.txt, pace and budget."""

from __future__ import annotations

import asyncio
import socket
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from ...forms.responses.throttles import throttle_in
from ..base.errors import Blocked, FetchFailed
from ..base.urls import WebOrigin, host_in, is_localhost, literal_address, normalised
from .access import Access
from .budget import Budget
from .languages import Languages
from .pace import Pace, seconds_asked
from .politeness import Politeness
from .proxies import Proxies
from .robots import KEEP_SECONDS, Robots
from .scope import Scope, usable
from .tls import Trust

if TYPE_CHECKING:
    from ..store.sharing import SharedPace

PARKED_GLANCE = 0.02  # seconds

Lookup = Callable[[str], Awaitable[list[str]]]  # a host's name -> its IP addresses
RobotsReader = Callable[[str], Awaitable[tuple[int, bytes]]]


async def system_lookup(host: str) -> list[str]:
    if is_localhost(host):  # browsers ask nobody about these, and not every system knows them all
        return ["127.0.0.1", "::1"]
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class Gate:
    """All the sessions of a process pass the same one."""

    def __init__(
        self,
        scope: Scope,
        politeness: Politeness,
        access: Access,
        budget: Budget,
        lookup: Lookup,
        shared: SharedPace | None = None,
    ) -> None:
        self.scope, self.politeness, self.budget = scope, politeness, budget
        self.access, self.proxies, self.trust = access, Proxies(access.proxy), Trust(access.ca_bundle)
        self._lookup, self._shared = lookup, shared
        self.parked: set[str] = set()  # hosts to which nothing is sent for the moment
        self._paces: defaultdict[str, Pace] = defaultdict(lambda: Pace(politeness.delay))
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._slots: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(politeness.concurrency)
        )
        self._robots: dict[WebOrigin, tuple[Robots, float]] = {}
        self._reading: defaultdict[WebOrigin, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._vetted: set[str] = set()
        self.languages = Languages()

    async def admit(self, url: str, read_robots: RobotsReader, *, asset: bool = False, hop: bool = False) -> None:
        """Returns when the request may be sent, and counts it. Raises FetchFailed, Blocked or BudgetSpent.

        A hop, which follows a redirect, skips our own delay.
        """
        if asset:
            return await self.admit_asset(url)
        origin = self.scope.check(url)
        self.budget.check()
        await self._vet(origin)
        if not self.politeness.ignore_robots:
            (await self._robots_of(origin, read_robots)).check(normalised(origin, url))
        await self.wait_turn(url, hop=hop)
        return self.budget.spend()

    async def admit_asset(self, url: str) -> None:
        """It is only kept away from private addresses."""
        await self._vet(self.scope.check(url, asset=True))

    def report(self, url: str, status: int, seconds: float, retry_after: str | None = None) -> bool:
        """Status 0 stands for no answer. True means a refusal: the host is paused, and the request may be repeated."""
        pace, now = self.pace(url), time.monotonic()
        is_refusal = pace.answered(now, status, seconds, seconds_asked(retry_after, time.time()))
        if self._shared and (rest := pace.wait(now)):
            self._shared.rest(host_in(url), rest)
        return is_refusal

    def report_throttle(self, url: str, content_type: str, body: bytes, seconds: float) -> bool:
        """For a page of status 200. True if it is a notice to slow down, which has then been reported as a 429."""
        throttle = throttle_in(body, content_type)
        is_refusal = self.pace(url).is_refused_by(throttle)
        return bool(throttle and is_refusal and self.report(url, 429, seconds, str(throttle.seconds)))

    def take_over(self, host: str) -> None:
        """Another process may have had the host until now."""
        if self._shared:
            self._paces[host].pause(time.monotonic() + self._shared.inherit(host))

    def slot(self, url: str) -> asyncio.Semaphore:
        """To be held from before `admit` until after `report`."""
        return self._slots[host_in(url)]

    def pace(self, url: str) -> Pace:
        return self._paces[host_in(url)]

    async def wait_turn(self, url: str, *, hop: bool = False) -> None:
        host = host_in(url)
        pace = self._paces[host]
        async with nullcontext() if hop else self._queues[host]:
            while True:  # an answer to another request may lengthen the wait while this one sleeps
                now = time.monotonic()
                if reason := pace.reason_to_stop(now):
                    raise Blocked(f"{host} {reason}")
                if wait := pace.wait(now, hop=hop) or PARKED_GLANCE * (host in self.parked):
                    await self.sleep(wait)
                elif self._shared and not hop and (wait := self._shared.claim(host, pace.gap)):
                    pace.pause(now + wait)
                else:
                    break
            pace.last_contact = now

    async def sleep(self, seconds: float) -> None:
        self.budget.check(seconds)
        await asyncio.sleep(seconds)

    async def resolve(self, host: str, port: int | None = None) -> list[str]:
        """The addresses that we may connect to for this name. A proxy's own port may be anywhere."""
        addresses = usable(await self._lookup(host))
        if (host, port) not in self.proxies.places:
            self.scope.check_addresses(host, addresses)
        return addresses

    async def _vet(self, origin: WebOrigin) -> None:
        """A name that leads out of scope is refused before anything is spent on it."""
        if origin.host in self._vetted:
            return
        if not literal_address(origin.host) and not self.proxies.serving(origin):
            try:
                await self.resolve(origin.host)
            except OSError:
                return  # the request itself will fail, and be retried
        self._vetted.add(origin.host)

    async def _robots_of(self, origin: WebOrigin, read: RobotsReader) -> Robots:
        async with self._reading[origin]:
            if origin not in self._robots:
                await self._load_robots(origin, read)
            elif time.monotonic() > self._robots[origin][1]:
                self._robots[origin] = self._robots[origin][0], time.monotonic() + KEEP_SECONDS
                with suppress(Blocked, FetchFailed):  # the old rules stand while new ones cannot be had
                    await self._load_robots(origin, read)
            return self._robots[origin][0]

    async def _load_robots(self, origin: WebOrigin, read: RobotsReader) -> None:
        url = f"{origin}/robots.txt"
        robots = Robots(url, *await read(url))
        self._robots[origin] = robots, time.monotonic() + KEEP_SECONDS
        pace = self._paces[origin.authority]
        pace.crawl_delay = max(pace.crawl_delay, robots.crawl_delay)
