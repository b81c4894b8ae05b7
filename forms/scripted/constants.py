"""The filters that a page's script applies of its own accord, as the request for its first list shows them."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ..analysis.hidden import SentFilter
from ..model import Page, Record
from ..words.markup import named
from .data import Path, data_in, name_of
from .demonstrations import carriers
from .formats import plain
from .layout import match_rows
from .slots import Slots

CONSTANT_FROM = 5  # records
_RECENT_DAY = re.compile(r"20\d\d([-/])\d\d?\1\d\d?")


def sent_filters(replies: Sequence[Page], records: Sequence[Record], text: str, url: str) -> Iterator[SentFilter]:
    """`text` is all that the page shows. What the `url` of the page says, the user has asked for."""
    for reply in carriers(replies, records)[-1:]:
        for slot, value in Slots(reply.request).parameters.items():
            sent = plain(value)
            if slot[0] != "path" and sent and f"={sent}" not in unquote(url):
                name = str(next(key for key in reversed(slot) if isinstance(key, str)))
                if _RECENT_DAY.match(sent) and named(name, "low", "least"):
                    yield SentFilter(name, sent, "")
                elif shown := _shown_as(slot, sent, reply, records, text):
                    yield SentFilter(name, sent, shown)


def _shown_as(slot: Path, sent: str, reply: Page, records: Sequence[Record], text: str) -> str | None:
    """A code is taken for a column's value where each row holds it under its name, and the page names that value."""
    firsts = records[0].fields.items() if len(records) >= CONSTANT_FROM else ()
    constant = [shown for name, shown in firsts if all(one.fields.get(name) == shown for one in records)]
    if same := [shown for shown in constant if shown.casefold() == sent.casefold() and not shown.isdecimal()]:
        return same[0]
    _, matches = (constant and match_rows(data_in(reply), records)) or ((), [])
    held = ({plain(value) for path, value in row.items() if name_of(path) == name_of(slot)} for row, _ in matches)
    if not (matches and named(name_of(slot), "subject", "subset") and all(values == {sent} for values in held)):
        return None
    return next((shown for shown in constant if text.count(shown) > len(records)), None)
