"""Asks a learned request for more rows a page than the script does, from whichever page of a list it is taken over."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from ....forms.model import Hints, Outcome, Page, Request, Step
from ....forms.scripted.learned_request import LearnedRequest
from ....forms.scripted.patterns import Unfit
from ...base.accounts import LESSONS, charged_to

PAGE_SIZES = (500, 100, 50)  # asked for in turn, until one is not refused
SIZE_TRIES = 5

Send = Callable[[Request], Awaitable[Page]]


class Enlarger:
    def __init__(self, learned: LearnedRequest, send: Send) -> None:
        self._learned, self._send = learned, send
        self._size = 0  # the most rows that have come on a page, which the site evidently grants
        self._sizes, self._tries = list(PAGE_SIZES), 0

    def enlarged(self, request: Request) -> Request:
        """The large page that holds the first row of this one, unless it ends sooner."""
        size, before = self._learned.size_of(request), self._learned.rows_before(request)
        is_better = size and size < self._size and size <= self._size - before % self._size
        return self._learned.resized(request, self._size) if is_better else request

    def placed(self, page: Page, asked: Request) -> Page:
        """A large page may begin with rows that were read on small ones."""
        overlaps = self._learned.rows_before(page.request) < self._learned.rows_before(asked)
        return replace(page, hints=page.hints | Hints(cumulative=True)) if overlaps else page

    async def try_larger(self, step: Step, page: Page) -> Page:
        """A larger page in its place, if the site gives one that holds the same rows in the same places."""
        learned, request = self._learned, page.request
        size = learned.size_of(request)
        if "cut" in page.hints or not page.hints.get("next") or not size or self._tries >= SIZE_TRIES:
            return page
        if not self._sizes or size >= self._sizes[0]:
            return page
        self._tries += 1
        with charged_to(LESSONS):
            found = await self._first_large_page(step, request, size)
            return await self._adopted(step, page, *found) if found else page

    async def _first_large_page(self, step: Step, request: Request, size: int) -> tuple[Page, Outcome] | None:
        learned = self._learned
        reply = await self._send(learned.resized(request, self._sizes[0], from_start=True))
        try:
            larger = None if "cut" in reply.hints else learned.showing.read(step, reply)[1]
        except Unfit:
            if learned.holds_rows(reply, step):
                return None
            larger = None
        if larger is None or len(larger.records) <= size:  # a server may run out of memory, or fall back to its default
            self._sizes = self._sizes[1:]
            return None
        return reply, larger

    async def _adopted(self, step: Step, page: Page, reply: Page, larger: Outcome) -> Page:
        learned, granted = self._learned, len(larger.records)
        request = learned.resized(page.request, granted)
        if learned.rows_before(request):
            reply = await self._send(request)
        try:
            large = learned.present(step, replace(reply, request=request))
        except Unfit:
            return page
        start = learned.rows_before(page.request) - learned.rows_before(request)
        ours, theirs = ([record.id for record in learned.read(step, one).records] for one in (page, large))
        shared = theirs[start : start + len(ours)]
        if not shared or shared != ours[: len(shared)]:
            self._sizes = []
            return page
        self._size, self._tries = granted, self._tries - 1  # it has cost nothing
        if (larger.response.total or 0) > granted:
            self._sizes = []
        return large
