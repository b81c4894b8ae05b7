"""A result page's menu or checkbox that keeps some records back, such as other years', and that the form lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...html.controls import Control, HtmlForm
from ...html.jump_menus import jump_addresses
from ...html.text import fold, text_of
from ...parser import Document
from ...pressing import get_request, is_safe_form, owner_of
from ...processor import submit, submit_choice
from ...words import says
from ...words.markup import named
from ...words.states import LIVE_STATES, is_shelved, widens
from .controls import is_in_body, outside, shown_text
from .lists import Asked, ResultList, is_borne_out
from .periods import is_year, may_lie_in, years_of
from .strips import MOST_CHOICES

Choice = tuple[ResultList, str]  # with the value that asks for it


def menu_lists(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> Iterator[list[ResultList]]:
    for element in outside(document.root, listing, "select", "input"):
        name = element.get("name", "")
        jumps = jump_addresses(element)
        if not jumps and (not name or name in asked.sent or named(name, "sort", "page_size", "setting")):
            continue
        choices = _of_menu(element, listing, asked) if element.tag == "select" else _of_checkbox(element)
        if not choices or not is_in_body(element):
            continue
        if jumps:
            yield [own for one, _ in choices if (own := _jumped_to(one, jumps, document, asked))]
        elif owner := _owner(document, element, asked):
            yield [replace(one, request=submit_choice(*owner, value)) for one, value in choices]


def _jumped_to(one: ResultList, jumps: dict[HtmlElement, str], document: Document, asked: Asked) -> ResultList | None:
    """A page of this site that keeps the search, if there was one."""
    if one.is_open or one.control is None:
        return one
    request = get_request(document, jumps[one.control]) if one.control in jumps else None
    if not request or urlsplit(request.url).netloc != urlsplit(document.url).netloc:
        return None
    keeps_search = asked.is_blank or (bool(asked.typed) and asked.is_kept_by(document, request.url))
    return replace(one, request=request) if keeps_search and not changes_site(request.url, "", one.control) else None


def _of_menu(select: HtmlElement, listing: Sequence[HtmlElement], asked: Asked) -> list[Choice]:
    """The chosen option, and "All" or else every other."""
    options = select.findall(".//option")
    if not 1 < len(options) <= MOST_CHOICES:
        return []
    shown = next((option for option in options if "selected" in option.attrib), options[0])
    if not shown.get("value", "-") and not says(shown_text(shown), "any"):  # a prompt, over whichever is listed
        options.remove(shown)
        shown = next((one for one in options if _divides(options, shown_text(one), listing)), shown)
        if shown not in options or not listing:
            return []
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
    if (years := years_of(shown)) and sum(not years_of(shown_text(option)) for option in options) <= len(options) / 4:
        return all(may_lie_in(record, years) for record in listing)
    return is_borne_out(shown, listing) and not any(says(shown_text(option), "choose", "sorted") for option in options)


def _owner(document: Document, select: HtmlElement, asked: Asked) -> tuple[HtmlForm, Control] | None:
    """Its form, if that only repeats the search."""
    owned = owner_of(document, select)
    if not owned or not owned[1].name or not is_safe_form(owned[0]):
        return None
    if submit(owned[0], {}).url.partition("?")[0] != document.url.partition("?")[0]:
        return None
    kept = {value.casefold() for control in owned[0].controls for value in control.selected}
    return owned if kept.issuperset(value.casefold() for value in asked.typed) else None
