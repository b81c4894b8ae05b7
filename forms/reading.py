"""Turns a fetched page into an outcome, and learns from it the site's wrapper, its pager and how its pages end."""

from .accounting import Accounts, PageReading, with_tabs
from .extraction.extractor import Extractor, extract_page
from .extraction.markup.selectors import select
from .html.text import squeezed
from .model import Form, Outcome, Page, Step, Verdict
from .model.purposes import NONSENSE
from .parser import Document, parse
from .recipe import Mismatch, Recipe, selector_for
from .response import boilerplate_of
from .viewing import PageView, guess_next

MISSES_BEFORE_ERROR = 3  # pages with records, on none of which the user's selector matched


class Reader(PageView):
    def __init__(self, extractor: Extractor, recipe: Recipe | None = None) -> None:
        super().__init__(extractor, recipe)
        self.pager: str | None = None  # a selector for the control that has led onwards
        self._has_read_records = False
        self._selector_misses = 0
        self._pager_misses: int | None = 0  # None once the user's selector has matched
        self._markup_is_sound: bool | None = None  # whether the quick parse gives this site's records

    def meet(self, form: Form, document: Document) -> None:
        """Learns from the blank form's page what is on every page."""
        self._form, self._boilerplate = form, boilerplate_of(document)
        self._blank_text, self._accounts = squeezed(document.root.text_content()), Accounts(document)
        self.extractor.add_background(document)

    def learn(self, step: Step, page: Page) -> Outcome:
        """Reads a page as `read` does, having first learned what it has to teach."""
        outcome = self._outcome_of(step, page, self._learn_html)
        self._drawn_facets.note(outcome.facets if page.rendered else ())
        return outcome

    def _learn_html(self, step: Step, page: Page) -> Outcome:
        if self._markup_is_sound and step.number > 1 and (quick := self._read_quickly(step, page)):
            return self._noted(quick)
        document = parse(page, self._encoding)
        is_learned_from = page.status < 400 and step.purpose != NONSENSE
        if is_learned_from:
            self._check_selectors(document)
        is_learned_from &= self._has_read_records or not self._selector_misses
        chosen = self._choose(step, document, self.extractor.extract if is_learned_from else self.extractor.reread)
        reading = self._reading(step, page, chosen.document, chosen.found)
        if is_learned_from and (due := self._accounts.rows_due(reading)) and not self._accounts.is_cut(reading):
            found = self.extractor.extract_again(chosen.document, step.query.typed, rows=due)
            reading = self._reading(step, page, chosen.document, found)
        outcome = with_tabs(self._noted(reading), reading, chosen)
        self._has_read_records |= bool(outcome.records)
        if step.purpose == NONSENSE and outcome.verdict is Verdict.EMPTY:
            self.extractor.add_background(document)
        if chosen.document is not document:
            self._markup_is_sound = False  # the quick way sets no list apart
        self.has_met_tabs |= bool(chosen.others or step.tab)
        is_plain = step.number > 1 and outcome.more and not outcome.unexplained
        if self._markup_is_sound is None and is_plain and not self.is_learning:
            quick = self._read_quickly(step, page)
            self._markup_is_sound = quick is not None and self._outcome(quick) == outcome
        return outcome

    def _read_quickly(self, step: Step, page: Page) -> PageReading | None:
        """Only a page in the midst of a list, with all its rows and a link onwards, is trusted without repair."""
        document = parse(page, self._encoding, repair=False)
        reading = self._reading(step, page, document, self.extractor.reread(document, step.query.typed))
        onwards = reading.following and reading.following.request
        if not onwards or onwards.method != "GET" or reading.found.unexplained:
            return None
        if self._accounts.rows_due(reading) or self._accounts.shortfall(reading) or self._accounts.is_cut(reading):
            return None
        return reading

    def _noted(self, reading: PageReading) -> Outcome:
        outcome = self._outcome(reading)
        if self._accounts.note(reading):
            self.extractor.revision += self.is_learning  # so that the kept pages are read again
        if not self._recipe.pager:
            self.pager = self.pager or (selector_for(reading.following.element) if reading.following else None)
        elif self._named_pager(reading.document) is not None:
            self._pager_misses = None
        elif self._pager_misses is not None and reading.rows and reading.response.verdict is Verdict.RESULTS:
            self._pager_misses += bool(guess_next(reading.document, reading.step.number, reading.found))
        return outcome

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
