"""The documents, images, audio and video that belong to a record."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from lxml.html import Element, HtmlElement

from ...analysis.acts import address_acts, changes_site
from ...html.refreshes import refresh_targets
from ...html.text import text_of
from ...model import Record
from ...parser import Document
from ...words import vocabulary
from ...words.markup import words_of
from ..markup.elements import name_words, own_words
from ..markup.links import Resolver, ending, parameters, without
from ..markup.runs import image_address
from ..regions.statistics import PageStatistics
from .own_page import own_frame

SMALLEST_PICTURE = 40  # pixels
FILE_ENDINGS = vocabulary.DOCUMENT_ENDINGS | vocabulary.MEDIA_ENDINGS
_PAGE_ENDINGS = frozenset({"html", "htm", "shtml", "xhtml"})
# In the words of an address; in those of a link, its label or its class; and at the head of a link's text.
_SENDS_FILE = re.compile(
    r"download(?!s)|\b(down|dl|dload|xiazai|fujian|bitstream|blob|pdf)\b|attach(ment)?\b|"
    r"(get|show|view|fetch|open|read|down) ?(file|doc|document)\b|\b(file|attachment) ?(id|name|no|key|path|guid)\b"
)
_OFFERS_FILE = re.compile(
    r"(?i)download|attach|\b(pdf|docx?|xlsx?|zip|documents?|files?)\b|\d ?[km]i?b\b|下[载載]|附[件檔]|文件"
)
_COMMANDS = re.compile(
    r"(?i)(delete|remove|replace|buy|add to|upload|unsubscribe)\b|[删刪]除|移除|[购購][买買]|上[传傳]"
)


@dataclass(frozen=True, slots=True)
class Attachment:
    url: str
    caption: str = ""
    is_sure: bool = True  # otherwise only its wording suggests a file, and it may well lead to a page


def attachments(record: Record, document: Document | None, sites: Collection[str] = ()) -> list[Attachment]:
    """The files in the record's columns and, if it is given, on its own page. `sites` are those of every page."""
    on_page = (one for one in (on_own_page(document) if document else ()) if without(one.url) not in sites)
    found: dict[str, Attachment] = {}
    for one in (*_listed(record), *on_page):
        key = without(one.url).partition("#")[0]
        if one.url.startswith(("http://", "https://")) and not (key in found and found[key].is_sure > one.is_sure):
            found[key] = one
    return list(found.values())


def _listed(record: Record) -> Iterator[Attachment]:
    for name, url in record.fields.items():
        if name.endswith("_url") and not _is_ornament(url):
            caption = record.fields.get(name.removesuffix("_url"), "")
            context = "" if url == record.url else name.removesuffix("_url")
            if link := Attachment(url) if name.startswith("image") else _linked(url, caption, context, Element("a")):
                yield link


def on_own_page(document: Document) -> Iterator[Attachment]:
    statistics, resolve = PageStatistics(document), Resolver(document)
    frame = own_frame(statistics)
    for element in document.root.iter("a", "button", "img", "audio", "video", "source", "embed", "object", "iframe"):
        if element.getparent() in statistics.measures and element not in frame and (found := _found(element, resolve)):
            yield found


def file_behind(link: Attachment, page: Document) -> Attachment | None:
    """The one document that a viewer shows, or that a page in its place forwards to."""
    resolve, framed = Resolver(page), page.root.xpath("//iframe/@src | //embed/@src | //object/@data")
    shown = list(map(resolve, (*refresh_targets(page.root), *framed)))
    values = (unquote(value) for url in (page.url, *shown) for value in parameters(url).values())
    named = [resolve(value) for value in values if "/" in value]
    for urls in (named, shown):
        files = {one for url in urls if (one := _linked(url, "", "", Element("a"))) and one.is_sure and url != link.url}
        if documents := [one for one in files if ending(one.url) not in vocabulary.MEDIA_ENDINGS]:
            return Attachment(documents[0].url, link.caption) if len(documents) == 1 else None
    return None


def _found(element: HtmlElement, resolve: Resolver) -> Attachment | None:
    if element.tag == "img":
        link = next(element.iterancestors("a"), None)
        url = image_address(element, resolve)
        # A thumbnail stands for the file that it leads to, and a picture that leads to another page for that page.
        leads_away = link is not None and resolve(link.get("href")) and not link.get("href", "").endswith(ending(url))
        is_thumbnail = link is not None and ending(link.get("href", "")) in vocabulary.MEDIA_ENDINGS
        is_kept = not (leads_away or is_thumbnail or _is_small(element) or _is_ornament(url))
        return Attachment(url) if is_kept and vocabulary.ORNAMENT_WORDS.isdisjoint(own_words(element)) else None
    url = resolve(element.get("href") or element.get("src") or element.get("data")) or resolve.target(element)
    if element.tag in ("audio", "video", "source"):
        return Attachment(url)
    return _linked(url, text_of(element) or element.get("title", ""), _context(element), element)


def _context(link: HtmlElement) -> str:
    """What stands just before a link, and what the markup calls it."""
    holders = [link, *link.iterancestors()][:4]
    names = " ".join(word for holder in holders for word in own_words(holder))
    before = " ".join(map(str, link.xpath("preceding::text()[normalize-space()][1]")))
    heads = (head for holder in holders[1:3] for head in holder.xpath("preceding-sibling::*[not(.//a)][1]"))
    return " ".join((names, before[-20:], (link.tail or "")[:20], *(text_of(head)[:20] for head in heads)))


def _linked(url: str, caption: str, context: str, element: HtmlElement) -> Attachment | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    is_static = ending(url) in FILE_ENDINGS
    is_declared = element.get("download") is not None or element.get("type", "").startswith("application/")
    names = (caption if "://" not in caption else "", *parameters(url).values())
    is_named = any(ending(unquote(name).rstrip()) in FILE_ENDINGS for name in names)
    is_specific = bool(parts.query or re.search(r"\d", parts.path)) and ending(url) not in _PAGE_ENDINGS
    is_sent = is_specific and bool(_SENDS_FILE.search(words_of(f"{parts.path} {parts.query}")))
    is_sure = is_static or is_declared or is_sent or is_named
    if not (is_sure or (is_specific and _OFFERS_FILE.search(f"{caption} {context}"))):
        return None
    if _COMMANDS.match(caption) and ending(caption) not in FILE_ENDINGS:
        return None
    if is_static or is_sent:  # its text is a title, and its folders may be called anything
        acts = changes_site("", "", element) or _file_address_acts(url, is_static)
    else:
        acts = changes_site(url, "" if ending(caption) in FILE_ENDINGS else caption, element)
    return None if acts else Attachment(url, caption, is_sure)


def _file_address_acts(url: str, is_static: bool) -> bool:
    """A token here signs the link, and a parameter's value may be the file's name."""
    steps = urlsplit(url).path.split("/")
    words = {word for step in (steps[:-1] if is_static else steps) for word in words_of(step).split()}
    query = "&".join(f"{name}={value}" for name, value in parameters(url).items() if name.lower() != "token")
    last = "" if is_static else re.sub(r"(?i)upload", "", steps[-1])
    return not vocabulary.ACTING_WORDS.isdisjoint(words) or address_acts(f"/{last}?{query}")


def _is_small(image: HtmlElement) -> bool:
    sizes = (image.get(name, "").removesuffix("px") for name in ("width", "height"))
    return any(size.isdecimal() and len(size) < 5 and int(size) < SMALLEST_PICTURE for size in sizes)


def _is_ornament(url: str) -> bool:
    words = name_words(" ".join(url.partition("?")[0].split("/")[3:][-2:]))
    return ending(url) not in vocabulary.DOCUMENT_ENDINGS and not vocabulary.ORNAMENT_WORDS.isdisjoint(words)
