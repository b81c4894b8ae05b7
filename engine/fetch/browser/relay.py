"""Answers every request of the browser, and keeps the log of those that bring documents and data."""

import asyncio
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Error

from ....forms.decoding import recoded
from ....forms.model import Page, Request
from ...base.accounts import Bill, charged_to
from ...base.errors import Blocked, BudgetSpent, FetchFailed
from ..client import Client
from ..redirects import STATUSES
from ..wire import HttpReply
from .courier import Courier
from .launch import Chromium
from .polls import Polls, is_timed
from .previews import Previews, is_preview
from .streams import Streams
from .traffic import (
    Exchange,
    Kind,
    is_event_stream,
    is_static_file,
    kind_of,
    request_of,
    without_cookies,
    without_stamps,
)

CACHE_BYTES = 64 * 2**20
ROUNDS_OF_A_POLL = 4
_FRAMING = frozenset({"content-encoding", "content-length", "transfer-encoding", "connection"})


class Relay:
    def __init__(self, client: Client, encoding: str | None = None) -> None:
        self._courier, self._encoding = Courier(client), encoding
        self.chromium: Chromium  # whose requests it hears
        self._tasks: dict[asyncio.Task[None], tuple[Request, Kind]] = {}
        self._first_hops: dict[str, Request] = {}
        self._assets: dict[str, HttpReply] = {}
        self._documents: dict[str, HttpReply] = {}  # those of the form's page
        self._rounds: Counter[tuple[str, bytes | None]] = Counter()
        self._timed = Polls()
        self._fatal: BaseException | None = None
        self._awake = asyncio.Event()
        self.account: Bill | str | None = None  # of the task that works the page; Playwright calls from its own
        self.previews = Previews()
        self.streams = Streams(client, self._courier, self._log_streamed)
        self.polls: set[str] = set()  # addresses that the page asks for whatever we do, so no wait is for them
        self.windows: set[str] = set()  # the ids of top-level frames
        self.exchanges: list[Exchange] = []
        self.count = 0  # of the requests that are waited for
        self.keeps_documents = False  # documents are remembered, and answered from memory
        self.rehearsing = False  # documents are logged, but not asked for
        self.bars: Callable[[Request], bool] | None = None  # says which requests are not to be sent
        self.repeat: Request | None = None  # is sent in place of the next document that the page asks for
        self.declined = False  # since the last action, a document was asked for and the page stayed

    def hear(self, event: dict[str, Any]) -> None:
        request = request_of(event)
        kind = kind_of(event["resourceType"], request)
        if is_preview(event) and not self.previews.admits(request.url):
            kind = Kind.SKIPPED
        self.streams.were_refused |= is_event_stream(request)
        is_tick = kind is Kind.DATA and is_timed(event)
        if is_tick and (kept := self._timed.stand_in(request, not self._awake.is_set())):
            return self._start(self._reply(event["requestId"], kept, False), request, Kind.SKIPPED)
        if kind is Kind.DATA:
            self._rounds[key := (without_stamps(request.url), request.body)] += 1
            if self._rounds[key] >= ROUNDS_OF_A_POLL:
                self.polls.add(key[0])
        self.count += kind is not Kind.SKIPPED and not self.is_poll(request.url)
        return self._start(self._answer(event, request, kind), request, kind)

    def _start(self, work: Coroutine[None, None, None], request: Request, kind: Kind) -> None:
        with charged_to(self.account):
            task = asyncio.create_task(work)
        self._tasks[task] = request, kind
        task.add_done_callback(self._finished)

    def act(self) -> None:
        """Called before each thing that we do to the page."""
        self._awake.set()
        self._rounds.clear()
        self.previews.act()
        self.streams.act()
        self.declined = False

    def rest(self) -> None:
        """Until the page is next worked on, what it asks for has to wait, so an idle page spends no budget."""
        self._awake.clear()

    def is_poll(self, url: str) -> bool:
        return without_stamps(url) in self.polls

    async def drain(self, seconds: float) -> bool:
        """Whether all requests were answered in time."""
        self._awake.set()
        await self.streams.calm()
        if awaited := [task for task, (request, _) in self._tasks.items() if not self.is_poll(request.url)]:
            await asyncio.wait(awaited, timeout=seconds)
        fatal, self._fatal = self._fatal, None
        if fatal:
            raise fatal
        return all(task.done() for task in awaited)

    def give_up_polls(self) -> None:
        """Takes the requests for data that are still open for long polls."""
        for task, (request, kind) in self._tasks.items():
            if kind is Kind.DATA and not self.is_poll(request.url):
                self.polls.add(without_stamps(request.url))
                task.cancel()

    def forget_documents(self) -> None:
        self._documents.clear()

    async def abandon(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.streams.close()
        self._first_hops.clear()

    async def close(self) -> None:
        await self.abandon()
        await self._courier.close()

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        if not task.cancelled():
            self._fatal = self._fatal or task.exception()

    async def _answer(self, event: dict[str, Any], request: Request, kind: Kind) -> None:
        answer = None
        try:
            if kind is not Kind.SKIPPED and (self._awake.is_set() or not self.is_poll(request.url)):
                await self._awake.wait()
                answer = await self._obtain(event, request, kind)
        finally:
            await self._reply(event["requestId"], answer, event["resourceType"] == "Document")

    async def _obtain(self, event: dict[str, Any], request: Request, kind: Kind) -> HttpReply | None:
        if self.repeat and kind is Kind.DOCUMENT:
            cookies = tuple(pair for pair in request.headers if pair[0].lower() == "cookie")
            request, self.repeat = replace(self.repeat, headers=self.repeat.headers + cookies), None
        first = self._first_hops.pop(event.get("redirectedRequestId", ""), None)
        exchange = Exchange(first or request, kind, kind is Kind.DOCUMENT and event["frameId"] in self.windows)
        if self.bars and kind is not Kind.ASSET and self.bars(request):
            return None
        if self.rehearsing and kind is Kind.DOCUMENT:
            self._log(exchange)
            return None
        try:
            answer = await self._fetch(request, kind, hop=first is not None)
        except (FetchFailed, Blocked, BudgetSpent) as error:
            self._log(replace(exchange, error=error))
            return None
        if answer.status in STATUSES and "Location" in answer.headers:
            self._first_hops[event["requestId"]] = exchange.request
        else:
            reply = Page(_public(exchange.request), request.url, answer.status, answer.content_type, answer.body)
            self._log(replace(exchange, reply=reply))
            if kind is Kind.DATA:
                self._timed.note(request, answer, is_timed(event))
        return answer

    def _log(self, exchange: Exchange) -> None:
        if exchange.kind is not Kind.ASSET and exchange.request.method != "OPTIONS":
            self.exchanges.append(replace(exchange, request=_public(exchange.request)))

    def _log_streamed(self, exchange: Exchange) -> None:
        self.count += 1
        self._log(exchange)

    async def _fetch(self, request: Request, kind: Kind, hop: bool) -> HttpReply:
        """Chromium does not cache what it is handed, so this does."""
        is_kept_document = kind is Kind.DOCUMENT and self.keeps_documents and request.method == "GET"
        may_be_file = kind is Kind.DATA and request.method == "GET" and not self.is_poll(request.url)
        cache = self._assets if kind is Kind.ASSET or may_be_file else self._documents if is_kept_document else {}
        # A page that sets a cookie and loads itself again has to be given the new answer.
        is_reload = is_kept_document and any(other.reply and other.reply.url == request.url for other in self.exchanges)
        if request.url in cache and not is_reload:
            return cache[request.url]
        queues = not self.is_poll(request.url)
        answer = await self._courier.deliver(request, asset=kind is Kind.ASSET, hop=hop, queues=queues)
        if self._encoding and kind is not Kind.ASSET:
            answer = _in_encoding(answer, request, kind, self._encoding)
        is_lasting = answer.status == 200 or (kind is Kind.ASSET and answer.status == 404)
        is_lasting &= not may_be_file or is_static_file(request, answer)
        if is_lasting and sum(len(kept.body) for kept in cache.values()) < CACHE_BYTES:
            cache[request.url] = without_cookies(answer)
        return answer

    async def _reply(self, request_id: str, answer: HttpReply | None, is_document: bool) -> None:
        command, details = "Fetch.failRequest", dict[str, Any](errorReason="Aborted")
        if is_document and not (answer and _is_shown(answer)):
            self.declined = True
            command, details = "Fetch.fulfillRequest", {"responseCode": 204}  # leaves the page as it is
        elif answer:
            kept = (pair for pair in answer.headers.items() if pair[0].lower() not in _FRAMING)
            headers = b"\0".join(f"{name}: {value}".encode(errors="surrogateescape") for name, value in kept)
            command = "Fetch.fulfillRequest"
            details = {"responseCode": answer.status, "responsePhrase": "OK", "body": b64encode(answer.body).decode()}
            details["binaryResponseHeaders"] = b64encode(headers).decode()
        with suppress(Error):  # the page has gone, or no longer wants it
            await self.chromium.devtools.send(command, {"requestId": request_id, **details})


def _in_encoding(answer: HttpReply, request: Request, kind: Kind, encoding: str) -> HttpReply:
    """The answer as the user says that it has to be read."""
    reply = Page(request, request.url, answer.status, answer.headers.get("Content-Type", "text/html"), answer.body)
    if kind is Kind.DOCUMENT:
        reply = replace(reply, content_type=f"{reply.content_type.partition(';')[0]}; charset={encoding}")
    else:
        reply = recoded(reply, encoding)
    headers = answer.headers.copy()
    headers["Content-Type"] = reply.content_type
    return replace(answer, headers=type(answer.headers)(headers), body=reply.body)


def _public(request: Request) -> Request:
    return replace(request, headers=tuple(pair for pair in request.headers if pair[0].lower() != "cookie"))


def _is_shown(answer: HttpReply) -> bool:
    """A download, or a reply that is data, would only take the form away."""
    if answer.status in STATUSES:
        return True
    is_page = any(kind in (answer.content_type or "html").lower() for kind in ("html", "xml", "text/plain"))
    is_download = answer.headers.get("Content-Disposition", "").lower().startswith("attachment")
    return is_page and bool(answer.body) and not is_download
