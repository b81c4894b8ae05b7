"""One run of a discovery: follows links and harvests forms, or does both again from a capture."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from pathlib import Path

from ..capture import read_capture
from ..errors import BudgetSpent, FormdiverError
from ..fetch.budget import Budget
from ..fetch.client import Client
from ..frontier.canonical import canonical
from ..frontier.url_list import Waiting
from ..frontier.urls import origin_of
from ..run import Run
from ..store.database import reporting
from ..store.web import Fate
from .harvesting import Harvester
from .quest import Quest
from .survey import Survey
from .walk import Walk

FINISHED = "no link is left that the strategy and the bounds allow"


async def run_discovery(run: Run) -> None:
    quest = run.job.quest
    assert quest
    with reporting(run.store.path):
        await (_replay(run, quest, run.job.replay) if run.job.replay else _explore(run, quest))


async def _explore(run: Run, quest: Quest) -> None:
    job, survey = run.job, Survey(run, quest, run.job.urls)
    if run.recorder:
        run.recorder.log("discovery", {"urls": job.urls})
    if quest.sitemaps:
        survey.explorer.start_from(
            f"{origin_of(url)}/{name}" for url in job.urls for name in ("robots.txt", "sitemap.xml")
        )
    async with Client(job.urls, job.manners, job.access, run.budget, run.recorder) as client:
        walk, harvester = Walk(run, survey, client, quest.max_pages), Harvester(run, survey.web, client)

        def is_time_to_harvest() -> bool:
            return quest.harvest and _is_half_spent(run.budget) and bool(harvester.waiting())

        await walk.go(is_time_to_harvest)
        while quest.harvest and harvester.waiting():
            await harvester.harvest()
            await walk.go(is_time_to_harvest)
    fatal = [*walk.shut.values(), *harvester.blocks, *(walk.bad_starts if not survey.pages else ())]
    for trouble in dict.fromkeys([*fatal, *walk.bad_starts]):
        if not fatal or trouble is not fatal[0]:
            run.watcher.notify(str(trouble))
    if fatal:
        raise fatal[0]
    if walk.has_more:
        raise BudgetSpent(f"the budget of {quest.max_pages} pages is spent")
    run.reason = FINISHED


def _is_half_spent(budget: Budget) -> bool:
    """Forms are judged best once many pages have been seen, but links must not use up all that a harvest needs."""
    by_requests = budget.max_requests is not None and 2 * budget.requests >= budget.max_requests
    return by_requests or (budget.max_seconds is not None and 2 * budget.seconds_left <= budget.max_seconds)


async def _replay(run: Run, quest: Quest, path: Path) -> None:
    from ..replay import replay

    starts = [url for entry in read_capture(path) if entry.kind == "discovery" for url in entry.data["urls"]]
    if not starts:
        raise FormdiverError(f"{path} is not the capture of a discovery; replay it with `formdiver crawl`")
    if missing := [url for url in run.job.urls if url not in starts]:
        raise FormdiverError(f"{path} has no answer to GET {missing[0]}; it starts from {starts[0]}")
    survey = Survey(run, quest, starts)
    for kind, data, page in read_capture(path):
        if kind == "discovery":
            survey.web.forget_failures()
        elif kind == "harvested":
            survey.web.note_harvested(data["key"])
        elif kind == "visit" and not survey.web.has_visited(url := canonical(data["url"]) or ""):
            survey.explorer.urls.add([data["url"]], data["depth"])
            waiting = Waiting(url, data["url"], data["depth"])
            if page:
                survey.take(waiting, page, data["at"])
            else:
                survey.take_nothing(waiting, Fate(data["fate"]), data["cause"], data["at"])
        await asyncio.sleep(0)  # lets Ctrl-C in
    run.job = replace(run.job, urls=[])  # every form that was harvested
    await replay(run, path)
