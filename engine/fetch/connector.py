"""What aiohttp has no setting for: sloppy heads, cookies that are not UTF-8, and SOCKS.

Only this file reaches into aiohttp's insides.
"""

import re
import socket
from functools import partial
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError
from aiohttp.payload import BytesPayload

from ..base.urls import origin_of
from . import socks
from .gate import Gate
from .mending import CHUNKED, BadHead, Chunks, cookie_bytes, split_head


class Connector(aiohttp.TCPConnector):
    def __init__(self, gate: Gate) -> None:
        super().__init__(resolver=_GatedResolver(gate), limit=0)
        self._gate = gate
        self._factory: Any = partial(_LenientHandler, loop=self._loop)

    async def _create_connection(self, req: aiohttp.ClientRequest, traces: Any, timeout: Any) -> ResponseHandler:
        origin = origin_of(str(req.url))
        proxy = origin and self._gate.proxies.serving(origin)
        if not (origin and proxy and proxy.is_socks):
            return await super()._create_connection(req, traces, timeout)
        tunnel = await socks.tunnel(proxy, origin, self._gate.resolve)
        tls = self._get_ssl_context(req)
        name = origin.host.rstrip(".") if tls else None
        _, handler = await self._wrap_existing_connection(
            self._factory, req=req, timeout=timeout, sock=tunnel, ssl=tls, server_hostname=name
        )
        return handler


class _LenientHandler(ResponseHandler):
    _head: bytes | None = None  # as much as has come of the one that is awaited
    _chunks: Chunks | None = None

    def set_response_params(self, **settings: Any) -> None:
        super().set_response_params(**settings)
        self._head, self._chunks = b"", None

    def connection_lost(self, exc: BaseException | None) -> None:
        if exc:  # a reset is no end, not even of a body without a length
            self._fail_body()
        elif self._head and re.match(rb"HTTP/\S+ +30\d.*\n\Z", self._head, re.DOTALL):
            self.data_received(b"\r\n")  # some redirects end without the blank line
        super().connection_lost(exc)

    def _fail_body(self) -> None:
        if self._payload and not self._payload.is_eof():
            self._payload.set_exception(aiohttp.ClientPayloadError())

    def set_exception(self, exc: BaseException, *cause: Any, **named: Any) -> None:
        """aiohttp would leave the reader of a garbled body waiting."""
        if isinstance(exc, HttpProcessingError):
            self._fail_body()
        super().set_exception(exc, *cause, **named)

    def data_received(self, data: bytes) -> None:
        """A head is parsed apart from its body, so that junk after a whole reply costs only the connection."""
        while data and self._head is not None:
            self._head += data
            try:
                parts = split_head(self._head)
            except BadHead:
                return self.set_exception(HttpProcessingError())
            if parts is None:
                return self._reschedule_timeout()
            head, data = parts
            is_interim = head[9:10] == b"1" and head[9:12] != b"101"
            self._head = b"" if is_interim else None
            self._chunks = Chunks() if head.endswith(CHUNKED) else None
            super().data_received(head)
        return super().data_received(self._chunks.mended(data) if self._chunks else data)


class ExactRequest(aiohttp.ClientRequest):
    """Sends a cookie in the bytes in which it came. aiohttp can write only UTF-8."""

    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if not self.headers.get("Cookie", "").isascii() and not self._body:
            self._body = BytesPayload(b"")  # or `write_bytes` is skipped
        return await super().send(conn)

    async def write_bytes(self, writer: Any, *others: Any, **named: Any) -> None:
        if not (cookies := self.headers.get("Cookie", "")).isascii():
            writer._headers_buf = writer._headers_buf.replace(cookies.encode(), cookie_bytes(cookies))
        await super().write_bytes(writer, *others, **named)


class _GatedResolver(AbstractResolver):
    """Connections go to the very addresses that were judged."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self._gate.resolve(host, port)
        ]

    async def close(self) -> None:
        """It holds nothing."""
