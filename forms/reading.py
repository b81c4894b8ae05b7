"""Turns a fetched page into an outcome, by way of the parser, the extractor and the response analyzer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .accounting import CUT_SHORT, Accounts, Reading, with_tabs
from .controls import Option
from .decoding import garbling, recoded
from .extraction.extractor import Extraction, Extractor, extract_page
from .extraction.paging import NextPage, find_next, find_offers
from .extraction.paging.choosing import Chosen, choose_list
from .extraction.paging.controls import is_disabled
from .extraction.paging.lists import Asked
from .extraction.paging.pressing import is_safe, request_for
from .extraction.selectors import select
from .messages import Page, Request
from .model import Form
from .outcome import NONSENSE, Outcome, Record, Response, Verdict
from .parser import Document, UnreadablePage, parse
from .query import Query, Step
from .recipe import Mismatch, Recipe, selector_for
from .response import analyze_response, boilerplate_of, signature
from .responses.lines import read_lines
from .responses.spans import stated_span
from .state import counterpart
from .text import squeezed

MISSES_BEFORE_ERROR = 3  # pages with records, on none of which the user's selector matched


def failure(step: Step, cause: str, requests: int = 1) -> Outcome:
    return Outcome(step, Response(Verdict.ERROR, message=cause), requests=requests)


class Reader:
    def __init__(self, extractor: Extractor, recipe: Recipe | None = None) -> None:
        self.extractor = extractor
        self._recipe = recipe or Recipe()
        self._encoding = self._recipe.encoding
        self.pager: str | None = None  # a selector for the control that has led onwards
        self.has_met_tabs = False
        self._has_read_records = False
        self._selector_misses = 0
        self._pager_misses: int | None = 0  # None once the user's selector has matched
        self._form: Form | None = None
        self._boilerplate: frozenset[str] = frozenset()
        self._blank_text = ""
        self._accounts = Accounts(Document("", ""))
        self._markup_is_sound: bool | None = None  # whether the quick parse gives this site's records

    def meet(self, form: Form, document: Document) -> None:
        """Learns from the blank form's page what is on every page."""
        self._form, self._boilerplate = form, boilerplate_of(document)
        self._blank_text, self._accounts = squeezed(document.root.text_content()), Accounts(document)
        self.extractor.add_background(document)

    def read(self, step: Step, page: Page, *, again: bool = False) -> Outcome:
        """A page is read `again`, with nothing learned from it, when the extractor has changed its mind."""
        try:
            outcome = self._read_json(step, page) if _is_json(page) else self._read_html(step, page, again)
        except UnreadablePage as refusal:
            return failure(step, str(refusal))
        return _with_hints(outcome, page)

    def peek(self, page: Page, query: Query) -> tuple[Record, ...]:
        return self.read(Step(query, page=0), page, again=True).records

    def choose(self, step: Step, document: Document, read: Callable[[Document, list[str]], Extraction]) -> Chosen:
        """Sets apart the list that the step is to read."""
        typed = _typed(step.query)
        if self._form is None:  # pages that are only looked at, so nobody would come back for a further list
            return Chosen(document, read(document, typed))
        others = (item for item in self._form.inputs if item.widest is None or item.type in ("text", "search"))
        varied = {*step.query.values, *(item.name for item in others)}
        return choose_list(document, step.tab, Asked(typed, varied, self._blank_text), lambda part: read(part, typed))

    def check_recipe(self, *, is_final: bool = True) -> None:
        """Raises Mismatch where what the user said fits none of the pages so far."""
        recipe, enough = self._recipe, 1 if is_final else MISSES_BEFORE_ERROR
        if self._selector_misses >= enough and not self._has_read_records:
            raise Mismatch(f"the selector {self._selectors()[0]!r} matches nothing on the result pages")
        if self._pager_misses:
            raise Mismatch(f"the pager selector {recipe.pager!r} matches nothing on a page that has a next page")
        columns = self.extractor.columns()
        if self._has_read_records and columns and (unknown := [name for name in recipe.key if name not in columns]):
            raise Mismatch(f"the key {unknown[0]!r} is not a column; the columns are {', '.join(columns)}")

    def _selectors(self) -> list[str]:
        recipe = self._recipe
        patterns = recipe.wrapper.patterns if recipe.wrapper else ()
        return [recipe.selector] if recipe.selector else [pattern.locator.selector for pattern in patterns]

    def _check_selectors(self, document: Document) -> None:
        if self._has_read_records or not (selectors := self._selectors()):
            return
        if not select(document.root, *selectors) and extract_page(document):
            self._selector_misses += 1

    def _following(self, step: Step, document: Document, found: Extraction) -> NextPage | None:
        guessed = None if found.own_page else find_next(document, step.number or None, found.elements)
        if not self._recipe.pager:
            self.pager = self.pager or (selector_for(guessed.element) if guessed else None)
            return guessed
        element = next((one for one in select(document.root, self._recipe.pager) if is_safe(document, one)), None)
        if element is not None:
            self._pager_misses = None
            return None if is_disabled(element) else NextPage(request_for(document, element), element)
        if guessed and self._pager_misses is not None:
            self._pager_misses += 1
        return None

    def _read_json(self, step: Step, page: Page) -> Outcome:
        from .api.replies import read_reply
        from .api.truncation import is_truncated, whole_part

        page = recoded(page, self._encoding)
        if "layout" not in page.hints and is_truncated(page):
            # Where a page draws the reply, its own keys would be other columns than the page's.
            if self._may_ask_again(step) or self.extractor.columns():
                return failure(step, CUT_SHORT)
            page = whole_part(page)
        reply = read_reply(page, self.extractor.identify)
        unexplained = [CUT_SHORT] * ("cut" in page.hints) + garbling(page, reply.records, None)
        return Outcome(step, reply.response, reply.records, page.url, unexplained=tuple(unexplained))

    def _read_html(self, step: Step, page: Page, again: bool) -> Outcome:
        if self._markup_is_sound and step.number > 1 and (quick := self._read_quickly(step, page, again)):
            return quick
        document = parse(page, self._encoding)
        is_learned_from = not again and page.status < 400 and step.purpose != NONSENSE
        if is_learned_from:
            self._check_selectors(document)
        is_learned_from &= self._has_read_records or not self._selector_misses
        chosen = self.choose(step, document, self.extractor.extract if is_learned_from else self.extractor.reread)
        reading = self._reading(step, page, chosen.document, chosen.found)
        if is_learned_from and (due := self._accounts.rows_due(reading)) and not self._accounts.is_cut(reading):
            found = self.extractor.extract_again(chosen.document, _typed(step.query), rows=due)
            reading = self._reading(step, page, chosen.document, found)
        outcome = with_tabs(self._outcome(reading, again), reading, chosen)
        self._has_read_records |= bool(outcome.records)
        if step.purpose == NONSENSE and outcome.verdict is Verdict.EMPTY and not again:
            self.extractor.add_background(document)
        if chosen.document is not document:
            self._markup_is_sound = False  # the quick way sets no list apart
        self.has_met_tabs |= bool(chosen.others or step.tab)
        is_plain = step.number > 1 and outcome.more and not outcome.unexplained
        if self._markup_is_sound is None and is_plain and not self.extractor.learning:
            self._markup_is_sound = self._read_quickly(step, page, again=True) == outcome
        return outcome

    def _read_quickly(self, step: Step, page: Page, again: bool) -> Outcome | None:
        """Only a page in the midst of a list, with all its rows and a link onwards, is trusted without repair."""
        document = parse(page, self._encoding, repair=False)
        reading = self._reading(step, page, document, self.extractor.reread(document, _typed(step.query)))
        onwards = reading.following and reading.following.request
        if not onwards or onwards.method != "GET" or reading.found.unexplained:
            return None
        if self._accounts.rows_due(reading) or self._accounts.shortfall(reading) or self._accounts.is_cut(reading):
            return None
        return self._outcome(reading, again)

    def _reading(self, step: Step, page: Page, document: Document, found: Extraction) -> Reading:
        lines, rows = read_lines(document.root, found.elements), len(found.records)
        typed = _typed(step.query)
        response = analyze_response(document, page.status, typed, found.elements, rows, self._boilerplate, lines)
        is_list = response.verdict is Verdict.RESULTS
        span = stated_span(lines.before + lines.after, step.number) if is_list else None
        following = self._following(step, document, found) if is_list and rows else None
        return Reading(step, page, document, found, lines, response, span, following)

    def _outcome(self, reading: Reading, again: bool) -> Outcome:
        step, page, document, found = reading.step, reading.page, reading.document, reading.found
        is_cut = self._accounts.is_cut(reading)
        outcome = self._salvaged(reading) if is_cut else self._as_read(reading)
        if not again and self._accounts.note(reading, is_cut=is_cut):
            self.extractor.revision += self.extractor.learning  # so that the kept pages are read again
        unexplained = (*outcome.unexplained, *garbling(page, outcome.records, self._encoding))
        outcome = replace(outcome, url=page.url, menus=self._changed_menus(step, document), unexplained=unexplained)
        if step.page != 1 or not outcome.records:
            return outcome
        mark = signature((record.id for record in outcome.records), document, _typed(step.query), self._boilerplate)
        return replace(outcome, signature=mark, offers=() if found.own_page else find_offers(document, found.elements))

    def _as_read(self, reading: Reading) -> Outcome:
        step, response, found, following = reading.step, reading.response, reading.found, reading.following
        if response.verdict is not Verdict.RESULTS:
            is_silent = response.verdict is Verdict.EMPTY and not response.message and response.total is None
            return Outcome(step, response, unexplained=found.unexplained if is_silent else ())
        if not found.records:
            unread = f"the page states {response.total} matches, and none could be read from it"
            response = replace(response, verdict=Verdict.ERROR, message=unread)
            return Outcome(step, response, unexplained=found.unexplained)
        unexplained = (*found.unexplained, *self._accounts.shortfall(reading))
        outcome = Outcome(step, response, tuple(found.records), unexplained=unexplained)
        return replace(outcome, more=True, next_request=following.request) if following else outcome

    def _salvaged(self, reading: Reading) -> Outcome:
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


def _typed(query: Query) -> list[str]:
    return [value for _, value in query.filters if value]


def _is_json(page: Page) -> bool:
    return "layout" in page.hints or ("json" in page.content_type and page.body.lstrip()[:1] in (b"{", b"["))


def _with_hints(outcome: Outcome, page: Page) -> Outcome:
    hints = page.hints
    if "more" in hints and outcome.verdict is Verdict.RESULTS:
        following = Request.from_data(hints["next"]) if hints.get("next") else None
        outcome = replace(outcome, more=bool(hints["more"]), next_request=following)
    if menus := hints.get("menus"):
        outcome = replace(outcome, menus={name: tuple(Option(*pair) for pair in menus[name]) for name in menus})
    return replace(outcome, cumulative=True) if hints.get("cumulative") else outcome
