"""A list may be spread over several boxes or tables, which differ in name or depth and not in their records."""

from collections.abc import Sequence
from statistics import fmean

from lxml.html import HtmlElement

from ...html.text import lies_in
from ..markup.selectors import contexts, select, tag_name
from ..markup.tables import table_of
from .blocks import Block, heads_of
from .bundles import address_kind
from .groups import Group
from .statistics import Measure, PageStatistics, likeness

REACH = 4  # levels from a part up to the element that holds both it and another
ALIKE = 0.85
MOST_PARTS = 8  # that a selector names one by one


def further_parts(blocks: list[Block], groups: Sequence[Group], statistics: PageStatistics) -> list[Group]:
    """Those of the groups that stand near the list, and whose records look and link as its own do."""
    heads = heads_of(blocks)
    near = {holder for head in (heads[0], heads[-1]) for holder in list(head.iterancestors())[: REACH + 1]}
    taken = {element for block in blocks for element in block.elements}
    holders = {holder for head in heads for holder in head.iterancestors()}
    own = [statistics.measure(block) for block in blocks[:9]]
    found = []
    for group in groups:
        first, around = group.blocks[0].head, [group.parent, *group.parent.iterancestors()][: REACH + 1]
        if first is None or first.tag != heads[0].tag or near.isdisjoint(around) or group.parent in holders:
            continue
        is_apart = any(statistics.is_frame(one) for one in around if one not in holders)
        if is_apart or lies_in(first, taken) or not _are_alike(own, [*map(statistics.measure, group.blocks[:9])]):
            continue
        found.append(group)
        taken.update(heads_of(group.blocks))
    return found


def _are_alike(own: list[Measure], others: list[Measure]) -> bool:
    sizes = sorted(fmean(one.size for one in measures) for measures in (own, others))
    if sizes[1] > 2.5 * sizes[0] or _link_kinds(own).isdisjoint(_link_kinds(others)):
        return False
    is_rich = fmean(one.fields for one in own) > 1.5 or _link_kinds(own) != {("", "", False)}  # unlike a menu
    return is_rich and fmean(likeness([*own, *own, other])[-1] for other in others) >= ALIKE


def _link_kinds(measures: list[Measure]) -> set[object]:
    return {address_kind(one.links[0][1].get("href", "")) if one.links else None for one in measures}


def whole_selector(selector: str, blocks: list[Block], parts: list[Group], root: HtmlElement) -> str:
    """One that will also find the parts of other pages, if it finds nothing else here; or else one that names each."""
    heads = heads_of([*blocks, *(block for part in parts for block in part.blocks)])
    lines = [list(head.iterancestors()) for head in heads]
    shared = set(lines[0]).intersection(*lines)
    top = next(one for one in lines[0] if one in shared)
    box = "table " if heads[0].tag == "tr" else f"{tag_name(lines[0][0])} > "
    general = contexts(top)[0].rstrip("> ") + f" {box}{parts[0].locator.selector}"
    boxes = {_box_of(head) for head in heads}
    found = select(root, general) if top.tag != "html" else []
    if set(found) >= set(heads) and all(_box_of(one) in boxes for one in found):
        return general
    named = dict.fromkeys(contexts(part.parent)[0] + part.locator.selector for part in parts)
    return ", ".join([selector, *named][:MOST_PARTS])


def _box_of(head: HtmlElement) -> HtmlElement | None:
    return table_of(head) if head.tag == "tr" else head.getparent()
