"""The work of a crawl: each site's form, read over the network."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ..base.urls import host_in
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store import SearchStore
from ..store.search import enrol, search_at
from ..store.sharing import FINISHED, SITE
from .details import read_details
from .finder import Finder, FormPage, finder_for
from .harvest import Harvest
from .queries import Queries
from .reporter import Reporter
from .rivals import Failing, Rivalry
from .seeds import tell_of_unasked_seeds
from .teaching import teach

FEW_PAGES = 50


def site_task(url: str) -> Task:
    return Task(host_in(url), SITE, url)


class Crawling(Work):
    @cached_property
    def _tasks(self) -> list[Task]:
        """Those that no run has seen to their end come first, or a budget would be spent on the same ones each time."""
        ended = {result.subject for result in self.task_results.latest(SITE) if result.status != "budget"}
        return list(map(site_task, sorted(self.run.job.urls, key=ended.__contains__)))

    def begin(self) -> None:
        job, asked = self.run.job, self.run.job.asked
        for url in job.urls:
            enrol(self.run.store, url, asked)
        if len(job.urls) > 1 and not (job.details or job.attachments):
            self._pass_over_proved()

    def _pass_over_proved(self) -> None:
        """They have nothing left to ask, and opening their forms would cost a long list dear."""
        finished = {result.subject for result in self.task_results.latest(SITE) if result.status == FINISHED}
        for url in finished.intersection(self.run.job.urls):
            (search,) = self.run.store.searches(url)
            if search.coverage.is_proved and self.run.job.held in search.scopes:
                self.task_results.note(SITE, url, FINISHED, "")

    def left(self) -> list[Task]:
        return self.unended(self._tasks)

    async def do(self, task: Task) -> None:
        await crawl_site(self.run, search_at(self.run.store, task.subject))


@contextmanager
def forgetting_misfit(search: SearchStore, forget_more: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Drops the first pages of a run that its settings did not fit, so that mended ones can be given the same store."""
    is_new = not search.pages
    try:
        yield
    except Mismatch:
        if is_new and search.pages <= FEW_PAGES:
            search.start_again({})
            forget_more()
        raise


async def crawl_site(run: Run, search: SearchStore, find: Finder | None = None) -> None:
    rivalry = Rivalry(run, search.url)
    with forgetting_misfit(search):
        await teach(run, search, find or finder_for(search.learned))
        while doubted := await _crawl_form(run, search, find or finder_for(search.learned), rivalry):
            await rivalry.settle(*doubted)
    tell_of_unasked_seeds(run.job.seeds, search, run.notifier(search.url))


async def _crawl_form(
    run: Run, search: SearchStore, find: Finder, rivalry: Rivalry
) -> tuple[Harvest, FormPage, Failing] | None:
    """Stops short where the form's rivals are to be heard."""
    job, notify = run.job, run.notifier(search.url)
    reader, encoding = reader_for(job.recipe, search.learned), job.recipe.encoding
    async with run.network.session(reader, encoding, notify) as fetcher:
        found = await find(fetcher, search.url, job.recipe)
        if found.form.link:
            notify("the page has no search form, so the list on it is read as it stands")
        if run.recorder:
            facts = {"url": search.url, "set": job.held, "form": found.form.html.index, "pages": search.pages}
            run.recorder.log("form", facts | {"seeds": job.seeds[:1], "encoding": encoding}, found.page)
        harvest = Harvest(job, search, reader, found, notify)
        harvest.planner.resume()
        with Reporter(run, harvest) as reporter:
            queries = Queries(harvest, fetcher, reporter, lambda: rivalry.may_prevail(harvest, found))
            await queries.ask(until=lambda: bool(rivalry.failing(harvest, found)))
            if failing := rivalry.failing(harvest, found):
                return harvest, found, failing
            if failing := rivalry.failing(harvest, found, has_ended=True):
                return harvest, found, failing
            harvest.settle()
            if harvest.records and (job.details or job.attachments):
                await read_details(reporter, fetcher)
    return None
