"""`refresh --watch`."""

import time
from dataclasses import replace

import typer

from ...forms.refreshing.policies import SPREAD
from ..api import Crawl
from ..base.clock import unix_time
from ..base.errors import FormdiverError
from ..jobs.job import RefreshJob
from ..jobs.refresh import policy_and_interval
from ..store import Store
from ..store.revisits import Refreshes
from .console import say
from .running import EXIT_STATUS, Display, run_and_close


def keep_refreshing(job: RefreshJob, display: Display) -> None:
    """The store is free between runs. A site that is down is told of, and tried again."""
    while True:
        try:
            if (status := run_and_close(job, display)) == EXIT_STATUS["interrupted"]:
                raise typer.Exit(status)
        except FormdiverError as error:
            if error.exit_status != 1:
                raise
            say(f"formdiver: {error}")
        job = replace(job, everything=False)
        time.sleep(_rest(job))


def _rest(job: RefreshJob) -> float:
    """There is a least rest, or a budget would bound nothing."""
    due = Crawl(job.db).summary.get("refresh", {}).get("next_due")
    with Store(job.db) as store:
        interval = policy_and_interval(job, Refreshes(store))[1]
    return max(unix_time(due) + 1 - time.time() if due else 0, interval / SPREAD)
