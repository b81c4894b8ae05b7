"""The work of a refresh: each form's turn, the one that has waited longest first, and then a discovery's pages."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from ..crawling.work import site_chore
from ..errors import FormdiverError, Rationed
from ..runs.chores import Chore, Work
from ..runs.run import Run
from ..store.revisits import Refresh, Refreshes, Turns
from ..store.sharing import SITE
from .schedule import Schedule
from .sites import refresh_site
from .wishes import Wishes

if TYPE_CHECKING:
    from .pages import PagesTurn

CHOOSING = Chore("", "choice", "the pages that are due")
PAGES = "pages"  # the kind of chore that revisits those of one host


class Refreshing(Work):
    """A budget or a stop leaves the refresh open for the next run."""

    def __init__(self, run: Run, wishes: Wishes) -> None:
        super().__init__(run)
        self._wishes, self._refreshes = wishes, Refreshes(run.store)

    def begin(self) -> None:
        refresh = self._refreshes.begin(*self._wishes.settled(self._refreshes))
        self.run.store.note_settings({"refresh": refresh.number})

    @cached_property
    def _refresh(self) -> Refresh:
        number = self.run.store.run().settings["refresh"]
        return next(one for one in self._refreshes.all() if one.number == number)

    @cached_property
    def _sites(self) -> list[Chore]:
        turns = self._refreshes.latest_turns()
        sites = [site for site in self.run.store.searches() if site.form]
        return [site_chore(site.url) for site in sorted(sites, key=lambda site: turns.get(site.id, 0))]

    @cached_property
    def _pages(self) -> PagesTurn | None:
        if not self.run.store.is_discovery():
            return None
        from .pages import PagesTurn

        return PagesTurn(self.run, self._refresh)

    def left(self) -> list[Chore]:
        if (first := self.unended(self._sites)) or not self._pages or (first := self.unended([CHOOSING])):
            return first
        stopped = {one.subject for one in self.endings.of_this_run() if one.status in ("budget", "failed")}
        return [Chore(host, PAGES, host) for host in self._pages.hosts() if host not in stopped]

    async def do(self, chore: Chore) -> None:
        run, everything = self.run, self._wishes.everything
        if self._pages and chore.kind == PAGES:
            with run.store.database.reporting():
                await self._pages.revisit(chore.host)
            return
        if self._pages and chore.kind != SITE:
            schedule = self._pages.choose(everything)
        else:
            (site,) = run.store.searches(chore.subject)
            await refresh_site(run, site, schedule := Schedule(Turns(run.store, site.id), self._refresh), everything)
        if schedule.is_cut_short:
            raise Rationed(f"more is due than the budget of {run.budget.max_requests} requests allows")

    def conclude(self) -> None:
        self.raise_if_spent()
        try:
            if self._pages:
                self._pages.conclude()
        except FormdiverError as trouble:
            self.note(Chore("", PAGES, ""), trouble)
        self._refreshes.end(self._refresh.number)
        self.raise_first(self.endings.of_this_run())
        self.run.reason = "" if self._sites else "every page that was due has been revisited"
