"""Reads records' own pages. Their fields are found by comparing a few, and a later page may add to them."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from ...html.panels import opens_with_label
from ...model import Record
from ...model.children import CHILD_TABLES, ChildTable
from ...parser import Document
from ...response import stand_in
from ..fields.layout import learn_layout
from ..identity.ids import Fields
from ..markup.linked_data import things
from ..markup.links import Resolver, without
from ..markup.runs import BODY, TextRun, is_further_line, joined_text, stem
from ..markup.sources import Sources, site_name, sources_of
from ..markup.values import Layout
from ..texts.kinds import is_excerpt
from ..wrapper import check_names, read_layout, read_setting, read_settings, settings_of
from .attachments import on_own_page
from .children import child_table
from .columns import DetailColumns, has_label
from .own_page import OwnPage
from .passages import (
    ROW,
    HeadedTable,
    Line,
    body_sources,
    lines_of,
    never_titled,
    table_shapes,
    table_sources,
    with_items,
)
from .sections import Sections, learn_sections
from .unmarked import PageLines, UnmarkedLabels, learn_labels

SOMETHING_ELSE = "something else"
_FACT = 80  # characters; a longer text may have a colon of its own


class DetailReader:
    def __init__(self) -> None:
        self._layout, self._labels, self._sections = Layout(), UnmarkedLabels(), Sections()
        self._checks: list[str] = []  # columns of the list whose values the record's own page repeats
        self._common: set[str] = set()  # the lines that every sample has
        self.table = DetailColumns()
        self.adds_values = False  # whether the samples differed in anything that the list lacks
        self.site_files: set[str] = set()  # those that the form's page and every sample link to

    def learn(self, samples: Sequence[tuple[Record, Document]], form_page: Document | None = None) -> None:
        pages = [page for sample in samples if not (page := OwnPage(*sample)).stand_in()]
        self._checks = _checks(pages)
        if not (pages := [page for page in pages if self._is_own(page)]):
            return
        home = OwnPage(Record("", {}), form_page) if form_page else None
        if home:
            files = ({without(one.url) for one in on_own_page(page.document)} for page in (home, *pages))
            self.site_files = set.intersection(*files)
        compared = pages if len(pages) > 1 else [*pages, home] if home else []
        self._common = set.intersection(*(set(page.lines) for page in compared)) if compared else set()
        for page in pages:
            page.drop_parts_of_site(self._common)
        self._layout = learn_layout([page.runs for page in pages], whole_pages=True)
        outside = {page: _outside(page.runs, page.tables(())) for page in pages}
        self._labels = learn_labels([self._lines(page.runs, outside[page]) for page in pages], self._common)
        self._sections = learn_sections(list(map(lines_of, outside.values())), self._labelled)
        untitled = never_titled([page.tables(()) for page in pages])
        shapes = table_shapes([table for page in pages for table in page.tables(untitled)])
        given = untitled | shapes | {body + BODY for body in self._layout.bodies}
        known = untitled | {source for page in pages for source in self._sources(page, given)}
        rows = [self._sources(page, known) for page in pages]
        self.table.learn(rows, [page.listed for page in pages], "".join(home.lines) if home else "")
        added = [self.table.fields(row, page.listed, self._common) for row, page in zip(rows, pages, strict=True)]
        self.adds_values = any(added) and (len(added) == 1 or any(fields != added[0] for fields in added))

    def read(self, record: Record, document: Document) -> Fields | str:
        """The fields that the list did not give, or else what the page is, if it is not this record's."""
        page = OwnPage(record, document)
        if (kind := page.stand_in()) or not self._is_own(page):
            return kind or stand_in(document) or SOMETHING_ELSE
        page.drop_parts_of_site(self._common)
        sources = self._sources(page, self.table.sources)
        if self._learns_labels(sources):
            sources = self._sources(page, self.table.sources)
        if not self._checks and not page.names_record and not self.table.fits(sources):
            return SOMETHING_ELSE
        children = self._children(page)
        return self.table.fields(sources, record.fields, self._common) | children

    def _learns_labels(self, sources: Sources) -> bool:
        """Those that the markup or a colon shows, in a part that no page has had."""
        new = {one: text for one, text in sources.items() if one not in self.table.sources and not has_label(one)}
        marked = {stem(one) for one in new if re.search(r"(?:^| )(?:dt|th)\b\S*$", one)}
        worded = {stem(one) for one, text in new.items() if len(text) <= _FACT and opens_with_label(text)}
        self._layout.labels |= marked
        self._layout.labelled |= worded
        return bool(marked or worded)

    def _children(self, page: OwnPage) -> Fields:
        tables: dict[str, ChildTable] = {}
        for table in page.tables(self.table.sources):
            if self.table.names.get(table.source) != "":
                rows = child_table(table.element, table.header, Resolver(page.document))
                tables.setdefault(table.source, []).extend(rows)
        return {CHILD_TABLES: json.dumps(tables, ensure_ascii=False)} if any(tables.values()) else {}

    @property
    def knows_own_pages(self) -> bool:
        """Whether it can tell a record's page from another record's."""
        return bool(self._checks)

    def to_data(self) -> dict[str, Any]:
        lists = {"checks": list(self._checks), "common": sorted(self._common), "site_files": sorted(self.site_files)}
        columns = {"names": dict(self.table.names), "constants": dict(self.table.constants)}
        parts = {"layout": self._layout, "labels": self._labels, "sections": self._sections}
        return columns | lists | {name: settings_of(part) for name, part in parts.items()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> DetailReader:
        reader = cls()
        check_names(data, set(reader.to_data()), "the reader of details")
        reader._labels = UnmarkedLabels(**read_settings(UnmarkedLabels, data.get("labels", {}), "its labels"))
        reader._sections = Sections(**read_settings(Sections, data.get("sections", {}), "its sections"))
        reader.table = DetailColumns(read_setting(data, "names", dict), read_setting(data, "constants", dict))
        reader._checks, reader._layout = read_setting(data, "checks", list), read_layout(data.get("layout", {}))
        reader._common, reader.site_files = (set(read_setting(data, name, list)) for name in ("common", "site_files"))
        return reader

    def _is_own(self, page: OwnPage) -> bool:
        values = [page.listed[name] for name in self._checks if name in page.listed]
        return 2 * sum(len(value) for value in values if page.shows(value)) >= sum(map(len, values))

    def _sources(self, page: OwnPage, known: Collection[str]) -> Sources:
        """A body is whole, and of its parts only the labelled ones are values too."""
        bodies, in_bodies = body_sources(page.runs, known, self._common)
        headed = page.tables(known)
        tables, outside = table_sources(headed, known), _outside(page.runs, headed)
        labelled, taken = self._labels.sources(self._lines(page.runs, outside), self._common)
        runs = [run for run in outside if run.line not in taken]
        loose = [run for run in runs if run.line not in in_bodies]
        sources = self._by_place(runs)
        if in_bodies:
            kept = self._by_place(loose) | {source: text for source, text in sources.items() if has_label(source)}
            sources = {source: kept[source] for source in (*sources, *kept) if source in kept}
        # The site's frame may have the same path as a body.
        own = [run for line in lines_of(loose) if joined_text(line) not in self._common for run in line]
        rest = self._by_place(own) if not sources.keys().isdisjoint(bodies) else {}
        for source, text in bodies.items():
            sources[source] = f"{text} {rest.get(source, '')}".rstrip()
        linked = next(iter(things(page.document.root, Resolver(page.document))), {})
        sources = with_items(sources, runs, known, in_bodies)
        for source in {table.source for table in headed} & tables.keys() & sources.keys():  # a title is a label too
            sources[source] = ROW.join((sources[source], tables[source]))
        return linked | tables | self._sections.apart(sources | labelled, lines_of(outside), self._labelled)

    def _lines(self, runs: list[TextRun], outside_tables: list[TextRun]) -> PageLines:
        return PageLines(lines_of(runs), {*map(site_name, self._by_place(outside_tables))} - {""})

    def _labelled(self, lines: list[Line]) -> Sources:
        runs = [run for line in lines for run in line]
        return self._by_place(runs) | self._labels.sources(self._lines(runs, runs), self._common)[0]

    def _by_place(self, runs: list[TextRun]) -> Sources:
        """Without positions: the entries of a list, and the lines of a paragraph, are one value."""
        sources: Sources = {}
        for source, text in sources_of(runs, self._layout).items():
            path, at, attribute = source.partition(" @")
            joint = " " if is_further_line(path) else "; "
            source = source if path.endswith(":") or _is_positional(path) else stem(path) + at + attribute
            sources[source] = text if source not in sources else sources[source] + ("" if at else joint + text)
        return sources


def _outside(runs: list[TextRun], tables: list[HeadedTable]) -> list[TextRun]:
    cells = {one for table in tables for one in table.element.iter()}
    return [run for run in runs if run.block.element not in cells]


def _is_positional(path: str) -> bool:
    """Unnamed boxes and cells are told apart by their position alone."""
    return bool(re.search(r"(?:^| )(?:div|span|b|strong)\[[2-5]\](?: > \w+)?$", path))


def _checks(pages: list[OwnPage]) -> list[str]:
    """Columns whose values appear on their own record's page, and hardly on the others'."""
    checks = []
    for name in dict.fromkeys(name for page in pages for name in page.listed):
        values = [(page.listed[name], page) for page in pages if name in page.listed]
        own = sum(page.shows(value) for value, page in values)
        anywhere = sum(page.shows(value) for value, _ in values for page in pages)
        exact = not name.startswith("summary") and not any(is_excerpt(value[1:-3]) for value, _ in values)
        if exact and own >= 0.7 * len(pages) and anywhere - own <= 0.15 * len(pages) * (len(pages) - 1):
            checks.append(name)
    return checks
