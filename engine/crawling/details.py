"""`--details` and `--attachments`: each record's own page, and its files, once the lists have been read."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from ...forms.extraction.details import DetailReader, attachments
from ...forms.messages import Page, Request
from ...forms.outcome import Record, Verdict
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.response import analyze_response
from ..errors import Challenged, FetchFailed
from ..fetch.robots import Disallowed
from ..runs.reporter import Reporter
from .attachments import save_all
from .harvest import Harvest

if TYPE_CHECKING:
    from ..fetch.adaptive import AdaptiveFetcher
    from ..fetch.client import Client

SAMPLES = 10  # pages that are compared to find the fields

Answer = tuple[Record, Page | str]  # a record's page, or why there is none


class DetailPages:
    """Reads records' pages, live or replayed, and counts those that could not be used."""

    def __init__(self, harvest: Harvest, encoding: str | None) -> None:
        self._search, self._encoding = harvest.search, encoding
        saved = harvest.search.learned.get("details")
        self.reader = DetailReader.from_data(saved) if saved else None
        self.failures: Counter[str] = Counter()
        self._by_url: defaultdict[str | None, list[Record]] | None = None
        self._waiting: list[Answer] = []

    def learn(self, answers: Iterable[Answer]) -> DetailReader:
        self.reader = reader = DetailReader()
        good = ((record, page) for record, page in answers if isinstance(page, Page) and page.status < 400)
        reader.learn([(record, document) for record, page in good if (document := self.parsed(page))])
        return reader

    def parsed(self, page: Page | str) -> Document | None:
        try:
            return parse(page, self._encoding) if isinstance(page, Page) else None
        except UnreadablePage:
            return None

    def read(self, record: Record, page: Page | str, document: Document | None) -> dict[str, str] | None:
        assert self.reader
        if isinstance(page, str) or document is None:
            self.failures[page.replace(record.url or "", "its page") if isinstance(page, str) else "unreadable"] += 1
            return None
        if page.status < 400 and (fields := self.reader.read(record, document)) is not None:
            return fields
        response = analyze_response(document, page.status, (), (), 0, frozenset())
        if response.verdict is Verdict.BLOCKED and page.status != 403:
            raise Challenged(response.message or page.url)
        self.failures[f"its page answers {page.status}" if page.status >= 400 else "its link shows something else"] += 1
        return None

    def store(self, record: Record, fields: dict[str, str] | None, files: list[dict[str, Any]] | None = None) -> None:
        learned = self._search.learned | ({"details": self.reader.to_data()} if self.reader and fields else {})
        self._search.enrich(record.id, fields, files, learned)

    def replay(self, url: str, page: Page) -> None:
        if self._by_url is None or url not in self._by_url:
            self._by_url = defaultdict(list)
            for record in self._search.lacking(details=True, files=False):
                self._by_url[record.url].append(record)
        self._waiting += [(record, page) for record in self._by_url[url]]
        if self.reader or len(self._waiting) >= SAMPLES:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if not self.reader and waiting:
            self.learn(waiting)
        for record, page in waiting:
            self.store(record, self.read(record, page, self.parsed(page)))


async def read_details(reporter: Reporter, fetcher: AdaptiveFetcher) -> None:
    harvest, client, job = reporter.harvest, fetcher.client, reporter.harvest.job
    pages = DetailPages(harvest, job.recipe.encoding)

    def lacking() -> Iterator[Record]:
        found = harvest.search.lacking(details=job.details, files=bool(job.attachments))
        return (record for record in found if record.url or job.attachments)

    async def over_http(url: str) -> Page:
        return await client.send(Request(url))

    left = sum(1 for _ in lacking())
    records, width = lacking(), 1 if fetcher.serial else job.manners.concurrency
    get: Callable[[str], Awaitable[Page]] = over_http
    try:
        samples = [] if pages.reader or not job.details else list(islice(records, SAMPLES))
        answers = [await _answer(get, record) for record in samples]
        is_scripted = any(isinstance(page, Page) and b"<script" in page.body for _, page in answers)
        if answers and not pages.learn(answers).columns() and is_scripted and job.browser != "never":
            get, width = fetcher.open, 1
            pages.learn(answers := [await _answer(get, record) for record in samples])
        while answers or (batch := list(islice(records, width))):
            answers = answers or await _answers(get if job.details else None, batch)
            for record, page in answers:
                await _take(harvest, client, pages, record, page)
                reporter.show(record.url or record.id, left := left - 1)
            answers = []
    finally:
        _list_gaps(harvest, pages.failures, sum(1 for _ in lacking()))
    if job.details and not pages.reader and not harvest.search.learned.get("details"):
        reporter.run.notifier(harvest.search.url)(
            "the records link to no pages of their own, so --details adds nothing"
        )


async def _answers(get: Callable[[str], Awaitable[Page]] | None, records: list[Record]) -> list[Answer]:
    results = await asyncio.gather(*(_answer(get, record) for record in records), return_exceptions=True)
    answers = [result for result in results if not isinstance(result, BaseException)]
    if not answers:  # otherwise the stop is met again with the next batch, and these pages are not lost
        raise next(result for result in results if isinstance(result, BaseException))
    return answers


async def _answer(get: Callable[[str], Awaitable[Page]] | None, record: Record) -> Answer:
    try:
        return record, await get(record.url) if get and record.url else ""
    except (FetchFailed, Disallowed) as error:
        return record, str(error)


async def _take(harvest: Harvest, client: Client, pages: DetailPages, record: Record, page: Page | str) -> None:
    job, document = harvest.job, pages.parsed(page)
    if client.recorder and isinstance(page, Page):
        client.recorder.log("detail", {"site": harvest.search.url, "url": record.url}, page)
    fields = pages.read(record, page, document) if page else None if record.url else {}
    files = None
    if job.attachments and (fields is not None or not job.details):
        urls = attachments(record, document)
        is_second = urls and harvest.search.has_earlier_namesake(record.id)
        folder = f"{record.id}-{harvest.search.id}" if is_second else record.id
        files = await save_all(client, urls, job.attachments, folder, pages.failures)
    pages.store(record, fields, files)


def _list_gaps(harvest: Harvest, failures: Counter[str], lacking: int) -> None:
    unreached = [("the crawl stopped before it was read", lacking - failures.total())]
    for cause, count in chain(failures.most_common(10), unreached):
        if count > 0:
            gap = {"query": f"(the details or files of {count} records)", "cause": cause}
            harvest.gaps.append(gap | {"found": 0, "stated": count})
