"""Records from HTML pages. The wrapper is learned on a crawl's first pages, and only applied to the rest."""

from collections.abc import Sequence
from dataclasses import replace

from ..html.plain_rows import PlainColumn
from ..model import Record
from ..parser import Document
from .application import Application, Extraction
from .details.record_page import page_fields
from .identity.keys import learn_key
from .identity.sightings import Sighted
from .learning import (
    BlankForm,
    Sample,
    build_wrapper,
    choose_list,
    examine,
    fullest_pages,
    is_page_of_query,
    user_locator,
)
from .markup.abridging import abridged
from .markup.selectors import compiled, select
from .regions.evidence import Background
from .regions.statistics import PageStatistics, shown_query
from .wrapper import Wrapper

PLAIN_PAGES, USUAL_PAGES, MOST_PAGES = 4, 12, 24  # pages with records that learning takes
ENOUGH_ROWS, MANY_ROWS = 80, 500
SURVEYED_PAGES = 5  # after these, a page that the wrapper reads is not searched for a better list
KEPT_EMPTY_PAGES = 6
MOST_MISCOUNTS = 2  # vain searches for one more row, which some sites count to see if a next page exists
_REVIEWS = (1, 2, 4, 7, 12, 18, 24)  # learning afresh after every page would cost more than it tells


def extract_page(document: Document) -> list[Record]:
    """The records of one page, with no other page to compare it with."""
    return Extractor().extract(document, shown_query(document)).records


class Extractor:
    """While `learning`, a new `revision` means that earlier pages must be read again with `reread`."""

    def __init__(self, wrapper: Wrapper | None = None, *, selector: str | None = None, key: Sequence[str] = ()) -> None:
        """A wrapper is kept as it is, and what it leaves out is learned. Raises ValueError for a bad selector."""
        wrapper = Wrapper.from_data(wrapper.to_data()) if wrapper else Wrapper()
        if selector:
            compiled(selector)
            if all(pattern.locator.selector != selector for pattern in wrapper.patterns):
                wrapper = Wrapper()
        if key and list(key) != wrapper.key:
            wrapper.key, wrapper.witness, wrapper.open_key = list(key), "", False
        self.revision = 0
        self.is_for_lookup = False  # then most pages have one record or none
        self.learning = not (wrapper.columns() and wrapper.key)
        self._given = Wrapper.from_data(wrapper.to_data() | {"key": []})
        self._selector, self._key = selector, list(wrapper.key)
        self._told = [selector] if selector else [pattern.locator.selector for pattern in wrapper.patterns]
        self._background = Background()
        self._blank: BlankForm | None = None
        self._applied = Application(wrapper, self._background, is_exact=bool(selector))
        self._reviewed = wrapper.to_data()
        self._samples: list[Sample] = []
        self._empty: list[Sample] = []
        self._seen: set[frozenset[str]] = set()
        self._rows = self._miscounts = 0
        self._met: set[str] = set()  # ids, of which a list in the page's frame has few

    @property
    def wrapper(self) -> Wrapper:
        return self._applied.wrapper

    @property
    def _is_headed(self) -> bool:
        return all(pattern.locator.headed for pattern in self.wrapper.patterns)

    def columns(self) -> list[str]:
        return self.wrapper.columns()

    def identify(self, fields: dict[str, str]) -> str:
        return self._applied.identify(fields)

    def add_background(self, document: Document) -> None:
        """Takes note of a page that is likely to hold no results. The first is the blank form's."""
        statistics = PageStatistics(abridged(document))
        self._blank = self._blank or BlankForm(statistics)
        if self._background.add(statistics) and self.learning and self._samples:
            samples = (self._examined(sample.statistics) for sample in self._samples[:SURVEYED_PAGES])
            self._samples[:SURVEYED_PAGES] = filter(self._holds_records, samples)
            self._review()

    def extract(self, document: Document, typed: Sequence[str] = ()) -> Extraction:
        statistics = PageStatistics(abridged(document) if self.learning else document, typed)
        found = self._applied.read(statistics)
        if self.learning and statistics.texts not in self._seen:
            found = self._learn(statistics, found)
        if statistics.document is not document:
            found = self._applied.read(statistics := PageStatistics(document, typed))
        if self._applied.add_pattern(statistics, found):
            self.revision += self.learning
            found = self._applied.read(statistics)
        return found

    def extract_again(self, document: Document, typed: Sequence[str] = (), *, rows: int) -> Extraction:
        """For a page that says it shows more `rows` than were read: a closer look, which may add to the wrapper."""
        statistics = PageStatistics(document, typed)
        found = self._applied.read(statistics)
        is_one_ahead = len(found.records) == rows - 1 > 0 and not found.unexplained
        if is_one_ahead and self._miscounts >= MOST_MISCOUNTS:
            return found
        while len(found.records) < rows and self._applied.add_pattern(statistics, found, rows):
            self.revision += self.learning
            before, found = found, self._applied.read(statistics)
            if len(found.records) <= len(before.records):
                break
        self._miscounts += is_one_ahead and len(found.records) < rows
        return found

    def reread(self, document: Document, typed: Sequence[str] = ()) -> Extraction:
        return self._applied.read(PageStatistics(document, typed))

    def reread_plain(self, rest: Document, columns: list[PlainColumn], typed: Sequence[str] = ()) -> Extraction | None:
        return self._applied.read_plain(PageStatistics(rest, typed), columns)

    def _learn(self, statistics: PageStatistics, found: Extraction) -> Extraction:
        self._seen.add(statistics.texts)
        at_home = len(found.records) == 1 and self._applied.is_at_home(statistics)
        # A table that has grown with the page size is the list of results.
        is_enlarged = self._is_headed and self._rows > 0 and len(found.records) >= max(2 * self._rows, MANY_ROWS)
        is_surveyed = len(self._samples) >= SURVEYED_PAGES and len(self._met) > len(self._samples) * 2  # of lists
        is_read = found.records and (is_surveyed or is_enlarged)
        if self._told or at_home or (is_read and not statistics.stated.rules_out(len(found.records))):
            sample = Sample(statistics, is_record_page=at_home or found.own_page)
        else:
            sample = self._examined(statistics)
        if not (self.wrapper.patterns or sample.candidates or self._told):
            sample = self._with_standing_list(sample)
        if not found.records and not self._holds_records(sample):
            self._empty = [*self._empty, sample][-KEPT_EMPTY_PAGES:]
            return found
        self._samples.append(sample)
        is_due = len(self._samples) in _REVIEWS or len(self._samples) > MOST_PAGES
        if is_due or self._rows < ENOUGH_ROWS / 4 or _disagrees(sample, found) or self._has_grown():
            self._review()
            found = self._applied.read(statistics)
        self._rows += len(found.records)
        self._met.update(record.id for record in found.records)
        if is_due and self._has_seen_enough():
            self.learning = False
            self._samples, self._empty, self._seen = [], [], set()
        return found

    def _examined(self, statistics: PageStatistics) -> Sample:
        sample = examine(statistics, self._background)
        is_record_page = self.is_for_lookup and is_page_of_query(sample, self._background)
        return Sample(statistics, is_record_page=True) if is_record_page else sample

    def _with_standing_list(self, sample: Sample) -> Sample:
        """Where the answer is part of the blank form's list, that is the list of results and no background."""
        if not self._blank or not (listed := self._blank.narrowed_in(sample.statistics)):
            return sample
        blank = self._blank.statistics
        self._background.forget({text for block in listed.blocks for text in blank.measure(block).texts})
        self._samples.append(Sample(blank, [listed]))
        return Sample(sample.statistics, [replace(listed, blocks=listed.blocks[:1])])

    def _holds_records(self, sample: Sample) -> bool:
        if self._told:
            return bool(select(sample.statistics.root, *self._told))
        return bool(sample.candidates) or sample.is_record_page

    def _has_seen_enough(self) -> bool:
        wrapper, pages = self.wrapper, len(self._samples)
        if not wrapper.columns():
            self._samples = self._samples[-USUAL_PAGES:]
            return False
        queries = len({sample.statistics.typed for sample in self._samples})
        if pages >= MOST_PAGES or (pages >= USUAL_PAGES and self._rows >= ENOUGH_ROWS and queries > 2):
            return True
        plain = len(wrapper.key) == 1 and self._is_headed
        return plain and pages > 1 and self._rows >= (2 * ENOUGH_ROWS if pages >= PLAIN_PAGES else MANY_ROWS)

    def _review(self) -> None:
        lists = [sample.statistics for sample in self._samples if not sample.is_record_page]
        applied = Application(self._relearned(lists), self._background, is_exact=bool(self._selector))
        for statistics in lists if len(self.wrapper.patterns) > 1 and not self._told else ():
            applied.add_pattern(statistics, applied.read(statistics))
        data = applied.wrapper.to_data()
        if data != self._reviewed or self._has_grown():
            self.revision += 1
            self._applied, self._reviewed = applied, data

    def _has_grown(self) -> bool:
        """Whether reading has added to the wrapper. Earlier pages may hold what was added, taken for a constant."""
        return self.wrapper.to_data() != self._reviewed

    def _relearned(self, lists: list[PageStatistics]) -> Wrapper:
        if self._given.columns():
            wrapper = Wrapper.from_data(self.wrapper.to_data() | {"key": []})
            read = ((self._applied.read(page).records, page.typed) for page in lists)
            learn_key(wrapper, [Sighted([one.fields for one in records], typed) for records, typed in read])
            return wrapper
        if self._selector:
            locators = [user_locator(self._selector, lists)]
        else:
            locators = [pattern.locator for pattern in self._given.patterns]
        locators = locators or choose_list(self._samples + self._empty, self._background)
        wrapper = build_wrapper(locators, fullest_pages(locators, lists) if self.is_for_lookup else lists, self._key)
        if not wrapper.patterns:
            own = (sample.statistics for sample in self._samples if sample.is_record_page)
            pages = [Sighted([fields], page.typed) for page in own if (fields := page_fields(page, self._background))]
            wrapper.page_columns = list(dict.fromkeys(name for page in pages for name in page.rows[0]))
            if pages:
                learn_key(wrapper, pages)
        return wrapper


def _disagrees(sample: Sample, found: Extraction) -> bool:
    """Whether the page, taken alone, has its results elsewhere than the wrapper finds them."""
    if not sample.candidates:
        return not found.records
    best = {element for block in sample.candidates[0].blocks for element in block.elements}
    return len(best.intersection(found.elements)) < 0.7 * len(best)
