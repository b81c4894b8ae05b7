"""Notices that ask a visitor to slow down, sent with status 200 where 429 is meant."""

import re
from dataclasses import dataclass

import orjson
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from ..html.text import fold, squeezed
from ..words import says

LONGEST_BODY = 64_000  # bytes, with the site's frame
LONGEST_TEXT = 800  # characters outside links and controls: a page that says more has content of its own
_FRAME = ["script", "style", "a", "select", "button", "label", "nav", "header", "footer", "aside"]
_ALERT = re.compile(r"""alert\(\s*["']([^"']{1,200})""")
_WAIT = re.compile(r"(?<![\d.])(\d{1,4}) ?(?:(seconds?|secs?|秒)|minutes?|分钟|分鐘)", re.IGNORECASE)
_FEW_LINKS = 3


@dataclass(frozen=True, slots=True)
class Throttle:
    message: str
    seconds: float  # the wait that it names, or 0
    is_alone: bool  # on a page with a form or a menu, the words may be a standing hint or a record's


def throttle_in(body: bytes, content_type: str) -> Throttle | None:
    if len(body) > LONGEST_BODY:
        return None
    text = html_to_unicode(content_type, body)[1]
    try:
        lines, is_alone = _messages(orjson.loads(text)), True
    except orjson.JSONDecodeError:
        page = LexborHTMLParser(text)
        is_alone = not page.css_first("input, select") and len(page.css("a")) <= _FEW_LINKS
        page.strip_tags(_FRAME)
        if len(squeezed(page.text())) > LONGEST_TEXT:
            return None
        page.unwrap_tags(["b", "strong", "em", "span", "font"])
        page.merge_text_nodes()
        lines = [*page.text(separator="\0").split("\0"), *(_ALERT.findall(text) if is_alone else ())]
    lines = list(filter(None, map(fold, lines)))
    if sum(map(len, lines)) > LONGEST_TEXT:
        return None
    notices = [line for line in lines if says(line, "throttle")]
    return Throttle(notices[-1], _wait_in(" ".join(notices)), is_alone) if notices else None


def _messages(data: object) -> list[str]:
    """What a list holds may be records."""
    if isinstance(data, dict):
        return [message for value in data.values() for message in _messages(value)]
    return [data] if isinstance(data, str) else []


def _wait_in(text: str) -> float:
    """Of two figures, the larger is the rule and the smaller what remains of it."""
    waits = [int(number) * (1 if seconds else 60) for number, seconds in _WAIT.findall(text)]
    return min(waits, default=0)
