"""Reads records' own pages, live or replayed, into the store."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from lxml.html import tostring

from ...forms.extraction.details.reader import SOMETHING_ELSE, DetailReader
from ...forms.html.lines import breaks_in
from ...forms.html.printed_data import as_sheet
from ...forms.model import Page, Record
from ...forms.model.children import CHILD_TABLES
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.recipe.own_pages import StatedDetails
from ...forms.response import SIGN_IN, stand_in
from ...forms.scripted.data import data_in
from ..store.own_pages import OwnPages, SavedFile
from .harvest import Harvest
from .lacks import list_lacks

SAMPLES = 10  # pages that are compared to find the fields


class DetailPages:
    """Also counts those that could not be used."""

    def __init__(self, harvest: Harvest, encoding: str | None) -> None:
        self._harvest, self._search, self._encoding = harvest, harvest.search, encoding
        recipe = harvest.reader.recipe
        learned, noted = self._search.learned, recipe.notes.details or {}
        saved = learned.get("details") or noted.get("reader")
        self._stated = StatedDetails(recipe.details) if recipe.details.picks else None
        self._unchecked = 0 if "details" in learned else SAMPLES  # pages, by which each stated column has to match
        self.reader = DetailReader.from_data(saved) if saved else None
        self.is_in_browser = bool(learned.get("details_in_browser", noted.get("in_browser")))
        self.last_kind = ""  # of the page that stood in for the latest record's, if one did
        self._by_url: defaultdict[str | None, list[Record]] | None = None
        self._waiting: list[tuple[Record, Page]] = []
        self.failures: Counter[str] = Counter()

    def learn(self, answers: Iterable[tuple[Record, Page]]) -> bool:
        """Whether the pages give what is wanted of them."""
        self.reader = reader = DetailReader()
        good = ((record, page) for record, page in answers if page.status < 400)
        samples = [(record, document) for record, page in good if (document := self.parsed(page))]
        reader.learn(samples, self._form_page())
        if not self._stated:
            return reader.adds_values
        for _, document in samples:
            self._stated.fields(self._stated.found_in(document), {})
        return self._stated.has_matched

    def check(self) -> None:
        """Raises Mismatch for a stated column that none of the pages so far has had."""
        if self._stated and 0 < self._unchecked < SAMPLES:
            self._stated.check()

    def _fields(self, record: Record, document: Document) -> dict[str, str] | str:
        assert self.reader
        if not self._stated:
            return self.reader.read(record, document)
        found, learned = self._stated.found_in(document), self.reader.read(record, document)
        is_vouched = learned == SOMETHING_ELSE and found and not self.reader.knows_own_pages
        if isinstance(learned, str) and not is_vouched:
            return learned
        fields = self._stated.fields(found, {} if isinstance(learned, str) else learned)
        if self._unchecked == 1:
            self.check()
        self._unchecked -= bool(self._unchecked)
        return fields

    def _form_page(self) -> Document:
        html = self._harvest.form.html
        return Document(tostring(html.element.getroottree().getroot(), encoding=str), html.page_url, repair=False)

    def parsed(self, page: Page | None) -> Document | None:
        if page and page.body.lstrip().startswith(b"{") and isinstance(data := data_in(page), dict):
            page = replace(page, content_type="text/html; charset=utf-8", body=as_sheet(data).encode(), rendered=True)
        try:
            return parse(page, self._encoding, is_own_page=True) if page and not _is_file(page) else None
        except UnreadablePage:
            return None

    def read(self, record: Record, page: Page, document: Document | None) -> dict[str, str] | None:
        assert self.reader
        if page.status >= 400:
            kind = document and page.status != 403 and stand_in(document)
            self.last_kind, cause = SIGN_IN if page.status == 401 else kind or "", f"its page answers {page.status}"
        elif document is None:
            if _is_file(page):
                return {}
            cause = "its page is too large or too deeply nested to be read"
        elif isinstance(fields := self._fields(record, document), dict):
            lines = breaks_in((text for name, text in fields.items() if name != CHILD_TABLES), [document.root])
            return {name: lines.get(text, text) for name, text in fields.items()}
        else:
            self.last_kind, cause = fields, f"its link shows {fields}"
        self.failures[cause] += 1
        return None

    def store(self, record: Record, fields: dict[str, str] | None, files: list[SavedFile] | None = None) -> None:
        learned = self._search.learned
        if self._stated and not {*self._stated.names} <= {*self._search.columns}:
            self._search.enrich("", dict.fromkeys(self._stated.names, ""), None, learned)  # notes the columns
        if self.reader and fields is not None and record.url and (self.reader.table.names or self._stated):
            learned = learned | {"details": self.reader.to_data(), "details_in_browser": self.is_in_browser}
            if overlooked := self.reader.table.overlooked:
                shared = self._stated.fields({}, overlooked) if self._stated else overlooked
                OwnPages(self._search).fill_in(shared)
                self._search.enrich("", shared, None, self._search.learned)  # of no record: it notes the columns
                overlooked.clear()
        self._search.enrich(record.id, fields, files, learned)

    def replay(self, url: str, page: Page) -> None:
        if self._by_url is None or url not in self._by_url:
            self._by_url = defaultdict(list)
            for record in self._search.lacking(details=True, files=False):
                self._by_url[record.url].append(record)
        self._waiting += [(record, page) for record in self._by_url[url]]
        if self.reader or len(self._waiting) >= SAMPLES:
            self._read_waiting()

    def flush(self) -> None:
        """At the end of a replay."""
        self._read_waiting()
        self.check()
        list_lacks(self._harvest, self.failures, details=True)

    def _read_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        if not self.reader and waiting:
            self.learn(waiting)
        for record, page in waiting:
            self.store(record, self.read(record, page, self.parsed(page)))


def _is_file(page: Page) -> bool:
    return b"\0" in page.body[:1024] or page.body.startswith(b"%PDF") or page.content_type.startswith("image/")
