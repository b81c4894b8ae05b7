"""Reads records' own pages. Their fields are found by comparing a few: what stays the same is the site's."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from ..outcome import Record
from ..parser import Document
from ..text import fold
from .attachments import attachments
from .identity import Fields
from .kinds import is_action, is_address, is_excerpt, is_label, share
from .layout import learn_layout
from .linked_data import PREFIX, things
from .links import Resolver, without
from .naming import is_title, markup_name, role_name, unused
from .record_page import page_runs, table_sources
from .runs import BODY, Run, is_further_line, joined_text, stem
from .sources import IMAGE, LINK, Sources, site_name, sources_of
from .survey import Survey
from .values import Layout
from .wrapper import check_names, layout_data, read_layout, read_setting

__all__ = ["DetailReader", "attachments"]


class DetailReader:
    def __init__(self) -> None:
        self._layout = Layout()
        self._names: dict[str, str] = {}  # by source; "" for one that is left out
        self._checks: list[str] = []  # columns of the list whose values the record's own page repeats

    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self._names.values())))

    def learn(self, samples: Sequence[tuple[Record, Document]]) -> None:
        pages = [(record, document, page_runs(Survey(document))) for record, document in samples]
        self._checks = _checks([(record.fields, _page_text(document, runs)) for record, document, runs in pages])
        pages = [page for page in pages if self._is_own(page[0], _page_text(page[1], page[2]))]
        self._layout = learn_layout([runs for _, _, runs in pages], whole_pages=True)
        rows = [self._sources(document, runs) for _, document, runs in pages]
        self._names = _names(rows, [record.fields for record, _, _ in pages]) if pages else {}

    def read(self, record: Record, document: Document) -> dict[str, str] | None:
        """The fields that the list did not give, or None if the page is not this record's."""
        runs = page_runs(Survey(document))
        if not self._is_own(record, _page_text(document, runs)):
            return None
        sources = self._sources(document, runs)
        self._add_labels(sources, record.fields)
        fields: Fields = {}
        for source, text in sources.items():
            if name := self._names.get(source):
                fields.setdefault(name, without(text) if source.endswith((LINK, IMAGE)) else text)
        if not fields and not self._checks and self.columns():
            return None
        return {name: text for name, text in fields.items() if name not in record.fields}

    def to_data(self) -> dict[str, Any]:
        return {"names": dict(self._names), "checks": list(self._checks), "layout": layout_data(self._layout)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> DetailReader:
        check_names(data, {"names", "checks", "layout"}, "the reader of details")
        reader = cls()
        reader._names, reader._checks = read_setting(data, "names", dict), read_setting(data, "checks", list)
        reader._layout = read_layout(data.get("layout", {}))
        return reader

    def _is_own(self, record: Record, text: str) -> bool:
        values = [record.fields[name] for name in self._checks if name in record.fields]
        return 2 * sum(len(value) for value in values if _shows(text, value)) >= sum(map(len, values))

    def _sources(self, document: Document, runs: list[Run]) -> Sources:
        """By place without position: the entries of a list, and the lines of a paragraph, are one value."""
        sources, cells = table_sources(runs)
        runs = [run for run in runs if run.block.element not in cells]
        for source, text in sources_of(runs, self._layout).items():
            path, at, attribute = source.partition(" @")
            joint = " " if is_further_line(path) else "; "
            source = source if path.endswith(":") or _is_positional(path) else stem(path) + at + attribute
            sources[source] = text if source not in sources else sources[source] + ("" if at else joint + text)
        return next(iter(things(document.root, Resolver(document))), {}) | sources

    def _add_labels(self, sources: Sources, listed: Fields) -> None:
        """A label that no sample had is a field if it stands among labels that are."""
        for labelled, group in groupby((source for source in sources if " @" not in source), _is_labelled):
            labels = list(group)
            if labelled and any(map(self._names.get, labels)):
                for source in labels:
                    if source not in self._names:
                        name = site_name(source)
                        same = listed.get(name) == sources[source]
                        self._names[source] = name if same else unused(name, [*listed, *self.columns()])


def _is_labelled(source: str) -> bool:
    return source.endswith(":")


def _is_positional(path: str) -> bool:
    """Unnamed boxes and cells are told apart by their position alone."""
    return bool(re.search(r"(?:^| )(?:div|span|b|strong)\[[2-5]\](?: > \w+)?$", path))


def _page_text(document: Document, runs: list[Run]) -> str:
    return fold(" ".join([document.root.findtext(".//title") or "", joined_text(runs)])).casefold()


def _shows(page_text: str, value: str) -> bool:
    return value.casefold().strip(".… ") in page_text


def _checks(pages: list[tuple[Fields, str]]) -> list[str]:
    """Columns whose values appear on their own record's page, and hardly on the others'."""
    checks = []
    for name in dict.fromkeys(name for fields, _ in pages for name in fields):
        values = [(fields[name], text) for fields, text in pages if name in fields]
        own = sum(_shows(text, value) for value, text in values)
        anywhere = sum(_shows(text, value) for value, _ in values for _, text in pages)
        exact = not name.startswith("summary") and not any(is_excerpt(value[1:-3]) for value, _ in values)
        if exact and own >= 0.7 * len(pages) and anywhere - own <= 0.15 * len(pages) * (len(pages) - 1):
            checks.append(name)
    return checks


def _names(rows: list[Sources], listed: list[Fields]) -> dict[str, str]:
    order = list(dict.fromkeys(source for row in rows for source in row))
    values = {source: {index: row[source] for index, row in enumerate(rows) if source in row} for source in order}
    varied = {source for source in order if len(set(values[source].values())) > 1 or len(rows) == 1}
    for labelled, group in groupby((source for source in order if " @" not in source), _is_labelled):
        labels = set(group)
        if labelled and any(label in varied or len(values[label]) < len(rows) for label in labels):
            varied |= labels
    names = dict.fromkeys(order, "")
    taken = {name for fields in listed for name in fields}
    for source in sorted(
        order, key=lambda item: (" @" in item, not item.endswith((":", BODY)), item.startswith(PREFIX))
    ):
        found = values[source]
        kept = [values[other] for other in order if names[other]]
        if same := _listed_as(found, listed, site_name(source)):
            names[source] = same if source in varied and site_name(source) else ""
        elif source in varied and _is_field(source, values, len(rows)) and (_is_labelled(source) or found not in kept):
            names[source] = _name(source, list(found.values()), names, taken)
            taken.add(names[source])
    return names


def _listed_as(found: dict[int, str], listed: list[Fields], label: str) -> str:
    """The column of the list that is the same field, if any."""
    for name in dict.fromkeys(name for fields in listed for name in fields):
        same = [listed[index].get(name, "").casefold() == text.casefold() for index, text in found.items()]
        if label.casefold() == name.casefold() and fmean(same) >= 0.6:
            return name
        if fmean(same) >= 0.9 and (not label or len(set(found.values())) > 2):
            return name
    return ""


def _is_field(source: str, values: dict[str, dict[int, str]], pages: int) -> bool:
    texts = list(values[source].values())
    if source.endswith(LINK):
        return _is_labelled(source.removesuffix(LINK))
    if _is_labelled(source) or source.endswith(BODY):
        return True
    if len(texts) < 0.3 * pages or share(texts, is_action) > 0.5:
        return False
    if source + LINK in values and share(texts, _offers_action) > 0.5:
        return False
    return source.endswith(IMAGE) or source + LINK not in values or share(texts, is_address) < 0.5


def _offers_action(text: str) -> bool:
    """A link such as "note 12 (view)" or "Edit #12" is a control with a number in it."""
    words = text.split()
    return len(words) <= 3 and any(map(is_action, words)) and any(map(str.isdigit, text))


def _is_byline(source: str, texts: list[str], sources: Collection[str]) -> bool:
    """A few words without a figure or a full stop, set off at the head of the running text."""
    opens = source.rpartition(" > p > ")[0] + BODY in sources
    return opens and share(texts, lambda text: is_label(text) and not any(map(str.isdigit, text))) >= 0.8


def _name(source: str, texts: list[str], names: dict[str, str], taken: set[str]) -> str:
    if source.endswith((LINK, IMAGE)):
        base = names.get(source.partition(" @")[0]) or ("image" if source.endswith(IMAGE) else "")
        return base and unused(base, [name.removesuffix("_url") for name in taken if name.endswith("_url")]) + "_url"
    if not (name := site_name(source)):
        role = "title" if is_title(source) and not source.endswith(BODY) else role_name(source, texts)
        name = (markup_name(source, 4) or "text") if role == "summary" and not markup_name(source) else role
        name = "byline" if name in ("text", "category") and _is_byline(source, texts, names) else name
        name = "note" if name == "text" and name in taken else name
    return unused(
        f"detail_{name}" if name.casefold() in map(str.casefold, taken) and site_name(source) else name, taken
    )
