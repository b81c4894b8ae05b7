"""The summary of a store: how many records, how complete, and why."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import floor
from typing import Any

from .store import Store
from .store.database import is_being_written
from .store.history import History
from .store.store import SearchFacts

MOST_GAPS = 200
BELIED = "a spot check found records that the table lacks: the site has changed, or the proof was wrong"
_BASES = ("unknown", "estimated", "total", "proved")  # the whole is as weak as its weakest site
_UNBEGUN: dict[str, Any] = {
    "share": None,
    "basis": "unknown",
    "range": None,
    "reason": "the crawl has not reached its form",
    "gaps": [],
}


def summarise(store: Store) -> dict[str, Any]:
    runs, searches = store.runs(), [_unless_belied(store, search) for search in store.searches()]
    status, reason = (runs[-1].status, runs[-1].reason) if runs else (None, None)
    if status is None:
        is_running = is_being_written(store.path)
        status = "running" if is_running else "interrupted"
        reason = "the crawl is under way" if is_running else "the crawl was killed"
    coverages = [search.coverage or _UNBEGUN for search in searches] or [_UNBEGUN]
    weakest = min(coverages, key=lambda coverage: _BASES.index(coverage["basis"]))
    return {
        "status": status,
        "reason": reason or weakest["reason"],
        "records": sum(search.records for search in searches),
        "requests": sum(run.requests for run in runs),
        **_coverage(searches, weakest["basis"]),
        "gaps": _gaps(searches),
        "robots_ignored": any(run.settings["robots_ignored"] for run in runs),
        "store": str(store.path),
        **({"discovery": _discovery(store)} if store.is_discovery() else {}),
        **(_refresh(store) if store.is_refreshed() else {}),
    }


def _unless_belied(store: Store, search: SearchFacts) -> SearchFacts:
    if search.coverage.get("basis") != "proved" or not (missing := History(store, search.id).still_missing(search.url)):
        return search
    most = floor(1e4 * search.records / (search.records + len(missing))) / 1e4
    gap = {"query": "(empty query)", "cause": BELIED, "found": search.records, "stated": None}
    return replace(
        search, coverage={"share": most, "basis": "estimated", "range": [0.0, most], "reason": BELIED, "gaps": [gap]}
    )


def _refresh(store: Store) -> dict[str, Any]:
    from .refresh.summary import refresh_summary

    return refresh_summary(store)


def _discovery(store: Store) -> dict[str, Any]:
    from .store.web import WebStore

    web = WebStore(store)
    with web.transaction():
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
