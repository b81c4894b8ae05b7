"""Line breaks within values. Records are found and compared as folded text, and get their breaks back afterwards.

A break takes the place of one space, so `fold` gives the value that was read, and no id depends on it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from lxml.html import HtmlElement

from .text import BLOCK_TAGS, Visibility, fold, visibility

LINES_MARK = "data-fd-lines"  # in a browser's snapshot: a style sheet keeps the element's line feeds
_LINE, _PARAGRAPH = "\x01", "\x02"  # one character each, so that a value is as long with them as without
_PARAGRAPH_TAGS = frozenset({"p", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6"})
_EDGES = dict.fromkeys(BLOCK_TAGS, "\0") | dict.fromkeys(_PARAGRAPH_TAGS, _PARAGRAPH)
_READ = Visibility.SHOWN, Visibility.FOLDED
_BREAKING_TAGS = BLOCK_TAGS - {"tr", "td", "th"}
_BREAKS = re.compile(f" ?[{_LINE}{_PARAGRAPH}\0][ {_LINE}{_PARAGRAPH}\0]*")
_KEEPS_LINES = re.compile(r"white-?space(?:\s*:\s*|-)(?:pre|break-spaces)|\bpre-(?:line|wrap)\b", re.IGNORECASE)
_PIECED = 80  # characters; a longer value may have been put together from parts of the page


def tidy_lines(text: str) -> str:
    """As `fold`, but a line stays a line, and one blank line parts paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(fold, text.splitlines()))).strip()


def lines_of(element: HtmlElement) -> str:
    return _spelled(_marked(list(_pieces(element))))


def breaks_in(values: Iterable[str], elements: Sequence[HtmlElement]) -> dict[str, str]:
    """Those of the values that the elements, with the text around them, show on several lines, each as they do."""
    spaced = [text for text in values if " " in text]
    if not spaced or not any(map(_may_break, elements)):
        return {}
    previous, parent = elements[0].getprevious(), elements[0].getparent()
    pieces = [(previous.tail if previous is not None else None if parent is None else parent.text) or ""]
    for element in elements:
        pieces += (*_pieces(element), element.tail or "")
    marked = _marked(pieces)
    flat = marked.replace(_LINE, " ").replace(_PARAGRAPH, " ")
    broken = ((text, _broken(text, marked, flat)) for text in spaced if text not in marked)
    return {text: _spelled(lined) for text, lined in broken if lined != text}


def _may_break(element: HtmlElement) -> bool:
    for one in element.iter():
        if one.tag in _BREAKING_TAGS or ((text := one.text) and "\n" in text and "\n" in text.strip()):
            return True
    return False


def _broken(value: str, marked: str, flat: str) -> str:
    if (start := flat.find(value)) >= 0:
        return marked[start : start + len(value)]
    parts = re.split(f"([{_LINE}{_PARAGRAPH}])", marked) if len(value) > _PIECED else []
    done, start = [], 0
    for (above, below), mark in zip(pairwise(parts[::2]), parts[1::2], strict=True):
        if (found := value.find(f"{above} {below}", start)) >= 0:
            done += [value[start : found + len(above)], mark]
            start = found + len(above) + 1
    return "".join([*done, value[start:]])


def _marked(pieces: list[str]) -> str:
    def mark(breaks: re.Match[str]) -> str:
        return _PARAGRAPH if _PARAGRAPH in breaks[0] or breaks[0].count(_LINE) > 1 else _LINE

    return _BREAKS.sub(mark, fold("".join(pieces))).strip(_LINE + _PARAGRAPH)


def _spelled(marked: str) -> str:
    return marked.replace(_LINE, "\n").replace(_PARAGRAPH, "\n\n")


def _pieces(top: HtmlElement) -> Iterator[str]:
    """The edge of a box is a NUL, which no page holds: several in a row make one break."""
    pending: list[tuple[HtmlElement | str, str]] = [(top, "\n")]  # each with what a line feed stands for there
    while pending:
        item, feed = pending.pop()
        if isinstance(item, str):
            yield item.replace("\n", feed)
        elif isinstance(tag := item.tag, str) and visibility(item) in _READ:
            edge = _EDGES.get(tag, "")
            if tag == "pre" or LINES_MARK in item.attrib or _keeps_lines(item.get("style", ""), item.get("class", "")):
                feed = _LINE
            yield (_LINE if tag == "br" else edge) + (item.text or "").replace("\n", feed)
            pending.append((edge, feed))
            for child in item[::-1] if len(item) else ():
                pending += ((child.tail or "", feed), (child, feed))


@lru_cache(maxsize=4096)
def _keeps_lines(style: str, classes: str) -> bool:
    return bool(_KEEPS_LINES.search(f"{style} {classes}"))
