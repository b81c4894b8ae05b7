"""What a page says around its records, line by line."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from ..html.text import BLOCK_TAGS, UNSEEN_TAGS, Visibility, visibility

_SILENT_TAGS = UNSEEN_TAGS | {"select", "textarea", "button", "noscript", "iframe"}
_LINE_TAGS = BLOCK_TAGS | {"label"}
_TELLING = (Visibility.SHOWN, Visibility.SPOKEN)
_BREAK, _RECORDS, _JOINT = "\x00", "\x01", "\x02"
_DIGIT = re.compile(r"\d")
_DIGITS_MEET = re.compile(r"(?=[\s\x02])(?:(?<=\d)\s*\x02[\s\x02]*|(?<=[a-z])\x02\x02+)(?=\d)")
_WORDS_MEET = re.compile(r"\x02(?<=[a-z]\x02)\x02*(?=[A-Z])")
_NEAR = 3  # lines
LONGEST_LINE = 400  # anything longer is content, not a message


class Lines(NamedTuple):
    before: list[str]  # the records; the whole page if it has none
    after: list[str]

    @property
    def nearest(self) -> list[str]:
        """To the records. A bare count is theirs only here."""
        return self.before[-_NEAR:] + self.after[:_NEAR]


def read_lines(root: HtmlElement, listing: Sequence[HtmlElement] = ()) -> Lines:
    before, _, after = "".join(_pieces(root, _holders(listing))).partition(_RECORDS)
    return Lines(_split(before), _split(after.replace(_RECORDS, _BREAK)))


def _holders(listing: Sequence[HtmlElement]) -> set[HtmlElement]:
    """A table's body that holds nothing but the records is passed over at one step."""
    parent = listing[0].getparent() if listing else None
    is_all_records = parent is not None and parent.tag == "tbody" and list(parent) == list(listing)
    return {parent} if is_all_records and parent is not None else set(listing)


def _split(text: str) -> list[str]:
    lines = (_joined(line) if _JOINT in line else line for line in filter(None, map(str.strip, text.split(_BREAK))))
    return [" ".join(words) for words in map(str.split, lines) if words]


def _joined(line: str) -> str:
    return _WORDS_MEET.sub(" ", _DIGITS_MEET.sub(" | ", line)).replace(_JOINT, "")


def _pieces(root: HtmlElement, listing: set[HtmlElement]) -> list[str]:
    pieces = []
    pending: list[HtmlElement | str] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        tag = item.tag
        if (tail := item.tail) and item is not root:
            pending.append(tail)
        if item in listing:
            pieces.append(_RECORDS)
        elif tag in _SILENT_TAGS or (tag == "a" and _DIGIT.search("".join(item.itertext()))):
            pieces.append(_BREAK)  # a link's number is that of a page or of a facet
        elif isinstance(tag, str) and (not item.keys() or visibility(item) in _TELLING):
            edge = _BREAK if tag in _LINE_TAGS else _JOINT
            if len(item):
                pieces += (edge, item.text or "")
                pending += (edge, *item[::-1])
            else:
                pieces += (edge, item.text or "", edge)
    return pieces
