"""The search within a form that wraps a whole page, or among controls that no form owns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ..html.text import lies_in, page_titles, text_of
from ..words import CHANGES, concepts, says
from ..words.markup import named
from ..words.states import is_shelved
from .buttons import Button
from .fields import Field
from .form_score import form_score
from .labels import common_ancestor
from .part import Part
from .purpose import kind_of
from .vetoes import hazard_of

_STATE_FIELDS = ("__VIEWSTATE", "__EVENTTARGET", "javax.faces.ViewState", "jakarta.faces.ViewState")
_MOST_BYSTANDERS = 4  # the boxes of a login and of a newsletter
_MOST_ANCHORS = 5
_LONGEST_NOTICE = 1000  # characters


def wraps_page(whole: Part) -> bool:
    if whole.html.index is None or any(control.name in _STATE_FIELDS for control in whole.html.controls):
        return True
    searches = {(one.control.name, one.control.value) for one in whole.buttons if one.act in ("search", "show")}
    is_by_number_first = len(searches) > 1 and len(whole.boxes) > 1 and whole.boxes[0].takes_identifier
    if is_by_number_first and not any(button.changes for button in whole.buttons):
        return True  # another button may search by name
    return len(whole.buttons) > 1 and bool(whole.element.xpath("boolean(.//h1 | .//main | .//nav)"))


def search_region(whole: Part) -> Part | None:
    """None also where the page is there for something else, and only has a search box in its margin."""
    own = _without_site_search(whole) if whole.html.index is None else whole
    regions = (_region(own, anchor) for anchor in _anchors(own)[:_MOST_ANCHORS])
    best = max((region for region in regions if kind_of(region) == "search"), key=form_score, default=None)
    if best is None or whole.html.index is None:
        return best
    others = list(dict.fromkeys(whole.shown).keys() - best.fields)
    if not any(map(_is_foreign, others)) and not any(button.changes for button in whole.buttons):
        return best
    return best if _stands_apart(best, whole, others) and _is_main(best, whole, others) else None


def _without_site_search(whole: Part) -> Part:
    """The box at the head of every page is no part of this page's own search, unless all else there may refine it."""
    rest = [field for field in whole.shown if not _is_in_head(field.element)]
    has_button = any(button.act == "search" and not _is_in_head(button.element) for button in whole.buttons)
    if not (any(field.is_box for field in rest) if has_button else len(rest) == 1 and _takes_keywords(rest[0])):
        return whole
    fields = [field for field in whole.fields if not (_takes_keywords(field) and _is_in_head(field.element))]
    return replace(whole, fields=fields)


def _is_in_head(element: HtmlElement) -> bool:
    banner = "ancestor::*[self::nav or self::header or @role='banner' or @role='navigation'][not(ancestor::main)]"
    return bool(element.xpath(banner))


def _takes_keywords(field: Field) -> bool:
    return field.is_box and (field.type == "search" or field.means("search", "keyword"))


def _anchors(whole: Part) -> list[HtmlElement]:
    anchors = [button.element for act in ("search", "show") for button in whole.buttons if button.act == act]
    if whole.html.index is None:
        return anchors + [field.element for field in whole.shown if _takes_keywords(field) or whole.has_only_live_menus]
    return anchors + [button.element for button in whole.buttons if button.act in ("submit", "unknown")]


def _region(whole: Part, anchor: HtmlElement) -> Part:
    """Everything but the fields that have another purpose or belong to another button."""
    taken = {element for territory in _territories(whole, anchor) for element in territory.iter()}
    fields = [field for field in whole.fields if field.element not in taken]
    buttons = [button for button in whole.buttons if button.element not in taken]
    buttons.sort(key=lambda button: button.element is not anchor)
    holders = [common_ancestor([anchor, field.element]) for field in fields] or [anchor]
    holder = min(holders, key=lambda holder: len(list(holder.iterancestors())))
    return Part(whole.html, holder, fields, _less_those_of_rows(buttons, holder))


def _less_those_of_rows(buttons: list[Button], search: HtmlElement) -> list[Button]:
    """Each row of a list beside the search may have its own, such as "Add to basket"."""
    acts = Counter(button.act for button in buttons)
    return [one for one in buttons if not (one.changes and acts[one.act] > 2) or lies_in(one.element, (search,))]


def _territories(whole: Part, anchor: HtmlElement) -> Iterator[HtmlElement]:
    own = {anchor, *anchor.iterancestors()}
    with_field = {ancestor for field in whole.shown for ancestor in field.element.iterancestors()}
    with_button = {ancestor for button in whole.buttons for ancestor in button.element.iterancestors()}
    is_loose = whole.html.index is None
    foreign = [field.element for field in whole.fields if _is_foreign(field) or (is_loose and _acts_alone(field))]
    rivals = [button.element for button in whole.buttons if button.changes or button.act in ("search", "submit")]
    # A mere "Go" may apply an order or a page size to this search. With a box of its own, it is another search.
    with_box = {ancestor for field in whole.shown if field.is_box for ancestor in field.element.iterancestors()}
    showing = [button.element for button in whole.buttons if button.act == "show"]
    for seed in foreign + rivals + showing:
        apart = list(takewhile(lambda element: element not in own, (seed, *seed.iterancestors())))
        complete = [element for element in apart if element in with_field and element in with_button]
        complete = [element for element in complete[:1] if seed not in showing or element in with_box]
        yield from complete or (apart[-1:] if seed in foreign else ())


def _is_foreign(field: Field) -> bool:
    if hazard_of(field, False) or field.type == "email" or field.means("personal", "subscribe"):
        return True
    shows_shelved = says(field.label, "listing", "include") and is_shelved(field.label)
    return field.means("login") and not shows_shelved  # 注销 is "log out", and also "struck off"


def _acts_alone(field: Field) -> bool:
    """With no form to hold it back, such a control may act when it is set: a menu of commands, a chat, a consent."""
    if field.is_box:
        return any(says(text, "message") for text in (field.label, field.hint))
    if field.type == "select":
        return any(says(option.label, "commands") for option in field.sample[:1])
    around = (text for one in islice(field.element.iterancestors(), 4) if len(text := text_of(one)) < _LONGEST_NOTICE)
    return field.type == "checkbox" and any("cookie" in text.lower() for text in around)


def _stands_apart(region: Part, whole: Part, others: list[Field]) -> bool:
    """Whether the server can tell a search from the form's other uses."""
    button = region.button
    if button is None or not button.submits:
        return False
    if button.control.name or button.control.type == "button":
        return True
    return not others and all(rival.control.name for rival in whole.buttons if rival.changes)


def _is_main(region: Part, whole: Part, others: list[Field]) -> bool:
    if sum(field.is_box for field in others) > max(_MOST_BYSTANDERS, len(region.shown)):
        return False
    titles, address = page_titles(whole.element), whole.address or urlsplit(whole.html.page_url).path
    if len(region.shown) > 2 or any(says(title, "search") for title in titles) or named(address, "search"):
        return True
    is_about_change = any(concepts(title) & CHANGES for title in titles) or named(address, *sorted(CHANGES))
    has_long_form = any(field.type == "textarea" for field in others) or sum(f.type == "password" for f in others) > 1
    return not is_about_change and not has_long_form
