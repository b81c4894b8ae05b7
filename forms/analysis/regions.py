"""The search within a form that wraps a whole page, or among controls that no form owns."""

from __future__ import annotations

from collections.abc import Iterator

from lxml.html import HtmlElement

from ..words import CHANGES, concepts, says
from ..words.markup import named
from .fields import Field
from .promise import promise_of
from .purpose import Part, hazard_of, kind_of, page_titles

_STATE_FIELDS = ("__VIEWSTATE", "__EVENTTARGET", "javax.faces.ViewState", "jakarta.faces.ViewState")
_MOST_BYSTANDERS = 4  # a login box and a newsletter field


def wraps_page(whole: Part) -> bool:
    if whole.html.index is None or any(control.name in _STATE_FIELDS for control in whole.html.controls):
        return True
    return len(whole.buttons) > 1 and bool(whole.element.xpath("boolean(.//h1 | .//main | .//nav)"))


def search_region(whole: Part) -> Part | None:
    """None also where the page is there for something else, and only has a search box in its margin."""
    regions = [region for region in _regions(whole) if kind_of(region) == "search"]
    best = max(regions, key=promise_of, default=None)
    if best is None or whole.html.index is None:
        return best
    if not (best.button and best.button.submits and (best.button.control.name or best.button.control.type == "button")):
        return None  # the server could not tell a search from the form's other uses
    bystanders = [field for field in whole.shown if field not in best.fields and field.is_box]
    if not any(map(_is_foreign, bystanders)) and not any(button.changes for button in whole.buttons):
        return best
    is_main = len(best.shown) > 1 or not _is_about_change(whole)
    return best if is_main and len(bystanders) <= max(_MOST_BYSTANDERS, len(best.shown)) else None


def _regions(whole: Part) -> Iterator[Part]:
    anchors = [button.element for button in whole.buttons if button.act in ("search", "show")]
    if whole.html.index is None:
        anchors += [field.element for field in whole.shown if field.is_box and field.means("search", "keyword")]
        anchors += [field.element for field in whole.shown if field.type == "search"]
    for anchor in anchors[:12]:
        if region := _grown(whole, anchor):
            yield region


def _grown(whole: Part, anchor: HtmlElement) -> Part | None:
    """The widest surroundings of a button that take in nothing with another purpose."""
    region = None
    for ancestor in anchor.iterancestors():
        inside = set(ancestor.iter("input", "select", "textarea", "button", "a"))
        fields = [field for field in whole.fields if field.element in inside]
        buttons = [button for button in whole.buttons if button.element in inside]
        added = [field for field in fields if not region or field not in region.fields]
        rivals = [button for button in buttons if region and button not in region.buttons]
        if any(field.type == "password" for field in added):
            break
        if region and (any(map(_is_foreign, added)) or any(b.changes or b.act == "search" for b in rivals)):
            break
        if added:
            region = Part(whole.html, ancestor, fields, sorted(buttons, key=lambda b: b.element is not anchor))
        if ancestor is whole.element:
            break
    return region


def _is_foreign(field: Field) -> bool:
    return bool(hazard_of(field, False)) or field.type == "email" or field.means("personal", "login", "subscribe")


def _is_about_change(whole: Part) -> bool:
    titles = page_titles(whole.element)
    if any(says(title, "search") for title in titles) or named(whole.address, "search"):
        return False
    return any(concepts(title) & CHANGES for title in titles) or named(whole.address, *sorted(CHANGES))
