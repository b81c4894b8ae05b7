"""Lists that stand one under another, each with a pager of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lxml.html import HtmlElement

from ...analysis.counted_lists import CHOICE_TAGS, counted_lists
from ...html.text import fold, is_hidden, lies_in, text_of
from ...parser import Document
from ...pressing import address_of
from ...statements.totals import Strength
from ...words import says
from ...words.markup import is_margin
from .addresses import positions_in
from .candidates import leads_on
from .controls import is_within, page_number, pressables, shown_text
from .lists import Asked, ResultList, holders_in, total_within

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption")


@dataclass(frozen=True, eq=False)
class _Section:
    nodes: list[HtmlElement]
    has_records: bool
    targets: set[str]  # of its pager


def sections(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> list[ResultList]:
    """Nothing where the page has one list, or groups of one list under one pager."""
    known = list(dict.fromkeys(map(_holder_of, listing)))
    pagers = _pagers(document, listing, asked)
    if not pagers and len(known) < 2:
        return []
    holders = known + _other_holders(known, list(pagers))
    if len(holders) < 2:
        return []
    runs = _runs(holders, list(pagers))
    found = [_Section(run, any(lies_in(one, run) for one in known), _own_targets(run, pagers)) for run in runs]
    found = [section for section in found if section.has_records or section.targets]
    totals = [total_within(section.nodes, listing) for section in found]
    is_paged_apart = (
        any(section.targets for section in found[:-1])
        or any(not section.has_records for section in found)
        or sum(bool(total and total.strength is Strength.PAGED) for total in totals) > 1
        or any(len(positions_in(document.url) | positions_in(url)) > 1 for one in found for url in one.targets)
    )
    if len(found) < 2 or not is_paged_apart:
        return []
    names = [_name_of(section.nodes) for section in found]
    names = [name if names.count(name) == 1 and name else f"list {at}" for at, name in enumerate(names, 1)]
    return [ResultList(name, one is found[0], one.nodes) for name, one in zip(names, found, strict=True)]


def _holder_of(record: HtmlElement) -> HtmlElement:
    parent = record.getparent()
    holder = record if parent is None else parent
    return next(holder.iterancestors("table"), holder) if holder.tag == "tbody" else holder


def _pagers(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> dict[HtmlElement, str]:
    """The controls that turn some page of this search, each with what it asks for."""
    pagers: dict[HtmlElement, str] = {}
    for control in pressables(document.root, listing):
        text = shown_text(control)
        turns_page = leads_on(control, text) or (page_number(text) and is_within(control, "pager"))
        if control.tag == "link" or not turns_page:
            continue
        if any(is_hidden(node) or (is_margin(node) and node.tag != "nav") for node in control.iterancestors()):
            continue
        if (address := address_of(control)) is None:
            sent = f"{control.get('name')}={control.get('value')}" if control.get("name") else f"button {len(pagers)}"
            pagers[control] = control.get("href", "") + control.get("onclick", "") or sent
        elif url := document.resolve(address):
            is_same_page = url.partition("?")[0] == document.url.partition("?")[0]
            if is_same_page or asked.is_kept_by(document, url):
                pagers[control] = url.partition("#")[0]
    return pagers


def _other_holders(known: list[HtmlElement], pagers: list[HtmlElement]) -> list[HtmlElement]:
    """The list above each pager, where that is one from which nothing was read."""
    others = []
    for pager in pagers:
        steps = (node for step in (pager, *pager.iterancestors()) for node in step.itersiblings("*", preceding=True))
        for node in steps:
            if node in known or any(lies_in(holder, (node,)) for holder in known) or lies_in(node, known):
                break
            is_aside = is_margin(node) or says(_heading_in(node), "suggestion")
            if not is_aside and (holders := list(holders_in(node))):
                others += [] if _is_facet(holders[-1], pager) else holders[-1:]
                break
    return [holder for holder in dict.fromkeys(others) if not any(lies_in(pager, (holder,)) for pager in pagers)]


def _is_facet(holder: HtmlElement, pager: HtmlElement) -> bool:
    """Each of its items is a value with a count, and a control offers more of them."""
    lists = counted_lists(holder.iter(*CHOICE_TAGS)) if says(shown_text(pager), "more", "more_values") else []
    return any(len(one.choices) == len(holder) for one in lists)


def _runs(holders: list[HtmlElement], pagers: list[HtmlElement]) -> list[list[HtmlElement]]:
    """The children of the element that holds all the lists, divided among them."""
    lines = [[*reversed(list(holder.iterancestors())), holder] for holder in holders]
    depth = next((at for at, nodes in enumerate(zip(*lines, strict=False)) if len(set(nodes)) > 1), 0)
    if not depth:
        return []
    children = list(lines[0][depth - 1].iterchildren("*"))
    places = sorted({children.index(line[depth]) for line in lines})
    starts = [_start(children, before, place, pagers) for before, place in pairwise([-1, *places])]
    return [children[start:end] for start, end in pairwise([*starts, len(children)])]


def _start(children: list[HtmlElement], before: int, place: int, pagers: list[HtmlElement]) -> int:
    """A list begins at its heading, or else after the pager of the one before."""
    between = range(place, before, -1)
    if (heading := next((at for at in between[:4] if _heading_in(children[at])), None)) is not None:
        return heading
    ends = (at for at in between[1:] if children[at].xpath("boolean(.//input[not(@type='hidden')])"))
    paged = (at for at in between[1:] if any(lies_in(pager, (children[at],)) for pager in pagers))
    return max(next(paged, before), next(ends, before), place - 2) + 1


def _own_targets(run: list[HtmlElement], pagers: dict[HtmlElement, str]) -> set[str]:
    inside = {target for pager, target in pagers.items() if lies_in(pager, run)}
    return inside - {target for pager, target in pagers.items() if not lies_in(pager, run)}


def _heading_in(node: HtmlElement) -> str:
    """One that opens the node, unlike those of the records in it."""
    first = next((element for element in node.iter("*") if fold(element.text or "")), None)
    around = () if first is None else (first, *first.iterancestors())
    heading = next((element for element in around if element.tag in _HEADINGS), None)
    is_own = heading is not None and len(node.findall(f".//{heading.tag!s}")) < 2 and heading.find(".//a") is None
    return text_of(heading) if heading is not None and is_own else ""


def _name_of(run: list[HtmlElement]) -> str:
    """Without figures, which change from page to page."""
    return fold(re.sub(r"[(（\[].*?[)）\]]|\d[\d,.–-]*", " ", _heading_in(run[0])))[:60]
