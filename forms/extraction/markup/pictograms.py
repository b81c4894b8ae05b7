"""What a picture says where it stands for a value, as a tick or a coloured dot does for a status."""

import re
from itertools import filterfalse

from lxml.etree import XPath
from lxml.html import HtmlElement

from ...html.text import TOOLTIPS, Visibility, fold, text_of, visibility
from ..texts.kinds import is_action

_NAMING = ("alt", "aria-label", *TOOLTIPS)
_GLYPH = re.compile(r"\b(?:fa|bi|glyphicon|icon|mdi)-(?!(?:solid|regular|light|fw|lg|sm|xs|\dx)\b)([a-z][a-z-]*)")
_IS_PRESSED = XPath(
    "ancestor-or-self::*[position() < 4][not(self::td or self::tr)][self::a or self::button or self::input or @onclick]"
)


def meaning_of(pictures: HtmlElement) -> str:
    """Their own names for what they show, or the names of their glyphs. Those that are to be pressed mean nothing."""
    parts = [part for part in pictures.iter("*") if not _IS_PRESSED(part)]
    glyphs = [found[1] for part in parts if (found := _GLYPH.search(part.get("class", "")))]
    return "; ".join(filterfalse(is_action, dict.fromkeys(list(filter(None, map(_name, parts))) or glyphs)))


def _name(part: HtmlElement) -> str:
    if part.tag in ("progress", "meter") or part.get("role") in ("progressbar", "meter"):
        return fold(part.get("value") or part.get("aria-valuenow", ""))
    if part.tag == "title" or visibility(part) is Visibility.SPOKEN:
        return text_of(part)
    return fold(next(filter(None, map(part.get, _NAMING)), ""))
