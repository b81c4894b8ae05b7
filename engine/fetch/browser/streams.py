"""Carries a page's WebSockets and server-sent events through the gate, and judges when an answer on them is complete.

Most are for chat or counters, so none is carried until a page turns out to need them.
"""

import asyncio
import codecs
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import ClientError, ClientResponse, ClientWebSocketResponse, WSCloseCode
from playwright.async_api import BrowserContext, Error, WebSocketRoute
from playwright.async_api import Page as Window

from ....forms.model import Page, Request
from ...base import limits
from ...base.errors import Blocked, BudgetSpent, FetchFailed
from ...base.urls import origin_of
from ..bodies import parts_of
from ..client import Client
from ..retries import Fault
from .courier import Courier
from .traffic import Exchange, Kind, is_mutation

QUIET = 1.0  # seconds without a message, after which an answer may be complete
LEAST_PATIENCE = 3.0  # for rows that have yet to come
LONGEST_ANSWER = 15.0  # some pages are sent something all the time
GLANCE = 0.05
_EVENTS = "formdiver-events"  # the protocol under which streams.js asks for server-sent events


class Streams:
    def __init__(self, client: Client, courier: Courier, log: Callable[[Exchange], None]) -> None:
        self._client, self._courier, self._log = client, courier, log
        self.were_refused = self.are_carried = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_acted = False  # and the page has sent nothing since
        self._queued = 0  # questions that wait at the gate
        self._asked_at = self._heard_at = float("-inf")
        self._slowest: float | None = None  # of the latest answers that brought rows

    async def attach(self, context: BrowserContext, window: Window) -> None:
        """It holds from the next page on."""
        if self.are_carried:
            await context.route_web_socket(lambda _: True, partial(self._open, context, window))
            await context.add_init_script(path=Path(__file__).with_name("scripts") / "streams.js")
        else:
            window.on("websocket", lambda _: setattr(self, "were_refused", True))

    def act(self) -> None:
        self._has_acted = True

    async def calm(self) -> None:
        while self._queued or time.monotonic() < min(self._latest + QUIET, self._asked_at + LONGEST_ANSWER):
            await asyncio.sleep(GLANCE)

    async def linger(self, *, briefly: bool = False) -> bool:
        """Whether more came. A message says nothing of being the last, and a first one may only be a receipt."""
        is_untried = self._slowest is None and not briefly
        patience = LONGEST_ANSWER if is_untried else max(LEAST_PATIENCE, 4 * (self._slowest or 0))
        heard_at = self._heard_at
        while self._heard_at == heard_at and time.monotonic() < self._asked_at + patience:
            await asyncio.sleep(GLANCE)
        if self._slowest is not None and self._heard_at < self._asked_at:
            self._asked_at = float("-inf")
            raise FetchFailed(f"the page's connection brought no answer in {patience:.0f} seconds")
        return self._heard_at != heard_at

    def brought_rows(self) -> None:
        if 0 < (seconds := self._heard_at - self._asked_at) < limits.MAX_SILENCE_SECONDS:
            self._slowest = max((self._slowest or 0) / 2, seconds)  # a first answer is often the slowest by far
        self._asked_at = float("-inf")

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @property
    def _latest(self) -> float:
        return max(self._asked_at, self._heard_at)

    async def _open(self, context: BrowserContext, window: Window, route: WebSocketRoute) -> None:
        """The page's socket opens when this returns."""
        url, opened = "http" + route.url.removeprefix("ws"), asyncio.Event()

        async def carry() -> None:
            try:
                await self._ask(url)
                cookies = "; ".join(f"{one['name']}={one['value']}" for one in await context.cookies(url))
                headers = (("Origin", str(origin_of(window.url) or "null")), *[("Cookie", cookies)] * bool(cookies))
                talk = self._listen if route.protocols == [_EVENTS] else self._converse
                await talk(Request(url, headers=headers), route, opened)
            except (FetchFailed, Blocked, BudgetSpent, Fault) as error:
                failure = FetchFailed(str(error)) if isinstance(error, Fault) else error
                self._log(Exchange(Request(url), Kind.DATA, False, error=failure))
            except Error:
                pass  # the page has gone
            finally:
                await route.close()
                opened.set()

        task = self._start(carry())
        route.on_close(lambda *_: task.cancel())
        await opened.wait()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _ask(self, url: str) -> None:
        """Opening a stream counts as a request, and so does the first message after each thing that we do."""
        self._has_acted, self._queued = False, self._queued + 1
        try:
            await self._client.admit(url)
        finally:
            self._queued -= 1
        self._asked_at = time.monotonic()
        self._log(Exchange(Request(url), Kind.DATA, False, Page(Request(url), url, 101, "", b"")))

    def _opened(self, opened: asyncio.Event) -> None:
        self._heard_at = time.monotonic()
        opened.set()

    def _hand_over(self, route: WebSocketRoute, message: str | bytes) -> None:
        self._heard_at = time.monotonic()
        route.send(message)

    async def _listen(self, request: Request, route: WebSocketRoute, opened: asyncio.Event) -> None:
        async def read(response: ClientResponse) -> bytes:
            self._opened(opened)
            decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
            async for part in parts_of(response):
                self._hand_over(route, decoder.decode(part))
            return b""

        request = Request(request.url, headers=(*request.headers, ("Accept", "text/event-stream")))
        answer = await self._courier.wire.exchange(request, read, *[limits.MAX_DOWNLOAD_SECONDS] * 2)
        self._client.gate.report(request.url, answer.status, answer.seconds, answer.headers.get("Retry-After"))
        if answer.status >= 300:
            raise FetchFailed(f"{request} answers {answer.status}")

    async def _converse(self, request: Request, route: WebSocketRoute, opened: asyncio.Event) -> None:
        said: asyncio.Queue[str | bytes] = asyncio.Queue()
        route.on_message(said.put_nowait)
        async with await self._courier.wire.open_socket(request, route.protocols) as socket:
            self._opened(opened)
            sending = self._start(self._send(request.url, said, socket))
            try:
                async for message in socket:
                    if isinstance(message.data, str | bytes):
                        self._hand_over(route, message.data)
            finally:
                sending.cancel()
        if socket.close_code not in (WSCloseCode.OK, WSCloseCode.GOING_AWAY):
            raise FetchFailed(f"the connection to {request.url} broke off")

    async def _send(self, url: str, said: asyncio.Queue[str | bytes], socket: ClientWebSocketResponse[bool]) -> None:
        while True:
            message = await said.get()
            if is_mutation(message.encode(errors="replace") if isinstance(message, str) else message):
                continue
            try:
                if self._has_acted:
                    await self._ask(url)
            except (FetchFailed, Blocked, BudgetSpent) as error:
                self._log(Exchange(Request(url), Kind.DATA, False, error=error))
                continue
            with suppress(ClientError, OSError):  # the reading side will say so
                await (socket.send_str(message) if isinstance(message, str) else socket.send_bytes(message))
