"""What an element's tag and class names say about it, less whatever varies from one record to the next."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from ...html.text import UNSEEN_TAGS, Visibility, fold, is_hidden, squeezed, text_of, text_pieces, visibility
from ...words import vocabulary

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
EMPHASIS_TAGS = frozenset({"b", "strong", "em", "i", "u", "font", "mark", "sub", "sup", "wbr", "nobr"})
CONTROL_TAGS = frozenset({"select", "textarea", "input", "iframe", "object", "canvas"})
_LIGATURE_TAGS = frozenset({"mat-icon", "md-icon"})
_TEXTLESS_TAGS = CONTROL_TAGS | UNSEEN_TAGS | _LIGATURE_TAGS | {"rt", "rp"}  # the last two spell out how to say a name
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*\d?")
_ICON_FONT = re.compile(r"\bmaterial-(?:icons|symbols)\b")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a class name or id, in any of the usual spellings."""
    return tuple(word.lower() for word in _WORD.findall(name))


def own_words(element: HtmlElement) -> tuple[str, ...]:
    return name_words(f"{element.get('class', '')} {element.get('id', '')}")


@lru_cache(maxsize=4096)
def steady_names(names: str) -> tuple[str, ...]:
    """The class names that tell what an element is, not its state, its looks or its number."""
    return tuple(name for name in names.split() if _is_steady(name))


def _is_steady(name: str) -> bool:
    words = name_words(name)
    if not words or not _PLAIN_NAME.fullmatch(name):
        return False
    return words[0] not in vocabulary.STYLE_PREFIXES and vocabulary.STATE_WORDS.isdisjoint((words[0], words[-1]))


def step(element: HtmlElement) -> str:
    """One step of a path, such as "span.price"."""
    return _step(str(element.tag), element.get("itemprop") or element.get("class") or "")


@lru_cache(maxsize=4096)
def _step(tag: str, classes: str) -> str:
    """Of "overdue status", the second names the field and the first its value."""
    if not (names := steady_names(classes)):
        return tag
    return f"{tag}.{next((name for name in names if name in vocabulary.STANDING_WORDS), names[0])}"


def is_shown(element: HtmlElement) -> bool:
    """Whether its text may be a record's value."""
    tag = element.tag
    if not isinstance(tag, str) or tag in _TEXTLESS_TAGS or (tag == "sup" and _is_footnote_mark(element)):
        return False
    if not element.keys():
        return True
    state = visibility(element)
    is_seen = state is Visibility.SHOWN or (state is Visibility.FOLDED and not _is_sort_key(element))
    return is_seen and not is_ligature(element)


def shows_only(element: HtmlElement, text: str) -> bool:
    """The element may be a whole list, so its text is read no further than it takes to tell."""
    pieces, room = [], len(text)
    for piece in text_pieces(element, lambda part: not is_shown(part)):
        pieces.append(piece)
        if (room := room - len(squeezed(piece))) < 0:
            return False
    return fold("".join(pieces)) == text


def is_ligature(element: HtmlElement) -> bool:
    """Whether its text only names the icon that a font draws in its place, by a word or a private character."""
    if element.tag in _LIGATURE_TAGS:
        return True
    if not (classes := element.get("class")):
        return False
    is_glyph = not len(element) and "\ue000" <= (text := (element.text or "").strip()) <= "\uf8ff" and len(text) == 1
    return is_glyph or ("material-" in classes and bool(_ICON_FONT.search(classes)))


def is_icon(element: HtmlElement) -> bool:
    is_blank = element.tag == "i" and bool(element.get("class")) and not len(element) and not element.text
    return is_blank or element.tag == "svg" or (isinstance(element.tag, str) and is_ligature(element))


def _is_footnote_mark(raised: HtmlElement) -> bool:
    link = raised.find("a")
    return link is not None and link.get("href", "").startswith("#") and len(raised.text_content().strip()) < 6


def _is_sort_key(folded: HtmlElement) -> bool:
    """Figures that a script sorts by, before the value as it is shown."""
    is_figures = folded.tag == "span" and not len(folded) and re.fullmatch(r"[\d.:/ T-]+", (folded.text or "").strip())
    is_first = (parent := folded.getparent()) is not None and parent.tag == "td" and parent[0] is folded
    return bool(is_figures and is_first and ((folded.tail or "").strip() or folded.getnext() is not None))


def displayed_value(control: HtmlElement) -> str:
    """Of a control that cannot be changed, and so only shows a value."""
    if (
        control.tag not in ("input", "textarea", "select")
        or is_hidden(control)
        or {"readonly", "disabled"}.isdisjoint(control.keys())
    ):
        return ""
    if control.tag == "select":
        return "; ".join(option.text_content() for option in control.iterfind(".//option[@selected]"))
    if control.tag == "textarea":
        return control.text or ""
    kind = control.get("type", "text").lower()
    return control.get("value", "") if kind in ("text", "number", "date", "tel", "email", "url") else ""


def is_highlight(element: HtmlElement) -> bool:
    if element.tag == "mark":
        return True
    marks = element.tag == "span" or element.tag in EMPHASIS_TAGS
    return marks and not len(element) and not vocabulary.HIGHLIGHT_WORDS.isdisjoint(own_words(element)[-1:])


def is_sponsored(element: HtmlElement) -> bool:
    link = next(element.iter("a"), None)
    return link is not None and "sponsored" in link.get("rel", "").split()


def is_chrome(element: HtmlElement) -> bool:
    """Whether this element itself is marked as part of the site's frame."""
    if element.tag in vocabulary.CHROME_TAGS or element.get("role") in vocabulary.CHROME_ROLES:
        return True
    return element.tag not in ("body", "html", "main") and not vocabulary.CHROME_WORDS.isdisjoint(own_words(element))


def linked_title(card: HtmlElement) -> str:
    """The tag of its first heading, if a link is all of that and the card has more to it."""
    title = next(card.iterdescendants(*HEADING_TAGS), None)
    if title is None or (link := title.find(".//a[@href]")) is None:
        return ""
    return str(title.tag) if text_of(link) == text_of(title) != text_of(card) else ""
