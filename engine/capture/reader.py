"""Streams the query log of a capture back, each entry with its page."""

import json
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ...forms.model import Page, Request
from ..base.errors import FormdiverError, UsageError
from .records import OWN_URI, REACH, Damage, WarcRecord, check_format, read_records

_HOLD_BODIES = frozenset({"response", "resource", "conversion"})


class LogEntry(NamedTuple):
    kind: str
    data: dict[str, Any]
    page: Page | None


def read_capture(path: Path) -> Iterator[LogEntry]:
    """Yields every entry up to the first that is missing or damaged, then raises a FormdiverError that names it."""
    try:
        with path.open("rb") as file:
            check_format(file, path)
            yield from _Log(file, path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


class _Log:
    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path = file, path
        self._offsets: OrderedDict[str | None, int] = OrderedDict()  # of the latest bodies, by record id
        self._number, self._latest = 0, "the capture itself"

    def __iter__(self) -> Iterator[LogEntry]:
        try:
            for record in read_records(self._file):
                if record.is_log_entry:
                    yield self._entry(record)
                elif record.header("WARC-Type") in _HOLD_BODIES:
                    self._offsets[record.header("WARC-Record-ID")] = record.offset
                    if len(self._offsets) > REACH:
                        self._offsets.popitem(last=False)
        except Damage as damage:
            uri = (damage.record.header("WARC-Target-URI") or "").removeprefix(f"{OWN_URI}:")
            which = f"of {uri}" if uri.startswith("http") else f"after that of {self._latest}"
            raise FormdiverError(f"{self._path}: the record {which} {damage}") from None

    def _entry(self, record: WarcRecord) -> LogEntry:
        try:
            entry = json.loads(record.payload())
            if entry["number"] != self._number + 1:
                raise FormdiverError(f"{self._path}: {self._hole_before(entry)}")
            page = entry["page"] and self._page(entry["page"], record.header("WARC-Refers-To"))
            self._number, self._latest = entry["number"], entry["subject"]
            return LogEntry(entry["kind"], entry["data"], page)
        except (ValueError, KeyError, TypeError):
            raise Damage(record, "is not a log entry") from None

    def _hole_before(self, entry: dict[str, Any]) -> str:
        missing = entry["number"] - self._number - 1
        if missing < 0:
            return f"the log entry of {entry['subject']} is out of order"
        others = f", with {missing - 1} more before it" if missing > 1 else ""
        return f"the log entry of {entry['after']} is missing{others}"

    def _page(self, facts: dict[str, Any], holder: str | None) -> Page:
        request = Request.from_data(facts["request"])
        if holder not in self._offsets:
            raise FormdiverError(f"{self._path}: the answer to {request} is missing")
        try:
            body = next(read_records(self._file, self._offsets[holder])).payload()
        except Damage as damage:
            raise FormdiverError(f"{self._path}: the answer to {request} {damage}") from None
        return Page(
            request, facts["url"], facts["status"], facts["content_type"], body, facts["rendered"], facts["hints"]
        )
