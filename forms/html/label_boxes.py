"""A record may keep all its labels in one box, above or beside another with all its values."""

import re
from collections import defaultdict

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import fold, squeezed, text_of

MOST_LABELS = 24
FEWEST_BARE = 3  # labels without colons, and records that have them where nothing else marks them
_ITEM_CLASSES = frozenset({"card", "item", "entry", "result", "record"})
_BOXES = XPath(f"(//div[*] | //ul | //td[br or */br])[not(*[{2 * MOST_LABELS}] or .//a)][following-sibling::*[1]/*]")
_HAS_MORE = XPath("boolean(.//input | .//select | .//textarea | .//button | .//table)")
_MARK = "self::b or self::strong or self::label or contains(@class, 'label') or contains(@class, 'bold')"
_LABEL = re.compile(r"[^\W\d][^\d,，。!?:：]{0,29}[:：]?")

Part = list[str | HtmlElement]


def pair_label_boxes(root: HtmlElement) -> None:
    """Makes a list of terms of the two boxes."""
    boxes: dict[tuple[str, ...], list[HtmlElement]] = defaultdict(list)
    for box in _BOXES(root):
        if _LABEL.match(box.text_content().lstrip()) and len(labels := tuple(map(_text, _parts(box)))) > 1:
            boxes[labels].append(box)
    for labels, alike in boxes.items():
        if len(set(labels)) == len(labels) and all(map(_LABEL.fullmatch, labels)) and _name_values(labels, alike):
            for box in alike:
                _pair(labels, box, _next(box))


def _name_values(labels: tuple[str, ...], boxes: list[HtmlElement]) -> bool:
    """Each stands before one box of other words. Before several like ones it is the header of a list."""
    values = [_next(box) for box in boxes]
    for box, own in zip(boxes, values, strict=True):
        after = _next(own)
        is_header = after is not own and after not in boxes and (after.tag, len(after)) == (own.tag, len(own))
        if own.tag != box.tag or len(_parts(own)) != len(labels) or is_header or _HAS_MORE(own) or _HAS_MORE(box):
            return False
    if all(label.endswith((":", "：")) for label in labels):
        return True
    if len(labels) < FEWEST_BARE or 2 * len(set(map(text_of, values))) <= len(boxes):
        return False
    if _is_marked(boxes[0]) and not _is_marked(values[0]):
        names = re.split(r"[\s_-]", " ".join(boxes[0].xpath("(.. | ../..)/@class")))
        return len(boxes) > 1 or not _ITEM_CLASSES.isdisjoint(names)
    # Some records may have the same tags, but those are not set as the values after them are.
    return len(boxes) >= FEWEST_BARE and _make_of(boxes[0]) == _make_of(values[0])


def _is_marked(box: HtmlElement) -> bool:
    """Whether all its words are bold, or are called labels."""
    marked = box.xpath(f".//text()[ancestor::*[position() < 3][{_MARK}]]")
    return squeezed("".join(marked)) == squeezed(box.text_content())


def _make_of(box: HtmlElement) -> list[tuple[object, str]]:
    return [(part.tag, part.get("class", "")) for part in box]


def _next(box: HtmlElement) -> HtmlElement:
    return next(box.itersiblings("*"), box)


def _parts(box: HtmlElement) -> list[Part]:
    """Its lines, or where it has no breaks its children. Empty where it has words between those."""
    while len(box) == 1 and box[0].tag != "br" and not fold((box.text or "") + (box[0].tail or "")):
        box = box[0]
    nodes: Part = box.xpath("text()[normalize-space()] | *")
    if box.find("br") is None:
        return [] if any(isinstance(node, str) for node in nodes) else [[node] for node in nodes]
    lines: list[Part] = [[]]
    for node in nodes:
        if isinstance(node, str) or node.tag != "br":
            lines[-1].append(node)
        else:
            lines.append([])
    return lines if lines[-1] else lines[:-1]


def _text(part: Part) -> str:
    return fold("".join(node if isinstance(node, str) else text_of(node) for node in part))


def _pair(labels: tuple[str, ...], box: HtmlElement, values: HtmlElement) -> None:
    terms = values.makeelement("dl")
    for label, part in zip(labels, _parts(values), strict=True):
        term, description = terms.makeelement("dt"), terms.makeelement("dd")
        term.text = label
        terms.extend((term, description))
        for node in part:
            if not isinstance(node, str):
                node.tail = None
                description.append(node)
            elif len(description):
                description[-1].tail = node
            else:
                description.text = node
    for emptied in (box, values):
        emptied[:], emptied.text = [], None
    values.append(terms)
