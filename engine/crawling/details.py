"""`--details` and `--attachments`: each record's own page, and its files, once the lists have been read."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ...forms.extraction.details.attachments import Attachment, attachments
from ...forms.extraction.details.own_page import draws_more
from ...forms.model import Page, Record, Request
from ...forms.recipe import Mismatch
from ...forms.response import CHALLENGE, SIGN_IN
from ..base.accounts import OWN_PAGES, charged_to
from ..base.errors import Challenged
from ..controller import Answer, CrawlController, Source
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..store.own_pages import OwnPages
from .attachments import FileSaver
from .lacks import list_lacks
from .own_page_fetcher import OwnPageFetcher
from .own_pages import SAMPLES, DetailPages
from .reporter import Reporter

DRAWN_SAMPLES = 2  # pages that are compared with what the browser makes of them
_ACTIVE = re.compile(rb"<script|http-equiv=\W?refresh", re.IGNORECASE)
MOST_SIGN_INS = 10  # in a row; fewer may be records that are not public
NO_LINK = "details.columns: the records link to no pages of their own; name the column that does as records.link"
NO_PAGES = "the records link to no pages of their own, so --details adds nothing"


async def read_details(reporter: Reporter, fetcher: AdaptiveFetcher) -> None:
    with charged_to(OWN_PAGES):
        await OwnPageVisits(reporter, fetcher).visit()


class OwnPageVisits(Source[Record]):
    def __init__(self, reporter: Reporter, fetcher: AdaptiveFetcher) -> None:
        self._reporter, self._fetcher, harvest = reporter, fetcher, reporter.harvest
        self._job, self._search, self._stored = harvest.job, harvest.search, OwnPages(harvest.search)
        self._pages = DetailPages(harvest, self._job.recipe.encoding)
        self._own_pages = OwnPageFetcher(fetcher, self._pages, harvest.reader.extractor.wrapper.link_shape)
        # Where own pages were read once, they are where the files are.
        self._wanted = {"details": self._job.details or bool(self._pages.reader), "files": bool(self._job.attachments)}
        self._saver = None
        if root := self._job.attachments:
            self._saver = FileSaver(fetcher.client, root, harvest.form.html.encoding, self._stored.saved_files())
        self._records = self._lacking()
        self._samples: dict[str, Answer] = {}  # by record: fetched to be learned from, and yet to be taken
        self._left = self._sign_ins = 0

    async def visit(self) -> None:
        controller = CrawlController(self._fetcher.client)
        if self._wanted["details"]:
            self._stored.reopen_files()
        self._left = self._stored.count_lacking(**self._wanted)
        try:
            if self._wanted["details"] and not self._pages.reader:
                await self._learn(controller)
            await controller.run(self)
            self._pages.check()
        finally:
            list_lacks(self._reporter.harvest, self._pages.failures, **self._wanted)
        if self._job.details and not self._stored.has_links():
            if self._job.recipe.details.are_all:
                raise Mismatch(NO_LINK)
            self._reporter.run.notifier(self._search.url)(NO_PAGES)

    def _lacking(self) -> Iterator[Record]:
        partial = {record.id: record for record in self._stored.partly_saved()} if self._saver else {}
        for record in self._search.lacking(**self._wanted):
            if (record.url or self._saver) and record.id not in partial:
                yield record
        yield from partial.values()

    async def _learn(self, controller: CrawlController) -> None:
        """Pages that their scripts fill, wholly or in part, are learned from again in the browser."""
        if not (records := list(islice((record for record in self._lacking() if record.url), SAMPLES))):
            return
        self._samples = {record.id: await controller.answer(self, self._open(record)) for record in records}
        pages = [(record, page) for record in records if (page := self._samples[record.id].page)]
        may_render = self._job.browser != "never" and not self._pages.is_in_browser
        is_active = may_render and any(_ACTIVE.search(page.body) for _, page in pages)
        adds_values = self._pages.learn(pages)
        if is_active and (not adds_values or await self._are_drawn(controller, pages)):
            self._pages.is_in_browser = True
            await self._learn(controller)

    async def _are_drawn(self, controller: CrawlController, pages: list[tuple[Record, Page]]) -> bool:
        sent, drawn = [], []
        for record, page in pages[:DRAWN_SAMPLES] if self._fetcher.has_browser else ():
            if (before := self._pages.parsed(page)) and page.status < 400:
                answer = await controller.answer(self, self._fetcher.open(record.url or ""))
                if after := self._pages.parsed(answer.page):
                    sent.append((record, before))
                    drawn.append((record, after))
        return draws_more(sent, drawn)

    def next(self, under_way: Sequence[Record]) -> Record | None:
        width = 1 if self._fetcher.serial or self._pages.is_in_browser else self._job.politeness.concurrency
        return next(self._records, None) if len(under_way) < width else None

    async def fetch(self, record: Record) -> Page | None:
        if (sample := self._samples.pop(record.id, None)) and sample.error:
            raise sample.error
        return sample.page if sample else await self._open(record)

    async def _open(self, record: Record) -> Page | None:
        if not (record.url and self._wanted["details"]):
            return None
        return await self._own_pages.whole(await self._own_pages.get(record.url))

    def log_entry(self, record: Record, answer: Answer) -> tuple[str, dict[str, Any]] | None:
        return ("detail", {"site": self._search.url, "url": record.url}) if answer.page else None

    async def take(self, record: Record, answer: Answer) -> None:
        pages, page = self._pages, answer.page
        document, pages.last_kind = pages.parsed(page), ""
        fields = pages.read(record, page, document) if page else None if record.url else {}
        files = None
        if answer.error:
            pages.failures[answer.cause.replace(record.url or "", "its page")] += 1
        elif self._saver and (fields is not None or not page):
            links = attachments(record, document, pages.reader.site_files if pages.reader else ())
            if page and not document and record.url and all(link.url != record.url for link in links):
                links.insert(0, Attachment(record.url))  # its own page is a file
            is_second = links and self._search.has_earlier_namesake(record.id)
            files, cause = await self._saver.save_all(
                links, f"{record.id}-{self._search.id}" if is_second else record.id
            )
            pages.failures.update([cause] * bool(cause))
        pages.store(record, fields, files)
        if page and fields is not None:
            self._stored.note_reading(record.id, page.condition)
        self._go_on(record)
        if fields is not None or files is not None:
            await self._reporter.run.watcher.after_own_page(self._reporter.run.store, self._search, record.id)

    def _go_on(self, record: Record) -> None:
        pages = self._pages
        self._sign_ins = self._sign_ins + 1 if pages.last_kind == SIGN_IN else 0
        if pages.last_kind == CHALLENGE or self._sign_ins == MOST_SIGN_INS:
            raise Challenged(f"{record.url} shows {pages.last_kind}", Request(record.url or ""))
        self._left -= 1
        self._reporter.show(record.url or record.id, self._left)
