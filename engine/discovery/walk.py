"""The URL list as the controller's source: whatever it puts first is fetched next."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...forms.model import Page, Request
from ..base.errors import Blocked, Challenged, FetchFailed, FormdiverError
from ..controller import Answer, Source
from ..fetch.client import Client
from ..fetch.robots import Disallowed
from ..frontier.canonical import host_of
from ..frontier.url_list import Waiting
from ..runs.run import Run
from .harvest import WALL, LinkHarvest, status_of

HOSTS_IN_A_WINDOW = 8
WALLS_IN_A_ROW = 10  # more than a few pages for members


class Hop(NamedTuple):
    waiting: Waiting
    is_trap: bool  # it is noted, and never fetched


class Walk(Source[Hop]):
    def __init__(
        self,
        run: Run,
        harvest: LinkHarvest,
        client: Client,
        hosts: Callable[[str], bool],
        should_pause: Callable[[], bool],
    ) -> None:
        """Through the queues of those `hosts` that do not block us."""
        self._run, self._harvest, self._client, self._urls = run, harvest, client, harvest.explorer.urls
        self._hosts, self._should_pause = hosts, should_pause
        # Serving a lesser host while the best one is busy saves time, but it spends requests.
        self._keeps_order = bool(run.budget.max_pages or run.budget.max_requests)
        self._walls: Counter[str] = Counter()
        self.blocks: dict[str, Blocked] = {}  # by host
        self.bad_starts: dict[str, Blocked | FormdiverError] = {}

    def next(self, under_way: Sequence[Hop]) -> Hop | None:
        job, budget = self._run.job, self._run.budget
        concurrency, hosts = job.politeness.concurrency, min(HOSTS_IN_A_WINDOW, job.cluster.hosts_at_once)
        busy = Counter(host_of(hop.waiting.url) for hop in under_way)
        best = budget.has_pages and not self._should_pause() and self._urls.peek(self._is_open)
        if not best or len(busy) >= hosts or (self._keeps_order and busy[host_of(best.url)] >= concurrency):
            return None
        if not (waiting := self._urls.pop(lambda host: self._is_open(host) and busy[host] < concurrency)):
            return None
        is_trap = bool(waiting.depth and self._harvest.explorer.traps.holds(waiting.url))
        return Hop(waiting, is_trap) if is_trap or budget.take_page() else None

    def _is_open(self, host: str) -> bool:
        return self._hosts(host) and host not in self.blocks

    async def fetch(self, hop: Hop) -> Page | None:
        return None if hop.is_trap else await self._client.send(Request(hop.waiting.spelling))

    def survives(self, error: Exception) -> bool:
        """One host's block holds up no other."""
        return isinstance(error, FetchFailed | Blocked)

    def log_entry(self, hop: Hop, answer: Answer) -> tuple[str, dict[str, Any]] | None:
        facts = {"url": hop.waiting.spelling, "depth": hop.waiting.depth, "fate": status_of(answer)}
        return None if answer.block else ("visit", facts)

    async def take(self, hop: Hop, answer: Answer) -> None:
        waiting, host = hop.waiting, host_of(hop.waiting.url)
        if block := answer.block:
            self.blocks.setdefault(host, block)
            return
        cause = self._harvest.take(waiting, answer)
        self._run.budget.save()
        if not hop.is_trap:
            self._walls[host] = self._walls[host] + 1 if cause == WALL else 0
        if self._walls[host] >= WALLS_IN_A_ROW:
            self.blocks.setdefault(host, Challenged(waiting.url))
        if cause and self._harvest.is_typed(waiting):
            is_refused = answer.page.status in (401, 403) if answer.page else isinstance(answer.error, Disallowed)
            trouble = (
                Blocked(f"{waiting.spelling} lets no crawler in: {cause}") if is_refused or cause == WALL else None
            )
            self.bad_starts[waiting.spelling] = trouble or FormdiverError(f"cannot read {waiting.spelling}: {cause}")
