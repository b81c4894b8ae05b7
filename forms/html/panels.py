"""The further fields that a record keeps folded away until its row is pressed."""

import re
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import HIDDEN_MARK, is_hidden, reveal, squeezed, text_of

LEAST_FIELDS = 2
MOST_PARTS = 20  # children of a record's element
FELLOWS = 4  # of its class, more than the columns or boxes of a page have
OPENING = 12  # characters by which a text is known, since the record may show it cut short
_FOLDED = XPath(
    f"(//tr | //div | //dl | //ul)[@hidden or @{HIDDEN_MARK} or contains(@style, 'none')]"
    "[not(.//input[not(@type='hidden')] | .//select | .//textarea)][not(@role='dialog')]"
)
_TEXTS_BESIDE_TERMS = XPath(".//text()[not(ancestor::dt | parent::th)]")
_LABEL = re.compile(r"[^\W\d](?::\s|\s*：)")


def unfold_panels(root: HtmlElement) -> None:
    """One that holds a single field is unfolded with its fuller fellows."""
    panels = [one for one in _FOLDED(root) if is_hidden(one) and _is_a_records(one)]
    kinds = {(one.tag, one.get("class")) for one in panels if _adds_fields(one)}
    for panel in panels:
        if (panel.tag, panel.get("class")) in kinds:
            reveal(panel)


def _is_a_records(panel: HtmlElement) -> bool:
    """It is a wide row under a full one, or part of an item: one that has a control to open it, or many fellows."""
    if panel.tag == "tr":
        above = panel.getprevious()
        return above is not None and not is_hidden(above) and len(above) > len(panel) and above.find("td") is not None
    if (item := panel.getparent()) is None or item.tag == "body" or len(item) > MOST_PARTS:
        return False
    if any(map(_is_one_of_many, islice(panel.iterancestors(), 2))):
        return True
    if panel.get("role") == "tabpanel":
        return False
    opens = "boolean(..//*[@aria-expanded or ($id and (@aria-controls=$id or @data-target=concat('#', $id)))])"
    return bool(panel.xpath("parent::li | parent::*/parent::li") or panel.xpath(opens, id=panel.get("id", "")))


def _is_one_of_many(item: HtmlElement) -> bool:
    near = (*islice(item.itersiblings("*", preceding=True), FELLOWS), *islice(item.itersiblings("*"), FELLOWS))
    return bool(item.get("class")) and sum(one.get("class") == item.get("class") for one in near) >= FELLOWS


def _adds_fields(panel: HtmlElement) -> bool:
    """A pop-up or a copy for small screens opens with the record's title again, and a model has no values."""
    holders = panel.xpath("self::tr/preceding-sibling::tr[1]") or panel.xpath("(parent::*/parent::li | ..)[1]")
    shown, text = squeezed(text_of(holders[0])), text_of(panel)
    values = (squeezed(re.split("[:：]", piece)[-1]) for piece in _TEXTS_BESIDE_TERMS(panel))
    are_new = [value[:OPENING] not in shown for value in values if value]
    return min(labels_within(panel), sum(are_new)) >= LEAST_FIELDS and are_new[0] and "{" not in text


def labels_within(panel: HtmlElement) -> int:
    return len(panel.xpath(".//dt | .//th | .//tr[count(td) = 2]")) or len(_LABEL.findall(text_of(panel)))
