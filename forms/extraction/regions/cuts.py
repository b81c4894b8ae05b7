"""Where one record ends and the next begins, when records are runs of siblings.

The element by which a record is found need not be its first. What lies between two such elements may belong to either,
and the ends of the list tell which: the first record has before it what the others have, and the last lacks it after.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS, fold, text_of
from ..markup.elements import HEADING_TAGS, is_shown, step
from ..markup.runs import Node
from ..texts.kinds import has_words, is_date
from .days import is_date_alone

MOST_LEAD = 4  # pieces of a record that may stand before the element by which it is found
LONGEST_GAP = 16  # pieces
JUDGED_GAPS = 12
AGREED = 0.8  # share of the pieces in one place that must have a trait, for it to be the place's
_PLAIN_KINDS = ("", "p", "div", "tr", "span", "b", "strong", "font")
_RULE, _BLANK_LINE = 9, 2  # how far each sets two pieces apart, in line breaks


@dataclass
class Piece:
    """A text or an element that shows something, met on a walk along the siblings."""

    node: Node
    owner: HtmlElement  # the element itself, or that whose tail or opening text it is
    space: int  # between it and the piece that was met before

    @property
    def kind(self) -> str:
        return "" if isinstance(self.node, str) else step(self.node)

    @cached_property
    def traits(self) -> tuple[object, ...]:
        """The first is its make, without which it has nothing in common with another. The rest are of its text."""
        node = self.node
        text = fold(node) if isinstance(node, str) else text_of(node)
        is_marked_up = not isinstance(node, str) and len(node) > 0 and not (node.text or "").strip()
        is_linked = not isinstance(node, str) and next(node.iter("a"), None) is not None
        label = re.match(r"[^\d:：]{1,30}(?=[:：])", text)
        has_digits = any(map(str.isdigit, text[:40]))
        return (self.kind, is_marked_up, is_linked), is_date(text[:44]), label and label[0], has_digits, len(text) > 60


def pieces(head: HtmlElement, stops: Collection[HtmlElement], *, backwards: bool) -> Iterator[Piece]:
    """From the head outwards. One of the `stops` is the last."""
    space = 0
    for node, owner in _neighbours(head, backwards):
        if not isinstance(node, str) and node in stops:
            yield Piece(node, owner, space)
            return
        if has_words(node) if isinstance(node, str) else _shows_something(node):
            yield Piece(node, owner, space)
            space = 0
        elif not isinstance(node, str) and is_shown(node):
            space += {"hr": _RULE, "br": 1}.get(str(node.tag), _BLANK_LINE * (node.tag in BLOCK_TAGS))


def _neighbours(head: HtmlElement, backwards: bool) -> Iterator[tuple[Node, HtmlElement]]:
    if not backwards:
        yield head.tail or "", head
    for sibling in head.itersiblings(preceding=backwards):
        both: list[tuple[Node, HtmlElement]] = [(sibling, sibling), (sibling.tail or "", sibling)]
        yield from reversed(both) if backwards else both
    if backwards and (parent := head.getparent()) is not None:
        yield parent.text or "", parent


def _shows_something(element: HtmlElement) -> bool:
    if not is_shown(element):
        return False
    return any(map(has_words, element.itertext())) or next(element.iter("img"), None) is not None


def lead_in(head: HtmlElement, stops: Collection[HtmlElement]) -> list[Piece]:
    """What may be the start of the head's record, the nearest first: nothing beyond the one widest space."""
    met = list(islice(pieces(head, stops, backwards=True), LONGEST_GAP))
    if _has_one_widest(met):
        met = met[: max(range(len(met)), key=lambda index: met[index].space)]
    return [piece for piece in met if isinstance(piece.node, str) or piece.node not in stops]


def _has_one_widest(met: Sequence[Piece]) -> bool:
    *_, second, widest = 0, 0, *sorted(piece.space for piece in met)
    return widest > second and widest >= _BLANK_LINE


def lead_of(heads: Sequence[HtmlElement]) -> int | None:
    """How many pieces before each head belong to its record, or None if this page cannot tell."""
    usual = Counter(head.getparent() for head in heads).most_common(1)
    run: Sequence[HtmlElement] = [head for head in heads if head.getparent() is usual[0][0]]
    stops = set(run)
    run = _regular(run, stops)
    if len(run) < 2:
        return None
    gaps = [lead_in(head, stops) for head in run[1 : JUDGED_GAPS + 1]]
    front = list(islice(pieces(run[0], stops, backwards=True), MOST_LEAD))
    between = list(islice(pieces(run[-2], stops, backwards=False), LONGEST_GAP))
    back = list(islice(pieces(run[-1], stops, backwards=False), len(between) - 1))
    for lead, first in enumerate(front):
        place = [gap[lead] for gap in gaps if len(gap) > lead]
        if len(place) < 0.9 * len(gaps) or not _fits(first, place) or _is_over_a_group(first, run, lead):
            return lead
        ending = back[max(len(between) - 2 - lead, 0) :][:1]
        if any(_fits(last, place) for last in ending) and not _has_one_widest(between):
            return lead or None
    return len(front)


def _is_over_a_group(piece: Piece, heads: Sequence[HtmlElement], lead: int) -> bool:
    """Most days may have one record each. A date that is set as a title, or that some record lacks, is a day's."""
    if isinstance(piece.node, str) or not is_date_alone(text_of(piece.node)):
        return False
    stops = set(heads)
    places = (list(islice(pieces(head, stops, backwards=True), lead, lead + 1)) for head in heads)
    return piece.node.tag in HEADING_TAGS or any(not met or met[0].traits[:2] != piece.traits[:2] for met in places)


def _regular(heads: Sequence[HtmlElement], stops: set[HtmlElement]) -> Sequence[HtmlElement]:
    """Less those at either end that have no usual neighbour, as the links of a menu above the list have not."""
    if len(heads) < 3 * MOST_LEAD:
        return heads
    middle = heads[max(len(heads) - JUDGED_GAPS, 0) // 2 :][:JUDGED_GAPS]

    def nearest(head: HtmlElement, backwards: bool) -> Iterator[Piece]:
        return islice(pieces(head, stops, backwards=backwards), 1)

    places = {side: [piece for head in middle for piece in nearest(head, side)] for side in (True, False)}

    def is_regular(at: int) -> bool:
        return any(_fits(one, place) for side, place in places.items() if place for one in nearest(heads[at], side))

    ends = min(len(heads) // 3, LONGEST_GAP)
    first = next(filter(is_regular, range(ends)), 0)
    last = next(filter(is_regular, range(len(heads) - 1, len(heads) - 1 - ends, -1)), len(heads) - 1)
    return heads[first : last + 1]


def _fits(piece: Piece, place: Sequence[Piece]) -> bool:
    """Whether it has the make of the pieces in that place, and the traits that they agree on.

    Markup that says nothing leaves all to the text, and a date before only some records is their heading.
    """
    is_plain = piece.kind in _PLAIN_KINDS
    usual = [Counter(values).most_common(1)[0] for values in zip(*(one.traits for one in place), strict=True)]
    agreed = [count >= AGREED * len(place) for _, count in usual]
    same = [own == value for own, (value, _) in zip(piece.traits, usual, strict=True)]
    unlike = sum(is_agreed and not is_same for is_same, is_agreed in zip(same, agreed, strict=True))
    return all(agreed[: 1 + is_plain]) and same[0] and unlike <= (not is_plain)


def leads(heads: Sequence[HtmlElement], most: int, stops: Collection[HtmlElement]) -> list[list[Piece]]:
    """The pieces that open each head's record. One that lacks them takes nothing else from the record before."""
    found = [lead_in(head, stops)[:most] for head in heads]
    counts = Counter(kind for met in found for kind in {piece.kind for piece in met})
    usual = {kind for kind, count in counts.items() if 2 * count >= len(heads)}
    return [met[: next((at for at, piece in enumerate(met) if piece.kind not in usual), most)] for met in found]
