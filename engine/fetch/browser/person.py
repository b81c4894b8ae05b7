"""With `--headed`, the user is shown the wall that stopped a crawl. Nothing here types, presses or solves anything."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ....forms.html.sites import is_same_site
from ....forms.model import Request
from ....forms.parser import Document, UnreadablePage
from ....forms.response import is_past_wall
from ...base.errors import FormdiverError, Walled
from ...base.urls import host_in, origin_of
from ..access import Access
from ..client import Client
from .launch import find_browser
from .window import lend_window

if TYPE_CHECKING:
    from playwright.async_api import Page as Window
    from playwright.async_api import Route

GLANCE = 0.3  # seconds
CALM = 1.5  # seconds for which the window must show no wall; a sign-in passes through pages on its way back
_STATUS = "document.readyState === 'complete' && performance.getEntriesByType('navigation')[0].responseStatus"
_ASKED = (
    "paused until you have dealt with this in the window that opens (close it if it stays)",
    "paused again, until you have dealt with this and closed the window",
)


class Person:
    def __init__(self, client: Client) -> None:
        """The sessions that are forked from `client` start with what the person has gained."""
        self._client = client
        self._turn = asyncio.Lock()
        self._windows: Counter[tuple[str, str]] = Counter()  # by host and place

    async def steps_in(self, wall: Walled, notify: Callable[[str], None]) -> bool:
        """Whether the stopped work is worth another try."""
        if wall.request is None:
            return False
        if (tries := self._windows[place := (host_in(wall.request.url), wall.place)]) >= len(_ASKED):
            return False
        async with self._turn:
            notify(f"{_ASKED[tries]}: {wall}")
            visit = partial(self._show, wall.request, not tries)
            try:
                left = await lend_window(find_browser(headed=True), visit, **self._settings(wall, wall.request.url))
            except FormdiverError as trouble:
                notify(str(trouble))
                return False
        self._client.gate.budget.check_time()
        self._windows[place] = len(_ASKED) if left.was_closed else tries + 1
        access, session = self._client.access, left.session
        self._client.access = replace(access, cookies=tuple(session["cookies"]), storage=tuple(session["origins"]))
        return True

    def _settings(self, wall: Walled, url: str) -> dict[str, Any]:
        """A pass is often good only for the session, the name and the address that it was given to."""
        access = self._client.access
        state = access.storage_state | {"cookies": wall.cookies}
        settings = {"user_agent": self._client.user_agent, "storage_state": state}
        proxy = (origin := origin_of(url)) and self._client.gate.proxies.serving(origin)
        return settings | ({"proxy": _proxy_settings(proxy.url)} if proxy else {})

    async def _show(self, request: Request, is_watched: bool, window: Window) -> None:
        if self._client.access.headers:
            await _add_headers(window, self._client.access)
        if request.method == "POST":
            await window.route(lambda _: True, partial(_send_as, request), times=1)
        await window.goto(request.url, wait_until="commit")
        calm_since = time.monotonic()
        while self._client.gate.budget.seconds_left > 0 and time.monotonic() < calm_since + CALM:
            if not (is_watched and await _is_past(window, request.url)):
                calm_since = time.monotonic()
            await asyncio.sleep(GLANCE)


async def _add_headers(window: Window, access: Access) -> None:
    """Hop by hop. Playwright's own way would carry them along a redirect to another site."""
    from playwright.async_api import Error

    session = await window.context.new_cdp_session(window)

    async def send_on(event: dict[str, Any]) -> None:
        own, added = event["request"]["headers"], access.headers_for(event["request"]["url"])
        merged = {name.lower(): {"name": name, "value": value} for name, value in (own | added).items()}
        changes = {"headers": list(merged.values())} if added else {}
        with suppress(Error):  # the window has moved on
            await session.send("Fetch.continueRequest", {"requestId": event["requestId"], **changes})

    session.on("Fetch.requestPaused", send_on)
    await session.send("Fetch.enable")


async def _send_as(request: Request, route: Route) -> None:
    headers = route.request.headers | {name.lower(): value for name, value in request.headers}
    await route.continue_(method=request.method, post_data=request.body, headers=headers)


async def _is_past(window: Window, url: str) -> bool:
    from playwright.async_api import Error

    with suppress(Error, UnreadablePage):  # it is between two pages
        if is_same_site(window.url, url) and (status := await window.evaluate(_STATUS)):
            return is_past_wall(Document(await window.content(), window.url), status)
    return False


def _proxy_settings(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    server = f"{parts.scheme.rstrip('ah')}://{parts.netloc.rpartition('@')[2]}"  # Chromium has no socks5h or socks4a
    user = {"username": unquote(parts.username), "password": unquote(parts.password or "")} if parts.username else {}
    return {"server": server, **user}
