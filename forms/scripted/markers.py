"""A search may show its hits only as markers on a map. Their values are then in the reply alone."""

import re
from collections import Counter
from dataclasses import replace

from lxml.html import tostring

from ..html.printed_data import table_for
from ..html.text import squeezed, text_of
from ..model import Page
from ..parser import Document
from .data import data_in
from .guessing import column_names, find_rows, keyed_fields

FEWEST_MARKERS = 4  # in the first list that is believed: a reply with fewer may only locate the place that was typed
_POSITION = re.compile(rb'"(?:lat|latitude|coordinates|geometry|latlng|lnglat)"\s*:', re.IGNORECASE)
_NAME = 6  # bytes; a shorter value may be on the page by chance


def has_positions(reply: Page) -> bool:
    return reply.status == 200 and bool(_POSITION.search(reply.body))


def with_markers(snapshot: Page, shown: Document, markers: list[dict[str, str]]) -> Page | None:
    """The page with a table of them, unless it shows them already. One of several may have its pop-up open."""
    if not markers or _count_shown(markers, squeezed(text_of(shown.root))) > min(1, len(markers) - 1):
        return None
    return replace(snapshot, body=snapshot.body + tostring(table_for(markers)))  # a parser moves it into the body


def markers_in(reply: Page) -> list[dict[str, str]]:
    rows = find_rows(data := data_in(reply))[1]
    columns = column_names(data, rows)
    keyed = (keyed_fields(row, columns, reply.url) for row in rows)
    return [{name.removeprefix("properties."): text for name, text in one.items()} for one in keyed if one]


def _count_shown(records: list[dict[str, str]], shown: str) -> int:
    counts = Counter(text for record in records for text in set(record.values()))
    own = {text for text, count in counts.items() if count == 1 and len(text.encode(errors="replace")) >= _NAME}
    names = {text for text in own if any(map(str.isalpha, text)) and squeezed(text) in shown}
    return sum(not names.isdisjoint(record.values()) for record in records)
