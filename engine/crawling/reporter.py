"""Keeps the store's account of one harvest, and the watcher's, up to date while it goes on."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from ...forms.model import UNBEGUN, Coverage, Step
from ..base.errors import FormdiverError
from ..runs.progress import Progress
from ..runs.run import Run
from .harvest import Harvest
from .lacks import list_lacks

REPORT_EVERY = 1.0  # seconds; longer where working out the coverage is slow, or there are many to work out
PLAN_EVERY = 30  # reports


class Reporter:
    def __init__(self, run: Run, harvest: Harvest, report: Callable[[bool], Coverage] | None = None) -> None:
        """`report` stores the coverage, with the plan or without, and gives it."""
        self.run, self.harvest, self._report = run, harvest, report or harvest.report
        self._counted = harvest.records
        self._coverage = UNBEGUN
        self._report_at = 0.0
        self._reports = 0
        self.queries_left: Callable[[], int | None] = lambda: None  # a look-up knows

    def __enter__(self) -> Self:
        self.run.harvests += 1
        return self

    def __exit__(self, *_: object) -> None:
        self.run.harvests -= 1
        with suppress(FormdiverError):  # a full disk has been reported by the write that met it
            list_lacks(self.harvest, Counter())
            self._report(True)

    def show_step(self, step: Step) -> None:
        self.show(str(step))
        self.run.budget.check_records()

    def show(self, doing: str, details_left: int | None = None) -> None:
        """Called after every page."""
        run, records = self.run, self.harvest.records
        run.budget.add_records(records - self._counted)
        self._counted = records
        if (started := time.monotonic()) >= self._report_at:
            self._reports += 1
            self._coverage = self._report(self._reports % PLAN_EVERY == 0)
            run.budget.save()
            self._report_at = started + max(REPORT_EVERY, 30 * run.harvests * (time.monotonic() - started))
        if run.has_many_sites:
            run.tell(f"{self.harvest.search.url} {doing}")
        else:
            share, basis = self._coverage.share, self._coverage.basis
            progress = Progress(records, run.budget.requests, doing, share, basis, details_left)
            run.watcher.update(replace(progress, queries_left=self.queries_left()))
