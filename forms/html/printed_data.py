"""JSON or delimited values that a page prints, or a CSV file, redrawn as the table that the data stands for."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from io import StringIO
from typing import Any

import orjson
from lxml.html import HtmlElement, builder, tostring

from .text import fold, is_rule, text_of

DELIMITERS = {"text/csv": ",", "application/csv": ",", "text/tab-separated-values": "\t"}
_ENVELOPE = frozenset("code msg message status success ok error errors errcode errmsg timestamp meta links".split())
_CONTENTS = frozenset("data result record item obj info detail content body".split())
_NAME = re.compile(r"[^\W\d]\S*(?: \S+){0,2}")


def as_html(text: str, content_type: str) -> str:
    """A file of delimited values becomes a table under its first line. Anything else stays as it is."""
    if not (delimiter := DELIMITERS.get(content_type.partition(";")[0].strip().lower())):
        return text
    lines = enumerate(filter(None, csv.reader(StringIO(text, newline=""), delimiter=delimiter)))
    rows = ("".join(f"<{'td' if at else 'th'}>{escape(cell)}" for cell in cells) for at, cells in lines)
    return f"<table><tr>{'<tr>'.join(rows)}</table>"


def as_sheet(record: dict[str, Any]) -> str:
    """One record's JSON as labelled values, with a table for each list of items. An envelope is left out."""
    while inner := _within_envelope(record):
        record = inner
    lists = {name: value for name, value in record.items() if _are_rows(value) and value}
    pairs = _fields({name: value for name, value in record.items() if name not in lists})
    terms = builder.DL(*(part for name, text in pairs for part in (builder.DT(f"{name}:"), builder.DD(text))))
    tables = (part for name, rows in lists.items() for part in (builder.H2(_safe(name)), table_for(rows)))
    return tostring(builder.MAIN(terms, *tables), encoding=str)


def _within_envelope(whole: dict[str, Any]) -> dict[str, Any] | None:
    names = [name for name in whole if name.casefold() not in _ENVELOPE]
    is_wrapped = len(names) == 1 and (names[0].casefold() in _CONTENTS or len(whole) == 1)
    return inner if is_wrapped and isinstance(inner := whole[names[0]], dict) else None


def _are_rows(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def tabulate_printed_data(root: HtmlElement) -> bool:
    """Says whether it found any. A record may quote some too, so it must be most of the page, or the only such text."""
    is_found = False
    for block in (blocks := list(root.iter("pre"))):
        text = block.text_content()
        parts = _parts(text) if '":' in text and 2 * len(text) > len(text_of(root)) else []
        if parts := parts or (_delimited(text) if len(blocks) == 1 and not len(block) else []):
            block.clear(keep_tail=True)
            block.tag = "div"
            block.extend(parts)
            is_found = True
    return is_found


def _parts(text: str) -> list[HtmlElement]:
    _, _, body = text.strip().partition("\n\n") if text.lstrip().startswith("HTTP") else ("", "", text)
    try:
        data = orjson.loads(body)
    except orjson.JSONDecodeError:
        return []
    members = data if isinstance(data, dict) else {"": data}
    lists = list(filter(_are_rows, members.values()))
    remarks = [_remark(name, value) for name, value in members.items() if isinstance(value, str | int)]
    return [*remarks, table_for(max(lists, key=len))] if lists else []


def _delimited(text: str) -> list[HtmlElement]:
    """Lines of equally many values under their names, perhaps in a box of rules."""
    lines = [line.strip(" \r") for line in text.split("\n") if line.strip() and not is_rule(line)]
    lines = [line[1:-1] for line in lines] if all(line[0] == line[-1] == "|" for line in lines) else lines
    for delimiter in "\t|," if len(lines) > 1 else ():
        with suppress(csv.Error):
            header, *rows = ([_safe(cell) for cell in row] for row in csv.reader(lines, delimiter=delimiter))
            are_names = len(set(header)) == len(header) > 2 and all(map(_NAME.fullmatch, header))
            if are_names and rows and all(len(row) == len(header) for row in rows):
                return [table_for([dict(zip(header, row, strict=True)) for row in rows])]
    return []


def _remark(name: str, value: str | int) -> HtmlElement:
    return builder.P(builder.A(_safe(name), href=_safe(value)) if _is_address(value) else _safe(f"{name}: {value}"))


def table_for(rows: list[dict[str, Any]]) -> HtmlElement:
    records = [dict(_fields(row)) for row in rows]
    names = list(dict.fromkeys(name for record in records for name in record))
    body = (builder.TR(*(builder.TD(record.get(name, "")) for name in names)) for record in records)
    return builder.TABLE(builder.THEAD(builder.TR(*map(builder.TH, names))), builder.TBODY(*body))


def _fields(row: dict[str, Any], within: str = "") -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{within}{name}.")
        else:
            items = value if isinstance(value, list) else [value]
            yield _safe(within + name), ", ".join(_safe(item) for item in items if item is not None)


def _is_address(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("http://", "https://"))


def _safe(value: object) -> str:
    """A tree holds no control characters."""
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    return "".join(filter(str.isprintable, fold(text)))
