"""One request and its answer, through aiohttp, with each way of failing put into words."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import aiohttp
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from ...forms.model import Request
from ..base import limits
from ..base.errors import FetchFailed
from ..base.urls import WebOrigin, origin_of, target_of
from .bodies import ACCEPT_ENCODING, BodyReader, Unended, read_page, read_up_to
from .connector import Connector, ExactRequest
from .gate import Gate
from .jar import Jar
from .redirects import STATUSES, Chain
from .retries import Fault, why_unreachable
from .tls import UNKNOWN_ISSUER

T = TypeVar("T")

STALL = "stall"
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_SET_HERE = frozenset({"host", "content-length", "transfer-encoding", "connection", "accept-encoding", "cookie"})


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    reason: str
    headers: CIMultiDictProxy[str]
    body: bytes
    seconds: float  # until the answer began

    @property
    def content_type(self) -> str:
        """Of several the last counts, with the charset of an earlier one of its kind, as in the Fetch Standard."""
        chosen = ""
        for given in self.headers.getall("Content-Type", ()):
            kind = given.partition(";")[0].strip().lower()
            adds_nothing = chosen.lower().startswith(kind) and "charset" not in given.lower()
            chosen = chosen if chosen and (adds_nothing or "/" not in kind or kind == "*/*") else given
        return chosen


class Wire:
    def __init__(self, user_agent: str, jar: Jar, gate: Gate) -> None:
        self._jar, self._gate = jar, gate
        self._unended: set[tuple[str | None, str]] = set()
        self._usual_headers = {"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING}
        self._session = aiohttp.ClientSession(
            connector=Connector(gate),
            request_class=ExactRequest,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            middlewares=(_without_silent_repeats,),
            max_line_size=limits.MAX_HEADER_BYTES,
            max_field_size=limits.MAX_HEADER_BYTES,
            max_headers=limits.MAX_HEADER_BYTES // 64,
        )

    async def close(self) -> None:
        await self._session.close()

    def headers_of(self, request: Request) -> CIMultiDict[str]:
        """All but the user's secrets and the cookies."""
        origin = origin_of(request.url)
        headers = CIMultiDict(self._usual_headers | (self._gate.languages.headers_for(origin) if origin else {}))
        given = (pair for pair in request.headers if not pair[0].startswith(":"))  # HTTP/2's, from a browser
        headers.update([pair for pair in given if pair[0].lower() not in _SET_HERE])
        if (referrer := origin_of(headers.get("Referer", ""))) and origin and referrer != origin:
            headers["Referer"] = f"{referrer}/"  # the rest may hold a token
            if (referrer.scheme, origin.scheme) == ("https", "http"):
                del headers["Referer"]
        return headers

    async def exchange(self, request: Request, read: BodyReader, silence: float, seconds: float) -> HttpReply:
        """Raises Fault for what may pass, and FetchFailed for what will not."""
        origin, url, headers = self._addressed(request)
        send = partial(
            self._session.request,
            request.method,
            url,
            data=request.body,
            headers=headers,
            skip_auto_headers=None if request.method == "GET" else ("Content-Type",),
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(seconds, connect=limits.CONNECT_SECONDS, sock_read=silence),
        )
        started = time.monotonic()
        with _explaining(request):
            async with await self._reach(origin, send) as response:
                waited, said = time.monotonic() - started, response.headers
                self._jar.receive(origin, url.raw_path, said.getall("Set-Cookie", ()), said.get("Date", ""))
                self._gate.languages.note(origin, response.status, said.get("Content-Type", ""))
                if response.status == 407:
                    raise FetchFailed("the proxy answers 407: give it a valid user name and password in --proxy")
                body = await self._body_of(response, read if 200 <= response.status < 300 else read_page)
                return HttpReply(response.status, response.reason or "", said, body, waited)

    async def open_socket(self, request: Request, protocols: Sequence[str]) -> aiohttp.ClientWebSocketResponse[bool]:
        origin, url, headers = self._addressed(request)
        connect = partial(
            self._session.ws_connect, url, headers=headers, protocols=protocols, max_msg_size=limits.MAX_BODY_BYTES
        )
        with _explaining(request):
            async with asyncio.timeout(limits.CONNECT_SECONDS):
                return await self._reach(origin, connect)

    def _addressed(self, request: Request) -> tuple[WebOrigin, URL, CIMultiDict[str]]:
        origin = origin_of(request.url)
        assert origin, "the gate admits only web addresses"
        url, headers = _exact(origin, target_of(request.url)), self.headers_of(request)
        cookies = headers.pop("Cookie", "") or self._jar.header_for(origin, url.raw_path.removesuffix("?"))
        headers.update(self._gate.access.headers_for(request.url))
        if cookies:
            headers["Cookie"] = _merged(cookies, headers.get("Cookie"))
        return origin, url, headers

    async def _body_of(self, response: aiohttp.ClientResponse, read: BodyReader) -> bytes:
        """A page that is unended once may have been cut by chance. Twice running, that is how its server ends it."""
        if response.status in STATUSES and "Location" in response.headers:
            return b""  # no browser reads it, so it may be in any state
        try:
            body = await read(response)
        except Unended as page:
            if (place := (response.url.host, response.url.path)) in self._unended:
                return page.body
            self._unended.add(place)
            raise
        if self._unended:
            self._unended.discard((response.url.host, response.url.path))
        return body

    async def _reach(self, origin: WebOrigin, send: Callable[..., Awaitable[T]]) -> T:
        """Nothing has been sent when a handshake fails, so any request may be tried again."""
        trust, proxy = self._gate.trust, self._gate.proxies.serving(origin)
        via = proxy.url if proxy and not proxy.is_socks else None
        if origin.scheme == "http" and not (via or "").startswith("https"):
            return await send(proxy=via)
        while True:
            context = trust.context_for(origin)
            try:
                return await send(proxy=via, ssl=context)
            except aiohttp.ClientConnectorCertificateError as error:
                if (
                    via and (error.host, error.port) != origin[1:]
                ):  # an issuer could only be fetched through this very proxy
                    why = _distrust(error.certificate_error)
                    raise FetchFailed(f"the certificate of the proxy is not trusted: {why}") from None
                if not await trust.complete(origin, context, error.certificate_error, self._fetch_issuer):
                    raise

    async def _fetch_issuer(self, url: str) -> bytes:
        """Empty where it cannot be had. Like a page's script, it may come from any public site."""
        chain = Chain(Request(url, headers=(("Accept", "*/*"),)))
        read = partial(read_up_to, size=limits.MAX_CERTIFICATE_BYTES)
        with suppress(FetchFailed, Fault):
            while chain.current.url.startswith("http://"):  # over TLS, one issuer could wait for another
                await self._gate.admit_asset(chain.current.url)
                answer = await self.exchange(chain.current, read, limits.CONNECT_SECONDS, limits.CONNECT_SECONDS)
                if answer.status not in STATUSES:
                    return answer.body
                chain.follow(answer.status, answer.headers.get("Location", ""))
        return b""


@contextmanager
def _explaining(request: Request) -> Iterator[None]:
    try:
        yield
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
    """Past the gate, aiohttp would send a GET again after these errors, and follow the redirect of a WebSocket."""
    try:
        response = await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise aiohttp.ClientConnectionError from None
    if "Sec-WebSocket-Key" in request.headers and response.status != 101:
        response.close()
        raise FetchFailed(f"{request.url} answers {response.status} when asked for a WebSocket")
    return response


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
            may_lack_tls = who == origin and error.port == 443 and isinstance(error.os_error, ConnectionError)
            hint = "; if the site has no https, begin its address with http://" * may_lack_tls
            return Fault("unreachable", f"{who} is unreachable: {why_unreachable(error.os_error)}{hint}")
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


def _distrust(error: Exception) -> str:
    if getattr(error, "verify_code", None) in UNKNOWN_ISSUER:
        return (
            "its issuer is unknown. If the site omits an intermediate certificate that could not be fetched, "
            "or has a private authority, give that certificate with --ca-bundle FILE"
        )
    return f"{getattr(error, 'verify_message', error)}; a certificate that you trust can be given with --ca-bundle FILE"
