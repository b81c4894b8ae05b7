"""What is drawn over the picture of a page: the records, their columns and the pager, and what can be pointed at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lxml.html import HtmlElement

from ...forms.analysis.buttons import caption_of
from ...forms.html.text import UNSEEN_TAGS, text_of
from ...forms.parser import Document
from .specimen import Tryout

MOST_TARGETS, LONGEST_TEXT = 2500, 60
_CONTROLS = (
    "//a | //button | //input[@type='submit' or @type='button' or @type='image'] | //*[@onclick or @role='button']"
)

Box = tuple[int, int, int, int]  # left, top, width, height


class Hotspot(NamedTuple):
    number: int  # the element's position in its document
    box: Box
    text: str


@dataclass(frozen=True)
class Outlines:
    records: list[Box]
    cells: list[tuple[str, Box]]  # each with its column
    pager: Box | None


class PictureMap:
    """Where the elements of a document lie in its picture."""

    def __init__(self, document: Document, boxes: Mapping[int, Box]) -> None:
        self._root, self._elements = document.root, list(document.root.iter("*"))
        self._numbers = {element: number for number, element in enumerate(self._elements)}
        self._boxes = {self._elements[number]: box for number, box in boxes.items() if number < len(self._elements)}

    def element(self, number: int) -> HtmlElement | None:
        return self._elements[number] if 0 <= number < len(self._elements) else None

    def around(self, elements: Iterable[HtmlElement]) -> Box | None:
        """An element may have no extent but that of what it holds, as a form in a table has."""
        parts = (part for one in elements for part in ([one] if one in self._boxes else one.iter("*")))
        if not (boxes := [self._boxes[part] for part in parts if part in self._boxes]):
            return None
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        return left, top, max(x + w for x, _, w, _ in boxes) - left, max(y + h for _, y, _, h in boxes) - top

    def outlines(self, trial: Tryout) -> Outlines:
        cells = [(name, self._boxes[element]) for name, element in trial.shown.cells() if element in self._boxes]
        records = list(filter(None, map(self.around, trial.shown.rows)))
        return Outlines(records, cells, None if trial.pager is None else self.around([trial.pager]))

    def values(self) -> list[Hotspot]:
        """The elements that have text of their own."""
        worded = self._root.xpath("//body//*[text()[normalize-space()]][not(ancestor-or-self::select)]")
        return self._spots((one, text_of(one)) for one in worded if one.tag not in UNSEEN_TAGS and text_of(one))

    def controls(self) -> list[Hotspot]:
        return self._spots((one, caption_of(one)) for one in self._root.xpath(_CONTROLS))

    def _spots(self, named: Iterable[tuple[HtmlElement, str]]) -> list[Hotspot]:
        shown = [(one, text) for one, text in named if one in self._boxes][:MOST_TARGETS]
        return [Hotspot(self._numbers[one], self._boxes[one], text[:LONGEST_TEXT]) for one, text in shown][
            :MOST_TARGETS
        ]
