"""One name for each page, however a link spells its address."""

import re
import string
from functools import lru_cache

from ..base.urls import origin_of, target_of

_NOISE = re.compile(
    r"(utm_\w+|gclid|fbclid|msclkid|spm|phpsessid|jsessionid|aspsessionid\w*|session_?id|cfid|cftoken)="
)
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")


@lru_cache(maxsize=20_000)
def canonical(url: str) -> str | None:
    """None for anything but a web address. A script-driven site may keep its route in the fragment, so that stays."""
    if not (origin := origin_of(url)):
        return None
    path, _, query = re.sub(r"%[0-9a-fA-F]{2}", _plain, target_of(url)).partition("?")
    path = re.sub(r"(?i);jsessionid=[^/]*", "", path)
    pairs = (pair for pair in query.split("&") if pair and not _NOISE.match(pair.lower()))
    query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    route = url.partition("#")[2]
    return f"{origin}{path or '/'}{'?' * bool(query)}{query}{f'#{route}' if route.startswith(('/', '!')) else ''}"


def host_of(url: str) -> str:
    """Of a canonical address, with its port."""
    return url.split("/", 3)[2]


def _plain(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()
