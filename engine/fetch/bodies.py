"""Reads an answer's body under bounded memory. aiohttp's own decompression passes a cut gzip stream as whole."""

import zlib
from collections.abc import AsyncIterator, Awaitable, Callable

from aiohttp import ClientPayloadError, ClientResponse

from ..base import limits
from ..base.errors import FetchFailed

BodyReader = Callable[[ClientResponse], Awaitable[bytes]]

ACCEPT_ENCODING = "gzip"
_COMPRESSED = frozenset({"gzip", "x-gzip", "deflate", "br", "zstd"})  # the last two, never asked for, fail as garbled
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
    is_compressed = response.headers.get("Content-Encoding", "").strip().lower() in _COMPRESSED
    return _inflated(response) if is_compressed else response.content.iter_any()


async def _inflated(response: ClientResponse) -> AsyncIterator[bytes]:
    inflater, tail = zlib.decompressobj(wbits=47), b""  # gzip or zlib, by its header
    async for chunk in response.content.iter_any():
        if not tail and chunk[0] != 0x1F and chunk[0] & 0x8F != 8:  # old IIS sends deflate without a header
            inflater = zlib.decompressobj(wbits=-15)
        tail = (tail + chunk[-4:])[-4:]
        try:
            while not inflater.eof and (part := inflater.decompress(chunk, _STEP)):
                yield part
                chunk = inflater.unconsumed_tail
        except zlib.error:
            raise ClientPayloadError from None
    # Some servers flush the stream and never end it. That is whole only where HTTP itself marks the body's end.
    has_marked_end = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
    if tail and not inflater.eof and not (tail == _FLUSH_MARK and has_marked_end):
        raise ClientPayloadError
