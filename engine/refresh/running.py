"""One run of a refresh: gives each site its turn, the one that has waited longest first."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from ...forms.refreshing.policies import DEFAULT, POLICIES
from ..errors import Blocked, BudgetSpent, FormdiverError, UsageError
from ..fetch.client import Client
from ..job import Job, Options, prepare, seconds_in
from ..live import take_turns
from ..progress import Watcher
from ..run import Run, run_job
from ..store import SearchStore, Store
from ..store.database import reporting
from ..store.page_versions import PageVersions
from ..store.revisits import Refreshes, Turns
from .schedule import Schedule
from .sites import refresh_site

DAY = 86400.0


@dataclass(frozen=True)
class Wishes:
    """None leaves a setting as the last refresh had it."""

    everything: bool = False
    policy: str | None = None
    interval: float | None = None

    def settled(self, refreshes: Refreshes) -> tuple[str, float]:
        policy, interval = next(((one.policy, one.interval) for one in reversed(refreshes.all())), (DEFAULT, DAY))
        return self.policy or policy, self.interval or interval


def prepare_refresh(
    db: Path, options: Options, everything: bool, policy: str | None, every: str | None
) -> tuple[Job, Wishes]:
    """The crawl's delay, browser mode and seeds serve unless others are given."""
    if policy is not None and policy not in POLICIES:
        raise UsageError(f"--policy must be one of {', '.join(POLICIES)}, not {policy!r}")
    wishes = Wishes(everything, policy, seconds_in(every, "--every"))
    with Store(db) as store:
        urls = [site.url for site in store.searches() if site.form]
        urls += _starts(store) if store.is_discovery() else []
        crawls = [run.settings for run in store.runs() if "refresh" not in run.settings]
    if not urls:
        raise FormdiverError(f"{db} holds nothing to refresh: it has no search form and no page")
    if crawls[-1]["replay"]:
        raise FormdiverError(f"{db} was filled from a capture; refresh the store of a live crawl")
    earlier: Options = {"delay": crawls[-1]["delay"], "browser": crawls[-1]["browser"], "seed": crawls[-1]["seeds"]}
    given = cast(Options, {name: value for name, value in options.items() if value is not None})
    return prepare(urls, earlier | given | {"db": db}), wishes


def _starts(store: Store) -> list[str]:
    with store.transaction() as connection:
        return PageVersions(connection).starts()


async def run_refresh(job: Job, wishes: Wishes, watcher: Watcher) -> None:
    await run_job(job, watcher, partial(_refresh, wishes))


async def _refresh(wishes: Wishes, run: Run) -> None:
    """A budget or a stop leaves the refresh open for the next run. A site's failure does not hold the others up."""
    store, refreshes = run.store, Refreshes(run.store)
    refresh = refreshes.begin(*wishes.settled(refreshes))
    store.note_settings({"refresh": refresh.number})
    sites = {site.id: site for site in store.searches() if site.form}
    schedules = {number: Schedule(Turns(store, number), refresh) for number in sites}

    async def turn(run: Run, client: Client, search: SearchStore) -> None:
        await refresh_site(run, client, sites[search.id], schedules[search.id], wishes.everything)

    waiting = sorted(sites, key=lambda number: latest.refresh if (latest := schedules[number].latest) else 0)
    forms = partial(take_turns, run, [SearchStore(store, number) for number in waiting], turn)
    pages = Schedule(Turns(store, None), refresh)
    troubles: list[Exception] = []
    for part in (forms, partial(_pages_turn, run, pages, wishes)):
        try:
            await part()
        except (Blocked, FormdiverError) as trouble:
            troubles.append(trouble)
    refreshes.end()
    for later in troubles[1:]:
        run.watcher.notify(str(later))
    if troubles:
        raise troubles[0]
    if any(schedule.is_cut_short for schedule in (pages, *schedules.values())):
        raise BudgetSpent(f"more is due than the budget of {run.budget.max_requests} requests allows")
    run.reason = "" if sites else "every page that was due has been revisited"


async def _pages_turn(run: Run, schedule: Schedule, wishes: Wishes) -> None:
    if run.store.is_discovery():
        from .pages import refresh_pages

        with reporting(run.store.path):
            await refresh_pages(run, schedule, wishes.everything)
