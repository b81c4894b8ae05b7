"""Records from HTML pages. The wrapper is learned on a crawl's first pages, and only applied to the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from ..outcome import Record
from ..parser import Document
from ..text import fold
from . import vocabulary
from .blocks import Row
from .columns import add_columns
from .evidence import Background
from .identity import Fields, Identifier
from .keys import Sighted, learn_key
from .learning import Sample, build_wrapper, choose_lists, examine, further_pattern, user_locator
from .links import Resolver, fits, parameters, without
from .patterns import Namer
from .record_page import as_listed, page_fields
from .rows import read_rows
from .survey import Survey, shown_query
from .wrapper import Locator, Wrapper, compiled

PLAIN_PAGES, USUAL_PAGES, MOST_PAGES = 4, 12, 24  # pages with records that learning takes
ENOUGH_ROWS = 80
MOST_EMPTY_PAGES = 12  # pages without records that are kept in case a later page shows how to read them
_REVIEWS = (1, 2, 3, 4, 6, 9, 12, 16, 20, 24)  # learning afresh after every page would cost more than it tells
_SURVEYED_PAGES = 6
LEAST_TEXTS = 3  # pieces of new text, below which a page has no room for a record


@dataclass(frozen=True)
class Extraction:
    records: list[Record] = field(default_factory=list)
    elements: list[HtmlElement] = field(default_factory=list)  # all that hold the records
    rows: list[list[HtmlElement]] = field(default_factory=list)  # the same, record by record
    own_page: bool = False  # the page is the one record's own, not a list


def extract_page(document: Document) -> list[Record]:
    """The records of one page, with no other page to compare it with."""
    return Extractor().extract(document, shown_query(document)).records


class Extractor:
    """While `learning`, a new `revision` means that earlier pages must be read again with `reread`."""

    def __init__(self, wrapper: Wrapper | None = None, *, selector: str | None = None, key: Sequence[str] = ()) -> None:
        """Raises ValueError for a selector that is not valid."""
        wrapper = Wrapper.from_data(wrapper.to_data()) if wrapper else Wrapper()
        if selector:
            compiled(selector)
            if all(pattern.locator.selector != selector for pattern in wrapper.patterns):
                wrapper = Wrapper(key=wrapper.key if not wrapper.patterns else [])
        self.revision = 0
        self.learning = not wrapper.columns() or not (key or wrapper.key)
        self._given = wrapper if wrapper.columns() else None
        self._locators = [pattern.locator for pattern in wrapper.patterns]
        self._selector = selector
        self._key = list(key or wrapper.key)
        if self._key != wrapper.key:
            wrapper.key, wrapper.witness = list(key), ""
        self._background = Background()
        self._samples: list[Sample] = []
        self._empty: list[Sample] = []
        self._seen: set[frozenset[str]] = set()
        self._rows = 0
        self._search_pages: set[str] = set()  # addresses of the form, of empty pages and of a few lists
        self._adopt(wrapper)

    @property
    def wrapper(self) -> Wrapper:
        return self._wrapper

    @property
    def key_columns(self) -> list[str]:
        return list(self._wrapper.key)

    def columns(self) -> list[str]:
        return self._wrapper.columns()

    def identify(self, fields: dict[str, str]) -> str:
        return self._identify(fields)

    def add_background(self, document: Document) -> None:
        self._search_pages.add(document.url)
        texts = Survey(document).texts
        if texts not in self._background.pages:
            self._background.pages.append(texts)
            if self.learning and self._samples:
                samples = [examine(sample.survey, self._background) for sample in self._samples]
                self._samples = [sample for sample in samples if self._holds_records(sample)]
                self._review()

    def extract(self, document: Document, typed: Sequence[str] = ()) -> Extraction:
        survey = Survey(document, typed)
        if self.learning:
            self._learn(survey)
        extraction = self._read(survey)
        if not extraction.records and self._add_pattern(survey):
            extraction = self._read(survey)
        if len(extraction.records) > 1 and len(self._search_pages) < MOST_PAGES:
            self._search_pages.add(document.url)
        return extraction

    def reread(self, document: Document, typed: Sequence[str] = ()) -> Extraction:
        return self._read(Survey(document, typed))

    def _adopt(self, wrapper: Wrapper) -> None:
        self._wrapper = wrapper
        self._namers = [Namer(pattern) for pattern in wrapper.patterns]
        self._identify = Identifier(wrapper)

    def _learn(self, survey: Survey) -> None:
        if survey.texts in self._seen:
            return
        self._seen.add(survey.texts)
        found = len(self._read(survey).records)
        told = self._selector or self._locators
        settled = found and len(self._samples) >= _SURVEYED_PAGES
        at_home = found == 1 and self._is_at_home(survey)
        sample = (
            Sample(survey, is_record_page=at_home) if told or settled or at_home else examine(survey, self._background)
        )
        if not found and not self._holds_records(sample):
            self._empty = [*self._empty[-MOST_EMPTY_PAGES:], sample]
            return
        self._samples.append(sample)
        if len(self._samples) in _REVIEWS or not found or self._rows < ENOUGH_ROWS:
            self._review()
        self._rows += len(self._read(survey).records)
        if len(self._samples) in _REVIEWS and self._has_seen_enough():
            self.learning = False
            self._samples, self._empty, self._seen = [], [], set()

    def _holds_records(self, sample: Sample) -> bool:
        told = [self._selector] if self._selector else [locator.selector for locator in self._locators]
        return bool(compiled(*told)(sample.survey.root) if told else sample.candidates or sample.is_record_page)

    def _has_seen_enough(self) -> bool:
        wrapper, pages = self._wrapper, len(self._samples)
        if pages >= MOST_PAGES or (pages >= USUAL_PAGES and self._rows >= ENOUGH_ROWS and self._queries() > 2):
            return True
        plain = len(wrapper.key) == 1 and all(pattern.locator.headed for pattern in wrapper.patterns)
        return plain and pages >= PLAIN_PAGES and self._rows >= 2 * ENOUGH_ROWS

    def _queries(self) -> int:
        return len({sample.survey.typed for sample in self._samples})

    def _review(self) -> None:
        wrapper = self._relearned()
        if wrapper.to_data() != self._wrapper.to_data():
            self.revision += 1
            self._adopt(wrapper)

    def _relearned(self) -> Wrapper:
        pages = [sample.survey for sample in self._samples if not sample.is_record_page]
        if self._given:
            wrapper = Wrapper.from_data(self._wrapper.to_data() | {"key": []})
            learn_key(wrapper, [self._sighted(page) for page in pages])
            return wrapper
        locators: list[Locator] = self._locators or choose_lists(self._samples + self._empty, self._background)
        wrapper = build_wrapper([user_locator(self._selector, pages)] if self._selector else locators, pages, self._key)
        if not wrapper.patterns:
            own = [sample.survey for sample in self._samples if sample.is_record_page]
            sighted = [Sighted([page_fields(page, self._background)], page.typed) for page in own]
            wrapper.page_columns = list(dict.fromkeys(name for page in sighted for name in page.rows[0]))
            if wrapper.page_columns:
                learn_key(wrapper, sighted)
        return wrapper

    def _sighted(self, survey: Survey) -> Sighted:
        return Sighted([record.fields for record in self._read(survey).records], survey.typed)

    def _add_pattern(self, survey: Survey) -> bool:
        """Learns a further pattern from a page that evidently has results, though the wrapper reads none."""
        if self._selector or not self._wrapper.patterns or self._says_little(survey):
            return False
        candidates = examine(survey, self._background).candidates
        known = [pattern.locator for pattern in self._wrapper.patterns]
        for candidate in candidates[:1]:
            headed = candidate.locator.headed
            if (headed or candidate.locator not in known) and (
                pattern := further_pattern(self._wrapper, survey, candidate)
            ):
                self._wrapper.patterns.append(pattern)
                self._namers.append(Namer(pattern))
                return True
        return False

    def _is_at_home(self, survey: Survey) -> bool:
        """Whether the address is that of a record's own page. On some sites the search page's has the same shape."""
        url, shape = survey.document.url, self._wrapper.link_shape
        if not shape or not fits(url, shape):
            return False
        searches = (other for other in self._search_pages if fits(other, shape))
        if any(without(other).partition("?")[0] == without(url).partition("?")[0] for other in searches):
            return False
        others = {name: value for name, value in parameters(url).items() if name not in shape.partition("?")[2]}
        echoed = {unquote_plus(value) for name, value in others.items() if name not in self._wrapper.passing}
        return echoed.isdisjoint(survey.typed)

    def _says_little(self, survey: Survey) -> bool:
        """Most pages without rows are empty pages, and this spares them a search for another list."""
        if self._is_at_home(survey):
            return False
        texts = {fold(text) for text in survey.root.xpath("//body//text()[normalize-space()][not(parent::script)]")}
        return len(texts.difference(*self._background.pages)) < LEAST_TEXTS

    def _read(self, survey: Survey) -> Extraction:
        document = survey.document
        resolve = Resolver(document)
        extraction = Extraction()
        taken: set[HtmlElement] = set()
        for index, pattern in enumerate(self._wrapper.patterns):
            rows = read_rows(document.root, pattern, resolve)
            if taken:
                rows = [row for row in rows if taken.isdisjoint(row.elements)]
            if not all(self._namers[index].knows(row.sources) for row in rows):
                self._add_columns(index, rows, survey)
            for row in rows:
                if fields := self._namers[index](row.sources):
                    if len(rows) == 1 and self._is_at_home(survey):
                        fields.setdefault(self._wrapper.link, document.url)
                    extraction.records.append(self._record(fields))
                    extraction.rows.append(row.elements)
                    extraction.elements.extend(row.elements)
            taken.update(extraction.elements if len(self._wrapper.patterns) > 1 else ())
        return extraction if extraction.records else self._read_own_page(survey)

    def _add_columns(self, index: int, rows: list[Row], survey: Survey) -> None:
        pattern = self._wrapper.patterns[index]
        add_columns(pattern, [row.sources for row in rows], survey.terms, {})
        self._namers[index] = Namer(pattern)

    def _read_own_page(self, survey: Survey) -> Extraction:
        wrapper = self._wrapper
        if not wrapper.columns() or self._says_little(survey):
            return Extraction()
        if wrapper.patterns:
            fields = as_listed(survey, self._background, wrapper, at_home=self._is_at_home(survey))
        else:
            fields = page_fields(survey, self._background) if wrapper.page_columns else {}
            wrapper.page_columns += [name for name in fields if name not in wrapper.page_columns]
        if not fields:
            return Extraction()
        shown = set(fields.values())
        leaves = [item for item, measure in survey.measures.items() if " ".join(measure.texts[:9]) in shown]
        return Extraction([self._record(fields)], leaves, [leaves], own_page=True)

    def _record(self, fields: Fields) -> Record:
        wrapper = self._wrapper
        url = fields.get(wrapper.link)
        identity = self._identify(fields)
        echoes = [name for name in wrapper.passing if name.lower() in vocabulary.ECHO_PARAMETERS]
        for name, text in fields.items():
            if text.startswith("http") and (name.endswith("_url") or name == wrapper.link):
                fields[name] = without(text, echoes)
        return Record(identity, fields, url)
