"""The work of a crawl: each site's form, read over the network."""

from __future__ import annotations

from functools import cached_property

from ...forms.query import Step
from ..controller import CrawlController
from ..frontier.urls import host_in
from ..runs.chores import Chore, Work
from ..runs.reporter import Reporter
from ..runs.run import Run
from ..store import SearchStore
from ..store.sharing import FINISHED, SITE
from .finder import Finder, find_form
from .harvest import Harvest, reader_for
from .held import matches_nothing, may_match_nothing, note_no_match


def site_chore(url: str) -> Chore:
    return Chore(host_in(url), SITE, url)


class Crawling(Work):
    @cached_property
    def _chores(self) -> list[Chore]:
        """Those that no run has seen to their end come first, or a budget would be spent on the same ones each time."""
        ended = {ending.subject for ending in self.endings.latest(SITE) if ending.status != "budget"}
        return list(map(site_chore, sorted(self.run.job.urls, key=ended.__contains__)))

    def begin(self) -> None:
        job, asked = self.run.job, self.run.job.asked
        for url in job.urls:
            self.run.store.enrol(url, asked)
        if len(job.urls) > 1 and not (job.details or job.attachments):
            self._pass_over_proved()

    def _pass_over_proved(self) -> None:
        """They have nothing left to ask, and opening their forms would cost a long list dear."""
        finished = {ending.subject for ending in self.endings.latest(SITE) if ending.status == FINISHED}
        for url in finished.intersection(self.run.job.urls):
            if self.run.store.searches(url)[0].coverage.get("basis") == "proved":
                self.endings.note(SITE, url, FINISHED, "")

    def left(self) -> list[Chore]:
        return self.unended(self._chores)

    async def do(self, chore: Chore) -> None:
        await crawl_site(self.run, self.run.store.search(chore.subject))


async def crawl_site(run: Run, search: SearchStore, find: Finder = find_form) -> None:
    job, notify = run.job, run.notifier(search.url)
    reader, encoding = reader_for(job.recipe, search.learned), job.recipe.encoding
    async with run.network.session(reader, encoding, notify) as fetcher:
        found = await find(fetcher, search.url, job.recipe)
        if run.recorder:
            facts = {"url": search.url, "set": job.held, "form": found.form.html.index, "pages": search.pages}
            run.recorder.log("form", facts | {"seeds": job.seeds[:1], "encoding": encoding}, found.page)
        harvest = Harvest(job, search, reader, found, notify)
        harvest.planner.resume()
        with Reporter(run, harvest) as reporter:

            def after_page(step: Step) -> None:
                reporter.show(str(step))
                run.budget.check_records()

            controller = CrawlController(harvest, fetcher, fetcher.client)
            await controller.run(after_page, until=lambda: may_match_nothing(harvest))
            is_void = await matches_nothing(harvest, fetcher, found)
            if not is_void:
                await controller.run(after_page)
            harvest.settle()
            if harvest.records and (job.details or job.attachments):
                from .details import read_details

                await read_details(reporter, fetcher)
        if is_void:
            note_no_match(harvest)
