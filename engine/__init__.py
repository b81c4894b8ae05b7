"""Everything that touches the world. The names in `__all__` are the public interface; all else is internal."""

from typing import TYPE_CHECKING

from .base.errors import FormdiverError, UsageError

if TYPE_CHECKING:
    from .api import (
        Crawl,
        Progress,
        acrawl,
        adiscover,
        alookup,
        arefresh,
        astream,
        crawl,
        discover,
        lookup,
        open_crawl,
        refresh,
        stream,
    )

__all__ = [
    "Crawl",
    "FormdiverError",
    "Progress",
    "UsageError",
    "acrawl",
    "adiscover",
    "alookup",
    "arefresh",
    "astream",
    "crawl",
    "discover",
    "lookup",
    "open_crawl",
    "refresh",
    "stream",
]


def __getattr__(name: str) -> object:
    """The interface is loaded on first use, so that `formdiver --help` need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)
