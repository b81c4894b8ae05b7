"""Reads a reply's head and chunks as leniently as Chromium, and writes them again for a strict parser."""

import re
from collections.abc import Iterable

from ..base import limits

_END = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(rb"HTTP(?:/(\d)\.(\d))?\S*[ \t]*(\d*)(.*)", re.IGNORECASE | re.DOTALL)
_START = re.compile(rb"(?:\s|\xef\xbb\xbf)*.{0,4}?(?=HTTP)", re.IGNORECASE | re.DOTALL)  # with what the last body left
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.DOTALL)
_CONTROLS = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")
CHUNKED = b"\r\nTransfer-Encoding: chunked\r\n\r\n"  # ends the mended head of a body in chunks
_STAND_INS = 0xF700  # as in the x-user-defined encoding, byte 0x80 is U+F780

Field = tuple[bytes, bytes]


class BadHead(ValueError):
    """No browser would take it either."""


def split_head(data: bytes) -> tuple[bytes, bytes] | None:
    """The mended head and what follows it, or None while the head is incomplete."""
    start = _START.match(data)
    end = start and _END.search(data, start.end())
    if start and end and end.start() <= limits.MAX_HEADER_BYTES:
        return _mended(data[start.end() : end.start()]), data[end.end() :]
    if len(data) > limits.MAX_HEADER_BYTES or (not start and len(data.strip()) > 16):
        raise BadHead
    return None


def _mended(head: bytes) -> bytes:
    first, *lines = re.split(rb"[\r\n]+", head)
    status = _STATUS_LINE.match(first)
    assert status
    major, minor, code, reason = status.groups(b"")
    is_old = major + minor < b"11"
    fields = _framed(list(_fields(lines)), is_old)
    status_line = b"HTTP/1.%d %b %b" % (not is_old, _status(code), _CONTROLS.sub(b" ", reason).strip())
    return b"\r\n".join([status_line, *map(b": ".join, fields), b"\r\n"])


def _status(code: bytes) -> bytes:
    """A browser shows a page whose status is missing or nonsense."""
    return code if re.fullmatch(rb"[1-9]\d\d", code) else b"200"


def _fields(lines: list[bytes]) -> Iterable[Field]:
    """A line that is no field is passed over."""
    for line in re.sub(rb"\n[ \t]+", b" ", b"\n".join(lines)).split(b"\n"):
        if not (field := _FIELD.match(line)):
            continue
        name, value = field[1], field[2].strip(b" \t")
        if name.lower() == b"location" and not value:
            continue
        if name.lower() != b"set-cookie":
            yield name, _CONTROLS.sub(b" ", value)
        elif not _CONTROLS.search(value):
            yield name, value if value.isascii() else cookie_text(value).encode()


def _framed(fields: list[Field], is_old: bool) -> list[Field]:
    """With one statement, at most, of where the body ends."""
    said: dict[bytes, list[bytes]] = {b"content-length": [], b"transfer-encoding": []}
    others = []
    for name, value in fields:
        if name.lower() in said:
            said[name.lower()] += (item.strip() for item in value.lower().split(b","))
        else:
            others.append((name, value))
    lengths, codings = said.values()
    if b"chunked" in codings and not is_old:
        return [*others, (b"Transfer-Encoding", b"chunked")]
    if len(set(lengths)) > 1:
        raise BadHead
    is_number = lengths and re.fullmatch(rb"\d{1,18}", lengths[0])
    return [*others, (b"Content-Length", lengths[0])] if is_number else others


class Chunks:
    """Passes over bare line feeds, odd extensions and trailers."""

    def __init__(self) -> None:
        self._line = b""
        self._left = 0  # bytes of the current chunk
        self._awaits = "size"

    def mended(self, data: bytes) -> bytes:
        written, at = [], 0
        while at < len(data):
            if self._left:
                piece = data[at : at + self._left]
                written.append(b"%x\r\n%b\r\n" % (len(piece), piece))
                self._left, at = self._left - len(piece), at + len(piece)
                continue
            end = data.find(b"\n", at) + 1 or len(data)
            self._line, at = self._line + data[at:end], end
            if self._line.endswith(b"\n") or len(self._line) > limits.MAX_HEADER_BYTES:
                written.append(self._after(self._line.partition(b";")[0].strip()))
                self._line = b""
        return b"".join(written)

    def _after(self, line: bytes) -> bytes:
        match self._awaits:
            case "size" if re.fullmatch(rb"[0-9a-fA-F]{1,15}", line):
                self._left = int(line, 16)
                self._awaits = "end of chunk" if self._left else "trailer"
            case "end of chunk" if not line:
                self._awaits = "size"
            case "trailer":
                self._awaits = "trailer" if line else "nothing"
                return b"" if line else b"0\r\n\r\n"
            case _:
                return b"?\r\n"  # the parser gives the connection up, after what came before
        return b""


def cookie_text(sent: bytes) -> str:
    """Bytes that are not UTF-8 get stand-ins, which pass unharmed through JSON and the browser."""

    def stand_ins(found: re.Match[str]) -> str:
        return "".join(chr(_STAND_INS + byte) for byte in found[0].encode(errors="surrogateescape"))

    return re.sub(r"[\udc80-\udcff\uf780-\uf7ff]", stand_ins, sent.decode(errors="surrogateescape"))


def cookie_bytes(text: str) -> bytes:
    """Undoes `cookie_text`."""
    escaped = re.sub(r"[\uf780-\uf7ff]", lambda found: chr(ord(found[0]) - _STAND_INS + 0xDC00), text)
    return escaped.encode(errors="surrogateescape")
