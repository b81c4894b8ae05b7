"""Reads an answer's body under bounded memory. aiohttp's own decompression passes a cut gzip stream as whole."""

import zlib
from collections.abc import AsyncIterator, Awaitable, Callable

from aiohttp import ClientPayloadError, ClientResponse

from ..base import limits
from ..base.errors import FetchFailed

BodyReader = Callable[[ClientResponse], Awaitable[bytes]]

ACCEPT_ENCODING = "gzip"
_MOST_CODINGS = 4
_GZIP_HEAD = 10  # bytes
_FLUSH_MARK = b"\0\0\xff\xff"
_STEP = 2**18


class Unended(ClientPayloadError):
    """The page is whole by its own account, but its length was overstated or its last chunk never came."""

    def __init__(self, body: bytes) -> None:
        self.body = body


async def read_page(response: ClientResponse) -> bytes:
    body = await read_up_to(response, limits.MAX_BODY_BYTES)
    if len(body) > limits.MAX_BODY_BYTES:
        raise FetchFailed(f"{response.url} is larger than the limit of {limits.MAX_BODY_BYTES:,} bytes for a page")
    return body


async def read_up_to(response: ClientResponse, size: int) -> bytes:
    """Stops soon after `size`."""
    parts = []
    try:
        async for part in parts_of(response):
            parts.append(part)
            size -= len(part)
            if size < 0:
                break
    except ClientPayloadError:
        if (body := b"".join(parts)).rstrip()[-7:].lower() == b"</html>":
            raise Unended(body) from None
        raise
    return b"".join(parts)


def parts_of(response: ClientResponse) -> AsyncIterator[bytes]:
    """Only gzip is asked for, but a file that was compressed beforehand comes as it is."""
    parts: AsyncIterator[bytes] = response.content.iter_any()
    has_marked_end = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
    codings = ",".join(response.headers.getall("Content-Encoding", ())).lower().split(",")
    for coding in map(str.strip, reversed(codings[-_MOST_CODINGS:])):
        if coding in ("gzip", "x-gzip", "deflate"):
            parts = _inflated(parts, has_marked_end)
        elif coding == "br":
            parts = _from_brotli(parts)
        elif coding == "zstd":
            raise FetchFailed(f"{response.url} comes compressed by zstd, which was not asked for and is not read")
    return parts


async def _inflated(chunks: AsyncIterator[bytes], has_marked_end: bool) -> AsyncIterator[bytes]:
    start = b""
    while len(start) < _GZIP_HEAD and (more := await anext(chunks, b"")):
        start += more
    # Browsers ignore gzip's checksum, which old PHP sites leave out. Old IIS sends deflate without a header.
    is_plain_gzip = start.startswith(b"\x1f\x8b\x08\0")
    has_header = start[:1] == b"\x1f" or int.from_bytes(start[:1]) & 0x8F == 8
    inflater = zlib.decompressobj(wbits=47 if has_header and not is_plain_gzip else -15)
    chunk, tail = start[_GZIP_HEAD * is_plain_gzip :], start[-4:]
    while True:
        try:
            while not inflater.eof and (part := inflater.decompress(chunk, _STEP)):
                yield part
                chunk = inflater.unconsumed_tail
        except zlib.error:
            raise ClientPayloadError from None
        if not (chunk := await anext(chunks, b"")):
            break
        tail = (tail + chunk[-4:])[-4:]
    # Some servers flush the stream and never end it. That is whole only where HTTP itself marks the body's end.
    if tail and not inflater.eof and not (tail == _FLUSH_MARK and has_marked_end):
        raise ClientPayloadError


async def _from_brotli(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    import brotli

    decoder, is_whole = brotli.Decompressor(), True
    async for chunk in chunks:
        try:
            while part := decoder.process(chunk, output_buffer_limit=_STEP):
                yield part
                chunk = b""
        except brotli.error:
            raise ClientPayloadError from None
        is_whole = decoder.is_finished()
    if not is_whole:
        raise ClientPayloadError
