"""Asks the rows that are due, through the same harvest, fetcher and controller as a crawl."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TypeVar

from ...forms.lookups.habits import Habits
from ...forms.lookups.opening import open_up
from ...forms.lookups.ruling import Errand
from ...forms.reading import Reader
from ..base.errors import Blocked
from ..crawling.details import read_details
from ..crawling.finder import FormPage, finder_for
from ..crawling.harvest import Harvest, planner_maker
from ..crawling.queries import Queries
from ..crawling.reporter import Reporter
from ..jobs.job import CrawlJob
from ..runs.run import Run
from ..store import SearchStore
from ..store.lookups import Lookups
from .planner import LookupPlanner

T = TypeVar("T")
SPAN = 5000  # records that the linker keeps in mind
SAMPLES = 60  # rows, from which the format of dates is learned


@dataclass(frozen=True)
class OpenLookup:
    found: FormPage
    lookups: Lookups
    habits: Habits
    planner: LookupPlanner
    queries: Queries
    reporter: Reporter

    async def run(self, begin: Callable[[], Errand[T]]) -> T:
        results: list[T] = []
        self.planner.set_aside(begin, results.append)
        await self.queries.ask()
        return results[0]

    async def ask_rows(self) -> None:
        harvest, habits = self.queries.harvest, self.habits
        samples, notify = self.lookups.first_values(SAMPLES), self.reporter.run.notifier(harvest.search.url)
        if self.lookups.next_due(()):
            await self.run(partial(open_up, habits, samples, is_learning=harvest.reader.is_learning))
        filled = min(samples, key=len, default={})
        self.planner.caveat = caveat = habits.caveat(filled)
        if varied := habits.modes.varied(filled):
            times, labels = len(habits.modes.of_row(filled)), ", ".join(repr(choice.label) for choice in varied)
            notify(f"each row is asked {times} times, to cover {labels}; --set keeps to one value")
        if caveat:
            notify(f"every query has {caveat}, as the form comes; --set gives another value")
        self.planner.takes_rows = True
        try:
            await self.queries.ask()
        except Blocked as block:
            self.planner.give_up(str(block))
            raise
        harvest.settle()
        self.lookups.drop_strays()

    async def read_own_pages(self) -> None:
        harvest = self.queries.harvest
        if harvest.records and (harvest.job.details or harvest.job.attachments):
            await read_details(self.reporter, self.queries.fetcher)


@asynccontextmanager
async def asking(run: Run, job: CrawlJob, search: SearchStore, reader: Reader) -> AsyncIterator[OpenLookup]:
    notify, budget, encoding = run.notifier(search.url), run.budget, job.recipe.encoding
    async with run.network.session(reader, encoding, notify) as fetcher:
        found = await finder_for(search.learned)(fetcher, search.url, job.recipe)
        if run.recorder:
            facts = {"url": search.url, "form": found.form.html.index, "pages": search.pages, "lookup": True}
            run.recorder.log("form", facts | {"set": {}, "seeds": [], "encoding": encoding}, found.page)
        lookups, habits = Lookups(search), Habits(planner_maker(job, found), search.learned.get("lookup", {}))
        habits.has_sought_list &= lookups.has_samples()
        planner = LookupPlanner(lookups, habits, lambda: (budget.max_requests or inf) - budget.requests)
        harvest = Harvest(job, search, reader, found, notify, planner.reconsidered, SPAN)
        with Reporter(run, harvest) as reporter:
            reporter.queries_left = lambda: planner.queries_left
            yield OpenLookup(found, lookups, habits, planner, Queries(harvest, fetcher, reporter), reporter)
