"""The facts of a crawl, in SQLite or PostgreSQL. Table rows stay inside this package."""

from .search import SearchStore
from .store import Store

__all__ = ["SearchStore", "Store"]
