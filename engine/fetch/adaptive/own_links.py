"""Gives links to the records that only a script opens, so that their own pages can be read."""

from contextlib import suppress

from ....forms.model import Form, Page, Request, Step
from ....forms.scripted.openers import Opener, address_patterns, may_send, openers_of, tells_of, with_links
from ....forms.scripted.patterns import Pattern, render
from ....forms.viewing import PageView
from ...base.accounts import LESSONS, charged_to
from ...base.errors import FetchFailed
from ..browser.fetcher import BrowserFetcher
from ..browser.visit import Reached, ShownResults
from ..client import Client
from ..robots import Disallowed

MOST_TRIES = 2  # pages, whose first and last records are pressed


class OwnLinks:
    def __init__(self, client: Client, browser: BrowserFetcher, view: PageView, are_wanted: bool) -> None:
        self._client = client
        self._browser, self._view, self._are_wanted = browser, view, are_wanted
        self._pattern: Pattern | None = None
        self._tries = 0

    @property
    def are_added(self) -> bool:
        return self._pattern is not None

    async def visit(self, form: Form, step: Step) -> ShownResults:
        """A press may leave the list, so the page is reached again after each."""
        visit = await self._browser.visit(form, step)
        if not (self._is_due(visit) and (openers := self._openers(visit))):
            return visit
        self._tries += 1
        presses: list[tuple[Opener, Reached]] = []
        with charged_to(LESSONS):
            for place in (0, -1)[: len(openers)]:
                if openers := self._openers(visit) if presses else openers:
                    presses.append((openers[place], await self._browser.rehearse_press(openers[place].handle)))
                    visit = await self._browser.visit(form, step)
            self._pattern = await self._pattern_of([one for one, _ in presses], [one for _, one in presses])
        return visit

    async def _pattern_of(self, openers: list[Opener], reached: list[Reached]) -> Pattern | None:
        """A page is as good as a link. A request for data is tried once, and must answer with the record."""
        if pattern := next(address_patterns(openers, [one.pages for one in reached]), None):
            return pattern
        for pattern in address_patterns(openers, [one.data for one in reached]):
            if may_send(url := render(pattern, openers[0].values)):
                continue
            with suppress(FetchFailed, Disallowed):
                if tells_of(await self._client.send(Request(url, headers=self._client.referrer_for(url))), openers[0]):
                    return pattern
        return None

    def page_of(self, visit: ShownResults) -> Page:
        return with_links(visit.page, self._openers(visit), self._pattern) if self._pattern else visit.page

    def _is_due(self, visit: ShownResults) -> bool:
        """Where the stored records have links, any run must give them, since they are the key."""
        is_wanted = self._view.extractor.wrapper.link or (self._are_wanted and self._view.is_learning)
        if not is_wanted or self._pattern or self._tries >= MOST_TRIES or not visit.snapshot.page.rendered:
            return False
        if any(record.url for record in visit.snapshot.found.records):
            self._tries = MOST_TRIES  # the site has links of its own
        return self._tries < MOST_TRIES and not visit.snapshot.found.own_page

    def _openers(self, visit: ShownResults) -> list[Opener]:
        background = self._browser.session.screen.background if self._browser.session else []
        replies = [exchange.reply for exchange in (*background, *visit.exchanges) if exchange.reply]
        return openers_of(visit.snapshot.found, replies)
