"""Lists of choices that each show a count, as facets are drawn: links, checkboxes, options or things to press."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from lxml.html import HtmlElement

from ..html.controls import Control, HtmlForm
from ..html.text import HANDLE_MARK, HIDDEN_MARK, UNSEEN_TAGS, UNSENT_MARK, Visibility, fold, visibility
from ..words import says
from ..words.markup import marked, named

CHOICE_TAGS = ("a", "input", "option", "button", "label", "li", "span", "div")
_LONGEST_LABEL, _LONGEST_TITLE = 120, 40
_MOST_NODES = 20  # of one choice
_FIGURE = r"(?P<figure>\d{1,3}(?:[,.' \u202f]\d{3})+|\d{1,9})(?P<rough>(?:[.,]\d)?\s?[kKM万]\+?|\+)?"
_BRACKETED = re.compile(rf"[(（\[【]\s*共?{_FIGURE}\s*[^\s\d)）\]】]{{0,8}}\s*[)）\]】]$")
_BARE = re.compile(rf"{_FIGURE}(?:\s*[条篇个项件筆條])?")
_DIGIT = re.compile(r"\d")
_PUNCTUATION = " |·•,;:：-–—›»"
_ITEM_TAGS = ("li", "tr", "dd")
_HEADING_TAGS = ("h2", "h3", "h4", "h5", "h6", "dt", "legend", "summary", "strong", "b", "th", "caption")
_TICKED_ROLES = ("checkbox", "radio", "menuitemcheckbox", "menuitemradio", "option")

Piece = tuple[str, HtmlElement]  # a text, and the element that holds it


@dataclass(frozen=True, eq=False)
class CountedChoice:
    control: HtmlElement
    item: HtmlElement  # the widest element that holds no other choice
    label: str
    count: int | None  # None where it is only rough, as "1,000+"

    @property
    def is_ticked_off(self) -> bool:
        """Whether it is of the kind that shows its own state."""
        return _is_tick(self.control)

    @property
    def is_chosen(self) -> bool:
        control = self.control
        return "checked" in control.attrib or "true" in (control.get("aria-checked"), control.get("aria-selected"))


@dataclass(frozen=True, eq=False)
class CountedList:
    element: HtmlElement
    choices: list[CountedChoice]
    panel: HtmlElement  # the widest element around it that holds no other list

    @property
    def title(self) -> str:
        inner = list(takewhile(lambda node: node is not self.panel, (self.element, *self.element.iterancestors())))
        before = (text for node in (self.choices[0].item, *inner) for text in _headings_before(node))
        return next(before, "") or self.element.get("aria-label", "") or self.panel.get("aria-label", "")

    @property
    def is_marked(self) -> bool:
        """Whether its markup calls it a facet or a filter."""
        around = (node for node in (self.element, *islice(self.element.iterancestors(), 6)) if node.tag != "body")
        return any(marked(node, "facet") or named(node.get("aria-label", ""), "facet") for node in around)

    def more_control(self) -> HtmlElement | None:
        """What offers the values that the list leaves out, or the next page of them."""
        first, own = self.choices[0].item, {choice.control for choice in self.choices}
        is_shared = self.panel is self.element
        later = takewhile(lambda node: node.tag not in _HEADING_TAGS, first.itersiblings("*"))
        for holder in later if is_shared else (self.panel,):
            for control in holder.iter(*CHOICE_TAGS):
                if control not in own and _is_pressable(control) and _offers_more(control):
                    return control
        return None


def counted_lists(elements: Iterable[HtmlElement]) -> list[CountedList]:
    """`elements` are those of a page that have one of CHOICE_TAGS, in its order."""
    choices: dict[HtmlElement, CountedChoice] = {}
    for control in elements:
        if (_is_tick(control) or _is_pressable(control)) and (choice := _choice_of(control)):
            choices.setdefault(choice.item, choice)
    groups: defaultdict[tuple[HtmlElement, HtmlElement | None], list[CountedChoice]] = defaultdict(list)
    for choice in choices.values():
        if (holder := choice.item.getparent()) is not None:
            groups[holder, _heading_among_siblings(choice.item)].append(choice)
    found = [(holder, kept) for (holder, _), group in groups.items() if len(kept := _distinct(group)) > 1]
    holding = Counter(node for holder, _ in found for node in (holder, *holder.iterancestors()))
    return [CountedList(holder, kept, _panel(holder, holding)) for holder, kept in found]


def lasting_controls(form: HtmlForm) -> list[Control]:
    """Less a script's counted checkboxes, which come and go with the results, and are read from those as facets."""
    boxes = (one.element for one in form.controls if one.type == "checkbox" and _is_drawn(one.element))
    lists = counted_lists(box for box in boxes if form.index is None or UNSENT_MARK in box.attrib)
    passing = {one.control for shown in lists if not any(c.is_chosen for c in shown.choices) for one in shown.choices}
    lasting = [control for control in form.controls if control.element not in passing]
    return lasting if any(control.type in ("text", "search") for control in lasting) else list(form.controls)


def _distinct(choices: list[CountedChoice]) -> list[CountedChoice]:
    labels = Counter(choice.label for choice in choices)
    return [choice for choice in choices if labels[choice.label] == 1]


def _panel(holder: HtmlElement, holding: Counter[HtmlElement]) -> HtmlElement:
    def is_own(node: HtmlElement) -> bool:
        is_page = node.tag in ("body", "main") or len(node.text_content()) > 2 * len(holder.text_content()) + 1000
        return holding[node] == holding[holder] and not is_page

    return [holder, *takewhile(is_own, islice(holder.iterancestors(), 5))][-1]


def _is_drawn(box: HtmlElement) -> bool:
    """Whether it stands in a browser's snapshot."""
    return not {HANDLE_MARK, HIDDEN_MARK}.isdisjoint(box.keys())


def _is_tick(element: HtmlElement) -> bool:
    is_box = element.tag == "input" and element.get("type", "").lower() in ("checkbox", "radio")
    return is_box or element.get("role") in _TICKED_ROLES


def _is_pressable(element: HtmlElement) -> bool:
    if element.tag in ("a", "button", "option"):
        return element.get("role") != "tab"
    if element.tag == "input" or not (element.get(HANDLE_MARK) or element.get("onclick")) or len(element) > 4:
        return False
    if element.get("role") == "tab" or any(node.tag in ("a", "button") for node in islice(element.iterancestors(), 3)):
        return False
    return next(element.iter("a", "button", "input", "ul", "ol"), None) is None


def _choice_of(control: HtmlElement) -> CountedChoice | None:
    """A count stands within the control, within a wrapper of its own, or among the siblings that follow it."""
    item = control
    for wrapper in islice(control.iterancestors(), 4):
        if item.tag in _ITEM_TAGS or control.tag == "option" or not _is_one_choice(wrapper):
            break
        item = wrapper
    pieces = list(_pieces(item))
    caption = _caption(pieces) or ((after := list(_pieces_after(item))) and _caption(pieces + after))
    return CountedChoice(control, item, *caption) if caption else None


def _is_one_choice(wrapper: HtmlElement) -> bool:
    if len(wrapper) > _MOST_NODES or wrapper.tag in ("ul", "ol", "form", "fieldset", "body"):
        return False
    nodes = list(islice(_own_nodes(wrapper), _MOST_NODES + 1))
    worded = {node.get("href") for node in nodes if node.tag == "a" and any(map(str.isalnum, node.text_content()))}
    handled = [child for child in wrapper.iterchildren("div", "button", "li") if child.get(HANDLE_MARK)]
    most = max(len(worded), sum(map(_is_tick, nodes)), sum(bool(fold(one.text_content())) for one in handled))
    return len(nodes) <= _MOST_NODES and most <= 1 and not any(node.tag in _HEADING_TAGS[:8] for node in nodes)


def _own_nodes(item: HtmlElement) -> Iterator[HtmlElement]:
    """Less any list of narrower choices."""
    yield item
    for child in item.iterchildren("*"):
        if child.tag not in ("ul", "ol") and child.tag not in UNSEEN_TAGS:
            yield from _own_nodes(child)


def _pieces(item: HtmlElement) -> Iterator[Piece]:
    if text := fold(item.text or "").strip(_PUNCTUATION):
        yield text, item
    for child in islice(item, _MOST_NODES):
        is_own = isinstance(child.tag, str) and child.tag not in ("ul", "ol") and child.tag not in UNSEEN_TAGS
        if is_own and visibility(child) is not Visibility.SPOKEN:
            yield from _pieces(child)
        if text := fold(child.tail or "").strip(_PUNCTUATION):
            yield text, item


def _pieces_after(item: HtmlElement) -> Iterator[Piece]:
    """A count that follows a link, or the label and count that follow a checkbox."""
    node: HtmlElement | None = item
    for _ in range(3):
        if node is None or item.tag in _ITEM_TAGS or (holder := node.getparent()) is None:
            return
        if text := fold(node.tail or "").strip(_PUNCTUATION):
            yield text, holder
        node = node.getnext()
        if node is None or node.tag not in ("span", "label", "small", "em", "i", "sup", "font") or len(node) > 2:
            return
        if next(node.iter("a", "input"), None) is not None:
            return
        yield from _pieces(node)


def _caption(pieces: list[Piece]) -> tuple[str, int | None] | None:
    """A label may be a number itself, so brackets and the name of its element tell the count before its place does."""
    if not any(_DIGIT.search(text) for text, _ in pieces):
        return None
    pieces = [piece for piece in pieces if re.search(r"[\w()（）\[\]【】]", piece[0])]
    if not 0 < len(pieces) <= 6:
        return None
    texts = [text for text, _ in pieces]
    if figure := _BRACKETED.search(whole := " ".join(texts)):
        label = whole[: figure.start()]
    else:
        bare = {at: found for at in (len(texts) - 1, 0) if (found := _BARE.fullmatch(texts[at]))}
        if not bare:
            return None
        at = next((at for at in bare if marked(pieces[at][1], "tally")), next(iter(bare)))
        figure, label = bare[at], " ".join(texts[:at] + texts[at + 1 :])
    label = label.strip(_PUNCTUATION)
    if len(label) > _LONGEST_LABEL or not any(map(str.isalnum, label)):
        return None
    return label, None if figure["rough"] else int(re.sub(r"\D", "", figure["figure"]))


def _heading_among_siblings(item: HtmlElement) -> HtmlElement | None:
    return None if item.tag in ("li", "option") else next(item.itersiblings(*_HEADING_TAGS, preceding=True), None)


def _headings_before(node: HtmlElement) -> Iterator[str]:
    for sibling in islice(node.itersiblings("*", preceding=True), 3):
        text = next((text for text, _ in _pieces(sibling)), "")
        is_plain = next(sibling.iter("input", "form"), None) is None and not says(text, "any", "clear")
        if is_plain and 0 < len(text) <= _LONGEST_TITLE and any(map(str.isalpha, text)):
            yield _BRACKETED.sub("", text).strip(_PUNCTUATION)
    holder = node.getparent()
    if holder is not None and 0 < len(text := fold(holder.text or "").strip(_PUNCTUATION)) <= _LONGEST_TITLE:
        yield text


def _offers_more(control: HtmlElement) -> bool:
    text = fold(control.text_content())
    is_off = "disabled" in control.attrib or visibility(control) is Visibility.HIDDEN
    is_worded = len(text) <= _LONGEST_TITLE and says(text, "more_values", "more", "next")
    return not is_off and (is_worded or text in ("…", "..."))
