"""Links from a page to its site's search form."""

from urllib.parse import unquote, urlsplit

from ..html.sites import is_same_site
from ..parser import Document, Hyperlink
from ..words import CHANGES, concepts
from ..words.markup import named
from .buttons import caption_of

_FILES = (".pdf", ".zip", ".xml", ".rss", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".jpg", ".png")
_LONGEST_TEXT = 40


def search_links(document: Document) -> list[str]:
    """Links and frames that may lead to a search form, the likeliest first."""
    frames = ((frame, document.resolve(frame.get("src", ""))) for frame in document.root.iter("frame", "iframe"))
    framed = [Hyperlink(url, "", frame) for frame, url in frames if url]
    scored = ((_search_score(link), link) for link in (*document.links, *framed))
    ordered = sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])
    urls = (link.url.partition("#")[0] for _, link in ordered if _is_safe_page(link, document))
    return [url for url in dict.fromkeys(urls) if url != document.url.partition("#")[0]]


def _search_score(link: Hyperlink) -> float:
    said, address = _said(link), _address(link)
    is_search = "search" in said or named(address, "search")
    signs = (
        (3, "search" in said),
        (2, named(address, "search")),
        (2, is_search and ("advanced" in said or named(address, "advanced"))),
        (1, "catalogue" in said),
        (2, link.element.tag in ("frame", "iframe")),
        (-4, "help" in said),
        (-2, "=" in address and "search" not in said and link.element.tag == "a"),  # somebody's ready-made query
    )
    return sum(weight for weight, is_present in signs if is_present)


def _said(link: Hyperlink) -> frozenset[str]:
    text = link.text or caption_of(link.element)
    return concepts(text) if len(text) <= _LONGEST_TEXT else frozenset()


def _address(link: Hyperlink) -> str:
    parts = urlsplit(link.url)
    return unquote(f"{parts.path} {parts.query}")


def _is_safe_page(link: Hyperlink, document: Document) -> bool:
    parts, said = urlsplit(link.url), _said(link)
    if parts.scheme not in ("http", "https") or parts.path.lower().endswith(_FILES):
        return False
    acts = said & (CHANGES | {"export"}) or ("clear" in said and "search" not in said)
    return (
        is_same_site(link.url, document.base)
        and not acts
        and not named(_address(link), "login", "subscribe", "order", "edit", "export")
    )
