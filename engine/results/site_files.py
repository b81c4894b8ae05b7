"""Short names for the sites of a store, by which the user chooses one and each gets a file of an export."""

import re
from collections.abc import Iterable

from ..base.errors import UsageError
from ..base.urls import check_start_url, host_in


def site_names(sites: Iterable[str]) -> dict[str, str]:
    """By address. Given in the store's order, a site keeps its name when others are added."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for url in sites:
        name = host = re.sub(r"[^0-9a-z.-]+", "-", host_in(url)).strip(".-")[:100] or "site"
        number = 1
        while name in taken:
            name = f"{host}_{(number := number + 1)}"
        taken.add(name)
        names[url] = name
    return names


def chosen_site(sites: list[str], given: str) -> str:
    """By its address, or by its host where no other site shares that."""
    names = site_names(sites)
    found = [url for url in sites if given in (url, host_in(url))] or [url for url in sites if given == names[url]]
    found = found or [url for url in sites if url == check_start_url(given)]
    if len(found) != 1:
        listed = ", ".join((found or sites)[:5]) or "none"
        raise UsageError(f"{given!r} is not one site of the store; give its address. Among them: {listed}")
    return found[0]
