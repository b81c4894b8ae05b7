"""The browser teaches, HTTP repeats: chooses for each step the cheapest way that is known to give the same records."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ...forms.analyzer import analyze_forms, choose_form, search_links
from ...forms.messages import Page
from ...forms.model import Form
from ...forms.parser import UnreadablePage, parse
from ...forms.query import Step
from ...forms.reading import Reader
from .browser.launch import BrowserFailed, BrowserMissing, find_browser
from .browser.pool import Browsers
from .client import Client
from .http import HttpFetcher

if TYPE_CHECKING:
    from .adaptive_browser import Teacher

Mode = Literal["auto", "always", "never"]

MOST_ENLARGEMENT = 50


class AdaptiveFetcher:
    """`routes` counts the steps served by "browser", "http" (a plain form) and "api" (a learned request)."""

    def __init__(
        self,
        client: Client,
        reader: Reader,
        browsers: Browsers,
        *,
        mode: Mode = "auto",
        encoding: str | None = None,
        notify: Callable[[str], None],
    ) -> None:
        self.client = client
        self.routes: Counter[str] = Counter()
        self._http = HttpFetcher(client, reader, encoding)
        self._notify, self._encoding = notify, encoding
        self._missing: BrowserMissing | None = None
        self._has_told = False
        self._turn = asyncio.Lock()
        self._teacher: Teacher | None = None
        try:
            if mode != "never" and find_browser(browsers.headed):
                from .adaptive_browser import Teacher

                self._teacher = Teacher(client, reader, self._http, mode == "auto", encoding, notify, browsers)
        except BrowserMissing as missing:
            if mode == "always":
                raise
            self._missing = missing
        self._mode = mode

    @property
    def serial(self) -> bool:
        teacher = self._teacher
        return self._http.serial if teacher is None or teacher.is_plain else not teacher.api.is_independent

    async def open(self, url: str) -> Page:
        if self._teacher:
            try:
                return await self._teacher.open(url)
            except (BrowserMissing, BrowserFailed) as trouble:
                if self._mode == "always" or self.routes:
                    raise
                await self._teacher.close()
                self._teacher = None
                self._missing = trouble if isinstance(trouble, BrowserMissing) else BrowserMissing(str(trouble))
        page = await self._http.open(url)
        if self._missing:
            self._do_without(page, self._missing)
        return page

    async def fetch(self, form: Form, step: Step) -> Page:
        teacher = self._teacher
        if teacher is None:
            if self._missing and step.number > 1 and step.via is None:
                raise BrowserMissing("this site's pager needs a browser, and none was found")
            return self._served("http", await self._http.fetch(form, step))
        if (step.attempt < 2 or teacher.is_plain) and (page := await self._without_browser(teacher, form, step)):
            return page
        async with self._turn:
            if step.tab:
                return await self._in_browser(teacher, form, step)
            # The pages on the way to this one may teach enough to skip the rest of the way.
            # Where pages have been enlarged, the row that needs explaining lies further on than the page's number.
            for number in range(teacher.first_page_for(form, step), step.page * MOST_ENLARGEMENT):
                if number >= step.page and not teacher.api.is_puzzled_by(step):
                    break
                lesson = await teacher.fetch(form, replace(step, page=number, via=None))
                if step.via and (page := await self._without_browser(teacher, form, step, is_last_try=True)):
                    return page
                if lesson.hints.get("more") is False:
                    break
            return await self._in_browser(teacher, form, step)

    async def renew(self) -> None:
        await self._http.renew()
        if self._teacher:
            async with self._turn:
                await self._teacher.renew()

    async def close(self) -> None:
        if self._teacher:
            await self._teacher.close()

    async def _without_browser(
        self, teacher: Teacher, form: Form, step: Step, is_last_try: bool = False
    ) -> Page | None:
        if teacher.is_plain and (step.number == 1 or step.via):
            page = teacher.styled(await self._http.fetch(form, step))
            return None if teacher.doubts(page, step) else self._served("http", page)
        reply = await teacher.api.fetch(form, step, is_last_try)
        return reply and self._served("api", reply)

    async def _in_browser(self, teacher: Teacher, form: Form, step: Step) -> Page:
        try:
            return self._served("browser", await teacher.fetch(form, step))
        except BrowserFailed:
            if not teacher.may_be_plain or form.html.index is None or step.page > 1:
                raise
            # Rows show that the form worked without its scripts. A page with none would show nothing.
            page = await self._http.fetch(form, step)
            if not teacher.finds_rows(page, step):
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
