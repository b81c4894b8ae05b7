"""Breadth-first: a queue."""

from ....forms.linking.visits import Visit
from .base import BuiltIn


class Breadth(BuiltIn):
    def rank(self, visit: Visit) -> dict[str, float]:
        """Equals go in the order in which they were met."""
        return {link.url: 0.0 for link in visit.links}
