"""What kind of request the browser is making, and whether it may."""

import re
from base64 import b64decode
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any
from urllib.parse import urlsplit

from ....forms.model import Page, Request
from ..wire import HttpReply

_READING_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_MUTATION = re.compile(rb'"query"\s*:\s*"(?:\s|\\n)*mutation\b')
_JSONP = re.compile(r"[?&](\w*callback|jsonp|cb)=", re.IGNORECASE)
_CODE = (".js", ".mjs", ".css", ".wasm")


class Kind(Enum):
    DOCUMENT = auto()
    DATA = auto()
    ASSET = auto()
    SKIPPED = auto()  # pictures, fonts, media, beacons, prefetches and event streams, and whatever would write


@dataclass(frozen=True, slots=True)
class Exchange:
    """A document or a piece of data that the page asked for, with its redirects followed."""

    request: Request
    kind: Kind
    is_main: bool  # it would replace the whole page
    reply: Page | None = None
    error: Exception | None = None

    @property
    def endpoint(self) -> str:
        return re.sub(r"\d+", "0", self.request.url.partition("?")[0])


def request_of(event: dict[str, Any]) -> Request:
    sent = event["request"]
    body = b"".join(b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", ()))
    # Client hints would name the browser, and a condition could bring a 304 for a body that we do not have.
    headers = tuple(pair for pair in sent["headers"].items() if not pair[0].lower().startswith(("sec-ch-", "if-")))
    return Request(sent["url"], sent["method"], body if body or sent["method"] == "POST" else None, headers)


def kind_of(resource_type: str, request: Request) -> Kind:
    if request.method not in _READING_METHODS or is_mutation(request.body or b"") or _is_prefetch(request):
        return Kind.SKIPPED
    if resource_type == "Document":
        return Kind.DOCUMENT
    accepted = dict(request.headers).get("Accept", "")
    if resource_type in ("XHR", "Fetch", "Preflight"):
        return Kind.SKIPPED if is_event_stream(request) else Kind.DATA
    if resource_type == "Script" and _JSONP.search(request.url):
        return Kind.DATA
    is_code = resource_type == "Other" and (urlsplit(request.url).path.endswith(_CODE) or accepted == "*/*")
    is_needed = resource_type in ("Script", "Stylesheet") or is_code
    return Kind.ASSET if is_needed and request.method == "GET" else Kind.SKIPPED


def _is_prefetch(request: Request) -> bool:
    """A router loads the page behind each link in view, and says so in a header."""
    headers = ((name.lower(), value) for name, value in request.headers)
    return any("prefetch" in name or (name.endswith("purpose") and "prefetch" in value) for name, value in headers)


def is_mutation(sent: bytes) -> bool:
    return bool(_MUTATION.search(sent))


def is_event_stream(request: Request) -> bool:
    return ("Accept", "text/event-stream") in request.headers


def is_static_file(request: Request, reply: HttpReply) -> bool:
    """Data that a browser would keep too, such as a search index."""
    is_volatile = re.search(r"no-cache|no-store|private|max-age=0", reply.headers.get("Cache-Control", ""))
    return "?" not in request.url and "Last-Modified" in reply.headers and not is_volatile


def without_cookies(reply: HttpReply) -> HttpReply:
    """For an answer that is to be given again."""
    headers = reply.headers.copy()
    headers.popall("Set-Cookie", None)
    return replace(reply, headers=type(reply.headers)(headers))


def without_stamps(url: str) -> str:
    """Polls differ only in a time or a random number."""
    return re.sub(r"\d{6,}", "", url)
