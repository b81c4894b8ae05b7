"""The facets of a result page: lists of counted values, each of which narrows the page's own query."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...analysis.counted_lists import CHOICE_TAGS, CountedChoice, CountedList, counted_lists
from ...analysis.part import COMMAND_NAME
from ...html.controls import HtmlForm
from ...html.text import HANDLE_MARK, UNSENT_MARK, fold
from ...model import Facet, FacetValue, Form, Query, facet_name
from ...parser import Document
from ...pressing import address_of, is_safe_form, owner_of
from ...processor import fill, submit
from ...state import counterpart
from ...words import CHANGES, concepts
from ...words.markup import named
from .controls import outside

MOST_FACETS = 30

Pairs = set[tuple[str, str]]


def find_facets(document: Document, listing: Sequence[HtmlElement], form: Form, query: Query) -> tuple[Facet, ...]:
    if not (lists := counted_lists(outside(document.root, listing, *CHOICE_TAGS))):
        return ()
    page = _FacetPage(document, listing, form, query)
    found = filter(None, (page.facet_of(shown, place) for place, shown in enumerate(lists[:MOST_FACETS], 1)))
    facets: dict[str, Facet] = {}
    for facet in found:
        is_namesake = facet.name in facets and facet.values[0].link  # untitled lists may share one parameter
        name = f"{len(facets) + 1}. {facet.name}" if is_namesake else facet.name
        facets.setdefault(name, replace(facet, name=name))
    return tuple(facets.values())


class _FacetPage:
    def __init__(self, document: Document, listing: Sequence[HtmlElement], form: Form, query: Query) -> None:
        self._document, self._listing, self._form, self._query = document, listing, form, query
        search = fill(form, Query(query.form_filters))
        self._paths = {_path(document.url), _path(search.url)}
        self._here = self._pairs(document.url)
        self._search_path = _path(search.url)
        posted = self._pairs(f"?{(search.body or b'').decode('latin-1')}")
        self._asked = self._here | self._pairs(search.url) | posted | set(query.values.items())
        self._own_form = counterpart(form.html, document.forms)
        is_typed_in_vain = any(UNSENT_MARK in one.element.attrib for one in form.html.controls if form.input(one.name))
        self._is_scripted = document.is_rendered and (form.html.index is None or is_typed_in_vain)

    def facet_of(self, shown: CountedList, place: int) -> Facet | None:
        commands = sum(bool(concepts(choice.label) & CHANGES) for choice in shown.choices)
        if 2 * commands > len(shown.choices):
            return None
        if facet := self._of_menu(shown) or (None if self._is_scripted else self._linked(shown)):
            return facet
        return self._pressed(shown, place) if self._document.is_rendered else None

    def _of_menu(self, shown: CountedList) -> Facet | None:
        """Counts for the options of one of the form's own inputs, which needs no other way to be asked."""
        settings = [self._setting(choice) for choice in shown.choices]
        names = {setting[0] if setting else "" for setting in settings}
        item = self._form.input(names.pop()) if len(names) == 1 else None
        if not (item and item.is_menu):
            return None
        counts = {pair[1]: choice.count for pair, choice in zip(settings, shown.choices, strict=True) if pair}
        values = [FacetValue(one.value, counts.pop(one.value)) for one in item.options if one.value in counts]
        is_all_offered = counts.keys() <= {"", *(item.widest or ())}
        return Facet(item.name, tuple(values)) if values and is_all_offered else None

    def _setting(self, choice: CountedChoice) -> tuple[str, str] | None:
        if url := self._href(choice.control):
            added = self._added(url)
            return added.pop() if len(added) == 1 else None
        return _name_and_value(choice.control)

    def _linked(self, shown: CountedList) -> Facet | None:
        links = {choice: url for choice in shown.choices if (url := self._link(choice)) and self._narrows(url, shown)}
        if len(set(links.values())) < max(len(links), 2, len(shown.choices) / 2):
            return None
        shared = set.intersection(*map(self._added, links.values()))
        if any(COMMAND_NAME.fullmatch(name) and not named(value, "search", "facet") for name, value in shared):
            return None  # the same script shows another kind of page
        values = tuple(FacetValue(choice.label, choice.count, url) for choice, url in links.items())
        parameter = min(self._added(values[0].link), default=(_path(values[0].link).rsplit("/", 2)[-2], ""))[0]
        control = shown.more_control()
        more = None if control is None else self._href(control)
        is_safe = more and control is not None and _host(more) == _host(values[0].link) and self._is_safe(more, control)
        return Facet(facet_name(shown.title or parameter), values, more if is_safe else None)

    def _link(self, choice: CountedChoice) -> str | None:
        control = choice.control
        anchor = next((node for node in choice.item.iter("a") if fold(node.text_content())), control)
        if url := self._href(control) or self._href(anchor):
            return url if self._is_safe(url, anchor) else None
        setting = _name_and_value(control)
        menu = control if control.tag != "option" else next(control.iterancestors("select"), control)
        owned = owner_of(self._document, menu) if setting else None
        return self._submitted(owned[0], *setting) if owned and setting else None

    def _submitted(self, form: HtmlForm, name: str, value: str) -> str | None:
        """A form of facets is seldom a search in itself. One that is sent to the results' address is as good."""
        request = submit(form, {name: (value,)})
        return request.url if request.method == "GET" and self._is_safe(request.url, form.element) else None

    def _href(self, control: HtmlElement) -> str | None:
        address = control.get("value", "") if control.tag == "option" else address_of(control)
        url = self._document.resolve(address) if address and (control.tag != "option" or "?" in address) else None
        return url.partition("#")[0] if url and url.startswith("http") else None

    def _is_safe(self, url: str, control: HtmlElement) -> bool:
        """The results' own path is known to be harmless, whatever it is called."""
        return not changes_site(f"?{urlsplit(url).query}" if _path(url) in self._paths else url, "", control)

    def _narrows(self, url: str, shown: CountedList) -> bool:
        """Whether the address is this search with something added, and not another search or another page."""
        added, names = self._added(url), {name for name, _ in self._pairs(url)}
        is_deeper = shown.is_marked and _path(url) != _path(self._document.url) and self._lies_under_search(url)
        if not (is_deeper or (added and _path(url) in self._paths)):
            return False
        for name, _ in added:
            item = self._form.input(name)
            if name in dict(self._query.filters) or (item and not item.is_menu and item.holds == "text"):
                return False
        earlier = {name for name, _ in self._here - self._pairs(fill(self._form, Query()).url)}
        is_dropped = (_is_filter(name) and name not in names and not self._form.input(name) for name in earlier)
        return not (self._query.facets and not self._query.lists_values and any(is_dropped))

    def _lies_under_search(self, url: str) -> bool:
        """Some sites put a facet's value in the path. Under the site's root lies every other page as well."""
        is_under = bool(urlsplit(self._search_path).path) and _path(url).startswith(f"{self._search_path}/")
        return is_under and {value for _, value in self._query.form_filters} <= {value for _, value in self._pairs(url)}

    def _added(self, url: str) -> Pairs:
        return {pair for pair in self._pairs(url) - self._asked if _is_filter(pair[0])}

    def _pairs(self, url: str) -> Pairs:
        return set(parse_qsl(urlsplit(url).query, encoding=self._document.encoding))

    def _pressed(self, shown: CountedList, place: int) -> Facet | None:
        """Only what is surely a filter is pressed: a poll and a list of chores have counts and ticks as well."""
        choices = [choice for choice in shown.choices if handle_of(choice.control) and self._may_press(choice)]
        rows = " ".join(fold(row.text_content()) for row in self._listing)
        is_shown_in_rows = any(choice.is_ticked_off and choice.label in rows for choice in choices)
        if len(choices) < 2 or not (shown.is_marked or is_shown_in_rows or self._is_in_form(choices[0])):
            return None
        values = tuple(FacetValue(choice.label, choice.count) for choice in choices)
        facet = Facet(facet_name(shown.title or f"list {place}"), values)
        more = shown.more_control()
        return replace(facet, more="") if more is not None and handle_of(more) and not self._href(more) else facet

    def _is_in_form(self, choice: CountedChoice) -> bool:
        own = (form for form in self._document.forms if form.index == self._form.html.index)
        return choice.is_ticked_off and any(one.element is choice.control for form in own for one in form.controls)

    def _may_press(self, choice: CountedChoice) -> bool:
        if url := self._href(choice.control):
            return _path(url) in self._paths and self._is_safe(url, choice.control)
        owned = owner_of(self._document, choice.control)
        is_posted = owned is not None and owned[0].element.get("method", "").lower() == "post"
        is_harmless = not (owned and is_posted) or owned[0] is self._own_form or is_safe_form(owned[0])
        return is_harmless and not changes_site("", "", choice.control)


def handle_of(control: HtmlElement) -> str | None:
    """Finds it in the live page. A styled checkbox is hidden, and pressed by way of what is drawn around it."""
    near = (control, *(list(control.iterancestors())[:2] if control.tag == "input" else ()))
    return next((node.get(HANDLE_MARK) for node in near if node.get(HANDLE_MARK)), None)


def _name_and_value(control: HtmlElement) -> tuple[str, str] | None:
    holder = next(control.iterancestors("select"), control) if control.tag == "option" else control
    name = holder.get("name", "") if holder.tag in ("input", "select") else ""
    return (name, control.get("value", "on")) if name and UNSENT_MARK not in holder.attrib else None


def _is_filter(name: str) -> bool:
    return not named(name, "page", "page_size", "sort") or named(name, "facet")


def _path(url: str) -> str:
    return url.partition("?")[0].partition(";")[0].rstrip("/")


def _host(url: str) -> str:
    return urlsplit(url).netloc
