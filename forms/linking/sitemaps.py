"""The addresses in a sitemap, in an index of sitemaps, or in the Sitemap lines of a robots.txt."""

import re
import zlib
from urllib.parse import urlsplit

from lxml import etree

from ..model import Page
from ..parser import Document

_MOST_BYTES = 50 * 2**20  # the protocol's own limit
_OPENING = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex)[\s>]")


def read_sitemap(page: Page) -> tuple[list[str], bool] | None:
    """The addresses, and whether they are of further sitemaps. None for any other page."""
    if urlsplit(page.url).path == "/robots.txt":
        return _resolved(re.findall(r"(?im)^\s*sitemap\s*:\s*(\S+)", page.body.decode(errors="replace")), page), True
    body = _unzipped(page.body) if page.body.startswith(b"\x1f\x8b") else page.body
    if not (opening := _OPENING.search(body[:2000])):
        return None
    root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True, recover=True))
    found = [] if root is None else [place.text for place in root.iterfind("*/{*}loc") if place.text]
    return _resolved(found, page), opening[1] == b"sitemapindex"


def _unzipped(body: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(body, _MOST_BYTES)
    except zlib.error:
        return b""


def _resolved(references: list[str], page: Page) -> list[str]:
    return list(filter(None, map(Document("", page.url).resolve, references)))
