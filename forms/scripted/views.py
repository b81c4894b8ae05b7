"""The three ways in which a reply becomes a page that the reader reads as it would read the browser's.

Each has a `rows_path`, where a JSON reply holds the results, and a `page_of`, which may raise Unfit. The `summary`
given to that says where the total is, and what the site's cap is.
"""

import html
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lxml.html import HtmlElement, tostring

from ..decoding import decoding_hints
from ..html.text import BLOCK_TAGS, fold
from ..model import Page, Record
from ..model.source_end import fragment_end
from ..parser import parse
from .data import Path, at, data_in, fields_of, leaves, rows_at, text_in
from .patterns import Unfit, render

_LEVELS = 6


class WholePage:
    rows_path = None

    def page_of(self, reply: Page, summary: dict[str, Any]) -> Page:
        return reply


@dataclass(frozen=True)
class Rows:
    layout: dict[str, Any]

    @property
    def rows_path(self) -> Path:
        return tuple(self.layout["rows"])

    def page_of(self, reply: Page, summary: dict[str, Any]) -> Page:
        if not all(map(self._has_known_fields, rows_at(data_in(reply), self.rows_path) or ())):
            raise Unfit("a row has a field that has not been seen before")
        return self._with_layout(reply, summary)

    def covered_part(self, reply: Page) -> Page:
        """A page of those rows that can be read. A reply may hold many more than the browser has shown."""
        rows = [row for row in rows_at(data_in(reply), self.rows_path) or () if self.covers(row)]
        part = replace(reply, content_type="application/json", body=json.dumps(rows).encode())
        return self._with_layout(part, {"rows": []})

    def covers(self, row: Any) -> bool:
        try:
            for pattern in self.layout["columns"].values():
                if isinstance(pattern[0], dict) and "table" in pattern[0]:
                    render(pattern, fields_of(row))
        except Unfit:
            return False
        return self._has_known_fields(row)

    def extends(self, other: "Rows") -> bool:
        """Whether every column is made as before, though its table of labels may have grown."""

        def ways(rows: Rows) -> dict[str, list[Any]]:
            columns = rows.layout["columns"].items()
            return {
                name: [part if isinstance(part, str) else part.get("paths", part) for part in way]
                for name, way in columns
            }

        return ways(self) == ways(other) and self.layout["blanks"] == other.layout["blanks"]

    @cached_property
    def _known(self) -> set[Path]:
        return set(map(tuple, self.layout["known"]))

    def _has_known_fields(self, row: Any) -> bool:
        return fields_of(row).keys() <= self._known

    def _with_layout(self, reply: Page, summary: dict[str, Any]) -> Page:
        layout = {key: part for key, part in self.layout.items() if key not in ("known", "ranks")}
        return replace(reply, hints=reply.hints | {"layout": layout | summary})


@dataclass(frozen=True)
class Fragment:
    """HTML that the page puts in a place of its own. It is given the same surroundings, less their text."""

    before: str
    after: str
    url: str
    rows_path: Path | None

    def page_of(self, reply: Page, summary: dict[str, Any]) -> Page:
        data = data_in(reply)
        markup = text_in(reply) if self.rows_path is None else at(data, self.rows_path)
        if isinstance(markup, list):
            markup = "".join(map(str, markup))
        total = at(data, summary["total"]) if summary.get("total") else None
        count = "" if total is None else f'<p role="status">{html.escape(str(total))} results</p>'
        body = f"{self.before}{markup or ''}{self.after}{count}".encode(errors="replace")
        hints = fragment_end(str(markup or "")).to_hints() | decoding_hints([reply])
        return Page(reply.request, self.url, reply.status, "text/html; charset=utf-8", body, True, hints)


View = WholePage | Rows | Fragment


def fragments(reply: Page, snapshot: Page, records: Sequence[Record]) -> Iterator[Fragment]:
    """Each place around the records where the reply's HTML could have been put, the innermost first."""
    data, path = data_in(reply), None
    if data is not None:
        marked = {path: value for path, value in leaves(data).items() if isinstance(value, str) and "</" in value}
        if not marked:
            return
        path = max(marked, key=lambda path: len(marked[path]))
        path = path[:-1] if isinstance(path[-1], int) else path
    holder = _holder(parse(snapshot).root, records)
    for element in [holder, *holder.iterancestors()][:_LEVELS]:
        chain = [*reversed(list(element.iterancestors())), element]
        closing = "".join(f"</{part.tag!s}>" for part in reversed(chain))
        for keeps_head in (False, True):
            opening = "".join(_opening(part, keeps_head or part is not element) for part in chain)
            yield Fragment(f"<!doctype html>{opening}", closing, snapshot.url, path)


def _holder(root: HtmlElement, records: Sequence[Record]) -> HtmlElement:
    shown = fold(root.text_content())
    texts = [
        max((text for text in record.fields.values() if text in shown), key=len, default="") for record in records[:20]
    ]

    def holds_all(element: HtmlElement) -> bool:
        return isinstance(element.tag, str) and all(map(fold(element.text_content()).__contains__, texts))

    holder = root
    while (inner := next(filter(holds_all, holder), None)) is not None and (inner.tag in BLOCK_TAGS or len(inner)):
        holder = inner
    return holder


def _opening(element: HtmlElement, with_head: bool) -> str:
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.attrib.items())
    heads = element.xpath("thead | tr[th and not(td)] | tbody/tr[th and not(td)] | head/base") if with_head else []
    return f"<{element.tag!s}{attributes}>" + "".join(
        tostring(head, encoding="unicode", with_tail=False) for head in heads
    )
