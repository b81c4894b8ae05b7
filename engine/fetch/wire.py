"""One request and its answer, through aiohttp, with each way of failing put into words."""

import os
import socket
import time
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from ...forms.model import Request
from ..base import limits
from ..base.errors import FetchFailed
from ..base.urls import WebOrigin, origin_of, target_of
from .access import Access
from .bodies import ACCEPT_ENCODING, BodyReader, read_page
from .gate import Lookup
from .jar import Jar
from .retries import Fault

STALL = "stall"
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_SET_HERE = frozenset({"host", "content-length", "transfer-encoding", "connection", "accept-encoding", "cookie"})
_UNKNOWN_ISSUER = frozenset({2, 20, 21})  # OpenSSL's codes


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    reason: str
    headers: CIMultiDictProxy[str]
    body: bytes
    seconds: float  # until the answer began

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")


class Wire:
    def __init__(self, user_agent: str, access: Access, jar: Jar, resolve: Lookup) -> None:
        self._access, self._jar = access, jar
        self._usual_headers = {"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=_GatedResolver(resolve), ssl=access.tls or True, limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            middlewares=(_without_silent_repeats,),
            max_line_size=limits.MAX_HEADER_BYTES,
            max_field_size=limits.MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    def headers_of(self, request: Request) -> CIMultiDict[str]:
        """All but the user's secrets and the cookies."""
        headers = CIMultiDict(self._usual_headers)
        given = (pair for pair in request.headers if not pair[0].startswith(":"))  # HTTP/2's, from a browser
        headers.update([pair for pair in given if pair[0].lower() not in _SET_HERE])
        return headers

    async def exchange(self, request: Request, read: BodyReader, silence: float, seconds: float) -> HttpReply:
        """Raises Fault for what may pass, and FetchFailed for what will not."""
        origin, target = origin_of(request.url), target_of(request.url)
        assert origin, "the gate admits only web addresses"
        path = target.partition("?")[0]
        headers = self.headers_of(request)
        headers.update(self._access.headers_for(request.url))
        if cookies := self._jar.header_for(origin, path):
            headers["Cookie"] = _merged(cookies, headers.get("Cookie"))
        started = time.monotonic()
        try:
            async with self._session.request(
                request.method,
                _exact(origin, target),
                data=request.body,
                headers=headers,
                skip_auto_headers=None if request.method == "GET" else ("Content-Type",),
                allow_redirects=False,
                proxy=self._access.proxy_for(request.url),
                timeout=aiohttp.ClientTimeout(seconds, connect=limits.CONNECT_SECONDS, sock_read=silence),
            ) as response:
                waited = time.monotonic() - started
                self._jar.receive(origin, path, response.headers.getall("Set-Cookie", ()))
                if response.status == 407:
                    raise FetchFailed("the proxy answers 407: give it a valid user name and password in --proxy")
                body = await (read if 200 <= response.status < 300 else read_page)(response)
                return HttpReply(response.status, response.reason or "", response.headers, body, waited)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise _explained(error, request) from None  # aiohttp's own errors show the headers sent
        except ValueError:
            raise FetchFailed(f"{request} cannot be sent: a header holds a control character") from None


def _merged(cookies: str, users_header: str | None) -> str:
    """A cookie that the site has set since replaces the user's of that name."""
    if not users_header:
        return cookies
    names = {pair.partition("=")[0] for pair in cookies.split("; ")}
    pairs = map(str.strip, users_header.split(";"))
    return "; ".join([*(pair for pair in pairs if pair and pair.partition("=")[0] not in names), cookies])


def _exact(origin: WebOrigin, target: str) -> URL:
    path, mark, query = target.partition("?")
    scheme, _, authority = str(origin).partition("://")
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


class _GatedResolver(AbstractResolver):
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
            return FetchFailed(f"TLS with {origin} failed: {getattr(error.os_error, 'reason', 'no handshake')}")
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
