"""Carries one of the browser's requests to the site, under the rules of any other request.

It follows no redirect and keeps no cookie: the browser does both, as it would on a network of its own.
"""

import time
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import count

from multidict import CIMultiDict

from ....forms.model import Request
from ...base import limits
from ...base.errors import FetchFailed
from ...base.urls import WebOrigin, origin_of
from ..bodies import read_page
from ..client import Client
from ..jar import Jar
from ..retries import PASSING_STATUSES, Fault, Flakiness, Refusal, persist
from ..wire import HttpReply, Wire

ASSET_SECONDS = 20.0


class _NoCookies(Jar):
    def receive(self, *_: object) -> None:
        """They are the browser's."""


class _BrowserWire(Wire):
    def headers_of(self, request: Request) -> CIMultiDict[str]:
        headers = super().headers_of(request)
        headers.update([pair for pair in request.headers if pair[0].lower() in ("cookie", "referer")])
        return headers


class Courier:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._flakiness: defaultdict[WebOrigin | None, Flakiness] = defaultdict(Flakiness)

    @cached_property
    def wire(self) -> Wire:
        """Made on first use, since it needs a running loop."""
        client = self._client
        return _BrowserWire(client.user_agent, _NoCookies(()), client.gate)

    async def close(self) -> None:
        await self.wire.close()

    async def deliver(self, request: Request, *, asset: bool, hop: bool, queues: bool = True) -> HttpReply:
        """A request that never ends, such as a long poll, must not hold the host's slot: it does not `queue`."""
        gate, answers, attempts = self._client.gate, [], count()

        async def attempt() -> HttpReply:
            async with gate.slot(request.url) if queues and not asset else nullcontext():
                await self._client.admit(request.url, asset=asset, hop=hop)
                answers.append(await self._exchange(request, asset, hop, next(attempts)))
            if answers[-1].status in PASSING_STATUSES:
                raise Fault(answers[-1].status)
            return answers[-1]

        origin = origin_of(request.url)
        try:
            if asset and origin not in self._client.access.origins:
                return await attempt()  # a page must not wait long for a third party that is out of reach
            return await persist(attempt, self._flakiness[origin], gate.politeness.delay, gate.sleep)
        except Fault as fault:
            if isinstance(fault.cause, int):
                return answers[-1]
            raise FetchFailed(str(fault)) from None

    async def _exchange(self, request: Request, asset: bool, hop: bool, attempt: int) -> HttpReply:
        gate, started = self._client.gate, time.monotonic()
        seconds = max(0.001, min(ASSET_SECONDS if asset else limits.MAX_PAGE_SECONDS, gate.budget.seconds_left))
        silence = gate.pace(request.url).patience(attempt + 1)  # a search may take longer than any page so far
        try:
            answer = await self.wire.exchange(request, read_page, silence, seconds)
        except Fault:
            if not asset:
                gate.report(request.url, 0, time.monotonic() - started)
            raise
        if recorder := self._client.recorder:
            sent = replace(request, headers=tuple(self.wire.headers_of(request).items()))
            recorder.exchange(sent, answer.status, answer.reason, answer.headers.items(), answer.body)
        if asset and answer.status == 429:
            raise Fault(answer.status)
        is_page = answer.status == 200 and not asset
        if is_page and gate.report_throttle(request.url, answer.content_type, answer.body, answer.seconds):
            if hop:  # only the browser can send the request that led here again
                return answer
            raise Refusal
        retry_after = answer.headers.get("Retry-After")
        if not asset and gate.report(request.url, answer.status, answer.seconds, retry_after):
            raise self._client.refusal(request, answer)
        return answer
