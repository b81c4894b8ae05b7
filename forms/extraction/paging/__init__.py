"""How a result page leads on: its next page, and the page sizes and orders that it offers."""

from .next_page import NextPage, find_next
from .offers import find_offers

__all__ = ["NextPage", "find_next", "find_offers"]
