"""Fetches a record's own page together with its further parts, as one page."""

from dataclasses import replace

from ...forms.model import Headers, Page, Request
from ...forms.parser import Document
from ...forms.record_parts import RecordPart, RecordParts
from ..base.errors import FetchFailed
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.robots import Disallowed
from ..fetch.scope import OutOfScope
from .own_pages import SAMPLES, DetailPages


class OwnPageFetcher:
    def __init__(self, fetcher: AdaptiveFetcher, pages: DetailPages) -> None:
        self._fetcher, self._pages, self._parts = fetcher, pages, RecordParts()
        self._without_parts: int | None = 0  # pages so far; None once one has had some

    async def get(self, url: str, condition: Headers = ()) -> Page:
        """A page that scripts fill takes no `condition`: it may be the same while its values are not."""
        if self._pages.is_in_browser:
            return await self._fetcher.open(url)
        client = self._fetcher.client
        return await client.send(Request(url, headers=(*condition, *client.referrer_for(url))))

    async def whole(self, page: Page) -> Page:
        """A part may change by itself, so a page that has any is never asked for conditionally."""
        is_searched = page.status == 200 and (self._without_parts or 0) < SAMPLES
        if not is_searched or not (document := self._pages.parsed(page)):
            return page
        if not (parts := self._parts.of(document)):
            self._without_parts = None if self._without_parts is None else self._without_parts + 1
            return page
        self._without_parts = None
        for part in parts:
            page = self._parts.joined(page, document, part, await self._shown_by(part))
        return replace(page, condition=())

    async def _shown_by(self, part: RecordPart) -> Document | None:
        """Raises FetchFailed for one that may have facts another time, so that the record is read again then."""
        try:
            page = await self.get(part.url)
        except (Disallowed, OutOfScope):
            return None
        if page.status >= 500:
            self._parts.note_vain(part)
            raise FetchFailed(f"the part “{part.name}” of its page answers {page.status}")
        return self._pages.parsed(page) if page.status < 400 else None
