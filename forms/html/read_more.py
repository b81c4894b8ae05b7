"""A text that is shown cut short, while the whole of it, or the rest, waits beside it for "Read more"."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import Visibility, drop, squeezed, text_of, visibility

SHORTEST_OPENING = 15  # characters
_CUT = XPath("//*[text()[contains(., '...') or contains(., '…')]][following-sibling::*[1]]")
_ELLIPSIS = re.compile(r"\s*(?:\.{3,}|…+)\s*$")
_CONTROLS = XPath(
    ".//a[not(@href) or @onclick or starts-with(@href, '#') or starts-with(@href, 'javascript')] | .//button"
)


def unabridge(root: HtmlElement) -> None:
    for cut in _CUT(root):
        if not _put_whole(cut):
            _join_rest(cut)


def _put_whole(cut: HtmlElement) -> bool:
    """In the place of the short text, where that of a record which needs no cutting stands."""
    whole = cut.getnext()
    if whole is None or whole.tag not in ("span", "p", "div") or cut.tag not in ("span", "p", "div"):
        return False
    controls = _CONTROLS(cut)
    shown = text_of(cut, lambda part: part in controls)
    opening, text = squeezed(_ELLIPSIS.sub("", shown)), squeezed(text_of(whole))
    if not (_ELLIPSIS.search(shown) and SHORTEST_OPENING <= len(opening) < len(text) and text.startswith(opening)):
        return False
    for control in _CONTROLS(whole):
        drop(control)
    cut.text, cut[:] = whole.text, list(whole)
    drop(whole)
    return True


def _join_rest(dots: HtmlElement) -> None:
    rest = dots.getnext()
    if rest is None or rest.tag != "span" or visibility(rest) not in (Visibility.HIDDEN, Visibility.FOLDED):
        return
    if _ELLIPSIS.fullmatch(dots.text_content()) and not (dots.tail or "").strip() and _has_text_before(dots):
        drop(dots)
        rest.drop_tag()


def _has_text_before(dots: HtmlElement) -> bool:
    """The dots of a pager follow a number."""
    return len(squeezed("".join(dots.xpath("preceding-sibling::text()")))) >= SHORTEST_OPENING
