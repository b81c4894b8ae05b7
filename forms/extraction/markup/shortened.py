"""The whole of a text that a site shows cut short, and keeps in a tooltip."""

from lxml.html import HtmlElement

from ...html.text import TOOLTIPS, fold, text_of
from .elements import EMPHASIS_TAGS, is_highlight

SHORTEST_CUT = 8  # characters of a text that is cut with no ellipsis
_TOOLTIPS = (*TOOLTIPS, "data-title")


def whole_text(element: HtmlElement) -> str:
    """The tooltip, its own or one around it, that its text is the start of. Else ""."""
    has_ellipsis = (element.text or "").rstrip().endswith(("..", "…"))
    if not (has_ellipsis or element.keys()):  # as for most elements of every record
        return ""
    if not all(child.tag in EMPHASIS_TAGS or is_highlight(child) for child in element):
        return ""
    owners = (element, *element.xpath("ancestor::*[position() < 3]")) if has_ellipsis else (element,)
    tips = [fold(tip) for owner in owners if owner.keys() for name in _TOOLTIPS if (tip := owner.get(name))]
    return next((tip for tip in tips if _is_start_of(text_of(element), tip)), "")


def _is_start_of(shown: str, tip: str) -> bool:
    """With no ellipsis it must end within a word, since a tooltip may also add "(PDF)" or a date."""
    start = shown.rstrip(".… ")
    if not start or not tip.startswith(start) or len(tip) == len(start):
        return False
    is_within_word = tip[len(start) - 1 : len(start) + 1].isalpha() and not {":", "："} & set(tip[len(start) :])
    return shown.endswith(("..", "…")) or (len(start) >= SHORTEST_CUT and is_within_word)
