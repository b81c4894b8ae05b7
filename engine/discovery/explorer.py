"""The deciding half of a discovery: scores each page, keeps its links within bounds, and has them ranked."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...forms.linking.fingerprints import Fingerprints
from ...forms.linking.outline import Outline
from ...forms.linking.visits import Link, Strategy, Visit
from ...lvs.relevance import Terms, Topic
from ..frontier.bounds import Bounds
from ..frontier.canonical import canonical
from ..frontier.traps import LONGEST_URL, Traps
from ..frontier.url_list import UrlList, Waiting
from ..store.web import Sighting, VisitStatus

FIRST = 1e300  # the priority of a starting address


class Appraisal(NamedTuple):
    sighting: Sighting
    moved_to: str | None  # the address after redirects, if that is another and a new one
    spellings: list[str]  # of the links
    ranks: dict[str, float]


class Explorer:
    def __init__(self, topic: Topic, strategy: Strategy, bounds: Bounds, urls: UrlList) -> None:
        self.topic, self.urls, self.traps = topic, urls, Traps()
        self._strategy, self._bounds = strategy, bounds
        self.fingerprints = Fingerprints()
        self._starts: set[str | None] = set()

    def know_starts(self, urls: Iterable[str]) -> None:
        """No strategy ranks them lower."""
        self._starts.update(map(canonical, urls))

    def start_from(self, urls: Iterable[str]) -> None:
        self.know_starts(listed := list(urls))
        self.urls.add(listed, 0, FIRST)

    def judge(
        self, waiting: Waiting, outline: Outline, landed: str, status: VisitStatus = VisitStatus.READ
    ) -> Appraisal:
        """`landed` is the address after redirects. Nothing is written, so no other process has to wait for this."""
        url = canonical(landed) if status is VisitStatus.READ else None
        moved_to = url if url and url != waiting.url and len(url) <= LONGEST_URL else None
        is_repeat = moved_to is not None and self.urls.is_closed(moved_to)
        if is_repeat or (outline.fingerprint is not None and not self.fingerprints.add(outline.fingerprint)):
            status = VisitStatus.DUPLICATE
        has_news = self._observe(outline.terms, status)
        score = self.topic.score(outline.terms) if status is VisitStatus.READ else 0.0
        links, spellings, barred = self._links(outline, {waiting.url, canonical(landed)})
        visit = Visit(waiting.url, waiting.depth, score, links, outline.title, outline.terms)
        ranks = {
            url: float(rank) for url, rank in self._ranks(visit, status, has_news).items() if url not in self._starts
        }
        sighting = Sighting(visit, status, landed, None if is_repeat else outline.fingerprint, barred)
        return Appraisal(sighting, None if is_repeat else moved_to, spellings, ranks)

    def enter(self, judgement: Appraisal) -> None:
        """Brings the URL list up to date."""
        (visit, status, landed, *_), moved_to, spellings, ranks = judgement
        self.urls.close(visit.url)
        if moved_to:
            self.urls.add([landed], visit.depth)
            self.urls.close(moved_to)
        self.urls.add(spellings, 0 if status is VisitStatus.SITEMAP else visit.depth + 1)
        self.urls.rank(ranks)

    def recall(self, sighting: Sighting) -> None:
        """Learns again from a page of an earlier run. The URL list has what came of it already."""
        if sighting.fingerprint is not None:
            self.fingerprints.add(sighting.fingerprint)
        self._ranks(sighting.visit, sighting.status, self._observe(sighting.visit.terms, sighting.status))

    def _observe(self, terms: Terms, status: VisitStatus) -> bool:
        """Whether the page has a word that no earlier one had."""
        if status is not VisitStatus.READ:
            return False
        has_news = any(term.isalpha() and term not in self.topic.seen.frequency for term in terms)
        self.topic.seen.add(terms)
        return has_news

    def _ranks(self, visit: Visit, status: VisitStatus, has_news: bool) -> Mapping[str, float]:
        if status in (VisitStatus.READ, VisitStatus.DUPLICATE):
            self.traps.note(visit.url, not (visit.relevant or has_news))
        return {} if status in (VisitStatus.FAILED, VisitStatus.TRAP) else self._strategy.rank(visit)

    def _links(self, outline: Outline, own: set[str | None]) -> tuple[list[Link], list[str], Counter[str]]:
        links: dict[str, Link] = {}
        spellings, barred = [], outline.barred.copy()
        for anchor in outline.anchors:
            if not (url := canonical(anchor.url)) or url in own or url in links:
                continue
            if cause := self._bounds.objection(url):
                barred[cause] += 1
                continue
            links[url] = Link(
                url, anchor.text, self.topic.match(anchor.text), anchor.context, anchor.place, anchor.block
            )
            spellings.append(anchor.url)
        return list(links.values()), spellings, barred
