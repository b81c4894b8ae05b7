"""Records that lie within each other, as the replies of a thread do or boxes that were never closed, set in a row."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from .addresses import address_stem
from .cells import first_address

SHORTEST_CHAIN = 5
_WITH_REPLIES = XPath("//li[*[last()][self::ul or self::ol]/li][*[1]/descendant-or-self::a[@href]]")
_LAST_BOX = "(. | *[last()][self::font or self::b])/*[last()][self::div]"
_FELLOW, _WITH_FELLOW = XPath(_LAST_BOX), XPath(f"//div[@class = {_LAST_BOX}/@class]")
_OWN_TEXTS = XPath("text() | *[not(self::ul or self::ol)]//text()[not(ancestor::a)]")
_WORD = re.compile(r"[^\W\d]{2}|\d[-/.:]\d")  # or a date; a bare number is a facet's count


def unnest(root: HtmlElement) -> None:
    for item in reversed([item for item in _WITH_REPLIES(root) if _has_replies(item)]):
        for reply in reversed(item.xpath("*[last()]/li")):
            item.addnext(reply)
    inner = {box: _FELLOW(box)[0] for box in _WITH_FELLOW(root) if _has_own_text(box)}
    for box in inner.keys() - inner.values():
        chain = [box]
        while chain[-1] in inner:
            chain.append(inner[chain[-1]])
        for fellow in reversed(chain[1:]) if len(chain) >= SHORTEST_CHAIN else ():
            box.addnext(fellow)


def _has_replies(item: HtmlElement) -> bool:
    """They are made as it is, and hold more than a link, unlike a menu's entries. A page's own sections are none."""
    make, replies = _make_of(item), item.xpath("*[last()]/li")
    alike = [reply for reply in replies if _make_of(reply) == make and _page_of(reply) != _page_of(item)]
    return 2 * len(alike) > len(replies) and all(_WORD.search("".join(_OWN_TEXTS(one))) for one in (item, alike[0]))


def _make_of(item: HtmlElement) -> tuple[object, ...]:
    tags = [child.tag for child in item.iterchildren("*") if child.tag not in ("ul", "ol")]
    return item.get("class", "").split()[:1], tags, address_stem(_page_of(item))


def _page_of(item: HtmlElement) -> str:
    return first_address(item).partition("#")[0]


def _has_own_text(box: HtmlElement) -> bool:
    return bool(box.xpath(f"{_LAST_BOX}/preceding-sibling::node()[normalize-space()]"))
