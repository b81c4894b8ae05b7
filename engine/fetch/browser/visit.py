"""What the browser met on one page of results, and what it has come to know of the site."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import unquote_plus

from ....forms.decoding import decoding_hints
from ....forms.html.text import squeezed
from ....forms.model import Hints, Page, Query
from ....forms.model.source_end import fragment_end, page_end
from ....forms.scripted.data import text_in
from ....forms.scripted.formats import without_markup
from ....forms.scripted.replies import declares_failure
from ....forms.scripted.truncation import is_truncated
from ..entrance import Entrance
from ..scope import OutOfScope
from .driver import Menus
from .leftovers import Leftovers
from .snapshot import Snapshot
from .traffic import Exchange, Kind

_NOT_ANSWERS = frozenset({401, 403, 408, 419, 429, 440, *range(500, 600)})
_TELLING = 8  # characters, by which a row is known again in a reply


class Reached(NamedTuple):
    """The addresses that a press leads to."""

    pages: list[str]
    data: list[str]


@dataclass
class ShownResults:
    """One page of results in the browser."""

    snapshot: Snapshot
    exchanges: list[Exchange]  # since the search began, the latest last
    document: Exchange | None = None  # the one that was loaded to show this page, if any was
    menus: Menus = field(default_factory=dict)
    hints: Hints = field(default_factory=lambda: Hints())
    unrolled: list[bool] = field(default_factory=list)  # see BrowserTab

    @property
    def page(self) -> Page:
        menus = {name: [[option.value, option.label] for option in options] for name, options in self.menus.items()}
        page = self.snapshot.page
        hints = page.hints | self.hints | (Hints(menus=menus) if menus else Hints())
        return replace(page, hints=hints | self._source_hints() if page.rendered else hints)

    def _source_hints(self) -> Hints:
        """What the replies behind the snapshot show, and it does not."""
        data = [other.reply for other in self.exchanges if other.kind is Kind.DATA and other.reply]
        hints = source_hints(self.document.reply) if self.document and self.document.reply else Hints()
        if "\ufffd".encode() in self.snapshot.page.body:
            hints |= decoding_hints(other.reply for other in self.exchanges if other.reply)
        fragments = (text_in(reply) for reply in reversed(data) if reply.body.lstrip().startswith(b"<"))
        if fragment := next(filter(self._holds_last_row, fragments), None):
            hints |= fragment_end(fragment).to_hints()
        return hints

    def _holds_last_row(self, markup: str) -> bool:
        return any(row[:_TELLING] in squeezed(without_markup(markup)) for row in self.snapshot.rows[-1:])


def source_hints(document: Page) -> Hints:
    return page_end(text_in(document)).to_hints()


@dataclass
class SiteBehaviour:
    """What is known of the site, which outlives any one tab."""

    searches_as_typed: bool | None = None
    searches_in_page: bool = False  # results have come with no request
    scrolls: bool = False  # scrolling has brought rows
    leftovers: Leftovers = field(default_factory=Leftovers)
    answers_late: bool = False  # rows have come after the page had settled
    vain_waits: int = 0  # for such rows
    longest_whole_list: int = 0  # one much shorter than this is not a full page, so there is no need to scroll it
    harmless: set[str] = field(default_factory=set)  # endpoints that fail even when a search works
    parents: set[str] = field(default_factory=set)  # inputs that change other menus' options
    markers_from: str = ""  # the endpoint of the hits that only a map shows
    entrance: Entrance | None = None
    is_recorded: bool = False  # a recipe may yet take columns from the data behind the captured pages

    def failure_of(
        self, visit: ShownResults, is_unchanged: bool, previous: ShownResults | None = None
    ) -> Exchange | None:
        """The request whose failure means that the page does not show the answer."""
        exchanges = since(previous, visit.exchanges)
        failed = [exchange for exchange in exchanges if _has_failed(exchange)]
        if failed and visit.snapshot.rows and not is_unchanged:
            # New rows may be those of a request made while the form was only half filled.
            needed = {
                other.endpoint for other in exchanges if not _has_failed(other) or asks_for(other, visit.snapshot.query)
            }
            self.harmless |= {exchange.endpoint for exchange in failed} - needed
        latest = {exchange.endpoint: exchange for exchange in exchanges}
        return next(
            (other for other in failed if other is latest[other.endpoint] and other.endpoint not in self.harmless), None
        )


def since(previous: ShownResults | None, exchanges: list[Exchange]) -> list[Exchange]:
    old = {id(exchange) for exchange in previous.exchanges} if previous else set()
    return [exchange for exchange in exchanges if id(exchange) not in old]


def _has_failed(exchange: Exchange) -> bool:
    if exchange.reply:
        reply = exchange.reply
        return not exchange.is_main and (reply.status in _NOT_ANSWERS or is_truncated(reply) or declares_failure(reply))
    return not isinstance(exchange.error, OutOfScope)


def asks_for(exchange: Exchange, query: Query) -> bool:
    request = exchange.request
    sent = unquote_plus(request.url.partition("?")[2] + (request.body or b"").decode(errors="replace"))
    return any(value and value in sent for _, value in query.filters)
