"""A page's links, each with what a reader sees in it and around it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from lxml.html import HtmlElement

from ..analysis.acts import changes_site
from ..parser import Document
from .flow import Flow
from .visits import TRANSLATION

NOFOLLOW, CHANGES_SITE = "nofollow", "would change the site"
_LONGEST_TEXT, _REACH = 200, 60  # characters
_PIECES = 12  # enough to fill the reach


@dataclass(frozen=True, slots=True)
class Anchor:
    url: str
    text: str = ""
    context: str = ""  # the rest of its entry or paragraph, then on a line of its own the heading that it stands under
    place: str = ""  # the blocks around it, such as "1 div ul li": the first word counts nested lists, or is "margin"
    block: int = 0  # the same for links of one list or table on the page


def read_anchors(document: Document, flow: Flow, robots: str) -> tuple[list[Anchor], Counter[str]]:
    """One for each address, and the count of addresses that must be left alone, by cause."""
    anchors: dict[str, Anchor] = {}
    barred: dict[str, str] = {}
    resolved: dict[str, str | None] = {}
    is_nofollow = _forbids_following(document, robots)
    for element in flow.marks:
        reference = element.get("src" if element.tag in ("frame", "iframe") else "href", "").partition("#")[0]
        if reference not in resolved:
            resolved[reference] = document.resolve(reference) if reference else None
        if not (url := resolved[reference]) or url[:4].lower() != "http":
            continue
        text = flow.text(*flow.marks[element][:2])[:_LONGEST_TEXT] or _description(element)
        if changes_site(url, text, element):
            barred[url] = CHANGES_SITE
        elif is_nofollow or "nofollow" in element.get("rel", "").lower().replace(",", " ").split():
            barred.setdefault(url, NOFOLLOW)
        else:
            _enter(anchors, url, text, element, flow)
    if (url := _refresh(document)) and not changes_site(url, "", document.root):
        anchors.setdefault(url, Anchor(url))
    kept = [anchor for url, anchor in anchors.items() if barred.get(url) != CHANGES_SITE]
    return kept, Counter(cause for url, cause in barred.items() if cause == CHANGES_SITE or url not in anchors)


def _enter(anchors: dict[str, Anchor], url: str, text: str, element: HtmlElement, flow: Flow) -> None:
    """A link in a list says more than the same one elsewhere in the page's body, and that more than in its margins."""
    start, end, spot = flow.marks[element]
    if first := anchors.get(url):
        text = first.text if text in first.text else f"{first.text} {text}"[:_LONGEST_TEXT].strip()
        was = first.place.partition(" ")[0]
        if spot.in_margin or not (was == "margin" or (was == "0" and spot.lists)):
            anchors[url] = replace(first, text=text)
            return
        del anchors[url]  # its neighbours are those of its new place
    first_piece, past = flow.entry_around(start)
    before, after = flow.text(max(first_piece, start - _PIECES), start), flow.text(end, min(past, end + _PIECES))
    context = f"{before[-_REACH:]} {after[: 2 * _REACH]}"
    place = " ".join(("margin" if spot.in_margin else str(spot.lists), *spot.path))
    if _switches_language(element, spot.in_margin):
        place = TRANSLATION
    heading = "" if spot.in_margin or spot.kind == "heading" else flow.heading_over(start)[:_REACH]
    anchors[url] = Anchor(url, text, f"{context.strip()}\n{heading}".rstrip(), place, spot.block)


def _switches_language(link: HtmlElement, in_margin: bool) -> bool:
    """In running text, `hreflang` alone only warns that a source is foreign."""
    if not (language := link.get("hreflang", "")[:2].lower()):
        return False
    own = link.getroottree().getroot().get("lang", "")[:2].lower()
    return "alternate" in link.get("rel", "").lower() or (in_margin and own not in ("", language))


def _description(element: HtmlElement) -> str:
    described = (node.get(name) for node in element.iter("*") for name in ("aria-label", "alt", "title"))
    return " ".join(next(filter(None, described), "").split())[:_LONGEST_TEXT]


def _refresh(document: Document) -> str | None:
    metas = (meta for meta in document.root.iter("meta") if meta.get("http-equiv", "").lower() == "refresh")
    found = re.search(r"""url\s*=\s*['"]?([^'"#]+)""", " ".join(meta.get("content", "") for meta in metas), re.I)
    return document.resolve(found[1]) if found else None


def _forbids_following(document: Document, header: str) -> bool:
    metas = (meta for meta in document.root.iter("meta") if meta.get("name", "").lower() in ("robots", "formdiver"))
    said = ",".join([header, *(meta.get("content", "") for meta in metas)]).lower()
    directives = [directive.strip() for directive in said.split(",")]
    return "none" in directives or any("nofollow" in directive for directive in directives)
