"""What a page says around its records, line by line."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from ..html.text import BLOCK_TAGS, UNSEEN_TAGS, Visibility, is_hidden, text_of, visibility
from ..words import says
from ..words.markup import marked

_SILENT_TAGS = UNSEEN_TAGS | {"select", "textarea", "button", "noscript", "iframe"}
_LINE_TAGS = BLOCK_TAGS | {"label"}
_TELLING = (Visibility.SHOWN, Visibility.SPOKEN)
_BREAK, _RECORDS, _JOINT = "\x00", "\x01", "\x02"
_DIGIT = re.compile(r"\d")
_DIGITS_MEET = re.compile(r"(?=[\s\x02])(?:(?<=\d)\s*\x02[\s\x02]*|(?<=[a-z])\x02\x02+)(?=\d)")
_WORDS_MEET = re.compile(r"\x02(?<=[a-z]\x02)\x02*(?=[A-Z])")
_NOWHERE = ("", "#", "javascript:", "javascript:;", "javascript:void(0)", "javascript:void(0);")
_FIGURE = re.compile(r"\d[\d,]*")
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
    return _with_figures([" ".join(words) for words in map(str.split, lines) if words])


def _with_figures(lines: list[str]) -> list[str]:
    """A total may have a cell or a box to itself. The numbers of pages stand in a row."""
    for at in [at for at, line in enumerate(lines) if line[-1].isdecimal() and _FIGURE.fullmatch(line)]:
        before, after = (lines[near] if 0 <= near < len(lines) else "" for near in (at - 1, at + 1))
        if _DIGIT.match(before[-1:]) or _DIGIT.match(after):
            continue
        is_labelled = before.endswith((":", "：", "共")) and _is_about_a_count(before)
        if is_labelled:
            lines[at - 1 : at + 1] = "", f"{before} {lines[at]}"
        if (after[:1].islower() or len(after) == 1) and _is_about_a_count(after):
            lines[at : at + 2] = "", f"{lines[at]} {after}"
    return list(filter(None, lines))


def _is_about_a_count(line: str) -> bool:
    return len(line) < 30 and not _DIGIT.search(line) and says(line, "total", "counted")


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
            pieces += (_BREAK, _dressed_as_link(item) if tag == "a" else "", _BREAK)
        elif isinstance(tag, str) and (not item.keys() or visibility(item) in _TELLING):
            edge = _BREAK if tag in _LINE_TAGS else _JOINT
            if len(item):
                pieces += (edge, item.text or "")
                pending += (edge, *item[::-1])
            else:
                pieces += (edge, item.text or "", edge)
    return pieces


def _dressed_as_link(link: HtmlElement) -> str:
    """A link's number is that of a page or of a facet. But a pager may draw its total as one that leads nowhere."""
    if link.get("href", "") not in _NOWHERE or link.get("onclick") or is_hidden(link):
        return ""
    text = f"{link.get('title', '')} {text_of(link)}".strip()
    is_no_facet = (
        any(marked(one, "pager") for one in islice(link.iterancestors("div", "ul", "p", "nav"), 1))
        or "href" not in link.attrib
    )
    return text if is_no_facet and says(text, "total", "counted") and not says(text, "next", "previous", "more") else ""
