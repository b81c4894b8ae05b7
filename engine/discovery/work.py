"""The work of a discovery: the links of each host, then the forms that are on the topic."""

from typing import cast

from ..base import accounts
from ..base.errors import BudgetSpent
from ..base.urls import origin_of
from ..controller import CrawlController
from ..crawling.work import site_task
from ..fetch.budget import Budget
from ..jobs.job import DiscoverJob
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store.sharing import FINISHED, SITE
from ..store.web import FoundForm
from .found_forms import address_of, harvest_form
from .harvest import LinkHarvest
from .walk import Walk

LINKS, START = "links", "start"  # kinds of task: a host's queue, and an address that the user typed
EVERY_HOST = "*"  # one process follows the best link wherever it leads
NO_LINK_LEFT = "no link is left that the strategy and the bounds allow"


class Discovering(Work):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        job = cast(DiscoverJob, run.job)
        self._job, self._harvest = job, LinkHarvest(run, job.urls, job.settings, job.topic, job.strategy)
        self._web = self._harvest.web

    def begin(self) -> None:
        urls = self.run.job.urls
        files = ("robots.txt", "sitemap.xml") if self._job.sitemaps else ()
        self._harvest.begin([f"{origin_of(url)}/{name}" for url in urls for name in files])
        if self.run.recorder:
            self.run.recorder.log("discovery", {"urls": urls})

    def left(self) -> list[Task]:
        hosts = self._open_hosts() if self.run.budget.has_pages else []
        if (not hosts or _is_half_spent(self.run.budget)) and (forms := self._form_tasks()):
            return forms
        if hosts and not self.run.job.cluster.is_shared:
            hosts = [] if EVERY_HOST in self._shut() else [EVERY_HOST]
        return [Task(host, LINKS, host) for host in hosts]

    def _shut(self) -> set[str]:
        """The hosts whose queues wait for another run. One that has run dry may be given more."""
        return {one.subject for one in self.task_results.of_this_run() if one.kind == LINKS and one.status != FINISHED}

    def _open_hosts(self) -> list[str]:
        with self._web.reading():
            hosts = self._web.addresses.hosts()
        return sorted(set(hosts) - self._shut())

    def _forms(self) -> dict[str, FoundForm]:
        with self._web.reading():
            return {address_of(form): form for form in self._web.forms_to_harvest()} if self._job.harvest else {}

    def _form_tasks(self) -> list[Task]:
        return self.unended(map(site_task, self._forms()))

    async def do(self, task: Task) -> None:
        with self.run.store.database.reporting():
            if task.kind != SITE:
                await self._walk(None if task.host == EVERY_HOST else task.host)
            elif form := self._forms().get(task.subject):
                await harvest_form(self.run, self._web, form)

    async def _walk(self, host: str | None) -> None:
        self._harvest.recall(host)
        client, shut = await self.run.network.common_client(), self._shut()
        walk = Walk(
            self.run, self._harvest, client, lambda one: one not in shut and host in (None, one), self._is_harvest_due
        )
        try:
            with accounts.charged_to(accounts.LINKS):
                await CrawlController(client).run(walk)
        finally:
            for url, trouble in walk.bad_starts.items():
                self.note(Task("", START, url), trouble)
            for name, block in walk.blocks.items():
                self.note(Task(name, LINKS, name), block)
        if host in walk.blocks:
            raise walk.blocks[host]

    def _is_harvest_due(self) -> bool:
        return _is_half_spent(self.run.budget) and bool(self._form_tasks())

    def conclude(self) -> None:
        """A start or a form that cannot be read is no failure of a discovery that has read other pages."""
        self.raise_if_spent()
        with self._web.reading():
            has_pages = bool(self._web.counts()["pages"])
        task_results = self.task_results.of_this_run()
        lesser = [one for one in task_results if has_pages and one.kind == START]
        lesser += [one for one in task_results if one.kind == SITE and one.status != "blocked"]
        self.tell_of(lesser)
        self.raise_first(one for one in task_results if one not in lesser)
        if self._open_hosts():
            raise BudgetSpent(f"the budget of {self._job.max_pages} pages is spent")
        self.run.reason = NO_LINK_LEFT


def _is_half_spent(budget: Budget) -> bool:
    """Forms are judged best once many pages have been seen, but links must not use up all that a harvest needs."""
    by_requests = budget.max_requests is not None and 2 * budget.requests >= budget.max_requests
    return by_requests or (budget.max_seconds is not None and 2 * budget.seconds_left <= budget.max_seconds)
