"""Which control leads to the next page. Wording, markup, numbering and addresses each add their weight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lxml.html import HtmlElement

from ...model import Request
from ...parser import Document
from ...pressing import is_safe, is_safe_form, owner_of, request_for
from ...processor import submit, submit_choice
from ...weights import weighted_sum, weights_of
from ...words import says
from ...words.markup import named
from .addresses import advance
from .candidates import candidates
from .controls import is_within, outside, page_number, shown_text

_LAST_PAGE = re.compile(r"\s*(?:of|/|[页頁]\s*/?\s*共)\s*(\d{1,6})")


@dataclass(frozen=True, slots=True)
class NextPage:
    request: Request | None  # None where only a browser can press it
    element: HtmlElement


def find_next(document: Document, page: int | None = None, listing: Sequence[HtmlElement] = ()) -> NextPage | None:
    """`page` is the number of this page, and `listing` holds its records."""
    weights = weights_of("next_page")
    scores = {element: weighted_sum(signs, weights) for element, signs in candidates(document, page, listing).items()}
    for element in sorted(scores, key=lambda element: -scores[element]):
        if scores[element] > 0 and is_safe(document, element):
            return NextPage(request_for(document, element), element)
    return _page_menu(document, page, listing) or next(_page_boxes(document, listing), None)


def _page_boxes(document: Document, listing: Sequence[HtmlElement]) -> Iterator[NextPage]:
    """A box that holds this page's number, before that of the last: "Page [1] of 12". A browser's press fills none."""
    for box in outside(document.root, listing, "input") if not document.is_rendered else ():
        current, last = page_number(box.get("value", "")), _LAST_PAGE.match(box.tail or "")
        is_ahead = current and last and current < int(last[1]) and named(box.get("name", ""), "page")
        if current and is_ahead and (owned := owner_of(document, box)) and owned[0].index is not None:
            form, control = owned
            button = next((one for one in form.controls if one.element is box.getnext() and one.type == "submit"), None)
            if is_safe(document, button.element) if button else is_safe_form(form):
                yield NextPage(submit(form, {control.name: (str(current + 1),)}, button), box)


def _page_menu(document: Document, page: int | None, listing: Sequence[HtmlElement]) -> NextPage | None:
    """A menu of page numbers, where there is nothing else."""
    for select in outside(document.root, listing, "select"):
        if any(page_number(shown_text(option)) != number for number, option in enumerate(select.iter("option"), 1)):
            continue
        is_pager = named(select.get("name") or select.get("id", ""), "page") or is_within(select, "pager", depth=2)
        is_pager |= any(advance("", option.get("value", "")) is not None for option in select.iterfind("option"))
        is_pager |= _is_worded_as_pager(select)
        if is_pager and (following := next(_following_option(document, select, page), None)):
            return following
    return None


def _is_worded_as_pager(select: HtmlElement) -> bool:
    """As in "Page [1] of 12", or "转到第 [1] 页"."""
    parent, before = select.getparent(), select.getprevious()
    lead = (parent.text if parent is not None else "") if before is None else before.tail or shown_text(before)
    around = f"{(lead or '')[-12:]} {(select.tail or '')[:3]}"
    return says(around, "page") and not says(f"{around} {(select.tail or '')[:12]}", "page_size")


def _following_option(document: Document, select: HtmlElement, page: int | None) -> Iterator[NextPage]:
    options = list(select.iter("option"))
    current = next((at for at, option in enumerate(options, 1) if "selected" in option.attrib), page or 1)
    for option in options[current : current + 1]:
        value, owned = option.get("value", shown_text(option)), owner_of(document, select)
        if not value.isdecimal() and any(sign in value for sign in "/?."):
            yield NextPage(request_for(document, select.makeelement("a", {"href": value})), option)
        elif owned and owned[1].name and is_safe_form(owned[0]):
            yield NextPage(submit_choice(*owned, value), option)
        else:
            yield NextPage(None, option)
