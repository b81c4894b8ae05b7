"""Which hosts belong to one site."""

import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit


@lru_cache(maxsize=1024)
def site_of(host: str) -> str:
    """The registrable domain. An IP address or a single label stands for itself."""
    if "." not in host or re.search(r":|\.(\d+|0x[\da-f]*)\.?$", host):
        return host
    return _public_suffixes().privatesuffix(host) or host


def is_same_site(url: str, other: str) -> bool:
    first, second = (urlsplit(one).hostname or "" for one in (url, other))
    return first == second or site_of(first) == site_of(second)


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
