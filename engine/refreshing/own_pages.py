"""`refresh --details`: reads every record's own page again, so that a change shown only there is seen."""

from collections import Counter
from dataclasses import replace

from ...forms.model import Gap, Page, Record
from ...forms.refreshing.changes import changed_columns, gained_columns, has_changed, with_unread_tables
from ..base import accounts
from ..base.wording import OWN_PAGES, counted
from ..controller import Answer, CrawlController
from ..crawling.details import OwnPageVisits, read_details
from ..crawling.lacks import MOST_CAUSES
from ..crawling.reporter import Reporter
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..store.own_page_versions import OwnPageVersions
from ..store.versions import Fields
from .conditional import NOT_MODIFIED
from .writer import ChangeWriter

WITNESSES = 2  # records, after which a column counts as restless in the others of this refresh too


async def read_own_pages(reporter: Reporter, fetcher: AdaptiveFetcher, writer: ChangeWriter) -> None:
    """Those of the added and the changed records, and then with --details all the others."""
    if reporter.harvest.job.details:
        await read_details(reporter, fetcher)
    if reporter.run.job.details:
        with accounts.charged_to(accounts.OWN_PAGES):
            await OwnPageRevisits(reporter, fetcher, writer).visit()


class OwnPageRevisits(OwnPageVisits):
    """Of the records whose pages this refresh has not read. One that cannot be read keeps its values."""

    def __init__(self, reporter: Reporter, fetcher: AdaptiveFetcher, writer: ChangeWriter) -> None:
        super().__init__(reporter, fetcher)
        self._writer, self._versions = writer, OwnPageVersions(writer)
        self._records = self._versions.unrevisited()
        self._steady: set[str] = set()  # columns that read the same twice in a row
        self._witnesses: Counter[str] = Counter()  # by column: the records in which it was restless

    async def visit(self) -> None:
        if not self._pages.reader:
            return
        self._left = self._versions.count_unrevisited()
        try:
            await CrawlController(self._fetcher.client).run(self)
        finally:
            self._list_failures(self._pages.failures)
        wrapper, records = self._writer.wrapper, self._versions.count_read()
        revisions = with_unread_tables(self._versions.revisions(), records)
        gained = gained_columns([(old, new) for _, old, new in revisions], records)
        self._writer.retract([key for key, old, new in revisions if not has_changed(old, new, wrapper, gained)])

    def _list_failures(self, failures: Counter[str]) -> None:
        for cause, count in failures.most_common(MOST_CAUSES):
            query = f"{OWN_PAGES} {counted(count, 'record')})"
            self._reporter.harvest.gaps.append(Gap(query, f"{cause}, so the earlier values stand", 0, count))

    async def fetch(self, record: Record) -> Page | None:
        return await self._own_pages.whole(
            await self._own_pages.get(record.url or "", self._versions.condition(record.id))
        )

    async def take(self, record: Record, answer: Answer) -> None:
        self._pages.last_kind = ""
        if not (page := answer.page):
            self._pages.failures[answer.cause.replace(record.url or "", "its page")] += 1
        elif page.status == NOT_MODIFIED:
            self._stored.note_reading(record.id, self._versions.condition(record.id))
        elif (fields := self._read(record, page)) is not None:
            self._pages.store(replace(record, id=""), fields)  # of no record: it notes what the page has taught
            old = self._versions.details(record.id)
            # These keep their earlier values, so that a change which is mistaken for restlessness is seen next time.
            kept = {name: old[name] for name in await self._restless(record, old, fields) if name in old}
            fields |= kept
            is_change = bool(changed_columns(old, fields, self._writer.wrapper))
            self._versions.renew(record.id, fields, () if kept else page.condition, is_change=is_change)
        self._go_on(record)

    def _read(self, record: Record, page: Page) -> Fields | None:
        return self._pages.read(record, page, self._pages.parsed(page))

    async def _restless(self, record: Record, old: Fields, new: Fields) -> set[str]:
        """A count of visits, or a clock, has a third value when the page is asked for once more. A cache has not."""
        wrapper = self._writer.wrapper
        changed = set(changed_columns(old, new, wrapper))
        restless = {name for name in changed if self._witnesses[name] >= WITNESSES}
        if not (doubted := changed - restless - self._steady):
            return restless
        answer = await CrawlController(self._fetcher.client).answer(self, self._open(record))
        if answer.page and (again := self._read(record, answer.page)) is not None:
            self._steady |= (same := doubted.difference(changed_columns(new, again, wrapper)))
            self._witnesses.update(third := (doubted - same).intersection(changed_columns(old, again, wrapper)))
            restless |= third
        return restless
