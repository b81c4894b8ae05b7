"""Fits the weights by which the online strategy ranks addresses and judges pages.

python -m benchmarks.fitting.links --cache DIR [--root DIR] [--write]

What a crawl meets depends on its weights, so each round crawls with the last round's, and all rounds' examples are
kept (Ross, Gordon and Bagnell's DAgger). Only the "development" and "tuning" topics are used: benchmarks.discover
scores the others.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from zlib import crc32

from benchmarks.discover import follow, topic_of
from benchmarks.discover_sites import BASE, CASES, PLAN, Case, Site, serving
from benchmarks.fitting.regression import Example, fit, save, yes_or_no
from formdiver.engine.frontier.strategies.clues import link_clues, page_clues
from formdiver.engine.frontier.strategies.online import Online
from formdiver.forms.linking.outline import Outline
from formdiver.forms.linking.visits import Link, Visit
from formdiver.forms.weights import Features

SOURCE = "Written by `python -m benchmarks.fitting.links --write`, from the topics of the discovery benchmark."
LINK_PRIOR = {
    "any link": -5.5,
    "topic has examples": 0,
    "most anchors have the words": 1,
    "context has the words": 1,
    "beside the words": 0.5,
    "lone name: has all of it": 3,
    "lone name: has part of it": 2,
    "lone name: address has its words": 1,
    "lone name: under all of it": 5,
    "lone name: listed under all of it": 5,
    "lone name: like relevant ones": 3,
    "an anchor has any word": 0,
    "has all of the name": 1,
    "has part of the name": 1,
    "has the core": 1,
    "has an example": 1.5,
    "opens with an example": 1.5,
    "address has the words": 1.5,
    "address has the core": 1,
    "under the name or an example": 1,
    "listed under all of the name": 1,
    "has no words, but stands under some": 1,
    "under a relevant entry": 1,
    "over relevant entries": 2,
    "over mostly relevant entries": 2,
    "words of relevant pages": 1,
    "share of relevant citers": 1,
    "inflow": 1,
    "citers": -0.3,
    "address like relevant ones": 3,
    "address like irrelevant ones": -1,
    "list has relevant pages": 3,
    "list has irrelevant pages": -1,
    "only in margins": -0.5,
    "a translation": -6,
    "relevant pages so far": 0,
    "depth": -0.3,
}
PAGE_PRIOR = {
    "any page": -2,
    "topic has examples": 0,
    "lone name: promise": 0.6,
    "words of the links to it": 1,
    "under a relevant entry": 1,
    "links to relevant pages": 1,
    "its links have the words": 1,
    "title has all of the name": 2,
    "like the relevant pages": 1,
    "many links": -1.5,
    "lone name: score": 8,
    "score": 4,
    "the words are prominent": 1.5,
    "title has the core": 1,
    "title has an example": 1.5,
}
ROUNDS, STRENGTH = 2, 10.0
TOP, FURTHER, THINNING = 25, 150, 6  # of the waiting addresses, those that are examples: all, then one in so many


@dataclass
class Lessons:
    links: list[Example] = field(default_factory=list)
    pages: list[Example] = field(default_factory=list)


@dataclass(frozen=True)
class Exercise:
    site: str
    words: str
    read: Callable[[str], Outline | None]
    start: str
    wanted: frozenset[str]
    lists: frozenset[str]  # pages that mostly list wanted ones, and so are worth a visit too


class Apprentice(Online):
    """Notes what it sees, with the right answers."""

    def __init__(self, exercise: Exercise, weights: tuple[Features, Features], lessons: Lessons) -> None:
        super().__init__(topic_of(exercise.words))
        self.link_weights, self.page_weights = weights
        self._exercise, self._lessons, self._left = exercise, lessons, set(exercise.wanted)
        self._good = exercise.wanted | exercise.lists

    def worth(self, visit: Visit) -> float:
        if visit.depth and visit.terms:
            clues = page_clues(visit, self.leads, self.link_weights)
            importance = min(10, 200 / len(self._good))  # a large topic must not outweigh the others
            self._lessons.pages.append(yes_or_no(self._exercise.site, clues, visit.url in self._good, importance))
        return super().worth(visit)

    def rank(self, visit: Visit) -> dict[str, float]:
        ranks = super().rank(visit)
        self._left.discard(visit.url)
        if self._left and self.leads.pages.visited % max(2, len(self._good) // 6) == 0:
            self._lessons.links += self._waiting()
        return ranks

    def _waiting(self) -> Iterator[Example]:
        for at, url in enumerate(self.ranks.best(FURTHER)):
            is_thinned = at >= TOP and url not in self._good
            if not is_thinned or at % THINNING == 0:
                importance = THINNING if is_thinned else 3 if url in self._exercise.lists else 1
                clues = link_clues(self.leads[url], self.leads)
                yield yes_or_no(self._exercise.site, clues, url in self._good, importance)


def exercise_of(case: Case, site: Site) -> Exercise:
    def links(url: str) -> list[Link]:
        return [Link(one.url, place=one.place) for one in (site.outline(url) or Outline()).anchors]

    def lists_wanted(url: str) -> bool:
        listed = [link.url in wanted for link in links(url) if link.level]
        return sum(listed) >= max(3, 0.4 * len(listed))

    wanted = frozenset(site.pages_of(case))
    cited = Counter(link.url for url in sorted(wanted) for link in links(url) if link.url not in wanted)
    lists = frozenset(url for url, count in cited.items() if count >= 3 and lists_wanted(url))
    return Exercise(case.site, case.words, site.outline, BASE + case.start, wanted, lists)


def with_opaque_addresses(exercise: Exercise) -> Exercise:
    """Manuals name their files well, and many sites only number them."""
    real: dict[str, str] = {}

    def opaque(url: str) -> str:
        real[hidden := f"{BASE}p/{crc32(url.encode())}/"] = url
        return hidden

    def read(url: str) -> Outline | None:
        outline = exercise.read(real[url])
        pages = (one for one in outline.anchors if one.url.startswith(BASE) and ".html" in one.url) if outline else ()
        return outline and replace(outline, anchors=[replace(one, url=opaque(one.url)) for one in pages])

    wanted, lists = (frozenset(map(opaque, urls)) for urls in (exercise.wanted, exercise.lists))
    return replace(exercise, read=read, start=opaque(exercise.start), wanted=wanted, lists=lists)


def without_examples(exercise: Exercise) -> Exercise:
    return replace(exercise, words=re.split("[:：]", exercise.words)[0])


def limits(prior: Features) -> dict[str, tuple[float, float]]:
    """A weight keeps half its prior: a sign that these tidy sites make idle may be all that another gives."""
    signed = {name: weight for name, weight in prior.items() if weight and not name.startswith("any ")}
    return {name: (weight / 2, math.inf) if weight > 0 else (-math.inf, weight / 2) for name, weight in signed.items()}


def share_found(exercise: Exercise, weights: tuple[Features, Features], lessons: Lessons) -> float:
    fetched = follow(exercise.read, exercise.start, Apprentice(exercise, weights, lessons), 2 * len(exercise.wanted))
    return len(exercise.wanted.intersection(fetched)) / len(exercise.wanted)


def fitted(worded: list[Exercise], titled: list[Exercise]) -> tuple[Features, Features]:
    weights: tuple[Features, Features] = LINK_PRIOR, PAGE_PRIOR
    lessons = Lessons()
    for turn in range(ROUNDS):
        groups = {
            "development": worded,
            "tuning": titled,
            "opaque addresses": list(map(with_opaque_addresses, worded[turn % 2 :: 2])),
            "no examples": list(map(without_examples, worded[turn % 2 :: 2])),
        }
        for name, exercises in groups.items():
            print(f"Round {turn + 1}, {name}: {fmean(share_found(one, weights, lessons) for one in exercises):.1%}")
        weights = (
            fit(lessons.links, LINK_PRIOR, STRENGTH, limits(LINK_PRIOR)),
            fit(lessons.pages, PAGE_PRIOR, STRENGTH, limits(PAGE_PRIOR)),
        )
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="keeps read pages")
    parser.add_argument("--root", type=Path, default=Path("/"), help="where the packages are unpacked")
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    asked = parser.parse_args()
    asked.cache.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        sites = {name: stack.enter_context(serving(name, asked.root, asked.cache)) for name in PLAN["sites"]}
        worded, titled = (
            [exercise_of(case, sites[case.site]) for case in CASES if case.set == name]
            for name in ("development", "tuning")
        )
        link_weights, page_weights = fitted(worded, titled)
    if asked.write:
        save(
            "link", link_weights, ("Log odds that an address leads to a page on the topic, or a list of them.", SOURCE)
        )
        save("page", page_weights, ("Log odds that a page is on the topic, or lists pages that are.", SOURCE))


if __name__ == "__main__":
    main()
