"""One page in a context of its own: calls into its scripts, waits for it to settle, and takes its snapshot."""

import asyncio
import html
import json
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, cast

from playwright.async_api import BrowserContext, Dialog, Error, Frame
from playwright.async_api import Page as Window

from ....forms.model import Hints, Page, Request
from ...base.errors import FetchFailed
from ..client import Client
from ..cookie_files import Cookie
from ..terms import Terms
from .agreeing import TermsInTab
from .launch import CLOSE_SECONDS, Chromium
from .relay import Relay

CALL_SECONDS = 60.0  # a page that runs no script of ours for this long has hung
ACTION_SECONDS = 180.0  # working a widget, or a worker's task, may wait for requests
SETTLE_SECONDS = 900.0  # requests have deadlines of their own, and a site may ask for a long rest
PATIENCE_SECONDS = 5.0  # for signs of work that no request bears out
LONG_POLL_SECONDS = 15.0
TEXTS_KEPT = 50
_SCRIPTS = """
    dom words activity toasts labels widgets cascades strips calendar overlays panels
    filling grids sheets bands unrolling canvases pagers groups disclosures echoes snapshot scrolling
""".split()
_NAVIGATED = ("context was destroyed", "detached", "because of a navigation", "Cannot find context")
# Answered once the worker has done what it was asked before.
_WORKER_IS_FREE = "new Promise(done => setTimeout(done))"

Unrolling = Literal["anew", "onwards"] | None  # how a snapshot goes through grids that draw only what is in view


@cache
def _script() -> str:
    folder = Path(__file__).with_name("scripts")
    return "(() => {" + "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS) + "})()"


def _alerts(messages: Iterable[str]) -> str:
    return "".join(f'<p role="alert">{html.escape(message)}</p>' for message in messages)


def _gist(cookie: Cookie) -> tuple[str, ...]:
    return cookie["domain"].lstrip("."), cookie["name"], cookie["value"]


class BrowserTab:
    """Playwright's Error or a TimeoutError means that the tab is lost."""

    def __init__(self, context: BrowserContext, window: Window, relay: Relay, terms: Terms | None) -> None:
        self._context, self._window, self.relay = context, window, relay
        self.terms = TermsInTab(self, terms)
        self._scopes: dict[str, Frame] = {}  # the frames of the latest snapshot
        self._ornaments: set[str] = set()  # busy signs that never go away
        self._messages: list[str] = []
        self._held: dict[tuple[str, ...], Cookie] = {}
        self.typed: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=TEXTS_KEPT))  # by box
        self.states: list[dict[str, Any]] = []  # of each frame, when last settled
        self.said: list[str] = []  # in alerts and passing messages, as of the latest snapshot
        self.unrolled: list[bool] = []  # for each grid that the latest snapshot scrolled through: whether rows are left
        self._has_folded = False  # the latest snapshot left some groups of rows shut
        window.on("dialog", self._answer_dialog)
        window.on("popup", lambda popup: popup.close())

    @classmethod
    async def open(cls, chromium: Chromium, client: Client, relay: Relay) -> Self:
        browser = await chromium.running()
        async with asyncio.timeout(CALL_SECONDS):
            context = await browser.new_context(
                user_agent=client.user_agent,
                storage_state=cast(Any, client.access.storage_state) if client.access.storage else None,
                service_workers="block",
                accept_downloads=False,
                reduced_motion="reduce",
            )
            await context.add_init_script(_script())
            tab = cls(context, await context.new_page(), relay, client.terms)
            await relay.streams.attach(context, tab._window)
            targets = (await chromium.devtools.send("Target.getTargets"))["targetInfos"]
        relay.windows = {target["targetId"] for target in targets if target["type"] == "page"}
        relay.chromium, chromium.listener = chromium, relay.hear
        return tab

    async def close(self) -> None:
        await self.relay.abandon()
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._context.close(), CLOSE_SECONDS)

    async def carry_streams(self) -> bool:
        """Whether the page was refused one. It has to be loaded again to get it."""
        streams = self.relay.streams
        if streams.are_carried or not streams.were_refused:
            return False
        streams.are_carried = True
        await asyncio.wait_for(streams.attach(self._context, self._window), CALL_SECONDS)
        return True

    async def cookies(self) -> list[Cookie]:
        """Those that have gone since the last call come first, as expired."""
        cookies = cast(list[Cookie], await asyncio.wait_for(self._context.cookies(), CALL_SECONDS))
        before, self._held = self._held, {_gist(cookie): cookie for cookie in cookies}
        return [*(cookie | {"expires": 0} for gist, cookie in before.items() if gist not in self._held), *cookies]

    async def adopt_cookies(self, cookies: Iterable[Cookie]) -> None:
        """Those that the tab held, and that the site has deleted over HTTP since, go from it too."""
        given = {_gist(cookie): cookie for cookie in cookies}
        gone = [cookie | {"expires": 1} for gist, cookie in self._held.items() if gist not in given]
        for cookie in [*gone, *(cookie for gist, cookie in given.items() if gist not in self._held)]:
            with suppress(Error):  # one that no browser would hold
                await asyncio.wait_for(self._context.add_cookies([cast(Any, cookie)]), CALL_SECONDS)

    @property
    def url(self) -> str:
        return self._window.url

    @property
    def frames(self) -> list[Frame]:
        """A frame that was refused its document has no address, and would never answer."""
        return [frame for frame in self._window.frames if frame.url and not frame.is_detached()]

    async def call(self, frame: Frame, name: str, argument: Any = None, seconds: float = CALL_SECONDS) -> Any:
        """None where the frame has gone to another document meanwhile."""
        try:
            source = f"argument => window.__formdiver?.call('{name}', argument)"
            return json.loads(await asyncio.wait_for(frame.evaluate(source, json.dumps(argument)), seconds) or "null")
        except Error as error:
            if any(sign in error.message for sign in _NAVIGATED) and not self._window.is_closed():
                return None
            raise

    async def act(self, frame: Frame, name: str, argument: Any = None) -> Any:
        self.relay.act()
        return await self.call(frame, name, argument, ACTION_SECONDS)

    async def act_everywhere(self, name: str, argument: Any = None) -> bool:
        return any([await self.act(frame, name, argument) for frame in self.frames])

    async def press(self, handle: str) -> bool:
        since = len(self.relay.exchanges)
        if is_pressed := await self.click(handle):
            await self.settle()
            await self.terms.pass_by(since)
        return is_pressed

    async def click(self, handle: str) -> bool:
        scope, _, index = handle.rpartition(".")
        return bool(await self.act(self._scopes[scope], "press", int(index)))

    async def set(self, handle: str, value: str) -> None:
        """Fills a box, chooses in a menu, or ticks."""
        scope, _, index = handle.rpartition(".")
        await self.act(self._scopes[scope], "setValue", [int(index), value])
        await self.settle()

    async def goto(self, url: str) -> None:
        since = len(self.relay.exchanges)
        await self.load(url)
        await self.terms.pass_by(since)

    async def load(self, url: str) -> None:
        self.relay.act()
        if self._window.url.partition("#")[0] == url.partition("#")[0] and "#" in url:
            await self._window.goto("about:blank")  # or else only the fragment would change
        try:
            await self._window.goto(url, wait_until="commit", timeout=SETTLE_SECONDS * 1000)
        except Error as error:
            if "ERR_TOO_MANY_REDIRECTS" in error.message:
                raise FetchFailed(f"{url} redirects without end") from None
            if "net::" not in error.message and "interrupted" not in error.message:
                raise
        await self.settle(is_loading=True)

    async def settle(self, *, is_loading: bool = False) -> None:
        """Returns when no request, timer, worker or redrawing that may bear on the results is under way."""
        deadline, was_calm = time.monotonic() + SETTLE_SECONDS, False
        count, calm_since = self.relay.count, time.monotonic()
        while time.monotonic() < deadline:
            if not await self.relay.drain(LONG_POLL_SECONDS):
                if is_loading and await self.shows_inputs():
                    self.relay.give_up_polls()
                continue
            if self.relay.count != count:
                count, calm_since, was_calm = self.relay.count, time.monotonic(), False
            if await self._await_workers():
                calm_since, was_calm = time.monotonic(), False
            self.states = [state for frame in self.frames if (state := await self._state_of(frame))]
            signs = {sign for state in self.states for sign in self._signs_in(state)} - self._ornaments
            if self.relay.count != count:
                continue
            if not signs and (was_calm or not self._window.workers):
                return
            if time.monotonic() - calm_since > PATIENCE_SECONDS:
                self._ornaments |= signs - {"leaving", "loading", "request", "timer"}
                return
            was_calm = not signs
        raise FetchFailed(f"{self._window.url} did not settle in {SETTLE_SECONDS:g} seconds")

    async def shows_inputs(self) -> bool:
        return any([await self.call(frame, "showsInputs") for frame in self.frames])

    async def _state_of(self, frame: Frame) -> dict[str, Any] | None:
        url, count = frame.url, self.relay.count
        state: dict[str, Any] | None = await self.call(frame, "state")
        if state is None and (frame.url != url or frame is self._window.main_frame) and self.relay.count == count:
            state = await self.call(frame, "state")  # the new document's
        return state

    def _signs_in(self, state: dict[str, Any]) -> list[str]:
        found = {
            "leaving": state["leaving"] and not self.relay.declined,
            "loading": state["loading"],
            "request": not all(map(self.relay.is_poll, state["requests"])),
            "timer": state["timers"],
            "redrawing": not state["still"] and not state["timers"],
        }
        return [*state["signs"], *(sign for sign, is_there in found.items() if is_there)]

    async def _await_workers(self) -> bool:
        """Whether one of them was busy."""
        started = time.monotonic()
        for worker in self._window.workers:
            with suppress(Error):  # it has ended
                await asyncio.wait_for(worker.evaluate(_WORKER_IS_FREE), ACTION_SECONDS)
        return time.monotonic() - started > 0.25

    def total(self, measure: str) -> int:
        return sum(state[measure] for state in self.states)

    async def snapshot(self, request: Request | None, status: int, unrolling: Unrolling = None) -> Page:
        """With the messages of the alerts since the last one."""
        page = await self.look(request, status, unrolling)
        alerts = _alerts(self._messages)
        self._messages.clear()
        return replace(page, body=page.body + alerts.encode())  # a parser moves what follows </html> into the body

    def messages_alone(self, page: Page) -> Page:
        return replace(page, body=_alerts(self.said).encode())

    async def look(self, request: Request | None, status: int, unrolling: Unrolling = None) -> Page:
        self._scopes, self.unrolled, self.said, self._has_folded = {}, [], list(self._messages), False
        markup, encoding = await self._markup(self._window.main_frame, False, unrolling)
        url, hints = self._window.url, Hints(encoding=encoding) | (Hints(folded=True) if self._has_folded else Hints())
        return Page(request or Request(url), url, status, "text/html; charset=utf-8", markup.encode(), True, hints)

    async def _markup(self, frame: Frame, nested: bool, unrolling: Unrolling) -> tuple[str, str]:
        scope = str(len(self._scopes) or "")
        self._scopes[scope] = frame
        taken = await self.call(frame, "snapshot", [scope, nested, unrolling, [*map(list, self.typed.values())]])
        if taken is None and not scope:
            raise Error("the page went away while it was being read")
        if taken is None:
            return "", "utf-8"
        markup: str = taken["html"]
        hoisted = taken["hoisted"] + _alerts(taken["passed"])
        self.said += taken["toasts"]
        self.unrolled += taken["unrolled"]
        self._has_folded |= taken["hasFolded"]
        for index, is_nested in enumerate(taken["frames"]):
            inner = await self._frame_within(frame, index)
            content = (await self._markup(inner, is_nested, unrolling))[0] if inner in self.frames and inner else ""
            content, _, forms = content.partition("<!--formdiver:forms-->")
            markup, hoisted = markup.replace(f"<!--formdiver:frame {index}-->", content, 1), hoisted + forms
        return markup + ("<!--formdiver:forms-->" if scope else "") + hoisted, taken["encoding"]

    async def _frame_within(self, frame: Frame, index: int) -> Frame | None:
        async with asyncio.timeout(CALL_SECONDS):
            element = (await frame.evaluate_handle("index => window.__formdiver.frame(index)", index)).as_element()
            return await element.content_frame() if element else None

    async def _answer_dialog(self, dialog: Dialog) -> None:
        """Nothing is ever confirmed, except leaving the page, and terms that the user accepts."""
        if dialog.type == "alert":
            self._messages.append(dialog.message)
        is_agreed = dialog.type == "confirm" and self.terms.confirms(dialog.message, self._window.url)
        with suppress(Error):
            await (dialog.accept() if is_agreed or dialog.type == "beforeunload" else dialog.dismiss())
