"""Preformatted text that is laid out as a table: its columns are where nearly every line is blank."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from lxml.html import HtmlElement

from ...html.text import fold
from ..markup.elements import is_shown
from ..markup.runs import content
from ..texts.kinds import has_words

BLANK = 0.9  # of the lines, which show nothing between two columns
_RULE = "---"


class Word(NamedTuple):
    text: str
    start: int
    end: int
    element: HtmlElement | None


Words = list[Word]
Cells = dict[str, Words]  # by source


def fixed_rows(pre: HtmlElement) -> list[Cells]:
    """Nothing unless it has two columns at least."""
    header, lines = _under_header(_lines(pre))
    starts = _column_starts([line for line in lines if _is_wide(line)], header)
    if len(starts) < 2:
        return []
    captions = {column: text_of_words(words) for column, words in _by_column(header, starts)}
    names = [captions.get(column) or f"column {column}" for column in range(len(starts) + 1)]
    names = [name if name not in names[:at] else f"{name} {at}" for at, name in enumerate(names)]
    rows: list[Cells] = []
    for line in lines:
        cells = {f"[{names[column]}]": words for column, words in _by_column(line, starts)}
        if rows and len(cells) == 1 and line[0].start >= starts[1]:  # a value that wraps
            rows[-1] |= {name: rows[-1].get(name, []) + words for name, words in cells.items()}
        elif text_of_words(line) != text_of_words(header) and (_is_wide(line) or _keeps_to(line, starts)):
            rows.append(cells)
    return rows


def text_of_words(words: Words) -> str:
    pairs = zip([None, *words], words, strict=False)
    return fold("".join(" " * (before is None or before.end != word.start) + word.text for before, word in pairs))


def _lines(pre: HtmlElement) -> list[Words]:
    lines: list[Words] = [[]]
    at = 0
    for node in content(pre):
        if not isinstance(node, str) and not is_shown(node):
            continue
        element = None if isinstance(node, str) else node
        text = (
            node
            if isinstance(node, str)
            else {"br": "\n", "hr": f"\n{_RULE}\n"}.get(str(node.tag), node.text_content())
        )
        for piece in re.findall(r"\s|\S+", text):
            if piece == "\n":
                lines.append([])
            start, at = at, 0 if piece == "\n" else at + (8 - at % 8 if piece == "\t" else _width(piece))
            lines[-1] += [Word(piece, start, at, element)] if piece.strip(" \t\r\n\xa0\u3000|") else []
    return list(filter(None, lines))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _is_wide(line: Words) -> bool:
    return any(after.start - word.end > 1 for word, after in pairwise(line))


def _under_header(lines: list[Words]) -> tuple[Words, list[Words]]:
    """The header is the first line with a gap, if a rule follows it or it alone has no figure."""
    first = next((at for at, line in enumerate(lines) if _is_wide(line) and _has_words(line)), len(lines))
    body = list(filter(_has_words, lines[first + 1 :]))
    is_ruled = bool(body) and not _has_words(lines[first + 1])
    if body and not _has_figures(lines[first]) and (is_ruled or sum(map(_has_figures, body)) > BLANK * len(body)):
        return lines[first], body
    return [], list(filter(_has_words, lines))


def _has_words(line: Words) -> bool:
    return any(has_words(word.text) for word in line)


def _has_figures(line: Words) -> bool:
    return any(letter.isdigit() for word in line for letter in word.text)


def _column_starts(lines: list[Words], header: Words) -> list[int]:
    """One space parts two columns only before a caption that stands apart, since dates and names have spaces too."""
    lines = [header, *lines] if header else lines
    filled = Counter(at for line in lines for word in line for at in range(word.start, word.end))
    used = sorted(
        {at for at, count in filled.items() if count > (1 - BLANK) * len(lines)}.union(
            *(range(word.start, word.end) for word in header)
        )
    )
    apart = {word.start for before, word in pairwise(header) if word.start - before.end > 1}
    gaps = pairwise([-9, *used])
    starts = [at for before, at in gaps if at - before > 2 or (at - before == 2 and at in apart)]
    return starts if len(lines) > 1 else []


def _by_column(line: Words, starts: list[int]) -> Iterator[tuple[int, Words]]:
    """Columns count from 1. A figure that is set to the right may start early, and a long text may end late."""

    def column(at: int) -> int:
        word = line[at]
        is_apart = not at or word.start - line[at - 1].end > 1
        return max(bisect(starts, word.end - 1 if is_apart and _has_figures([word]) else word.start), 1)

    return ((number, [line[at] for at in places]) for number, places in groupby(range(len(line)), column))


def _keeps_to(line: Words, starts: list[int]) -> bool:
    """Unlike a title or a total, a row whose values fill their columns has a word at the start of each."""
    return {word.start for word in line}.issuperset(starts)
