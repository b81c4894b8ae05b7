"""Searches and pages in one tab, and makes sure that what the tab shows is the answer to what was asked."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ....forms import state
from ....forms.extraction.paging.choosing import MOST_LEVELS
from ....forms.html.controls import HtmlForm
from ....forms.model import Form, Page, Query, Request, Step, Verdict, describe
from ....forms.parser import parse
from ....forms.processor import fill
from ....forms.scripted.data import data_in
from ....forms.scripted.demonstrations import carriers
from ...base.errors import BudgetSpent, FetchFailed
from .driver import Driver, NotTaken, prepare, wanted_values
from .facets import MOST_UNFOLDINGS, FacetPanel
from .launch import BrowserFailed
from .patience import Patience
from .snapshot import Snapshot
from .stepping import TabStage
from .tab import BrowserTab, Unrolling
from .traffic import Exchange, Kind
from .visit import ShownResults, SiteBehaviour, asks_for, since, source_hints

Look = Callable[[Page, Step], Snapshot]


class Doubt(Exception):
    """The page may still show an earlier answer. A fresh page cannot."""


class Session:
    def __init__(self, tab: BrowserTab, look: Look, behaviour: SiteBehaviour) -> None:
        self.tab, self._look, self._behaviour = tab, look, behaviour
        self.visit: ShownResults | None = None
        self.background: list[Exchange] = []  # what the page loaded apart from results: options, tokens, itself
        self.searches = 0
        self._ahead: ShownResults | None = (
            None  # scrolling is the only way to know that there is more, and it brings it
        )
        self._driver: Driver | None = None
        self._idle: Snapshot | None = None  # what the page shows where that answers no search
        self._patience = Patience(tab, self._look_now, behaviour)
        self._facets = FacetPanel(tab, self._look_now)
        self._form_url: str | None = None  # set while the tab holds the form's page and has not left it

    async def load(self, url: str, *, from_memory: bool = False) -> Page:
        """`from_memory` goes back to the form's page without asking for it again, as the Back button would."""
        relay = self.tab.relay
        if not from_memory:
            relay.forget_documents()
        self.visit = self._ahead = self._driver = self._form_url = None
        self._patience.forget()
        self._behaviour.leftovers.forget()
        self._facets.chosen.clear()
        relay.exchanges.clear()
        relay.keeps_documents = True
        try:
            await self.tab.goto(url)
            self._raise_errors()
            if relay.declined and (main := self._main()) and main.reply:
                return main.reply
            while relay.streams.are_carried and await self._lacks_inputs() and await relay.streams.linger():
                await self.tab.settle()
            entrance = self._behaviour.entrance
            if entrance and url == entrance.url:
                await entrance.pass_through(TabStage(self.tab))
                self._raise_errors()
            await prepare(self.tab, is_entered=bool(entrance and url == entrance.url))
            self._raise_errors()
        finally:
            relay.keeps_documents = False
        if relay.streams.were_refused and await self._lacks_inputs() and await self.tab.carry_streams():
            return await self.load(url, from_memory=True)
        self.background, self._form_url = list(relay.exchanges), url
        page, main = await self._snapshot(), self._main()
        self._idle = self._look(page, Step(Query()))
        return replace(page, hints=page.hints | source_hints(main.reply)) if main and main.reply else page

    async def _lacks_inputs(self) -> bool:
        """They may come over a stream. Once results have been read, a page without any is a record's own."""
        return not await self.tab.shows_inputs() and not (await self._look_now()).view.knows_columns

    async def search(self, form: Form, url: str, query: Query) -> ShownResults:
        self.searches += 1
        if query.link:
            return await self.jump(fill(form, query).url, Step(query))
        if self._form_url != url or not await self._facets.release(query.facets):
            await self.load(url, from_memory=not state.has_tokens(form.html))
        try:
            return await self._search(form, query, is_last_try=False)
        except (Doubt, NotTaken):
            await self.load(url)
        try:
            return await self._search(form, query, is_last_try=True)
        except NotTaken as refusal:
            self._form_url = None
            raise BrowserFailed(str(refusal)) from None

    async def _search(self, form: Form, query: Query, is_last_try: bool) -> ShownResults:
        before, self.visit, self._ahead = self._ahead or self.visit, None, None
        kept = self._driver if self._driver and self._driver.form.button is form.button else None
        self._driver = driver = kept or Driver(self.tab, form)
        drawn = self.tab.total("drawn")
        self.tab.relay.exchanges.clear()
        if before and self._behaviour.scrolls:
            await self.tab.act_everywhere("scrollHome")
        if is_last_try:  # the value may be offered only while the box is empty
            await self._facets.choose(query.facets)
        await self._ask(driver, wanted_values(form, query), query, before)
        await self._refine(driver, form, query, is_last_try)
        if not self._main() and await self.tab.act_everywhere("enlargePages"):
            await self.tab.settle()
        visit = await self._await_rows(Step(query), before)
        if not (visit.document or query.facets) and self._behaviour.leftovers.taint(query, visit.exchanges):
            raise Doubt
        is_unexplained = not visit.exchanges or not (visit.snapshot.rows or visit.snapshot.view.knows_columns)
        if is_unexplained and not is_last_try and await self.tab.carry_streams():
            raise Doubt
        visit.menus = driver.dependents
        self._behaviour.parents |= driver.parents
        is_unchanged = bool(before and not visit.document and visit.snapshot.repeats(before.snapshot))
        if error := self._behaviour.failure_of(visit, is_unchanged):
            return self._failed(visit, error, is_last_try)
        if refusal := self._refusal_over(visit, before.snapshot if before else self._idle):
            return refusal
        was_answered = (
            self.tab.total("drawn") - drawn >= sum(map(len, visit.snapshot.rows)) / 2 if is_unchanged else True
        )
        is_repeat = before and (before.snapshot.query, before.snapshot.number) == (query, 1)
        if (
            not was_answered
            and not is_repeat
            and not any(other.reply and other.reply.status == 200 for other in visit.exchanges)
        ):
            raise Doubt
        if query.filters and not is_unchanged and not visit.document and visit.snapshot.rows:
            self._behaviour.searches_in_page = not visit.exchanges
        return await self._stay_at(visit)

    def _refusal_over(self, visit: ShownResults, before: Snapshot | None) -> ShownResults | None:
        """A page that only says why it will not search keeps the rows that it had, and those are no answer."""
        shown = visit.snapshot
        if not (self.tab.said and before and not visit.document and shown.repeats(before)):
            return None
        said = self._look(self.tab.messages_alone(shown.page), shown.step)
        response = shown.view.read(said.step, said.page).response
        if response.verdict not in (Verdict.TOO_MANY, Verdict.REFUSED) or response.cap:
            return None
        self._idle = shown
        return ShownResults(said, visit.exchanges)

    async def _refine(self, driver: Driver, form: Form, query: Query, is_last_try: bool) -> None:
        before = self.tab.relay.count, self.tab.total("drawn")
        if not await self._facets.choose(query.facets):
            raise FetchFailed(f"the page does not offer {describe(query.facets)}") if is_last_try else Doubt
        if query.facets and form.button and before == (self.tab.relay.count, self.tab.total("drawn")):
            await driver.submit(wanted_values(form, query))  # the ticks wait for the form's button
        for _ in range(MOST_UNFOLDINGS if query.lists_values else 0):
            if not await self._facets.unfold(query.lists_values or ""):
                break

    async def _look_now(self) -> Snapshot:
        return self._look(await self.tab.look(None, 200), Step(Query()))

    async def _ask(
        self, driver: Driver, values: Mapping[str, Sequence[str]], query: Query, before: ShownResults | None
    ) -> None:
        """Where typing is enough, sending the form too would only cost a request, or a whole new page."""
        behaviour, changes = self._behaviour, self.tab.total("changes")
        is_changed = await driver.fill(values)
        if not is_changed and behaviour.searches_as_typed and behaviour.searches_in_page:
            return None
        if behaviour.searches_as_typed is False or not is_changed:
            return await driver.submit(values)
        await self.tab.settle()
        has_reacted = self.tab.total("changes") != changes
        if behaviour.searches_as_typed and (has_reacted or self.tab.relay.exchanges):
            return None
        if behaviour.searches_as_typed is not None or not driver.has_typed or self._main():
            return await driver.submit(values)
        typed = self._look(await self._snapshot(), Step(query)) if has_reacted else None
        since_typing = len(self.tab.relay.exchanges)
        await driver.submit(values)
        if typed and await self._has_opened_first_hit(typed, self.tab.relay.exchanges[since_typing:]):
            behaviour.searches_as_typed = True
            raise Doubt
        if self._main() and typed is None:
            behaviour.searches_as_typed = False
        elif (sent := self._look(await self._snapshot(), Step(query))).rows and not (
            before and sent.repeats(before.snapshot)
        ):
            behaviour.searches_as_typed = bool(typed and typed.repeats(sent))
        return None

    async def _has_opened_first_hit(self, typed: Snapshot, exchanges: list[Exchange]) -> bool:
        """Enter may do only that. A search that is sent, and redirects to its best hit, still has pages of results."""
        sent = (other for other in exchanges if other.is_main and not typed.leads_to(other.request.url))
        is_there = typed.leads_to(self.tab.url) or typed.suggests(await self.tab.look(None, 200))
        return is_there and not any(asks_for(other, typed.query) for other in sent)

    async def advance(self) -> ShownResults:
        """The next page. Where there turns out to be none, the same rows again, marked as such."""
        current, ahead, self._ahead = self.visit, self._ahead, None
        assert current is not None
        if ahead is None and any(current.unrolled):
            ahead = await self._unroll_past(current)
            if not ahead.snapshot.adds_to(current.snapshot):  # only the latest snapshot can find the pager
                current, ahead = replace(current, snapshot=self._look(ahead.snapshot.page, current.snapshot.step)), None
        if ahead is None and (handle := current.snapshot.handle):
            self.visit = None
            del self.tab.relay.exchanges[:-6]
            if await self.tab.press(handle):
                await self.tab.settle()
            ahead = await self._await_rows(_after(current), current)
            is_same = not ahead.snapshot.adds_to(current.snapshot)
            if error := self._behaviour.failure_of(ahead, is_same, current):
                return self._failed(ahead, error, is_last_try=True)
            ahead = None if is_same else ahead
        elif ahead is None and (following := current.snapshot.following) and following.request:
            return await self.jump(following.request.url, _after(current))
        elif ahead is None and following:
            raise FetchFailed("the pager's button cannot be pressed")
        if ahead is None:
            return replace(current, hints={"more": False, "cumulative": True})
        self._behaviour.leftovers.note_turn(current.exchanges, ahead.exchanges)
        ahead.hints["cumulative"] = any(row in ahead.snapshot.text for row in current.snapshot.rows[-1:])
        return await self._stay_at(ahead)

    def is_at_head_of(self, query: Query) -> bool:
        shown = self.visit.snapshot if self.visit and not self._ahead else None
        return bool(shown and (shown.query, shown.step.page) == (query, 1))

    def was_answered_empty(self, query: Query) -> bool:
        """Whether the page shows no rows for the query, after requests for data that all went well."""
        visit = self.visit if self.is_at_head_of(query) else None
        if not visit or visit.document or visit.snapshot.rows or self._behaviour.searches_as_typed:
            return False
        return bool(visit.exchanges) and all(other.reply and other.reply.status == 200 for other in visit.exchanges)

    async def open_tab(self, step: Step) -> ShownResults:
        """From the first page of the step's query."""
        visit, self.visit, self._ahead = self.visit, None, None
        assert visit is not None
        self._form_url = None  # or the next search might open on this tab
        visit = replace(visit, snapshot=self._look(await self._snapshot(), step), hints={})
        for _ in range(MOST_LEVELS):
            if not ((handle := visit.snapshot.opener) and await self.tab.press(handle)):
                break
            await self.tab.settle()
            before, visit = visit, await self._arrive(step, visit)
            if error := self._behaviour.failure_of(visit, not visit.snapshot.rows, before):
                return self._failed(visit, error, is_last_try=True)
        return await self._stay_at(visit)

    async def jump(self, url: str, step: Step) -> ShownResults:
        self.visit = self._ahead = None
        self.tab.relay.exchanges.clear()
        await self.tab.goto(url)
        return await self._stay_at(await self._arrive(step))

    async def rehearse(
        self, form: Form, url: str, values: Mapping[str, Sequence[str]]
    ) -> tuple[HtmlForm | None, Request | None]:
        """The form as it stood, and what it would send for these values, unless that is no plain submission."""
        driver, relay = Driver(self.tab, form), self.tab.relay
        html = state.counterpart(form.html, self.visit.snapshot.document.forms) if self.visit else None
        names = {control.name for control in html.controls} if html else set()
        # The results page's own copy of the form spares a load, unless the server has filled its menus.
        if any(item.reloads or item.name not in names for item in form.inputs):
            html = state.counterpart(form.html, parse(await self.load(url, from_memory=True)).forms)
        self.visit = self._ahead = self._driver = self._form_url = None
        relay.exchanges.clear()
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

    async def _stay_at(self, visit: ShownResults) -> ShownResults:
        self.visit = visit
        snapshot, behaviour = visit.snapshot, self._behaviour
        if data := self._data_behind(visit):
            visit.hints["data"] = data
        if any(visit.unrolled):
            visit.hints["more"] = behaviour.scrolls = True
        may_grow = self.tab.total("watchesScroll") and not visit.unrolled and not snapshot.has_link
        if may_grow and len(snapshot.rows) > behaviour.longest_whole_list / 2 and snapshot.following is None:
            self._ahead = await self._scroll_past(visit)
            visit.hints["more"] = self._ahead is not None
            if self._ahead:
                behaviour.longest_whole_list, behaviour.scrolls = 0, True
            elif snapshot.number == 1 and not behaviour.scrolls:
                behaviour.longest_whole_list = max(behaviour.longest_whole_list, len(snapshot.rows))
        return visit

    def _data_behind(self, visit: ShownResults) -> list[str]:
        """For a recipe's json columns. What the page loaded beforehand may be a whole index, too large to record."""
        is_wanted = visit.snapshot.view.recipe.reads_data
        exchanges = [*self.background * is_wanted, *visit.exchanges] if is_wanted or self._behaviour.is_recorded else []
        replies = [other.reply for other in exchanges if other.kind is Kind.DATA and other.reply]
        held = replies and (carriers(replies, visit.snapshot.found.records) or replies[-1:])
        return [json.dumps(data) for reply in held if (data := data_in(reply)) is not None]

    async def _scroll_past(self, visit: ShownResults) -> ShownResults | None:
        del self.tab.relay.exchanges[:-6]
        for to_end in (False, True):
            changes, count = self.tab.total("changes"), self.tab.relay.count
            if await self.tab.act_everywhere("scroll", [visit.snapshot.landmarks, to_end]):
                await self.tab.settle()
            if (self.tab.total("changes"), self.tab.relay.count) == (changes, count):
                continue
            ahead = await self._arrive(_after(visit), visit)
            if ahead.snapshot.adds_to(visit.snapshot):
                return ahead
            self._check_loading(ahead, True, visit)
        return None

    async def _unroll_past(self, visit: ShownResults) -> ShownResults:
        del self.tab.relay.exchanges[:-6]
        await self.tab.settle()
        ahead = await self._arrive(_after(visit), visit, "onwards")
        self._check_loading(ahead, not ahead.snapshot.adds_to(visit.snapshot), visit)
        return ahead

    def _check_loading(self, ahead: ShownResults, is_unchanged: bool, visit: ShownResults) -> None:
        if error := self._behaviour.failure_of(ahead, is_unchanged, visit):
            self.visit = self._form_url = None
            raise error.error or FetchFailed(f"{error.request} answers {error.reply and error.reply.status}")

    async def _await_rows(self, step: Step, before: ShownResults | None) -> ShownResults:
        """A later page is waited for only where a search has been answered late."""
        previous = before if step.page > 1 else None
        visit = await self._arrive(step, previous)
        may_be_late = step.page == 1 or self._behaviour.answers_late
        if may_be_late and await self._patience.await_timers(visit.snapshot, before.snapshot if before else None):
            return await self._arrive(step, previous)
        return visit

    async def _arrive(
        self, step: Step, previous: ShownResults | None = None, unrolling: Unrolling = "anew"
    ) -> ShownResults:
        self._raise_errors()
        exchanges = list(self.tab.relay.exchanges)
        loaded = [other for other in since(previous, exchanges) if other.kind is Kind.DOCUMENT and other.reply]
        document = next((other for other in reversed(loaded) if other.is_main), loaded[-1] if loaded else None)
        if document and document.is_main and document.reply and self.tab.relay.declined:
            return ShownResults(self._look(document.reply, step), exchanges, document)
        if document and document.is_main:
            self._form_url = self._driver = None
        snapshot = self._look(await self._snapshot(unrolling), step)
        snapshot.is_new = document is not None
        return ShownResults(snapshot, exchanges, document, unrolled=self.tab.unrolled)

    async def _snapshot(self, unrolling: Unrolling = None) -> Page:
        if self.tab.relay.streams.are_carried:
            await self._patience.await_stream()
        main = self._main()
        if main and main.reply:
            return await self.tab.snapshot(main.request, main.reply.status, unrolling)
        return await self.tab.snapshot(None, 200, unrolling)

    def _main(self) -> Exchange | None:
        return next((exchange for exchange in reversed(self.tab.relay.exchanges) if exchange.is_main), None)

    def _raise_errors(self) -> None:
        for exchange in self.tab.relay.exchanges:
            if exchange.error and (exchange.is_main or isinstance(exchange.error, BudgetSpent)):
                self.visit = self._form_url = None
                raise exchange.error

    def _failed(self, visit: ShownResults, failure: Exchange, is_last_try: bool) -> ShownResults:
        self._form_url = None
        if failure.error:
            raise failure.error
        if not is_last_try:
            raise Doubt  # a token may have expired
        assert failure.reply is not None
        reply = replace(failure.reply, request=replace(failure.request, headers=()))  # they may hold a token
        return ShownResults(self._look(reply, visit.snapshot.step), visit.exchanges)


def _after(visit: ShownResults) -> Step:
    return replace(visit.snapshot.step, page=visit.snapshot.step.page + 1)
