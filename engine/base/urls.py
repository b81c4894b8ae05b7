"""Web addresses: what a user typed, and the origin that an address belongs to."""

import re
import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from .errors import UsageError

DEFAULT_PORTS = {"http": 80, "https": 443}
_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))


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
    try:
        return _origin(*urlsplit(url)[:2])
    except ValueError:
        return None


def host_in(url: str) -> str:
    """What has one pace and one worker: the name, with the port unless that is the scheme's own."""
    return origin.authority if (origin := origin_of(url)) else ""


@lru_cache(maxsize=1024)
def _origin(scheme: str, authority: str) -> WebOrigin | None:
    parts = urlsplit(f"//{authority}")
    # Browsers end the host at a backslash and urlsplit does not, so the two would disagree about where it leads.
    if scheme not in DEFAULT_PORTS or not parts.hostname or "\\" in authority:
        return None
    host = _ascii_host(parts.hostname)
    is_valid = isinstance(literal_address(host), IPv6Address) or re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host)
    return WebOrigin(scheme, host, parts.port or DEFAULT_PORTS[scheme]) if is_valid else None


def _ascii_host(host: str) -> str:
    if host.isascii():
        return host
    from yarl import URL

    return URL.build(host=host).raw_host or ""


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells, also in old forms such as 0x7f.1; None for a name."""
    try:
        return ip_address(host if ":" in host else socket.inet_aton(host.removesuffix(".")))
    except (ValueError, OSError):
        return None


def is_localhost(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host.removesuffix(".").rpartition(".")[2] == "localhost"


def target_of(url: str) -> str:
    """The path and query as a request line holds them. Only what cannot stand there is percent-encoded."""
    target = _escaped(re.sub(r"^[^/]*//[^/?#]*", "", url, count=1).partition("#")[0])
    return target if target.startswith("/") else f"/{target}"


def normalised(origin: WebOrigin, url: str) -> str:
    """The address in ASCII, with no user name or password."""
    _, mark, fragment = url.partition("#")
    return f"{origin}{target_of(url)}{mark}{_escaped(fragment)}"


def _escaped(text: str) -> str:
    """Bytes that were not UTF-8 stay the bytes that they were."""
    try:
        return quote(text, safe=_PRINTABLE, errors="surrogateescape")
    except UnicodeEncodeError:  # half a character, from a script or JSON
        return quote(text, safe=_PRINTABLE, errors="surrogatepass")


def check_start_url(text: str) -> str:
    """The address that the user meant, ready to be sent."""
    typed = text.strip().strip("<>\"'")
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
    return normalised(origin, url)


def _expects_tls(host: str, port: int | None) -> bool:
    """Machines on a local network, and odd ports, seldom have a certificate."""
    is_public_name = "." in host and not literal_address(host) and not is_localhost(host)
    return port == 443 or (port is None and is_public_name)
