"""Searches in one tab, and makes sure that what the tab shows is the answer to what was asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....forms import state
from ....forms.html.controls import HtmlForm
from ....forms.model import Form, Page, Query, Request, Step, Verdict, describe
from ....forms.parser import parse
from ....forms.processor import fill
from ...base.errors import FetchFailed
from .driver import Driver, NotTaken, prepare, wanted_values
from .facets import MOST_UNFOLDINGS, FacetPanel
from .launch import BrowserFailed
from .screen import Doubt, Look, Screen
from .sending import ask
from .snapshot import Snapshot
from .stepping import TabStage
from .tab import BrowserTab
from .traffic import Kind
from .turning import Turner
from .visit import Reached, ShownResults, SiteBehaviour, source_hints


class Session:
    def __init__(self, tab: BrowserTab, look: Look, behaviour: SiteBehaviour) -> None:
        self.tab, self._behaviour = tab, behaviour
        self.screen = Screen(tab, look, behaviour)
        self.turner = Turner(self.screen)
        self.searches = 0
        self._driver: Driver | None = None
        self._idle: Snapshot | None = None  # what the page shows where that answers no search
        self._facets = FacetPanel(tab, self.screen.look_now)

    async def load(self, url: str, *, from_memory: bool = False) -> Page:
        """`from_memory` goes back to the form's page without asking for it again, as the Back button would."""
        relay = self.tab.relay
        if not from_memory:
            relay.forget_documents()
        self.screen.forget()
        self._driver = None
        self._behaviour.leftovers.forget()
        self._facets.chosen.clear()
        relay.keeps_documents = True
        try:
            await self.tab.goto(url)
            self.screen.raise_errors()
            if relay.declined and (main := self.screen.main()) and main.reply:
                return main.reply
            while relay.streams.are_carried and await self._lacks_inputs() and await relay.streams.linger():
                await self.tab.settle()
            entrance = self._behaviour.entrance
            if entrance and url == entrance.url:
                await entrance.pass_through(TabStage(self.tab))
                self.screen.raise_errors()
            await prepare(self.tab, is_entered=bool(entrance and url == entrance.url))
            self.screen.raise_errors()
        finally:
            relay.keeps_documents = False
        if relay.streams.were_refused and await self._lacks_inputs() and await self.tab.carry_streams():
            return await self.load(url, from_memory=True)
        self.screen.background, self.screen.form_url = list(relay.exchanges), url
        page, main = await self.screen.snapshot(), self.screen.main()
        self._idle = self.screen.look(page, Step(Query()))
        return replace(page, hints=page.hints | source_hints(main.reply)) if main and main.reply else page

    async def _lacks_inputs(self) -> bool:
        """They may come over a stream. Once results have been read, a page without any is a record's own."""
        return not await self.tab.shows_inputs() and not (await self.screen.look_now()).view.knows_columns

    async def search(self, form: Form, url: str, query: Query) -> ShownResults:
        self.searches += 1
        if query.link or form.link:
            return await self.turner.jump(fill(form, query).url, Step(query))
        if self.screen.form_url != url or not await self._facets.release(query.facets):
            await self.load(url, from_memory=not state.has_tokens(form.html))
        try:
            return await self._search(form, query, is_last_try=False)
        except (Doubt, NotTaken):
            await self.load(url)
        try:
            return await self._search(form, query, is_last_try=True)
        except NotTaken as refusal:
            self.screen.form_url = None
            raise BrowserFailed(str(refusal)) from None

    async def _search(self, form: Form, query: Query, is_last_try: bool) -> ShownResults:
        before, self.screen.visit, self.screen.ahead = self.screen.ahead or self.screen.visit, None, None
        kept = self._driver if self._driver and self._driver.form.button is form.button else None
        self._driver = driver = kept or Driver(self.tab, form)
        drawn = self.tab.total("drawn")
        self.tab.relay.exchanges.clear()
        if before and self._behaviour.scrolls:
            await self.tab.act_everywhere("scrollHome")
        if is_last_try:  # the value may be offered only while the box is empty
            await self._facets.choose(query.facets)
        await ask(self.screen, driver, wanted_values(form, query), query, before.snapshot if before else self._idle)
        await self._refine(driver, form, query, is_last_try)
        visit = await self._answer(query, before)
        if driver.has_typed and (refusal := self._refusal_in(visit, Verdict.REFUSED)):
            refusal.menus, is_picked = await driver.pick_suggestion()
            if is_picked:
                await driver.submit(wanted_values(form, query))
                visit = await self._answer(query, before)
            elif refusal.menus:  # they are values to try, and no rows
                self._idle = visit.snapshot
                return refusal
        visit.menus = driver.dependents
        self._behaviour.parents |= driver.parents
        return await self._checked(visit, before, drawn, is_last_try)

    async def _checked(
        self, visit: ShownResults, before: ShownResults | None, drawn: int, is_last_try: bool
    ) -> ShownResults:
        """`drawn` is how much the page had drawn before the search. Raises Doubt."""
        shown, query = visit.snapshot, visit.snapshot.query
        if not (visit.document or query.facets) and self._behaviour.leftovers.taint(query, visit.exchanges):
            raise Doubt
        is_unexplained = not visit.exchanges or not (shown.rows or shown.view.knows_columns)
        if is_unexplained and not is_last_try and await self.tab.carry_streams():
            raise Doubt
        is_unchanged = bool(before and not visit.document and shown.repeats(before.snapshot))
        if error := self._behaviour.failure_of(visit, is_unchanged):
            return self.screen.failed(visit, error, is_last_try)
        earlier = before.snapshot if before else self._idle
        refusal = self._refusal_in(visit, Verdict.TOO_MANY, Verdict.REFUSED)
        if refusal and earlier and shown.repeats(earlier):  # the page has kept its rows, and those are no answer
            self._idle = shown
            return refusal
        was_answered = not is_unchanged or self.tab.total("drawn") - drawn >= sum(map(len, shown.rows)) / 2
        is_repeat = before and (before.snapshot.query, before.snapshot.number) == (query, 1)
        if not (was_answered or is_repeat or any(one.reply and one.reply.status == 200 for one in visit.exchanges)):
            raise Doubt
        if query.filters and not is_unchanged and not visit.document and shown.rows:
            self._behaviour.searches_in_page = not visit.exchanges
        return await self.turner.stay_at(visit)

    async def _answer(self, query: Query, before: ShownResults | None) -> ShownResults:
        for widening in ("openGroup",) if self.screen.main() else ("enlargePages", "openGroup"):
            if await self.tab.act_everywhere(widening):
                await self.tab.settle()
        return await self.screen.await_rows(Step(query), before)

    def _refusal_in(self, visit: ShownResults, *verdicts: Verdict) -> ShownResults | None:
        """The page's messages alone, if they say why it will not search."""
        shown = visit.snapshot
        if not self.tab.said or visit.document:
            return None
        said = self.screen.look(self.tab.messages_alone(shown.page), shown.step)
        response = shown.view.read(said.step, said.page).response
        return ShownResults(said, visit.exchanges) if response.verdict in verdicts and not response.cap else None

    async def _refine(self, driver: Driver, form: Form, query: Query, is_last_try: bool) -> None:
        before = self.tab.relay.count, self.tab.total("drawn")
        if not await self._facets.choose(query.facets):
            raise FetchFailed(f"the page does not offer {describe(query.facets)}") if is_last_try else Doubt
        if query.facets and form.button and before == (self.tab.relay.count, self.tab.total("drawn")):
            await driver.submit(wanted_values(form, query))  # the ticks wait for the form's button
        for _ in range(MOST_UNFOLDINGS if query.lists_values else 0):
            if not await self._facets.unfold(query.lists_values or ""):
                break

    async def rehearse(
        self, form: Form, url: str, values: Mapping[str, Sequence[str]]
    ) -> tuple[HtmlForm | None, Request | None]:
        """The form as it stood, and what it would send for these values, unless that is no plain submission."""
        driver, relay = Driver(self.tab, form), self.tab.relay
        html = state.counterpart(form.html, self.screen.visit.snapshot.document.forms) if self.screen.visit else None
        names = {control.name for control in html.controls} if html else set()
        # The results page's own copy of the form spares a load, unless the server has filled its menus.
        if any(item.reloads or item.name not in names for item in form.inputs):
            html = state.counterpart(form.html, parse(await self.load(url, from_memory=True)).forms)
        self.screen.forget()
        relay.rehearsing = True
        try:
            await driver.fill(values)
            await driver.submit(values)
        except NotTaken:
            return html, None
        finally:
            relay.rehearsing = False
        sent = [exchange.request for exchange in relay.exchanges if exchange.kind is Kind.DOCUMENT]
        return html, sent[-1] if sent and not driver.parents else None

    async def rehearse_press(self, handle: str) -> Reached:
        """No request for a page or for data reaches the site."""
        relay, before = self.tab.relay, self.tab.url
        if relay.streams.are_carried:  # what goes over those is not held back
            return Reached([], [])
        asked: list[Request] = []

        def holds_back(request: Request) -> bool:
            asked.append(request)
            return True

        relay.bars = holds_back
        try:
            await self.tab.press(handle)
            reached = [self.tab.url] * (self.tab.url != before)
            await self.tab.load("about:blank")  # or it might ask again later
        finally:
            relay.bars = None
            self.screen.forget()
        gets = [request for request in asked if request.method == "GET"]
        pages = [request.url for request in gets if "Upgrade-Insecure-Requests" in dict(request.headers)]
        return Reached(reached + pages, [request.url for request in gets if request.url not in pages])
