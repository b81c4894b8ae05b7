"""Badges: short texts that a style sheet sets apart from a title, often with no white space in the markup."""

from functools import lru_cache

from lxml.html import HtmlElement

from ...html.text import text_of
from ...words import vocabulary
from ..texts.kinds import has_words
from .elements import is_highlight, name_words

LONGEST_BADGE = 40
_WITHIN_WORDS = frozenset({"sub", "wbr", "nobr", "mark"})


@lru_cache(maxsize=4096)
def is_badge_class(names: str) -> bool:
    """A bare "label" may name the value after it, but not one that has a colour."""
    words = name_words(names)
    if "label" in words:
        return not vocabulary.TONE_WORDS.isdisjoint(words)
    return not vocabulary.BADGE_WORDS.isdisjoint(words)


def is_badge(element: HtmlElement) -> bool:
    """For an inline element. Parts of a word, such as a subscript or a highlighted syllable, are no badges."""
    parent = element.getparent()
    if parent is None or element.tag in _WITHIN_WORDS:
        return False
    previous, following = element.getprevious(), element.getnext()
    before, after = (parent.text if previous is None else previous.tail) or "", element.tail or ""
    is_worded = has_words(before), has_words(after)
    if all(is_worded) or (previous is None and following is None and not any(is_worded)):
        return False
    text = text_of(element)
    if not has_words(text) or text.endswith((":", "：")) or is_highlight(element):
        return False
    if is_badge_class(element.get("class", "")):
        return len(text) <= LONGEST_BADGE or len(element) > 1
    if element.tag != "a" and not before.strip() and not after and _is_link(following):
        return previous is None and following is not None and len(text) < len(text_of(following))
    if is_worded[1] or (len(text) > LONGEST_BADGE and len(element) < 2) or before[-1:].isspace():
        return False
    if not before and previous is not None and _is_link(previous):
        return element.get("href") != previous.get("href")
    return _starts_anew(element, text, before or ("" if previous is None else _inline_text(previous)))


def _is_link(element: HtmlElement | None) -> bool:
    return element is not None and element.tag == "a" and has_words(text_of(element))


def _inline_text(element: HtmlElement) -> str:
    return element.text_content() if element.tag in ("span", "b", "strong", "em", "i", "font") else ""


def _starts_anew(element: HtmlElement, text: str, before: str) -> bool:
    """Whether the text cannot be the end of the word before it."""
    if not before[-1:].isalnum() and not before.endswith((".", ")")):
        return False
    if text.lower().strip("[]()【】!") in vocabulary.BADGE_TEXTS:
        return not text.islower() or element.get("class") is not None
    return element.tag in ("span", "small") and text[0].isupper() and before[-3:].rstrip(".)").islower()
