"""The runs of like siblings within one element. Each may be a list, and one record may span several siblings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeGuard

from lxml.html import HtmlElement

from ...html.text import text_of
from ...words import vocabulary
from ..markup.elements import EMPHASIS_TAGS, HEADING_TAGS, own_words, steady_names, step
from ..markup.selectors import tag_name
from ..markup.tables import header_of, is_wide_row, records_under, rows_of
from ..texts.kinds import has_words, is_label, is_pager
from ..wrapper import COLUMNS, DIVIDERS, Locator
from .blocks import Block, divided, first_text, is_blank, is_heading, spanning
from .bundles import address_kind
from .cuts import lead_of
from .statistics import PageStatistics
from .tiles import holds_tiles

MAX_SIBLINGS = 12
_NEVER_FIRST = frozenset({"br", "hr", "img", "th", "thead", "tfoot", "body", "option"})
_CONTROLS = ("label", "button")
_CARD_FIELDS = 3  # a control that holds as many values is a record that can be picked
_ROUNDS = 10  # of a cycle of labels, that are looked at


@dataclass(frozen=True)
class Group:
    parent: HtmlElement
    locator: Locator  # its selector is that of one step below the parent
    blocks: list[Block]


def groups_in(parent: HtmlElement, statistics: PageStatistics) -> Iterator[Group]:
    if statistics.measures[parent].size < 4:
        return
    if parent.tag == "table":
        yield from _headed_table(parent)
    if parent.tag == "pre" and _is_tabular(parent, rows := divided(parent, COLUMNS)):
        yield Group(parent, Locator("", divider=COLUMNS), rows)
        return
    children = [child for child in parent if child in statistics.measures and statistics.measures[child].size]
    are_fields = parent.tag == "tr" and all(statistics.measures[child].fields < 2 for child in children)
    if are_fields and not holds_tiles(parent, statistics):
        return
    for selector, heads in _kinds(children, statistics):
        if len(heads) > 1 or _may_stand_alone(heads[0], statistics):
            yield Group(parent, Locator(selector), [Block([head]) for head in heads])
        if siblings := _reach(heads, statistics):
            lead = lead_of(heads) or 0
            yield Group(parent, Locator(selector, siblings, lead=lead), spanning(heads, siblings, lead=lead))
    yield from _cycles(parent, children, statistics)
    if len(parent) > 1:
        yield from _between_dividers(parent)
    elif parent.tag == "pre" and _open_alike(paragraphs := divided(parent, "br br")):
        yield Group(parent, Locator("", divider="br br"), paragraphs)


def _open_alike(paragraphs: list[Block]) -> bool:
    """With one label, unlike those of a message or a program."""
    openings = {re.split("[:：]", paragraph.text())[0] for paragraph in paragraphs}
    return len(paragraphs) > 1 and len(openings) == 1 and is_label(openings.pop())


def _between_dividers(parent: HtmlElement) -> Iterator[Group]:
    for divider in DIVIDERS:
        breaks = list(filter(is_blank, parent)) if divider == "blank" else parent.findall(divider[:2])
        has_breaks = len(breaks) > 1 or (parent.tag == "pre" and "br" in divider)
        if has_breaks and len(blocks := divided(parent, divider)) > 1 + (divider == "br"):
            yield Group(parent, Locator("", divider=divider), blocks)


def _is_tabular(pre: HtmlElement, rows: list[Block]) -> bool:
    """Unlike a message with a few aligned lines, or labels beside their values."""
    widths = [len(row.cells or ()) for row in rows]
    lines = [line for line in pre.text_content().splitlines() if has_words(line)]
    return len(rows) > 1 and sum(width > 2 for width in widths) >= 0.7 * max(len(lines) - 3, len(rows))


def _cycles(parent: HtmlElement, children: list[HtmlElement], statistics: PageStatistics) -> Iterator[Group]:
    """One long run of labels and values, in which the same labels come round again for each record."""
    members = [child for child in children if child.tag in ("tr", "dt", "dl", "p", "div", "li")]
    if len(members) < 4 or any(statistics.measures[member].fields > 4 for member in members[1:4]):
        return
    by_label = _having(members, lambda member: [first_text(member)])
    recurring = [label for label, heads in by_label.items() if len(heads) > 1 and is_label(label)]
    heads = by_label[recurring[0]] if len(recurring) > 1 else []
    if heads and sum(len(by_label[label]) for label in recurring) > 0.7 * len(members):
        starts = [members.index(head) for head in heads[:_ROUNDS]]
        rounds = [list(map(first_text, members[start:end])) for start, end in pairwise(starts)]
        if all(len(set(labels)) == len(labels) > 1 for labels in rounds) and _is_label_of(heads[0], recurring[0]):
            siblings = 4 * max(map(len, rounds))
            yield Group(parent, Locator(tag_name(heads[0]), siblings, recurring[0]), spanning(heads, siblings))


def _is_label_of(element: HtmlElement, label: str) -> bool:
    first = next(element.iter("dt", "th"), None)
    return (first is not None and text_of(first) == label) or text_of(element)[len(label) :].lstrip()[:1] in (":", "：")


def _headed_table(table: HtmlElement) -> Iterator[Group]:
    rows = rows_of(table)
    header = header_of(table, rows)
    if header and (records := records_under(header, rows)):
        continued = [row for own in records if _is_wide(row := own[0].getnext())]
        if _is_wide(above := records[0][0].getprevious()):  # a heading, and so are the wide rows that look like it
            continued = [row for row in continued if is_heading(above) and not is_heading(row)]
        siblings = int(2 * len(continued) > len(records))
        blocks = [Block([*own] if header.is_stacked else [own[0]]) for own in records]
        yield Group(table, Locator("tr", siblings, headed=True), blocks)


def _is_wide(row: HtmlElement | None) -> TypeGuard[HtmlElement]:
    return row is not None and is_wide_row(row) and row.find("td") is not None and not is_pager(text_of(row))


def _kinds(children: list[HtmlElement], statistics: PageStatistics) -> Iterator[tuple[str, list[HtmlElement]]]:
    """Sets of siblings that one selector step picks out: by tag, by class, or by what they hold."""
    by_tag: dict[str, list[HtmlElement]] = defaultdict(list)
    for child in children:
        measure = statistics.measures[child]
        is_control = child.tag in _CONTROLS and measure.fields < _CARD_FIELDS
        if child.tag not in _NEVER_FIRST and not is_control and (child.tag != "dd" or measure.has_link):
            by_tag[tag_name(child)].append(child)
    for tag, members in by_tag.items():
        by_class = _having(members, lambda member: steady_names(member.get("class", "")))
        by_mark = _having(members, lambda member: _marks(member, statistics)) if len(members) > 3 else {}
        kinds = {f"{tag}.{name}": heads for name, heads in by_class.items()} | {tag: members}
        kinds |= {
            f"{tag}:has({mark})": heads for mark, heads in by_mark.items() if 1 < len(heads) <= 0.6 * len(members)
        }
        kinds |= _by_turns(tag, members, statistics)
        distinct = {tuple(heads): selector for selector, heads in reversed(kinds.items())}
        yield from ((selector, list(heads)) for heads, selector in distinct.items())


def _by_turns(tag: str, members: list[HtmlElement], statistics: PageStatistics) -> dict[str, list[HtmlElement]]:
    """Where links of several kinds take turns, as a title's and a file's do, each kind comes once in a record."""
    linked = [(member, links[0][1]) for member in members if (links := statistics.measures[member].links)]
    kinds = [address_kind(link.get("href", "")) for _, link in linked]
    turn = len(set(kinds))
    if not 1 < turn <= len(kinds) / 2 or kinds[turn:] != kinds[:-turn]:
        return {}
    words = (word for folder, ending, _ in kinds[:turn] for word in (folder, ending) if re.fullmatch(r"[\w.-]+", word))
    found = {word: [member for member, link in linked if word in link.get("href", "")] for word in words}
    form = "a[href*='{}']" if tag == "a" else tag + ":has(a[href*='{}'])"
    return {form.format(word): heads for word, heads in found.items() if 1 < len(heads) < len(linked) / turn + 1}


def _having(members: list[HtmlElement], traits: Callable[[HtmlElement], Iterable[str]]) -> dict[str, list[HtmlElement]]:
    found: dict[str, list[HtmlElement]] = defaultdict(list)
    for member in members:
        for trait in dict.fromkeys(traits(member)):
            found[trait].append(member)
    return found


def _marks(element: HtmlElement, statistics: PageStatistics) -> list[str]:
    marks = {"a"} if statistics.measures[element].has_link and element.tag != "a" else set()
    if element.tag == "tr":
        marks.update(
            f"> {step(cell)}" for cell in element if cell.tag == "td" and "." in step(cell) and cell.get("class")
        )
        if len(element) > 1:
            marks.add(f"> td:nth-child({len(element)})")
    if element.tag in ("tr", "p", "div"):
        marks.update(tag for tag in ("b", "strong", "h2", "h3", "h4") if element.find(f".//{tag}") is not None)
    return sorted(marks)


def _may_stand_alone(element: HtmlElement, statistics: PageStatistics) -> bool:
    """One element is a list of one only if it is marked as an item, and has more to it than a message would."""
    measure = statistics.measures[element]
    if measure.fields < 2 and not measure.has_link:
        return False
    words = own_words(element)[-1:]
    named = any(word in vocabulary.ITEM_WORDS or word in ("result", "hit", "record") for word in words)
    return (named or element.tag in ("li", "article", "tr")) and measure.size < 1500


def _is_among_peers(element: HtmlElement) -> bool:
    """An item that is followed by one with the same children is a whole record, whatever their class names."""
    following = element.getnext()
    return following is not None and [child.tag for child in following] == [child.tag for child in element]


def _reach(heads: list[HtmlElement], statistics: PageStatistics) -> int:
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
            if sibling in statistics.measures:
                count += 1
                size += statistics.measures[sibling].size
            size += len((sibling.tail or "").strip())
        gaps.append(count)
        filled += size > 2
    usual = [count for count in gaps if count <= MAX_SIBLINGS]  # the others lie between two parts of the list
    are_titles = heads[0].tag in HEADING_TAGS and all(statistics.measures[head].has_link for head in heads)
    if (
        filled < (0.2 if are_titles else 0.7) * len(gaps)
        or len(usual) < 0.9 * len(gaps)
        or (heads[0].tag in EMPHASIS_TAGS and not min(gaps))
    ):
        return 0
    return max(usual) + 3
