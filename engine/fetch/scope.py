"""Which addresses a crawl may ask for. It only decides: names are resolved by the caller."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import parse_qsl, unquote, urlsplit

from ...forms.html.sites import site_of
from ..base import limits
from ..base.errors import FetchFailed
from ..base.urls import WebOrigin, is_localhost, literal_address, origin_of

_LOGOUT_WORDS = r"log[-_]?(?:out|off)|login[-_]?out|sign[-_]?out|end[-_]?session|tuichu|abmelden|deconnexion"
_LOGOUT_HINT = re.compile(_LOGOUT_WORDS, re.I)
_LOGOUT = rf"(?:.*[:!./])?(?:(?:user|do|sso|cas|member|account|admin)[-_]?)?(?:{_LOGOUT_WORDS})(?:\.\w+)?"
_ACTION_NAMES = frozenset("a ac act action cmd command do event go m method mod mode op page r route task view".split())
_NAT64 = IPv6Network("64:ff9b::/96")
# Proxies that take over DNS, as is common in China, answer every name from this range and map it back.
_STAND_INS = IPv4Network("198.18.0.0/15")


class OutOfScope(FetchFailed):
    """Our own rules forbid the request."""


class Scope:
    def __init__(self, starts: Sequence[str]) -> None:
        self._starts = frozenset(starts)
        self._hosts = frozenset(origin.host for origin in map(origin_of, starts) if origin)
        # Whether each typed name led to a private address at first. That stands, so a public name cannot turn private.
        self._began_private: dict[str, bool] = {}

    def check(self, url: str, *, asset: bool = False) -> WebOrigin:
        """An asset may come from any public site."""
        if len(url) > limits.MAX_URL_LENGTH:
            raise OutOfScope(f"the address {url[:80]}... is longer than {limits.MAX_URL_LENGTH:,} characters")
        origin = origin_of(url)
        if origin is None:
            raise OutOfScope(f"{url[:80]!r} is not an http or https address")
        if origin.host not in self._hosts:
            self._check_other_host(origin, asset)
        is_code = asset and url.partition("?")[0].endswith((".js", ".mjs", ".css"))
        if is_logout(url) and url not in self._starts and not is_code:
            raise OutOfScope(f"{url} would log out, so it is not followed")
        return origin

    def check_addresses(self, host: str, addresses: Iterable[str]) -> None:
        """Judges what a name resolved to. Only a site that the user typed may lie in a private network."""
        private = [
            address for address in map(ip_address, addresses) if is_private(address) and address not in _STAND_INS
        ]
        if host in self._hosts:
            allowed = self._began_private.setdefault(host, bool(private))
        else:
            allowed = self._is_in_private_site(host) and not any(address.is_link_local for address in private)
        if private and not allowed:
            raise OutOfScope(f"{host} leads to the private address {private[0]}, which was not given")

    def _check_other_host(self, origin: WebOrigin, asset: bool) -> None:
        address = literal_address(origin.host)
        if is_localhost(origin.host) or (address and is_private(address)):
            raise OutOfScope(f"{origin} is a private address that was not given")
        if not asset and site_of(origin.host) not in self._sites:
            raise OutOfScope(f"{origin} is outside the sites given; add an address there to allow it")

    @cached_property
    def _sites(self) -> frozenset[str]:
        return frozenset(map(site_of, self._hosts))

    def _is_in_private_site(self, host: str) -> bool:
        return any(private and site_of(typed) == site_of(host) for typed, private in self._began_private.items())


def usable(addresses: list[str]) -> list[str]:
    """Beside a proxy's stand-in may come one for IPv6, which nothing tells from a private address."""
    return [address for address in addresses if ip_address(address) in _STAND_INS] or addresses


def is_private(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if embedded := address.ipv4_mapped or address.sixtofour or translated:
            return is_private(embedded)
        if address.is_site_local or address.is_reserved:
            return True
    return not address.is_global or address.is_multicast


def is_logout(url: str) -> bool:
    """The word must be the address's action: a search for "logout" is not one."""
    if not _LOGOUT_HINT.search(url):
        return False
    parts = urlsplit(url)
    actions = [segment.partition(";")[0] for segment in unquote(parts.path).split("/")]
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        actions.append(name)
        if name.lower().strip("@_") in _ACTION_NAMES or re.fullmatch(r"\w+:\w+", value):
            actions.append(value)
    return any(re.fullmatch(_LOGOUT, action, re.I) for action in actions)
