"""Meets a site's terms in a tab, after anything that may have brought them up."""

from typing import Any, Protocol

from playwright.async_api import Frame

from ....forms.consent import Agreement, handles_of
from ....forms.model import Page, Request
from ....forms.words.consent import STEMS, worded
from ...base.errors import TermsDemanded
from ..terms import Terms
from .relay import Relay


class Drivable(Protocol):
    """What agreeing needs of the tab that holds it."""

    relay: Relay

    @property
    def frames(self) -> list[Frame]: ...
    async def call(self, frame: Frame, name: str, *arguments: Any) -> Any: ...
    async def load(self, url: str) -> object: ...
    async def click(self, handle: str) -> object: ...
    async def settle(self) -> object: ...
    async def look(self, request: Request | None, status: int) -> Page: ...


class TermsInTab:
    def __init__(self, tab: Drivable, terms: Terms | None) -> None:
        self._tab, self._terms = tab, terms
        self._refused: TermsDemanded | None = None

    def confirms(self, question: str, url: str) -> bool:
        """Of a script's `confirm()`."""
        is_about_terms = worded(question, "terms") and worded(question, "agreeing") and not worded(question, "extra")
        if not (self._terms and is_about_terms):
            return False
        try:
            self._terms.consent(Page(Request(url), url, 200, "text/plain", question.encode(), rendered=True))
        except TermsDemanded as demand:
            self._refused = demand
        return self._terms.are_accepted

    async def pass_by(self, since: int) -> bool:
        """The exchanges `since` that number led here. Gives whether terms were agreed to without leaving the page."""
        tab, terms = self._tab, self._terms
        refused, self._refused = self._refused, None
        if refused:
            raise refused
        if not terms or tab.relay.rehearsing or tab.relay.declined:
            return False
        if not any([await tab.call(frame, "mayAskForConsent", STEMS) for frame in tab.frames]):
            return False
        if not terms.demanded_by(page := await self._shown()):
            return False
        loaded = self._loaded()
        asked = next((exchange.request for exchange in tab.relay.exchanges[since:] if exchange.is_main), None)

        async def repeat() -> Page:
            if asked and self._loaded() != loaded:
                tab.relay.repeat = asked if asked.method != "GET" else None
                await tab.load(asked.url)
            return await self._shown()

        await terms.get_past(page, asked or page.request, self._press, repeat)
        return not asked and self._loaded() == loaded

    async def _press(self, _: Page, agreement: Agreement) -> Page:
        self._tab.relay.forget_documents()
        for handle in handles_of(agreement):
            await self._tab.click(handle)
            await self._tab.settle()
        for exchange in self._tab.relay.exchanges:
            if exchange.is_main and exchange.error:
                raise exchange.error
        self._tab.relay.forget_documents()
        return await self._shown()

    def _loaded(self) -> list[Request]:
        return [exchange.request for exchange in self._tab.relay.exchanges if exchange.is_main]

    async def _shown(self) -> Page:
        return await self._tab.look(next(reversed(self._loaded()), None), 200)
