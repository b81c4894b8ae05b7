"""CRAWL CONTROLLER: the loop that runs every `Source`, which says what comes next, fetches it, and takes the answer.

`crawling.work.crawl_site` finds a site's form: the PARSER (`forms.parser.parse`) makes a Document of the page, and the
FORM ANALYZER (`forms.analyzer.analyze_forms`) a Form of that. Then it runs the source `crawling.queries.Queries`:

next   `Planner.next_step` picks a Step. For a box, the tactic `Keywords` takes values from `LvsValues.entries`, which
       asks the LVS MANAGER (`LvsManager.values_for`) for those in the LVS TABLE of label-value sets (`lvs.table`).
fetch  `HttpFetcher` sends the Request that the FORM PROCESSOR (`forms.processor.fill`) makes of the Step. Where scripts
       run the form, `AdaptiveFetcher`, which wraps it, has a browser type the values or repeats a learned request.
take   `Harvest.take` has `Reader.learn` make an Outcome of the Page: the `Extractor` gives its records, and the
       RESPONSE ANALYZER (`forms.response.analyze_response`, from `PageView`) its verdict. `read_reply` does both for
       JSON. `Linker.link` settles the ids, `SearchStore.add` stores page and records, and `Planner.observe` leads
       through `Keywords` and `LvsValues.observe` to `LvsManager.reward`.

The other sources are `OwnPageVisits`, `Checker`, `Walk`, `QueryRevisits` and `PageRevisits`.
"""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..forms.model import Page
from .base.accounts import UNREAD, Bill, charged_to, current_account
from .base.clock import now
from .base.errors import Blocked, FetchFailed, Walled
from .fetch.client import Client
from .fetch.robots import Disallowed

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Answer:
    page: Page | None
    at: str
    requests: int = 0  # on the item's bill
    error: Exception | None = None  # why there is no page, where one was asked for

    @property
    def cause(self) -> str:
        return str(self.error or "")

    @property
    def block(self) -> Blocked | None:
        """Of the whole host. What robots.txt forbids is only that page."""
        return self.error if isinstance(self.error, Blocked) and not isinstance(self.error, Disallowed) else None


class Source(ABC, Generic[Item]):
    @abstractmethod
    def next(self, under_way: Sequence[Item]) -> Item | None:
        """None if there is nothing to fetch, or no room for it beside those under way."""

    @abstractmethod
    async def fetch(self, item: Item) -> Page | None:
        """None for an item that needs no request."""

    @abstractmethod
    async def take(self, item: Item, answer: Answer) -> None: ...

    def survives(self, error: Exception) -> bool:
        """Whether this failure of a fetch is an answer to be taken. Any other ends the loop."""
        return isinstance(error, FetchFailed | Disallowed)

    def log_entry(self, item: Item, answer: Answer) -> tuple[str, dict[str, Any]] | None:
        """Its kind and facts, if a replay needs this answer."""
        return None


class CrawlController:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def run(self, source: Source[Item]) -> None:
        """Fetches may finish in any order. They are taken in the order issued, which makes a crawl repeatable."""
        items: deque[Item] = deque()
        fetches: deque[asyncio.Task[Page | None]] = deque()
        bills: deque[Bill] = deque()
        try:
            while True:
                while (item := source.next(items)) is not None:
                    items.append(item)
                    bills.append(Bill())
                    with charged_to(current_account() or bills[-1]):
                        fetches.append(asyncio.create_task(source.fetch(item)))
                if not items:
                    return
                answer = replace(await self.answer(source, fetches[0]), requests=bills.popleft().requests)
                self._log(source, items[0], answer)
                await source.take(items[0], answer)
                del items[0], fetches[0]
        except Walled as wall:
            wall.place = repr(items[0])
            raise
        finally:
            for fetch in fetches:
                fetch.cancel()
            await asyncio.gather(*fetches, return_exceptions=True)
            self._client.gate.budget.tally[UNREAD] += sum(bill.requests for bill in bills)

    async def answer(self, source: Source[Item], fetch: Awaitable[Page | None]) -> Answer:
        page, failure = None, None
        try:
            page = await fetch
        except Exception as error:
            if not source.survives(error):
                raise
            failure = error
        return Answer(page, now(), error=failure)

    def _log(self, source: Source[Item], item: Item, answer: Answer) -> None:
        """Before the store is written: an entry that is doubled by a kill can be told, and a lost one cannot."""
        if (recorder := self._client.recorder) and (entry := source.log_entry(item, answer)):
            kind, facts = entry
            recorder.log(
                kind, facts | {"requests": answer.requests, "at": answer.at, "cause": answer.cause}, answer.page
            )
