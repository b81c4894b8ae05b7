"""Finds in a script's data what a recipe names by `json`, whether the reply is the page or a browser has drawn it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..extraction.identity.likeness import is_link
from ..model import Outcome, Page, Record
from ..parser import Document
from ..scripted.data import EACH, Flat, Path, decoded, fields_of, rows_at
from ..scripted.formats import gist, without_markup
from ..scripted.layout import MOST_MATCHED, match_rows
from .picks import JSON, Pick
from .recipe import Recipe

NOT_IN_DATA = "a record was not found in the data behind its page, so it lacks the recipe's json columns"


def path_in(dotted: str) -> Path:
    keys = re.findall(r"[^.\[\]]+", dotted.removeprefix("$"))
    return tuple(int(key) if key.isdecimal() and len(key) < 6 else key for key in keys if key != EACH)


def by_name(row: Flat) -> dict[str, list[str]]:
    """A list's items share its name, and the first few have their numbers too."""
    named = {".".join(str(key) for key in path if key != EACH): value for path, value in row.items()}
    return {name: list(map(without_markup, one if isinstance(one, list) else [one])) for name, one in named.items()}


def texts_for(pick: Pick, named: dict[str, list[str]]) -> list[str]:
    return named.get(pick.query) or named.get(".".join(map(str, path_in(pick.query))), [])


class DataRows:
    def __init__(self, recipe: Recipe) -> None:
        self.path = path_in(recipe.json) if recipe.json else None
        self._picks = [pick for pick in recipe.columns.picks.values() if pick.source == JSON]
        self._is_wanted = recipe.reads_data
        self.names: dict[str, None] = {}  # of the fields that have been met
        self.has_matched = False

    def of_reply(self, records: Sequence[Record], rows: Sequence[Any], url: str) -> tuple[Record, ...]:
        if not (self._is_wanted and rows):
            return tuple(records)
        return tuple(self._filled(record, fields_of(row), url) for record, row in zip(records, rows, strict=True))

    def behind(self, outcome: Outcome, page: Page) -> Outcome:
        """For a page that a browser has drawn. A record's row is the one that holds its values."""
        if not (self._is_wanted and outcome.records):
            return outcome
        replies = list(map(decoded, page.hints.get("data", ())))
        lists = [rows_at(data, self.path) or [] for data in replies] if self.path is not None else replies
        rows: dict[int, Flat] = {}
        for data in lists:
            for start in range(0, len(outcome.records), MOST_MATCHED):
                waiting = [one for one in outcome.records[start : start + MOST_MATCHED] if id(one) not in rows]
                _, pairs = match_rows(data, waiting) or ((), [])
                rows |= {id(record): row for row, record in pairs if _holds_most(row, record)}
        records = (self._filled(one, rows[id(one)], page.url) if id(one) in rows else one for one in outcome.records)
        lacking = (NOT_IN_DATA,) * (len(rows) < len(outcome.records))
        return replace(outcome, records=tuple(records), unexplained=(*outcome.unexplained, *lacking))

    def _filled(self, record: Record, row: Flat, url: str) -> Record:
        named, self.has_matched = by_name(row), True
        self.names |= dict.fromkeys(named)
        values = {}
        for pick in self._picks:
            texts = texts_for(pick, named)
            if texts and (value := pick.found_in(["; ".join(texts)], page_at(url))):
                values[pick.slot] = value
        return replace(record, fields=record.fields | values)


def _holds_most(row: Flat, record: Record) -> bool:
    """The likeliest row of a reply that lacks the record is another record's."""
    held = gist(" ".join(text for texts in by_name(row).values() for text in texts))
    words = [word for text in record.fields.values() if not is_link(text) for word in re.findall(r"\w{3,}", text)]
    return sum(gist(word) in held for word in words) >= len(words) / 2


@lru_cache(maxsize=4)
def page_at(url: str) -> Document:
    """All that a link needs of its page."""
    return Document("", url)
