"""The turn of the pages that `discover` found: reads them again, and follows the links that they have gained."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from ...forms.extraction.wrapper import Wrapper
from ...forms.linking.outline import Outline, outline_of
from ...forms.linking.visits import Visit
from ...forms.model import Page, Request
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.refreshing.changes import changed_columns, is_stand_in
from ...forms.refreshing.policies import Subject
from ...forms.refreshing.removals import Result, is_mass_loss
from ...lvs.relevance import RELEVANT, Topic
from ..base.accounts import LINKS, charged_to
from ..base.clock import now, unix_time
from ..base.errors import Blocked, FetchFailed, FormdiverError
from ..controller import Answer, CrawlController, Source
from ..discovery.harvest import LinkHarvest, is_wall, main_text
from ..fetch.client import Client
from ..frontier.canonical import canonical, host_of
from ..frontier.url_list import Waiting
from ..runs.progress import Progress
from ..runs.run import Run
from ..store.page_versions import PageVersions, StoredPage
from ..store.revisits import DUE, Refresh, Revisit, Turns
from ..store.web import WebStore
from .conditional import NOT_MODIFIED
from .schedule import Schedule

GONE = Result.PARTIAL  # it answers 404 or 410, which counts once the rest of its host has answered


class _NoRanking:
    def rank(self, visit: Visit) -> Mapping[str, float]:
        """The refresh follows new links itself, and leaves the discovery's queue as it is."""
        return {}


def _subjects(pages: PageVersions) -> Iterator[Subject]:
    for url, score, depth, at in pages.read():
        folder = url.partition("?")[0].rstrip("/").rpartition("/")[0]
        yield Subject(url, 1, folder, round(score + 1 / (1 + depth), 3), unix_time(at))


class PagesTurn:
    """What is due, and what came of it, is in the store, so that each host's pages can go to another process."""

    def __init__(self, run: Run, refresh: Refresh) -> None:
        self._run, self._refresh, self._number, self._turns = run, refresh, refresh.number, Turns(run.store, None)
        with run.store.reading():
            self._asked = WebStore(run.store).asked() or {}
        self._waiting: defaultdict[str, dict[str, None]] = defaultdict(dict)  # by host
        self._heard = 0  # the last entry of the store that is taken into account there

    @cached_property
    def _harvest(self) -> LinkHarvest:
        with self._run.store.reading():
            starts = PageVersions(self._run.store.database).starts()
        topic = Topic(self._asked["terms"], self._asked["relevance"], words=self._asked["topic"])
        harvest = LinkHarvest(self._run, starts, self._asked, topic, _NoRanking())
        harvest.recall()
        return harvest

    @contextmanager
    def _pages(self) -> Iterator[PageVersions]:
        with self._run.store.transaction() as self._connection:
            self._run.store.database.exclude_writers()
            yield PageVersions(self._run.store.database, self._number)

    def choose(self, everything: bool) -> Schedule:
        """Begins the turn, if anything is due."""
        schedule, budget = Schedule(self._turns, self._refresh), self._run.budget
        if not schedule.begun:
            with self._pages() as pages:
                schedule.know(_subjects(pages))
        if schedule.rows and schedule.has_work(budget, everything):
            due = [*(schedule.begun.due if schedule.begun else ()), *schedule.due(budget, everything)]
            self._harvest.begin()
            self._turns.begin(self._number, schedule.rows, list(dict.fromkeys(due)))
        return schedule

    def hosts(self) -> list[str]:
        self._waiting, self._heard = defaultdict(dict), 0
        for url in self._turns.open_due(self._number):
            self._waiting[host_of(url)][url] = None
        if self._waiting:
            self._catch_up()
        return [host for host, urls in self._waiting.items() if urls]

    def _catch_up(self) -> None:
        for number, url, result in self._turns.noted(self._number, self._heard):
            self._heard = number
            if result == DUE:
                self._waiting[host_of(url)][url] = None
            else:
                self._waiting[host_of(url)].pop(url, None)

    def _unvisited(self, host: str) -> list[str]:
        self._catch_up()
        return list(self._waiting[host])

    def unvisited_of(self, host: str) -> Iterator[StoredPage]:
        if not self._waiting.get(host):  # another process has handed out the task
            self.hosts()
        while urls := self._unvisited(host):  # new links are added meanwhile
            for url in urls:
                with self._run.store.reading():
                    stored = PageVersions(self._run.store.database).page(url)
                yield stored

    def take(self, stored: StoredPage, page: Page | None) -> None:
        harvest, budget = self._harvest, self._run.budget
        if page and stored.score is None:
            self._take_new(stored, page)
        else:
            read = _read(page) if page and page.status != NOT_MODIFIED else None
            with self._pages() as pages:
                self._note(stored.url, *self._take_again(pages, stored, page, read))
        budget.save()
        self._run.watcher.update(Progress(0, budget.requests, stored.url, pages=(harvest.pages, harvest.relevant)))

    def _note(self, url: str, result: Result, has_changed: bool) -> None:
        self._turns.add(self._connection, [Revisit(self._number, url, now(), result, has_changed)])

    def _take_new(self, stored: StoredPage, page: Page) -> None:
        """The links of a new page are followed only if it is on the topic."""
        read = _read(page)
        with self._pages() as pages:
            links = self._new_links(pages, stored, read[1]) if read else {}
        cause = self._harvest.take(Waiting(stored.url, stored.spelling, stored.depth), Answer(page, now()))
        with self._pages() as pages:
            if (pages.page(stored.url).score or 0) >= RELEVANT:
                self._follow(stored, links)
            self._note(stored.url, Result.FAILED if cause else Result.WHOLE, False)

    def _take_again(
        self, pages: PageVersions, stored: StoredPage, page: Page | None, read: tuple[Document, Outline] | None
    ) -> tuple[Result, bool]:
        if page and page.status in (NOT_MODIFIED, 404, 410):
            return (Result.WHOLE, False) if page.status == NOT_MODIFIED else (GONE, True)
        if not page or not read or is_stand_in(stored.terms, read[1].terms):
            return Result.FAILED, False
        document, outline = read
        self._follow(stored, self._new_links(pages, stored, outline))
        # A score drifts with the collection, so only new words bring a page onto the topic, and none off it.
        was_relevant, has_new_words = (score := stored.score or 0) >= RELEVANT, outline.terms != stored.terms
        if has_new_words and not was_relevant:
            score = self._harvest.explorer.topic.score(outline.terms)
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
        return {url: links[url] for url in pages.unknown(links) if not self._harvest.bounds.objection(url)}

    def _follow(self, source: StoredPage, links: dict[str, str]) -> None:
        if links:
            self._harvest.explorer.urls.add(links.values(), source.depth + 1)
            self._turns.add(self._connection, (Revisit(self._number, url, now(), DUE, False) for url in links))

    def conclude(self) -> None:
        schedule, noted = Schedule(self._turns, self._refresh), self._turns.noted(self._number)
        if not schedule.begun or schedule.has_ended:
            return
        results = {url: result for _, url, result in noted if result != DUE}
        due = list(dict.fromkeys([*schedule.begun.due, *(url for _, url, _ in noted)]))
        old = {row[0] for row in schedule.rows}
        hosts: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for url in old & results.keys():
            hosts[host_of(url)][results[url]].append(url)
        with self._pages() as pages:
            for host in hosts.values():
                for url in () if is_mass_loss(len(host[GONE]), len(host[Result.WHOLE])) else host[GONE]:
                    pages.remove(url)
            relevant = [url for url, score, _, _ in pages.read() if score >= RELEVANT]
            for url in relevant:
                if url in results and url not in old:
                    pages.note_added(url)
            not_seen = sum(results.get(url, Result.WHOLE) != Result.WHOLE for url in relevant)
            schedule.know(_subjects(pages))
            facts = {"subjects": schedule.rows, "due": due, "not_seen": not_seen}
            self._turns.amend(self._connection, self._number, coverage={}, **facts)
        if len(results) > 1 and Result.WHOLE not in results.values():
            raise FormdiverError(f"none of the pages could be read, starting with {next(iter(results))}; they are kept")


class PageRevisits(Source[StoredPage]):
    """Those of one host. One that blocks us is asked nothing more, and the rest of its pages count as failed."""

    def __init__(self, turn: PagesTurn, client: Client, host: str) -> None:
        self._turn, self._client, self._waiting = turn, client, turn.unvisited_of(host)
        self._block: Exception | None = None

    async def revisit(self) -> None:
        with charged_to(LINKS):
            await CrawlController(self._client).run(self)
        if self._block:
            raise self._block

    def next(self, under_way: Sequence[StoredPage]) -> StoredPage | None:
        return None if under_way else next(self._waiting, None)

    async def fetch(self, stored: StoredPage) -> Page | None:
        request = Request(stored.spelling, headers=tuple(stored.condition.items()))
        return None if self._block else await self._client.send(request)

    def survives(self, error: Exception) -> bool:
        return isinstance(error, FetchFailed | Blocked)

    async def take(self, stored: StoredPage, answer: Answer) -> None:
        self._block = self._block or answer.block
        self._turn.take(stored, answer.page)


def _read(page: Page) -> tuple[Document, Outline] | None:
    if page.status >= 400 or "html" not in (page.content_type.lower() or "html"):
        return None
    try:
        document = parse(page)
    except UnreadablePage:
        return None
    outline = outline_of(document, page.hints.get("robots", ""))
    return None if is_wall(document, outline) else (document, outline)
