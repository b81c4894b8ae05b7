"""Tells tabs that hold other results from facets, orders, view switches and a site's navigation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...analysis.buttons import act_of
from ...html.text import lies_in, squeezed
from ...parser import Document
from ...pressing import address_of, is_safe, request_for
from ...words import CHANGES, concepts, says
from ...words.markup import is_margin, named
from ...words.states import LIVE_STATES, is_shelved
from .controls import is_within
from .lists import Asked, ResultList, holders_in, is_borne_out, parameters, total_within
from .next_page import find_next
from .periods import may_lie_in, years_of
from .strips import Leaf, Strip, find_strips

_REARRANGING = ("view", "sort", "sorted", "export", "page_size")
_ELSEWHERE = ("navigation", "advanced", "help")
_PLACEHOLDER = 30  # characters that a panel may show while it waits for its script
_TELLING_ROWS = 5
_BOXES = "//input[not(@type) or @type='text' or @type='search']"


def tab_sets(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> Iterator[list[ResultList]]:
    for strip in find_strips(document, listing):
        if len(lists := _Tabs(document, strip, listing, asked).lists()) > 1:
            yield lists


class _Tabs:
    def __init__(self, document: Document, strip: Strip, listing: Sequence[HtmlElement], asked: Asked) -> None:
        self._document, self._strip, self._listing, self._asked = document, strip, listing, asked
        self._panels = {leaf.panel for leaf in strip.leaves if leaf.panel is not None}
        self._is_on_form_page = self._is_unchanged(strip.element)

    def lists(self) -> list[ResultList]:
        strip = self._strip
        is_divided = strip.is_marked or strip.is_counted or self._confined_to or self._is_narrowed
        if not (is_divided or any(map(self._names_subset, strip.leaves))):
            return []
        shown = self._confined_to or strip.open_leaf(self._document) or self._presumably_open()
        if shown is None or not self._bears_on_results(shown):
            return []
        lists = [found for leaf in strip.leaves if (found := self._list_of(leaf, leaf is shown))]
        if whole := next((one for one in lists if not one.obstacle and self._holds_all(one, lists)), None):
            return [replace(one, is_wanted=one is whole) for one in lists]
        return lists

    @cached_property
    def _confined_to(self) -> Leaf | None:
        """The initial, period or value to which the list is confined. The first page of a sorted list fits one too."""
        strip, listing = self._strip, self._listing
        if self._is_open_leaf_borne_out:
            return strip.open_leaf(self._document)
        exact = [leaf for leaf in strip.leaves if leaf.is_exact] if strip.is_serial else []
        fitting = [leaf for leaf in exact if all(map(leaf.fits, listing))]
        is_telling = fitting and len(listing) >= _TELLING_ROWS and not find_next(self._document, None, listing)
        return fitting[0] if is_telling else None

    @cached_property
    def _is_open_leaf_borne_out(self) -> bool:
        strip, listing = self._strip, self._listing
        if not (strip.is_serial or self._has_like_links()) or (shown := strip.open_leaf(self._document)) is None:
            return False
        if not (strip.is_serial and shown.is_serial):
            return is_borne_out(shown.name, listing)
        years = years_of(shown.name)
        return all(may_lie_in(one, years) if years else shown.fits(one) for one in listing)

    def _has_like_links(self) -> bool:
        """Unlike the steps of a breadcrumb, they differ in one value, or in the name of a file."""
        controls = (leaf.control for leaf in self._strip.leaves if leaf.control is not None)
        addresses = [address for control in controls if (address := address_of(control))]
        stems = {re.sub(r"(?<==)[^&]*|[^/?]+(?=\.\w{3,5}$)", "", address) for address in addresses}
        return len(set(addresses)) > 1 == len(stems)

    @cached_property
    def _is_narrowed(self) -> bool:
        """Whether the site has chosen for us, as in "Open | Closed", or "Past year" beside "Any time"."""
        leaves = self._strip.leaves
        general = next((leaf for leaf in leaves if says(leaf.name, "any")), None)
        if not (general or any(is_shelved(leaf.name) for leaf in leaves)):
            return False
        shown = self._strip.open_leaf(self._document)
        is_label = shown is leaves[0] and shown.control is None and shown.name.casefold() not in LIVE_STATES
        return shown is not None and shown is not general and not is_label

    def _holds_all(self, whole: ResultList, lists: list[ResultList]) -> bool:
        """“All types” may, and “All current” may not, so such a name needs the others' counts to add up to its own."""
        counts = [one.count or 0 for one in lists if one is not whole]
        if says(whole.name, "everything"):
            return whole.count is None or max(counts, default=0) <= whole.count
        return says(whole.name, "every") and sum(counts) == (whole.count or (whole.is_open and self._open_count()))

    def _open_count(self) -> int:
        total = total_within([self._document.root], self._listing)
        return total.value if total else len(self._listing)

    def _presumably_open(self) -> Leaf | None:
        """Where none is marked: the one whose count is the page's total. A facet's count may be that too."""
        strip = self._strip
        if self._panels:
            return strip.leaves[0]
        may_be_facet = is_within(strip.element, "facet") or not any(map(self._names_subset, strip.leaves))
        if may_be_facet and not strip.is_marked:
            return None
        count = self._open_count() if strip.is_counted else None
        matching = (leaf for leaf in strip.leaves if count is not None and leaf.count == count)
        has_total = strip.is_counted and total_within([self._document.root], self._listing)
        return next(matching, strip.leaves[0] if strip.is_marked and not has_total else None)

    def _bears_on_results(self, shown: Leaf) -> bool:
        strip, listing = self._strip, self._listing
        if shown.name.casefold() in map(str.casefold, self._asked.typed):
            return False  # a facet that shows the query's own choice
        if self._panels and listing:
            return any(lies_in(element, self._panels) for element in listing) or shown.panel is None
        if self._panels:
            return not all(map(self._is_unchanged, self._panels)) or (strip.is_counted and not self._is_on_form_page)
        return strip.is_counted or not any(says(leaf.name, *_ELSEWHERE) for leaf in strip.leaves)

    def _list_of(self, leaf: Leaf, is_open: bool) -> ResultList | None:
        is_stale = self._is_on_form_page and bool(self._asked.typed)  # the counts are those of the whole collection
        nodes = () if leaf.panel is None else (leaf.panel,)
        control = leaf.item if leaf.control is None else leaf.control
        found = ResultList(leaf.name, is_open, nodes, None if is_stale else leaf.count, control)
        if is_open:
            return found
        if control is None or self._is_another_view(leaf):
            return replace(found, is_wanted=False) if nodes else None
        if leaf.panel is not None and len(squeezed(leaf.panel.text_content())) > _PLACEHOLDER:
            return replace(found, is_wanted=self._holds_results(leaf, leaf.panel))
        if leaf.panel is not None and not leaf.figure and says(leaf.panel.text_content(), "empty"):
            return replace(found, is_wanted=False)
        return self._elsewhere(leaf, control, found)

    def _is_another_view(self, leaf: Leaf) -> bool:
        if says(leaf.name, *_REARRANGING) and not says(leaf.name, "everything"):
            return len({one.figure for one in self._strip.leaves} - {""}) < 2 or not leaf.figure
        return not leaf.figure and says(leaf.name, *_ELSEWHERE)

    def _holds_results(self, leaf: Leaf, panel: HtmlElement) -> bool:
        if leaf.figure:
            return True
        if panel.xpath(f"boolean(.{_BOXES})") and self._is_unchanged(panel):
            return False
        kinds = {(element.tag, element.get("class")) for element in self._listing[:1] if element.get("class")}
        has_like = any((element.tag, element.get("class")) in kinds for element in panel.iter("*"))
        total = total_within([panel])
        return has_like or next(holders_in(panel), None) is not None or bool(total and total.value)

    def _elsewhere(self, leaf: Leaf, control: HtmlElement, found: ResultList) -> ResultList | None:
        """A list that the page does not hold, which a request or a script has to bring."""
        document, strip = self._document, self._strip
        if not strip.is_counted and any(says(one.name, *_REARRANGING) for one in strip.leaves if one is not leaf):
            return None
        request = request_for(document, control)
        is_link = request is not None and request.method == "GET"
        if not (self._continues_search(leaf, request.url) if request and is_link else self._is_switch(leaf)):
            return None
        if self._may_change_site(leaf, control, request.url if request and is_link else ""):
            obstacle = "pressing it might change the site"
        elif request and urlsplit(request.url).netloc != urlsplit(document.url).netloc:
            obstacle = "it leads to another site"
        else:
            return replace(found, request=request)
        return replace(found, obstacle=obstacle) if leaf.figure and strip.is_counted else None

    def _continues_search(self, leaf: Leaf, url: str) -> bool:
        document, strip = self._document, self._strip
        changed = self._changes(url)
        varied = [name for name in changed if name in self._asked.varied]
        if varied and (varied == changed or not parameters(document.url).keys().isdisjoint(varied)):
            return False  # it is another query
        if not leaf.figure and any(named(name, "sort", "page_size", "setting") for name in changed):
            return False
        if self._asked.is_kept_by(document, url):
            is_subset = bool(self._confined_to) or (self._is_narrowed and self._asked.is_sent_alike(document, url))
            is_tab = (strip.is_marked or is_subset) and not self._is_in_header()
            return bool(leaf.figure) or is_tab or self._names_subset(leaf)
        is_same_page = url.partition("?")[0] == document.url.partition("?")[0]
        is_confined = self._is_open_leaf_borne_out if self._asked.sent else self._confined_to
        if self._asked.is_blank and self._listing and is_confined and not self._is_in_header():
            return True
        if self._is_on_form_page or url in self._asked.blank_links:
            return is_same_page and not self._asked.typed and (bool(leaf.figure) or self._is_switch(leaf))
        return bool(leaf.figure) or (is_same_page and self._is_switch(leaf))

    def _is_switch(self, leaf: Leaf) -> bool:
        """For a tab that shows nothing of the search. A site's navigation stands in its header or above its form."""
        strip = self._strip
        if strip.is_counted and not self._is_on_form_page:
            return True
        is_tab = strip.is_marked or strip.is_counted or self._confined_to or self._names_subset(leaf)
        if not is_tab or self._is_in_header():
            return False
        boxes, later = strip.element.xpath(_BOXES), strip.element.xpath(f"following::{_BOXES[2:]}")
        return not (self._is_on_form_page and len(later) == len(boxes) > 0)

    def _may_change_site(self, leaf: Leaf, control: HtmlElement, url: str) -> bool:
        # The Chinese for a cancelled registration is also that for signing out, which nobody counts.
        is_excused = bool(leaf.figure) and concepts(leaf.name) & CHANGES == {"login"}
        if changes_site(url, "" if is_excused else leaf.name, control):
            return True
        if address_of(control) is not None or (is_excused and control.get("type") != "submit"):
            return False
        return act_of(control) in CHANGES or not is_safe(self._document, control)

    def _names_subset(self, leaf: Leaf) -> bool:
        """What every link of the strip says alike is only carried along, and what sets a form's menu is a facet."""
        names = [name for name in self._changes(self._query_link(leaf)) if named(name, "subset")]
        links = [parameters(url) for url in map(self._query_link, self._strip.leaves) if url] if names else []
        own = (name for name in names if name not in self._asked.menus)
        return any(len(links) == 1 or len({link.get(name) for link in links}) > 1 for name in own)

    def _query_link(self, leaf: Leaf) -> str:
        address = address_of(leaf.control) if leaf.control is not None else None
        return (address and "=" in address and self._document.resolve(address)) or ""

    def _changes(self, url: str) -> list[str]:
        here = parameters(self._document.url)
        return [name for name, value in parameters(url).items() if here.get(name) != value and not named(name, "page")]

    def _is_in_header(self) -> bool:
        around = (self._strip.element, *self._strip.element.iterancestors())
        return any(is_margin(element) and element.tag != "nav" for element in around)

    def _is_unchanged(self, element: HtmlElement) -> bool:
        return squeezed(element.text_content()) in self._asked.blank_text
