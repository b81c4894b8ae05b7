"""One form's turn in a refresh."""

import time
from collections import defaultdict
from dataclasses import asdict, replace
from functools import partial

from ...forms.model import Coverage
from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ...forms.refreshing.removals import Result, TurnEvidence, judge_absent
from ...forms.scoping.makers import Planners
from ...forms.scoping.revisiting import Revisits
from ..base.clock import now
from ..base.errors import FormdiverError
from ..base.wording import OWN_PAGES
from ..crawling.finder import finder_for
from ..crawling.harvest import Harvest, planner_maker
from ..crawling.reporter import Reporter
from ..jobs.job import CrawlJob
from ..runs.run import Run
from ..store.revisits import Revisit
from ..store.store import SearchFacts
from .conditional import QueryRevisits
from .own_pages import read_own_pages
from .precedents import Precedents
from .schedule import Schedule
from .writer import ChangeWriter


async def refresh_site(run: Run, site: SearchFacts, schedule: Schedule, everything: bool) -> None:
    has_details = "details" in site.learned
    if not (run.job.details or schedule.has_work(run.budget, everything) or (has_details and schedule.has_ended)):
        return
    try:
        job = replace(run.job.as_asked(site.asked), details=has_details or run.job.details)
        await FormTurn(run, job, site, schedule, everything).take()
    except Mismatch as error:
        raise FormdiverError(f"{site.url} has changed since the crawl: {error}") from None


class FormTurn:
    def __init__(self, run: Run, job: CrawlJob, site: SearchFacts, schedule: Schedule, everything: bool) -> None:
        self._run, self._job, self._site, self._schedule, self._everything = run, job, site, schedule, everything
        self._reader = reader_for(job.recipe, site.learned | {"learning": False})
        self._writer = ChangeWriter(run.store, site.id, schedule.refresh.number, self._reader.extractor)
        listed = tuple(gap for gap in site.coverage.gaps if not gap.query.startswith(OWN_PAGES))
        self._coverage = replace(site.coverage, gaps=listed)  # it stands until the turn has ended
        self._due: list[str] = []

    async def take(self) -> None:
        run, job, schedule, notify = self._run, self._job, self._schedule, self._run.notifier(self._site.url)
        async with run.network.session(self._reader, job.recipe.encoding, notify) as fetcher:
            found = await finder_for(self._site.learned)(fetcher, self._site.url, job.recipe)
            new_planner = partial(self._new_planner, planner_maker(job, found))
            harvest = Harvest(job, self._writer, self._reader, found, notify, new_planner)
            harvest.planner.resume()
            with Reporter(run, harvest, partial(self._report, harvest)) as reporter:
                if not schedule.has_ended or schedule.has_work(run.budget, self._everything):
                    schedule.turns.begin(schedule.refresh.number, schedule.rows, self._due)
                    await QueryRevisits(reporter, fetcher, self._writer).ask()
                    self._conclude()
                await read_own_pages(reporter, fetcher, self._writer)

    def _new_planner(self, planners: Planners) -> Revisits:
        schedule, precedents = self._schedule, Precedents(self._run.store, self._site, planners)
        schedule.know(subject for one in precedents.all for subject in one.subjects())
        has_counts = any(one.baseline.covering.counts for one in precedents.all)
        self._due = schedule.due(self._run.budget, self._everything or (has_counts and schedule.wants_full_turn()))
        self._planner = Revisits(precedents.all, set(self._due), self._writer.earlier_records(), precedents.scoped)
        return self._planner

    def _report(self, harvest: Harvest, with_plan: bool) -> Coverage:
        if with_plan and (harvest.gaps or harvest.job.details):
            self._writer.describe(coverage=self._coverage.with_gaps(harvest.gaps))
        return Coverage.unknown("the refresh is under way")

    def _conclude(self) -> None:
        run, schedule, planner, search = self._run, self._schedule, self._planner, self._writer
        number = schedule.refresh.number
        known, results, absent = planner.known, planner.results(), search.absent()
        sought = (key for key, place in absent.items() if planner.is_full or not place.subjects.isdisjoint(results))
        earlier = search.reconcile(list(sought), len(known), has_key=bool(self._job.recipe.key))
        changes = search.changes()
        for key in earlier.values():
            del absent[key]
        history: defaultdict[str, dict[int, Result]] = defaultdict(dict)
        for revisit in schedule.turns.revisits():
            history[revisit.subject][revisit.refresh] = Result(revisit.result)
        stirred = planner.subjects_holding({*changes, *earlier})
        stirred |= {
            name
            for place in set(absent.values())
            for name in place.subjects
            if place.refresh >= max(history[name], default=0)
        }
        for subject, result in results.items():
            history[subject][number] = result

        coverage = planner.coverage() if planner.is_full else search.refreshed_coverage() or self._coverage
        survivors = sum(changes.get(key) != "added" for key in known)
        is_proved = coverage.is_proved
        telling = None if is_proved else planner.telling_subjects(bool(coverage.gaps))
        evidence = TurnEvidence(
            len(known), survivors, planner.is_full, is_proved, planner.has_total, planner.is_steady, telling
        )
        removed, not_seen = judge_absent(absent, history, [row[0] for row in schedule.rows], evidence)

        is_sound = survivors and (evidence.is_proved or Result.FAILED not in results.values())
        if replanned := [tag for tag, part in planner.parts.items() if part.is_replanning and is_sound]:
            schedule.know(one for part in planner.parts.values() for one in part.renewed(time.time()).subjects())
            search.describe(plan=planner.describe())
        due = [row[0] for row in schedule.rows] if planner.is_full else self._due
        with run.store.transaction() as connection:
            search.conclude(removed, coverage, replanned)
            schedule.turns.add(
                connection, (Revisit(number, name, now(), result, name in stirred) for name, result in results.items())
            )
            facts = {"subjects": schedule.rows, "due": due, "is_basis": "" in replanned, "not_seen": len(not_seen)}
            schedule.turns.amend(connection, number, coverage=asdict(coverage), **facts)
        self._coverage = coverage
        if echoes := ", ".join(name for name in search.echoes.columns if name not in search.learned.get("hidden", ())):
            run.watcher.notify(f"{search.url}: these columns change with the query, and are not compared: {echoes}")
