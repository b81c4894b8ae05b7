"""Sets apart the one list of a page that a step is to read, and names the others."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from ...model import SIDELINE, Tab
from ...parser import Document
from ..application import Extraction
from .initials import initial_lists
from .lists import Asked, ResultList
from .menus import menu_lists
from .onward import onward_lists
from .sections import sections
from .tabs import tab_sets

_JOINT = " › "  # between the names of a tab and of one within it
MOST_LEVELS = 4  # of tabs within tabs


@dataclass
class Chosen:
    document: Document  # without the other lists
    found: Extraction
    others: list[ResultList] = field(default_factory=list)  # the further lists, those that are empty included
    levels: list[ResultList] = field(default_factory=list)  # the list that was chosen, after those that it lies in
    missing: list[str] = field(default_factory=list)  # the parts of the wanted name that the page does not have

    def tabs(self, within: str) -> tuple[Tab, ...]:
        """The further lists that can be read. `within` is the name of this one."""
        readable = (one for one in self.others if one.count != 0 and not one.obstacle)
        return tuple(Tab(f"{within}{_JOINT}{one.name}" if within else one.name, one.request) for one in readable)

    @property
    def obstacles(self) -> list[str]:
        barred = (one for one in self.others if one.count != 0 and one.obstacle)
        return [f"the tab “{one.name}” was not read: {one.obstacle}" for one in barred]

    @property
    def unopened(self) -> HtmlElement | None:
        """The control that a person would press next to see the wanted list."""
        return next((one.control for one in self.levels if not one.is_open and one.control is not None), None)


def choose_list(document: Document, name: str, asked: Asked, read: Callable[[Document], Extraction]) -> Chosen:
    """With no `name`, the list that is open."""
    wanted_names = [part for part in name.split(_JOINT) if part and not part.startswith(SIDELINE)]
    chosen = Chosen(document, read(document), missing=wanted_names)
    settled: set[str] = set()
    for _ in range(MOST_LEVELS):
        lists = next((lists for lists in _divisions(chosen, asked) if settled.isdisjoint(_names(lists))), None)
        if lists is None:
            break
        settled |= _names(lists)
        wanted = next((one for one in lists if one.name in chosen.missing), None)
        if wanted:
            chosen.missing.remove(wanted.name)
            chosen.others = []  # those of the levels above were named with this one
        else:
            wanted = next(one for one in lists if one.is_open)
            chosen.others += (one for one in lists if one.is_wanted and one is not wanted)
        chosen.levels.append(wanted)
        if not wanted.is_open and not wanted.nodes:
            chosen.found = Extraction()
            break
        others = {node for one in lists if one is not wanted for node in one.nodes}
        if others or not wanted.is_open:
            chosen.document = chosen.document.showing(set(wanted.nodes), others)
            chosen.found = read(chosen.document)
    return chosen


def _divisions(chosen: Chosen, asked: Asked) -> Iterator[list[ResultList]]:
    if chosen.found.own_page:
        return
    if not chosen.levels and (lists := initial_lists(chosen.document, chosen.found.elements, asked)):
        yield lists
    yield from tab_sets(chosen.document, chosen.found.elements, asked)
    yield from menu_lists(chosen.document, chosen.found.elements, asked)
    if lists := sections(chosen.document, chosen.found.elements, asked):
        yield lists
    if lists := onward_lists(chosen.document, chosen.found.elements, asked):
        yield lists


def _names(lists: list[ResultList]) -> set[str]:
    return {one.name for one in lists}
