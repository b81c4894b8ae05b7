"""What the summary of a refreshed store gains."""

import time
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from ..refreshing.schedule import Schedule
from ..store import Store
from ..store.lookup_changes import count_changes
from ..store.page_versions import PageVersions
from ..store.revisits import Refreshes, Turns


def refresh_summary(store: Store) -> dict[str, Any]:
    refreshes = Refreshes(store)
    latest = refreshes.all()[-1]
    schedules = [Schedule(Turns(store, number), latest) for number in (None, *(site.id for site in store.searches()))]
    with store.reading():
        known = PageVersions(store.database).known_only()
    pages = Counter(fresh=0, stale=0, waiting=0, known=known)
    due_times = []
    for schedule in schedules:
        is_under_way = schedule.begun and not schedule.has_ended and not latest.ended_at
        waiting = set(schedule.begun.due if schedule.begun and is_under_way else ())
        for subject, due in schedule.due_times():
            pages["waiting" if subject.name in waiting else "fresh" if time.time() < due else "stale"] += subject.pages
            due_times.append(due)
    facts = {
        "number": latest.number,
        "requests": sum(run.requests for run in store.runs() if run.settings.get("refresh") == latest.number),
        "policy": latest.policy,
        "pages": dict(pages),
        "next_due": datetime.fromtimestamp(min(due_times), UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if due_times else None,
    }
    not_seen = sum(schedule.latest.not_seen for schedule in schedules if schedule.latest)
    return _counts(store, latest.number) | {"not_seen": not_seen, "refresh": facts}


def _counts(store: Store, number: int) -> dict[str, int]:
    """A look-up's changes are of its rows: one may gain a record that another had already."""
    if listed := next((site for site in store.searches() if "lookup" in site.learned), None):
        with store.reading():
            return count_changes(store.database, listed.id, number)
    return Refreshes(store).counts(number)
