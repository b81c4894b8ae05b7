"""A store as HTML: one self-contained page on what was found, how, and how complete it is, or a notebook's glimpse."""

from .notebook import notebook_view
from .writing import write_report

__all__ = ["notebook_view", "write_report"]
