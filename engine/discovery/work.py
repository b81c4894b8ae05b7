"""The work of a discovery: the links of each host, then the forms that are on the topic."""

from __future__ import annotations

from ..crawling.work import site_chore
from ..errors import BudgetSpent
from ..fetch.budget import Budget
from ..frontier.urls import origin_of
from ..runs.chores import Chore, Work
from ..runs.run import Run
from ..store.sharing import FINISHED, SITE
from ..store.web import FoundForm
from .harvesting import address_of, harvest_form
from .quest import Quest
from .survey import Survey
from .walk import Walk

LINKS, START = "links", "start"  # kinds of chore and ending: a host's queue, and an address that the user typed
EVERY_HOST = "*"  # one process follows the best link wherever it leads
NO_LINK_LEFT = "no link is left that the strategy and the bounds allow"


class Discovering(Work):
    def __init__(self, run: Run, quest: Quest) -> None:
        super().__init__(run)
        self._quest, self._survey = quest, Survey(run, quest, run.job.urls)
        self._web = self._survey.web

    def begin(self) -> None:
        urls = self.run.job.urls
        files = ("robots.txt", "sitemap.xml") if self._quest.sitemaps else ()
        self._survey.begin([f"{origin_of(url)}/{name}" for url in urls for name in files])
        if self.run.recorder:
            self.run.recorder.log("discovery", {"urls": urls})

    def left(self) -> list[Chore]:
        hosts = self._open_hosts() if self.run.budget.has_pages else []
        if (not hosts or _is_half_spent(self.run.budget)) and (forms := self._form_chores()):
            return forms
        if hosts and not self.run.job.spread.is_shared:
            hosts = [] if EVERY_HOST in self._shut() else [EVERY_HOST]
        return [Chore(host, LINKS, host) for host in hosts]

    def _shut(self) -> set[str]:
        """The hosts whose queues wait for another run. One that has run dry may be given more."""
        return {one.subject for one in self.endings.of_this_run() if one.kind == LINKS and one.status != FINISHED}

    def _open_hosts(self) -> list[str]:
        with self._web.reading():
            hosts = self._web.addresses.hosts()
        return sorted(set(hosts) - self._shut())

    def _forms(self) -> dict[str, FoundForm]:
        with self._web.reading():
            return {address_of(form): form for form in self._web.forms_to_harvest()} if self._quest.harvest else {}

    def _form_chores(self) -> list[Chore]:
        return self.unended(map(site_chore, self._forms()))

    async def do(self, chore: Chore) -> None:
        with self.run.store.database.reporting():
            if chore.kind != SITE:
                await self._walk(None if chore.host == EVERY_HOST else chore.host)
            elif form := self._forms().get(chore.subject):
                await harvest_form(self.run, self._web, form)

    async def _walk(self, host: str | None) -> None:
        self._survey.recall(host)
        walk = Walk(self.run, self._survey, await self.run.network.common_client(), host, self._shut())
        try:
            await walk.go(lambda: _is_half_spent(self.run.budget) and bool(self._form_chores()))
        finally:
            for url, trouble in walk.bad_starts.items():
                self.note(Chore("", START, url), trouble)
            for name, block in walk.blocks.items():
                self.note(Chore(name, LINKS, name), block)
        if host in walk.blocks:
            raise walk.blocks[host]

    def conclude(self) -> None:
        """A start or a form that cannot be read is no failure of a discovery that has read other pages."""
        self.raise_if_spent()
        with self._web.reading():
            has_pages = bool(self._web.counts()["pages"])
        endings = self.endings.of_this_run()
        lesser = [one for one in endings if has_pages and one.kind == START]
        lesser += [one for one in endings if one.kind == SITE and one.status != "blocked"]
        self.tell_of(lesser)
        self.raise_first(one for one in endings if one not in lesser)
        if self._open_hosts():
            raise BudgetSpent(f"the budget of {self._quest.max_pages} pages is spent")
        self.run.reason = NO_LINK_LEFT


def _is_half_spent(budget: Budget) -> bool:
    """Forms are judged best once many pages have been seen, but links must not use up all that a harvest needs."""
    by_requests = budget.max_requests is not None and 2 * budget.requests >= budget.max_requests
    return by_requests or (budget.max_seconds is not None and 2 * budget.seconds_left <= budget.max_seconds)
