"""Builds a pattern from the pages that show it, and turns its rows into fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from .blocks import Row, blocks_of
from .captions import find_captions
from .cells import cell_runs
from .columns import add_columns
from .identity import Fields
from .layout import learn_layout
from .linked_data import PREFIX, things
from .links import Resolver
from .naming import menus_of
from .rows import block_runs, is_record, read_rows
from .runs import Run, is_further_line, stem
from .slots import add_slots, drop_lists, learn_slots
from .sources import HEADING, Sources, repeated_form
from .survey import Survey
from .traits import learn_traits
from .wording import wording_of
from .wrapper import Locator, Pattern

LAYOUT_SAMPLE = 25  # records a page


def learn_pattern(locator: Locator, pages: Sequence[Survey]) -> tuple[Pattern, list[list[Sources]]]:
    """The pattern, and the rows that it reads on each page."""
    terms = frozenset[str]().union(*(page.terms for page in pages))
    records = [runs for page in pages for runs in _runs(locator, page)]
    pattern = Pattern(locator, learn_layout(records, terms))
    pattern.linked_data = any(things(page.root, Resolver(page.document)) for page in pages)

    def read() -> list[list[Row]]:
        return [read_rows(page.root, pattern, Resolver(page.document)) for page in pages]

    by_page = read()
    learn_slots(pattern, [row for rows in by_page for row in rows])
    pattern.usual = _usual([row.sources for rows in by_page for row in rows])
    if locator.headed:
        pattern.known = [source for source in pattern.usual if source.endswith("]")]
    else:
        pattern.captions = next(filter(None, map(find_captions, by_page, pages)), {})
    if pattern.captions or not all(is_record(row.sources, pattern.usual) for rows in by_page for row in rows):
        by_page = read()
    sources = [row.sources for rows in by_page for row in rows]
    pattern.known = []
    pattern.linked_data &= any(source.startswith(PREFIX) for row in sources for source in row)
    menus = {} if locator.headed else menus_of(page.document for page in pages[:2])
    add_columns(pattern, sources, wording_of(records[:LAYOUT_SAMPLE], pattern.layout), menus)
    pattern.traits = {source: traits for source, traits in learn_traits(sources).items() if pattern.column_of(source)}
    drop_lists(pattern)
    return pattern, [[row.sources for row in rows] for rows in by_page]


def _usual(rows: list[Sources]) -> list[str]:
    """Rows weigh by what they hold, so that many pages with one message each cannot outvote a page of records."""
    counts: Counter[str] = Counter()
    for row in rows:
        counts.update(dict.fromkeys(row, min(len(row), 4)))
    total = sum(min(len(row), 4) for row in rows)
    shown = (source for source in counts if source != HEADING and not source.startswith(PREFIX))
    return [source for source in shown if counts[source] > 0.55 * total]


def extend_pattern(pattern: Pattern, page: Survey) -> list[Row]:
    """Gives the pattern columns for what is new on a page. Places that it knows are divided as before."""
    resolve = Resolver(page.document)
    records = _runs(pattern.locator, page)
    learned = learn_layout(records, page.terms)
    known = {stem(source) for source in pattern.known}
    rows = read_rows(page.root, pattern, resolve)
    new = {stem(source) for row in rows for source in row.sources} - known
    pattern.layout.parts |= {path for path in learned.parts if stem(path).rpartition(" > ")[0] in new}
    pattern.layout.labelled |= learned.labelled & new
    unmet = [text for row in rows for source, text in row.sources.items() if source not in pattern.known]
    pattern.layout.words |= {word for word in learned.words if any(text.startswith(word) for text in unmet)}
    add_slots(pattern, read_rows(page.root, pattern, resolve))
    rows = read_rows(page.root, pattern, resolve)
    add_columns(pattern, [row.sources for row in rows], wording_of(records, pattern.layout), {})
    drop_lists(pattern)
    return rows


def _runs(locator: Locator, page: Survey) -> list[list[Run]]:
    runs_of = cell_runs if locator.headed else block_runs
    blocks = blocks_of(page.root, locator)[:LAYOUT_SAMPLE]
    return [runs for runs in runs_of(blocks, Resolver(page.document)) if runs]


class Namer:
    """Puts a row's values under their columns' names."""

    def __init__(self, pattern: Pattern) -> None:
        self._constants = pattern.left_out()
        self._names = {source: column.name for column in pattern.columns for source in column.sources}
        self._known = set(pattern.known) | set(self._names)

    def knows(self, row: Sources) -> bool:
        if self._constants and any(row.get(source, text) != text for source, text in self._constants.items()):
            return False
        return self._known.issuperset(row) or all({item, repeated_form(item)} & self._known for item in row)

    def __call__(self, row: Sources) -> Fields:
        names = self._names
        fields: dict[Any, str] = dict(zip(map(names.get, row), row.values(), strict=True))
        if len(fields) == len(row) and None not in fields:
            return fields
        fields = {}
        for source, text in row.items():
            if name := names.get(source) or names.get(repeated_form(source)):
                if name not in fields:
                    fields[name] = text
                elif " @" not in source:
                    fields[name] += f" {text}" if is_further_line(source) else f"; {text}"
        return fields
