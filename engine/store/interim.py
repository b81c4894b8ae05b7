"""What crawls and look-ups have found between two refreshes. The later one reports it, since no other would."""

from ..base.clock import now
from .store import Store

UNREPORTED = -1  # a match's `added_in`, until the next refresh ends

# A site that is new to the store has no changes, and a look-up's are those of its matches.
_FINDS = """
SELECT record.search_id, key FROM record JOIN page ON page.id = first_page_id
WHERE page.refresh = 0 AND page.run_id > ?2 AND record.search_id IN (SELECT search_id FROM page WHERE run_id <= ?2)
AND record.search_id NOT IN (SELECT search_id FROM lookup)
"""
_FORGET = f"DELETE FROM version WHERE refresh_id = ?1 AND (search_id, key) IN ({_FINDS})"
_ADD = f"""
INSERT INTO version (refresh_id, search_id, key, change, ended_at)
SELECT ?1, search_id, key, 'added', ?3 FROM ({_FINDS}) AS finds
"""
_ADD_MATCHES = f"UPDATE lookup_match SET added_in = ? WHERE added_in = {UNREPORTED} AND removed_in IS NULL"


def count_as_added(store: Store, refresh: int) -> None:
    """At the end of a refresh. A find that it has seen change is no more than an addition."""
    runs = [run for run in store.runs() if "refresh" in run.settings]
    since = max((run.id for run in runs if run.settings["refresh"] < refresh), default=runs[0].id)
    with store.transaction():
        store.database.run(_FORGET, refresh, since)
        store.database.run(_ADD, refresh, since, now())
        store.database.run(_ADD_MATCHES, refresh)
