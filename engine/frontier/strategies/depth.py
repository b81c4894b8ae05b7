"""Depth-first: a stack, which the limit on depth keeps from sinking for ever."""

from ....forms.linking.visits import Visit
from .base import BuiltIn


class Depth(BuiltIn):
    _height = 0

    def rank(self, visit: Visit) -> dict[str, float]:
        self._height += len(visit.links)
        return {link.url: self._height - position for position, link in enumerate(visit.links)}
