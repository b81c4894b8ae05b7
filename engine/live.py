"""Crawls the job's sites over the network, one after another."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..forms.query import Step
from .controller import CrawlController
from .errors import Blocked, BudgetSpent, FormdiverError, UsageError
from .fetch.adaptive import AdaptiveFetcher
from .fetch.client import Client
from .finder import Finder, find_form
from .harvest import Harvest, reader_for
from .run import Run
from .store import SearchStore


async def crawl_sites(run: Run) -> None:
    await take_turns(run, [run.store.search(url, run.job.asked) for url in run.job.urls], crawl_site)


async def take_turns(
    run: Run, searches: list[SearchStore], turn: Callable[[Run, Client, SearchStore], Awaitable[None]]
) -> None:
    """One site's failure does not keep the others from their turn."""
    job = run.job
    troubles: list[Exception] = []
    async with Client(job.urls, job.manners, job.access, run.budget, run.recorder) as client:
        for search in searches:
            try:
                await turn(run, client, search)
            except (Blocked, FormdiverError) as trouble:
                if isinstance(trouble, UsageError):
                    raise
                with suppress(FormdiverError):
                    run.note_failure(search, str(trouble))
                troubles.append(trouble)
            except BudgetSpent as stop:
                run.note_failure(search, str(stop))
                raise
    for later in troubles[1:]:
        run.watcher.notify(str(later))
    if troubles:
        raise troubles[0]


async def crawl_site(run: Run, client: Client, search: SearchStore, find: Finder = find_form) -> None:
    job, notify = run.job, run.watcher.notify
    reader = reader_for(job.recipe, search.learned)
    encoding = job.recipe.encoding
    fetcher = AdaptiveFetcher(client, reader, mode=job.browser, headed=job.headed, encoding=encoding, notify=notify)
    try:
        found = await find(fetcher, search.url, job.recipe)
        if run.recorder:
            facts = {"url": search.url, "set": job.held, "form": found.form.html.index, "pages": search.pages}
            run.recorder.log("form", facts | {"seeds": job.seeds[:1], "encoding": encoding}, found.page)
        harvest = Harvest(job, search, reader, found, notify)
        harvest.planner.resume()

        def after_page(step: Step) -> None:
            run.show(harvest, str(step))
            run.check_records(harvest)

        with run.harvesting(harvest):
            await CrawlController(harvest, fetcher, run.budget, run.recorder, job.manners.concurrency).run(after_page)
            harvest.settle()
            if job.details or job.attachments:
                from .details import read_details

                await read_details(run, harvest, client, fetcher)
    finally:
        await fetcher.close()
