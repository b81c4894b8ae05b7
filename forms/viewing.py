"""Reads a page by what has been learned of the site so far. It is all that a fetcher is given of the reader."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from .accounting import CUT_SHORT, Accounts, PageReading, with_tabs
from .decoding import garbling, recoded
from .extraction.application import Extraction
from .extraction.extractor import Extractor
from .extraction.paging.choosing import Chosen, choose_list
from .extraction.paging.controls import is_disabled
from .extraction.paging.facets import find_facets
from .extraction.paging.lists import Asked, parameters
from .extraction.paging.next_page import NextPage, find_next
from .extraction.paging.offers import find_offers
from .extraction.paging.sidelines import find_sidelines
from .extraction.running_headings import RunningHeadings
from .html.controls import BUTTON_TYPES, Option
from .html.text import HANDLE_MARK, HIDDEN_MARK, text_of
from .model import LINK, Form, Outcome, Page, Query, Request, Response, Step, Tab, Verdict
from .parser import Document, UnreadablePage, parse
from .pressing import address_of, is_safe, request_for
from .processor import fill
from .recipe import Recipe
from .recipe.pager import named_pager
from .recipe.rules import Rules
from .response import analyze_response, signature
from .responses.denials import Denial
from .scripted.facet_counts import DrawnFacets
from .scripted.replies import read_reply
from .scripted.truncation import is_truncated, whole_part
from .state import counterpart
from .statements.lines import read_lines
from .statements.spans import stated_span
from .words import says

_NEXT_IN_VIEW = f"following::*[normalize-space()][not(ancestor-or-self::*[@{HIDDEN_MARK}])][1]"
_LONGEST_CAPTION = 15


def failure(step: Step, cause: str, requests: int = 1) -> Outcome:
    return Outcome(step, Response(Verdict.ERROR, message=cause), requests=requests)


class PageView:
    def __init__(self, extractor: Extractor, recipe: Recipe | None = None) -> None:
        self.extractor = extractor
        self.recipe = recipe or Recipe()
        self.rules, self._encoding = Rules(self.recipe, extractor), self.recipe.encoding
        self.has_met_tabs = False
        self._form: Form | None = None
        self._boilerplate: frozenset[str] = frozenset()
        self._blank_text = ""
        self._blank_links: frozenset[str] = frozenset()
        self._denial: Denial | None = None
        self.drawn_facets = DrawnFacets()
        self._accounts = Accounts(Document("", ""))
        self._headings = RunningHeadings()

    @property
    def is_learning(self) -> bool:
        return self.extractor.learning

    @property
    def knows_columns(self) -> bool:
        return bool(self.extractor.columns())

    def read(self, step: Step, page: Page) -> Outcome:
        return self._finished(self._outcome_of(step, page, self._read_html), page)

    def read_as_shown(self, step: Step, page: Page) -> Outcome:
        """With values as the page shows them, before a recipe cuts or names them. A learned request gives these."""
        return self.rules.as_shown(self._outcome_of(step, page, self._read_html))

    def _finished(self, outcome: Outcome, page: Page) -> Outcome:
        outcome = self._headings.carried(outcome, self.extractor.wrapper)
        return self.rules.finished(outcome, page, is_reply=_is_json(page))

    def first_look(self, step: Step, document: Document, blank: Page | None, *, is_new: bool) -> Chosen:
        """The list that the step is to read, also in a layout that the extractor has yet to meet."""

        def extract(part: Document, typed: list[str]) -> Extraction:
            found = self.extractor.reread(part, typed)
            if found.records or not (self.is_learning or is_new or step.tab):
                return found
            novice = Extractor(selector=self.recipe.selector)
            if blank and step.query.filters:  # what the blank form lists may well be what an empty query finds
                novice.add_background(parse(blank))
            return novice.extract(part, typed)

        return self._choose(step, document, extract)

    def next_page(self, document: Document, number: int, found: Extraction | None = None) -> NextPage | None:
        """By the user's selector, if there is one."""
        if not self.recipe.pager:
            return guess_next(document, number, found)
        element = self._named_pager(document, number, found)
        return None if element is None or is_disabled(element) else NextPage(request_for(document, element), element)

    def _named_pager(self, document: Document, number: int, found: Extraction | None) -> HtmlElement | None:
        return named_pager(self.recipe.pager or "", document, lambda: guess_next(document, number, found))

    def _outcome_of(self, step: Step, page: Page, read_html: Callable[[Step, Page], Outcome]) -> Outcome:
        try:
            if step.query.lists_values:
                return self._values_only(step, page)
            if step.tab and self._is_other_section(page):
                return Outcome(step, Response(Verdict.EMPTY), url=page.url)
            return _with_hints((self._read_json if _is_json(page) else read_html)(step, page), page)
        except UnreadablePage as refusal:
            return failure(step, str(refusal))

    def _is_other_section(self, page: Page) -> bool:
        """The form's page may have tabs for other things than its records. Under those the form is gone."""
        html = self._form and self._form.html
        if not html or html.index is None or page.status >= 400 or page.url not in self._blank_links:
            return False
        is_same_page = page.url.partition("?")[0] == html.page_url.partition("?")[0]
        return is_same_page and not counterpart(html, self._parsed(page).forms)

    def _values_only(self, step: Step, page: Page) -> Outcome:
        """The page of a facet's further values teaches nothing else: its list would pass for records."""
        if page.status >= 400 or not self._form:
            return failure(step, f"HTTP {page.status}")
        facets = find_facets(self._parsed(page), (), self._form, step.query)
        return Outcome(step, Response(Verdict.EMPTY), url=page.url, facets=facets)

    def _parsed(self, page: Page) -> Document:
        return parse(page, self._encoding)

    def _read_html(self, step: Step, page: Page) -> Outcome:
        chosen = self._choose(step, self._parsed(page), self.extractor.reread)
        reading = self._reading(step, page, chosen.document, chosen.found)
        return with_tabs(self._outcome(reading), reading, chosen)

    def _outcome(self, reading: PageReading) -> Outcome:
        step, page, document, found = reading.step, reading.page, reading.document, reading.found
        outcome = self._salvaged(reading) if self._accounts.is_cut(reading) else self._as_read(reading)
        unexplained = (*outcome.unexplained, *garbling(page, outcome.records, self._encoding))
        outcome = replace(outcome, url=page.url, menus=self._changed_menus(step, document), unexplained=unexplained)
        if step.page == 1 and outcome.has_matches and self._form and not found.own_page:
            outcome = replace(outcome, facets=find_facets(document, found.elements, self._form, step.query))
        has_list = (
            (outcome.records and not found.own_page) or step.is_on_sideline or (step.held and not outcome.records)
        )
        if step.number == 1 and has_list and self._form and not step.for_planner().query.filters:
            outcome = replace(outcome, sidelines=self._sidelines(reading, self._form))
        is_silent = outcome.verdict is Verdict.EMPTY and not outcome.response.message and outcome.response.total is None
        if step.page != 1 or not (outcome.records or is_silent):
            return outcome
        mark = signature((record.id for record in outcome.records), document, step.query.typed, self._boilerplate)
        offers = () if found.own_page or is_silent else find_offers(document, found.elements, outcome.next_request)
        return replace(outcome, signature=mark, offers=offers)

    def _sidelines(self, reading: PageReading, form: Form) -> tuple[Tab, ...]:
        """Those of a scope's list are given its values, which their links may have dropped."""
        step, asked = reading.step, self._asked(reading.step, form)
        tabs = find_sidelines(reading.document, reading.found.elements, asked, step.held)
        if not step.held:
            return tabs
        queries = (Query(step.query.filters, ((LINK, tab.request.url if tab.request else ""),)) for tab in tabs)
        return tuple(Tab(tab.name, fill(form, query, self._encoding)) for tab, query in zip(tabs, queries, strict=True))

    def _choose(self, step: Step, document: Document, read: Callable[[Document, list[str]], Extraction]) -> Chosen:
        """Sets apart the list that the step is to read."""
        typed = step.query.typed

        def as_stated(part: Document) -> Extraction:
            return self.rules.rows.read(part, read(part, typed))

        if self._form is None:  # pages that are only looked at, so nobody would come back for a further list
            return Chosen(document, as_stated(document))
        return choose_list(document, step.tab, self._asked(step, self._form), as_stated)

    def _asked(self, step: Step, form: Form) -> Asked:
        others = (item for item in form.inputs if item.widest is None or item.type in ("text", "search"))
        varied = {*step.query.values, *(item.name for item in others)}
        menus = {item.name for item in form.inputs if item.is_menu}
        sent = {control.name for control in form.html.controls if control.type not in BUTTON_TYPES}
        typed, form_page, is_blank = step.query.typed, form.html.page_url, not (step.query.filters or step.query.typed)
        return Asked(typed, varied, self._blank_text, menus, sent, self._blank_links, form_page, is_blank)

    def _read_json(self, step: Step, page: Page) -> Outcome:
        page = recoded(page, self._encoding)
        if "layout" not in page.hints and is_truncated(page):
            # Where a page draws the reply, its own keys would be other columns than the page's.
            if self._may_ask_again(step) or self.extractor.columns():
                return failure(step, CUT_SHORT)
            page = whole_part(page)
        reply = read_reply(page, self.extractor.identify, step.query.typed, self.rules.data.path)
        reply = self.rules.of_reply(reply, page)
        unexplained = [CUT_SHORT] * ("cut" in page.hints) + garbling(page, reply.records, None)
        facets = self.drawn_facets.counted_in(page) if step.page == 1 and reply.records else ()
        return Outcome(step, reply.response, reply.records, page.url, unexplained=tuple(unexplained), facets=facets)

    def _reading(self, step: Step, page: Page, document: Document, found: Extraction) -> PageReading:
        lines, rows = read_lines(document.root, found.elements), len(found.records)
        typed = step.query.typed
        response = analyze_response(document, page.status, typed, found.elements, rows, self._boilerplate, lines)
        if rows and (denial := self._denied(step, document)):
            found, rows, response = Extraction(), 0, Response(Verdict.EMPTY, message=denial)
        if page.status < 400 or page.status == 404:
            response = self.rules.statements.of_page(response, document, found, page.hints.get("data", ()))
        is_list = response.verdict is Verdict.RESULTS
        span = stated_span(lines.before + lines.after, step.number) if is_list else None
        if rows == step.number > 1 and not span:  # "10 / 18" over ten rows may well count pages
            response = replace(response, total=None, approximate=False)
        following = self.next_page(document, step.number, found) if is_list and rows else None
        return PageReading(step, page, document, found, lines, response, span, following)

    def _denied(self, step: Step, document: Document) -> str:
        """The site's words, if the page is the one that nonsense gets."""
        denial = self._denial if step.page == 1 else None
        return denial.message if denial and denial.is_repeated(document, step.query.typed) else ""

    def _as_read(self, reading: PageReading) -> Outcome:
        step, response, found, following = reading.step, reading.response, reading.found, reading.following
        if response.verdict is not Verdict.RESULTS:
            is_silent = response.verdict is Verdict.EMPTY and not response.message and response.total is None
            doubts = is_silent and (found.unexplained or self.rules.doubts_about_silence(step, reading.document))
            return Outcome(step, response, unexplained=doubts or ())
        if not found.records:
            unread = f"the page states {response.total} matches, and none could be read from it"
            response = replace(response, verdict=Verdict.ERROR, message=unread)
            return Outcome(step, response, unexplained=found.unexplained)
        unexplained = (*found.unexplained, *self._accounts.shortfall(reading))
        outcome = Outcome(step, response, tuple(found.records), unexplained=unexplained)
        return replace(outcome, more=True, next_request=following.request) if following else outcome

    def _salvaged(self, reading: PageReading) -> Outcome:
        step = reading.step
        if self._may_ask_again(step):
            return failure(step, CUT_SHORT)
        records, onwards = self._accounts.salvage(reading)
        outcome = Outcome(step, reading.response, records) if records else failure(step, CUT_SHORT)
        return replace(outcome, more=bool(onwards or reading.following), next_request=onwards, unexplained=(CUT_SHORT,))

    def _may_ask_again(self, step: Step) -> bool:
        """The planner asks once more for a first page that failed, and more often for a later one."""
        return self._form is not None and step.attempt < min(step.page, 2)

    def _changed_menus(self, step: Step, document: Document) -> dict[str, tuple[Option, ...]]:
        if step.page != 1 or not step.query.filters or not self._form:
            return {}
        blank = {control.name: control.options for control in self._form.html.controls if control.type == "select"}
        has_unset_menu = not blank.keys() <= dict(step.query.filters).keys()
        shown = counterpart(self._form.html, document.forms) if has_unset_menu else None
        menus = {}
        for control in shown.controls if shown else ():
            item = self._form.input(control.name)
            if item and control.name in blank and not set(control.options) <= set(blank[control.name]):
                menus[control.name] = tuple(
                    option for option in control.options if option.value and (option.value,) != item.widest
                )
        return menus


def guess_next(document: Document, number: int, found: Extraction | None) -> NextPage | None:
    listing = found.elements if found else ()
    following = find_next(document, number or None, listing)
    if found and found.own_page:
        return following if following and (number > 1 or _extends_search(document, following)) else None
    return following or next(_last_resorts(document, listing), None)


def _extends_search(document: Document, following: NextPage) -> bool:
    """As where a list shows one record a page. A record's own "Next" leads to a neighbour, whatever was asked."""
    url = following.request.url if following.request else ""
    is_same_page, asked = url.partition("?")[0] == document.url.partition("?")[0], parameters(document.url)
    return is_same_page and bool(asked) and asked.items() < parameters(url).items()


def _last_resorts(document: Document, listing: Sequence[HtmlElement]) -> Iterator[NextPage]:
    """What only a browser can work: a box for a page's number, and a bare "More" that stands right under the list."""
    if not document.is_rendered:
        return
    yield from (NextPage(None, box) for box in document.root.iterfind(".//input[@data-fd-turns]"))
    for under in listing[-1].xpath(_NEXT_IN_VIEW) if len(listing) > 2 else ():
        caption = text_of(under)
        if len(caption) > _LONGEST_CAPTION or not says(caption, "more") or says(caption, "empty"):
            return
        controls = [one for one in under.iter("*") if HANDLE_MARK in one.attrib and text_of(one) == caption]
        is_offered = controls and not any(address_of(one) or is_disabled(one) for one in controls)
        if is_offered and is_safe(document, controls[-1]):
            yield NextPage(None, controls[-1])


def _is_json(page: Page) -> bool:
    return "layout" in page.hints or ("json" in page.content_type and page.body.lstrip()[:1] in (b"{", b"["))


def _with_hints(outcome: Outcome, page: Page) -> Outcome:
    hints, outcome = page.hints, replace(outcome, condition=page.condition)
    if page.status == 404 and outcome.verdict is Verdict.ERROR:
        outcome = replace(outcome, response=replace(outcome.response, is_missing=True))
    if "more" in hints and outcome.verdict is Verdict.RESULTS:
        following = Request.from_data(onwards) if (onwards := hints.get("next")) else None
        outcome = replace(outcome, more=bool(hints["more"]), next_request=following)
    if "folded" in hints:
        outcome = replace(outcome, unexplained=(*outcome.unexplained, "it has more folded rows than can be opened"))
    if menus := hints.get("menus"):
        outcome = replace(outcome, menus={name: tuple(Option(*pair) for pair in menus[name]) for name in menus})
    return replace(outcome, cumulative=True) if hints.get("cumulative") else outcome
