"""The access that the user has to a site. Nothing here shows a secret in a repr or a message."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...forms.model import Headers
from ..base.errors import UsageError
from ..base.urls import WebOrigin, origin_of
from .cookie_files import Cookie, read_cookies, read_storage_state
from .proxies import Proxy

_FRAMING_HEADERS = frozenset({"content-length", "transfer-encoding", "connection", "accept-encoding"})


@dataclass(frozen=True)
class Access:
    cookies: tuple[Cookie, ...] = field(default=(), repr=False)
    storage: tuple[dict[str, Any], ...] = field(default=(), repr=False)  # the "origins" of a storage state
    headers: Headers = field(default=(), repr=False)  # with Authorization, where the user gave a password
    proxy: Proxy | None = None
    ca_bundle: Path | None = None
    origins: frozenset[WebOrigin] = frozenset()  # the only ones that are sent the headers

    def bound_to(self, starts: Sequence[str]) -> Access:
        """A site that moves us from http to https on the same host is still the one that the user meant."""
        typed = {origin for origin in map(origin_of, starts) if origin}
        upgraded = {WebOrigin("https", origin.host, 443) for origin in typed if origin == ("http", origin.host, 80)}
        return replace(self, origins=frozenset(typed | upgraded))

    def headers_for(self, url: str) -> dict[str, str]:
        return dict(self.headers) if self.headers and origin_of(url) in self.origins else {}

    @property
    def storage_state(self) -> dict[str, Any]:
        return {"cookies": list(self.cookies), "origins": list(self.storage)}


def load_access(
    cookies: Path | None = None,
    storage_state: Path | None = None,
    headers: Sequence[str] = (),
    auth: str | None = None,
    proxy: str | None = None,
    ca_bundle: Path | None = None,
) -> Access:
    state = read_storage_state(storage_state) if storage_state else {"cookies": [], "origins": []}
    sent = [_header(text, number) for number, text in enumerate(headers, 1)]
    if auth is not None:
        if any(name.lower() == "authorization" for name, _ in sent):
            raise UsageError("give either --auth or an Authorization header, not both")
        sent.append(("Authorization", _basic(auth)))
    if ca_bundle:
        _check_bundle(ca_bundle)
    return Access(
        cookies=(*state["cookies"], *(read_cookies(cookies) if cookies else ())),
        storage=tuple(state["origins"]),
        headers=tuple(sent),
        proxy=Proxy.parse(proxy, "--proxy") if proxy else None,
        ca_bundle=ca_bundle,
    )


def _check_bundle(path: Path) -> None:
    import ssl

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError as error:
        cause = "it holds no certificate in PEM format" if hasattr(error, "library") else error.strerror
        raise UsageError(f"cannot read {path}: {cause}") from None


def _header(text: str, number: int) -> tuple[str, str]:
    match = re.fullmatch(r"([\w!#$%&'*+.^`|~-]+) *:[ \t]*([^\x00-\x1f\x7f\ud800-\udfff]*)", text.strip(), re.ASCII)
    if not match:
        raise UsageError(f"--header number {number} should look like 'Name: value', on one line")
    if match[1].lower() in _FRAMING_HEADERS:
        raise UsageError(f"--header cannot set {match[1]}, which depends on how each request is sent")
    return match[1], match[2]


def _basic(auth: str) -> str:
    if ":" not in auth:
        raise UsageError("--auth should look like USER:PASSWORD")
    return "Basic " + b64encode(auth.encode(errors="surrogateescape")).decode()
