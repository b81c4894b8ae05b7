"""Which proxy serves an address: the user's, or else the environment's as curl reads it, or else the system's."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_network
from typing import Self
from urllib.parse import urlsplit

from ..base.errors import UsageError
from ..base.urls import DEFAULT_PORTS, WebOrigin, is_localhost, literal_address, origin_of

_SOCKS_PORT = 1080
_SCHEMES = frozenset({"http", "https", "socks", "socks4", "socks4a", "socks5", "socks5h"})


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)  # it may hold a password
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, source: str) -> Self:
        scheme, _, rest = text.strip().rpartition("://")
        scheme, origin = scheme.lower() or "http", origin_of(f"http://{rest}")
        with suppress(ValueError):
            if scheme in _SCHEMES and origin and not urlsplit(f"//{rest}").path.strip("/"):
                port = urlsplit(f"//{rest}").port or DEFAULT_PORTS.get(scheme, _SOCKS_PORT)
                return cls(f"{scheme}://{rest}", origin.host, port)
        raise UsageError(
            f"{source} should look like SCHEME://[USER:PASSWORD@]HOST:PORT, "
            "with http, https, socks5h, socks5, socks4a or socks4"
        )

    @property
    def is_socks(self) -> bool:
        return self.url.startswith("socks")


class Proxies:
    def __init__(self, users: Proxy | None) -> None:
        self._users = users
        self._chosen: dict[WebOrigin, Proxy | None] = {}
        self.places: set[tuple[str, int]] = set()  # of those that have been chosen

    def serving(self, origin: WebOrigin) -> Proxy | None:
        if origin not in self._chosen:
            self._chosen[origin] = proxy = self._users or self._of_the_system(origin)
            self.places |= {(proxy.host, proxy.port)} if proxy else set()
        return self._chosen[origin]

    def _of_the_system(self, origin: WebOrigin) -> Proxy | None:
        key = next((key for key in (origin.scheme, "all") if self._settings.get(key)), None)
        if key is None or is_localhost(origin.host) or self._is_exempt(origin.host):
            return None
        return Proxy.parse(self._settings[key], f"{key.upper()}_PROXY")

    def _is_exempt(self, host: str) -> bool:
        from urllib.request import proxy_bypass

        if "no" not in self._settings:
            return bool(proxy_bypass(host))  # the list in the settings of Windows or macOS
        return any(_covers(entry, host) for entry in re.findall(r"[^\s,]+", self._settings["no"].lower()))

    @cached_property
    def _settings(self) -> dict[str, str]:
        from urllib.request import getproxies

        return getproxies()


def _covers(entry: str, host: str) -> bool:
    """An entry of NO_PROXY: a domain with all below it, an address, or a range. Names are not resolved for it."""
    if entry == "*":
        return True
    if address := literal_address(host):
        try:
            return address in ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        except ValueError:
            return False
    return f".{host.rstrip('.')}".endswith(f".{entry.strip('.')}")
