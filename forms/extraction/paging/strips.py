"""Rows of tabs as a page draws them: each tab's name, count, control and panel, and which of them is open."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from ...html.text import fold, is_hidden
from ...parser import Document
from ...pressing import address_of
from ...words.markup import marked, named
from ...words.tokens import is_initial
from ..texts.kinds import is_pager
from .controls import classes_of, is_within, outside, pressables, shown_text
from .periods import is_year, shows_year, years_of

MOST_TABS = 40
MOST_CHOICES = 400  # in a menu, or in a row of periods
_LONGEST_CAPTION = 50
_FIGURE = r"\d[\d,.' ]*[+kK万]?"
_BRACKETED = re.compile(rf"\s*[(（\[【]\s*共?({_FIGURE})\s*[^\s\d)）\]】]{{0,8}}\s*[)）\]】]")
_DASH = re.compile(r" ?[-–—~至] ?")
_CODE = re.compile(r"\S*\d")  # whose prefix all records may share
_SEPARATORS = " |·•/:：-–"
_HEADED_LISTS = "(h2 | h3 | h4 | h5 | h6)[not(*)][following-sibling::*[1][self::ul or self::ol]]"
_TOGGLES = ("data-toggle", "data-bs-toggle")
_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "href", "data-tab", "for")


@dataclass(frozen=True, eq=False)
class Leaf:
    """One tab of a strip."""

    name: str
    figure: str  # the count in its caption, as it is written
    item: HtmlElement | None  # None for a bare text among links
    control: HtmlElement | None
    panel: HtmlElement | None = None

    @property
    def count(self) -> int | None:
        return int(re.sub(r"\D", "", self.figure)) if self.figure[-1:].isdecimal() else None

    @property
    def is_serial(self) -> bool:
        """A period, an initial, or a run of those, such as "A–E"."""
        return self.is_exact or bool(years_of(self.name))

    @property
    def is_exact(self) -> bool:
        """Whether a record shows by its year or its initial alone that it belongs there, as it does not for a month."""
        ends = _DASH.split(self.name, 1)
        return all(map(is_year, ends)) or all(map(is_initial, ends))

    def fits(self, record: HtmlElement) -> bool:
        """Whether a record shows such a year, or a value with such an initial."""
        if years := years_of(self.name):
            return shows_year(record, years)
        ends = _DASH.split(self.name.upper(), 1)
        shown = [text[:1].upper() for text in map(fold, record.itertext()) if not _CODE.match(text)]
        return any(min(ends) <= one <= max(ends) for one in shown)

    @property
    def parts(self) -> list[HtmlElement]:
        return [part for part in (self.item, self.control) if part is not None]


@dataclass(frozen=True, eq=False)
class Strip:
    element: HtmlElement
    leaves: list[Leaf]
    is_marked: bool  # its markup calls it tabs

    @property
    def is_counted(self) -> bool:
        return sum(bool(leaf.figure) for leaf in self.leaves) > 1

    @property
    def is_serial(self) -> bool:
        return sum(leaf.is_serial for leaf in self.leaves) >= max(2, len(self.leaves) - 2)

    def open_leaf(self, document: Document) -> Leaf | None:
        """By the first sign that sets one apart."""
        signs: list[Callable[[Leaf], bool]] = [
            lambda leaf: any(map(_is_selected, leaf.parts)),
            lambda leaf: any(map(_is_current, leaf.parts)),
            lambda leaf: leaf.panel is not None and not is_hidden(leaf.panel),
            lambda leaf: leaf.panel is not None and _is_current(leaf.panel),
            lambda leaf: leaf.control is None or not {"href", "onclick"} & set(leaf.control.keys()),
            lambda leaf: any(document.resolve(address_of(part) or "#") == document.url for part in leaf.parts),
        ]
        chosen = (list(filter(sign, self.leaves)) for sign in signs)
        return next((leaves[0] for leaves in chosen if len(leaves) == 1), None)


def find_strips(document: Document, listing: Sequence[HtmlElement]) -> Iterator[Strip]:
    """Every row of short captions outside the records that could be tabs."""
    rows = {_row_of(control): None for control in pressables(document.root, listing) if control.tag != "link"}
    for element in outside(document.root, listing, "ul", "ol", "div", "nav"):
        if element.get("role") == "tablist" or marked(element, "tab"):
            rows[element] = None
    for row in rows:
        strip = _strip_in(row) if row is not None and len(row) <= 2 * _room_in(row) else None
        # An advertisement's link may lead to the list itself, whose row numbers look like counts.
        if strip and (strip.is_marked or not any(leaf.item in listing for leaf in strip.leaves)):
            yield strip


def _room_in(row: HtmlElement) -> int:
    return MOST_CHOICES if len(row) > MOST_TABS and any(years_of(shown_text(item)) for item in row[2:4]) else MOST_TABS


def _row_of(control: HtmlElement) -> HtmlElement | None:
    for item in islice((control, *islice(control.iterancestors(), 3)), 4):
        row = item.getparent()
        is_wrapper = row is not None and (row.tag in ("li", "td") or (len(row) == 1 and not fold(row.text or "")))
        if not is_wrapper:
            return row
    return None


def _strip_in(row: HtmlElement) -> Strip | None:
    leaves = [leaf for item in row.iterchildren("*") if (leaf := _leaf(item))]
    if not leaves or any(len(leaf.name) > _LONGEST_CAPTION for leaf in leaves):
        return None
    if row.xpath(_HEADED_LISTS):  # a panel of facets, each of which has one value left
        return None
    bare = (text for text in (row.text, *(item.tail for item in row)) if text and _BRACKETED.search(text))
    leaves += [Leaf(*caption, None, None) for text in bare if (caption := _divided(text))[0]]
    is_among_tabs = is_within(row, "tab", depth=2) and "dropdown" not in row.get("class", "")
    is_marked = row.get("role") == "tablist" or is_among_tabs or all(map(_is_tab, leaves))
    if any(map(_is_tab, leaves)):  # beside them may stand a heading or a button
        leaves, is_marked = [leaf for leaf in leaves if _is_tab(leaf) or leaf.figure], True
    if len({leaf.name for leaf in leaves}) < max(len(leaves), 2) or is_within(row, "pager", "slides", depth=1):
        return None
    if not is_marked and is_pager(" ".join(leaf.name for leaf in leaves)):
        return None
    panels = _panels(row, leaves) if is_marked or any(leaf.figure for leaf in leaves) else [None] * len(leaves)
    pairs = zip(leaves, panels, strict=True)
    return Strip(row, [Leaf(one.name, one.figure, one.item, one.control, panel) for one, panel in pairs], is_marked)


def _leaf(item: HtmlElement) -> Leaf | None:
    if is_hidden(item) or item.tag == "select" or item.get("type") == "hidden" or marked(item, "pager"):
        return None
    inner = list(islice(item.iter("*"), 12))
    controls = [node for node in inner if node.tag in ("a", "button", "input") or node.get("role") == "tab"]
    is_facet = any(node.get("type") == "checkbox" for node in controls)
    if len(inner) == 12 or is_facet or sum(node.tag == "a" for node in controls) > 1:
        return None
    tail = _BRACKETED.match(item.tail or "")
    name, figure = _divided(shown_text(controls[0] if controls and not shown_text(item) else item))
    badges = (text for node in inner[1:] if re.fullmatch(_FIGURE, text := fold(node.text or "")) and text != name)
    if not figure and (figure := tail[1] if tail else next(badges, "")):
        name = name.removesuffix(figure).removeprefix(figure).strip(_SEPARATORS)
    is_caption = name == "#" or any(map(str.isalnum, name))  # "#" stands among initials for the other signs
    return Leaf(name, figure, item, controls[0] if controls else None) if is_caption else None


def _divided(caption: str) -> tuple[str, str]:
    count = _BRACKETED.search(caption)
    return fold(_BRACKETED.sub(" ", caption)).strip(_SEPARATORS), count[1].strip() if count else ""


def _is_tab(leaf: Leaf) -> bool:
    return any(
        part.get("role") == "tab"
        or any(part.get(name) in ("tab", "pill") for name in _TOGGLES)
        or named(part.get("class", ""), "tab")
        for part in leaf.parts
    )


def _is_selected(element: HtmlElement) -> bool:
    return element.get("aria-selected") == "true" or element.get("aria-current", "false") != "false"


def _is_current(element: HtmlElement) -> bool:
    names = (name for name in classes_of(element).split() if not named(name, "disabled"))
    return any(named(name, "current") for name in names) or element.get("data-state") == "active"


def _panels(row: HtmlElement, leaves: list[Leaf]) -> list[HtmlElement | None]:
    """Those that the tabs name, or else a run of as many like elements after them. Tabs that share one have none."""
    by_id: dict[str, list[HtmlElement]] = defaultdict(list)
    for one in row.xpath("//@id/parent::*[not(self::input)]"):
        by_id[one.get("id")].append(one)
    panels = [_named_panel(row, leaf, by_id) for leaf in leaves]
    if any(panel is not None for panel in panels):
        return [panel if panels.count(panel) == 1 else None for panel in panels]
    for before in (row, *islice(row.iterancestors(), 3)):
        after = [element for element in before.itersiblings("*") if element.tag not in ("script", "style")]
        for run in (after, *(list(element.iterchildren("*")) for element in after[:1])):
            alike = [element for element in run if _is_panel(element, run[0])]
            if len(alike) == len(leaves) and any(is_hidden(one) or _is_current(one) or _is_pane(one) for one in alike):
                return list(alike)
    return panels


def _named_panel(row: HtmlElement, leaf: Leaf, by_id: dict[str, list[HtmlElement]]) -> HtmlElement | None:
    panels: list[HtmlElement] = []
    for part in leaf.parts:
        for name in filter(None, (part.get(attribute, "").rpartition("#")[2] for attribute in _REFERENCES)):
            panels += by_id.get(name, ())
        if own := part.get("id"):
            panels += row.xpath("//*[@role='tabpanel'][@aria-labelledby=$name]", name=own)
    apart = (one for one in panels if row not in (one, *one.iterancestors()) and one not in row.iterancestors())
    return next(apart, None)


def _is_panel(element: HtmlElement, first: HtmlElement) -> bool:
    classes, wanted = set(element.classes), set(first.classes)
    return element.tag == first.tag and (bool(classes & wanted) or not wanted or not classes)


def _is_pane(element: HtmlElement) -> bool:
    return element.get("role") == "tabpanel" or named(element.get("class", ""), "tab")
