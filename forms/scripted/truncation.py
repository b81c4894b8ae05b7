"""JSON replies that break off before their end."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..model import Page
from .data import decoded, text_in

_OPENING = re.compile(rb'\s*(?:[\w$.]{1,100}\()?\s*(?:\{\s*"|\[\s*[\[{"])')
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_CLOSERS = {"[": "]", "{": "}"}
_TRIES = 5  # an error message may have brackets of its own


def is_truncated(reply: Page) -> bool:
    if not _OPENING.match(reply.body) or decoded(text := text_in(reply)) is not None:
        return False
    return all(still_open for _, still_open in _ends(text))


def whole_part(reply: Page, depth: int = 0) -> Page:
    """A truncated reply, closed after its last whole row. The rows' list is the first at `depth` or deeper."""
    text = text_in(reply)
    start = min(at for at in (text.find("{"), text.find("[")) if at >= 0)
    ends = [(at, closers) for at, closers in _ends(text) if "]" not in closers[1 : max(len(closers) - depth, 0)]]
    bodies = (text[start:at] + closers for at, closers in reversed(ends[-_TRIES:]))
    body = next((body for body in bodies if decoded(body) is not None), None)
    if body is None:
        return reply
    return replace(reply, content_type="application/json; charset=utf-8", body=body.encode(), hints={"cut": True})


def _ends(text: str) -> Iterator[tuple[int, str]]:
    """Where each array or object ends, with the brackets that would close all that is still open there."""
    closers = ""
    for token in _TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            closers = _CLOSERS[token[0]] + closers
        elif token[0] in "]}":
            closers = closers[1:]
            yield token.end(), closers
