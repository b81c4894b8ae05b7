"""A menu on a result page that shows one year or one kind at a time, and that the search form lacks."""

from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from ...html.controls import Control, HtmlForm
from ...html.text import fold, is_hidden
from ...model import Request
from ...parser import Document
from ...pressing import is_safe_form, owner_of
from ...processor import postback, postback_of, submit
from ...words import says
from ...words.markup import is_margin, named
from .controls import outside, shown_text
from .lists import Asked, ResultList
from .strips import MOST_TABS, is_year

FEWEST_ROWS = 3  # that all show a kind, for that to be no accident


def menu_lists(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> Iterator[list[ResultList]]:
    for select in outside(document.root, listing, "select"):
        name, options = select.get("name", ""), select.findall(".//option")
        if name in asked.menus or not 1 < len(options) <= MOST_TABS or named(name, "sort", "page_size", "setting"):
            continue
        shown = next((option for option in options if "selected" in option.attrib), options[0])
        if _divides(select, options, shown_text(shown), listing) and (owner := _owner(document, select, asked)):
            yield [
                ResultList(shown_text(one), one is shown, control=one, request=_request(one, *owner)) for one in options
            ]


def _divides(select: HtmlElement, options: list[HtmlElement], shown: str, listing: Sequence[HtmlElement]) -> bool:
    """Whether the records all have the chosen value, which restricts them."""
    if any(is_hidden(node) or is_margin(node) for node in (select, *select.iterancestors())):
        return False
    if all(is_year(shown_text(option)) for option in options):
        return all(shown[:4] in record.text_content() for record in listing)
    is_borne_out = len(listing) >= FEWEST_ROWS and all(shown in map(fold, record.itertext()) for record in listing)
    return is_borne_out and not any(says(shown_text(option), "choose", "sorted") for option in options)


def _owner(document: Document, select: HtmlElement, asked: Asked) -> tuple[HtmlForm, Control] | None:
    """Its form, if that only repeats the search."""
    owned = owner_of(document, select)
    if not owned or not owned[1].name or not is_safe_form(owned[0]):
        return None
    kept = {value.casefold() for control in owned[0].controls for value in control.selected}
    return owned if kept.issuperset(value.casefold() for value in asked.typed) else None


def _request(option: HtmlElement, form: HtmlForm, select: Control) -> Request | None:
    settings = {select.name: (option.get("value", shown_text(option)),)}
    return postback(form, *event, settings) if (event := postback_of(select.element)) else submit(form, settings)
