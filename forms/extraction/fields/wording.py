"""The site's own wording within records: the captions of controls, and labels that have no colon.

That a text is the same in every record does not make it wording. A sorted list says "Active" for many pages.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from ...html.text import lies_in, text_of
from ...words import vocabulary
from ..markup.elements import own_words, step
from ..markup.marks import is_captioned
from ..markup.runs import TextRun
from ..markup.values import GLUE, Layout, Value, pieces_of, values_of
from ..regions.blocks import Block
from ..texts.kinds import has_words, is_label
from ..texts.spans import kind_of
from .hints import hints_of
from .joints import is_mark
from .naming import Clues

_CONTROLS = XPath(".//a | .//button | .//label | .//*[@onclick or @role='button' or contains(@class, 'btn')]")


def clues_in(records: Sequence[list[TextRun]], layout: Layout) -> Clues:
    clues = Clues(hints=hints_of(records, layout))
    links: dict[str, set[str]] = defaultdict(set)
    for runs in records:
        values = [piece for value in values_of(runs, layout.parts) for piece in pieces_of(value, layout) if piece.text]
        for before, value, after in zip([None, *values], values, [*values[1:], None], strict=False):
            links[value.text].add(value.link)
            if _is_control(value):
                clues.wording.add(value.text)
            elif after and _introduces(value, after):
                clues.leads.add(value.text)
            if before and _follows_a_number(value, before):
                clues.units |= set() if is_mark(value.text.lower()) else {value.text}
                clues.wording |= {value.text} if not value.is_part and not value.text[0].isupper() else set()
            elif before and _stands_under_a_figure(value, before, layout):
                clues.units.add(value.text)
                clues.wording.add(value.text)
    clues.wording |= clues.leads | {text for text, urls in links.items() if len(urls - {""}) > 1}
    return clues


def captions_in(blocks: Sequence[Block]) -> set[str]:
    """Of links and controls. Plain cells of a table are not walked, so only this finds theirs."""
    return {text_of(one) for block in blocks for element in block.elements for one in _CONTROLS(element)}


def _around(value: Value) -> Iterator[HtmlElement]:
    """The value's element, and those that hold nothing else, inside it and out."""
    if (element := value.place.element) is None:
        return
    yield element
    yield from (inner for inner in element.iterdescendants("*") if inner.text_content().strip() == value.text)
    yield from (outer for outer in islice(element.iterancestors(), 3) if outer.text_content().strip() == value.text)


def _is_control(value: Value) -> bool:
    return not has_words(value.text) or any(
        element.tag in ("button", "label", "summary")
        or (element.tag == "a" and not value.link)
        or element.get("role") == "button"
        or element.get("onclick") is not None
        or element.find("input") is not None
        or not vocabulary.CONTROL_WORDS.isdisjoint(own_words(element))
        for element in _around(value)
    )


def _introduces(value: Value, after: Value) -> bool:
    words = value.text.lower().split()
    if value.is_linked or value.text.endswith((":", "：")):
        return not value.is_linked
    if value.line == after.line and not after.is_part and after.raw.startswith((":", "：")):
        return True
    if words[-1] in vocabulary.LEADING_WORDS:
        return True
    if len(words) < 4 and words[-1] in vocabulary.FIELD_NAMES and _are_neighbours(value, after):
        return True
    holds_it = is_mark(words[-1]) and after.place.path.startswith(f"{value.place.path} > ")
    if value.line == after.line and (holds_it or not value.is_part) and after.is_part:
        return not value.raw.rstrip().endswith(tuple(GLUE + "-(（"))
    return is_label(value.text) and any(_is_term_of(element, after) for element in _around(value))


def _are_neighbours(value: Value, after: Value) -> bool:
    """At the end of its box, "Published" is a state, and no label of what follows the box."""
    parents = [parent for element in _around(value) if (parent := element.getparent()) is not None]
    return value.line == after.line or lies_in(after.place.element, parents)


def _is_term_of(element: HtmlElement, after: Value) -> bool:
    """Whether the element is marked as a label, and shares its parent with one value. A badge may be called so too."""
    parent = element.getparent()
    is_marked = element.tag in ("dt", "th", "b", "strong") or own_words(element)[-1:] in (("label",), ("key",))
    if not is_marked or parent is None or parent[0] is not element:
        return False
    if (beside := parent.getnext()) is not None and text_of(parent) == text_of(element) and beside.tag == parent.tag:
        return text_of(beside) == after.text  # each has a cell of a grid
    return element.tag == "dt" or "".join(parent.text_content().split()).endswith("".join(after.text.split()))


def _follows_a_number(value: Value, before: Value) -> bool:
    """As "comments" after their number."""
    follows = (
        before.line == value.line
        and kind_of([before.text]) in ("number", "year")
        and not value.raw.lstrip().startswith(tuple(GLUE))
    )
    return follows and is_label(value.text) and len(value.text.encode()) < 13


def _stands_under_a_figure(value: Value, before: Value, layout: Layout) -> bool:
    """As its caption does in a row of like tiles, each of which holds only the two."""
    tile = None if value.place.element is None else value.place.element.getparent()
    if tile is not None and is_captioned(tile, layout.marks):
        return text_of(tile).endswith(value.text)
    if tile is None or not is_label(value.text) or kind_of([before.text]) not in ("number", "year", "price"):
        return False
    fellows = (tile.getprevious(), tile.getnext())
    is_in_row = any(one is not None and list(map(step, one)) == list(map(step, tile)) for one in fellows)
    return is_in_row and [text_of(child) for child in tile] == [before.text, value.text]
