"""The further fields that a record keeps folded away until it is pressed or pointed at."""

import re
from collections import defaultdict
from itertools import islice, starmap

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import HIDDEN_MARK, UNSEEN_TAGS, is_hidden, reveal, squeezed, text_of

LEAST_FIELDS = 2
MOST_PARTS = 20  # children of a record's element
FELLOWS = 4  # of its class, more than the columns or boxes of a page have
OPENING = 12  # characters by which a text is known, since the record may show it cut short
SHORTEST_PASSAGE = 40  # characters, as of an abstract
_FOLDED = XPath(
    f"//*[@hidden or @{HIDDEN_MARK} or contains(@style, 'none')][self::*[not(self::td or self::th or self::li)]]"
    "[normalize-space()][not(.//input[not(@type='hidden')] | .//select | .//textarea)][not(@role='dialog')]"
)
_TEXTS_BESIDE_TERMS = XPath(".//text()[not(ancestor::dt | parent::th)]")
_MARKED_LABELS = XPath(
    ".//dt | .//th | .//tr[count(td) = 2] | (.//li | .//p)[node()[normalize-space()][1][self::b or self::strong]]"
    "[node()[normalize-space()][2]]"
)
_HAS_OPENER = XPath("descendant-or-self::*[self::button or @aria-expanded or @onclick or starts-with(@href, '#')]")
_POINTS_AT = XPath("descendant-or-self::*/@*[name() != 'id'][contains(., $id)]")
_IS_OPENED = XPath("boolean(..//*[@aria-expanded or ($id and (@aria-controls=$id or @data-target=concat('#', $id)))])")
_TITLE_BEFORE = XPath(
    "preceding-sibling::*[1][self::h2 or self::h3 or self::h4 or self::h5 or self::dt or self::button"
    " or @onclick or @aria-expanded]"
)
_LABEL = re.compile(r"[^\W\d](?::\s|\s*：)")
_OPENING_LABEL = re.compile(r"[^\W\d][^:：\d]{0,29}(?::\s|\s*：)")


def unfold_panels(root: HtmlElement) -> None:
    """One that holds a single field is unfolded with its fuller fellows."""
    kinds: dict[tuple[object, ...], dict[HtmlElement, HtmlElement]] = defaultdict(dict)
    for panel in hidden_parts(root):
        if (record := _record_of(panel)) is not None:
            kinds[panel.tag, panel.get("class"), record.tag][panel] = record
    for panels in kinds.values():
        if any(starmap(adds_fields, panels.items())) or _are_passages(panels):
            for panel in panels:
                reveal(panel)


def hidden_parts(root: HtmlElement) -> list[HtmlElement]:
    """Those with text to read, and no inputs."""
    return [part for part in _FOLDED(root) if part.tag not in UNSEEN_TAGS and is_hidden(part)]


def is_copy(panel: HtmlElement, shown: str) -> bool:
    """Whether most of its values are within that squeezed text, as those of a view for printing are; or a model's."""
    values = _values_in(panel)
    return 2 * sum(len(value) for value in values if value in shown or "{" in value) > sum(map(len, values))


def _values_in(panel: HtmlElement) -> list[str]:
    return list(filter(None, (squeezed(re.split("[:：]", piece)[-1]) for piece in _TEXTS_BESIDE_TERMS(panel))))


def _record_of(panel: HtmlElement) -> HtmlElement | None:
    """The row that holds it or stands above it, the item that it is part of, or the title that it follows."""
    if (item := panel.getparent()) is None or item.tag in ("body", "html"):
        return None
    row = next((one for one in (panel, *islice(panel.iterancestors(), 3)) if one.tag == "tr"), None)
    if row is not None and (record := _full_row(row, may_be_own=row is not panel)) is not None:
        return record
    if panel.tag != "tr" and len(item) <= MOST_PARTS and _is_part_of_item(panel):
        return next(iter(panel.xpath("parent::*/parent::li")), item)
    return next(iter(_TITLE_BEFORE(panel)), None)


def _full_row(row: HtmlElement, *, may_be_own: bool) -> HtmlElement | None:
    above = row.getprevious()
    if above is not None and not is_hidden(above) and len(above) > len(row) and above.find("td") is not None:
        return above
    is_listed = may_be_own and len(row) > 1 and row.xpath("ancestor::table[1]/descendant::tr[1][th[2]] | ../tr[5]")
    return row if is_listed else None


def _is_part_of_item(panel: HtmlElement) -> bool:
    """Of one that has a control to open it, or many fellows."""
    if any(map(_is_one_of_many, islice(panel.iterancestors(), 2))):
        return True
    is_listed = panel.xpath("parent::li | parent::*/parent::li | parent::article")
    return panel.get("role") != "tabpanel" and bool(is_listed or _IS_OPENED(panel, id=panel.get("id", "")))


def _is_one_of_many(item: HtmlElement) -> bool:
    near = (*islice(item.itersiblings("*", preceding=True), 2 * FELLOWS), *islice(item.itersiblings("*"), 2 * FELLOWS))
    return bool(item.get("class")) and sum(one.get("class") == item.get("class") for one in near) >= FELLOWS


def adds_fields(panel: HtmlElement, record: HtmlElement) -> bool:
    """A copy for small screens opens with the record's title again, under no label. A model has no values."""
    shown, text = squeezed(text_of(record)), text_of(panel)
    are_new = [value[:OPENING] not in shown for value in _values_in(panel)]
    if min(labels_within(panel), sum(are_new)) < LEAST_FIELDS or "{" in text:
        return False
    return are_new[0] or opens_with_label(f"{next(filter(str.strip, panel.itertext())).strip()} ")


def _are_passages(panels: dict[HtmlElement, HtmlElement]) -> bool:
    """Running text that each record opens, such as its abstract. A page's hidden messages are few, and unnumbered."""
    passages = {panel: record for panel, record in panels.items() if _is_passage(panel, record)}
    if any(_is_pointed_at(panel, record) for panel, record in passages.items()):
        return True
    opened = {record: text_of(panel) for panel, record in passages.items() if _HAS_OPENER(record)}
    return len(set(opened.values())) > FELLOWS


def _is_passage(panel: HtmlElement, record: HtmlElement) -> bool:
    """A menu is mostly links."""
    text = text_of(panel, lambda part: part.tag in ("a", "button") or is_hidden(part))
    is_prose = len(text.encode()) >= max(SHORTEST_PASSAGE, len(text_of(panel)) / 2) and "{" not in text
    return is_prose and squeezed(text)[:OPENING] not in squeezed(text_of(record))


def _is_pointed_at(panel: HtmlElement, record: HtmlElement) -> bool:
    name = panel.get("id", "")
    return any(map(str.isdigit, name)) and bool(_POINTS_AT(record, id=name))


def labels_within(panel: HtmlElement) -> int:
    return max(len(_MARKED_LABELS(panel)), len(_LABEL.findall(text_of(panel))))


def opens_with_label(text: str) -> bool:
    return bool(_OPENING_LABEL.match(text))
