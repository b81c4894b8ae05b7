"""Turns a fetched page into an outcome, and learns from it the site's wrapper, its pager and how its pages end."""

from collections import deque

from .accounting import Accounts, PageReading, with_tabs
from .extraction.extractor import MOST_PAGES, Extractor
from .extraction.wrapper import Wrapper
from .html.text import squeezed
from .model import Form, Learned, Outcome, Page, Step, Verdict
from .model.purposes import CHECK, NONSENSE, SIDE_LOOK
from .parser import Document, parse, parse_around_plain_rows
from .recipe import Mismatch, Recipe
from .recipe.drafts import Drafts
from .recipe.pager import selector_for
from .response import boilerplate_of
from .responses.denials import Denial
from .viewing import PageView, guess_next
from .words import says

PLAIN_TRIES = 3  # pages that look plain and are not, beyond those that are, before it is no longer tried
KEPT_TAGS = 30_000  # the tree of a larger page takes too much memory to be kept


class Reader(PageView):
    def __init__(self, extractor: Extractor, recipe: Recipe | None = None) -> None:
        super().__init__(extractor, recipe)
        self.pager: str | None = None  # a selector for the control that has led onwards
        self.drafts: Drafts | None = None
        self._pager_misses: int | None = 0  # None once the user's selector has matched
        self._markup_is_sound: bool | None = None  # whether the quick parse gives this site's records
        self._plain_tries = 0 if self.recipe.selects_in_page else PLAIN_TRIES
        self._kept: deque[tuple[Page, Document]] = deque(maxlen=MOST_PAGES)  # likely to be read again

    def meet(self, form: Form, document: Document) -> None:
        """Learns from the blank form's page what is on every page."""
        self._form, self._boilerplate = form, boilerplate_of(document)
        self._blank_text, self._accounts = squeezed(document.root.text_content()), Accounts(document)
        self._blank_links = frozenset(link.url for link in document.links)
        self.extractor.add_background(document)
        self.rules.meet(document)

    def keep_drafts(self) -> None:
        """For a recipe that is to be saved."""
        self.drafts = Drafts(self.extractor, lambda: self._blank_text)
        self._plain_tries = 0

    def _outcome(self, reading: PageReading) -> Outcome:
        if self.drafts and reading.page.status < 400:
            self.drafts.note(reading.document, reading.found, reading.following)
        return super()._outcome(reading)

    def learn(self, step: Step, page: Page) -> Outcome:
        """Reads a page as `read` does, having first learned what it has to teach."""
        outcome = self._finished(self._outcome_of(step, page, self._learn_html), page)
        self.rules.note(outcome, page)
        self.drawn_facets.note(outcome.facets if page.rendered else ())
        return outcome

    def _parsed(self, page: Page) -> Document:
        return next((document for kept, document in self._kept if kept is page), None) or super()._parsed(page)

    def _learn_html(self, step: Step, page: Page) -> Outcome:
        if not self.is_learning:
            self._kept.clear()
        read_quickly = self._read_quickly if step.number > 1 else self._read_check
        if self._markup_is_sound and (quick := read_quickly(step, page)):
            return self._noted(quick)
        document = self._parsed(page)
        if self.is_learning and document.tags < KEPT_TAGS:
            self._kept.append((page, document))
        is_answer = page.status < 400 and step.purpose not in (NONSENSE, SIDE_LOOK) and not self._denied(step, document)
        is_learned_from = is_answer and not self.rules.misses(step, document)
        chosen = self._choose(step, document, self.extractor.extract if is_learned_from else self.extractor.reread)
        reading = self._reading(step, page, chosen.document, chosen.found)
        if is_learned_from and (due := self._accounts.rows_due(reading)) and not self._accounts.is_cut(reading):
            found = self.extractor.extract_again(chosen.document, step.query.typed, rows=due)
            reading = self._reading(step, page, chosen.document, self.rules.rows.read(chosen.document, found))
        outcome = with_tabs(self._noted(reading), reading, chosen)
        denial = self._denial_in(reading) if step.purpose == NONSENSE else ""
        if denial or (step.purpose == NONSENSE and outcome.verdict is Verdict.EMPTY):
            self.extractor.add_background(document)
            self._note_standing_refusal(document)
        if denial and not self._denial:
            self._denial = Denial(document, denial, step.query.typed)
            self.extractor.revision += self.is_learning and bool(reading.rows)
            outcome = self._read_html(step, page) if reading.rows else outcome
        if chosen.document is not document:
            self._markup_is_sound = False  # the quick way sets no list apart
        self.has_met_tabs |= bool(chosen.others or (step.tab and step.purpose != SIDE_LOOK))
        is_plain = step.number > 1 and outcome.more and not outcome.unexplained
        if self._markup_is_sound is None and is_plain and not self.is_learning:
            quick = self._read_quickly(step, page)
            self._markup_is_sound = quick is not None and self._outcome(quick) == outcome
        return outcome

    def _denial_in(self, reading: PageReading) -> str:
        """The line that says that nothing matches. Any rows are then those of some box beside the results."""
        lines = (line for side in reading.lines for line in side if line not in self._boilerplate)
        denials = (line for line in lines if says(line, "empty") and not says(line, "aside"))
        return "" if reading.response.total or reading.following or reading.page.status >= 400 else next(denials, "")

    def _note_standing_refusal(self, empty: Document) -> None:
        """The form's page may hold the answer to the empty query. "Too many" is then a verdict, and no mere hint."""
        passing = self._boilerplate - boilerplate_of(empty)
        if refusals := {line for line in passing if says(line, "too_many", "vague", "narrow")}:
            self._boilerplate -= refusals
            self.extractor.revision += self.is_learning

    def _read_quickly(self, step: Step, page: Page) -> PageReading | None:
        reading = self._read_plain(step, page) or self._read_unrepaired(step, page)
        return reading if self._is_accounted_for(reading) else None

    def _read_check(self, step: Step, page: Page) -> PageReading | None:
        """Of first pages, only a check's is read quickly, if it is a plain table and no tab."""
        if step.purpose != CHECK or step.tab or not (reading := self._read_plain(step, page)):
            return None
        if not self._is_accounted_for(reading):
            return None
        return None if self._choose(step, reading.document, lambda *_: reading.found).levels else reading

    def _is_accounted_for(self, reading: PageReading) -> bool:
        """Only a page with all its rows, which links onwards or meets its list's total, is trusted without repair."""
        accounts = self._accounts
        is_sound = _links_onwards(reading) or accounts.meets_total(reading)
        doubts = accounts.rows_due, accounts.shortfall, accounts.is_cut
        return is_sound and not (reading.found.unexplained or any(doubt(reading) for doubt in doubts))

    def _read_plain(self, step: Step, page: Page) -> PageReading | None:
        if not self._plain_tries or not (parsed := parse_around_plain_rows(page, self._encoding)):
            return None
        found = self.extractor.reread_plain(*parsed, step.query.typed)
        self._plain_tries += 1 if found else -1
        return self._reading(step, page, parsed[0], found) if found else None

    def _read_unrepaired(self, step: Step, page: Page) -> PageReading:
        document = parse(page, self._encoding, repair=False)
        found = self.rules.rows.read(document, self.extractor.reread(document, step.query.typed))
        return self._reading(step, page, document, found)

    def _noted(self, reading: PageReading) -> Outcome:
        outcome = self._outcome(reading)
        if self._accounts.note(reading):
            self.extractor.revision += self.is_learning  # so that the kept pages are read again
        self.rules.note_page(reading.document, reading.found, reading.response)
        if not self.recipe.pager:
            self.pager = self.pager or (selector_for(reading.following.element) if reading.following else None)
        elif self._named_pager(reading.document, reading.step.number, reading.found) is not None:
            self._pager_misses = None
        elif self._pager_misses is not None and reading.rows and reading.response.verdict is Verdict.RESULTS:
            self._pager_misses += bool(guess_next(reading.document, reading.step.number, reading.found))
        return outcome

    def check_recipe(self, *, is_final: bool = True) -> None:
        """Raises Mismatch where what the user said fits none of the pages so far."""
        self.rules.check(is_final=is_final)
        if self._pager_misses:
            raise Mismatch(f"the pager selector {self.recipe.pager!r} matches nothing on a page that has a next page")


def _links_onwards(reading: PageReading) -> bool:
    onwards = reading.following and reading.following.request
    return bool(onwards and onwards.method == "GET")


def reader_for(recipe: Recipe, learned: Learned) -> Reader:
    """A wrapper that was still being learned is learned again, from the stored samples."""
    if "taught" in learned:
        recipe = Recipe.from_data(learned["taught"])
    is_settled = "records" in learned and not learned["learning"]
    wrapper = Wrapper.from_data(learned["records"]) if is_settled else recipe.notes.wrapper
    extractor = Extractor(wrapper, selector=recipe.selector, key=() if recipe.columns.picks else recipe.key)
    extractor.learning &= not is_settled
    extractor.is_for_lookup = "lookup" in learned
    return Reader(extractor, recipe)
