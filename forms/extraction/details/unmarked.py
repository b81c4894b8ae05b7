"""Labels that nothing marks as such: short texts that records' own pages share, each beside one that differs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from ...html.text import lies_in, squeezed, text_of
from ..markup.elements import step
from ..markup.runs import in_heading, joined_text, stem
from ..markup.sources import LINK, Sources
from ..markup.values import labels_in
from ..texts.kinds import is_action, is_label
from .passages import ROW, Line

FEWEST_PAGES = 3
FELLOWS, PLAIN_FELLOWS = 2, 3  # labels at one place; more where their values stand at the same
_NUMBER = re.compile(r"^(?:[（(]?(?:[一二三四五六七八九十]+|\d{1,2}(?:\.\d{1,2})*)[、.．）)]|\d\.\d{1,2})\s*")


class PageLines(NamedTuple):
    """A page, as far as it bears on its labels."""

    lines: list[Line]
    named: Collection[str]  # the labels that its markup or a colon shows


class LabelledLines(NamedTuple):
    label: Line
    value: list[Line]


@dataclass
class UnmarkedLabels:
    texts: set[str] = field(default_factory=set)
    places: set[str] = field(default_factory=set)  # where every short text is one
    numbered: set[str] = field(default_factory=set)  # those that open a line after its number, as in "2. Buyer: Ann"

    def sources(self, page: PageLines, common: Collection[str]) -> tuple[Sources, set[int]]:
        """Their values, and the numbers of the lines that those took. `common` lines are the site's."""
        found: dict[str, list[str]] = defaultdict(list)
        links: Sources = {}
        taken: set[int] = set()
        for label, value in _pairs(page, self._is_label, common) if self.texts else ():
            if caption_of(label) in page.named:
                continue
            found[source := f"{caption_of(label)}:"] += map(joined_text, value)
            if len(linked := {run.link for line in value for run in line if run.text.strip()}) == 1 and any(linked):
                links[source + LINK] = linked.pop()
            taken.update(line[0].line for line in (label, *value))
        for line in page.lines if self.numbered else ():
            if (pair := _numbered_pair(line)) and pair[0] in self.numbered:
                found[f"{pair[0]}:"].append(pair[1])
        return {source: ROW.join(dict.fromkeys(texts)) for source, texts in found.items()} | links, taken

    def _is_label(self, line: Line) -> bool:
        return caption_of(line) in self.texts or (place_of(line) in self.places and bool(caption_of(line)))


def learn_labels(pages: Sequence[PageLines], common: Collection[str]) -> UnmarkedLabels:
    if len(pages) < FEWEST_PAGES:
        return UnmarkedLabels()
    shared = _on_most([set(map(caption_of, page.lines)) for page in pages])
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    unmarked: set[tuple[str, str]] = set()
    valued: set[str] = set()  # the places of values
    for page in pages:
        for label, value in _pairs(page, lambda line: caption_of(line) in shared, common):
            if _is_alone_in_row(value):
                unmarked |= {(place_of(label), caption_of(label))} if caption_of(label) not in page.named else set()
                values[place_of(label), caption_of(label)].add(joined_text(value[0]))
                valued.add(place_of(value[0]))
    varied = [key for key, texts in values.items() if len(texts) > 1]
    fellows = Counter(place for place, _ in varied)
    places = {place for place, count in fellows.items() if count >= (PLAIN_FELLOWS if place in valued else FELLOWS)}
    numbered = _on_most([{pair[0] for pair in map(_numbered_pair, page.lines) if pair} for page in pages])
    found = [(place, text) for place, text in unmarked.intersection(varied) if place in places]
    return UnmarkedLabels({text for _, text in found}, {place for place, _ in found} - valued, numbered)


def caption_of(line: Line) -> str:
    """Its text less a number and a colon, if that could name a field or a section."""
    text = _NUMBER.sub("", joined_text(line)).rstrip(":： ")
    return text if is_label(text) and not is_action(text) and not any(run.link for run in line) else ""


def _on_most(pages: list[set[str]]) -> set[str]:
    counts = Counter(text for texts in pages for text in texts if text)
    return {text for text, count in counts.items() if 2 * count > len(pages)}


def _numbered_pair(line: Line) -> tuple[str, str] | None:
    text = joined_text(line)
    rest = _NUMBER.sub("", text) if text[:1].isdigit() or text[:1] in "(（" else text
    label = next(iter(labels_in(rest)), None) if rest != text else None
    return (label[1], rest[label.end() :].strip()) if label and label[1] and rest[label.end() :].strip() else None


def place_of(line: Line) -> str:
    first = next(run for run in line if run.text.strip())
    return stem((first.inlines[-1] if first.inlines else first.block).path)


def _block(line: Line) -> HtmlElement | None:
    return next(run.block.element for run in line if run.text.strip())


def _pairs(page: PageLines, is_caption: Callable[[Line], bool], common: Collection[str]) -> Iterator[LabelledLines]:
    def is_value(line: Line) -> bool:
        has_label = any(not one.start() for one in labels_in(joined_text(line)[:60])) or _numbered_pair(line)
        return not (has_label or caption_of(line) in page.named or is_caption(line) or _is_title(line))

    lines = page.lines
    for at, line in enumerate(lines):
        if not is_caption(line):
            continue
        if at and is_value(lines[at - 1]) and _stands_under(line, lines[at - 1]):
            yield LabelledLines(line, [lines[at - 1]])
        elif value := _value_after(line, list(takewhile(is_value, lines[at + 1 :])), common):
            yield LabelledLines(line, value)


def _is_title(line: Line) -> bool:
    return in_heading(place_of(line)) and not re.search(r"\bh[456]\b", place_of(line))


def _stands_under(label: Line, value: Line) -> bool:
    """As the caption of a figure does, in a box that holds only the two."""
    box = next((one for one in _around(label) if lies_in(_block(value), [one])), None)
    return box is not None and squeezed(text_of(box)) == squeezed(joined_text(value) + joined_text(label))


def _around(line: Line) -> list[HtmlElement]:
    block = _block(line)
    return [] if block is None else [block, *block.iterancestors()]


def _value_after(label: Line, following: list[Line], common: Collection[str]) -> list[Line]:
    """The next part of the box that holds both, and its like. A header's row has other texts, so it names none."""
    around = _around(label)
    box = next((one for one in _around(following[0]) if one in around), None) if following else None
    if box is None:
        return []

    def part_of(line: Line) -> HtmlElement | None:
        return next((one for one in _around(line) if one is box or one.getparent() is box), None)

    own, first = part_of(label), part_of(following[0])
    if own is None or first is None or (own is not box and next(first.iter("th", "dt"), None) is not None):
        return []
    if own is not box and own.tag != "td" and squeezed(text_of(own)) != squeezed(joined_text(label)):
        return []

    def goes_on(line: Line) -> bool:
        part = part_of(line)
        return part is not None and step(part) == step(first) and joined_text(line) not in common

    return [following[0], *takewhile(goes_on, following[1:])]


def _is_alone_in_row(value: list[Line]) -> bool:
    """A row of several values is an item, whatever its first cell says."""
    return len({cell for line in value for cell in _around(line)[:1] if cell.tag == "td"}) < 2
