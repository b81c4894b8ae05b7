"""What the pages so far have said of each address, and how the addresses like it have turned out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import sqrt
from typing import TypeVar

from ....forms.linking.visits import TRANSLATION, Link, Visit, address_words
from ....lvs.stems import stem_set, stems
from .scent import Scent, Trace, rarity

Item = TypeVar("Item")

MOST_KEPT = 6  # of each kind of thing that links say of one address
MOST_WORDS = 12
MOST_ALIKE = 200  # addresses of one family that are ranked again when one of them turns out to be worth this much:
HEARTENING = 0.2
NEWS = 1.2  # times its worth when they were last ranked: the more verdicts a family has, the less one more changes


@dataclass(slots=True, eq=False)
class Family:
    """The addresses that share a word, or a list on some page."""

    size: int = 0
    visited: int = 0
    worth: float = 0.0
    ranked_worth: float = 0.0
    on_topic: float = 0.0  # for a word: how much the relevant pages use it
    off_topic: float = 0.0
    members: list["Lead"] = field(default_factory=list)  # the first of them

    def count(self, worth: float) -> None:
        self.visited += 1
        self.worth += worth

    def add(self, lead: "Lead") -> None:
        self.size += 1
        if self.size <= MOST_ALIKE:
            self.members.append(lead)


@dataclass(slots=True, eq=False)
class Lead:
    url: str
    depth: int
    address: Trace
    worth: float | None = None  # how likely its page is on the topic, once that has been read
    texts: list[Trace] = field(default_factory=list)
    opening: Trace = frozenset()  # how its first anchor with any of them begins: the rest may name parts of the page
    scented: int = 0  # how many of its anchors hold any of the topic's words
    contexts: list[Trace] = field(default_factory=list)
    headings: list[Trace] = field(default_factory=list)
    listed_under: list[Trace] = field(default_factory=list)  # the titles of the pages that have it in a list
    above: list["Lead"] = field(default_factory=list)  # the entries that it is nested under
    beside: list["Lead"] = field(default_factory=list)  # those just before and after it in a list
    by_address: list[Family] = field(default_factory=list)
    words: list[Family] = field(default_factory=list)  # of its anchors
    by_list: list[Family] = field(default_factory=list)
    by_parent: list[Family] = field(default_factory=list)
    below: Family = field(default_factory=Family)  # the entries that are nested just under it
    citers: int = 0
    cited: float = 0.0  # the worth of the pages that link to it
    inflow: float = 0.0  # the same, where each page shares its worth among its links
    only_in_margins: bool = True
    is_translation: bool = False  # of a page that has some of the topic's words, and so is in the user's language


class Leads(dict[str, Lead]):
    def __init__(self, scent: Scent) -> None:
        self.scent = scent
        self.pages = Family()
        self._by_address: defaultdict[str, Family] = defaultdict(Family)
        self._words: defaultdict[str, Family] = defaultdict(Family)

    def meet(self, visit: Visit) -> None:
        new = [link for link in (Link(visit.url), *visit.links) if link.url not in self]
        for link in new:
            words = address_words(link.url)
            self[link.url] = lead = Lead(link.url, visit.depth + 1, self.scent.trace(words))
            lead.by_address = [self._by_address[token] for token in _address_tokens(words)]
            for family in lead.by_address:
                family.add(lead)
        self.scent.count(self.scent.trace(link.text) | self[link.url].address for link in new)

    def settle(self, visit: Visit, worth: float) -> Iterator[Lead]:
        """Records how a page turned out, and yields the addresses on which that bears."""
        lead = self[visit.url]
        lead.worth = worth
        for family in (*lead.by_address, *lead.words, *lead.by_list, *lead.by_parent):
            family.count(worth)
            if worth >= HEARTENING and family.worth >= NEWS * family.ranked_worth:
                family.ranked_worth = family.worth
                yield from family.members
        yield from lead.above
        self._read_links(visit, worth)
        self.pages.count(worth)
        for family, use in self._uses(visit):
            family.on_topic += worth * use
            family.off_topic += (1 - worth) * use
        yield from (self[link.url] for link in visit.links)

    def likeness(self, visit: Visit) -> float:
        """How much the page's words are those of the relevant pages so far, rather than of the others."""
        uses = [(family, use * rarity(family.size, len(self)) ** 2) for family, use in self._uses(visit)]
        return sum(use * self.contrast(family) for family, use in uses) / (1 + sum(use for _, use in uses))

    def contrast(self, word: Family) -> float:
        """How much more the relevant pages use a word than the others do."""
        return word.on_topic / (self.pages.worth + 1) - word.off_topic / (self.pages.visited - self.pages.worth + 1)

    def _uses(self, visit: Visit) -> Iterator[tuple[Family, float]]:
        """The words of anchors that the page uses, and how much, from 0 to 1."""
        for word, count in visit.terms.items():
            if family := self._words.get(word):
                yield family, count / (count + 4)

    def _read_links(self, visit: Visit, worth: float) -> None:
        title, lists = self.scent.trace(visit.title), defaultdict[int, Family](Family)
        entries: dict[int, Lead] = {}  # the latest at each level of nested lists
        for link in visit.links:
            lead, level = self[link.url], link.level
            self._read_words(link, lead)
            lead.depth = min(lead.depth, visit.depth + 1)
            lead.citers += 1
            lead.cited += worth
            lead.inflow += worth / sqrt(len(visit.links))
            lead.only_in_margins &= link.in_margin
            lead.is_translation |= link.place == TRANSLATION and visit.score > 0
            _join(lead, lead.by_list, lists[link.block], MOST_KEPT)
            entries = {at: entry for at, entry in entries.items() if at < level}
            if level:
                _keep(lead.listed_under, [title] if title else [])
                _keep(lead.above, outer := [*entries.values()][::-1])
                for parent in outer[:1]:
                    _join(lead, lead.by_parent, parent.below, MOST_KEPT)
                entries[level] = lead
        for first, second in pairwise(visit.links):
            if first.place == second.place and not first.in_margin:
                _keep(self[first.url].beside, [self[second.url]])
                _keep(self[second.url].beside, [self[first.url]])

    def _read_words(self, link: Link, lead: Lead) -> None:
        if lead.worth is not None:
            return
        around, _, heading = link.context.partition("\n")
        for traces, text in ((lead.texts, link.text), (lead.contexts, around), (lead.headings, heading)):
            if trace := self.scent.trace(text):
                _keep(traces, [trace])
        if trace := self.scent.trace(link.text):
            lead.scented += 1
            lead.opening = lead.opening or self.scent.trace(link.text[:40])
        for word in stems(link.text[:60]) if len(lead.words) < MOST_WORDS else ():
            if len(word) > 1 and not word.isdigit():
                _join(lead, lead.words, self._words[word], MOST_WORDS)


def _keep(kept: list[Item], items: Sequence[Item]) -> None:
    kept += [item for item in items if item not in kept][: MOST_KEPT - len(kept)]


def _join(lead: Lead, families: list[Family], family: Family, most: int) -> None:
    if family not in families and len(families) < most:
        families.append(family)
        family.add(lead)
        if lead.worth is not None:
            family.count(lead.worth)


def _address_tokens(words: str) -> list[str]:
    """Its words, and how its last part begins, since the pages of one section are often numbered or named alike."""
    last = re.sub(r"/(index)?$", "", words).rpartition("/")[2]
    return [*sorted(stem_set(words))[:MOST_WORDS], *(f"{last[:size]}*" for size in (4, 6, 9) if len(last) >= size)]
