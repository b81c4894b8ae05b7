"""Web addresses: what a user typed, and the origin that an address belongs to."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from ada_url import URL

from ...forms.html.addresses import absolute, escaped
from .errors import UsageError

DEFAULT_PORTS = {"http": 80, "https": 443}
_START = re.compile(r"https?://[^/\\?#]*", re.IGNORECASE)


class WebOrigin(NamedTuple):
    scheme: str
    host: str  # in lower case, without brackets
    port: int

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}"


def origin_of(url: str) -> WebOrigin | None:
    """None for anything but a well-formed http or https address."""
    start = _START.match(url)
    return _origin(start[0]) if start else None


def host_in(url: str) -> str:
    """What has one pace and one worker: the name, with the port unless that is the scheme's own."""
    return origin.authority if (origin := origin_of(url)) else ""


@lru_cache(maxsize=1024)
def _origin(start: str) -> WebOrigin | None:
    try:
        parts = URL(start)
    except ValueError:
        return None
    scheme, host = parts.protocol[:-1], parts.hostname
    can_be_looked_up = host.startswith("[") or re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host)
    return WebOrigin(scheme, host.strip("[]"), int(parts.port or DEFAULT_PORTS[scheme])) if can_be_looked_up else None


@lru_cache(maxsize=1024)
def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that an origin's host spells; None for a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_localhost(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host.removesuffix(".").rpartition(".")[2] == "localhost"


def target_of(url: str) -> str:
    """The path and query as a browser's request line holds them."""
    return (absolute("", f"http://-{escaped(_after_origin(url))}") or "http://-/")[8:].partition("#")[0]


def _after_origin(url: str) -> str:
    rest = url[start.end() if (start := _START.match(url)) else 0 :]
    return rest if rest.startswith("/") else "/" + rest.removeprefix("\\")


def normalised(origin: WebOrigin, url: str) -> str:
    """The address in ASCII, with no user name or password."""
    _, mark, fragment = url.partition("#")
    return f"{origin}{target_of(url)}{mark}{escaped(fragment)}"


def check_start_url(text: str) -> str:
    """The address that the user meant, ready to be sent."""
    typed = text.strip()
    typed = typed.strip("<>\"'") if typed.startswith(tuple("<\"'")) else typed  # a query may end in a quoted phrase
    has_scheme = re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:/", typed)
    url = typed if has_scheme else f"http://{typed.removeprefix('//')}"
    if re.match(r"[^/]*//[^/?#]*@", url):
        raise UsageError("leave the user name and password out of the address, and give them with --auth USER:PASSWORD")
    origin = origin_of(url)
    if origin is None:
        shown = re.sub(r"//.*@", "//", typed, flags=re.S)
        raise UsageError(f"{shown[:200]!r} is not a web address: it should look like https://example.org/search")
    if not has_scheme and _expects_tls(origin.host, urlsplit(url).port):
        origin = WebOrigin("https", origin.host, 443)
    # Stores and captures know a site by this address, so it is respelt only when it is sent.
    return f"{origin}{escaped(_after_origin(url))}"


def _expects_tls(host: str, port: int | None) -> bool:
    """Machines on a local network, and odd ports, seldom have a certificate."""
    is_public_name = "." in host and not literal_address(host) and not is_localhost(host)
    return port == 443 or (port is None and is_public_name)
