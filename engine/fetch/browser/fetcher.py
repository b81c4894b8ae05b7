"""The fetcher that does everything in the browser, and keeps that browser alive."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from playwright.async_api import Error

from ....forms import state
from ....forms.html.controls import HtmlForm
from ....forms.html.text import text_of
from ....forms.model import Form, Page, Query, Request, Step
from ....forms.scripted.constants import sent_filters
from ....forms.viewing import PageView
from ...base.accounts import BROWSER_SEARCHES, current_account
from ..client import Client
from .launch import BrowserFailed, Chromium
from .pool import Browsers
from .relay import Relay
from .session import Session
from .snapshot import Snapshot
from .tab import BrowserTab
from .traffic import Kind
from .visit import Reached, ShownResults, SiteBehaviour

T = TypeVar("T")

SEARCHES_PER_CONTEXT = 500
TRIES = 3
UNUSED = 3.0  # seconds after which a site that goes on over HTTP can spare its browser


class BrowserFetcher:
    def __init__(self, client: Client, view: PageView, browsers: Browsers, encoding: str | None) -> None:
        self._client, self._view, self._browsers = client, view, browsers
        self._chromium: Chromium | None = None
        self._in_use, self._used_at = asyncio.Lock(), 0.0
        self._relay = Relay(client, encoding)
        self._opened: dict[str, tuple[str, Page]] = {}  # a page's address -> the one that led to it, and the page
        self._blank: Page | None = None
        self._links: set[str] = set()  # those that pagers have shown, as opposed to requests that were learned
        self.behaviour, self.previews = SiteBehaviour(is_recorded=bool(client.recorder)), self._relay.previews
        self.session: Session | None = None

    async def open(self, url: str) -> Page:
        page = await self._do(lambda session: session.load(url))
        if self._blank is None:  # later pages are records' own
            page = self._with_sent_filters(page, url)
            self._opened[page.url] = url, page
        return page

    def _with_sent_filters(self, page: Page, url: str) -> Page:
        loaded = self.session.screen.background if self.session and page.rendered else []
        if not (replies := [other.reply for other in loaded if other.kind is Kind.DATA and other.reply]):
            return page
        shown = self.look(page, Step(Query()))
        filters = sent_filters(replies, shown.found.records, text_of(shown.document.root), url)
        return replace(page, body=page.body + "".join(one.markup for one in filters).encode())

    async def visit(self, form: Form, step: Step) -> ShownResults:
        session = self.session
        is_doubted = step.attempt and not self.behaviour.searches_in_page  # such a search would only say the same again
        if step.attempt == 1 and session and session.screen.was_answered_empty(step.query):
            is_doubted = False  # the page is given one more chance before it is loaded afresh
        if session and step.page == 1 and (is_doubted or session.searches >= SEARCHES_PER_CONTEXT):
            await self.rest()
        return await self._do(lambda session: self._reach(session, form, step))

    async def rehearse(self, form: Form, values: dict[str, tuple[str, ...]]) -> tuple[HtmlForm | None, Request | None]:
        """See Session.rehearse."""
        return await self._do(lambda session: session.rehearse(form, self._address_of(form), values))

    async def rehearse_press(self, handle: str) -> Reached:
        """On the page of the last visit, which is then gone."""

        async def press(session: Session) -> Reached:
            return await session.rehearse_press(handle) if session.screen.visit else Reached([], [])

        return await self._do(press)

    def note_link(self, visit: ShownResults) -> None:
        if (following := visit.snapshot.following) and following.request and following.request.method == "GET":
            self._links.add(following.request.url)

    def can_jump(self, form: Form, step: Step) -> bool:
        """Whether a link leads straight to the step's page, whatever was searched for last."""
        via = step.via
        is_link = via is not None and via.url in self._links and "#" not in via.url and bool(step.query.filters)
        return is_link and via is not None and state.carries(via, step.query, form.html.encoding)

    def is_before(self, step: Step) -> bool:
        """Whether the browser stands on an earlier page of this step's list."""
        visit = self.session and self.session.screen.visit
        here = visit.snapshot.step if visit else None
        return here is not None and (here.query, here.tab) == (step.query, step.tab) and here.number < step.number

    async def close(self) -> None:
        await self.stop()
        await self._relay.close()

    async def stop(self) -> None:
        """Gives the browser back until it is needed again."""
        async with self._in_use:
            await self._relay.abandon()
            if not self._browsers.wants_more:  # it is closed whole, which is quicker
                self.session = None
            await self.rest()
            if chromium := self._chromium:
                self._chromium = None
                await self._browsers.give_back(chromium)
            await self._relay.abandon()

    async def _spare(self) -> bool:
        if is_spare := not self._in_use.locked() and time.monotonic() > self._used_at + UNUSED:
            await self.stop()
        return is_spare

    async def rest(self) -> None:
        """Frees the tab's memory. The site's session goes on, since the client has its cookies."""
        session, self.session = self.session, None
        if session:
            await session.tab.close()
        self._relay.forget_documents()

    async def _do(self, work: Callable[[Session], Awaitable[T]]) -> T:
        async with self._in_use:
            self._relay.account = current_account()
            try:
                self._chromium = self._chromium or await self._browsers.borrow(self._spare)
                return await self._persist(self._chromium, work)
            finally:
                self._used_at = time.monotonic()

    async def _persist(self, chromium: Chromium, work: Callable[[Session], Awaitable[T]]) -> T:
        """After a crash or a hang, starts again and repeats the work. The client's cookies are kept in step."""
        for tries in range(1, TRIES + 1):
            try:
                if self.session is None:
                    tab = await BrowserTab.open(chromium, self._client, self._relay)
                    self.session = Session(tab, self.look, self.behaviour)
                await self.session.tab.adopt_cookies(self._client.cookies())
                done = await work(self.session)
                self._client.adopt_cookies(await self.session.tab.cookies())
                self._relay.rest()
                return done
            except (Error, TimeoutError) as error:
                cause = str(error).partition("\n")[0] or "it stopped answering"
                await self.rest()
                if tries > 1:
                    await chromium.close()
        raise BrowserFailed(f"the browser failed {TRIES} times: {cause}")

    def look(self, page: Page, step: Step) -> Snapshot:
        return Snapshot(page, step, self._view, self._blank)

    def _address_of(self, form: Form) -> str:
        url, self._blank = self._opened.get(form.html.page_url, (form.html.page_url, None))
        return url

    async def _reach(self, session: Session, form: Form, step: Step) -> ShownResults:
        url, via = self._address_of(form), step.via
        head = step if step.number == 1 else replace(step, page=step.pages_before + 1, via=None)
        visit = session.screen.visit if self.is_before(step) else None
        if not visit and via and (step.is_on_sideline or self.can_jump(form, step)):
            return await session.turner.jump(via.url, step)
        if not visit and step.tab and session.screen.is_at_head_of(step.query):
            visit = await session.turner.open_tab(head)
        if not visit:
            self._client.gate.budget.tally[BROWSER_SEARCHES] += 1
            visit = await session.search(form, url, step.query)
            if step.tab and session.screen.visit:
                visit = await session.turner.open_tab(head)
        for _ in range(visit.snapshot.number, step.number):
            if session.screen.visit is None or visit.hints.get("more") is False:
                return replace(visit, hints={"more": False, "cumulative": True})
            visit = await session.turner.advance()
        return visit
