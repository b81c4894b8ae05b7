"""Which process a host belongs to, by consistent hashing: one that joins or leaves moves only its own share."""

from collections.abc import Callable, Iterable

from uhashring import HashRing

POINTS = 400  # of each member on the ring; shares then differ by about a twentieth


class Ring:
    def __init__(self, members: Iterable[str]) -> None:
        self.members = frozenset(members)
        self._ring = HashRing({name: {"vnodes": POINTS} for name in sorted(self.members)})

    def owner(self, host: str) -> str | None:
        return str(self._ring.get_node(host)) if self.members else None

    def first(self, host: str, has_room: Callable[[str], bool]) -> str | None:
        """The owner, or else the next member along the ring that has room."""
        onwards = (node["nodename"] for node in self._ring.range(host, size=len(self.members)))
        return next(filter(has_room, onwards), None) if self.members else None
