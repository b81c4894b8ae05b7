"""Takes a discovery's pages, live or replayed, through the explorer into the store."""

from collections.abc import Iterable, Sequence
from typing import Any
from warnings import catch_warnings

from ...forms.analysis.acts import address_acts
from ...forms.linking.anchors import Anchor
from ...forms.linking.outline import Outline, outline_of
from ...forms.linking.sitemaps import read_sitemap
from ...forms.linking.visits import Strategy
from ...forms.model import Page, Verdict
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.response import analyze_response
from ...lvs.relevance import Topic
from ..controller import Answer
from ..frontier.bounds import Bounds
from ..frontier.canonical import canonical, host_of
from ..frontier.url_list import UrlList, Waiting
from ..runs.progress import Progress
from ..runs.run import Run
from ..store.web import Sighting, VisitStatus, WebStore
from .explorer import Explorer

WALL = "it asks for a person"
_MOST_LINKS_ON_A_WALL = 4


class LinkHarvest:
    def __init__(
        self, run: Run, starts: Sequence[str], asked: dict[str, Any], topic: Topic, strategy: Strategy
    ) -> None:
        self._run, self.web = run, WebStore(run.store)
        self.bounds = Bounds(starts, asked["within"], asked["include"], asked["exclude"])
        self._asked, self._starts, self._typed = asked, starts, set(map(canonical, starts))
        self._seeds = [url for url in getattr(strategy, "seeds", ()) if not self.bounds.objection(url)]
        urls = UrlList(asked["max_depth"], self.web.addresses)
        self.explorer = Explorer(topic, strategy, self.bounds, urls)
        self.explorer.know_starts([*starts, *self._seeds])
        self._recalled: dict[str | None, int] = {}  # the last visit that the explorer knows, of a host or of all
        self._fingerprinted = 0  # the same for the fingerprints of other processes' pages
        self.pages = self.relevant = 0  # that this process knows

    def begin(self, more_starts: Iterable[str] = ()) -> None:
        """Once for each run."""
        with self.web.transaction():
            self.web.begin(self._asked)
            self.web.forget_failures()
            self.explorer.start_from([*self._starts, *self._seeds, *more_starts])

    def recall(self, host: str | None = None) -> None:
        """Learns from the pages of one host, or of all, that an earlier run or another process has read."""
        with self.web.reading():
            for number, sighting in self.web.sightings(host, self._recalled.setdefault(host, 0)):
                self.explorer.recall(sighting)
                self._count(sighting)
                self._recalled[host] = number
            self.explorer.urls.open(host)

    def _count(self, sighting: Sighting) -> None:
        self.pages += sighting.status in (VisitStatus.READ, VisitStatus.DUPLICATE)
        self.relevant += sighting.visit.relevant

    def is_typed(self, waiting: Waiting) -> bool:
        return waiting.url in self._typed

    def take(self, waiting: Waiting, answer: Answer) -> str:
        """Gives the reason why the page is of no use, if it is of none."""
        page, at = answer.page, answer.at
        if not page:
            self._store(waiting, Outline(), waiting.url, status_of(answer), at, answer.cause)
            return answer.cause
        if page.status >= 400:
            may_pass = page.status >= 500 or page.status == 429
            return self._refuse(waiting, f"it answers {page.status}", at, may_pass)
        if sitemap := read_sitemap(page):
            return self._take_sitemap(waiting, page, *sitemap, at)
        if page.content_type and "html" not in page.content_type.lower():
            return self._refuse(waiting, f"it is {page.content_type.partition(';')[0]}, not a web page", at)
        try:
            document = parse(page)
        except UnreadablePage as error:
            return self._refuse(waiting, str(error), at)
        outline = outline_of(document, page.hints.get("robots", ""))
        if is_wall(document, outline):
            return self._refuse(waiting, WALL, at, may_pass=True)
        self._store(waiting, outline, page.url, VisitStatus.READ, at, document=document)
        if page.condition:
            self.web.note_condition(waiting.url, dict(page.condition))
        return ""

    def _refuse(self, waiting: Waiting, cause: str, at: str, may_pass: bool = False) -> str:
        status = VisitStatus.FAILED if may_pass or self.is_typed(waiting) else VisitStatus.UNUSABLE
        self._store(waiting, Outline(), waiting.url, status, at, cause)
        return cause

    def _take_sitemap(self, waiting: Waiting, page: Page, urls: list[str], is_index: bool, at: str) -> str:
        if is_index:
            with self.web.transaction():
                self.explorer.start_from(url for url in urls if not self.bounds.objection(url, is_sitemap=True))
        anchors = [] if is_index else [Anchor(url) for url in urls if not address_acts(url)]
        self._store(waiting, Outline(anchors=anchors), page.url, VisitStatus.SITEMAP, at)
        return ""

    def _store(
        self,
        waiting: Waiting,
        outline: Outline,
        landed: str,
        status: VisitStatus,
        at: str,
        cause: str = "",
        document: Document | None = None,
    ) -> None:
        self._learn_fingerprints()
        sighting = (judgement := self.explorer.judge(waiting, outline, landed, status)).sighting
        forms = [(form, self.explorer.topic.score(form.terms)) for form in outline.forms]
        text = main_text(document) if document and sighting.visit.relevant else None
        with self.web.transaction():
            self.explorer.enter(judgement)
            number = self.web.add(sighting, forms, cause, text, at)
        self._recalled |= {host: number for host in (None, host_of(waiting.url)) if host in self._recalled}
        self._count(sighting)
        doing = (
            f"{sighting.visit.score:.2f} {waiting.url}"
            if status is VisitStatus.READ
            else f"{waiting.url}: {cause or status}"
        )
        self._run.watcher.update(Progress(0, self._run.budget.requests, doing, pages=(self.pages, self.relevant)))

    def _learn_fingerprints(self) -> None:
        """A page may repeat one of a host that another process has."""
        if self._run.job.cluster.is_shared:
            for number, mark in self.web.fingerprints(self._fingerprinted):
                self.explorer.fingerprints.add(mark)
                self._fingerprinted = number


def status_of(answer: Answer) -> VisitStatus:
    """As far as the fetch alone tells."""
    return VisitStatus.READ if answer.page else VisitStatus.FAILED if answer.error else VisitStatus.TRAP


def is_wall(document: Document, outline: Outline) -> bool:
    if outline.forms or len(outline.anchors) > _MOST_LINKS_ON_A_WALL:
        return False
    return analyze_response(document).verdict is Verdict.BLOCKED


def main_text(document: Document) -> str:
    with catch_warnings(action="ignore"):  # its downloader, which is not used, warns as it loads
        from trafilatura import extract

    # Of a short page it would keep everything.
    return extract(document.root, fast=True, include_comments=False, prune_xpath="//nav | //footer") or ""
