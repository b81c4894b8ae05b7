"""One request and its answer, through aiohttp, with each way of failing put into words."""

from __future__ import annotations

import os
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from ...forms.messages import Request
from ..errors import FetchFailed
from ..frontier.urls import origin_of, target_of
from . import limits
from .access import Access
from .gate import Lookup
from .retries import Fault

BodyReader = Callable[[aiohttp.ClientResponse], Awaitable[bytes]]

STALL = "stall"
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_SET_BY_AIOHTTP = frozenset({"host", "content-length", "transfer-encoding", "connection", "accept-encoding", "cookie"})
_UNKNOWN_ISSUER = frozenset({2, 20, 21})  # OpenSSL's codes


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    reason: str
    headers: CIMultiDictProxy[str]
    body: bytes


class Wire:
    def __init__(self, user_agent: str, access: Access, cookies: aiohttp.CookieJar, resolve: Lookup) -> None:
        self._access = access
        self._usual_headers = {"User-Agent": user_agent, "Accept": _ACCEPT}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=_Resolver(resolve), ssl=access.tls or True, limit=0),
            cookie_jar=cookies,
            middlewares=(_without_silent_repeats,),
            max_line_size=limits.MAX_HEADER_BYTES,
            max_field_size=limits.MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    def headers_of(self, request: Request) -> CIMultiDict[str]:
        """All but the user's secrets and the cookies."""
        headers = CIMultiDict(self._usual_headers)
        headers.update([pair for pair in request.headers if pair[0].lower() not in _SET_BY_AIOHTTP])
        return headers

    async def exchange(self, request: Request, read: BodyReader, silence: float, seconds: float) -> Answer:
        """Raises Fault for what may pass, and FetchFailed for what will not."""
        headers = self.headers_of(request)
        headers.update(self._access.headers_for(request.url))
        try:
            async with self._session.request(
                request.method,
                _exact(request.url),
                data=request.body,
                headers=headers,
                skip_auto_headers=None if request.method == "GET" else ("Content-Type",),
                allow_redirects=False,
                proxy=self._access.proxy_for(request.url),
                timeout=aiohttp.ClientTimeout(seconds, connect=limits.CONNECT_SECONDS, sock_read=silence),
            ) as response:
                body = await (read if 200 <= response.status < 300 else read_page)(response)
                return Answer(response.status, response.reason or "", response.headers, body)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError) as error:
            raise _explained(error, request) from None  # aiohttp's own errors show the headers sent
        except ValueError:
            raise FetchFailed(f"{request} cannot be sent: a header holds a control character") from None


async def read_page(response: aiohttp.ClientResponse) -> bytes:
    body = await read_up_to(response, limits.MAX_BODY_BYTES)
    if len(body) > limits.MAX_BODY_BYTES:
        raise FetchFailed(f"{response.url} is larger than the limit of {limits.MAX_BODY_BYTES:,} bytes for a page")
    return body


async def read_up_to(response: aiohttp.ClientResponse, size: int) -> bytes:
    """Stops soon after `size`, so that a small compressed body cannot fill the memory."""
    chunks = []
    while size >= 0 and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def _exact(url: str) -> URL:
    path, mark, query = target_of(url).partition("?")
    scheme, _, authority = str(origin_of(url)).partition("://")
    # yarl drops the mark of an empty query, which a browser sends.
    return URL.build(
        scheme=scheme, authority=authority, path=path if query else path + mark, query_string=query, encoded=True
    )


async def _without_silent_repeats(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp sends a GET again by itself after these errors, past the pace and the budget."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise aiohttp.ClientConnectionError from None


class _Resolver(AbstractResolver):
    """Connections go to the very addresses that were judged."""

    def __init__(self, resolve: Lookup) -> None:
        self._resolve = resolve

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
            for address in await self._resolve(host)
        ]

    async def close(self) -> None:
        """It holds nothing."""


def _explained(error: Exception, request: Request) -> Exception:
    origin = origin_of(request.url)
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return FetchFailed(f"the certificate of {origin} is not trusted: {_distrust(error.certificate_error)}")
        case aiohttp.ClientSSLError():
            return FetchFailed(f"TLS with {origin} failed ({getattr(error.os_error, 'reason', None)}); is it http?")
        case aiohttp.ClientHttpProxyError():
            message = f"the proxy answers {error.status} when asked for {origin}"
            return Fault("proxy", message) if error.status >= 500 else FetchFailed(message)
        case aiohttp.ClientConnectorError():
            who = "the proxy" if origin and (error.host, error.port) != origin[1:] else origin
            return Fault("unreachable", f"{who} is unreachable: {_why_unreachable(error)}")
        case aiohttp.ConnectionTimeoutError():
            return Fault("unreachable", f"{origin} is unreachable: no connection in {limits.CONNECT_SECONDS:g} seconds")
        case aiohttp.InvalidURL():
            return FetchFailed(f"{request.url} is not a valid address")
    return _broken(error, request)


def _broken(error: Exception, request: Request) -> Fault:
    match error:
        case TimeoutError():
            return Fault(STALL, f"{request} timed out")
        case aiohttp.ClientPayloadError() | aiohttp.http.HttpProcessingError():
            return Fault("cut", f"the answer to {request} was cut short or garbled")
        case aiohttp.ClientResponseError():
            return Fault("garbled", f"the answer to {request} is not valid HTTP")
    return Fault("reset", f"the connection was closed with no answer to {request}")


def _why_unreachable(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name was not found"
    return os.strerror(error.errno).lower() if error.errno else "no connection could be made"


def _distrust(error: Exception) -> str:
    if getattr(error, "verify_code", None) in _UNKNOWN_ISSUER:
        return (
            "its issuer is unknown. The site may omit an intermediate certificate, which browsers fetch by themselves; "
            "give that certificate, or a private authority's, with --ca-bundle FILE"
        )
    return f"{getattr(error, 'verify_message', error)}; a certificate that you trust can be given with --ca-bundle FILE"
