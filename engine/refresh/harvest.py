"""Takes one form's pages in a refresh: as a crawl does, but from the known queries and into the records' history."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ...forms.extraction.likeness import is_alike
from ...forms.extraction.linkage import Amendments
from ...forms.extraction.links import canonical
from ...forms.messages import Page
from ...forms.outcome import Outcome, Record
from ...forms.planning.planner import Planner
from ...forms.query import Step
from ...forms.reading import Reader
from ...forms.refreshing.basis import Basis, teach
from ...forms.refreshing.changes import Echoes, changed_columns, gained_columns, has_changed
from ...forms.refreshing.pairing import displaced, successors
from ...forms.refreshing.planner import RefreshPlanner
from ...forms.refreshing.policies import Subject
from ...forms.refreshing.steadiness import CONTROL
from ...lvs.manager import LvsManager
from ..crawling.finder import FormPage
from ..crawling.harvest import Harvest
from ..errors import FormdiverError
from ..jobs.job import Job
from ..runs.run import Run
from ..store.sharing import FINISHED, Endings
from ..store.store import SearchFacts, unix_time
from ..store.versions import Fields, RefreshStore
from .conditional import NOT_MODIFIED, ConditionalFetcher
from .schedule import Schedule


class RefreshHarvest(Harvest):
    planner: RefreshPlanner
    search: RefreshStore

    def __init__(
        self,
        run: Run,
        job: Job,
        site: SearchFacts,
        schedule: Schedule,
        fetcher: ConditionalFetcher,
        reader: Reader,
        found: FormPage,
        everything: bool,
    ) -> None:
        self._run, self._site, self._schedule, self._fetcher = run, site, schedule, fetcher
        self._everything = everything
        self.due: list[str] = []
        self.echoes = Echoes(site.learned.get("echoes", ()))
        self.coverage = site.coverage  # it stands until the turn has ended
        fetcher.search.compare = self._compare
        super().__init__(job, fetcher.search, reader, found, run.notifier(site.url))

    def _new_planner(self) -> RefreshPlanner:
        crawl, latest = (
            RefreshStore(self._run.store, self.search.id, one) for one in (0, self._schedule.turns.basis())
        )
        teacher = self._replayed(crawl, None)
        latest = max(crawl, latest, key=lambda pages: pages.last_page())
        planner = teacher if latest is crawl else self._replayed(latest, teacher)
        is_finished = latest is not crawl or self._is_finished(crawl)
        basis = Basis(planner, is_finished=is_finished, stated_size=self._site.plan.get("stated_total"))
        self._schedule.know(subjects_of(basis, unix_time(latest.last_page().at)))
        is_full = self._everything or (bool(basis.covering.counts) and self._schedule.wants_full_turn())
        self.due = self._schedule.due(self._run.budget, is_full)
        return RefreshPlanner(
            self.form, self._brief, self._lvs(), teacher, basis, set(self.due), self._earlier_records()
        )

    def _lvs(self) -> LvsManager:
        return LvsManager(deepcopy(self.job.lvs))

    def _replayed(self, pages: RefreshStore, teacher: Planner | None) -> Planner:
        """Outcomes that set an input which the form has lost teach nothing of it."""
        planner, outcomes = (
            Planner(self.form, self._brief, self._lvs()),
            [one for one in pages.outcomes() if one.step.purpose != CONTROL],
        )
        if teacher:
            teach(planner, teacher)
        if all(self.form.input(name) for outcome in outcomes for name, _ in outcome.step.query.filters):
            for outcome in outcomes:
                planner.observe(outcome)
        return planner

    def _is_finished(self, crawl: RefreshStore) -> bool:
        store, since = self._run.store, crawl.last_page().run
        done = {one.run for one in Endings(store).of_subject(self._site.url) if one.status == FINISHED}
        crawls = (run for run in store.runs() if run.id >= since and "refresh" not in run.settings)
        return (
            any(run.status == "finished" or run.id in done for run in crawls)
            or self._site.coverage.get("basis") == "proved"
        )

    def _earlier_records(self) -> list[str]:
        return self.search.earlier_records()

    def take(self, step: Step, page: Page, requests: int, at: str) -> Outcome:
        if page.status != NOT_MODIFIED or not (unchanged := self._fetcher.unchanged(step)):
            return super().take(step, page, requests, at)
        self.take_outcome(outcome := replace(unchanged, requests=requests), at)
        return outcome

    def _keep(self, outcome: Outcome, at: str, sample: Page | None, amendments: Amendments | None) -> int:
        usual = dict.fromkeys(self.search.columns, "")
        is_foreign = len(outcome.records) > 1 and not any(is_alike(usual, one.fields) for one in outcome.records)
        if is_foreign and usual and not self.records:
            raise FormdiverError(
                f"{self.search.url} lists its records with other columns than before, so they cannot be compared;"
                " the table is as it was. Crawl it into another --db"
            )
        self.echoes.observe(outcome, self.reader.extractor.wrapper)
        return super()._keep(outcome, at, sample, amendments)

    def _learned(self) -> dict[str, Any]:
        return super()._learned() | {"echoes": list(self.echoes.columns)}

    def reconcile(self, missed: list[str]) -> dict[str, str]:
        """Corrects the changes by what only the whole turn shows. Gives the earlier ids of seeming newcomers."""
        search, wrapper = self.search, self.echoes.beside(self.reader.extractor.wrapper)
        earlier: dict[str, str] = {}
        if not self.job.recipe.key and (added := search.added_records()):
            search.exchange(swapped := displaced({key: old for key, old, _ in search.revisions()}, added, wrapper))
            if missed:
                added = search.added_records() if swapped else added
                others = {key: fields for key, fields in search.every_record() if key not in added}
                earlier = successors({key: others.pop(key) for key in missed}, added, others, wrapper)
                search.inherit(earlier)
        revisions = search.revisions()
        gained = gained_columns([(old, new) for _, old, new in revisions], self.records)
        search.retract([key for key, old, new in revisions if not has_changed(old, new, wrapper, gained)])
        return earlier

    def _compare(self, old: Fields, record: Record, page: Outcome) -> bool | None:
        """A site may answer a lone match with the record's own page, which words things otherwise than a list."""
        wrapper = self.reader.extractor.wrapper
        is_own_page = record.url and canonical(record.url, wrapper.passing) == canonical(page.url, wrapper.passing)
        if len(page.records) == 1 and wrapper.patterns and (is_own_page or not is_alike(old, record.fields)):
            return None
        return bool(changed_columns(old, record.fields, self.echoes.beside(wrapper)))

    def report(self, *, with_plan: bool) -> dict[str, Any]:
        if with_plan and self.gaps:
            self.search.describe(coverage=self.coverage | {"gaps": [*self.coverage["gaps"], *self.gaps]})
        return {"share": None, "basis": "unknown"}


def subjects_of(basis: Basis, at: float) -> Iterable[Subject]:
    subjects: dict[str, Subject] = {}
    for reading in basis.covering.readings:
        kind = " ".join(basis.planner.survey.ledger.template(reading.query.filters))
        subject = subjects.setdefault(reading.subject, Subject(reading.subject, 0, kind, 1, at))
        subject.pages += reading.pages
        subject.importance += len(reading.ids)
    return subjects.values()
