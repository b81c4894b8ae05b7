"""Finds the lists of a page: runs of like siblings, where one record may span several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from lxml.html import HtmlElement

from ..text import text_of
from . import vocabulary
from .blocks import Block, blocks_of, divided, first_text, spanning
from .evidence import Background, weigh
from .kinds import is_label, is_pager
from .markup import EMPHASIS_TAGS, is_chrome, own_words, steady_names, step
from .selectors import contexts, shared_marks, tag_name
from .survey import Survey
from .tables import header_of, is_labelled_row, rows_of, table_of
from .wrapper import DIVIDERS, Locator

SHORTLIST = 10
MAX_SIBLINGS = 12
WIDER_SHARE = 0.4  # of the best score, with which a list that takes in the best one is preferred to it
_NEVER_FIRST = frozenset({"br", "hr", "img", "th", "dd", "thead", "tfoot", "body", "option", "label", "button"})


@dataclass(frozen=True)
class Candidate:
    locator: Locator
    score: float
    blocks: list[Block]


@dataclass(frozen=True)
class _Group:
    parent: HtmlElement
    locator: Locator  # its selector is that of one step below the parent
    blocks: list[Block]


def find_lists(survey: Survey, background: Background) -> list[Candidate]:
    """The likeliest first."""
    groups = (group for parent in survey.measures for group in _groups(parent, survey))
    ranked = sorted(groups, key=lambda group: -weigh(group.blocks, survey, background, headed=_is_named(group.locator)))
    found: dict[Locator, Candidate] = {}
    kinds: set[tuple[str, Locator]] = set()
    for group in ranked:
        places = contexts(group.parent)
        if (places[0], group.locator) not in kinds:
            kinds.add((places[0], group.locator))
            best = _best_selector(group, places, survey, background)
            found[best.locator] = best
            if len(kinds) == SHORTLIST:
                break
    return _widest_first(sorted((item for item in found.values() if item.score > 0), key=lambda item: -item.score))


def _widest_first(ranked: list[Candidate]) -> list[Candidate]:
    """The neatest list may be one kind of result among several, or lie within a few of the true records."""
    wider = [item for item in ranked[1:] if item.score > WIDER_SHARE * ranked[0].score and _takes_in(item, ranked[0])]
    if not wider:
        return ranked
    return [replace(wider[0], score=ranked[0].score * 1.3), *(item for item in ranked if item is not wider[0])]


def _takes_in(outer: Candidate, inner: Candidate) -> bool:
    heads = {block.elements[0] for block in outer.blocks if block.elements}
    members = [block.elements[0] for block in inner.blocks if block.elements]
    if heads > set(members):
        alike = (outer.locator.siblings, outer.locator.headed) == (inner.locator.siblings, inner.locator.headed)
        others = heads.difference(members)
        return alike and all(head.find(".//a") is not None and not is_chrome(head) for head in others)
    holders = {next((item for item in member.iterancestors() if item in heads), None) for member in members}
    return None not in holders and len(holders) <= len(heads) / 2 and len(heads) > 4


def assess(locator: Locator, survey: Survey, background: Background) -> Candidate:
    blocks = blocks_of(survey.root, locator)
    if locator.headed:
        blocks = _under_headers(blocks)
    return Candidate(locator, weigh(blocks, survey, background, headed=_is_named(locator)), blocks)


def _is_named(locator: Locator) -> bool:
    """Whether the site names the fields, which it does not for menus and teasers."""
    return locator.headed or bool(locator.opening)


def _best_selector(group: _Group, places: list[str], survey: Survey, background: Background) -> Candidate:
    best: Candidate | None = None
    for selector in _selectors(group, places):
        candidate = assess(replace(group.locator, selector=selector), survey, background)
        # A selector by position is brittle, so it has to do clearly better.
        if best is None or candidate.score > best.score * (1.15 if ":nth-of-type" in selector else 1.02):
            best = candidate
        if len(candidate.blocks) <= len(group.blocks):
            break
    assert best is not None
    return _wherever(group, best, survey, background)


def _selectors(group: _Group, places: list[str]) -> list[str]:
    if group.locator.divider:
        return [place.rstrip(" >") or "html" for place in places]
    selectors = [place + group.locator.selector for place in places]
    if group.locator.selector.isalnum() and not group.locator.headed:
        # Names made by a style tool tell nothing, but they do pick out the list.
        selectors[-1:-1] = (selectors[0] + mark for mark in shared_marks([block.elements[0] for block in group.blocks]))
    return selectors


def _wherever(group: _Group, best: Candidate, survey: Survey, background: Background) -> Candidate:
    """The same kind of record may also stand in another box, as a "best match" does."""
    if "." not in group.locator.selector or ":" in group.locator.selector:
        return best
    anywhere = assess(group.locator, survey, background)
    added = {block.elements[0] for block in anywhere.blocks} - {block.elements[0] for block in best.blocks}
    around = (item for element in added for item in element.iterancestors())
    return anywhere if added and anywhere.score > best.score and not any(map(survey.is_frame, around)) else best


def _under_headers(blocks: list[Block]) -> list[Block]:
    """The rows of the table with the most of them, and of the tables that have the same header."""
    tables: dict[HtmlElement | None, list[Block]] = defaultdict(list)
    for block in blocks:
        tables[table_of(block.elements[0])].append(block)
    by_header: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for table, members in tables.items():
        if table is not None and (header := header_of(table, rows_of(table))):
            body = set(_body(rows_of(table), header.rows))
            heads = (row for item in members for row in item.elements[:1] if row in body)
            by_header[tuple(header.names)] += [Block([row, *_labelled_after(row)]) for row in heads]
    return max(by_header.values(), key=len, default=[])


def _body(rows: list[HtmlElement], heads: list[HtmlElement]) -> list[HtmlElement]:
    start = rows.index(heads[-1]) + 1 if heads else 0
    return [row for row in rows[start:] if len(row) > 1 and not is_labelled_row(row)]


def _labelled_after(row: HtmlElement) -> Iterator[HtmlElement]:
    return takewhile(is_labelled_row, row.itersiblings("tr"))


def _groups(parent: HtmlElement, survey: Survey) -> Iterator[_Group]:
    if survey.measures[parent].size < 4:
        return
    if parent.tag == "table":
        yield from _headed_table(parent)
    children = [child for child in parent if child in survey.measures and survey.measures[child].size]
    if parent.tag == "tr" and all(survey.measures[child].fields < 2 for child in children):
        return
    for selector, heads in _kinds(children, survey):
        if len(heads) > 1 or _may_stand_alone(heads[0], survey):
            yield _Group(parent, Locator(selector), [Block([head]) for head in heads])
        if siblings := _reach(heads, survey):
            yield _Group(parent, Locator(selector, siblings), spanning(heads, siblings, set()))
    yield from _cycles(parent, children, survey)
    if len(parent) > 1:
        for divider in DIVIDERS:
            has_breaks = len(parent.findall(divider[:2])) > 1 or (parent.tag == "pre" and divider != "hr")
            if has_breaks and len(blocks := list(divided(parent, divider))) > 2:
                yield _Group(parent, Locator("", divider=divider), blocks)


def _cycles(parent: HtmlElement, children: list[HtmlElement], survey: Survey) -> Iterator[_Group]:
    """One long run of labels and values, in which the same labels come round again for each record."""
    members = [child for child in children if child.tag in ("tr", "dt", "p", "div", "li")]
    if len(members) < 4 or any(survey.measures[member].fields > 4 for member in members[1:4]):
        return
    by_label = _having(members, lambda member: [first_text(member)])
    recurring = [label for label, heads in by_label.items() if len(heads) > 1 and is_label(label)]
    heads = by_label[recurring[0]] if len(recurring) > 1 else []
    if heads and sum(len(by_label[label]) for label in recurring) > 0.7 * len(members):
        starts = [members.index(head) for head in heads[:SHORTLIST]]
        rounds = [list(map(first_text, members[start:end])) for start, end in pairwise(starts)]
        if all(len(set(labels)) == len(labels) > 1 for labels in rounds) and _is_label_of(heads[0], recurring[0]):
            siblings = 4 * max(map(len, rounds))
            yield _Group(parent, Locator(tag_name(heads[0]), siblings, recurring[0]), spanning(heads, siblings, set()))


def _is_label_of(element: HtmlElement, label: str) -> bool:
    first = next(element.iter("dt", "th"), None)
    return (first is not None and text_of(first) == label) or text_of(element)[len(label) :].lstrip()[:1] in (":", "：")


def _headed_table(table: HtmlElement) -> Iterator[_Group]:
    rows = rows_of(table)
    header = header_of(table, rows)
    if header and (body := _body(rows, header.rows)):
        continued = [row for row in body if _is_wide(row.getnext())]
        before = body[0].getprevious()
        siblings = int(2 * len(continued) > len(body) and not _is_wide(before))
        yield _Group(table, Locator("tr", siblings, headed=True), [Block([row]) for row in body])


def _is_wide(row: HtmlElement | None) -> bool:
    return row is not None and len(row) == 1 and row.find("td") is not None and not is_pager(text_of(row))


def _kinds(children: list[HtmlElement], survey: Survey) -> Iterator[tuple[str, list[HtmlElement]]]:
    """Sets of siblings that one selector step picks out: by tag, by class, or by what they hold."""
    by_tag: dict[str, list[HtmlElement]] = defaultdict(list)
    for child in children:
        if child.tag not in _NEVER_FIRST:
            by_tag[tag_name(child)].append(child)
    for tag, members in by_tag.items():
        by_class = _having(members, lambda member: steady_names(member.get("class", "")))
        by_mark = _having(members, lambda member: _marks(member, survey)) if len(members) > 3 else {}
        kinds = {f"{tag}.{name}": heads for name, heads in by_class.items()} | {tag: members}
        kinds |= {
            f"{tag}:has({mark})": heads for mark, heads in by_mark.items() if 1 < len(heads) <= 0.6 * len(members)
        }
        distinct = {tuple(heads): selector for selector, heads in reversed(kinds.items())}
        yield from ((selector, list(heads)) for heads, selector in distinct.items())


def _having(members: list[HtmlElement], traits: Callable[[HtmlElement], Iterable[str]]) -> dict[str, list[HtmlElement]]:
    found: dict[str, list[HtmlElement]] = defaultdict(list)
    for member in members:
        for trait in dict.fromkeys(traits(member)):
            found[trait].append(member)
    return found


def _marks(element: HtmlElement, survey: Survey) -> list[str]:
    marks = {"a"} if survey.measures[element].has_link and element.tag != "a" else set()
    if element.tag == "tr":
        marks.update(
            f"> {step(cell)}" for cell in element if cell.tag == "td" and "." in step(cell) and cell.get("class")
        )
        marks.update(f"> td:nth-child({len(element)})" for _ in element[1:2])
    if element.tag in ("tr", "p", "div"):
        marks.update(tag for tag in ("b", "strong", "h2", "h3", "h4") if element.find(f".//{tag}") is not None)
    return sorted(marks)


def _may_stand_alone(element: HtmlElement, survey: Survey) -> bool:
    """One element is a list of one only if it is marked as an item, and has more to it than a message would."""
    measure = survey.measures[element]
    if measure.fields < 2 and not measure.has_link:
        return False
    words = own_words(element)[-1:]
    named = any(word in vocabulary.ITEM_WORDS or word in ("result", "hit", "record") for word in words)
    return (named or element.tag in ("li", "article", "tr")) and measure.size < 1500


def _is_among_peers(element: HtmlElement) -> bool:
    """An item that is followed by one with the same children is a whole record, whatever their class names."""
    following = element.getnext()
    return following is not None and [child.tag for child in following] == [child.tag for child in element]


def _reach(heads: list[HtmlElement], survey: Survey) -> int:
    """How many further siblings a record that starts with each head would take in; 0 if they hold nothing."""
    if (len(heads) < 2 and heads[0].tag != "dt") or (heads[0].tag in ("li", "article") and _is_among_peers(heads[0])):
        return 0
    stops = set(heads)
    gaps, filled = [], 0
    for head in heads[:-1] or heads:
        count, size = 0, len((head.tail or "").strip())
        for sibling in head.itersiblings():
            if sibling in stops or count > MAX_SIBLINGS:
                break
            if sibling in survey.measures:
                count += 1
                size += survey.measures[sibling].size
            size += len((sibling.tail or "").strip())
        gaps.append(count)
        filled += size > 2
    if filled < 0.7 * len(gaps) or max(gaps) > MAX_SIBLINGS or (heads[0].tag in EMPHASIS_TAGS and not min(gaps)):
        return 0
    return max(gaps) + 3
