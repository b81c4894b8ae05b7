"""The work of a refresh: each form's turn, the one that has waited longest first, and then a discovery's pages."""

from functools import cached_property
from typing import cast

from ..base.errors import FormdiverError, Rationed
from ..crawling.work import site_task
from ..jobs.job import RefreshJob
from ..jobs.refresh import policy_and_interval
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store.interim import count_as_added
from ..store.revisits import Refresh, Refreshes, Turns
from ..store.sharing import SITE
from .lookups import refresh_lookup
from .pages import PageRevisits, PagesTurn
from .schedule import Schedule
from .sites import refresh_site

CHOOSING = Task("", "choice", "the pages that are due")
PAGES = "pages"  # the kind of task that revisits those of one host


class Refreshing(Work):
    """A budget or a stop leaves the refresh open for the next run."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._job, self._refreshes = cast(RefreshJob, run.job), Refreshes(run.store)

    def begin(self) -> None:
        refresh = self._refreshes.begin(*policy_and_interval(self._job, self._refreshes))
        self.run.store.note_settings({"refresh": refresh.number, "on_change": bool(self._job.on_change)})

    @cached_property
    def _refresh(self) -> Refresh:
        number = self.run.store.run().settings["refresh"]
        return next(one for one in self._refreshes.all() if one.number == number)

    @cached_property
    def _sites(self) -> list[Task]:
        turns = self._refreshes.latest_turns()
        sites = [site for site in self.run.store.searches() if site.form]
        return [site_task(site.url) for site in sorted(sites, key=lambda site: turns.get(site.id, 0))]

    @cached_property
    def _pages(self) -> PagesTurn | None:
        return PagesTurn(self.run, self._refresh) if self.run.store.is_discovery() else None

    def left(self) -> list[Task]:
        if (first := self.unended(self._sites)) or not self._pages or (first := self.unended([CHOOSING])):
            return first
        stopped = {one.subject for one in self.task_results.of_this_run() if one.status in ("budget", "failed")}
        return [Task(host, PAGES, host) for host in self._pages.hosts() if host not in stopped]

    async def do(self, task: Task) -> None:
        run, everything = self.run, self._job.everything
        if self._pages and task.kind == PAGES:
            with run.store.database.reporting():
                await PageRevisits(self._pages, await run.network.common_client(), task.host).revisit()
            return
        if self._pages and task.kind != SITE:
            schedule = self._pages.choose(everything)
        else:
            (site,) = run.store.searches(task.subject)
            take_turn = refresh_lookup if "lookup" in site.learned else refresh_site
            await take_turn(run, site, schedule := Schedule(Turns(run.store, site.id), self._refresh), everything)
        if schedule.is_cut_short:
            raise Rationed(f"more is due than the budget of {run.budget.max_requests} requests allows")

    def conclude(self) -> None:
        self.raise_if_spent()
        try:
            if self._pages:
                self._pages.conclude()
        except FormdiverError as trouble:
            self.note(Task("", PAGES, ""), trouble)
        count_as_added(self.run.store, self._refresh.number)
        self._refreshes.end(self._refresh.number)
        self.raise_first(self.task_results.of_this_run())
        self.run.reason = "" if self._sites else "every page that was due has been revisited"
