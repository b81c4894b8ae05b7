"""A recipe at work on one site's pages: it overrules their reading, and finds out whether it fits them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lxml.html import HtmlElement

from ..extraction.application import Extraction
from ..extraction.extractor import Extractor
from ..extraction.markup.links import fits
from ..extraction.markup.selectors import select
from ..extraction.markup.sources import repeated_form
from ..html.text import squeezed
from ..model import Outcome, Page, Response, Step, Verdict
from ..parser import Document
from ..scripted.data import data_in
from ..scripted.replies import Reply
from .data_rows import DataRows
from .labels import labels_of
from .picks import FOUND, JSON, LABEL, LEARNED
from .recipe import Recipe
from .rows import StatedRows, omission
from .settings import Mismatch, nearest
from .stand_ins import StandIns
from .statements import Statements
from .table import StatedTable

FIRST_PAGES, FIRST_RECORDS = 3, 20  # by which all that the recipe names must have been met
MOST_PAGES = 10  # where each has few records
NOT_IN_REPLY = "later pages were captured as data, which lacks this markup; name a json field, or crawl the site again"
UNSAID = "a page lists nothing, and lacks the words that the recipe gives for that"


class Rules:
    def __init__(self, recipe: Recipe, extractor: Extractor) -> None:
        self._recipe, self._extractor = recipe, extractor
        self._stand_ins = StandIns(lambda: extractor.revision)
        self.rows = StatedRows(recipe, extractor.identify, self._stand_ins)
        self.data, self.statements = DataRows(recipe), Statements(recipe)
        self.table = StatedTable(recipe, lambda: extractor.wrapper)
        self._blank: Document | None = None
        self._lists = self._html_lists = self._records = self._empty_pages = self._selector_misses = 0
        self._labels: dict[str, None] = {}
        self._filled: dict[str, None] = {}  # the learned columns that some record has
        self._merged: str | None = None  # a key that different rows of one page share
        self.is_trusted = False  # an earlier run has read the first pages

    def meet(self, blank: Document) -> None:
        self._blank = blank
        self.rows.frame = self.statements.frame = squeezed(blank.root.text_content())

    def of_reply(self, reply: Reply, page: Page) -> Reply:
        records, response = self.data.of_reply(reply.records, reply.rows, page.url), reply.response
        if self._recipe.total or self._recipe.empty:
            response = self.statements.of_reply(response, data_in(page), len(records))
        if slots := self._slots_beyond(page):
            records = tuple(self._stand_ins.filled(record, slots) for record in records)
        return Reply(records, response)

    def _slots_beyond(self, page: Page) -> list[str]:
        """Those that a learned request's reply was not learned to give. A label serves for a column of its name."""
        if not (layout := page.hints.get("layout")):
            return []
        picks = (pick for pick in self._recipe.columns.picks.values() if pick.is_in_page)
        given = set(layout["columns"])
        return [pick.slot for pick in picks if given.isdisjoint((pick.slot, pick.query * pick.may_be_learned))]

    def finished(self, outcome: Outcome, page: Page, *, is_reply: bool) -> Outcome:
        return self.table.finished(outcome if is_reply else self.data.behind(outcome, page))

    def as_shown(self, outcome: Outcome) -> Outcome:
        """Without the values that only a reply holds."""
        if not self._recipe.reads_data:
            return outcome
        records = (
            replace(one, fields={name: text for name, text in one.fields.items() if not name.startswith(FOUND + JSON)})
            for one in outcome.records
        )
        return replace(outcome, records=tuple(records))

    def doubts_about_silence(self, step: Step, document: Document) -> tuple[str, ...]:
        """For a page with no records that does not say so."""
        rows = self._guessed(step, document).records if self._recipe.selector else []
        # A lone one is more often a heading, unless it links as the site's records do.
        if len(rows) > 1 or any(
            fits(url, self._extractor.wrapper.link_shape) for one in rows for url in one.fields.values()
        ):
            return (omission(" ".join(rows[0].fields.values())),)
        is_due = self.statements.has_met_empty and step.query.filters and step.page == 1
        return (UNSAID,) * bool(is_due and squeezed(document.root.text_content()) != self.rows.frame)

    def _guessed(self, step: Step, document: Document) -> Extraction:
        novice = Extractor()
        if self._blank and step.query.filters:
            novice.add_background(self._blank)
        return novice.extract(document, step.query.typed)

    def misses(self, step: Step, document: Document) -> bool:
        """Whether the selector has matched nothing so far, though pages have shown records."""
        selectors = self._selectors()
        if self._records or not selectors:
            return False
        if not select(document.root, *selectors) and not self.statements.says_empty(document, Extraction()):
            self._selector_misses += bool(self._guessed(step, document).records)
        return bool(self._selector_misses)

    def _selectors(self) -> list[str]:
        recipe = self._recipe
        patterns = recipe.notes.wrapper.patterns if recipe.notes.wrapper else ()
        return [recipe.selector] if recipe.selector else [pattern.locator.selector for pattern in patterns]

    def note_page(self, document: Document, found: Extraction, response: Response) -> None:
        if found.records and not found.own_page and self._recipe.slots:
            self._stand_ins.note(found.records)
        if self._html_lists >= MOST_PAGES:
            return
        heads: list[HtmlElement] = [row[0] for row in found.rows if row]
        if not heads and self._recipe.selector and not response.message and response.total != 0:
            heads = select(document.root, self._recipe.selector)
            self._lists += len(heads) > 1  # and none of them gave a value
        self._html_lists += bool(found.records) and not found.own_page
        if any(pick.source == LABEL for pick in self.table.columns.unmatched.values()):
            self._labels |= dict.fromkeys(label for head in heads[:3] for label in labels_of(head))

    def note(self, outcome: Outcome, page: Page) -> None:
        if outcome.records and self._html_lists and (lacking := self._stand_ins.lacking(self._slots_beyond(page))):
            pick = next(pick for pick in self._recipe.columns.picks.values() if pick.slot in lacking)
            raise Mismatch(f"{pick.place}: {NOT_IN_REPLY}")
        if self._recipe.key and self._merged is None:
            self._merged = self.table.merged_in(outcome.records)
        self._lists += bool(outcome.records)
        self._records += len(outcome.records)
        self._empty_pages += outcome.verdict is Verdict.EMPTY and bool(outcome.step.query.filters)
        if self._recipe.key or self._recipe.link or self._recipe.notes.wrapper:
            self._filled |= {name: None for record in outcome.records for name in record.fields}

    def check(self, *, is_final: bool) -> None:
        """Raises Mismatch where what the user said fits none of the first pages."""
        if self._selector_misses >= (1 if is_final else FIRST_PAGES) and not self._records:
            raise Mismatch(f"the selector {self._selectors()[0]!r} matches nothing on the result pages")
        has_seen_enough = self._lists >= (FIRST_PAGES if self._records >= FIRST_RECORDS else MOST_PAGES)
        if self._lists and (is_final or has_seen_enough) and not self.is_trusted:
            self.table.columns.check("on the first pages with records", self._known)
            if fault := next(self._faults(), None):
                raise Mismatch(fault)

    def _known(self, source: str) -> Iterable[str]:
        return {LABEL: self._labels, JSON: self.data.names, LEARNED: self._extractor.columns()}.get(source, ())

    def _faults(self) -> Iterator[str]:
        recipe, total = self._recipe, self._recipe.total
        if not self._records:
            yield f"the selector {recipe.selector!r} matches only what gives no value"
        if recipe.json and not self.data.has_matched:
            yield f"records.json: no reply has its records at {recipe.json!r}"
        is_read = self._html_lists or (total and total.source == JSON)
        if total and is_read and not (total.is_optional or self.statements.has_met_total):
            yield f"total: {total} finds no number on the first pages with records (optional = true allows that)"
        columns = list(dict.fromkeys([*recipe.columns.picks, *self._extractor.columns(), *self._filled]))
        for setting, name in [*(("key", name) for name in recipe.key), ("link", recipe.link)]:
            if name and name not in columns:
                yield f"the {setting} {name!r} is not a column{nearest(name, columns)}"
        for pattern in recipe.notes.wrapper.patterns if recipe.notes.wrapper else ():
            for column in pattern.columns:  # one that was written by hand has sources that no page has shown
                if column.name not in self._filled and not _were_met(column.sources, pattern.known):
                    yield f"the column {column.name!r} matches nothing; give it under [records.columns] with css"

    def remarks(self) -> Iterator[str]:
        """On what looks like a mistake, and may be right all the same. Each is made once."""
        has_news, self._empty_pages = self._empty_pages, 0
        if self._recipe.empty and has_news and not self.statements.has_met_empty:
            yield f"the recipe's empty = {self._recipe.empty[0]!r} was on none of the pages without records"
        if self._merged:
            yield f"rows that differ share the key {self._merged!r}, and count as one record"
            self._merged = ""


def _were_met(sources: list[str], known: list[str]) -> bool:
    places = {repeated_form(source.partition(" {")[0]) for source in known}
    return any(repeated_form(source.partition(" {")[0].replace("[*]", "")) in places for source in sources)
