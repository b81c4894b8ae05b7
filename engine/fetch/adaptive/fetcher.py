"""The browser teaches, HTTP repeats: chooses for each step the cheapest way that is known to give the same records."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from ....forms.analysis.nearby import search_links
from ....forms.analyzer import analyze_forms, choose_form
from ....forms.model import Form, Page, Step
from ....forms.parser import UnreadablePage, parse
from ....forms.processor import pressed_for
from ....forms.viewing import PageView
from ...base.accounts import LESSONS, charged_to
from ...base.errors import FetchFailed
from ..browser.launch import BrowserFailed, BrowserMissing, find_browser
from ..browser.pool import Browsers
from ..client import Client
from ..entrance import Entrance, enter_over_http
from ..http import HttpFetcher

if TYPE_CHECKING:
    from .learner import RequestLearner
    from .repeating import ApiFetcher

Mode = Literal["auto", "always", "never"]

MOST_ENLARGEMENT = 50


class AdaptiveFetcher:
    """It may raise FetchFailed, Blocked or BudgetSpent. An HTTP error status is a page, not an exception."""

    def __init__(
        self,
        client: Client,
        view: PageView,
        browsers: Browsers,
        *,
        mode: Mode = "auto",
        encoding: str | None = None,
        notify: Callable[[str], None],
        wants_links: bool = False,
    ) -> None:
        self.client = client
        self.routes: Counter[str] = Counter()  # steps by "browser", "http" (a plain form) and "api" (a learned request)
        self._http = HttpFetcher(client, view, encoding)
        self._view, self._notify, self._encoding = view, notify, encoding
        self._entrance: Entrance | None = None
        self._unaided: ApiFetcher | None = None  # a recipe's learned request, where there is no browser
        self._has_begun = False
        self._missing: BrowserMissing | None = None
        self._has_told = False
        self._turn = asyncio.Lock()
        self._learner: RequestLearner | None = None
        try:
            if mode != "never" and find_browser(browsers.headed):
                from .learner import RequestLearner

                self._learner = RequestLearner(
                    client, view, self._http, mode == "auto", encoding, notify, browsers, wants_links
                )
        except BrowserMissing as missing:
            if mode == "always":
                raise
            self._missing = missing
        self._mode = mode

    @property
    def serial(self) -> bool:
        """Whether steps must be fetched one at a time, because they share a session or a browser page."""
        learner = self._learner
        return self._http.serial if learner is None or learner.is_plain else not learner.api.is_independent

    @property
    def has_browser(self) -> bool:
        return self._learner is not None

    async def enter(self, url: str) -> Page:
        """Opens the page of a form, with the recipe's steps. They are taken again whenever a session needs them."""
        if (steps := self._view.recipe.steps) and self.client.terms:
            self._entrance, self._http.enter = Entrance(url, steps, self.client.terms), partial(self.open, url)
            if self._learner:
                self._learner.behaviour.entrance = self._entrance
        return await self.open(url)

    def check_steps(self, form: Form) -> None:
        if self._entrance:
            self._entrance.check(form)

    async def open(self, url: str) -> Page:
        if self._learner:
            try:
                return await self._learner.open(url)
            except (BrowserMissing, BrowserFailed) as trouble:
                if self._mode == "always" or self.routes:
                    raise
                await self._learner.close()
                self._learner = None
                self._missing = trouble if isinstance(trouble, BrowserMissing) else BrowserMissing(str(trouble))
        if self._entrance and url == self._entrance.url:
            page = await enter_over_http(self._entrance, self.client, self._encoding)
        else:
            page = await self._http.open(url)
        if self._missing:
            self._do_without(page, self._missing)
        return page

    async def fetch(self, form: Form, step: Step) -> Page:
        """Any page of any query, in any order: the search is repeated where it has to be."""
        self.client.gate.budget.check_time()  # a search within the page passes no gate
        self._begin(form)
        learner, form = self._learner, pressed_for(form, step.query)
        if learner is None:
            return await self._with_no_browser(form, step)
        if (step.attempt < 2 or learner.is_plain) and (page := await self._without_browser(learner, form, step)):
            return page
        async with self._turn:
            if step.tab:
                return await self._in_browser(learner, form, step)
            # The pages on the way to this one may teach enough to skip the rest of the way.
            # Where pages have been enlarged, the row that needs explaining lies further on than the page's number.
            for number in range(learner.first_page_for(form, step), step.page * MOST_ENLARGEMENT):
                if number >= step.page and not learner.api.is_puzzled_by(step):
                    break
                with charged_to(LESSONS):
                    demonstration = await learner.fetch(form, replace(step, page=number, via=None))
                if step.via and (page := await self._without_browser(learner, form, step, is_last_try=True)):
                    return page
                if demonstration.hints.get("more") is False:
                    break
            return await self._in_browser(learner, form, step)

    def request_to_save(self, form: Form) -> dict[str, Any] | None:
        api = self._learner.api if self._learner else self._unaided
        return api.to_save(form) if api else None

    def _begin(self, form: Form) -> None:
        """Settles whether the recipe's learned request is of use."""
        has_begun, self._has_begun = self._has_begun, True
        if has_begun or not self._view.recipe.notes.request:
            return
        from .repeating import ApiFetcher

        api = self._learner.api if self._learner else ApiFetcher(self.client, self._view, set(), self._encoding)
        assert api.head_start
        api.has_browser = self.has_browser
        obstacle = api.head_start.obstacle(form, has_browser=api.has_browser)
        if obstacle := "--browser always was given" if self._mode == "always" else obstacle:
            api.head_start = None
            self._notify(f"the recipe's learned request is not used: {obstacle}")
        elif not self._learner:
            self._unaided = api

    async def _with_no_browser(self, form: Form, step: Step) -> Page:
        if self._unaided:
            if not (reply := await self._unaided.fetch(form, step, is_last_try=True)):
                raise FetchFailed("the recipe's learned request does not cover this search, so it needs a browser")
            return self._served("api", reply)
        if self._missing and step.number > 1 and step.via is None:
            raise BrowserMissing("this site's pager needs a browser, and none was found")
        return self._served("http", await self._http.fetch(form, step))

    async def close(self) -> None:
        if self._learner:
            await self._learner.close()

    async def _without_browser(
        self, learner: RequestLearner, form: Form, step: Step, is_last_try: bool = False
    ) -> Page | None:
        if learner.is_plain and not learner.has_met_records:
            return None  # nothing shows yet where they come from
        if learner.is_plain and (step.number == 1 or step.via):
            page = learner.styled(await self._http.fetch(form, step))
            return None if learner.doubts(page, step) else self._served("http", page)
        reply = await learner.api.fetch(form, step, is_last_try)
        return reply and self._served("api", reply)

    async def _in_browser(self, learner: RequestLearner, form: Form, step: Step) -> Page:
        try:
            return self._served("browser", await learner.fetch(form, step))
        except BrowserFailed:
            if not learner.may_be_plain or form.html.index is None or step.page > 1:
                raise
            # Rows show that the form worked without its scripts. A page with none would show nothing.
            page = await self._http.fetch(form, step)
            if not learner.finds_rows(page, step):
                raise
            return self._served("http", page)

    def _served(self, route: str, page: Page) -> Page:
        self.routes[route] += 1
        return page

    def _do_without(self, page: Page, missing: BrowserMissing) -> None:
        try:
            document = parse(page, self._encoding)
        except UnreadablePage:
            return
        form = choose_form(analyze_forms(document))
        is_scripted = document.root.find(".//script") is not None
        is_static = form.html.index is not None and bool(form.inputs) if form else bool(search_links(document))
        if is_scripted and not is_static and page.status < 400:
            raise BrowserMissing(f"{page.url} has no search form that works without a browser: {missing.why}")
        if not self._has_told:
            self._notify(f"going on without a browser, so the site's scripts are not run: {missing}")
        self._has_told = True
