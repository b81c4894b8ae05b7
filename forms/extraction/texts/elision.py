"""Texts that a site has cut short with an ellipsis, at either end or in the middle."""

import re

from ...html.text import squeezed
from .kinds import is_excerpt

LEAST_OVERLAP = 6  # characters that two excerpts share where one goes on from the other
_ELLIPSIS = re.compile(r"[\[(]?(?:\.{3,}|…+)[\])]?")


def _is_within(pieces: list[str], whole: str) -> bool:
    if not whole.startswith(pieces[0]) or not whole.endswith(pieces[-1]):
        return False
    reached = 0
    for piece in pieces:
        if (found := whole.find(piece, reached)) < 0:
            return False
        reached = found + len(piece)
    return True


def are_one_text(first: str, second: str) -> bool | None:
    """Whether both are one text, whole or cut short. None for excerpts that neither overlap nor contradict."""
    first, second = squeezed(first.casefold()), squeezed(second.casefold())
    if not is_excerpt(first) and not is_excerpt(second):
        return first == second
    # The first or last piece is empty where a text is cut at that end.
    few, many = sorted((_ELLIPSIS.split(first), _ELLIPSIS.split(second)), key=len)
    if len(few) == 1:
        return few == many or (len(many) > 1 and _is_within(many, few[0]))
    starts, ends = sorted((few[0], many[0]), key=len), sorted((few[-1], many[-1]), key=len)
    if not starts[1].startswith(starts[0]) or not ends[1].endswith(ends[0]):
        return False
    pairs = ((a, b) for a in filter(None, few) for b in filter(None, many))
    return any(a[:LEAST_OVERLAP] in b or b[:LEAST_OVERLAP] in a for a, b in pairs) or None


def is_fuller(text: str, other: str) -> bool:
    """Whether the other is cut short, and this shows more of what may be the same text."""
    if not is_excerpt(other) or text == other or are_one_text(text, other) is False:
        return False
    return not is_excerpt(text) or len(text) > len(other)
