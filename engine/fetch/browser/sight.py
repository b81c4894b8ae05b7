"""A first look at a page's records and pager, taken before the reader has learned from it."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from ....forms.extraction.extractor import Extraction, Extractor
from ....forms.extraction.paging import NextPage, find_next
from ....forms.messages import Page
from ....forms.parser import Document, UnreadablePage, parse
from ....forms.query import Query
from ....forms.text import HANDLE_MARK


class Sight:
    """Each part is worked out only if it is asked for."""

    def __init__(self, page: Page, query: Query, number: int, extractor: Extractor, blank: Page | None) -> None:
        self.page, self.query, self.number = page, query, number
        self._extractor, self._blank = extractor, blank
        self._typed = [value for _, value in query.filters if value]
        self.is_new = False  # the page has just been loaded

    @cached_property
    def document(self) -> Document:
        try:
            return parse(self.page)
        except UnreadablePage:
            return Document("", self.page.url)  # the reader will say why

    @cached_property
    def found(self) -> Extraction:
        found = self._extractor.reread(self.document, self._typed)
        # While it is learning, or on a page that has just loaded, the extractor may have yet to meet this layout.
        if found.records or not (self._extractor.learning or self.is_new):
            return found
        novice = Extractor()
        if self._blank and self.query.filters:  # what the blank form lists may well be what an empty query finds
            novice.add_background(parse(self._blank))
        return novice.extract(self.document, self._typed)

    @cached_property
    def rows(self) -> list[str]:
        """Each row's text, which can be looked for in another page whatever the extractor makes of that one."""
        return ["".join("".join(part.text_content() for part in row).split()) for row in self.found.rows]

    @cached_property
    def text(self) -> str:
        return "".join(self.document.root.text_content().split())

    def adds_to(self, other: Sight) -> bool:
        return any(row not in other.text for row in reversed(self.rows))

    def repeats(self, other: Sight) -> bool:
        """Whether both show rows, and the same ones."""
        return bool(self.rows and other.rows) and not self.adds_to(other) and not other.adds_to(self)

    @cached_property
    def following(self) -> NextPage | None:
        return find_next(self.document, self.number, self.found.elements)

    @cached_property
    def has_link(self) -> bool:
        """Whether a link or a form leads on. This is told without extracting anything, which is the costly part."""
        following = find_next(self.document, self.number)
        return bool(following and following.request)

    @property
    def handle(self) -> str | None:
        """Finds the pager's button in the live page."""
        if self.following is None:
            return None
        element = self.following.element
        for near in (element, *element.iterdescendants("*"), *list(element.iterancestors())[:2]):
            if near.get(HANDLE_MARK) and not (
                near is element and element.tag == "li" and element.find("a") is not None
            ):
                return near.get(HANDLE_MARK)
        return None

    @property
    def landmarks(self) -> list[str]:
        """Texts that only one of the last rows shows."""
        counts = Counter(
            " ".join(text.split()) for row in self.found.rows[-200:] for part in row for text in part.itertext()
        )
        return [text for text, count in counts.items() if count == 1 and len(text) > 2]
