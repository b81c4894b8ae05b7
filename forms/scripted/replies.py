"""Reads the records of a JSON reply, by a learned layout or else by its own keys."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from ..extraction.extractor import extract_page
from ..html.lines import tidy_lines
from ..html.text import fold
from ..model import FAULTS, Page, Record, Response, Verdict
from ..parser import Document
from ..response import analyze_response
from ..words import says
from .data import Flat, Path, at, data_in, fields_of, leaves, name_of, rows_at, totals_in, whole
from .formats import marked_lines, plain, without_markup
from .guessing import column_names, find_rows, keyed_fields
from .patterns import Unfit, render

Identify = Callable[[dict[str, str]], str]

_CUT = re.compile(r"(is)?(truncated|capped|limited|toomany|overflow)")
_MESSAGE = re.compile(r".*(msg|message)|err(or)?s?")  # unlike a tip or a notice, which any reply may carry
_LONGEST_FAILURE = 5000  # bytes
_TROUBLE = re.compile(r"err(or)?s?(msg|message)?")


@dataclass(frozen=True)
class Reply:
    records: tuple[Record, ...]
    response: Response
    rows: Sequence[Any] = ()  # that the records were made from, unless they came as markup


def read_reply(page: Page, identify: Identify, typed: Sequence[str] = (), rows_path: Path | None = None) -> Reply:
    """`rows_path` is where the user says that the records are."""
    data, layout = data_in(page), page.hints.get("layout")
    if layout is None:
        return _guessed(page, data, identify, typed, rows_path)
    try:
        found = [(one, row) for row in rows_at(data, layout["rows"]) or () if (one := _shown(fields_of(row), layout))]
    except Unfit as unfit:
        return Reply((), Response(Verdict.ERROR, message=str(unfit)))
    records = tuple(
        Record(identify(fields), fields, fields.get(layout["url"]), _lines(row, layout)) for fields, row in found
    )
    total = whole(at(data, layout["total"])) if layout.get("total") else None
    around = leaves(data, skip=tuple(layout["rows"]))
    counts = Response(Verdict.RESULTS, total, layout.get("approximate", False), layout.get("cap"), _says_cut(around))
    return Reply(records, counts if records else _rowless(page, around, typed, counts), [row for _, row in found])


def declares_failure(reply: Page) -> bool:
    """Whether a reply with no rows says, under a status of 200, that the search was not made."""
    data = data_in(reply)
    if not isinstance(data, dict) or len(reply.body) > _LONGEST_FAILURE or find_rows(data)[1]:
        return False
    said = _said(reply, around := leaves(data), ())
    is_named = ("code", "status", "statuscode", "errcode", "errorcode").__contains__
    codes = (whole(value) or 0 for path, value in around.items() if len(path) == 1 and is_named(name_of(path)))
    is_coded = any(code in (401, 403, 429) or 500 <= code < 600 for code in codes)
    return said.verdict in FAULTS or (is_coded and said.verdict is Verdict.EMPTY and not said.message)


def _shown(row: Flat, layout: Mapping[str, Any]) -> dict[str, str]:
    texts = {
        name: fold(render(pattern, row)) or layout["blanks"].get(name) for name, pattern in layout["columns"].items()
    }
    return {name: text for name, text in texts.items() if text}


def _lines(row: Any, layout: Mapping[str, Any] | None) -> dict[str, str]:
    """Line breaks as the page would show them or, where no page was seen, as the data has them."""
    values = fields_of(row)
    texts = [value for value in values.values() if isinstance(value, str) and ("<" in value or "\n" in value)]
    bare = [render(pattern, values) for pattern in layout.get("lines", {}).values()] if layout else texts
    return {fold(text): text for text in (*map(tidy_lines, bare), *map(marked_lines, texts)) if "\n" in text}


def _says_cut(around: Flat) -> bool:
    return any(value is True and _CUT.fullmatch(name_of(path)) for path, value in around.items())


def _guessed(page: Page, data: Any, identify: Identify, typed: Sequence[str], stated: Path | None) -> Reply:
    path, rows = find_rows(data) if stated is None else (stated, rows_at(data, stated) or [])
    around = leaves(data, skip=path)
    trouble = [
        plain(value)
        for place, value in around.items()
        if value and any(_TROUBLE.fullmatch(name_of([key])) for key in place)
    ]
    is_trouble = bool(path and _TROUBLE.fullmatch(name_of(path)))
    if page.status >= 400 or data is None or is_trouble or (trouble and not rows) or declares_failure(page):
        failed = Response(Verdict.ERROR, message=fold(trouble[0])[:200] if trouble else "the reply holds no list")
        said = _said(page, leaves(data), typed)
        return Reply((), failed if page.status < 400 and said.verdict in (Verdict.EMPTY, Verdict.RESULTS) else said)
    columns = column_names(data, rows)
    found = [(fields, row) for row in rows if (fields := keyed_fields(row, columns, page.url))]
    records = tuple(Record(identify(one), one, None, _lines(row, None)) for one, row in found)
    records = records or _in_fragments(around, page.url)
    totals = [number for number in totals_in(around).values() if number >= len(records)]
    total = min((number for number in totals if number > len(records)), default=min(totals, default=None))
    counts = Response(Verdict.RESULTS, total, truncated=_says_cut(around))
    return Reply(records, counts if records else _rowless(page, around, typed, counts), [row for _, row in found])


def _rowless(page: Page, around: Flat, typed: Sequence[str], counts: Response) -> Response:
    """A learned request's other failures are told by how their replies differ from those that the browser saw."""
    said = _said(page, around, typed)
    if counts.truncated or said.verdict is Verdict.TOO_MANY:
        return replace(counts, verdict=Verdict.TOO_MANY, message=said.message)
    is_empty = said.verdict in (Verdict.EMPTY, Verdict.RESULTS) or ("layout" in page.hints and page.status < 400)
    return replace(counts, verdict=Verdict.EMPTY) if is_empty else said


def _said(page: Page, around: Flat, typed: Sequence[str]) -> Response:
    """The status and the messages mean what they would on a page."""
    texts = ((path, value) for path, value in around.items() if isinstance(value, str))
    remarks = [text for path, text in texts if page.status >= 400 or _MESSAGE.fullmatch(name_of(path))][:10]
    document = Document("".join(f"<p>{escape(without_markup(remark))}</p>" for remark in remarks), page.url)
    said = analyze_response(document, page.status, typed)
    if said.message == f"HTTP {page.status}" and remarks:
        said = replace(said, message=fold(remarks[0])[:200])
    # Unlike a page, a script's request is refused with these once its token has lapsed.
    is_lapsed = page.status in (401, 403) and said.verdict is Verdict.BLOCKED and not says(said.message, "challenge")
    return replace(said, verdict=Verdict.EXPIRED) if is_lapsed else said


def _in_fragments(around: Flat, url: str) -> tuple[Record, ...]:
    markup = max((value for value in around.values() if isinstance(value, str) and "</" in value), key=len, default="")
    is_rows = re.match(r"\s*<t(r|body|head)\b", markup, re.IGNORECASE)
    return tuple(extract_page(Document(f"<table>{markup}</table>" if is_rows else markup, url))) if markup else ()
