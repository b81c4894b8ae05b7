"""The deciding half of a discovery: scores each page, keeps its links within bounds, and has them ranked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from ...forms.linking.fingerprints import Fingerprints
from ...forms.linking.outline import Outline
from ...lvs.relevance import Terms, Topic
from ..frontier.bounds import Bounds
from ..frontier.canonical import canonical
from ..frontier.traps import LONGEST_URL, Traps
from ..frontier.url_list import UrlList, Waiting
from ..frontier.visits import Link, Strategy, Visit
from ..store.web import Fate, Sighting

FIRST = 1e300  # the priority of a starting address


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

    def take(self, waiting: Waiting, outline: Outline, landed: str, fate: Fate = Fate.READ) -> Sighting:
        """`landed` is the address after redirects."""
        self.urls.close(waiting.url)
        is_repeat = fate is Fate.READ and not self._is_new_place(waiting, landed)
        if is_repeat or (outline.fingerprint is not None and not self.fingerprints.add(outline.fingerprint)):
            fate = Fate.DUPLICATE
        has_news = self._observe(outline.terms, fate)
        score = self.topic.score(outline.terms) if fate is Fate.READ else 0.0
        links, spellings, barred = self._links(outline, {waiting.url, canonical(landed)})
        visit = Visit(waiting.url, waiting.depth, score, links, outline.title, outline.terms)
        self.urls.add(spellings, 0 if fate is Fate.SITEMAP else waiting.depth + 1)
        ranks = self._ranks(visit, fate, has_news)
        self.urls.rank({url: float(priority) for url, priority in ranks.items() if url not in self._starts})
        return Sighting(visit, fate, landed, None if is_repeat else outline.fingerprint, barred)

    def recall(self, sighting: Sighting) -> None:
        """Learns again from a page of an earlier run. The URL list has what came of it already."""
        if sighting.fingerprint is not None:
            self.fingerprints.add(sighting.fingerprint)
        self._ranks(sighting.visit, sighting.fate, self._observe(sighting.visit.terms, sighting.fate))

    def _is_new_place(self, waiting: Waiting, landed: str) -> bool:
        if (url := canonical(landed)) in (None, waiting.url) or len(str(url)) > LONGEST_URL:
            return True
        self.urls.add([landed], waiting.depth)
        return self.urls.close(str(url))

    def _observe(self, terms: Terms, fate: Fate) -> bool:
        """Whether the page has a word that no earlier one had."""
        if fate is not Fate.READ:
            return False
        has_news = any(term.isalpha() and term not in self.topic.seen.frequency for term in terms)
        self.topic.seen.add(terms)
        return has_news

    def _ranks(self, visit: Visit, fate: Fate, has_news: bool) -> Mapping[str, float]:
        if fate in (Fate.READ, Fate.DUPLICATE):
            self.traps.note(visit.url, not (visit.relevant or has_news))
        return {} if fate in (Fate.FAILED, Fate.TRAP) else self._strategy.rank(visit)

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
