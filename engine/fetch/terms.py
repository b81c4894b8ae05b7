"""One session's dealings with a site's terms: it stops at them, or with the user's consent agrees and goes on."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from ...forms.consent import Agreement, terms_on
from ...forms.model import Page, Request
from ..base.errors import TermsDemanded

Press = Callable[[Page, Agreement], Awaitable[Page]]

MOST_STAGES = 3  # pages of terms, one after another
UNHEEDED = "agreeing did not get past them; pass them in `formdiver login`, and give its file with --storage-state"
SCRIPTED = "only a browser can press their button"


class Terms:
    def __init__(
        self,
        are_accepted: bool,
        encoding: str | None,
        note: Callable[[str], None],
        *,
        open_in_browser: Callable[[str], Awaitable[Page]] | None = None,
        starts: Collection[str] | None = None,
    ) -> None:
        """A session that wanders from `starts` agrees only there and where it is diverted, not to all that it finds."""
        self.are_accepted, self._encoding, self._note = are_accepted, encoding, note
        self._open_in_browser, self._starts = open_in_browser, starts
        self._noted: set[str] = set()
        self._lasting: set[str] = set()  # the captions of controls that stay on pages that work
        self._one_way: set[str] = set()  # those of controls whose agreement holds only for where they lead
        self._turn = asyncio.Lock()
        self._passages = 0
        self._turn_of: asyncio.Task[object] | None = None

    @property
    def has_agreed(self) -> bool:
        return bool(self._noted)

    def demanded_by(self, page: Page) -> Agreement | None:
        if self._starts is not None and page.url == page.request.url and page.url not in self._starts:
            return None
        agreement = terms_on(page, self._encoding)
        return None if agreement and agreement.is_beside_search and agreement.caption in self._lasting else agreement

    def consent(self, page: Page) -> None:
        """Comes before any act of agreeing."""
        if not self.are_accepted:
            raise TermsDemanded(page)
        if (url := page.url.partition("?")[0].partition(";")[0]) not in self._noted:
            self._noted.add(url)
            self._note(url)

    async def send(self, request: Request, send: Callable[[Request], Awaitable[Page]]) -> Page:
        passages, page = self._passages, await send(request)
        if not self.demanded_by(page):
            return page
        self.consent(page)
        if self._turn_of is asyncio.current_task():  # the browser was asked for, and there is none
            raise TermsDemanded(page, SCRIPTED)

        async def press(shown: Page, agreement: Agreement) -> Page:
            if pressed := agreement.request():
                landed = await send(pressed)
                if agreement.is_beside_search or not _is_same(self.demanded_by(landed), agreement):
                    return landed
            if not self._open_in_browser:
                raise TermsDemanded(shown, UNHEEDED if pressed else SCRIPTED)
            await self._open_in_browser(request.url if request.method == "GET" else shown.url)
            return await send(request)

        async with self._turn:
            self._turn_of = asyncio.current_task()
            try:
                if passages != self._passages:  # another request of this session has agreed meanwhile
                    page = await send(request)
                return await self.get_past(page, request, press, lambda: send(request))
            finally:
                self._turn_of = None

    async def get_past(self, page: Page, asked: Request, press: Press, repeat: Callable[[], Awaitable[Page]]) -> Page:
        """The answer to what was asked. Agreeing may lead anywhere, so that is asked for again."""
        if not (agreement := self.demanded_by(page)):
            return page
        landed = await self._agree(page, press)
        self._passages += 1
        is_led_back = asked.method == "GET" and landed.url == asked.url and landed.request.url != landed.url
        if is_led_back or landed.request == asked or agreement.caption in self._one_way:
            return landed
        if self.demanded_by(page := await repeat()):
            self._one_way.add(agreement.caption)
        return await self._agree(page, press)

    async def _agree(self, page: Page, press: Press) -> Page:
        pressed: list[Agreement] = []
        while agreement := self.demanded_by(page):
            if pressed and _is_same(pressed[-1], agreement) and agreement.is_beside_search:
                self._lasting.add(agreement.caption)
            elif len(pressed) == MOST_STAGES or (pressed and _is_same(pressed[-1], agreement)):
                raise TermsDemanded(page, UNHEEDED)
            else:
                self.consent(page)
                page = await press(page, agreement)
                pressed.append(agreement)
        return page


def _is_same(one: Agreement | None, other: Agreement) -> bool:
    return one is not None and one.wording == other.wording
