"""Writes a capture. Every call adds whole gzip members in one write, so a kill can tear only the last."""

import gzip
import hashlib
import json
import re
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Self

from ...forms.html.addresses import escaped
from ...forms.model import Headers, Hints, Page, Request
from ..base.errors import FormdiverError, UsageError
from ..base.product import software
from ..base.urls import normalised, origin_of, target_of
from .records import FORMAT_FIELD, FORMAT_VERSION, LOG_TYPE, OWN_URI, REACH, Damage, check_format, read_records

_SECRET_NAME = re.compile(r"cookie|authoriz|authentication|(^|-)auth($|-)|token|secret|api-?key")
_PLAIN_NAME = re.compile(  # of a request's headers. A script may carry its token under any other
    r"accept(-.+)?|content-type|if-.+|origin|referer|sec-fetch-.+|user-agent|x-requested-with", re.IGNORECASE
)
_TRANSFER_HEADERS = frozenset({"content-encoding", "transfer-encoding", "content-length"})  # bodies are kept decoded


class Recorder:
    """Opening an existing capture appends to it."""

    def __init__(self, path: Path) -> None:
        from warcio.warcwriter import WARCWriter

        self.path = path
        self._buffer = BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=False, warc_version="1.1")
        self._writer.NO_PAYLOAD_DIGEST_TYPES += ("metadata",)  # as WARC 1.1 demands
        self._concealed: set[str] = set()
        self._bodies: deque[tuple[tuple[str, bytes], str]] = deque(maxlen=REACH)  # (address, digest), record id
        self._number, self._latest = 0, ""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        try:
            self._begin()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def conceal(self, header_names: Iterable[str]) -> None:
        """Leaves these headers out, as well as cookies and whatever is named like a credential."""
        self._concealed.update(name.lower() for name in header_names)

    def exchange(
        self,
        request: Request,
        status: int,
        reason: str,
        headers: Iterable[tuple[str, str]] | Mapping[str, str],
        body: bytes,
        is_cut: bool = False,
    ) -> None:
        """`body` is the answer after decompression."""
        from warcio.statusandheaders import StatusAndHeaders

        uri, sent = _uri(request.url), request.body or b""
        given = self._http_headers(headers.items() if isinstance(headers, Mapping) else headers, body)
        head = StatusAndHeaders(_ascii(f"{status} {reason}"), given, protocol="HTTP/1.1")
        response = self._record(uri, "response", body, http_headers=head)
        if is_cut:
            response.rec_headers.add_header("WARC-Truncated", "length")
        asked = [("Host", uri.partition("//")[2].partition("/")[0])]
        asked += self._http_headers(self._public_headers(request), request.body)
        head = StatusAndHeaders(f"{request.method} {target_of(uri)} HTTP/1.1", asked, is_http_request=True)
        link = {"WARC-Concurrent-To": _id_of(response)}
        # pywb joins the two, which it must to find a POST, only if the second names the first.
        self._append(response, self._record(uri, "request", sent, http_headers=head, warc_headers_dict=link))
        self._bodies.append((_key(request.url, body), _id_of(response)))

    def log(self, kind: str, data: dict[str, Any], page: Page | None = None) -> None:
        subject = str(page.request) if page else f"kind {kind!r}"
        entry = {"number": self._number + 1, "subject": subject, "after": self._latest, "kind": kind, "data": data}
        link = {"WARC-Refers-To": self._holder_of(page)} if page else {}
        text = json.dumps(entry | {"page": page and self._described(page)}).encode()
        uri = f"{OWN_URI}:{_uri(page.url)}" if page else OWN_URI
        self._append(self._record(uri, "metadata", text, warc_content_type=LOG_TYPE, warc_headers_dict=link))
        self._number, self._latest = self._number + 1, subject

    def _begin(self) -> None:
        if _is_taken(self._file):
            raise FormdiverError(f"another crawl is recording to {self.path}")
        if self._file.seek(0, 2):
            self._resume()
        else:
            info = {"software": software(), "format": "WARC File Format 1.1", FORMAT_FIELD: FORMAT_VERSION}
            self._append(self._writer.create_warcinfo_record(_ascii(self.path.name), info))

    def _resume(self) -> None:
        check_format(self._file, self.path)
        last = None
        try:
            try:
                for record in read_records(self._file):
                    last = record if record.is_log_entry else last
            except Damage as damage:
                if not damage.is_torn:
                    raise
                self._file.truncate(damage.record.offset)
            if last:
                entry = json.loads(last.payload())
                self._number, self._latest = entry["number"], entry["subject"]
        except Damage as damage:
            place = f"{self.path}: the record at byte {damage.record.offset:,}"
            raise FormdiverError(f"{place} {damage}; record to another file") from None

    def _holder_of(self, page: Page) -> str:
        """The record that holds the page's body, written now if no recent one does."""
        key = _key(page.url, page.body)
        if found := next((record_id for held, record_id in reversed(self._bodies) if held == key), None):
            return found
        kind = "conversion" if page.rendered else "resource"
        content_type = _ascii(page.content_type) or "application/octet-stream"
        record = self._record(f"{OWN_URI}:{_uri(page.url)}", kind, page.body, warc_content_type=content_type)
        self._append(record)
        self._bodies.append((key, _id_of(record)))
        return _id_of(record)

    def _described(self, page: Page) -> dict[str, Any]:
        hints = page.hints
        if following := hints.get("next"):
            hints = hints | Hints(next=self._public_request(Request.from_data(following)))
        facts = {"url": page.url, "status": page.status, "content_type": page.content_type, "rendered": page.rendered}
        return facts | {"request": self._public_request(page.request), "hints": hints}

    def _public_request(self, request: Request) -> dict[str, Any]:
        return replace(request, headers=self._public_headers(request)).to_data()

    def _public_headers(self, request: Request) -> Headers:
        return tuple(pair for pair in request.headers if _PLAIN_NAME.fullmatch(pair[0]) and self._is_public(pair[0]))

    def _is_public(self, header_name: str) -> bool:
        name = header_name.lower()
        return name not in self._concealed and not _SECRET_NAME.search(name.replace("_", "-"))

    def _http_headers(self, headers: Iterable[tuple[str, str]], body: bytes | None) -> list[tuple[str, str]]:
        kept = [
            (_ascii(name), _ascii(value))
            for name, value in headers
            if self._is_public(name) and name.lower() not in _TRANSFER_HEADERS and not name.startswith(":")
        ]
        return kept if body is None else [*kept, ("Content-Length", str(len(body)))]

    def _record(self, uri: str, kind: str, payload: bytes, **options: Any) -> Any:
        return self._writer.create_warc_record(uri, kind, BytesIO(payload), len(payload), **options)

    def _append(self, *records: Any) -> None:
        members = b""
        for record in records:
            self._writer.write_record(record)
            members += gzip.compress(self._buffer.getvalue(), compresslevel=5, mtime=0)  # warcio insists on level 9
            self._buffer.seek(0)
            self._buffer.truncate()
        end = self._file.seek(0, 2)
        try:
            while members:
                members = members[self._file.write(members) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(end)
            raise FormdiverError(f"cannot write {self.path}: {error.strerror}") from None


def _is_taken(file: BinaryIO) -> bool:
    """Locks it otherwise, until it is closed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**40)  # far past the end, since a lock there keeps readers out too
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError | PermissionError)  # some network file systems have no locks
    return False


def _id_of(record: Any) -> str:
    return str(record.rec_headers.get_header("WARC-Record-ID"))


def _uri(url: str) -> str:
    origin = origin_of(url)
    return normalised(origin, url).partition("#")[0] if origin else _ascii(url).replace(" ", "%20") or OWN_URI


def _key(url: str, body: bytes) -> tuple[str, bytes]:
    return _uri(url), hashlib.sha256(body).digest()


def _ascii(text: str) -> str:
    """A site's text cannot start a line of its own in a record's head."""
    if text.isascii() and text.isprintable():
        return text
    return " ".join(map(escaped, text.split(" ")))
