"""Which control leads to the next page. Wording, markup, numbering and addresses each add their weight."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from ...model import Request
from ...parser import Document
from ...pressing import address_of, is_safe, is_safe_form, owner_of, request_for
from ...processor import postback, postback_of, submit
from ...words import BOUNDARY, NUMBER, concepts, find_matches, tokenize
from ...words.markup import named
from .addresses import advance, stepping_links
from .controls import descriptions, identifiers, is_disabled, is_within, outside, page_number, pressables, shown_text
from .numbered import following_numbers

ENOUGH = 3
_ARROWS = frozenset(">›→❯▶►▸〉＞⟩⇒➔➜") | {"->", "-->", "=>"}
_DOUBLE_ARROWS = frozenset("»≫》⟫") | {">>", ">>>", "››", "＞＞"}  # the next page, or else the last
_LONGEST_CAPTION = 40


@dataclass(frozen=True, slots=True)
class NextPage:
    request: Request | None  # None where only a browser can press it
    element: HtmlElement


def find_next(document: Document, page: int | None = None, listing: Sequence[HtmlElement] = ()) -> NextPage | None:
    """`page` is the number of this page, and `listing` holds its records."""
    texts = {element: shown_text(element) for element in pressables(document.root, listing)}
    signs = {element: weight for element, text in texts.items() if (weight := _signs(element, text))}
    for link, weight in stepping_links(document.url, texts, page, len(listing)):
        if len(texts[link]) <= _LONGEST_CAPTION and _wording(texts[link]) >= 0 and not texts[link].isdecimal():
            signs[link] = signs.get(link, 0) + weight
    if any(weight >= 4 and is_disabled(element) and is_within(element, "pager") for element, weight in signs.items()):
        signs = {element: weight for element, weight in signs.items() if weight >= 4}  # the last page says so
    numbered = dict(following_numbers(texts, page))
    scores = _scores(document, signs, numbered, texts, listing)
    for element in sorted(scores, key=lambda element: -scores[element]):
        if scores[element] >= ENOUGH and is_safe(document, element):
            return NextPage(request_for(document, element), element)
    return _page_menu(document, page, listing)


def leads_on(element: HtmlElement, text: str) -> bool:
    """Whether a control calls itself the way to a next page."""
    return _signs(element, text) >= 2


def _signs(element: HtmlElement, text: str) -> float:
    """What a control says about itself."""
    is_related = "next" in element.get("rel", "").lower().split()
    if element.tag == "link":
        return 3 * is_related
    if len(text) > _LONGEST_CAPTION:
        return 0
    wording = [_wording(caption) for caption in (text, *descriptions(element))]
    if min(wording) < 0 and wording[0] < 4:
        return 0
    weight = max(wording) + 3 * is_related
    if weight or not any(map(str.isalnum, text)):
        names = identifiers(element)
        if named(names, "previous") and not named(names, "next") and weight < 4:
            return 0
        weight += 2 * (named(names, "next") or (not weight and named(names, "more"))) or 1.5 * named(names, "right")
    return weight


@lru_cache(maxsize=2048)
def _wording(caption: str) -> float:
    """Negative for the previous or the last page, and for the next article, month or anything else."""
    symbols = caption.strip("[]() ").replace(" ", "")
    caption = caption.partition(" (")[0] if caption.endswith(")") else caption  # "next (older)", "Next (10 more)"
    if symbols in _ARROWS or symbols in _DOUBLE_ARROWS:
        return 2 if symbols in _ARROWS else 1.5
    said = concepts(caption) if len(caption) <= _LONGEST_CAPTION else frozenset()
    if "next" not in said and "more" not in said:
        return -1 if "previous" in said else 0
    words = tokenize(caption).words
    known = ("next", "more", "page", "counted", "shown")
    explained = {at for match in find_matches(words) if match.concept in known for at in range(match.start, match.end)}
    others = [word for at, word in enumerate(words) if at not in explained and word not in (BOUNDARY, NUMBER, "-")]
    if "next" not in said:
        return 0 if len(others) > 1 else 3.5 if said & {"counted", "load"} else 1 + ("shown" in said)
    if "block" in said:
        return 0
    return 4 if not others or (NUMBER in words and len(others) == 1 and "period" not in said) else -1


def _scores(
    document: Document,
    signs: dict[HtmlElement, float],
    numbered: dict[HtmlElement, float],
    texts: dict[HtmlElement, str],
    listing: Sequence[HtmlElement],
) -> dict[HtmlElement, float]:
    candidates = [element for element in {**signs, **numbered} if not is_disabled(element)]
    counted = {address_of(element) for element in numbered} - {None}
    targets = Counter(text for text, _ in {(texts[element], address_of(element)) for element in candidates})
    scores = {}
    for element in candidates:
        address = address_of(element)
        score = signs.get(element, 0) + numbered.get(element, 0) - 9 * _leads_elsewhere(element)
        score += 1.5 * (element in signs and _stands_as_pager(element, texts, listing))
        if address is None:
            score -= 9 * _is_inert(element, texts) + 0.5 * (element not in numbered)
        else:
            score += _progress(document, address) + 2 * (address in counted and element not in numbered)
            score -= 2 * (bool(counted) and address not in counted and signs.get(element, 0) < 4)
        scores[element] = score - 4 * (targets[texts[element]] > 2)  # one in each record, or in each box of the page
    return scores


def _leads_elsewhere(element: HtmlElement) -> bool:
    """To the next slide, article or month."""
    if advance("", element.get("href", "")) is not None:
        return False
    leaves_page = address_of(element) or postback_of(element)
    return is_within(element, "elsewhere", depth=3) or (not leaves_page and is_within(element, "slides", depth=3))


def _stands_as_pager(element: HtmlElement, texts: dict[HtmlElement, str], listing: Sequence[HtmlElement]) -> bool:
    if is_within(element, "pager") or _numbers_beside(element, texts):
        return True
    ends = [node for last in listing[-1:] for node in (last, *islice(last.iterancestors(), 2))]
    return any(node.getprevious() in ends for node in (element, *islice(element.iterancestors(), 2)))


def _numbers_beside(element: HtmlElement, texts: dict[HtmlElement, str]) -> list[HtmlElement]:
    parent = element.getparent()
    row = parent.getparent() if parent is not None and len(parent) == 1 else parent
    if row is None or len(row) > 60:
        return []
    return [link for link in islice(row.iter("a", "button", "input"), 60) if page_number(texts.get(link, ""))]


def _is_inert(element: HtmlElement, texts: dict[HtmlElement, str]) -> bool:
    """An anchor with no address is switched off, unless the page numbers have none either and a script works all."""
    if element.tag != "a" or not set(element.keys()) <= {"class", "title"}:
        return False
    numbers = _numbers_beside(element, texts)
    return len(numbers) < 2 or any("href" in link.attrib for link in numbers)


def _progress(document: Document, address: str) -> float:
    url = (document.resolve(address) or "").partition("#")[0]
    if not url.startswith("http"):
        return -9
    ahead = advance(document.url, url)
    if url == document.url.partition("#")[0]:
        return -9
    if ahead is None:
        return 0
    return 2 if ahead == 1 else 1 if ahead > 0 else -1


def _page_menu(document: Document, page: int | None, listing: Sequence[HtmlElement]) -> NextPage | None:
    """A menu of page numbers, where there is nothing else."""
    for select in outside(document.root, listing, "select"):
        is_pager = named(select.get("name") or select.get("id", ""), "page") or is_within(select, "pager", depth=2)
        if is_pager and (following := next(_following_option(document, select, page), None)):
            return following
    return None


def _following_option(document: Document, select: HtmlElement, page: int | None) -> Iterator[NextPage]:
    options = list(select.iter("option"))
    if [page_number(shown_text(option)) for option in options] != list(range(1, len(options) + 1)):
        return
    current = next((at for at, option in enumerate(options, 1) if "selected" in option.attrib), page or 1)
    for option in options[current : current + 1]:
        value, owned = option.get("value", shown_text(option)), owner_of(document, select)
        if not value.isdecimal() and any(sign in value for sign in "/?."):
            yield NextPage(request_for(document, select.makeelement("a", {"href": value})), option)
        elif owned and owned[1].name and is_safe_form(owned[0]):
            event, settings = postback_of(select), {owned[1].name: (value,)}
            yield NextPage(postback(owned[0], *event, settings) if event else submit(owned[0], settings), option)
        else:
            yield NextPage(None, option)
