"""The controls that may lead to the next page, each with its named signs. weights/next_page.toml weighs them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, takewhile

from lxml.html import HtmlElement

from ...parser import Document
from ...pressing import address_of
from ...processor import postback_of
from ...weights import Features
from ...words import BOUNDARY, NUMBER, concepts, find_matches, tokenize
from ...words.markup import named
from .addresses import advance, positions_in, stepping_links
from .controls import descriptions, identifiers, is_disabled, is_within, page_number, pressables, shown_text
from .numbered import following_numbers

_ARROWS = frozenset(">›→❯▶►▸〉＞⟩⇒➔➜") | {"->", "-->", "=>"}
_DOUBLE_ARROWS = frozenset("»≫》⟫") | {">>", ">>>", "››", "＞＞"}  # the next page, or else the last
_BACK_ARROWS = frozenset("<‹←«") | {"<<"}
_NO_ADDRESS = re.compile(r"#?|javascript:\s*(void\s*\(0\))?;?")
_COUNTED = re.compile(r"[(（]\d[\d,]*[)）]")
_ASIDE = re.compile(r"(?<=\S)(?: \(| ?（).*[)）]$")  # "next (older)", or the title with which the next page starts
_LONGEST_CAPTION = 40
_WORDINGS = ("says next", "says more results", "arrow", "says show more", "double arrow", "says more")  # surest first
_ELSEWHERE = "says something else"  # the previous or the last page, or the next article, month or anything else
_HINTS = {"double arrow", "says more", "points right", "next page number", "next page number of a known list"}

Signs = list[str]


def candidates(document: Document, page: int | None, listing: Sequence[HtmlElement]) -> dict[HtmlElement, Features]:
    """`page` is the number of this page, and `listing` holds its records."""
    texts = {element: shown_text(element) for element in pressables(document.root, listing)}
    own = _own_signs_by_control(document, texts, page, listing)
    numbered = dict(following_numbers(texts, page, len(listing)))
    offered = [element for element in {**own, **numbered} if not is_disabled(element)]
    counted = {address_of(element) for element in numbered} - {None}
    targets = Counter(text for text, _ in {(texts[element], address_of(element)) for element in offered})
    found: dict[HtmlElement, Features] = {}
    for element in (element for element in offered if not _leads_nowhere(document, element, texts)):
        address, signs = address_of(element), own.get(element, [])
        ahead = None if address is None else advance(document.url, _target(document, address))
        if ahead == 0 and _leads_back(element, texts):
            continue
        if ahead == 0 and page == 1 and not positions_in(document.url):  # pages may be counted from 0
            leads_further = element in numbered or any(sign.endswith("more") for sign in signs)
            ahead = None if "arrow" in signs else int(leads_further)
        is_apart = address is not None and bool(counted) and address not in counted
        placed = {
            "any control": True,
            "following number": element in numbered,
            "following number in a pager": numbered.get(element, False),
            "stands as a pager": element in own and _stands_as_pager(element, texts, listing),
            "no address": address is None and element not in numbered and not postback_of(element),
            "address one ahead": ahead == 1,
            "address further ahead": ahead is not None and ahead > 1,
            "address not ahead": ahead is not None and ahead < 1,
            "leads where the following number does": address in counted and element not in numbered,
            "leads elsewhere than the following number": is_apart and not _is_plain(signs),
            "one of many alike": targets[texts[element]] > 2,  # one in each record, or in each box of the page
        }
        found[element] = dict.fromkeys([*signs, *(name for name, is_present in placed.items() if is_present)], 1.0)
    return found


def leads_on(element: HtmlElement, text: str) -> bool:
    """Whether a control calls itself the way to a next page."""
    signs = _own_signs(element, text)
    return len(signs) > 1 or not _HINTS.issuperset(signs)


def _own_signs_by_control(
    document: Document, texts: dict[HtmlElement, str], page: int | None, listing: Sequence[HtmlElement]
) -> dict[HtmlElement, Signs]:
    own = {element: signs for element, text in texts.items() if (signs := _own_signs(element, text))}
    for link, sign in stepping_links(document.url, texts, page, len(listing)):
        if sign.startswith("next of some number") and _COUNTED.search(f"{texts[link]} {link.tail or ''}"[:60]):
            continue  # a facet's values may be numbered too
        if _names_another_page(document, link, texts[link]):
            continue
        if len(texts[link]) <= _LONGEST_CAPTION and _wording(texts[link]) != _ELSEWHERE and not texts[link].isdecimal():
            own.setdefault(link, []).append(sign)
    plain = {element: signs for element, signs in own.items() if _is_plain(signs)}
    is_last_page = any(is_disabled(element) and is_within(element, "pager") for element in plain)
    return plain if is_last_page else own


def _names_another_page(document: Document, link: HtmlElement, text: str) -> bool:
    """In several words, none of them a pager's. The number in its address then only happens to fit."""
    path, mark, _ = _target(document, link.get("href", "")).partition("?")
    return bool(mark) and path != document.url.partition("?")[0] and len(text.split()) > 2 and not _wording(text)


def _is_plain(signs: Signs) -> bool:
    """It says "next", or two signs that are more than hints agree."""
    return "says next" in signs or len(set(signs) - _HINTS) > 1


def _own_signs(element: HtmlElement, text: str) -> Signs:
    """What a control says about itself."""
    signs = ["rel is next"] if "next" in element.get("rel", "").lower().split() else []
    if element.tag == "link":
        return signs
    if len(text) > _LONGEST_CAPTION and len(text := _ASIDE.sub("", text)) > _LONGEST_CAPTION:
        return []
    said = [_wording(caption) for caption in (text, *descriptions(element))]
    if _ELSEWHERE in said and said[0] != "says next":
        return []
    signs += [wording for wording in _WORDINGS if wording in said][:1]
    if not signs and any(map(str.isalnum, text)):
        return []
    names = identifiers(element)
    if named(names, "next") or (not signs and named(names, "more") and not named(names, "previous")):
        return [*signs, "named next"]
    if named(names, "previous") and "says next" not in signs and len(signs) < 2:
        return []
    return [*signs, "points right"] if named(names, "right") else signs


@lru_cache(maxsize=2048)
def _wording(caption: str) -> str | None:
    symbols = caption.strip("[]() ").replace(" ", "")
    caption = _ASIDE.sub("", caption)
    if symbols in _ARROWS or symbols in _DOUBLE_ARROWS:
        return "arrow" if symbols in _ARROWS else "double arrow"
    said = concepts(caption) if len(caption) <= _LONGEST_CAPTION else frozenset()
    if "next" not in said and "more" not in said:
        return _ELSEWHERE if "previous" in said else None
    words = tokenize(caption).words
    known = ("next", "more", "page", "counted", "shown")
    explained = {at for match in find_matches(words) if match.concept in known for at in range(match.start, match.end)}
    others = [word for at, word in enumerate(words) if at not in explained and word not in (BOUNDARY, NUMBER, "-")]
    if "next" not in said:
        more = (
            "says more results" if said & {"counted", "load"} else "says show more" if "shown" in said else "says more"
        )
        return None if len(others) > 1 else more
    if "block" in said:
        return None
    return "says next" if not others or (NUMBER in words and len(others) == 1 and "period" not in said) else _ELSEWHERE


def _leads_nowhere(document: Document, element: HtmlElement, texts: dict[HtmlElement, str]) -> bool:
    """No weight can make such a control the next page."""
    if (address := address_of(element)) is None:
        return _leads_elsewhere(element) or _is_inert(element, texts)
    target = _target(document, address)
    return not target.startswith("http") or target == document.url.partition("#")[0] or _leads_elsewhere(element)


def _leads_back(element: HtmlElement, texts: dict[HtmlElement, str]) -> bool:
    """On a list's only page, "Next" may have the address that "First" has."""
    before = takewhile(lambda one: one is not element, _controls_beside(element))
    return any(address_of(one) == address_of(element) and _wording(texts.get(one, "")) == _ELSEWHERE for one in before)


def _target(document: Document, address: str) -> str:
    return (document.resolve(address) or "").partition("#")[0]


def _leads_elsewhere(element: HtmlElement) -> bool:
    """To the next slide, article or month."""
    if advance("", element.get("href", "")) is not None:
        return False
    leaves_page = address_of(element) or postback_of(element)
    return is_within(element, "elsewhere", depth=3) or (not leaves_page and is_within(element, "slides", depth=3))


def _stands_as_pager(element: HtmlElement, texts: dict[HtmlElement, str], listing: Sequence[HtmlElement]) -> bool:
    follows_back = (before := element.getprevious()) is not None and texts.get(before, "") in _BACK_ARROWS
    if is_within(element, "pager") or _numbers_beside(element, texts) or follows_back:
        return True
    ends = [node for last in listing[-1:] for node in (last, *islice(last.iterancestors(), 2))]
    return any(node.getprevious() in ends for node in (element, *islice(element.iterancestors(), 2)))


def _controls_beside(element: HtmlElement) -> list[HtmlElement]:
    parent = element.getparent()
    row = parent.getparent() if parent is not None and len(parent) == 1 else parent
    if row is None or len(row) > 60:
        return []
    return list(islice(row.iter("a", "button", "input"), 60))


def _numbers_beside(element: HtmlElement, texts: dict[HtmlElement, str]) -> list[HtmlElement]:
    return [link for link in _controls_beside(element) if page_number(texts.get(link, ""))]


def _is_inert(element: HtmlElement, texts: dict[HtmlElement, str]) -> bool:
    """An anchor with no address is switched off, unless the pager's others have none either and a script works all."""
    if element.tag != "a" or not set(element.keys()) <= {"class", "title", "href"}:
        return False
    if "href" in element.attrib:
        others = (one for one in _controls_beside(element) if _goes_back(texts.get(one, "")))
        return bool(_NO_ADDRESS.fullmatch(element.get("href", ""))) and any(map(_says_where_to, others))
    numbers = _numbers_beside(element, texts)
    return len(numbers) < 2 or any("href" in link.attrib for link in numbers)


def _goes_back(text: str) -> bool:
    return bool(page_number(text)) or text in _BACK_ARROWS or _wording(text) == _ELSEWHERE


def _says_where_to(control: HtmlElement) -> bool:
    return bool(address_of(control) or postback_of(control) or (control.tag != "a" and control.get("name")))
