"""What the online apprentice sees of a link, what it believes at first, and the verdict that it learns from."""

import re
from collections.abc import Container, Iterator

from ....forms.linking.visits import Link, Visit, address_words
from ....lvs.relevance import Topic

Clues = dict[str, float]

PRIOR: Clues = {
    "bias": -3.0,
    "text": 5.0,
    "address": 1.5,
    "context": 0.5,
    "above": 4.0,  # the entry that it is nested under
    "page": 1.0,
    "title": 2.0,
    "listed": 3.0,  # it stands in a list, on a page whose title names the topic
    "margin": -0.5,
    "depth": -0.3,
    "folder": 0.7,  # the front page of a part of the site: where to look while there is no scent
}
VOUCHED = 0.7  # a page that the site files under the topic need not repeat its words
_FOLDER = re.compile(r"/((index|default|contents|sitemap)(\.\w+)?)?$")


def clues_of(visit: Visit, topic: Topic, visited: Container[str]) -> Iterator[tuple[Link, Clues]]:
    title = _sharp(topic.match(visit.title))
    entries: dict[int, float] = {}  # the score of the latest link at each level of nested lists
    for link in visit.links:
        level = link.level
        entries = {outer: score for outer, score in entries.items() if outer < level}
        if link.url not in visited:
            clues = {
                "bias": 1.0,
                "text": _sharp(link.score),
                "address": _sharp(topic.match(address_words(link.url))),
                "context": _sharp(topic.match(link.context)),
                "above": max(entries.values(), default=0),
                "page": _sharp(visit.score),
                "title": title * (not link.in_margin),
                "listed": title * bool(level),
                "margin": link.in_margin,
                "depth": min(visit.depth, 4),
                "folder": bool(_FOLDER.search(link.url)),
                f"place {link.place}": 0.5,
            }
            yield link, {name: value for name, value in clues.items() if value}
        if level:
            entries[level] = _sharp(link.score)


def verdict(visit: Visit, clues: Clues) -> float:
    if not visit.terms:
        return 0.0
    vouched = VOUCHED * max(clues.get("listed", 0), clues.get("above", 0))
    return vouched + (1 - vouched) * visit.score**2


def _sharp(score: float) -> float:
    """Half of a topic's words are more often another topic than half of this one."""
    return min(1.0, score / 0.85) ** 3
