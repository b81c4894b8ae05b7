"""Submits a plain form and pages through its results over HTTP, keeping up whatever session the site holds."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from ...forms import state
from ...forms.html.controls import HtmlForm
from ...forms.model import Form, Page, Query, Request, Step, Values
from ...forms.model.purposes import RANGE_PROBE, TEMPLATE_PROBE
from ...forms.parser import parse
from ...forms.processor import fill
from ...forms.viewing import PageView
from ..base.accounts import RETURNS, charged_to
from ..base.errors import FetchFailed
from .client import Client
from .tidying import Tidying


class HttpFetcher:
    def __init__(self, client: Client, view: PageView, encoding: str | None = None) -> None:
        self._client, self._view = client, view
        self._encoding = encoding
        self._form_page: Page | None = None
        self._blank: HtmlForm | None = None  # the form with its latest tokens, once it differs from the analysed one
        self._filled: dict[Values, HtmlForm] = {}  # by the parent menus' values
        self._form_is_stale = False
        self._one_time_tokens = False
        self._pager_is_stateless = False
        self._pager_drops_query = False  # then even the empty query's would turn the pages of the latest search
        self._last_search: Query | None = None
        self._last_reply: tuple[Query, int] | None = None  # with its length
        self._tidying = Tidying()
        self._probed: tuple[Request, Page] | None = None  # the latest probe, as the blank form writes it
        self._under_way: set[asyncio.Future[None]] = set()
        self.serial = False
        self.enter: Callable[[], Awaitable[Page]] | None = None  # takes the steps that lead to the form

    async def open(self, url: str) -> Page:
        return await self._client.send(Request(url))

    def adopt(self, page: Page, searched: Query | None = None) -> None:
        """Names the page that holds the form, and the search that this session has just made from it."""
        self._form_page, self._last_search = page, searched

    def request_for(self, form: Form, query: Query) -> Request:
        return fill(form, query, query.encoding or self._encoding)

    async def fetch(self, form: Form, step: Step) -> Page:
        if step.query.is_pressed:
            raise FetchFailed("only a browser can press this site's facets")
        is_posted = self.request_for(form, step.query).method == "POST"
        self.serial = self.serial or is_posted or bool(state.renewable_tokens(form.html))
        if step.via and step.page > 1 and not is_posted:
            self._note_pager(form, step.query, step.via)
        async with self._turn():
            if step.attempt and (self.serial or (step.attempt > 1 and self._client.cookies())):
                self._client.renew()
                self._form_is_stale, self._last_search = True, None
            if step.page == 1 or (step.number == 1 and step.via is None):  # the first page may hold every tab
                return await self._first_page(form, step)
            if step.via is None:
                raise FetchFailed("only a browser can press this site's pager")
            return await self._later_page(form, step, step.via)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Steps that were issued together, before the site was known to hold a session, also go one at a time."""
        earlier, own = set(self._under_way), asyncio.get_running_loop().create_future()
        self._under_way.add(own)
        try:
            if self.serial and earlier:
                await asyncio.wait(earlier)
            yield
        finally:
            self._under_way.remove(own)
            own.set_result(None)

    async def _first_page(self, form: Form, step: Step) -> Page:
        request, is_probe = self.request_for(form, step.query), step.purpose in (RANGE_PROBE, TEMPLATE_PROBE)
        if is_probe and not step.attempt and self._probed and self._probed[0] == request:
            return self._probed[1]  # they differ only in inputs that the form does not send
        page = await self._search(form, step.query)
        self._probed = (request, page) if is_probe else self._probed
        before, self._last_reply = self._last_reply, (step.query, len(page.body))
        if step.attempt and before and before[0] == step.query and state.has_tokens(form.html):
            # A fresh form got another answer than the used one did.
            self._one_time_tokens |= abs(len(page.body) - before[1]) > before[1] // 10
        return page

    async def _search(self, form: Form, query: Query) -> Page:
        if self._form_is_stale:
            await self._reload(form)
        html = await self._with_options(form, query)
        self._last_search, self._form_is_stale = query, self._one_time_tokens
        request = self.request_for(state.moved(form, html), query)
        if not self._client.cookies():  # or the first address may put the search into a session
            request = self._tidying.applied(request)
        page = await self._client.send(request)
        self._tidying.note(request, page.url)
        self._take_tokens(form, page)
        return page

    async def _reload(self, form: Form) -> None:
        start = self._form_page.request if self._form_page else Request(form.html.page_url)
        if self.enter and (self._last_search is None or start.method != "GET"):  # the session is new
            page = await self.enter()
        else:
            page = await self._client.send(start if start.method == "GET" else Request(form.html.page_url))
        self._blank, self._filled = self._form_in(page, form), {}

    def _form_in(self, page: Page, form: Form) -> HtmlForm | None:
        return state.counterpart(form.html, parse(page, self._encoding).forms)

    def _take_tokens(self, form: Form, page: Page) -> None:
        blank = self._blank or form.html
        if state.renewable_tokens(blank) and (newer := self._form_in(page, form)):
            self._blank, self._form_is_stale = state.with_tokens_of(blank, newer), False

    async def _with_options(self, form: Form, query: Query) -> HtmlForm:
        """Sets parent menus one by one, as a person would, until the form offers the query's values."""
        html = self._blank or form.html
        parents = state.parents_set_by(form, query)
        for count in range(1, len(parents) + 1):
            if not state.lacks_options(html, query):
                break
            chosen = tuple((parent.name, query.values[parent.name]) for parent in parents[:count])
            if chosen not in self._filled:
                request = state.reload_request(state.moved(form, html), query, parents[:count], self._encoding)
                filled = self._form_in(await self._client.send(request), form) or html
                self._filled = {key: kept for key, kept in self._filled.items() if len(key) < count} | {chosen: filled}
            html = self._filled[chosen]
        return html

    def _note_pager(self, form: Form, query: Query, via: Request) -> None:
        if not query.filters and not self._pager_drops_query:
            return
        self._pager_is_stateless = bool(query.filters) and (
            state.carries(via, query, form.html.encoding) or state.names_filters(via, query)
        )
        self._pager_drops_query |= not self._pager_is_stateless
        if not self._pager_is_stateless and not self.serial:
            self.serial, self._last_search = True, None

    async def _later_page(self, form: Form, step: Step, via: Request) -> Page:
        was_renewed = self._form_is_stale and self._last_search is None
        if was_renewed or (self._last_search != step.query and not self._pager_is_stateless):
            with charged_to(RETURNS):
                via = await self._regain_place(form, step, via)
        page = await self._turn_page(form, step.query, via)
        self._take_tokens(form, page)
        return page

    async def _turn_page(self, form: Form, query: Query, via: Request) -> Page:
        """A link that leaves the search out is given it back, though the site may still go by its session alone."""
        if self._pager_drops_query and not self._pager_is_stateless:
            via = state.with_query_restored(via, self.request_for(form, query)) or via
        return await self._client.send(via)

    async def _regain_place(self, form: Form, step: Step, via: Request) -> Request:
        """Repeats the search. The old request is tried as it is, then with new tokens, then by walking the pages."""
        page = await self._search(form, step.query)
        if step.tab:
            tabs = self._view.read(Step(step.query), page).tabs
            opener = next((tab.request for tab in tabs if tab.name == step.tab), None)
            if step.number == 1:
                return opener or via
            page = await self._client.send(opener) if opener else page
        fresh = self._next_request(step, page, 1)
        if fresh is None or (not step.attempt and step.number > 2):
            return via
        if step.attempt != 2:
            return fresh if step.number == 2 else state.rebased(via, fresh)
        for number in range(2, step.number):
            fresh = self._next_request(step, await self._turn_page(form, step.query, fresh), number)
            if fresh is None:
                return via
        return fresh

    def _next_request(self, step: Step, page: Page, number: int) -> Request | None:
        return self._view.read(replace(step, page=step.pages_before + number), page).next_request
