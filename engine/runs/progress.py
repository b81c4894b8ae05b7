"""What a running crawl tells whoever is watching."""

import logging
from dataclasses import dataclass

from ..base.terminal import plain

log = logging.getLogger("formdiver")


@dataclass(frozen=True, slots=True)
class Progress:
    records: int  # of a lone site, earlier runs included; of several, those that this run has found
    requests: int  # in this run
    doing: str  # the latest query, or the record whose page was read
    coverage: float | None = None
    basis: str = "unknown"
    details_left: int | None = None  # once the records' own pages are being read
    pages: tuple[int, int] | None = None  # while a discovery follows links: those read, and the relevant ones
    to_do: int | None = None  # with several sites: those, or the hosts with links, that have not ended


class Watcher:
    """Shows nothing but the notices, through `logging`."""

    def update(self, progress: Progress) -> None:
        """Called after every page."""

    def notify(self, notice: str) -> None:
        log.warning(plain(notice))
