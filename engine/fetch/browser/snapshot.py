"""A first look at a page's records and pager, taken before the reader has learned from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from lxml.html import HtmlElement

from ....forms.extraction.application import Extraction
from ....forms.extraction.paging import NextPage
from ....forms.extraction.paging.choosing import Chosen
from ....forms.html.text import HANDLE_MARK, squeezed, text_of
from ....forms.model import Page, Step
from ....forms.parser import Document, UnreadablePage, parse
from ....forms.pressing import address_of
from ....forms.viewing import PageView

_IN_FIRST_ITEM = "//li[1]//a | //*[@role='option'][1]/descendant-or-self::a"


class Snapshot:
    """Each part is worked out only if it is asked for."""

    def __init__(self, page: Page, step: Step, view: PageView, blank: Page | None) -> None:
        self.page, self.step, self.query, self.number = page, step, step.query, step.number
        self.view, self._blank = view, blank
        self.is_new = False  # the page has just been loaded

    @cached_property
    def document(self) -> Document:
        try:
            return parse(self.page)
        except UnreadablePage:
            return Document("", self.page.url)  # the reader will say why

    @cached_property
    def chosen(self) -> Chosen:
        return self.view.first_look(self.step, self.document, self._blank, is_new=self.is_new)

    @property
    def found(self) -> Extraction:
        return self.chosen.found

    @cached_property
    def rows(self) -> list[str]:
        """Each row's text, which can be looked for in another page whatever the extractor makes of that one."""
        return [squeezed("".join(map(text_of, row))) for row in self.found.rows]

    @cached_property
    def text(self) -> str:
        """A script may keep the rows of every page, and hide all but some."""
        return "\n".join([squeezed(text_of(self.document.root)), *self.rows])

    def adds_to(self, other: Snapshot) -> bool:
        return any(row not in other.text for row in reversed(self.rows))

    def repeats(self, other: Snapshot) -> bool:
        """Whether both show rows, and the same ones."""
        return bool(self.rows and other.rows) and not self.adds_to(other) and not other.adds_to(self)

    def leads_to(self, url: str) -> bool:
        """Whether that is the page of the first hit, and not an offer to search for the same words at length."""
        firsts = (part for row in self.found.rows[:1] for part in row)
        links = [*self.document.root.xpath(_IN_FIRST_ITEM), *(link for part in firsts for link in part.iter("a"))]
        if url == self.page.url or url.partition("#")[0] not in self._targets(links):
            return False
        carriers = [one for one in self._targets(self.document.root.iter("a")) if self._carries_query(one)]
        return not self._carries_query(url) or len(carriers) > 1

    def suggests(self, page: Page) -> bool:
        """Whether that is another page, headed as the first suggestion is. One with no link is known only by this."""
        first = self.document.root.find(".//*[@role='option']")
        if (
            first is None
            or page.url == self.page.url
            or any(word in unquote_plus(page.url) for word in self.query.typed)
        ):
            return False
        headings = {squeezed(heading.text_content()) for heading in parse(page).root.iter("h1", "h2")}
        names = {squeezed(part.text_content()) for part in first.iter("*")}
        return bool(headings & names - {"", *map(squeezed, self.query.typed)})

    def _targets(self, links: Iterable[HtmlElement]) -> set[str]:
        addresses = (address for link in links if (address := address_of(link)))
        return {(self.document.resolve(address) or "").partition("#")[0] for address in addresses}

    def _carries_query(self, url: str) -> bool:
        return any(value in self.query.typed for _, value in parse_qsl(urlsplit(url).query))

    @cached_property
    def following(self) -> NextPage | None:
        return self.view.next_page(self.chosen.document, self.number, self.found)

    @cached_property
    def has_link(self) -> bool:
        """Whether a link or a form leads on. This is told without extracting anything, which is the costly part."""
        following = self.view.next_page(self.document, self.number)
        return bool(following and following.request)

    @property
    def handle(self) -> str | None:
        """Finds the pager's button in the live page."""
        return _handle_of(self.following.element) if self.following else None

    @property
    def opener(self) -> str | None:
        """Finds the tab that has to be pressed before the step's list is in view."""
        control = self.chosen.unopened
        return None if control is None else _handle_of(control)

    @property
    def landmarks(self) -> list[str]:
        """Texts that only one of the last rows shows."""
        counts = Counter(
            " ".join(text.split()) for row in self.found.rows[-200:] for part in row for text in part.itertext()
        )
        return [text for text, count in counts.items() if count == 1 and len(text) > 2]


def _handle_of(element: HtmlElement) -> str | None:
    for near in (element, *element.iterdescendants("*"), *list(element.iterancestors())[:2]):
        if near.get(HANDLE_MARK) and not (near is element and element.tag == "li" and element.find("a") is not None):
            return near.get(HANDLE_MARK)
    return None
