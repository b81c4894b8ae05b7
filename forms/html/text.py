"""The text of an element as a reader sees it."""

import re
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

# A browser's snapshot marks what only layout can tell.
HIDDEN_MARK = "data-fd-hidden"  # the element is not displayed
LABEL_MARK = "data-fd-label"  # on a control: the nearest short text, left and above preferred
UNSENT_MARK = "data-fd-unsent"  # on a control that no form sends: its name is only ours
COMPOSED_MARK = "data-fd-composed"  # on a table of cells that only their places on the screen make rows
LINK_MARK = "data-fd-link"  # on a control: the address that its script leads to
HANDLE_MARK = "data-fd-id"  # finds a control or a clickable element again in the live page

TOOLTIPS = ("title", "data-original-title", "data-bs-original-title", "data-bs-title")  # attributes
UNSEEN_TAGS = frozenset({"script", "style", "template", "head", "svg", "datalist"})
BLOCK_TAGS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tbody td tfoot th thead "
    "tr ul".split()
)
_FOLDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden"})
_SCREEN_READER_CLASSES = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text screenreader offscreen".split()
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class Visibility(Enum):
    SHOWN = auto()
    SPOKEN = auto()  # for screen readers alone: it may state a total, and is no record's value
    FOLDED = auto()  # by a class that scripts take off: it may be a record's value, and states nothing yet
    HIDDEN = auto()


def fold(text: str) -> str:
    return " ".join(text.split())


def is_hidden(element: HtmlElement) -> bool:
    """Whether this element itself is kept from view; its ancestors are not consulted."""
    names = element.keys()
    return (
        element.tag in UNSEEN_TAGS
        or "hidden" in names
        or HIDDEN_MARK in names
        or ("style" in names and bool(_HIDING_STYLE.search(element.get("style", ""))))
    )


def visibility(element: HtmlElement) -> Visibility:
    return Visibility.HIDDEN if is_hidden(element) else _by_classes(element.get("class") or "")


@lru_cache(maxsize=4096)
def _by_classes(classes: str) -> Visibility:
    if not _SCREEN_READER_CLASSES.isdisjoint(names := classes.split()):
        return Visibility.SPOKEN
    is_folded = not _FOLDING_CLASSES.isdisjoint(names) and not _SHOWN_WHEN_WIDE.search(classes)
    return Visibility.FOLDED if is_folded else Visibility.SHOWN


def reveal(element: HtmlElement) -> None:
    for name in ("hidden", "aria-hidden", "style", HIDDEN_MARK):
        element.attrib.pop(name, None)
    element.classes -= _FOLDING_CLASSES


def squeezed(text: str) -> str:
    return "".join(text.split())


def text_of(element: HtmlElement, leaves_out: Callable[[HtmlElement], bool] = is_hidden) -> str:
    return fold("".join(text_pieces(element, leaves_out)) if len(element) else element.text or "")


def page_titles(element: HtmlElement) -> list[str]:
    """The main heading and the title of the page that the element is on."""
    root = element.getroottree().getroot()
    return [text_of(title) for tag in ("h1", "title") for title in islice(root.iter(tag), 1)]


def text_pieces(element: HtmlElement, leaves_out: Callable[[HtmlElement], bool]) -> Iterator[str]:
    yield element.text or ""
    after: list[tuple[HtmlElement | None, str]] = [(element[0] if len(element) else None, "")]
    while after:
        child, closing = after.pop()
        yield closing
        while child is not None:
            following, tail = child.getnext(), child.tail or ""
            if isinstance(child.tag, str) and not leaves_out(child):
                edge = " " if child.tag in BLOCK_TAGS else ""
                yield edge + (child.text or "")
                tail = edge + tail
                if len(child):
                    after.append((following, tail))
                    following, tail = child[0], ""
            yield tail
            child = following


def lies_in(element: HtmlElement | None, nodes: Collection[HtmlElement]) -> bool:
    return element is not None and any(node in nodes for node in (element, *element.iterancestors()))


def is_rule(line: str) -> bool:
    """Of preformatted text: one that is drawn across it."""
    return len(drawn := line.strip()) > 3 and not drawn.strip("-=_*+|: ")


def drop(element: HtmlElement) -> None:
    """Less the text after it. lxml reads control characters but will not write them, so then an unseen shell stays."""
    try:
        element.drop_tree()
    except ValueError:
        element.clear(keep_tail=True)
        element.tag = "template"
