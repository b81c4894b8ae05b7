"""Builds a pattern from the pages that show it, and turns its rows into fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from lxml.html import HtmlElement

from ..identity.ids import Fields
from ..markup.elements import is_sponsored
from ..markup.linked_data import PREFIX, things
from ..markup.links import Resolver
from ..markup.marks import learn_marks
from ..markup.runs import TextRun, is_further_line, joined_text, stem
from ..markup.sources import HEADINGS, LINK, Sources, repeated_form, site_name
from ..markup.traits import learn_traits
from ..markup.values import ODD, ONLY, Layout
from ..regions.blocks import Block, SourceRow, blocks_of
from ..regions.statistics import PageStatistics
from ..texts.kinds import ends_sentence, is_action, is_prose
from ..wrapper import Locator, Pattern, Wrapper
from .captions import find_captions
from .cells import cell_runs, divided_columns
from .columns import add_columns
from .dittos import carried_columns
from .hints import header_hints
from .layout import learn_layout
from .matching import LIKELY, SURE, NewField, match_columns
from .naming import menus_of
from .pieces import divided
from .rows import block_runs, is_record, read_rows
from .slots import add_slots, drop_lists, learn_slots
from .wording import captions_in, clues_in

LAYOUT_SAMPLE = 25  # records a page
MARK_SAMPLE = 60  # records


def learn_pattern(locator: Locator, pages: Sequence[PageStatistics]) -> tuple[Pattern, list[list[Sources]]]:
    """The pattern, and the rows that it reads on each page."""
    terms = frozenset[str]().union(*(page.terms for page in pages))
    sampled = [blocks_of(page.root, locator)[:LAYOUT_SAMPLE] for page in pages]
    every = [block for blocks in sampled for block in blocks]
    first = Layout(divided=divided_columns(every)) if locator.headed else Layout(marks=learn_marks(_elements(every)))
    listed = zip(pages, sampled, strict=True)
    records = _distinct(runs for page, blocks in listed for runs in _runs(locator, page, blocks, first))
    pattern = Pattern(locator, replace(learn_layout(records, terms), divided=first.divided, marks=first.marks))
    pattern.linked_data = any(things(page.root, Resolver(page.document)) for page in pages)

    def read() -> list[list[SourceRow]]:
        return [read_rows(page.root, pattern, Resolver(page.document)) for page in pages]

    by_page = read()
    if locator.headed and (carried := carried_columns([[row.sources for row in rows] for rows in by_page])):
        pattern.layout.carried = carried
        by_page = read()
    learn_slots(pattern, [row for rows in by_page for row in rows])
    pattern.usual = _usual([row.sources for rows in by_page for row in rows])
    if locator.headed:
        pattern.known = [source for source in pattern.usual if source.endswith("]")]
    else:
        pattern.captions = next(filter(None, map(find_captions, by_page, pages)), {})
    if pattern.captions or any(_may_be_none(row, pattern.usual) for rows in by_page for row in rows):
        by_page = read()
    sources = _once_each(by_page)
    pattern.known = []
    pattern.linked_data &= any(source.startswith(PREFIX) for row in sources for source in row)
    clues = clues_in(records[:: len(records) // (2 * LAYOUT_SAMPLE) + 1], pattern.layout)
    clues.wording.update(*map(_actions, sampled))
    clues.menus = {} if locator.headed else menus_of(page.document for page in pages[:2])
    clues.hints |= header_hints(every[0].elements[0]) if locator.headed and every else {}
    add_columns(pattern, sources, clues)
    traits = learn_traits(sources)
    if pattern.templates:
        traits = learn_traits([divided(pattern, row) for row in sources]) | traits
    pattern.traits = {source: text for source, text in traits.items() if pattern.column_of(source)}
    drop_lists(pattern)
    return pattern, [[row.sources for row in rows] for rows in by_page]


def _elements(blocks: list[Block]) -> list[HtmlElement]:
    return [element for block in blocks[:: len(blocks) // MARK_SAMPLE + 1] for element in block.elements]


def _distinct(records: Iterable[list[TextRun]]) -> list[list[TextRun]]:
    """What recurs is taken for the template, so a record that several searches found must count once."""
    return list({joined_text(runs): runs for runs in records}.values())


def _once_each(by_page: list[list[SourceRow]]) -> list[Sources]:
    """A list that grows shows its rows again, and their values would seem to take turns."""
    found: list[Sources] = []
    for rows in by_page:
        earlier = {tuple(row.values()) for row in found}
        found += [row.sources for row in rows if tuple(row.sources.values()) not in earlier]
    return found


def _may_be_none(row: SourceRow, usual: list[str]) -> bool:
    """Now that the usual sources are known, a second reading may drop it."""
    is_paid = not row.sources.keys() >= set(usual) and any(map(is_sponsored, row.elements[:1]))
    return is_paid or not is_record(row.sources, usual)


def _actions(blocks: list[Block]) -> set[str]:
    return set(filter(is_action, captions_in(blocks)))


def _usual(rows: list[Sources]) -> list[str]:
    """Rows weigh by what they hold, so that many pages with one message each cannot outvote a page of records."""
    counts: Counter[str] = Counter()
    for row in rows:
        counts.update(dict.fromkeys(row, min(len(row), 4)))
    total = sum(min(len(row), 4) for row in rows)
    shown = (source for source in counts if source not in HEADINGS and not source.startswith(PREFIX))
    return [source for source in shown if counts[source] > 0.55 * total]


def extend_pattern(wrapper: Wrapper, pattern: Pattern, page: PageStatistics, blocks: list[Block]) -> list[SourceRow]:
    """Gives the pattern columns for what is new in these blocks. Places that it knows are divided as before."""
    resolve = Resolver(page.document)

    def read() -> list[SourceRow]:
        return read_rows(page.root, pattern, resolve, blocks)

    records = _runs(pattern.locator, page, blocks, pattern.layout)
    learned = learn_layout(records, page.terms)
    known = {stem(source) for source in pattern.known}
    rows = read()
    new = {stem(source) for row in rows for source in row.sources} - known
    pattern.layout.parts |= {path for path in learned.parts if stem(path).rpartition(" > ")[0] in new}
    pattern.layout.embeds |= {path for path in learned.embeds if not any(one.startswith(path) for one in known)}
    pattern.layout.labelled |= learned.labelled & new
    pattern.layout.labels |= {path for path in learned.labels if path.removesuffix(ODD) in new}
    pattern.layout.separators |= {path: bar for path, bar in learned.separators.items() if _stem_of(path) in new}
    unmet = [text for row in rows for source, text in row.sources.items() if source not in pattern.known]
    pattern.layout.words |= {word for word in learned.words if any(text.startswith(word) for text in unmet)}
    add_slots(pattern, read())
    rows = read()
    _follow_moved_values(wrapper, pattern, [row.sources for row in rows])
    clues = clues_in(records, pattern.layout)
    clues.wording |= _actions(blocks)
    add_columns(pattern, [row.sources for row in rows], clues)
    drop_lists(pattern)
    return rows


def _stem_of(path: str) -> str:
    return stem(path.removesuffix(ONLY))


def _follow_moved_values(wrapper: Wrapper, pattern: Pattern, rows: list[Sources]) -> None:
    """A value in a new place goes to the column that its record has left empty, if it is like that column's."""
    namer, columns = Namer(pattern), {column.name: column for column in pattern.columns}
    usual = {column.name for source in pattern.usual if (column := pattern.column_of(source))}
    places = [source for source in pattern.usual if not source.endswith(":")]
    for sources, group in _by_new_sources(rows, namer).items():
        fields = [
            NewField(source, site_name(source), [row[source] for row in group], _links(group, source))
            for source in sources
            if not pattern.column_of(source)
        ]
        vacant = usual.difference(*map(Namer(pattern), group))
        is_laid_out_anew = 2 * sum(source in group[0] for source in places) < len(places)
        least = LIKELY if is_laid_out_anew else SURE
        for source, name in match_columns(wrapper, fields, least, vacant).items():
            columns[name].sources.append(source)


def _by_new_sources(rows: list[Sources], namer: Namer) -> dict[tuple[str, ...], list[Sources]]:
    """The fullest records first, since they leave the least doubt."""
    groups: dict[tuple[str, ...], list[Sources]] = {}
    for row in sorted(rows, key=len, reverse=True):
        groups.setdefault(tuple(source for source in row if not namer.knows({source: row[source]})), []).append(row)
    return groups


def _links(rows: list[Sources], source: str) -> list[str]:
    return [row[source + LINK] for row in rows if source + LINK in row]


def _runs(locator: Locator, page: PageStatistics, blocks: list[Block], layout: Layout) -> list[list[TextRun]]:
    resolve = Resolver(page.document)
    runs = cell_runs(blocks, resolve, layout.divided) if locator.headed else block_runs(blocks, resolve, layout.marks)
    return list(filter(None, runs))


class Namer:
    """Puts a row's values under their columns' names."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern, self._constants = pattern, pattern.left_out()
        self._names = {source: column.name for column in pattern.columns for source in column.sources}
        self._known = set(pattern.known).difference(pattern.connectives) | set(self._names)

    def knows(self, row: Sources) -> bool:
        row = divided(self._pattern, row)
        if self._constants and any(row.get(source, text) != text for source, text in self._constants.items()):
            return False
        return self._known.issuperset(row) or all({item, repeated_form(item)} & self._known for item in row)

    def __call__(self, row: Sources) -> Fields:
        names, row = self._names, divided(self._pattern, row)
        fields: dict[Any, str] = dict(zip(map(names.get, row), row.values(), strict=True))
        if len(fields) == len(row) and None not in fields:
            return fields
        fields = {}
        for source, text in row.items():
            if name := names.get(source) or names.get(repeated_form(source)):
                if name not in fields:
                    fields[name] = text
                elif " @" not in source and (text != fields[name] or source not in names or is_further_line(source)):
                    fields[name] += f" {text}" if _runs_on(fields[name], source) else f"; {text}"
        return fields


def _runs_on(text: str, source: str) -> bool:
    """Whether the source carries on the text, and is not one more member of a list."""
    if is_further_line(source):
        return True
    tag = stem(source).rpartition(" > ")[2].partition(".")[0]
    return tag == "p" or (tag not in ("a", "span") and ends_sentence(text) and is_prose([text.rpartition("; ")[2]]))
