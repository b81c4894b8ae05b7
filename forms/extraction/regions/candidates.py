"""The lists of a page, the likeliest first, each with the selector that finds it best."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lxml.html import HtmlElement

from ...html.text import text_of
from ...words import vocabulary
from ..markup.elements import HEADING_TAGS, is_chrome, own_words, step
from ..markup.selectors import contexts, select, shared_marks, without_inner_tables
from ..markup.sources import site_name
from ..markup.tables import header_of, records_under, rows_of, table_of
from ..wrapper import COLUMNS, Locator
from .blocks import Block, blocks_of, heads_of
from .days import is_date_alone
from .evidence import Background, weigh
from .groups import MAX_SIBLINGS, Group, groups_in
from .parts import further_parts, whole_selector
from .signs import Signs, is_under_aside_heading, signs_of
from .statistics import PageStatistics

SHORTLIST = 10
WIDER_SHARE = 0.4  # of the best score, with which a list that takes in the best one is preferred to it
_ITEMS = {"ul": "li", "ol": "li", "dl": "dt"}


@dataclass(frozen=True)
class Candidate:
    locator: Locator
    score: float
    blocks: list[Block]
    signs: Signs = field(default_factory=dict)


def find_lists(statistics: PageStatistics, background: Background) -> list[Candidate]:
    grounds = statistics.typed, tuple(background.pages)
    return statistics.document.finding(find_lists, grounds, lambda: _ranked_lists(statistics, background))


def _ranked_lists(statistics: PageStatistics, background: Background) -> list[Candidate]:
    groups = (group for parent in statistics.measures for group in groups_in(parent, statistics))
    ranked = sorted(groups, key=lambda group: -_weighed(group.locator, group.blocks, statistics, background).score)
    found: dict[Locator, Candidate] = {}
    kinds: set[tuple[str, Locator]] = set()
    for group in ranked:
        places = contexts(group.parent)
        if (places[0], group.locator) not in kinds:
            kinds.add((places[0], group.locator))
            best = _unwrapped(_best_selector(group, places, statistics, background), statistics, background)
            found[best.locator] = best
            if len(kinds) == SHORTLIST:
                break
    lists = _by_score(found.values())
    if lists and (whole := _whole(lists[0], ranked, statistics, background)):
        lists = _by_score([whole, *lists])
    return _widest_first(lists)


def candidate_for(group: Group, statistics: PageStatistics, background: Background) -> Candidate:
    """By the most general selector that picks out no more than the group."""
    candidates = (
        assess(replace(group.locator, selector=selector), statistics, background)
        for selector in _selectors(group, contexts(group.parent))
    )
    return min(candidates, key=lambda candidate: abs(len(candidate.blocks) - len(group.blocks)))


def _unwrapped(found: Candidate, statistics: PageStatistics, background: Background) -> Candidate:
    """Short lists that mostly have one item are groups, and their items are the records."""
    heads, locator = heads_of(found.blocks), found.locator
    lone = [item for head in heads if (item := _only_item(head))]
    if 2 * len(lone) <= len(heads) or locator.divider or "," in locator.selector:
        return found
    if lone[0] == "dt" and len(lone) == len(heads) and not locator.siblings:
        return found
    items = assess(Locator(f"{locator.selector} > {lone[0]}", MAX_SIBLINGS * (lone[0] == "dt")), statistics, background)
    is_all = all(one.tag in HEADING_TAGS for block in found.blocks for one in block.elements if one is not block.head)
    return replace(items, score=max(items.score, found.score)) if is_all and items.signs else found


def _only_item(holder: HtmlElement) -> str:
    """Its step, where a list has one item. Under a date, a box around one whole box is a list too."""
    if item := _ITEMS.get(str(holder.tag)):
        return item if len(holder.findall(item)) == 1 else ""
    above = holder.getprevious()
    is_group = above is not None and above.tag in HEADING_TAGS and is_date_alone(text_of(above))
    return "div" if is_group and [child.tag for child in holder] == ["div"] and len(holder[0]) else ""


def _by_score(lists: Iterable[Candidate]) -> list[Candidate]:
    return sorted((item for item in lists if item.score > 0), key=lambda item: -item.score)


def _whole(
    part: Candidate, groups: list[Group], statistics: PageStatistics, background: Background
) -> Candidate | None:
    """The list with its further parts, unless the page says that it is whole already."""
    locator = part.locator
    if locator.divider or part.signs["as_stated"]:
        return None
    alike = [group for group in groups if _cut_of(group.locator) == _cut_of(locator)]
    parts = [
        group
        for group in further_parts(part.blocks, alike, statistics)
        if not is_under_aside_heading(group.blocks[0].elements[0], statistics)
        and background.novelty([*map(statistics.measure, group.blocks)]) > 0.5
    ]
    if not parts:
        return None
    selector = whole_selector(locator.selector, part.blocks, parts, statistics.root)
    return assess(replace(locator, selector=selector), statistics, background)


def _cut_of(locator: Locator) -> Locator:
    return replace(locator, selector="", siblings=min(locator.siblings, 1))


def _widest_first(ranked: list[Candidate]) -> list[Candidate]:
    """The neatest list may be one kind of result among several, or lie within a few of the true records."""
    contenders = (item for item in ranked[1:] if item.score > _least_share(item) * ranked[0].score)
    wider = [item for item in contenders if _takes_in(item, ranked[0])]
    if not wider:
        return ranked
    return [replace(wider[0], score=ranked[0].score * 1.3), *(item for item in ranked if item is not wider[0])]


def _least_share(item: Candidate) -> float:
    """Many like records that each have the query's words are results, however long a table one of them quotes."""
    is_borne_out = len(item.blocks) >= 10 and item.signs["likeness"] > -0.2 and item.signs["query"] > 0.9
    return WIDER_SHARE / 10 if is_borne_out else WIDER_SHARE


def _takes_in(outer: Candidate, inner: Candidate) -> bool:
    heads = set(heads_of(outer.blocks))
    members = heads_of(inner.blocks)
    if heads > set(members):
        alike = (outer.locator.siblings, outer.locator.headed) == (inner.locator.siblings, inner.locator.headed)
        others = heads.difference(members)
        return alike and all(head.find(".//a") is not None and not is_chrome(head) for head in others)
    holders = {next((item for item in member.iterancestors() if item in heads), None) for member in members}
    return None not in holders and len(holders) <= len(heads) / 2 and len(heads) > 4


def assess(locator: Locator, statistics: PageStatistics, background: Background) -> Candidate:
    blocks = blocks_of(statistics.root, locator)
    if locator.headed:
        blocks = _under_headers(blocks)
    elif _is_chain(blocks) or (locator.divider == COLUMNS and _are_quoted(locator, blocks, statistics)):
        blocks = []
    return _weighed(locator, blocks, statistics, background)


def _weighed(locator: Locator, blocks: list[Block], statistics: PageStatistics, background: Background) -> Candidate:
    signs = signs_of(blocks, locator, statistics)
    return Candidate(locator, weigh(signs, blocks, statistics, background), blocks, signs)


def _are_quoted(locator: Locator, lines: list[Block], statistics: PageStatistics) -> bool:
    """Aligned lines with no header may be a log that a record quotes: then others do too, or the page counts one."""
    if any(site_name(source) for line in lines[:1] for source in line.cells or ()):
        return False
    return len(select(statistics.root, locator.selector)) > 1 or statistics.stated.agrees_with(1)


def _is_chain(blocks: list[Block]) -> bool:
    """Elements that were never closed lie each in the one before, and are no list."""
    heads = heads_of(blocks[:5])
    return len(heads) == 5 and all(inner.getparent() is outer for outer, inner in pairwise(heads))


def _best_selector(group: Group, places: list[str], statistics: PageStatistics, background: Background) -> Candidate:
    best: Candidate | None = None
    for selector in _selectors(group, places):
        candidate = assess(replace(group.locator, selector=selector), statistics, background)
        # A selector by position is brittle, so it has to do clearly better.
        if best is None or candidate.score > best.score * (1.15 if ":nth-of-type" in selector else 1.02):
            best = candidate
        if len(candidate.blocks) <= len(group.blocks) or _are_sections(candidate, group, statistics):
            break
    assert best is not None
    return _wherever(group, best, statistics, background)


def _are_sections(wide: Candidate, group: Group, statistics: PageStatistics) -> bool:
    """Whether like boxes side by side each hold what the site calls results, though some kinds show fewer values."""
    heads = heads_of(wide.blocks)
    if not wide.signs or wide.signs["not_as_stated"] or statistics.stated.agrees_with(len(group.blocks)):
        return False
    if not all(vocabulary.RESULT_WORDS.intersection(own_words(head)[:2]) for head in heads):
        return False
    ways = {tuple(map(step, head.iterancestors())) for head in heads}
    return len(ways) == 1 and wide.signs["query"] >= 0.5


def _selectors(group: Group, places: list[str]) -> list[str]:
    if group.locator.divider:
        return [place.rstrip(" >") or "html" for place in places]
    is_bare_row = group.parent.tag == "tbody" and not group.locator.headed and "." not in group.locator.selector
    if is_bare_row and sum(head.find(".//tr") is not None for head in heads_of(group.blocks)) > len(group.blocks) / 2:
        places = list(map(without_inner_tables, places))
    selectors = [place + group.locator.selector for place in places]
    if group.locator.selector.isalnum() and not group.locator.headed:
        # Names made by a style tool tell nothing, but they do pick out the list.
        selectors[-1:-1] = (selectors[0] + mark for mark in shared_marks(heads_of(group.blocks)))
    return selectors


def _wherever(group: Group, best: Candidate, statistics: PageStatistics, background: Background) -> Candidate:
    """The same kind of record may also stand in another box, as a "best match" does."""
    if "." not in group.locator.selector or ":" in group.locator.selector:
        return best
    anywhere = assess(group.locator, statistics, background)
    added = set(heads_of(anywhere.blocks)).difference(heads_of(best.blocks))
    if any(is_under_aside_heading(element, statistics) for element in heads_of(anywhere.blocks)):
        return best
    around = (item for element in added for item in element.iterancestors())
    return anywhere if added and anywhere.score > best.score and not any(map(statistics.is_frame, around)) else best


def _under_headers(blocks: list[Block]) -> list[Block]:
    """The rows of the table with the most of them, and of the tables that have the same header."""
    tables: dict[HtmlElement | None, list[Block]] = defaultdict(list)
    for block in blocks:
        tables[table_of(block.elements[0])].append(block)
    by_header: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for table, members in tables.items():
        if table is not None and (header := header_of(table, rows_of(table))):
            heads = {item.elements[0] for item in members}
            records = records_under(header, rows_of(table))
            by_header[tuple(header.names)] += [Block([*rows]) for rows in records if rows[0] in heads]
    return max(by_header.values(), key=len, default=[])
