"""PARSER: a page's bytes as the tree that a browser would build, with its links and form elements."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from lxml.etree import ElementDefaultClassLookup
from lxml.html import HtmlComment, HtmlElement
from parsel import Selector
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from .html.abreast import unfold_abreast
from .html.addresses import absolute
from .html.concealment import conceal
from .html.controls import FORM_END, HtmlForm, read_forms
from .html.curtains import lift_curtains
from .html.further_rows import join_further_rows
from .html.handlers import Functions
from .html.label_boxes import pair_label_boxes
from .html.label_rows import pair_label_rows
from .html.nesting import unnest
from .html.panels import unfold_panels
from .html.plain_rows import PlainColumn, plain_rows
from .html.pop_ups import place_pop_ups
from .html.printed_data import as_html, tabulate_printed_data
from .html.read_more import unabridge
from .html.sub_tables import join_sub_tables
from .html.text import reveal, text_of
from .html.thumbnails import caption_thumbnails
from .html.tooltips import place_tooltips
from .model import Page
from .model.source_end import SourceEnd, page_end

MAX_DEPTH = 1000  # lxml silently drops whatever lies deeper than about twice this
MAX_TAGS = 2_000_000
MAX_OPTIONS = 20_000
_MANY_TAGS = 30_000
_STRIDE = 100  # steps of one XPath; on Windows libxml2 refuses a thousand
_FORM_END_TAG = re.compile(r"</form\s*>", re.IGNORECASE)
# lxml.html calls a Python function for each element touched, to give forms and inputs classes that we never use.
_ONE_CLASS = ElementDefaultClassLookup(HtmlElement, HtmlComment)

T = TypeVar("T")


class UnreadablePage(ValueError):
    """The page is past a limit, so reading it could lose records unnoticed."""


@dataclass(frozen=True)
class Hyperlink:
    url: str
    text: str
    element: HtmlElement


class Document:
    def __init__(self, html: str, url: str, encoding: str = "utf-8", *, repair: bool = True) -> None:
        """Without `repair`, parsing takes half the time, but bad markup gives another tree than a browser's."""
        self.url = url
        self.encoding = encoding  # the one in which this page's forms and links are sent
        self.is_rendered = False
        self._html = html
        self._findings: dict[object, tuple[object, Any]] = {}
        self.tags = _checked_size(html)
        if self.tags > _MANY_TAGS:  # this may take a tree of its own, which is then gone before ours is built
            self.end = page_end(html)
        self.selector = Selector(text=_repaired(html) if repair else html, type="html")
        self.root: HtmlElement = self.selector.root
        self.root.getroottree().parser.set_element_class_lookup(_ONE_CLASS)
        if repair:
            _check_depth(self.root)
        if self.tags > MAX_OPTIONS and self.root.xpath(f"boolean(//select[descendant::option[{MAX_OPTIONS + 1}]])"):
            raise UnreadablePage(f"a menu has more than {MAX_OPTIONS:,} options")

    @cached_property
    def end(self) -> SourceEnd:
        return page_end(self._html)

    @cached_property
    def base(self) -> str:
        declared = next((base.get("href") for base in self.root.iter("base") if base.get("href")), None)
        return (declared and absolute(self.url, declared, self.encoding)) or self.url

    def resolve(self, reference: str) -> str | None:
        """The absolute, percent-encoded address, or None for a malformed one."""
        return absolute(self.base, reference, self.encoding)

    @cached_property
    def links(self) -> list[Hyperlink]:
        anchors = ((anchor, anchor.get("href")) for anchor in self.root.iter("a", "area"))
        resolved = ((anchor, self.resolve(href)) for anchor, href in anchors if href is not None)
        return [Hyperlink(url, text_of(anchor), anchor) for anchor, url in resolved if url]

    @cached_property
    def forms(self) -> list[HtmlForm]:
        return read_forms(self.root, self.url, self.encoding, self.resolve)

    @cached_property
    def functions(self) -> Functions:
        return Functions(self.root)

    def finding(self, subject: object, grounds: object, find: Callable[[], T]) -> T:
        """Learning goes over its pages again and again. What it found in one holds until its grounds change."""
        if subject not in self._findings or self._findings[subject][0] != grounds:
            self._findings[subject] = grounds, find()
        found: T = self._findings[subject][1]
        return found

    def copy(self) -> Document:
        twin = copy(self)
        twin.root, twin._findings = deepcopy(self.root), {}
        twin.selector = Selector(root=twin.root, type="html")
        for name in ("links", "forms"):
            vars(twin).pop(name, None)
        return twin

    def showing(self, shown: Collection[HtmlElement], emptied: Collection[HtmlElement]) -> Document:
        """A copy in which some elements are brought into view, and others hold nothing but their hidden fields."""
        twin = self.copy()
        for element, double in list(zip(self.root.iter(), twin.root.iter(), strict=True)):
            if element in shown:
                reveal(double)
            elif element in emptied and double.tag != "input":
                fields = double.xpath(".//input[@type='hidden']")
                double.clear(keep_tail=True)
                for field in fields:
                    field.tail = None
                    double.append(field)
        return twin


def parse(page: Page, encoding: str | None = None, *, repair: bool = True, is_own_page: bool = False) -> Document:
    """`encoding` overrules what the page declares. The tables of a record's own page stay as they are."""
    html, encoding = _decoded(page, encoding)
    document = Document(html, page.url, encoding, repair=repair)
    conceal(document.root, page.hints.get("concealed", ()))
    tabulate_printed_data(document.root)
    place_pop_ups(document.root)
    unabridge(document.root)
    caption_thumbnails(document.root)
    place_tooltips(document.root)
    join_further_rows(document.root)
    unfold_panels(document.root)
    pair_label_rows(document.root)
    pair_label_boxes(document.root)
    if not is_own_page:
        join_sub_tables(document.root)
    unfold_abreast(document.root)
    unnest(document.root)
    if page.rendered:
        document.is_rendered, document.end = True, SourceEnd.from_hints(page.hints)
    else:
        lift_curtains(document.root)
    return document


def parse_around_plain_rows(page: Page, encoding: str | None = None) -> tuple[Document, list[PlainColumn]] | None:
    """The page less those rows, without repair, and their values. None where the rest alone would read otherwise."""
    if page.rendered or page.hints.get("concealed") or len(page.body) > MAX_TAGS:
        return None
    html, encoding = _decoded(page, encoding)
    if not (plain := plain_rows(html)):
        return None
    document = Document(plain.rest, page.url, encoding, repair=False)
    reshapings = (tabulate_printed_data, join_further_rows, pair_label_rows, join_sub_tables, unfold_abreast)
    if any(reshape(document.root) for reshape in reshapings):
        return None
    lift_curtains(document.root)
    return document, plain.columns


def _decoded(page: Page, encoding: str | None) -> tuple[str, str]:
    """Its source, and the encoding in which its forms are sent."""
    content_type = f"text/html; charset={encoding}" if encoding and not page.rendered else page.content_type
    declared, html = html_to_unicode(content_type, page.body, url=page.url)
    try:
        html = as_html(html, "" if page.rendered else page.content_type)
    except csv.Error as error:
        raise UnreadablePage(f"the reply is no sound CSV file: {error}") from None
    return html, encoding or page.hints.get("encoding") or declared


def _checked_size(html: str) -> int:
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise UnreadablePage(f"the page has more than {MAX_TAGS:,} tags")
    if tags > _MANY_TAGS:  # repairing takes time by the square of the depth, and a plain parse does not
        _check_depth(Selector(text=html, type="html").root, 2 * MAX_DEPTH)
    return tags


def _check_depth(root: HtmlElement, depth: int = MAX_DEPTH) -> None:
    deep = root.xpath("/*" * _STRIDE)
    for _ in range(depth // _STRIDE - 1):
        deep = [inner for outer in deep for inner in outer.xpath("." + "/*" * _STRIDE)]
    if deep:
        raise UnreadablePage(f"elements are nested more than {MAX_DEPTH:,} deep")


def _repaired(html: str) -> str:
    # A form owns the controls up to its end tag even where the tree closes it early, so the tag leaves a mark.
    marked = _FORM_END_TAG.sub(f"<!--{FORM_END}--></form>", html)
    # With its events on, the parser looks through a whole menu for each option that it adds.
    return LexborHTMLParser(marked, options=LexborDocumentOptions.WO_EVENTS).html or ""
