"""Accounts for all that stands among a pattern's records on one page.

Each leftover is a record that the selector missed, a note on the record above it, or the site's own: a heading, a
pager, an advertisement. What is none of these is reported.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from lxml.html import HtmlElement

from ...html.text import text_of
from ...statements.totals import totals_in
from ...words import vocabulary
from ..markup.elements import is_chrome, own_words, step
from ..markup.leftovers import Leftover, leftovers
from ..markup.linked_data import SELECTOR
from ..markup.links import Resolver
from ..markup.runs import stem
from ..markup.selectors import fellows
from ..markup.sources import LINK, texts_of
from ..markup.values import labels_in
from ..regions.blocks import NOTE, Block, SourceRow, blocks_of, is_heading
from ..regions.evidence import Background
from ..texts.kinds import has_words, is_action, is_pager
from ..wrapper import Pattern
from .kin import Kin
from .rows import read_rows
from .sums import opens_as_no_record

QUOTED = 60  # characters of what could not be read


class Audit:
    """One pattern's reading of one page."""

    def __init__(
        self, root: HtmlElement, pattern: Pattern, shape: str, resolve: Resolver, background: Background
    ) -> None:
        self._root, self._pattern, self._shape = root, pattern, shape
        self._resolve, self._background = resolve, background
        self.blocks = [] if pattern.locator.selector == SELECTOR else blocks_of(root, pattern.locator)
        self.rows = read_rows(root, pattern, resolve, self.blocks)
        self.unread: list[HtmlElement] = []  # what has the marks of records, and gave none

    @cached_property
    def _kin(self) -> Kin:
        return Kin(self._pattern, self.rows, self._shape, self._resolve, self._background)

    def drop_lumps(self) -> None:
        if lumps := [row.elements[0] for row in self.rows if row.elements and is_lump(row, self._pattern)]:
            self.unread += lumps
            self._drop(lumps)

    def drop_page_links(self) -> None:
        """A pager may be a list with the markup of the records."""
        if len(self._pattern.usual) <= 2:
            return
        sparse = [row.elements[0] for row in self.rows if row.elements and len(row.sources) <= 2]
        holders = {holder for head in sparse if (holder := head.getparent()) is not None}
        pagers = {holder for holder in holders if is_pager(" ".join(map(text_of, holder.iterchildren("*"))))}
        if pagers:
            self._drop({head for head in sparse if head.getparent() in pagers})

    def drop_heading(self) -> None:
        """It may open the list. It has none of a record's values, and opens as an answer without matches does."""
        usual, first = set(self._pattern.usual), next(iter(self.rows), None)
        if first and first.elements and usual and usual.isdisjoint(first.sources):
            opening = next(iter(texts_of(first.sources).values()), "")
            if any(opening in texts for texts in self._background.pages[1:]):
                self._drop(first.elements[:1])

    def _drop(self, heads: Collection[HtmlElement]) -> None:
        self._read([block for block in self.blocks if block.elements and block.elements[0] not in heads])

    def drop_teasers(self) -> None:
        """A selector may meet a box that every page has instead of the list. Its rows hold little, and nothing new."""
        usual, shows = self._pattern.usual, self._background.shows
        are_sparse = all(2 * len(row.sources) < len(usual) for row in self.rows)
        if (
            self.rows
            and are_sparse
            and all(shows(text) for row in self.rows for text in texts_of(row.sources).values())
        ):
            self._read([])

    def take_leftovers(self, taken: Collection[HtmlElement]) -> None:
        """`taken` are the elements of every pattern's rows."""
        locator = self._pattern.locator
        if locator.divider or locator.selector == SELECTOR or not all(row.elements for row in self.rows):
            return
        if self.rows:
            left = leftovers([row.elements for row in self.rows], taken)
        else:
            left = [] if locator.headed else [Leftover(one, -1, False) for one in fellows(self._root, locator.selector)]
        lumps, missed = set(self.unread), self._swallowed()
        notes: dict[HtmlElement, list[HtmlElement]] = {}
        for item in left:
            if found := self._records_in(item):
                missed += found
            elif self._is_unread(item):
                self.unread.append(item.element)
            elif self._is_note(item):
                notes.setdefault(self._head_above(item, missed), []).append(item.element)
        if missed or notes:
            blocks = (block for block in blocks_of(self._root, locator, missed) if block.elements[0] not in lumps)
            self._read([replace(block, notes=notes.get(block.elements[0], ())) for block in blocks])

    def _read(self, blocks: list[Block]) -> None:
        self.blocks, self.rows = blocks, read_rows(self._root, self._pattern, self._resolve, blocks)

    def _records_in(self, item: Leftover) -> list[HtmlElement]:
        locator, element = self._pattern.locator, item.element
        if locator.headed or locator.opening:
            return []
        if locator.siblings:
            return [element] if self._is_like_a_head(element) else []
        return list(self._kin.within(element, is_between=item.is_between))

    def _swallowed(self) -> list[HtmlElement]:
        """Where records span siblings, one that the selector misses is taken for more of the record above."""
        locator = self._pattern.locator
        if not locator.siblings or locator.headed or locator.opening:
            return []
        return [element for row in self.rows for element in row.elements[1:] if self._is_like_a_head(element)]

    def _is_like_a_head(self, element: HtmlElement) -> bool:
        head = self.rows[0].elements[0] if self.rows else None
        if head is None or element.tag != head.tag or _tags(element) != _tags(head):
            return False
        if any(stem(source).partition(" ")[0] == step(element) for source in self._pattern.usual):
            return False
        return bool(self._kin.own_links(element)) or element.tag == "dt"

    def _is_unread(self, item: Leftover) -> bool:
        """Whether it has the marks of a record."""
        element = item.element
        if not self.rows or is_heading(element) or self._is_the_sites(element):
            return False
        head = self.rows[max(item.above, 0)].elements[0]
        is_fellow = element.tag == head.tag and element.getparent() is head.getparent()
        if is_fellow or item.is_between:
            read = {url for row in self.rows for source, url in row.sources.items() if source.endswith(LINK)}
            opening = next((link for link in element.iter("a") if text_of(link)), None)
            is_titled = opening is not None and text_of(element).startswith(text_of(opening))
            if is_titled and opening is not None and self._kin.own_links(opening) - read:
                return item.is_between or step(element) == step(head)
        is_marked = is_fellow and "." in step(head) and element.get("class") == head.get("class")
        return is_marked and item.is_between and element.find(".//a") is None

    def _is_note(self, item: Leftover) -> bool:
        element, locator = item.element, self._pattern.locator
        if item.above < 0 or locator.headed or locator.siblings or is_heading(element) or self._is_the_sites(element):
            return False
        head, text = self.rows[item.above].elements[0], text_of(element)
        if element.getparent() is not head.getparent():
            return False
        is_labelled = any(not found.start() for found in labels_in(text[:QUOTED]))
        if not item.is_between:  # anything may follow a list, so only what has followed other records counts
            places = (re.split(r" > | @|:\d", stem(source))[:2] for source in self._pattern.known)
            has_label = is_labelled and f"{re.split('[:：]', text)[0].strip()}:" in self._pattern.known
            return has_label or ([NOTE, step(element)] in places and ("." in step(element) or element.tag == "tr"))
        if is_labelled:
            return True
        is_plain = element.find(".//a") is None and element.find(".//img") is None and element.find(".//input") is None
        return is_plain and (step(element) != step(head) or len(text) > QUOTED / 2) and element.tag != "li"

    def _head_above(self, item: Leftover, missed: list[HtmlElement]) -> HtmlElement:
        head = self.rows[item.above].elements[0]
        return next((one for one in item.element.itersiblings(preceding=True) if one is head or one in missed), head)

    def _is_the_sites(self, element: HtmlElement) -> bool:
        text = text_of(element)
        if not has_words(text) or is_action(text) or is_pager(text) or self._background.shows(text):
            return True
        if any(is_chrome(one) or _is_advert(one) for one in (element, *element[:1]) if isinstance(one.tag, str)):
            return True
        is_total = len(text) < 100 and bool(totals_in(text, len(self.rows))) and not labels_in(text)
        return is_total or opens_as_no_record(text)


def is_lump(row: SourceRow, pattern: Pattern) -> bool:
    """Whether a row holds the values of a whole list, as when the selector matches the frame of another layout."""
    if "; " not in "".join(row.sources.values()) and len(row.sources) <= 2 * len(pattern.usual):
        return False  # as for nearly every row, and either sign below needs one of these
    texts = texts_of(row.sources)
    joined = [label for label in pattern.labels() if "; " in texts.get(f"{label}:", "")]
    if len(joined) > max(1, len(pattern.labels()) / 2):
        return any("; " not in pattern.traits.get(f"{label}:", "") for label in joined)
    unknown = [source for source in texts if source not in pattern.known]
    lacked = sum(source not in row.sources for source in pattern.usual)
    is_repetitive = len(unknown) > 2 * len({stem(source) for source in unknown})
    return is_repetitive and len(unknown) > 2 * len(pattern.usual) > 0 and 2 * lacked >= len(pattern.usual)


def _is_advert(element: HtmlElement) -> bool:
    return not vocabulary.ADVERT_WORDS.isdisjoint(own_words(element)) or element.find(".//iframe") is not None


def _tags(element: HtmlElement) -> list[object]:
    return [child.tag for child in element if child.tag not in ("span", "img", "i", "em", "sup")]


def complaint(unread: HtmlElement) -> str:
    text = text_of(unread)
    return f"a page lists “{text[:QUOTED]}{'…' * (len(text) > QUOTED)}”, which could not be read as a record"
