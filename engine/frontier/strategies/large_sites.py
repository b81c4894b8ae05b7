"""Larger sites first (Castillo): the host with the most known addresses goes next, breadth-first within it."""

from collections import defaultdict
from collections.abc import Sequence

from ....forms.linking.visits import PastCrawl, Visit
from ..canonical import host_of
from .base import BuiltIn

GROWTH = 1.1  # a host's whole queue is ranked again only when it has grown by this much


class LargeSites(BuiltIn):
    def prepare(self, pasts: Sequence[PastCrawl]) -> None:
        self._known: defaultdict[str, set[str]] = defaultdict(set)
        self._sizes: dict[str, int] = {}  # as last ranked

    def rank(self, visit: Visit) -> dict[str, float]:
        hosts = {link.url: host_of(link.url) for link in visit.links}
        for url, host in hosts.items():
            self._known[host].add(url)
        for host in set(hosts.values()):
            if len(self._known[host]) >= GROWTH * self._sizes.get(host, 0):
                self._sizes[host] = len(self._known[host])
                hosts |= dict.fromkeys(self._known[host], host)
        return {url: self._sizes[host] for url, host in hosts.items()}
