"""The browser's part in an adaptive crawl: it serves the steps that nothing else can, and learns from each."""

from collections.abc import Callable
from dataclasses import replace

from ....forms import state
from ....forms.html.concealment import Concealed, concealed_in
from ....forms.model import Form, Page, Query, Step
from ....forms.parser import parse
from ....forms.processor import settings_for, submit
from ....forms.viewing import PageView
from ..browser.fetcher import BrowserFetcher
from ..browser.plainness import Plainness, is_same_request, menus_left_out, rehearsal_values
from ..browser.pool import Browsers
from ..browser.traffic import Exchange, Kind
from ..browser.visit import ShownResults
from ..client import Client
from ..http import HttpFetcher
from ..scope import OutOfScope
from .own_links import OwnLinks
from .repeating import ApiFetcher

PAGES_KEPT = 20  # the form is on one of the first few; later ones are records' own


def _replies(exchanges: list[Exchange]) -> list[Page]:
    return [exchange.reply for exchange in exchanges if exchange.reply]


class RequestLearner:
    def __init__(
        self,
        client: Client,
        view: PageView,
        http: HttpFetcher,
        teaches: bool,
        encoding: str | None,
        notify: Callable[[str], None],
        browsers: Browsers,
        wants_links: bool,
    ) -> None:
        self._view, self._http, self._teaches, self._encoding, self._notify = view, http, teaches, encoding, notify
        self._browser = BrowserFetcher(client, view, browsers, encoding)
        self._links = OwnLinks(client, self._browser, view, wants_links)
        self.behaviour = self._browser.behaviour
        self.api = ApiFetcher(client, view, self.behaviour.parents, encoding)
        self.is_plain = False
        self._is_scripted = False  # for good: HttpFetcher would not get the same pages
        self._longest_unpaged: int | None = 0  # None once a pager has been seen in a page as it was sent
        self._form_pages: dict[str, list[Page]] = {}  # an opened page and its frames, as they were sent
        self._concealed: set[Concealed] = set()
        self._has_warned = self._has_told_of_previews = self._has_read_rows = False

    @property
    def may_be_plain(self) -> bool:
        return self._teaches and not self._is_scripted

    @property
    def has_met_records(self) -> bool:
        return self._view.knows_columns or self._has_read_rows

    def styled(self, page: Page) -> Page:
        """A page as it was sent, with what the browser has learned of the site's style sheet."""
        kinds = sorted(map(list, self._concealed))
        return replace(page, hints=page.hints | {"concealed": kinds}) if kinds else page

    def finds_rows(self, page: Page, step: Step) -> bool:
        return bool(self._browser.look(page, step).rows)

    async def open(self, url: str) -> Page:
        page = await self._browser.open(url)
        loaded = self._browser.session.screen.background if self._browser.session else []
        self._form_pages[page.url] = _replies([other for other in loaded if other.kind is Kind.DOCUMENT])
        if self.api.head_start:
            self.api.head_start.loaded = _replies(loaded)
        if len(self._form_pages) > PAGES_KEPT:
            del self._form_pages[page.url]
        return page

    def first_page_for(self, form: Form, step: Step) -> int:
        """The page of this step's query with which the browser has to go on."""
        visit = self._browser.session and self._browser.session.screen.visit
        if not self._teaches or self._browser.can_jump(form, step):
            return step.page
        return visit.snapshot.number + 1 if visit and self._browser.is_before(step) else 1

    async def fetch(self, form: Form, step: Step) -> Page:
        visit = await self._links.visit(form, step)
        page = self._links.page_of(visit)
        if self._links.are_added:  # the pages as they are sent have none
            self._is_scripted, self.is_plain = True, False
        self._warn_of_previews()
        if not self._teaches:
            self._browser.note_link(visit)
            return page
        self._warn_of_scope(visit)
        background = self._browser.session.screen.background if self._browser.session else []
        plainness = Plainness(visit, self._encoding)
        if plainness.raw and not self._links.are_added:
            hints = page.hints.copy()
            hints.pop("encoding", None)
            if hints.get("more"):  # the page as it was sent shows how
                del hints["more"]
            root, rows = visit.snapshot.chosen.document.root, visit.snapshot.found.elements
            self._concealed |= concealed_in(root, rows, has_pager=plainness.has_pager)
            page = self.styled(replace(plainness.raw, hints=hints))
        if not self._is_scripted:
            await self._judge(form, step, visit, plainness)
        if not self.is_plain:
            self._browser.note_link(visit)
        elif not self.has_met_records:  # a reply that is data teaches no columns
            self._has_read_rows = bool(self._view.read(step, page).records)
        if not self.is_plain and not step.tab:
            self.api.study(form, step, page, _replies(visit.exchanges), _replies(background))
        return page

    def doubts(self, page: Page, step: Step) -> bool:
        """A script may fill a tab. It may draw the pager, so the longest list yet without one is looked at too."""
        if step.tab and step.via is None:
            outcome = self._view.read(step, page)
            return bool(outcome.unexplained) and not outcome.records
        if self._longest_unpaged is None or step.page > 1:
            return False
        outcome = self._view.read(step, page)
        if outcome.more:
            self._longest_unpaged = None
            return False
        longest, self._longest_unpaged = self._longest_unpaged, max(self._longest_unpaged, len(outcome.records))
        return len(outcome.records) > longest

    async def close(self) -> None:
        await self._browser.close()

    async def _judge(self, form: Form, step: Step, visit: ShownResults, plainness: Plainness) -> None:
        if step.page > 1:  # only the browser could turn the page
            self._is_scripted = self.is_plain and visit.snapshot.number == step.number
        elif not (plainness.raw and plainness.has_pager) and visit.snapshot.page.rendered and not visit.snapshot.rows:
            return  # a page with no results does not show where results come from
        elif not (visit.exchanges or step.query.filters):
            return  # nor does a form that its script will not send empty
        elif not plainness.raw or not (self.is_plain or await self._is_sent_plainly(form, step.query, visit)):
            self._is_scripted = True
        elif plainness.has_pager:
            if self._longest_unpaged is not None and not plainness.needs_pressing:
                await self._browser.stop()
            self.is_plain, self._longest_unpaged = True, None
        else:
            self.is_plain = True
            self._longest_unpaged = max(self._longest_unpaged or 0, len(visit.snapshot.rows))
        self.is_plain &= not self._is_scripted

    async def _is_sent_plainly(self, form: Form, query: Query, visit: ShownResults) -> bool:
        assert visit.document is not None
        if form.link:
            return True
        source = self._source_of(form)
        if source is None and state.has_tokens(form.html):
            return False  # only the script that made the form could renew them
        is_posted_back = any(item.reloads for item in form.inputs) or state.has_tokens(form.html)
        ours = submit(form.html, settings_for(form, query), form.button)
        if not (is_posted_back or query.link) and not is_same_request(ours, visit.document.request):
            return False
        if not await self._passes_rehearsal(form):
            return False
        if source:
            self._http.adopt(source, query)
        return True

    async def _passes_rehearsal(self, form: Form) -> bool:
        values = settings_for(form, Query()) | rehearsal_values(form)
        html, sent = await self._browser.rehearse(form, values)
        if not (html and sent):
            return False
        button = state.moved(form, html).button
        choices = (values, values | dict.fromkeys(menus_left_out(form, sent), ()))
        return any(is_same_request(submit(html, chosen, button), sent) for chosen in choices)

    def _source_of(self, form: Form) -> Page | None:
        """The page or frame in which the form came from the server."""
        pages = self._form_pages.get(form.html.page_url, [])
        if not state.has_tokens(form.html) and len(pages) == 1:
            return pages[0]
        return next((page for page in pages if state.counterpart(form.html, parse(page, self._encoding).forms)), None)

    def _warn_of_previews(self) -> None:
        if self._browser.previews.are_withheld and not self._has_told_of_previews:
            self._notify(
                "the list fetches each hit's page to quote from it. Later rows lack that; --details reads them"
            )
            self._has_told_of_previews = True

    def _warn_of_scope(self, visit: ShownResults) -> None:
        refused = [
            other for other in visit.exchanges if isinstance(other.error, OutOfScope) and other.kind is Kind.DATA
        ]
        if refused and not self._has_warned and not self._view.knows_columns and not visit.snapshot.rows:
            self._notify(f"the search may need a request that was not sent: {refused[-1].error}")
            self._has_warned = True
