"""A search form as the controller's source: the planner's steps are fetched, and the harvest takes their pages."""

from collections.abc import Callable, Sequence
from typing import Any

from ...forms.model import Page, Request, Step
from ..base.errors import BudgetSpent, Walled
from ..controller import Answer, CrawlController, Source
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.robots import Disallowed
from .harvest import Harvest
from .reporter import Reporter

AHEAD = 2  # steps issued for each connection, so that one slow answer does not idle the others


class Queries(Source[Step]):
    def __init__(
        self,
        harvest: Harvest,
        fetcher: AdaptiveFetcher,
        reporter: Reporter,
        may_forget: Callable[[], bool] = lambda: False,
    ) -> None:
        """`may_forget` says whether the stored pages may yet be given up for another form's."""
        self.harvest, self.fetcher, self._reporter, self._may_forget = harvest, fetcher, reporter, may_forget
        concurrency = self.harvest.job.politeness.concurrency
        self._width = concurrency * AHEAD if concurrency > 1 else 1
        self._should_pause: Callable[[], bool] = lambda: False

    async def ask(self, until: Callable[[], bool] = lambda: False) -> None:
        """Goes on for as long as the planner has steps."""
        self._should_pause = until
        try:
            await CrawlController(self.fetcher.client).run(self)
        except BudgetSpent:  # as in a preview, which is to show a recipe's faults and may be saved as one
            self._note_request()
            self.harvest.reader.check_recipe()
            raise
        self._note_request()
        if trouble := self.harvest.planner.trouble:
            wall = Walled(trouble, Request(self.harvest.form.html.page_url))
            wall.place = f"after {self.harvest.records} records"
            raise wall

    def _note_request(self) -> None:
        if request := self.fetcher.request_to_save(self.harvest.form):
            self.harvest.search.remember({"request": request})

    def next(self, under_way: Sequence[Step]) -> Step | None:
        has_room = len(under_way) < (1 if self.fetcher.serial else self._width)
        return self.harvest.next_step() if has_room and not self._should_pause() else None

    async def fetch(self, step: Step) -> Page:
        return await self.fetcher.fetch(self.harvest.form, step)

    async def take(self, step: Step, answer: Answer) -> None:
        self.harvest.take(step, answer)
        self._reporter.show_step(step)
        run, harvest = self._reporter.run, self.harvest
        awaits_own_pages = harvest.job.details or harvest.job.attachments
        if not (awaits_own_pages or harvest.reader.extractor.learning or self._may_forget()):
            await run.watcher.after_list(run.store, harvest.search)

    def survives(self, error: Exception) -> bool:
        """A search that robots.txt forbids from the start is a block, and not one gap after another."""
        return super().survives(error) and bool(self.harvest.records or not isinstance(error, Disallowed))

    def log_entry(self, step: Step, answer: Answer) -> tuple[str, dict[str, Any]]:
        return "step", {"site": self.harvest.search.url, "step": step.to_data()}
