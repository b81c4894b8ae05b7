"""The links and buttons around a list of records, and what each one shows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lxml.html import HtmlElement

from ...html.text import HANDLE_MARK, fold, is_hidden
from ...words.markup import is_margin, marked, named

_BUTTON_TYPES = ("submit", "image", "button")
_SCRIPTED_TAGS = ("li", "span", "div")


def outside(root: HtmlElement, listing: Sequence[HtmlElement], *tags: str) -> Iterator[HtmlElement]:
    """The elements with these tags, in document order, without entering the records."""
    records = set(listing)
    holders = {parent for record in records if (parent := record.getparent()) is not None}
    holders |= {ancestor for holder in holders for ancestor in holder.iterancestors()}
    pending = [root]
    while pending:
        element = pending.pop()
        if element in holders:
            if element.tag in tags:
                yield element
            pending += (child for child in element.iterchildren("*", reversed=True) if child not in records)
        elif element not in records:
            yield from element.iter(*tags)


def pressables(root: HtmlElement, listing: Sequence[HtmlElement]) -> Iterator[HtmlElement]:
    for element in outside(root, listing, "a", "button", "input", "link", "area", *_SCRIPTED_TAGS):
        tag = element.tag
        if tag in _SCRIPTED_TAGS:
            is_scripted = element.get("onclick") or element.get(HANDLE_MARK) or element.get("role") == "button"
            if is_scripted and len(element) < 3 and next(element.iter("a", "button"), None) is None:
                yield element
        elif tag != "input" or element.get("type", "").lower() in _BUTTON_TYPES:
            yield element


def shown_text(element: HtmlElement) -> str:
    if element.tag == "input":
        return fold(element.get("value", ""))
    return fold(" ".join(element.itertext()) if len(element) else element.text or "")


def descriptions(element: HtmlElement) -> list[str]:
    nodes = islice(element.iter("*"), 4) if len(element) else (element,)
    return [text for node in nodes for name in ("aria-label", "title", "alt") if (text := node.get(name))]


def identifiers(element: HtmlElement) -> str:
    """The names that a programmer gave to a control, to its icon, and to an item that holds nothing else."""
    parent = element.getparent()
    nodes = list(islice(element.iter("*"), 4))
    if parent is not None and len(parent) == 1:
        nodes.append(parent)
    names = [value for node in nodes for value in (classes_of(node), node.get("id")) if value]
    names += [source.rpartition("/")[2][:40] for node in nodes if (source := node.get("src"))]
    return " ".join([*names, element.get("name", "")])


def classes_of(element: HtmlElement) -> str:
    """Less those such as "disabled:opacity-50", which only say how the element would look in some state."""
    return " ".join(name for name in element.get("class", "").split() if ":" not in name)


def is_disabled(element: HtmlElement) -> bool:
    parent = element.getparent()
    for node in (element,) if parent is None or len(parent) > 1 else (element, parent):
        if "disabled" in node.attrib or node.get("aria-disabled") == "true" or named(classes_of(node), "disabled"):
            return True
    return element.tag != "link" and is_hidden(element)


def is_in_body(element: HtmlElement) -> bool:
    return not any(is_hidden(node) or is_margin(node) for node in (element, *element.iterancestors()))


def is_within(element: HtmlElement, *wanted: str, depth: int = 4) -> bool:
    nodes = (element, *islice(element.iterancestors(), depth))
    return any(
        marked(node, *wanted) or named(node.get("aria-label", ""), *wanted)
        for node in nodes
        if node.tag not in ("body", "html")
    )


def page_number(text: str) -> int | None:
    digits = text.strip("[]()（）【】<>|.,·第页頁 ").removeprefix("Page ").removeprefix("page ")
    return int(digits) if digits.isdecimal() and len(digits) < 7 else None
