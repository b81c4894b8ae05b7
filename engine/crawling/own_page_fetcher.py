"""Fetches a record's own page together with its further parts, as one page."""

from dataclasses import replace

from ...forms.model import Headers, Page, Request
from ...forms.parser import Document
from ...forms.record_parts import RecordPart, RecordParts
from ...forms.response import CHALLENGE, SIGN_IN, stand_in
from ..base.errors import FetchFailed
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.robots import Disallowed
from ..fetch.scope import OutOfScope
from .own_pages import DetailPages

_ABSENT = (404, 410)


class OwnPageFetcher:
    def __init__(self, fetcher: AdaptiveFetcher, pages: DetailPages, link_shape: str) -> None:
        self._fetcher, self._pages, self._parts = fetcher, pages, RecordParts(link_shape)

    async def get(self, url: str, condition: Headers = ()) -> Page:
        """A page that scripts fill takes no `condition`: it may be the same while its values are not."""
        if self._pages.is_in_browser:
            return await self._fetcher.open(url)
        client = self._fetcher.client
        return await client.send(Request(url, headers=(*condition, *client.referrer_for(url))))

    async def whole(self, page: Page) -> Page:
        """A part may change by itself, so a page that has any is never asked for conditionally."""
        if page.status != 200 or not (document := self._pages.parsed(page)) or not (parts := self._parts.of(document)):
            return page
        for part in parts:
            if shown := await self._shown_by(part):
                page = self._parts.joined(page, document, part, shown)
        return replace(page, condition=())

    async def _shown_by(self, part: RecordPart) -> Document | None:
        """Raises FetchFailed for one that may have facts another time, so that the record is read again then."""
        try:
            page = await self.get(part.url)
        except (Disallowed, FetchFailed) as error:
            cause, is_passing = str(error).replace(part.url, "it"), not isinstance(error, Disallowed | OutOfScope)
        else:
            document = self._pages.parsed(page) if page.status < 400 else None
            if document and (kind := stand_in(document)) not in (SIGN_IN, CHALLENGE):
                return document
            is_refused = page.status >= 400 and page.status not in _ABSENT
            cause = f"its link shows {kind}" if document else f"it answers {page.status}" * is_refused
            is_passing = page.status >= 500
        self._parts.note_vain(part)
        if cause and (self._parts.is_useful(part) or (is_passing and part.is_tab)):  # a frame may be an ornament
            raise FetchFailed(f"its page's part “{part.name}” failed: {cause}")
        return None
