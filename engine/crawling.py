"""The work of a crawl: each site's form, read over the network."""

from __future__ import annotations

from ..forms.query import Step
from .chores import SITE, Chore, Work
from .controller import CrawlController
from .finder import Finder, find_form
from .frontier.urls import host_in
from .harvest import Harvest, reader_for
from .reporter import Reporter
from .run import Run
from .store import SearchStore


def site_chore(url: str) -> Chore:
    return Chore(host_in(url), SITE, url)


class Crawling(Work):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._chores = list(map(site_chore, run.job.urls))

    def begin(self) -> None:
        asked = self.run.job.asked
        for url in self.run.job.urls:
            self.run.store.enrol(url, asked)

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

            await CrawlController(harvest, fetcher, fetcher.client).run(after_page)
            harvest.settle()
            if job.details or job.attachments:
                from .details import read_details

                await read_details(reporter, fetcher)
