"""What a link strategy is shown. docs/discover.md lists the attributes that a user's strategy may rely on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol
from urllib.parse import unquote

from ...lvs.relevance import RELEVANT, Terms, Topic

TRANSLATION = "margin translation"  # the place of a link to the same page in another language


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    text: str = ""
    score: float = 0.0  # how well the text names the topic
    context: str = ""
    place: str = ""
    block: int = 0  # the same for the links of one list or table

    @property
    def in_margin(self) -> bool:
        return self.place.startswith("margin")

    @property
    def level(self) -> int:
        """How many lists of the page's body it is nested in."""
        return int(first) if (first := self.place.partition(" ")[0]).isdigit() else 0


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    depth: int = 0
    score: float = 0.0  # 0 for a page that failed, or repeats another
    links: Sequence[Link] = ()  # each address once, visited or not
    title: str = ""
    terms: Terms = field(default_factory=dict)

    @property
    def relevant(self) -> bool:
        return self.score >= RELEVANT


class Strategy(Protocol):
    def rank(self, visit: Visit) -> Mapping[str, float]:
        """New priorities for any addresses met so far. The highest goes next, and one never ranked never goes."""


@dataclass(frozen=True)
class PastCrawl:
    topic: Topic
    visits: Sequence[Visit]


@lru_cache(maxsize=20_000)
def address_words(url: str) -> str:
    """What the address says past its host."""
    return unquote(url.split("/", 3)[3]).removesuffix(".html")
