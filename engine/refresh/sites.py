"""One form's turn in a refresh."""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import asdict, replace

from ...forms.description import describe_plan
from ...forms.query import describe
from ...forms.recipe import Mismatch
from ...forms.refreshing.basis import Basis
from ...forms.refreshing.removals import Evidence, Result, judge_absent
from ..controller import CrawlController
from ..crawling.finder import find_form
from ..crawling.harvest import reader_for
from ..errors import FormdiverError
from ..jobs.job import Job
from ..runs.reporter import Reporter
from ..runs.run import Run
from ..store.revisits import Revisit
from ..store.store import SearchFacts, now
from ..store.versions import RefreshStore
from .conditional import ConditionalFetcher
from .harvest import RefreshHarvest, subjects_of
from .schedule import Schedule


async def refresh_site(run: Run, site: SearchFacts, schedule: Schedule, everything: bool) -> None:
    has_details = "details" in site.learned
    if not schedule.has_work(run.budget, everything) and not (has_details and schedule.has_ended):
        return
    try:
        await _read(run, replace(run.job.as_asked(site.asked), details=has_details), site, schedule, everything)
    except Mismatch as error:
        raise FormdiverError(f"{site.url} has changed since the crawl: {error}") from None


async def _read(run: Run, job: Job, site: SearchFacts, schedule: Schedule, everything: bool) -> None:
    number, encoding = schedule.refresh.number, job.recipe.encoding
    reader = reader_for(job.recipe, site.learned | {"learning": False})
    async with run.network.session(reader, encoding, run.notifier(site.url)) as plain:
        fetcher = ConditionalFetcher(plain, plain.client, RefreshStore(run.store, site.id, number), encoding)
        found = await find_form(plain, site.url, job.recipe)
        harvest = RefreshHarvest(run, job, site, schedule, fetcher, reader, found, everything)
        harvest.planner.resume()
        with Reporter(run, harvest) as reporter:
            if not schedule.has_ended or schedule.has_work(run.budget, everything):
                schedule.turns.begin(number, schedule.rows, harvest.due)
                await CrawlController(harvest, fetcher, plain.client).run(lambda step: reporter.show(str(step)))
                _conclude(run, harvest, schedule)
            if job.details:
                from ..crawling.details import read_details

                await read_details(reporter, plain)


def _conclude(run: Run, harvest: RefreshHarvest, schedule: Schedule) -> None:
    planner, search, number = harvest.planner, harvest.search, schedule.refresh.number
    ledger, results, absent = planner.survey.ledger, planner.results(), search.absent()
    is_steady = not planner.steadiness.swing
    sought = (key for key, place in absent.items() if planner.is_full or not place.subjects.isdisjoint(results))
    earlier = harvest.reconcile(list(sought))
    changes = search.changes()
    for key in earlier.values():
        del absent[key]
    history: defaultdict[str, dict[int, Result]] = defaultdict(dict)
    for revisit in schedule.turns.revisits():
        history[revisit.subject][revisit.refresh] = Result(revisit.result)
    changed = {*changes, *earlier}
    stirred = {describe(part.filters) for part in ledger.slices.values() if not changed.isdisjoint(part.ids)}
    stirred |= {
        name
        for place in set(absent.values())
        for name in place.subjects
        if place.refresh >= max(history[name], default=0)
    }
    for subject, result in results.items():
        history[subject][number] = result

    coverage = asdict(planner.coverage()) if planner.is_full else search.refreshed_coverage() or harvest.coverage
    survivors = sum(changes.get(key) != "added" for key in ledger.known)
    is_proved = coverage["basis"] == "proved"
    telling = planner.worded_subjects() if not is_proved and planner.may_have_hidden(bool(coverage["gaps"])) else None
    evidence = Evidence(len(ledger.known), survivors, planner.is_full, is_proved, planner.has_total, is_steady, telling)
    removed, not_seen = judge_absent(absent, history, [row[0] for row in schedule.rows], evidence)

    is_basis = (
        planner.is_replanning and bool(survivors) and (evidence.is_proved or Result.FAILED not in results.values())
    )
    if is_basis:
        schedule.know(subjects_of(Basis(planner, is_finished=True, stated_size=None), time.time()))
        search.describe(plan=describe_plan(planner))
    due = [row[0] for row in schedule.rows] if planner.is_full else harvest.due
    with run.store.transaction() as connection:
        search.conclude(removed, coverage)
        schedule.turns.add(
            connection, (Revisit(number, name, now(), result, name in stirred) for name, result in results.items())
        )
        facts = {"subjects": schedule.rows, "due": due, "is_basis": is_basis, "not_seen": len(not_seen)}
        schedule.turns.amend(connection, number, coverage=coverage, **facts)
    harvest.coverage = coverage
    if echoes := ", ".join(harvest.echoes.columns):
        run.watcher.notify(f"{search.url}: these columns change with the query, and are not compared: {echoes}")
