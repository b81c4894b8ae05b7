"""Opens a connection through a SOCKS proxy. As in curl, only socks5h and socks4a leave names to the proxy."""

import socket
from urllib.parse import unquote, urlsplit

from ..base.errors import FetchFailed
from ..base.urls import WebOrigin, literal_address
from .gate import Lookup
from .proxies import Proxy
from .retries import Fault, why_unreachable


async def tunnel(proxy: Proxy, origin: WebOrigin, resolve: Lookup) -> socket.socket:
    from python_socks import ProxyError, ProxyType
    from python_socks.async_.asyncio import Proxy as Socks

    parts = urlsplit(proxy.url)
    version = ProxyType.SOCKS5 if "5" in parts.scheme else ProxyType.SOCKS4
    leaves_names = parts.scheme in ("socks5h", "socks4a")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    host = origin.host if leaves_names or literal_address(origin.host) else await _address_of(origin, resolve)
    try:
        socks = Socks(version, proxy.host, proxy.port, user, password, leaves_names)
        return await socks.connect(host, origin.port)
    except OSError as error:
        raise Fault("unreachable", f"the proxy is unreachable: {why_unreachable(error.__cause__ or error)}") from None
    except ProxyError as error:
        if "authentication" in str(error).lower():
            raise FetchFailed("the proxy wants a valid user name and password: give them in --proxy") from None
        raise Fault("proxy", f"the proxy cannot reach {origin}: {str(error).lower()}") from None


async def _address_of(origin: WebOrigin, resolve: Lookup) -> str:
    """One of IPv4 if there is any, since SOCKS4 takes no other."""
    try:
        return min(await resolve(origin.host), key=lambda address: ":" in address)
    except OSError:
        message = f"{origin} is unreachable: its name was not found; with socks5h:// the proxy looks it up"
        raise Fault("unreachable", message) from None
