"""One self-contained HTML page about a store: what was found, how, and how complete it is."""

from .writing import write_report

__all__ = ["write_report"]
