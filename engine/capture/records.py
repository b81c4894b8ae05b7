"""The records of a capture, one gzip member each, read strictly: warcio alone passes over a cut member in silence."""

import hashlib
import mmap
import re
import zlib
from base64 import b32encode
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..base import limits
from ..base.errors import FormdiverError, UsageError

FORMAT_FIELD = "formdiver-capture"
FORMAT_VERSION = 2
LOG_TYPE = "application/vnd.formdiver.log+json"
OWN_URI = "urn:formdiver:log"  # before a page's address, or a web archive would show our record in place of the page
REACH = 1000  # a log entry refers to one of this many latest bodies, which bounds what a reader must remember
_MAX_RECORD_BYTES = 4 * limits.MAX_BODY_BYTES
_MEMBER_START = b"\x1f\x8b\x08\0\0\0\0\0"
_BLANK_LINE = b"\r\n\r\n"
_CHUNK = 16 * 1024


@dataclass(frozen=True, slots=True)
class WarcRecord:
    offset: int
    data: bytes  # decompressed

    def header(self, name: str) -> str | None:
        end = self.data.find(_BLANK_LINE)
        head = self.data if end < 0 else self.data[: end + 2]
        found = re.search(rb"\r\n%b: *([^\r]*)\r\n" % name.encode(), head)
        return found[1].decode(errors="replace") if found else None

    @property
    def is_log_entry(self) -> bool:
        return self.header("WARC-Type") == "metadata" and self.header("Content-Type") == LOG_TYPE

    def payload(self) -> bytes:
        """Raises Damage unless the record's digest holds."""
        block = self.data.partition(_BLANK_LINE)[2].removesuffix(_BLANK_LINE)
        digest = b32encode(hashlib.sha1(block, usedforsecurity=False).digest()).decode()
        if self.header("WARC-Block-Digest") != f"sha1:{digest}":
            raise Damage(self, "does not match its digest")
        return block.partition(_BLANK_LINE)[2] if self.header("WARC-Type") == "response" else block


class Damage(Exception):
    def __init__(self, record: WarcRecord, problem: str, *, is_torn: bool = False) -> None:
        super().__init__(problem)
        self.record = record  # as much of it as could be read
        self.is_torn = is_torn  # nothing follows it, as after a kill


def read_records(file: BinaryIO, offset: int = 0) -> Iterator[WarcRecord]:
    while True:
        file.seek(offset)
        if not file.read(1):
            return
        record, offset = _member(file, offset)
        yield record


def _member(file: BinaryIO, offset: int) -> tuple[WarcRecord, int]:
    file.seek(offset)
    inflater, data = zlib.decompressobj(wbits=31), bytearray()
    while not inflater.eof:
        # A small first read keeps the record's head, and so its address, when the damage lies further on.
        chunk = file.read(_CHUNK if data else 512)
        if not chunk:
            raise Damage(WarcRecord(offset, bytes(data)), "is cut short", is_torn=True)
        try:
            data += inflater.decompress(chunk)
        except zlib.error:
            raise Damage(WarcRecord(offset, bytes(data)), "is damaged", is_torn=_is_last(file, offset)) from None
        if len(data) > _MAX_RECORD_BYTES:
            raise Damage(WarcRecord(offset, bytes(data[:_CHUNK])), "is larger than any that we write")
    return WarcRecord(offset, bytes(data)), file.tell() - len(inflater.unused_data)


def _is_last(file: BinaryIO, offset: int) -> bool:
    """A power cut can leave the end of a file allotted but unwritten, so that it holds zeros."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(_MEMBER_START, offset + 1) < 0


def check_format(file: BinaryIO, path: Path) -> None:
    try:
        first = next(read_records(file), None)
    except Damage:
        first = None
    is_info = first and first.header("WARC-Type") == "warcinfo"
    version = first and is_info and re.search(rb"\n%b: (\d{1,9})\r" % FORMAT_FIELD.encode(), first.data)
    if not version:
        raise UsageError(f"{path} is not a capture made by formdiver")
    if int(version[1]) > FORMAT_VERSION:
        raise FormdiverError(f"{path} is a capture of format {int(version[1])}, from a newer formdiver: please upgrade")
