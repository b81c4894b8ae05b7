"""What the browser did for one page, and which of its requests brought the records."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..model import Page, Record, Step
from .data import data_in, leaves, text_in
from .formats import gist, plain


@dataclass(frozen=True)
class Demonstration:
    step: Step
    page: Page  # as the reader got it
    replies: Sequence[Page]  # since the search began, the latest last
    background: Sequence[Page]  # what the form's page loaded before any search
    cookies: Mapping[str, str]
    encoding: str  # the one in which the page's forms are sent


def carriers(replies: Sequence[Page], records: Sequence[Record]) -> list[Page]:
    """The fewest of the latest replies that hold the records: several, where a page loads ahead to fill the window."""
    counts = Counter(text for record in records for text in set(map(gist, record.fields.values())))
    marks = [
        {text for text in map(gist, record.fields.values()) if counts[text] == 1 and len(text) > 2}
        for record in records
    ]
    wanted = {index for index, texts in enumerate(marks) if texts}
    held = []
    for reply in reversed(replies):
        text = gist(_content(reply)) if reply.status < 400 else ""
        held.append(({index: sum(len(mark) for mark in marks[index] if mark in text) for index in wanted}, reply))
    best = {index: max((weights[index] for weights, _ in held), default=0) for index in wanted}
    chosen = []
    for weights, reply in held:
        # A reply that holds only a record's name, as a list of suggestions does, is not the one that it came in.
        if found := {index for index in wanted if weights[index] and weights[index] == best[index]}:
            chosen.append((len(found), reply))
            wanted -= found
    most, main = max(chosen, key=lambda pair: pair[0], default=(0, None))
    # A scrolled list shows the tail of one reply with the head of the next.
    is_kept = [2 * count > most or (main and _address(reply) == _address(main)) for count, reply in chosen]
    return [reply for place, (_, reply) in enumerate(chosen) if place == 0 or is_kept[place]][::-1]


def _address(reply: Page) -> str:
    return re.sub(r"\d+", "", str(reply.request))


def _content(reply: Page) -> str:
    data = data_in(reply)
    text = text_in(reply) if data is None else "\0".join(map(plain, leaves(data).values()))
    return html.unescape(re.sub(r"<[^<>]*>", "", text))
