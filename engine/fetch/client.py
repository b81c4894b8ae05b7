"""The HTTP client: sends a request as it stands, and sees it through redirects, faults and refusals."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from aiohttp import ClientResponse

from ...forms.html.sites import is_same_site
from ...forms.model import Headers, Hints, Page, Request
from ...forms.parser import UnreadablePage, parse
from ...forms.processor import referred_by
from ...forms.response import CHALLENGE, SIGN_IN, stand_in
from ..base import limits
from ..base.accounts import ROBOTS
from ..base.errors import Challenged, FetchFailed
from ..base.urls import WebOrigin, host_in, origin_of
from . import redirects
from .access import Access
from .bodies import BodyReader, read_page, read_up_to
from .budget import Budget
from .cookie_files import Cookie
from .download import Download, save
from .gate import Gate, Lookup, system_lookup
from .jar import Jar
from .politeness import Politeness
from .retries import PASSING_STATUSES, Fault, Flakiness, Refusal, persist
from .scope import OutOfScope, Scope
from .wire import STALL, HttpReply, Wire

if TYPE_CHECKING:
    from ..capture import Recorder
    from ..store.sharing import SharedPace
    from .terms import Terms


@dataclass(slots=True)
class _Delivery:
    """One request on its way, across all of its hops and attempts."""

    chain: redirects.Chain
    read: BodyReader = read_page
    is_robots: bool = False
    is_download: bool = False
    stalls: int = 0
    answer: HttpReply | None = None  # the latest


def _condition(answer: HttpReply) -> Headers:
    """A date is too coarse to be sent beside a tag."""
    for given, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
        if (value := answer.headers.get(given)) and value.isascii() and value.isprintable():
            return ((asked, value),)
    return ()


class Client:
    """An async context manager. Its requests raise FetchFailed, Blocked or BudgetSpent."""

    def __init__(
        self,
        starts: Sequence[str],
        politeness: Politeness,
        access: Access,
        budget: Budget,
        recorder: Recorder | None = None,
        *,
        lookup: Lookup = system_lookup,
        shared: SharedPace | None = None,
    ) -> None:
        self.access = access.bound_to(starts)
        self.gate = Gate(Scope(starts), politeness, self.access, budget, lookup, shared)
        self.recorder = recorder
        self.user_agent = politeness.user_agent
        self.terms: Terms | None = None  # without it, a page of terms is a page like any other
        self.is_attended = False  # by a person, who can be shown a wall
        self._jar = Jar(access.cookies)
        self._flakiness: defaultdict[WebOrigin | None, Flakiness] = defaultdict(Flakiness)
        self._start_on = {host_in(url): url for url in starts}
        self._served_by: set[WebOrigin | None] = set()
        if recorder:
            recorder.conceal(name for name, _ in access.headers)

    def fork(self) -> Self:
        """A new session behind the same gate, with only the user's cookies. It is yet to be entered."""
        other = copy(self)
        other._jar = Jar(self.access.cookies)
        return other

    async def __aenter__(self) -> Self:
        self._wire = Wire(self.user_agent, self._jar, self.gate)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._wire.close()

    async def admit(self, url: str, *, asset: bool = False, hop: bool = False) -> None:
        """See Gate.admit."""
        await self.gate.admit(url, self._read_robots, asset=asset, hop=hop)

    async def send(self, request: Request) -> Page:
        """An error status that lasts is a page like any other."""
        return await (self.terms.send(request, self._send) if self.terms else self._send(request))

    async def _send(self, request: Request) -> Page:
        delivery = _Delivery(redirects.Chain(request))
        answer = await self._deliver(delivery)
        url = delivery.chain.current.url
        condition = _condition(answer) if request.method == "GET" and url == request.url else ()
        hints: Hints = {"robots": ", ".join(said)} if (said := answer.headers.getall("X-Robots-Tag", ())) else {}
        return Page(request, url, answer.status, answer.content_type, answer.body, hints=hints, condition=condition)

    async def download(self, url: str, path: Path, max_bytes: int) -> Download:
        saved: list[Download] = []

        async def read(response: ClientResponse) -> bytes:
            saved.append(await save(response, path, max_bytes))
            return b""

        request = Request(url, headers=(("Accept", "*/*"), *self.referrer_for(url)))
        answer = await self._deliver(_Delivery(redirects.Chain(request), read, is_download=True))
        if not saved:
            raise FetchFailed(f"{url} answers {answer.status}")
        return saved[-1]

    def referrer_for(self, url: str) -> Headers:
        """Some sites give records and files only to those who come from their own pages."""
        starts = [start for start in self._start_on.values() if origin_of(url) and is_same_site(start, url)]
        return referred_by(self._start_on.get(host_in(url), starts[0])) if starts else ()

    def renew(self) -> None:
        """Forgets the session's cookies, and keeps the user's."""
        self._jar.renew()

    def cookies(self) -> list[Cookie]:
        return self._jar.export()

    def adopt_cookies(self, cookies: Iterable[Cookie]) -> None:
        self._jar.adopt(cookies)

    async def _read_robots(self, url: str) -> tuple[int, bytes]:
        chain = redirects.Chain(Request(url, headers=(("Accept", "text/plain,*/*"),)))
        delivery = _Delivery(chain, lambda response: read_up_to(response, limits.MAX_ROBOTS_BYTES), is_robots=True)
        try:
            answer = await self._deliver(delivery)
        except FetchFailed as error:
            if delivery.answer is None and not (isinstance(error, OutOfScope) and len(chain.hops) > 1):
                raise
            return 404, b""  # a file behind redirects that cannot be followed is "unavailable" to RFC 9309
        return answer.status, answer.body

    async def _deliver(self, delivery: _Delivery) -> HttpReply:
        async def attempt() -> HttpReply:
            return await self._follow(delivery)

        host = self._flakiness[origin_of(delivery.chain.current.url)]
        try:
            return await persist(attempt, host, self.gate.politeness.delay, self.gate.sleep)
        except Fault as fault:
            if isinstance(fault.cause, int) and delivery.answer:
                return delivery.answer
            raise FetchFailed(str(fault)) from None

    async def _follow(self, delivery: _Delivery) -> HttpReply:
        hop = False
        while True:
            answer = await self._ask(delivery, hop)
            if answer.status in PASSING_STATUSES:
                raise Fault(answer.status)
            if not (onward := redirects.location_in(answer.status, answer.headers)):
                return answer
            delivery.chain.follow(*onward)
            hop = True

    async def _ask(self, delivery: _Delivery, hop: bool) -> HttpReply:
        request, gate = delivery.chain.current, self.gate
        delivery.answer = None
        if delivery.is_robots:  # the request that waits for the rules holds the host's slot already
            await self.admit(request.url, asset=True)
            await gate.wait_turn(request.url, hop=hop)
            gate.budget.tally[ROBOTS] += 1
            return await self._exchange(delivery)
        async with gate.slot(request.url):
            await self.admit(request.url, hop=hop)
            return await self._exchange(delivery)

    async def _exchange(self, delivery: _Delivery) -> HttpReply:
        request, gate = delivery.chain.current, self.gate
        started = time.monotonic()
        try:
            answer = delivery.answer = await self._transmit(delivery)
        except Fault as fault:
            delivery.stalls += fault.cause == STALL
            gate.report(request.url, 0, time.monotonic() - started)
            raise
        status, retry_after = answer.status, answer.headers.get("Retry-After")
        if status == 200 and not delivery.is_robots:
            self._served_by.add(origin_of(request.url))
            if gate.report_throttle(request.url, answer.content_type, answer.body, answer.seconds):
                delivery.chain.restart()  # the notice may have an address of its own
                raise Refusal
        elif status == 403 and retry_after is None and not delivery.is_robots and await self._is_shut_out(request.url):
            status = 429
        if gate.report(request.url, status, answer.seconds, retry_after):
            raise self.refusal(request, answer)
        return answer

    def refusal(self, request: Request, answer: HttpReply) -> Exception:
        """Waiting may outlast a verification page, but a person need not wait."""
        page = Page(request, request.url, answer.status, answer.content_type, answer.body)
        with suppress(UnreadablePage):
            if self.is_attended and (kind := stand_in(parse(page))) in (CHALLENGE, SIGN_IN):
                return Challenged(f"{request.url} shows {kind}", request)
        return Refusal()

    async def _is_shut_out(self, url: str) -> bool:
        """Some sites say 403 for 429. Unlike a forbidden page or a stale token, that closes the start page too."""
        origin = origin_of(url)
        if origin is None or origin not in self._served_by or origin.authority not in self._start_on:
            return False
        start = Request(self._start_on[origin.authority])
        await self.admit(start.url)
        return (await self._transmit(_Delivery(redirects.Chain(start)))).status in (403, 429)

    async def _transmit(self, delivery: _Delivery) -> HttpReply:
        request = delivery.chain.current
        silence = self.gate.pace(request.url).patience(delivery.stalls)
        allowed = limits.MAX_DOWNLOAD_SECONDS if delivery.is_download else limits.MAX_PAGE_SECONDS
        seconds = max(0.001, min(allowed, self.gate.budget.seconds_left))
        answer = await self._wire.exchange(request, delivery.read, silence, seconds)
        if self.recorder and not delivery.is_download:
            sent = replace(request, headers=tuple(self._wire.headers_of(request).items()))
            is_cut = delivery.is_robots and len(answer.body) > limits.MAX_ROBOTS_BYTES
            self.recorder.exchange(sent, answer.status, answer.reason, answer.headers.items(), answer.body, is_cut)
        return answer
