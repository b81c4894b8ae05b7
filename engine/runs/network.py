"""What all the sites of one process share: the gate with each host's pace, and the browsers."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from ...forms.viewing import PageView
from ..base.errors import Walled
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.browser.person import Person
from ..fetch.browser.pool import Browsers
from ..fetch.budget import Budget
from ..fetch.client import Client
from ..fetch.terms import Terms
from ..jobs.job import CrawlJob, DiscoverJob

if TYPE_CHECKING:
    from ..capture import Recorder
    from ..store.sharing import SharedPace

T = TypeVar("T")


class Network:
    """An async context manager."""

    def __init__(
        self,
        job: CrawlJob,
        budget: Budget,
        recorder: Recorder | None = None,
        shared: SharedPace | None = None,
        note_terms: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`note_terms` is told the address of any terms that are agreed to."""
        self._job, self._stack, self._note_terms = job, AsyncExitStack(), note_terms
        self._client = Client(job.urls, job.politeness, job.access, budget, recorder, shared=shared)
        has_many_sites = len(job.urls) > 1 or isinstance(job, DiscoverJob)
        self._browsers = Browsers(job.headed, keeps_warm=has_many_sites, processes=job.cluster.workers or 1)
        self._common: Client | None = None
        self._person = Person(self._client) if job.headed else None
        self.parked, self.take_over = self._client.gate.parked, self._client.gate.take_over

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()
        await self._browsers.close()

    async def common_client(self) -> Client:
        """The one session in which links are followed."""
        if not self._common:
            self._common = await self._stack.enter_async_context(self._client.fork())
            if self._job.accept_terms:
                self._common.terms = Terms(True, None, self._note_terms, starts=self._job.urls)
        return self._common

    @asynccontextmanager
    async def session(
        self, view: PageView, encoding: str | None, notify: Callable[[str], None]
    ) -> AsyncIterator[AdaptiveFetcher]:
        """One site's own: no other sees its cookies."""
        async with self._client.fork() as client:
            fetcher = AdaptiveFetcher(
                client,
                view,
                self._browsers,
                mode=self._job.browser,
                encoding=encoding,
                notify=notify,
                wants_links=self._job.details or bool(self._job.attachments),
            )

            def note(url: str) -> None:
                notify(f"agreeing to the terms at {url}, as asked")
                self._note_terms(url)

            opens = None if self._job.browser == "never" else fetcher.open
            client.terms = Terms(self._job.accept_terms, encoding, note, open_in_browser=opens)
            client.is_attended = self._job.headed
            try:
                yield fetcher
            except Walled as wall:
                wall.cookies = client.cookies()
                raise
            finally:
                await fetcher.close()

    async def past_walls(self, work: Callable[[], Awaitable[T]], notify: Callable[[str], None]) -> T:
        """Where the user can step in, `work` is begun again each time that they have."""
        while True:
            try:
                return await work()
            except Walled as wall:
                if not (self._person and await self._person.steps_in(wall, notify)):
                    raise
