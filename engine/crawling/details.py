"""`--details` and `--attachments`: each record's own page, and its files, once the lists have been read."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from lxml.html import tostring

from ...forms.extraction.attachments import Attachment, attachments
from ...forms.extraction.details import DetailReader
from ...forms.messages import Page, Request
from ...forms.outcome import Record
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.responses.stand_ins import CHALLENGE, SIGN_IN, stand_in
from ..errors import Challenged, FetchFailed
from ..fetch.robots import Disallowed
from ..runs.reporter import Reporter
from ..store.own_pages import OwnPages, SavedFile
from .attachments import FileSaver
from .harvest import Harvest
from .lacks import list_lacks

if TYPE_CHECKING:
    from ..fetch.adaptive import AdaptiveFetcher

SAMPLES = 10  # pages that are compared to find the fields
MOST_SIGN_INS = 10  # in a row; fewer may be records that are not public
IN_BROWSER = "details_in_browser"  # among what a search has learned
NO_PAGES = "the records link to no pages of their own, so --details adds nothing"

Answer = tuple[Record, Page | str]  # a record's page, or why there is none; "" if none was asked for


class DetailPages:
    """Reads records' pages, live or replayed, and counts those that could not be used."""

    def __init__(self, harvest: Harvest, encoding: str | None) -> None:
        self._harvest, self._search, self._encoding = harvest, harvest.search, encoding
        saved = self._search.learned.get("details")
        self.reader = DetailReader.from_data(saved) if saved else None
        self.is_in_browser = bool(self._search.learned.get(IN_BROWSER))
        self.last_kind = ""  # of the page that stood in for the latest record's, if one did
        self._by_url: defaultdict[str | None, list[Record]] | None = None
        self._waiting: list[Answer] = []
        self.failures: Counter[str] = Counter()

    def learn(self, answers: Iterable[Answer]) -> DetailReader:
        self.reader = reader = DetailReader()
        good = ((record, page) for record, page in answers if isinstance(page, Page) and page.status < 400)
        samples = [(record, document) for record, page in good if (document := self.parsed(page))]
        reader.learn(samples, self._form_page())
        return reader

    def _form_page(self) -> Document:
        html = self._harvest.form.html
        return Document(tostring(html.element.getroottree().getroot(), encoding=str), html.page_url, repair=False)

    def parsed(self, page: Page | str) -> Document | None:
        try:
            return parse(page, self._encoding) if isinstance(page, Page) and not _is_file(page) else None
        except UnreadablePage:
            return None

    def read(self, record: Record, page: Page | str, document: Document | None) -> dict[str, str] | None:
        assert self.reader
        self.last_kind = ""
        if isinstance(page, str):
            cause = page.replace(record.url or "", "its page")
        elif page.status >= 400:
            kind = document and page.status != 403 and stand_in(document)
            self.last_kind, cause = SIGN_IN if page.status == 401 else kind or "", f"its page answers {page.status}"
        elif document is None:
            if _is_file(page):
                return {}
            cause = "its page is too large or too deeply nested to be read"
        elif isinstance(fields := self.reader.read(record, document), dict):
            return fields
        else:
            self.last_kind, cause = fields, f"its link shows {fields}"
        self.failures[cause] += 1
        return None

    def store(self, record: Record, fields: dict[str, str] | None, files: list[SavedFile] | None = None) -> None:
        learned = self._search.learned
        if self.reader and fields is not None and record.url and self.reader.table.names:
            learned = learned | {"details": self.reader.to_data()} | ({IN_BROWSER: True} if self.is_in_browser else {})
            if overlooked := self.reader.table.overlooked:
                OwnPages(self._search).fill_in(overlooked)
                self._search.enrich("", overlooked, None, self._search.learned)  # of no record: it notes the columns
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
        list_lacks(self._harvest, self.failures, details=True)

    def _read_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        if not self.reader and waiting:
            self.learn(waiting)
        for record, page in waiting:
            self.store(record, self.read(record, page, self.parsed(page)))


def _is_file(page: Page) -> bool:
    return b"\0" in page.body[:1024] or page.body.startswith(b"%PDF") or page.content_type.startswith("image/")


async def read_details(reporter: Reporter, fetcher: AdaptiveFetcher) -> None:
    await _Enricher(reporter, fetcher).run()


class _Enricher:
    def __init__(self, reporter: Reporter, fetcher: AdaptiveFetcher) -> None:
        self._reporter, self._fetcher, harvest = reporter, fetcher, reporter.harvest
        self._job, self._search, self._stored = harvest.job, harvest.search, OwnPages(harvest.search)
        self._pages = DetailPages(harvest, self._job.recipe.encoding)
        # Where own pages were read once, they are where the files are.
        self._wanted = {"details": self._job.details or bool(self._pages.reader), "files": bool(self._job.attachments)}
        self._saver = None
        if root := self._job.attachments:
            self._saver = FileSaver(fetcher.client, root, harvest.form.html.encoding, self._stored.saved_files())

    async def run(self) -> None:
        reporter, pages, sign_ins = self._reporter, self._pages, 0
        if self._wanted["details"]:
            self._stored.reopen_files()
        left = self._stored.count_lacking(**self._wanted)
        try:
            async for record, page in self._answers():
                await self._take(record, page)
                sign_ins = sign_ins + 1 if pages.last_kind == SIGN_IN else 0
                if pages.last_kind == CHALLENGE or sign_ins == MOST_SIGN_INS:
                    raise Challenged(f"{record.url} shows {pages.last_kind}")
                reporter.show(record.url or record.id, left := left - 1)
        finally:
            list_lacks(reporter.harvest, pages.failures, **self._wanted)
        if self._job.details and not self._stored.has_links():
            reporter.run.notifier(self._search.url)(NO_PAGES)

    def _lacking(self) -> Iterator[Record]:
        partial = {record.id: record for record in self._stored.partly_saved()} if self._saver else {}
        for record in self._search.lacking(**self._wanted):
            if (record.url or self._saver) and record.id not in partial:
                yield record
        yield from partial.values()

    async def _answers(self) -> AsyncIterator[Answer]:
        pages, records = self._pages, self._lacking()
        samples: list[Record] = []
        while self._wanted["details"] and not pages.reader and len(samples) < SAMPLES and (one := next(records, None)):
            if one.url:
                samples.append(one)
            else:
                yield one, ""
        for answer in await self._learn(samples) if samples else ():
            yield answer
        width = 1 if self._fetcher.serial or pages.is_in_browser else self._job.manners.concurrency
        while batch := list(islice(records, width)):
            results = await asyncio.gather(*map(self._answer, batch), return_exceptions=True)
            for result in sorted(results, key=lambda result: isinstance(result, BaseException)):
                if isinstance(result, BaseException):  # after the pages that did come
                    raise result
                yield result

    async def _learn(self, samples: list[Record]) -> list[Answer]:
        answers = [await self._answer(record) for record in samples]
        is_scripted = any(isinstance(page, Page) and b"<script" in page.body for _, page in answers)
        if not self._pages.learn(answers).adds_values and is_scripted and self._job.browser != "never":
            self._pages.is_in_browser = True
            self._pages.learn(answers := [await self._answer(record) for record in samples])
        return answers

    async def _answer(self, record: Record) -> Answer:
        if not (record.url and self._wanted["details"]):
            return record, ""
        try:
            if self._pages.is_in_browser:
                return record, await self._fetcher.open(record.url)
            return record, await self._fetcher.client.send(Request(record.url))
        except (FetchFailed, Disallowed) as error:
            return record, str(error)

    async def _take(self, record: Record, page: Page | str) -> None:
        pages, search, recorder = self._pages, self._search, self._fetcher.client.recorder
        if recorder and isinstance(page, Page):
            recorder.log("detail", {"site": search.url, "url": record.url}, page)
        document = pages.parsed(page)
        fields = pages.read(record, page, document) if page else None if record.url else {}
        files = None
        if self._saver and (fields is not None or not page):
            links = attachments(record, document, pages.reader.site_files if pages.reader else ())
            if page and not document and record.url and all(link.url != record.url for link in links):
                links.insert(0, Attachment(record.url))  # its own page is a file
            is_second = links and search.has_earlier_namesake(record.id)
            files, cause = await self._saver.save_all(links, f"{record.id}-{search.id}" if is_second else record.id)
            pages.failures.update([cause] * bool(cause))
        pages.store(record, fields, files)
