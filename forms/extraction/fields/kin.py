"""Tells whether an element that a pattern's selector passed over is one of its records after all."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean

from lxml.html import HtmlElement

from ...html.text import fold, is_hidden
from ...words import vocabulary
from ..markup.elements import HEADING_TAGS, is_chrome, is_sponsored, linked_title, own_words, step
from ..markup.links import Resolver, fits
from ..markup.sources import LINK, Sources, outline, site_name, sources_of, texts_of
from ..markup.traits import fit, learn_traits
from ..regions.blocks import Block, SourceRow
from ..regions.evidence import Background
from ..texts.kinds import is_pager
from ..wrapper import Pattern
from .rows import block_runs
from .sums import says_total

DEEPEST = 3  # levels below a leftover at which its records are sought
LIKE_SHARE = 0.6  # of the usual sources, which a record of the same kind has


def telling_shape(shape: str) -> str:
    """The shape of the records' addresses, unless any address may have it."""
    return shape if shape.strip("/*") else ""


def repeats_labels(element: HtmlElement, labels: Sequence[str], most: float = 0.5) -> bool:
    """Whether most of the labels come round again in the element, which then holds more than one record."""
    if not labels:
        return False
    text = "\n".join(element.itertext())
    counts = [len(re.findall(rf"(?m)(?<!\w){re.escape(label)}\s*(?:[:：]|$)", text)) for label in labels]
    return sum(count > 1 for count in counts) > most * len(labels)


class Kin:
    def __init__(
        self, pattern: Pattern, rows: Sequence[SourceRow], shape: str, resolve: Resolver, background: Background
    ) -> None:
        self._pattern, self._rows, self._resolve, self._background = pattern, rows, resolve, background
        self._shape = telling_shape(shape)
        self._labels = pattern.labels()

    @cached_property
    def _traits(self) -> dict[str, list[str]]:
        """By outline. A wrapper that was stored without them has the page's own rows to go by."""
        found: dict[str, list[str]] = {}
        for source, traits in (self._pattern.traits or learn_traits([row.sources for row in self._rows])).items():
            found.setdefault(_bare(source), []).append(traits)
        return found

    def own_links(self, element: HtmlElement) -> set[str]:
        """To records' own pages, other than those that every page links to."""
        urls = (self._resolve(link.get("href")) for link in element.iter("a")) if self._shape else ()
        return {url for url in urls if url not in self._background.links and fits(url, self._shape)}

    def within(self, element: HtmlElement, *, is_between: bool, depth: int = 0) -> Iterator[HtmlElement]:
        """The element if it is a record, or else the records in it."""
        if is_hidden(element) or not self._may_hold(element, depth):
            return
        is_box = is_chrome(element) or _has_aside_heading(element)
        inner = (
            []
            if is_box or depth == DEEPEST or (self._rows and len(element) == 1 and not self._are_wrapped(element))
            else [one for child in element.iterchildren("*") for one in self._below(child, is_between, depth)]
        )
        if len(inner) < 2 and not self.is_lump(element) and self.is_kin(element, is_between=is_between):
            yield inner[0] if inner and self._are_wrapped(element) else element
        else:
            yield from inner

    def _below(self, child: HtmlElement, is_between: bool, depth: int) -> Iterator[HtmlElement]:
        return self.within(child, is_between=is_between, depth=depth + 1)

    def _are_wrapped(self, element: HtmlElement) -> bool:
        """Whether the element stands beside those that hold the records, and not beside the records."""
        return bool(self._rows) and element.getparent() not in self._parents

    @cached_property
    def _parents(self) -> set[HtmlElement | None]:
        return {row.elements[0].getparent() for row in self._rows}

    def _may_hold(self, element: HtmlElement, depth: int) -> bool:
        if element.tag in HEADING_TAGS or (depth and not len(element)):
            return False
        texts = [text for piece in element.itertext() if (text := fold(piece))]
        return bool(texts) and not all(map(self._background.shows, texts)) and not is_pager(" ".join(texts))

    def is_lump(self, element: HtmlElement) -> bool:
        return repeats_labels(element, self._labels) and (len(self._labels) > 1 or len(self.own_links(element)) > 1)

    def is_kin(self, element: HtmlElement, *, is_between: bool) -> bool:
        """A heading, an echo of the query or a sum may be laid out as a record is, but not between two of them."""
        if element.find(".//select") is not None or element.find(".//form//input[@type='text']") is not None:
            return False
        layout = self._pattern.layout
        sources = sources_of(next(block_runs([Block([element])], self._resolve, layout.marks)), layout)
        texts, usual = texts_of(sources), texts_of(dict.fromkeys(self._pattern.usual, ""))
        if not texts or not usual or len(texts) > 2 * len(usual) + 3:
            return False
        outlines = {_bare(source) for source in texts}
        shared = sum(_bare(source) in outlines for source in usual)
        labels = sum(f"{label}:" in texts for label in self._labels)
        is_alike = min(shared, len(texts)) >= LIKE_SHARE * len(usual)
        if self._is_titled_alike(element):
            return True
        links = [url for source, url in sources.items() if source.endswith(LINK)]
        if self._shape and any(fits(url, self._shape) for url in links):
            lacks_one = shared >= max(len(usual) - 1, 1) and self._is_fellow(element)
            return is_alike or lacks_one or labels > 1 or (is_between and self._opens_with_own_link(sources))
        if (links and self._shape and labels < 2) or not is_alike or len(texts) < 2:
            return False
        return self._looks_the_part(texts, 1.0 if is_between else 1.5)

    def _is_titled_alike(self, element: HtmlElement) -> bool:
        """A site's search lists people beside news, each in its own markup and with its own kind of address."""
        if not self._rows or element.getparent() not in self._parents or is_chrome(element) or is_sponsored(element):
            return False
        title = linked_title(element)
        is_own = (
            not vocabulary.ADVERT_WORDS.intersection(own_words(element))
            and len(element.findall(f".//{title or 'h1'}")) == 1
        )
        return bool(title) and is_own and title == linked_title(self._rows[0].elements[0])

    def _is_fellow(self, element: HtmlElement) -> bool:
        return bool(self.own_links(element)) and any(step(row.elements[0]) == step(element) for row in self._rows)

    def _opens_with_own_link(self, sources: Sources) -> bool:
        texts = [source for source in texts_of(sources) if not site_name(source)]
        return len(texts_of(sources)) > 1 and any(fits(sources.get(one + LINK, ""), self._shape) for one in texts[:2])

    def _looks_the_part(self, texts: Sources, least: float) -> bool:
        if says_total(next(iter(texts.values()))):
            return False
        known = [(text, self._traits[_bare(source)]) for source, text in texts.items() if _bare(source) in self._traits]
        if not known:
            return sum(f"{label}:" in texts for label in self._labels) > 2
        return fmean(max(fit(text, traits) for traits in options) for text, options in known) >= least


def _bare(source: str) -> str:
    """A record may lack the link that the others have around their titles."""
    return outline(source).removesuffix(" > a")


def _has_aside_heading(element: HtmlElement) -> bool:
    first = next(element.iterchildren("*"), None)
    if first is None or first.tag not in HEADING_TAGS or first.find("a") is not None or len(element) < 2:
        return False
    heading = first.text_content().lower()
    return len(heading) < 40 and any(word in heading for word in vocabulary.ASIDE_HEADINGS)
