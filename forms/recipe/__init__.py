"""What the user says about a site, in place of what would be learned, and how pages are read by it."""

from .inputs import find_input
from .recipe import Recipe
from .settings import Mismatch

__all__ = ["Mismatch", "Recipe", "find_input"]
