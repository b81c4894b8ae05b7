"""Takes a run of plain table rows out of a page's source, so that no tree need be built of them.

A plain row has text or one bare link in each cell. The first few and the last stay in the page. The others are cut
from the same stencil as the first few, so whatever their markup means is still to be seen there.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5, name2codepoint
from typing import NamedTuple

HEAD = 3  # rows that stay beside the last
FEWEST_ROWS = 10
MOST_CELLS = 60

_GAP, _TEXT, _LINK = r"[ \t\r\n]*+", "[^<>]*+", '<a href="'
_LOOKS = r'(?: (?:class|style|align|valign|width|bgcolor|nowrap|headers|data-label)(?:="[^"<>]*")?)*+'
_CELL = rf'<td{_LOOKS}>(?:{_GAP}{_LINK}[^"<>]*+">{_TEXT}</a>{_GAP}|{_TEXT})</td>{_GAP}'
_ROW = rf"<tr{_LOOKS}>{_GAP}(?:{_CELL}){{2,{MOST_CELLS}}}+</tr>"
_HEAD = re.compile(_GAP.join([f"({_ROW})"] * HEAD))
_VALUE = re.compile(rf'(?<={_LINK})[^"]*+|(?<=>)(?<!</a>){_TEXT}(?=</a>|</td>)')
_HIDING = re.compile(r'style="[^"]*(?:none|hidden|&)', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f]")
_REFERENCE = re.compile(r"&(?:(\w{2,8});|#([0-9]{1,5});|#x([0-9a-fA-F]{1,4});|(?! ))")
_IN_ADDRESS = re.compile(rf"(?!&[A-Za-z0-9]+=){_REFERENCE.pattern}")
_NAMED = {name: chr(code) for name, code in name2codepoint.items() if html5[f"{name};"] == chr(code)}


class PlainColumn(NamedTuple):
    addresses: list[str] | None  # as the links give them
    texts: list[str]  # folded


class PlainRows(NamedTuple):
    columns: list[PlainColumn]  # of the whole run
    rest: str  # the page, with only the `HEAD` of the run and its last row


class _NotPlain(ValueError):
    """A value that a parser might read otherwise."""


def plain_rows(html: str) -> PlainRows | None:
    """None unless the page has one unbroken run of them."""
    if not (head := _HEAD.search(html)):
        return None
    rows = tuple(tuple(_VALUE.split(row)) for row in head.groups())
    if not (stencil := _stencil(rows)):
        return None
    pieces, stride = stencil.split(html), stencil.groups + 1
    before, *between, after = pieces[::stride]
    if len(between) + 1 < FEWEST_ROWS or any(between) or len(before) != head.start():
        return None
    try:
        columns = list(_columns(rows[0], (pieces[hole::stride] for hole in range(1, stride))))
    except _NotPlain:
        return None
    return PlainRows(columns, html[: head.end()] + html[html.rindex("<tr", 0, len(html) - len(after)) :])


@lru_cache(maxsize=32)
def _stencil(rows: tuple[tuple[str, ...], ...]) -> re.Pattern[str] | None:
    """From the markup between the values of some rows, which may take turns in their looks."""
    holes = {tuple('([^"]*+)' if markup.endswith(_LINK) else "([^<]*+)" for markup in row[:-1]) for row in rows}
    if len(holes) > 1 or any(_HIDING.search(markup) for row in rows for markup in row):
        return None
    places = (f"(?:{'|'.join(map(re.escape, sorted(set(place))))})" for place in zip(*rows, strict=True))
    return re.compile("".join(map(str.__add__, places, (*holes.pop(), _GAP))))


def _columns(row: tuple[str, ...], holes: Iterator[list[str]]) -> Iterator[PlainColumn]:
    addresses = None
    for markup, written in zip(row, holes, strict=False):
        if markup.endswith(_LINK):
            addresses = _addresses(written)
        else:
            yield PlainColumn(addresses, _texts(written))
            addresses = None


def _addresses(written: list[str]) -> list[str]:
    joined = "".join(written)
    if "<" in joined or not joined.isprintable():
        raise _NotPlain
    return _decoded(written, _IN_ADDRESS) if "&" in joined else written


def _texts(written: list[str]) -> list[str]:
    joined = " ".join(written)
    if joined.isprintable():
        if not ("&" in joined or "  " in joined or joined.startswith(" ") or joined.endswith(" ")):
            return written
    elif _CONTROL.search(" ".join(text.strip(" \t\r\n") for text in written)):
        raise _NotPlain  # a line feed within a value may be kept
    return [" ".join(text.split()) for text in _decoded(written, _REFERENCE)]


def _decoded(written: list[str], reference: re.Pattern[str]) -> list[str]:
    return reference.sub(_character, "\0".join(written)).split("\0")


def _character(reference: re.Match[str]) -> str:
    name, decimal, hexadecimal = reference.groups()
    code = int(decimal) if decimal else int(hexadecimal or "0", 16)
    if name in _NAMED or 0x20 <= code < 0x7F or 0xA0 <= code < 0xD800:
        return _NAMED[name] if name else chr(code)
    raise _NotPlain
