"""`refresh --watch`."""

from __future__ import annotations

import time
from dataclasses import replace

import typer

from ...forms.refreshing.policies import SPREAD
from ..api import Crawl
from ..errors import FormdiverError
from ..jobs.job import Job
from ..refresh.wishes import Wishes
from ..store import Store
from ..store.revisits import Refreshes
from ..store.store import unix_time
from .console import say
from .running import EXIT_STATUS, Display, run_and_close


def keep_refreshing(job: Job, display: Display) -> None:
    """The store is free between runs. A site that is down is told of, and tried again."""
    assert job.wishes
    later = replace(job.wishes, everything=False)
    while True:
        try:
            if (status := run_and_close(job, display)) == EXIT_STATUS["interrupted"]:
                raise typer.Exit(status)
        except FormdiverError as error:
            if error.exit_status != 1:
                raise
            say(f"formdiver: {error}")
        job = replace(job, wishes=later)
        time.sleep(_rest(job, later))


def _rest(job: Job, wishes: Wishes) -> float:
    """There is a least rest, or a budget would bound nothing."""
    due = Crawl(job.db).summary.get("refresh", {}).get("next_due")
    with Store(job.db) as store:
        interval = wishes.settled(Refreshes(store))[1]
    return max(unix_time(due) + 1 - time.time() if due else 0, interval / SPREAD)
