"""Following redirects as a browser does. It only decides: the client sends each hop."""

import re
from collections.abc import Mapping

from ...forms.html.addresses import absolute, escaped
from ...forms.model import Headers, Request
from ..base import limits
from ..base.errors import FetchFailed
from ..base.urls import normalised, origin_of
from .retries import Fault

STATUSES = frozenset({301, 302, 303, 307, 308})
_REFRESH = re.compile(r"""0\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_BODY_HEADERS = frozenset({"content-type", "content-length", "content-encoding", "content-language", "origin"})
_CROSS_ORIGIN_HEADERS = frozenset({"accept", "accept-language", "content-type", "origin", "x-requested-with"})


def location_in(status: int, headers: Mapping[str, str]) -> tuple[int, str] | None:
    """Where a reply sends a browser at once, and as by which status."""
    if status in STATUSES and "Location" in headers:
        return status, headers["Location"]
    refresh = _REFRESH.match(headers.get("Refresh", ""))
    return (303, refresh[1]) if refresh else None


class Chain:
    """A request and the hops that it has led to. A retry goes on from the last hop, so no form is sent twice."""

    def __init__(self, request: Request) -> None:
        self.hops = [request]

    @property
    def current(self) -> Request:
        return self.hops[-1]

    def restart(self) -> None:
        del self.hops[1:]

    def follow(self, status: int, location: str) -> None:
        following = redirected(self.current, status, location)
        # A second visit is usual: a site sets a cookie and sends us back to see whether we kept it.
        visits = sum((hop.method, hop.url) == (following.method, following.url) for hop in self.hops)
        if visits >= 2 or len(self.hops) > limits.MAX_REDIRECTS:
            self.restart()
            raise Fault("loop", f"{self.current} redirects without end")
        self.hops.append(following)


def redirected(request: Request, status: int, location: str) -> Request:
    url = absolute(request.url, re.sub(r"[^\x00-\x7f]+", lambda found: escaped(found[0]), location))
    if url is None:
        raise FetchFailed(f"{request} redirects to a malformed address")
    if "#" not in location:
        url += "".join(request.url.partition("#")[1:])
    origin = origin_of(url)
    if origin:
        url = normalised(origin, url)
    headers = request.headers if origin == origin_of(request.url) else _for_another_origin(request.headers)
    if status == 303 or (status in (301, 302) and request.method == "POST"):
        return Request(url, headers=tuple(pair for pair in headers if pair[0].lower() not in _BODY_HEADERS))
    return Request(url, request.method, request.body, headers)


def _for_another_origin(headers: Headers) -> Headers:
    """Any other header may hold a token, and so may the path of the referring page."""
    referrers = (origin_of(value) for name, value in headers if name.lower() == "referer")
    kept = (pair for pair in headers if pair[0].lower() in _CROSS_ORIGIN_HEADERS)
    return (*kept, *(("Referer", f"{origin}/") for origin in referrers if origin))
