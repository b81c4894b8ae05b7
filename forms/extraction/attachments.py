"""The documents, images, audio and video that belong to a record."""

from __future__ import annotations

from collections.abc import Iterator

from lxml.html import HtmlElement

from ..outcome import Record
from ..parser import Document
from ..text import text_of
from . import vocabulary
from .links import Resolver, ending, without
from .markup import name_words, own_words
from .record_page import frame_of
from .runs import image_address
from .survey import Survey

SMALLEST_PICTURE = 40  # pixels
_FILE_ENDINGS = vocabulary.DOCUMENT_ENDINGS | vocabulary.MEDIA_ENDINGS


def attachments(record: Record, document: Document | None) -> list[str]:
    """The addresses of the files in the record's columns and, if it is given, on its own page."""
    links = ((name, url) for name, url in record.fields.items() if name.endswith("_url") and not _is_ornament(url))
    listed = [url for name, url in links if ending(url) in _FILE_ENDINGS or name.startswith("image")]
    found = {without(url): url for url in (*listed, *(_on_page(document) if document else ()))}
    return [url for url in found.values() if url.startswith(("http://", "https://"))]


def _on_page(document: Document) -> Iterator[str]:
    survey, resolve = Survey(document), Resolver(document)
    frame = frame_of(survey)
    for element in document.root.iter("a", "img", "audio", "video", "source", "embed", "object", "iframe"):
        if element.getparent() in survey.measures and element not in frame:
            yield _address(element, resolve)


def _address(element: HtmlElement, resolve: Resolver) -> str:
    if element.tag == "img":
        link = next(element.iterancestors("a"), None)
        url = image_address(element, resolve)
        # A thumbnail stands for the file that it leads to, and a picture that leads to another page for that page.
        leads_away = link is not None and resolve(link.get("href")) and not link.get("href", "").endswith(ending(url))
        is_thumbnail = link is not None and ending(link.get("href", "")) in vocabulary.MEDIA_ENDINGS
        is_kept = not (leads_away or is_thumbnail or _is_small(element) or _is_ornament(url))
        return url if is_kept and vocabulary.ORNAMENT_WORDS.isdisjoint(own_words(element)) else ""
    url = resolve(element.get("href") or element.get("src") or element.get("data"))
    if element.tag in ("audio", "video", "source") or element.get("download") is not None:
        return url
    named = element.tag == "a" and "://" not in text_of(element) and ending(text_of(element)) in _FILE_ENDINGS
    return url if named or ending(url) in _FILE_ENDINGS else ""


def _is_small(image: HtmlElement) -> bool:
    sizes = (image.get(name, "").removesuffix("px") for name in ("width", "height"))
    return any(size.isdecimal() and len(size) < 5 and int(size) < SMALLEST_PICTURE for size in sizes)


def _is_ornament(url: str) -> bool:
    words = name_words(" ".join(url.partition("?")[0].split("/")[3:][-2:]))
    return ending(url) not in vocabulary.DOCUMENT_ENDINGS and not vocabulary.ORNAMENT_WORDS.isdisjoint(words)
