"""Where a record has no link, but a control that a script opens: learns from a few presses where each one leads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ..analysis.acts import address_acts
from ..extraction.application import Extraction
from ..extraction.markup.elements import name_words, own_words
from ..extraction.markup.links import is_opener, parameters, without
from ..html.text import HANDLE_MARK, LINK_MARK, text_of
from ..model import Page, Record
from ..pressing import address_of
from ..words import vocabulary
from .data import Flat, data_in, leaves, rows_at, text_in
from .formats import without_markup
from .layout import MOST_MATCHED, match_rows
from .patterns import Pattern, fit, paths_in, render

_ARGUMENT = re.compile(r"""['"]([^'"]*)['"]|(?<![\w$])(\d+)""")
_STAMP = re.compile(r"1\d{12}|0\.\d{8,}")  # the time, or a random number, which only keeps caches away


class Opener(NamedTuple):
    handle: str  # finds the control in the live page
    values: Flat  # of its record, from which the address may be made
    names: set[str]  # its values that few others have


def openers_of(found: Extraction, replies: Sequence[Page]) -> list[Opener]:
    """Of the records that have no link. `replies` may hold the data that they were drawn from."""
    data, columns = dict(_data_behind(found.records, replies)), _naming_columns(found.records)
    openers = []
    for record, row in zip(found.records, found.rows, strict=True):
        names = {text for name, text in record.fields.items() if name in columns}
        if not record.url and (control := _control_in(row, names)) is not None:
            values = data.get(id(record), {}) | _marked(control, row) | _shown(record)
            openers.append(Opener(control.get(HANDLE_MARK, ""), values, names))
    return openers


def _naming_columns(records: Sequence[Record]) -> set[str]:
    """Those whose values mostly differ. A state that can be pressed may be a switch."""
    distinct = Counter(name for name, _ in {pair for record in records for pair in record.fields.items()})
    return {name for name, count in distinct.items() if 2 * count >= len(records)}


def address_patterns(openers: Sequence[Opener], reached: Sequence[Sequence[str]]) -> Iterator[Pattern]:
    """Of the addresses that each opener `reached` in turn, those that follow the record and speak of no change."""
    for urls in zip(*reached, strict=False):
        pairs = [(opener.values, _unstamped(url)) for opener, url in zip(openers, urls, strict=True)]
        if len(set(urls)) == len(urls) and not any(map(_acts, urls)) and (pattern := fit(pairs)) and paths_in(pattern):
            yield pattern


def may_send(url: str) -> bool:
    """Whether a request for data is named like one that marks, sets or picks something."""
    steps = [step for step in urlsplit(url).path.split("/") if not any(map(str.isdigit, step))]
    return not vocabulary.SENDING_WORDS.isdisjoint(set(name_words(steps[-1] if steps else "")) - {"ajax"})


def tells_of(reply: Page, opener: Opener) -> bool:
    """Whether it repeats a name of the record's, unlike the receipt for a vote or a visit."""
    data = data_in(reply)
    text = without_markup(text_in(reply)) if data is None else " ".join(map(str, leaves(data).values()))
    return reply.status == 200 and any(name in text for name in opener.names if len(name) > 3 and name not in reply.url)


def with_links(snapshot: Page, openers: Sequence[Opener], pattern: Pattern) -> Page:
    needed = paths_in(pattern)
    urls = {one.handle.encode(): render(pattern, one.values) for one in openers if needed <= one.values.keys()}

    def linked(mark: re.Match[bytes]) -> bytes:
        return mark[0] + (f' {LINK_MARK}="{escape(urls[mark[1]])}"'.encode() if mark[1] in urls else b"")

    return replace(snapshot, body=re.sub(rf' {HANDLE_MARK}="([^"]*)"'.encode(), linked, snapshot.body))


def _control_in(row: list[HtmlElement], names: set[str]) -> HtmlElement | None:
    """One that says "View" or shows an eye, or else a name that can be pressed, or the row itself."""
    controls = [one for part in row for one in part.iter("*") if HANDLE_MARK in one.attrib and not address_of(one)]
    named = [one for one in controls if is_opener(one) or "eye" in own_words(one)]
    if pressable := named or [one for one in controls if text_of(one) in names]:
        return next((one for one in pressable if one.tag in ("a", "button")), pressable[-1])
    return next((one for one in controls if one in row), None)


def _data_behind(records: Sequence[Record], replies: Sequence[Page]) -> Iterator[tuple[int, Flat]]:
    """A list that grows as it is scrolled was drawn from several replies."""
    loaded = [data for reply in replies if (data := data_in(reply)) is not None]
    matched = [found for data in loaded if (found := match_rows(data, records))]
    if not matched:
        return
    path = max(matched, key=lambda found: sum(_in_common(*match) for match in found[1]))[0]
    rows = [row for data in loaded for row in rows_at(data, path) or ()]
    for start in range(0, len(records), MOST_MATCHED):
        _, matches = match_rows(rows, records[start : start + MOST_MATCHED]) or ((), [])
        yield from ((id(record), row) for row, record in matches)


def _in_common(row: Flat, record: Record) -> int:
    return len(set(map(str, row.values())).intersection(record.fields.values()))


def _marked(control: HtmlElement, row: list[HtmlElement]) -> Flat:
    """What the control, its row and its hidden fields carry for a script."""
    values: Flat = {}
    fields = (field for part in row for field in part.iter("input"))
    for place, element in (("control", control), ("row", row[0]), *((one.get("name", ""), one) for one in fields)):
        for name, text in element.items():
            if name in ("onclick", "href"):
                arguments = enumerate(_ARGUMENT.findall(text))
                values |= {(place, name, str(at)): "".join(argument) for at, argument in arguments}
            elif name not in ("class", "style") and not name.startswith("data-fd-"):
                values[place, name] = text
    return values


def _shown(record: Record) -> Flat:
    return {("shown", name): text for name, text in record.fields.items()}


def _unstamped(url: str) -> str:
    return without(url, [name for name, value in parameters(url).items() if len(name) < 3 and _STAMP.fullmatch(value)])


def _acts(url: str) -> bool:
    return address_acts(url) or address_acts(url.partition("#")[2])
