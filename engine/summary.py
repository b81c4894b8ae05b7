"""The summary of a store: how many records, how complete, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor
from typing import Any

from .store import Store
from .store.history import History
from .store.locks import WRITER
from .store.sharing import SITE, Endings
from .store.store import RunFacts, SearchFacts
from .wording import held_words

MOST_GAPS = 200
TERMS = "terms"  # the kind of ending whose reason is the address of terms that were agreed to
BELIED = "a spot check found records that the table lacks: the site has changed, or the proof was wrong"
KILLED = "the crawl was killed"
_BASES = ("unknown", "estimated", "total", "proved")  # the whole is as weak as its weakest site
_SHOWN = {"rationed": "budget", "mismatch": "failed"}  # the statuses of endings that the summary does not have
_UNBEGUN: dict[str, Any] = {
    "share": None,
    "basis": "unknown",
    "range": None,
    "reason": "the crawl has not reached its form",
    "gaps": [],
}


def summarise(store: Store) -> dict[str, Any]:
    runs, searches = store.runs(), [_naming_held(_unless_belied(store, search)) for search in store.searches()]
    status, reason = (runs[-1].status, runs[-1].reason) if runs else (None, None)
    if status is None:
        is_running = store.locks.is_held(WRITER, even_shared=True)
        status = "running" if is_running else "interrupted"
        reason = "the crawl is under way" if is_running else KILLED
    coverages = [search.coverage or _UNBEGUN for search in searches] or [_UNBEGUN]
    weakest = min(coverages, key=lambda coverage: _BASES.index(coverage["basis"]))
    return {
        "status": status,
        "reason": reason or weakest["reason"],
        "records": sum(search.records for search in searches),
        "requests": sum(run.requests for run in runs),
        **_coverage(searches, weakest["basis"]),
        "gaps": _gaps(searches),
        "sites": list(_sites(store, searches, runs, (status, reason))),
        "robots_ignored": any(run.settings["robots_ignored"] for run in runs),
        "terms_accepted": sorted(ending.reason for ending in Endings(store).latest(TERMS)),
        "store": str(store.place),
        **({"discovery": _discovery(store)} if store.is_discovery() else {}),
        **(_refresh(store) if store.is_refreshed() else {}),
    }


def _sites(
    store: Store, searches: Sequence[SearchFacts], runs: Sequence[RunFacts], latest: tuple[str, str | None]
) -> Iterator[dict[str, Any]]:
    """A site that has not ended since its last page has the status of the run that stored that page."""
    endings = {ending.subject: ending for ending in Endings(store).latest(SITE)}
    earlier = {run.id: (run.status or "interrupted", run.reason if run.status else KILLED) for run in runs[:-1]}
    for search in searches:
        coverage, ending, run = search.coverage or _UNBEGUN, endings.get(search.url), store.last_run_on(search.id)
        status, reason = earlier.get(run, latest) if len(searches) > 1 else latest
        if ending and ending.run >= run:
            status, reason = _SHOWN.get(ending.status, ending.status), ending.reason
        elif not run and status == "finished":  # it was given to an earlier run, which never came to it
            status, reason = "interrupted", None
        facts = {"url": search.url, "status": status, "reason": reason or coverage["reason"], "records": search.records}
        yield facts | _coverage([search], coverage["basis"])


def _unless_belied(store: Store, search: SearchFacts) -> SearchFacts:
    if search.coverage.get("basis") != "proved" or not (missing := History(store, search.id).still_missing(search.url)):
        return search
    most = floor(1e4 * search.records / (search.records + len(missing))) / 1e4
    gap = {"query": "(empty query)", "cause": BELIED, "found": search.records, "stated": None}
    return replace(
        search, coverage={"share": most, "basis": "estimated", "range": [0.0, most], "reason": BELIED, "gaps": [gap]}
    )


def _naming_held(search: SearchFacts) -> SearchFacts:
    """Where nothing was found, the held values are the likeliest cause."""
    held, reason = held_words(search.asked.get("set", {})), search.coverage.get("reason")
    if search.records or not search.form or not reason or held in reason:
        return search
    return replace(search, coverage=search.coverage | {"reason": f"{reason} with {held}"})


def _refresh(store: Store) -> dict[str, Any]:
    from .refresh.summary import refresh_summary

    return refresh_summary(store)


def _discovery(store: Store) -> dict[str, Any]:
    from .store.web import WebStore

    web = WebStore(store)
    with web.reading():
        asked = web.asked() or {}
        return {"topic": asked["topic"], "strategy": asked["strategy"], **web.counts()}


def _coverage(searches: Sequence[SearchFacts], basis: str) -> dict[str, Any]:
    if basis == "unknown":
        return {"coverage": None, "coverage_basis": basis, "coverage_range": None}

    def pooled(shares: Sequence[float]) -> float:
        if len(shares) == 1 or not min(shares) or min(shares) == 1:
            return min(shares)
        sizes = (search.records / share for search, share in zip(searches, shares, strict=True))
        return floor(1e4 * sum(search.records for search in searches) / sum(sizes)) / 1e4

    ends = [pooled([search.coverage["range"][end] for search in searches]) for end in (0, 1)]
    share = pooled([search.coverage["share"] for search in searches])
    return {"coverage": share, "coverage_basis": basis, "coverage_range": ends}


def _gaps(searches: Sequence[SearchFacts]) -> list[dict[str, Any]]:
    gaps = [{"site": search.url, **gap} for search in searches for gap in search.coverage.get("gaps", ())]
    if len(gaps) <= MOST_GAPS:
        return gaps
    rest = gaps[MOST_GAPS - 1 :]
    others = {"query": f"({len(rest)} more slices)", "found": sum(gap["found"] for gap in rest), "stated": None}
    return [*gaps[: MOST_GAPS - 1], rest[0] | others | {"cause": "too many gaps to list one by one"}]
