"""What a style sheet hides among the records: scraps within a value, such as sort keys, and a script's model row.

Only a browser sees that they are hidden, so they are learned there and marked in the pages that come over HTTP. Other
hidden rows, cells and longer texts are still read: sites fold real data away like that.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from .text import BLOCK_TAGS, HIDDEN_MARK, fold, squeezed, text_of

LONGEST_SCRAP = 40  # characters


class Concealed(NamedTuple):
    parent: str
    tag: str
    classes: str
    text: str = ""  # of a model row; a scrap may say anything


def concealed_in(root: HtmlElement, rows: Sequence[HtmlElement], *, has_pager: bool) -> set[Concealed]:
    """Of a page as it is drawn. One with a pager has no cause to fold a single record away."""
    kinds = {_kind(one) for row in rows for one in row.xpath(f".//*[@{HIDDEN_MARK}][@class]") if _is_scrap(one)}
    found = {kind for kind in kinds if all(HIDDEN_MARK in one.attrib for one in _of_kind(root, kind))}
    hidden = rows[0].xpath(f"../*[@{HIDDEN_MARK}][@class]") if rows and has_pager else []
    fellows = [one for one in hidden if one.tag == rows[0].tag]
    return found | {_kind(row)._replace(text=squeezed(row.text_content())) for row in fellows if len(fellows) == 1}


def conceal(root: HtmlElement, kinds: Iterable[Sequence[str]]) -> None:
    for kind in map(Concealed._make, kinds):
        for element in _of_kind(root, kind):
            if squeezed(element.text_content()) == kind.text or (not kind.text and _is_scrap(element)):
                element.set(HIDDEN_MARK, "")


def _is_scrap(element: HtmlElement) -> bool:
    parent = element.getparent()
    if parent is None or element.tag in BLOCK_TAGS or not 0 < len(text_of(element)) <= LONGEST_SCRAP:
        return False
    others = (text_of(one) for one in parent.iterchildren("*") if one.get("class") != element.get("class"))
    return any(fold(text or "") for text in (parent.text, *(one.tail for one in parent))) or any(others)


def _kind(element: HtmlElement) -> Concealed:
    parent = next(element.iterancestors()).tag
    return Concealed(str(parent).replace("tbody", "table"), str(element.tag), element.get("class", ""))


def _of_kind(root: HtmlElement, kind: Concealed) -> list[HtmlElement]:
    alike = root.xpath("/*//*[@class=$classes]", classes=kind.classes)
    return [one for one in alike if _kind(one)[:3] == kind[:3]]
