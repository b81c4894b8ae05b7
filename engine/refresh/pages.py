"""The turn of the pages that `discover` found: reads them again, and follows the links that they have gained."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ...forms.extraction.wrapper import Wrapper
from ...forms.linking.outline import Outline, outline_of
from ...forms.messages import Page, Request
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.refreshing.changes import changed_columns, is_stand_in
from ...forms.refreshing.policies import Subject
from ...forms.refreshing.removals import Result, is_mass_loss
from ...lvs.relevance import RELEVANT, Topic
from ..discovery.quest import Quest
from ..discovery.survey import Survey, is_wall, main_text
from ..errors import Blocked, FetchFailed, FormdiverError
from ..fetch.client import Client
from ..fetch.robots import Disallowed
from ..frontier.canonical import canonical, host_of
from ..frontier.url_list import Waiting
from ..frontier.visits import Visit
from ..progress import Progress
from ..run import Run
from ..store.page_versions import PageVersions, StoredPage
from ..store.revisits import Revisit
from ..store.store import now
from ..store.web import WebStore
from .conditional import NOT_MODIFIED
from .schedule import Schedule, seconds

GONE = Result.PARTIAL  # it answers 404 or 410, which counts once the rest of its host has answered


class _NoRanking:
    def rank(self, visit: Visit) -> Mapping[str, float]:
        """The refresh follows new links itself, and leaves the discovery's queue as it is."""
        return {}


async def refresh_pages(run: Run, schedule: Schedule, everything: bool) -> None:
    if not schedule.begun:
        with run.store.transaction() as connection:
            schedule.know(_subjects(PageVersions(connection)))
    if schedule.rows and schedule.has_work(run.budget, everything):
        earlier = schedule.begun.due if schedule.begun else []
        await _Turn(run, schedule, list(dict.fromkeys([*earlier, *schedule.due(run.budget, everything)]))).take()


def _subjects(pages: PageVersions) -> Iterator[Subject]:
    for url, score, depth, at in pages.read():
        folder = url.partition("?")[0].rstrip("/").rpartition("/")[0]
        yield Subject(url, 1, folder, round(score + 1 / (1 + depth), 3), seconds(at))


class _Turn:
    def __init__(self, run: Run, schedule: Schedule, due: list[str]) -> None:
        self._run, self._schedule, self._due, self._number = run, schedule, due, schedule.refresh.number
        self._results = {one.subject: one.result for one in schedule.turns.revisits() if one.refresh == self._number}
        self._old = {row[0] for row in schedule.rows}
        self._shut: dict[str, Blocked] = {}
        web = WebStore(run.store)
        with self._pages() as pages:
            self._asked, starts = web.asked() or {}, pages.starts()
        topic = Topic(self._asked["terms"], self._asked["relevance"])
        self._survey = Survey(run, Quest(self._asked, topic, _NoRanking(), False, None, False), starts)

    @contextmanager
    def _pages(self) -> Iterator[PageVersions]:
        with self._run.store.transaction() as self._connection:
            yield PageVersions(self._connection, self._number)

    async def take(self) -> None:
        run, job = self._run, self._run.job
        self._schedule.turns.begin(self._number, self._schedule.rows, self._due)
        async with Client(job.urls, job.manners, job.access, run.budget) as client:
            for url in self._due:  # it grows with the new links
                if url not in self._results:
                    await self._visit(client, url)
                    run.store.update_run(run.budget.requests)
        self._conclude()
        if self._shut:
            raise next(iter(self._shut.values()))
        if len(self._results) > 1 and Result.WHOLE not in self._results.values():
            raise FormdiverError(f"none of the pages could be read, starting with {self._due[0]}; they are kept")

    async def _visit(self, client: Client, url: str) -> None:
        with self._pages() as pages:
            stored = pages.page(url)
        page = await self._fetch(client, stored)
        if page and stored.score is None:
            self._take_new(stored, page)
        else:
            with self._pages() as pages:
                self._note(url, *self._take_again(pages, stored, page))
        counts = self._survey.pages, self._survey.relevant
        self._run.watcher.update(Progress(0, self._run.budget.requests, url, pages=counts))

    async def _fetch(self, client: Client, stored: StoredPage) -> Page | None:
        try:
            if host_of(stored.url) not in self._shut:
                return await client.send(Request(stored.spelling, headers=tuple(stored.condition.items())))
        except (FetchFailed, Disallowed):
            pass
        except Blocked as block:
            self._shut[host_of(stored.url)] = block
        return None

    def _note(self, url: str, result: Result, has_changed: bool) -> None:
        self._schedule.turns.add(self._connection, [Revisit(self._number, url, now(), result, has_changed)])
        self._results[url] = result

    def _take_new(self, stored: StoredPage, page: Page) -> None:
        """The links of a new page are followed only if it is on the topic."""
        read = _read(page)
        with self._pages() as pages:
            links = self._new_links(pages, stored, read[1]) if read else {}
        cause = self._survey.take(Waiting(stored.url, stored.spelling, stored.depth), page, now())
        with self._pages() as pages:
            if (pages.page(stored.url).score or 0) >= RELEVANT:
                self._follow(stored, links)
            self._note(stored.url, Result.FAILED if cause else Result.WHOLE, False)

    def _take_again(self, pages: PageVersions, stored: StoredPage, page: Page | None) -> tuple[Result, bool]:
        if page and page.status in (NOT_MODIFIED, 404, 410):
            return (Result.WHOLE, False) if page.status == NOT_MODIFIED else (GONE, True)
        if not page or not (read := _read(page)) or is_stand_in(stored.terms, read[1].terms):
            return Result.FAILED, False
        document, outline = read
        self._follow(stored, self._new_links(pages, stored, outline))
        # A score drifts with the collection, so only new words bring a page onto the topic, and none off it.
        was_relevant, has_new_words = (score := stored.score or 0) >= RELEVANT, outline.terms != stored.terms
        if has_new_words and not was_relevant:
            score = self._survey.explorer.topic.score(outline.terms)
        text = main_text(document) if score >= RELEVANT else ""
        old, new = {"title": stored.title, "text": stored.text}, {"title": outline.title, "text": text}
        is_change = score >= RELEVANT and bool(changed_columns(old, new, Wrapper()))
        if is_change:
            pages.close_version(stored.url, "changed") if was_relevant else pages.note_added(stored.url)
        facts = score, outline.title, text, outline.terms, dict(page.condition)
        pages.renew(StoredPage(stored.url, stored.spelling, stored.depth, *facts), is_change)
        return Result.WHOLE, is_change or has_new_words

    def _new_links(self, pages: PageVersions, source: StoredPage, outline: Outline) -> dict[str, str]:
        """Their spellings, by address."""
        anchors = outline.anchors if source.depth < self._asked["max_depth"] else ()
        links = {url: one.url for one in anchors if (url := canonical(one.url))}
        return {url: links[url] for url in pages.unknown(links) if not self._survey.bounds.objection(url)}

    def _follow(self, source: StoredPage, links: dict[str, str]) -> None:
        if links:
            self._survey.explorer.urls.add(links.values(), source.depth + 1)
            self._due += links
            self._schedule.turns.amend(self._connection, self._number, due=self._due)

    def _conclude(self) -> None:
        hosts: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for url in self._old & self._results.keys():
            hosts[host_of(url)][self._results[url]].append(url)
        with self._pages() as pages:
            for host in hosts.values():
                for url in () if is_mass_loss(len(host[GONE]), len(host[Result.WHOLE])) else host[GONE]:
                    pages.remove(url)
            relevant = [url for url, score, _, _ in pages.read() if score >= RELEVANT]
            for url in relevant:
                if url in self._results and url not in self._old:
                    pages.note_added(url)
            not_seen = sum(self._results.get(url, Result.WHOLE) != Result.WHOLE for url in relevant)
            self._schedule.know(_subjects(pages))
            facts = {"subjects": self._schedule.rows, "not_seen": not_seen}
            self._schedule.turns.amend(self._connection, self._number, coverage={}, **facts)


def _read(page: Page) -> tuple[Document, Outline] | None:
    if page.status >= 400 or "html" not in (page.content_type.lower() or "html"):
        return None
    try:
        document = parse(page)
    except UnreadablePage:
        return None
    outline = outline_of(document, page.hints.get("robots", ""))
    return None if is_wall(document, outline) else (document, outline)
