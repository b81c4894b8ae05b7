"""What a tab shows, read once it has arrived, and where that leaves the tab."""

from collections.abc import Callable
from dataclasses import replace

from ....forms.model import Page, Query, Step, Verdict
from ....forms.scripted.markers import FEWEST_MARKERS, has_positions, markers_in, with_markers
from ...base.errors import BudgetSpent
from .patience import Patience
from .snapshot import Snapshot
from .tab import BrowserTab, Unrolling
from .traffic import Exchange, Kind
from .visit import ShownResults, SiteBehaviour, since

Look = Callable[[Page, Step], Snapshot]


class Doubt(Exception):
    """The page may still show an earlier answer. A fresh page cannot."""


class Screen:
    def __init__(self, tab: BrowserTab, look: Look, behaviour: SiteBehaviour) -> None:
        self.tab, self.look, self.behaviour = tab, look, behaviour
        self.visit: ShownResults | None = None
        self.ahead: ShownResults | None = None  # only scrolling tells that there is more, and it brings it
        self.form_url: str | None = None  # set while the tab holds the form's page and has not left it
        self.background: list[Exchange] = []  # what the page loaded apart from results: options, tokens, itself
        self._patience = Patience(tab, self.look_now, behaviour)

    def forget(self) -> None:
        """The tab is about to leave its page."""
        self.visit = self.ahead = self.form_url = None
        self._patience.forget()
        self.tab.relay.exchanges.clear()

    def is_at_head_of(self, query: Query) -> bool:
        shown = self.visit.snapshot if self.visit and not self.ahead else None
        return bool(shown and (shown.query, shown.step.page) == (query, 1))

    def was_answered_empty(self, query: Query) -> bool:
        """Whether the page shows no rows for the query, after requests for data that all went well."""
        visit = self.visit if self.is_at_head_of(query) else None
        if not visit or visit.document or visit.snapshot.rows or self.behaviour.searches_as_typed:
            return False
        return bool(visit.exchanges) and all(other.reply and other.reply.status == 200 for other in visit.exchanges)

    async def look_now(self) -> Snapshot:
        return self.look(await self.tab.look(None, 200), Step(Query()))

    async def await_rows(self, step: Step, before: ShownResults | None) -> ShownResults:
        """A later page is waited for only where a search has been answered late."""
        previous = before if step.page > 1 else None
        visit = await self.arrive(step, previous)
        may_be_late = step.page == 1 or self.behaviour.answers_late
        if may_be_late and await self._patience.await_timers(visit.snapshot, before.snapshot if before else None):
            return await self.arrive(step, previous)
        return visit

    async def arrive(
        self, step: Step, previous: ShownResults | None = None, unrolling: Unrolling = "anew"
    ) -> ShownResults:
        self.raise_errors()
        exchanges = list(self.tab.relay.exchanges)
        loaded = [other for other in since(previous, exchanges) if other.kind is Kind.DOCUMENT and other.reply]
        document = next((other for other in reversed(loaded) if other.is_main), loaded[-1] if loaded else None)
        if document and document.is_main and document.reply and self.tab.relay.declined:
            return ShownResults(self.look(document.reply, step), exchanges, document)
        if document and document.is_main:
            self.form_url = None
        snapshot = self.look(await self.snapshot(unrolling), step)
        snapshot.is_new = document is not None
        if (located := self._located(since(previous, exchanges))) and not snapshot.rows:
            snapshot = self._with_markers(snapshot, located)
        return ShownResults(snapshot, exchanges, document, unrolled=self.tab.unrolled)

    def _located(self, exchanges: list[Exchange]) -> dict[str, Page]:
        """By endpoint, the replies that have positions."""
        data = (one for one in exchanges if one.kind is Kind.DATA and self.behaviour.markers_from in ("", one.endpoint))
        return {one.endpoint: one.reply for one in data if one.reply and has_positions(one.reply)}

    def _with_markers(self, snapshot: Snapshot, replies: dict[str, Page]) -> Snapshot:
        """Not where the page denies that there are any, or where the site lists its records in another way."""
        view, step = snapshot.view, snapshot.step
        said = view.read(step, snapshot.page).response
        endpoint, markers = max(((at, markers_in(reply)) for at, reply in replies.items()), key=lambda one: len(one[1]))
        is_believed = self.behaviour.markers_from or len(markers) >= FEWEST_MARKERS
        if not is_believed or (said.message and said.verdict is not Verdict.ERROR):
            return snapshot
        page = with_markers(snapshot.page, snapshot.document, markers)
        if not page or (view.knows_columns and not view.read(step, page).records):
            return snapshot
        self.behaviour.markers_from = endpoint
        return self.look(page, step)

    async def snapshot(self, unrolling: Unrolling = None) -> Page:
        if self.tab.relay.streams.are_carried:
            await self._patience.await_stream()
        main = self.main()
        if main and main.reply:
            return await self.tab.snapshot(main.request, main.reply.status, unrolling)
        return await self.tab.snapshot(None, 200, unrolling)

    def main(self) -> Exchange | None:
        return next((exchange for exchange in reversed(self.tab.relay.exchanges) if exchange.is_main), None)

    def raise_errors(self) -> None:
        for exchange in self.tab.relay.exchanges:
            if exchange.error and (exchange.is_main or isinstance(exchange.error, BudgetSpent)):
                self.visit = self.form_url = None
                raise exchange.error

    def failed(self, visit: ShownResults, failure: Exchange, is_last_try: bool) -> ShownResults:
        self.form_url = None
        if failure.error:
            raise failure.error
        if not is_last_try:
            raise Doubt  # a token may have expired
        assert failure.reply is not None
        reply = replace(failure.reply, request=replace(failure.request, headers=()))  # they may hold a token
        return ShownResults(self.look(reply, visit.snapshot.step), visit.exchanges)
