"""A page as one run of visible text, in which each link and form has its place."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, takewhile

from lxml.html import HtmlElement

from ..html.text import BLOCK_TAGS, UNSEEN_TAGS, fold
from ..words.markup import is_margin

_LISTS = frozenset({"ul", "ol", "dl", "table", "nav", "section", "div"})
_KINDS = {"a": "link", "h1": "title", "h2": "heading", "h3": "heading", "select": "menu"}
_MARKED = frozenset({"a", "area", "frame", "iframe", "form"})
_PATH_LENGTH = 3
_LONGEST_MARKER = 12  # a number or a date may stand before an entry's link


@dataclass(frozen=True, slots=True)
class Spot:
    """Where in the tree something is."""

    kind: str = "text"  # or "link", "title", "heading", "menu"
    in_margin: bool = False
    path: tuple[str, ...] = ()  # the nearest blocks around it
    lists: int = 0  # how many lists it is nested in
    block: int = 0  # numbers the nearest list, table or division


@dataclass
class Flow:
    pieces: list[tuple[str, Spot]] = field(default_factory=list)
    marks: dict[HtmlElement, tuple[int, int, Spot]] = field(default_factory=dict)  # first piece, and the one past it
    blocks: dict[HtmlElement, int] = field(default_factory=dict)  # the first piece of each, but for a table's cells
    lines: list[int] = field(default_factory=list)  # the pieces before which such a block begins or ends

    def text(self, start: int, end: int, *kinds: str) -> str:
        pieces = self.pieces[max(start, 0) : end]
        return fold("".join(text if not kinds or spot.kind in kinds else " " for text, spot in pieces))

    def heading_over(self, position: int) -> str:
        """The last heading of the page's body that ends before this piece."""
        at = bisect_right(self._headings, position, key=lambda heading: heading[0])
        return self._headings[at - 1][1] if at else ""

    def entry_around(self, start: int) -> tuple[int, int]:
        """The first piece and the one past the last that speak of the link which starts here."""
        line, entries = self._line_of(start), self._entries
        following = bisect_right(entries, line, key=lambda entry: entry[1])
        first, opened = entries[following - 1] if following else (0, -1)
        past = entries[following][0] if following < len(entries) else len(self.pieces)
        return first if opened == line else line, past

    @cached_property
    def _entries(self) -> list[tuple[int, int]]:
        """For each line that opens with a link: where the largest block that it leads begins, and where it does."""
        entries: list[tuple[int, int]] = []
        for element, (start, _, _) in self.marks.items():
            line, last = self._line_of(start), entries[-1][1] if entries else -1
            if line > last and start - line <= _LONGEST_MARKER and len(self.text(line, start)) <= _LONGEST_MARKER:
                starts = (self.blocks[outer] for outer in element.iterancestors() if outer in self.blocks)
                entries.append((min(takewhile(last.__lt__, starts), default=line), line))
        return entries

    def _line_of(self, piece: int) -> int:
        return self.lines[bisect_right(self.lines, piece) - 1]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        headings, end = [], 0
        for is_heading, run in groupby(
            self.pieces, lambda piece: piece[1].kind == "heading" and not piece[1].in_margin
        ):
            texts = [text for text, _ in run]
            end += len(texts)
            if is_heading:
                headings.append((end, fold("".join(texts))))
        return headings

    def by_kind(self) -> dict[tuple[str, bool], str]:
        """The text of each kind, in the margins and out of them."""
        texts: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
        last = None
        for text, spot in self.pieces:
            key = spot.kind, spot.in_margin
            texts[key].append(text if key == last else f" {text}")
            last = key
        return {key: "".join(parts) for key, parts in texts.items()}


def flow_of(root: HtmlElement) -> Flow:
    """What a style hides is kept, since menus and tabs hide links that a reader can reach."""
    flow, blocks = Flow(lines=[0]), 0
    pending: list[tuple[HtmlElement, Spot, int | None]] = [(root, Spot(), None)]
    while pending:
        element, outer, start = pending.pop()
        tag = element.tag
        gap = " " if tag in BLOCK_TAGS else ""
        if ends_line := gap and tag not in ("td", "th"):
            flow.lines.append(len(flow.pieces))
        if start is None and isinstance(tag, str) and tag not in UNSEEN_TAGS:
            blocks += tag in _LISTS
            spot = _inside(element, outer, blocks) if gap or tag in _KINDS else outer
            pending.append((element, outer, len(flow.pieces)))
            if ends_line:
                flow.blocks[element] = len(flow.pieces)
            pending += ((child, spot, None) for child in reversed(element))
            if text := gap + (element.text or ""):
                flow.pieces.append((text, spot))
            continue
        if start is not None and tag in _MARKED:
            flow.marks[element] = start, len(flow.pieces), outer
        if text := gap + (element.tail or ""):
            flow.pieces.append((text, outer))
    return flow


def _inside(element: HtmlElement, outer: Spot, blocks: int) -> Spot:
    tag = str(element.tag)
    # A heading that is also a link stays a heading, and the main title may stand in a header.
    kind = _KINDS.get(tag, outer.kind) if outer.kind == "text" else outer.kind
    if tag not in BLOCK_TAGS:
        return replace(outer, kind=kind)
    in_margin = (outer.in_margin or is_margin(element)) and tag != "h1"
    path = (*outer.path, tag)[-_PATH_LENGTH:]
    return Spot(
        kind, in_margin, path, outer.lists + (tag in ("ul", "ol", "dl")), blocks if tag in _LISTS else outer.block
    )
