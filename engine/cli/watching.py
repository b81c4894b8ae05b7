"""Runs a refresh for the command line, once or for ever."""

from __future__ import annotations

import time

from ...forms.refreshing.policies import SPREAD
from ..api import Crawl
from ..errors import FormdiverError
from ..job import Job
from ..progress import Watcher
from ..refresh.running import Wishes, run_refresh
from ..refresh.schedule import seconds
from ..store import Store
from ..store.revisits import Refreshes
from .closing import closing_lines, verdict_lines
from .console import answer_json, say
from .running import EXIT_STATUS, Display, watched


def refresh_once(job: Job, wishes: Wishes, display: Display) -> int:
    """Gives the exit status."""

    async def carry_out(job: Job, watcher: Watcher) -> Crawl:
        await run_refresh(job, wishes, watcher)
        return Crawl(job.db)

    summary = watched(job, display, carry_out).summary | {"store": str(job.db)}
    status = EXIT_STATUS[summary["status"]]
    if display.json:
        answer_json(summary)
    if status or not display.quiet:
        say(*(verdict_lines(summary) if display.quiet else closing_lines(summary, job)))
    return status


def keep_refreshing(job: Job, wishes: Wishes, display: Display) -> int:
    """The store is free between runs. A site that is down is told of, and tried again."""
    while True:
        try:
            if (status := refresh_once(job, wishes, display)) == EXIT_STATUS["interrupted"]:
                return status
        except FormdiverError as error:
            if error.exit_status != 1:
                raise
            say(f"formdiver: {error}")
        wishes = Wishes(False, wishes.policy, wishes.interval)
        time.sleep(_rest(job, wishes))


def _rest(job: Job, wishes: Wishes) -> float:
    """There is a least rest, or a budget would bound nothing."""
    due = Crawl(job.db).summary.get("refresh", {}).get("next_due")
    with Store(job.db) as store:
        interval = wishes.settled(Refreshes(store))[1]
    return max(seconds(due) + 1 - time.time() if due else 0, interval / SPREAD)
