"""A result page's menu or checkbox that keeps some records back, such as other years', and that the form lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from ...html.controls import Control, HtmlForm
from ...html.text import fold, text_of
from ...parser import Document
from ...pressing import is_safe_form, owner_of
from ...processor import submit, submit_choice
from ...words import says
from ...words.markup import named
from ...words.states import LIVE_STATES, is_shelved, widens
from .controls import is_in_body, outside, shown_text
from .lists import Asked, ResultList
from .strips import MOST_TABS, is_year

Choice = tuple[ResultList, str]  # with the value that asks for it

FEWEST_ROWS = 3  # that all show a kind, for that to be no accident


def menu_lists(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> Iterator[list[ResultList]]:
    for element in outside(document.root, listing, "select", "input"):
        name = element.get("name", "")
        if name and name not in asked.sent and not named(name, "sort", "page_size", "setting"):
            choices = _of_menu(element, listing, asked) if element.tag == "select" else _of_checkbox(element)
            if choices and is_in_body(element) and (owner := _owner(document, element, asked)):
                yield [replace(one, request=submit_choice(*owner, value)) for one, value in choices]


def _of_menu(select: HtmlElement, listing: Sequence[HtmlElement], asked: Asked) -> list[Choice]:
    """The chosen option, and "All" or else every other."""
    options = select.findall(".//option")
    if not 1 < len(options) <= MOST_TABS:
        return []
    shown = next((option for option in options if "selected" in option.attrib), options[0])
    label = shown_text(shown)
    if (label.isdecimal() and not is_year(label)) or any(label.startswith(value) for value in asked.typed):
        return []  # a page size, or a facet that the query has set
    general = next((option for option in options if says(shown_text(option), "any")), None)
    if general is not None:
        options = [] if general is shown or not shown.get("value", label) else [shown, general]
    elif not _divides(options, label, listing):
        return []
    names = {option: shown_text(option) for option in options}
    return [(ResultList(name, one is shown, control=one), one.get("value", name)) for one, name in names.items()]


def _of_checkbox(box: HtmlElement) -> list[Choice]:
    """A clear one, such as "Include expired licences"."""
    if box.get("type") != "checkbox" or "checked" in box.attrib:
        return []
    labels = box.xpath("ancestor::label | //label[@for = $id]", id=box.get("id", "-"))
    label = text_of(labels[0]) if labels else fold(box.tail or "")
    return [(ResultList("", True), ""), (ResultList(label, control=box), box.get("value", "on"))] * widens(label)


def _divides(options: list[HtmlElement], shown: str, listing: Sequence[HtmlElement]) -> bool:
    """Whether the chosen value restricts the records."""
    if shown.casefold() in LIVE_STATES and any(is_shelved(shown_text(option)) for option in options):
        return True
    if all(is_year(shown_text(option)) for option in options):
        return all(shown[:4] in record.text_content() for record in listing)
    is_borne_out = len(listing) >= FEWEST_ROWS and all(shown in map(fold, record.itertext()) for record in listing)
    return is_borne_out and not any(says(shown_text(option), "choose", "sorted") for option in options)


def _owner(document: Document, select: HtmlElement, asked: Asked) -> tuple[HtmlForm, Control] | None:
    """Its form, if that only repeats the search."""
    owned = owner_of(document, select)
    if not owned or not owned[1].name or not is_safe_form(owned[0]):
        return None
    if submit(owned[0], {}).url.partition("?")[0] != document.url.partition("?")[0]:
        return None
    kept = {value.casefold() for control in owned[0].controls for value in control.selected}
    return owned if kept.issuperset(value.casefold() for value in asked.typed) else None
