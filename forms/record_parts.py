"""The further parts of a record's own page, which have addresses of their own: its other tabs, and its frames."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple
from urllib.parse import urlsplit

from lxml.html import HtmlElement, builder, tostring

from .analysis.acts import changes_site
from .extraction.details.own_page import own_frame
from .extraction.markup.elements import HEADING_TAGS, name_words
from .extraction.markup.links import Resolver, canonical, ending, fits, without
from .extraction.paging.strips import Strip, find_strips
from .extraction.regions.statistics import PageStatistics
from .html.panels import LEAST_FIELDS, is_copy, labels_within
from .html.text import drop, squeezed, text_of
from .model import Page
from .parser import Document
from .pressing import address_of
from .words import says, vocabulary

MOST_PARTS = 8
TRIALS = 3  # pages on which a part has only been of no use, before it is no longer asked for
LONGEST_NOTICE = 120  # characters, as of "There are no documents"
_REPEATABLE = ("div", "dl", "h1", "h2", "h3", "header", "li", "p", "section", "table", "tr", "ul")


class RecordPart(NamedTuple):
    name: str
    url: str
    is_tab: bool = True


class RecordParts:
    """Learns which of them add facts, unlike a view for printing or a page of comments."""

    def __init__(self, link_shape: str) -> None:
        self._paths = link_shape.partition("?")[0]  # of the records' own pages
        self._useful: set[str] = set()
        self._vain: Counter[str] = Counter()

    def of(self, document: Document) -> list[RecordPart]:
        found: dict[str, RecordPart] = {}
        for part in (*_frames(document), *_tabs(document)):
            if (self.is_useful(part) or self._vain[part.name] < TRIALS) and self._is_of_record(part.url, document.url):
                found.setdefault(part.url, part)
        return list(found.values())[:MOST_PARTS]

    def is_useful(self, part: RecordPart) -> bool:
        return part.name in self._useful

    def joined(self, page: Page, document: Document, part: RecordPart, shown: Document) -> Page:
        """The page with the facts that the part has `shown`, if any, under the name of its tab."""
        news = _news(shown, document)
        is_short = len(text_of(news)) <= LONGEST_NOTICE
        has_facts = labels_within(news) >= (1 if is_short else LEAST_FIELDS)
        if not has_facts or is_copy(news, squeezed(text_of(document.root))):
            if has_facts or not is_short:
                self.note_vain(part)
            return page
        self._useful.add(part.name)
        heading = f"<h2>{escape(part.name)}</h2>".encode("ascii", "xmlcharrefreplace") * part.is_tab
        return replace(page, body=page.body + heading + tostring(news, with_tail=False))  # it joins the body

    def note_vain(self, part: RecordPart) -> None:
        self._vain[part.name] += 1

    def _is_of_record(self, url: str, own: str) -> bool:
        """Whether it is a page of the same site with the record's number or name, and no other record's."""
        there, here = urlsplit(without(url)), urlsplit(without(own))
        if (
            there.netloc != here.netloc
            or ending(url) in vocabulary.DOCUMENT_ENDINGS
            or canonical(url) == canonical(own)
        ):
            return False
        if there.path != here.path and fits(url, self._paths):
            return False
        words = _words(own)
        numbered = [word for word in words if any(map(str.isdigit, word))]
        return bool(words) and set(numbered or words[-1:]) <= set(_words(url))


def _frames(document: Document) -> Iterator[RecordPart]:
    urls = map(Resolver(document), () if document.is_rendered else document.root.xpath("//iframe/@src | //frame/@src"))
    return (RecordPart(f"frame {number}", url, is_tab=False) for number, url in enumerate(urls, 1) if url)


def _tabs(document: Document) -> Iterator[RecordPart]:
    """A row of commands has no open one, though a label may stand among them."""
    for strip in find_strips(document, ()):
        if (shown := strip.open_leaf(document)) and (strip.is_marked or shown.control is not None):
            yield from _other_tabs(strip, shown.name, document)


def _other_tabs(strip: Strip, shown: str, document: Document) -> Iterator[RecordPart]:
    for leaf in strip.leaves:
        if leaf.name == shown or leaf.control is None or leaf.count == 0 or says(leaf.name, "export", "setting"):
            continue
        url = Resolver(document)(address_of(leaf.control))
        if (
            url
            and not changes_site(url, leaf.name, leaf.control)
            and vocabulary.SENDING_WORDS.isdisjoint(name_words(leaf.name))
        ):
            yield RecordPart(leaf.name, url.partition("#")[0])


def _words(url: str) -> list[str]:
    """The steps of its path, less an ending, and the values of its parameters."""
    parts = urlsplit(without(url))
    steps = re.sub(r"\.[a-z]{2,5}$", "", parts.path).split("/")
    return list(filter(None, (*steps, *(pair.partition("=")[2] for pair in parts.query.split("&")))))


def _news(part: Document, whole: Document) -> HtmlElement:
    """Less the site's frame, and whatever the record's page has too."""
    known = {squeezed(element.text_content()) for element in whole.root.iter(*_REPEATABLE)}
    statistics = PageStatistics(part)
    frame = own_frame(statistics)
    for element in list(part.root.iterfind("body//*")):
        is_whole = element.tag in HEADING_TAGS or sum(map(bool, map(str.strip, element.itertext()))) > 1
        is_known = element.tag in _REPEATABLE and is_whole and squeezed(element.text_content()) in known
        if element in frame or element.tag == "script" or (is_known and element.find("th[2]") is None):
            drop(element)
    for link in part.root.iter("a", "img"):
        name = "href" if link.tag == "a" else "src"
        if address := link.get(name):
            link.set(name, (part.resolve(address) or "") if address.isprintable() else "")
    news = next(part.root.iter("body"), builder.DIV())
    news.tag = "div"
    news.attrib.clear()
    return news
