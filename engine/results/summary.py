"""The summary of a store: how many records, how complete, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from math import floor
from typing import Any

from ...forms.model import UNBEGUN, Basis, Coverage, Gap
from ...forms.model.coverage import ScopeCoverage
from ...forms.model.scope import describe_scope, scope_flags
from ..store import Store
from ..store.history import History
from ..store.locks import WRITER
from ..store.lookup_table import count_records, row_counts
from ..store.sharing import SITE, TERMS, TaskResults
from ..store.store import RunFacts, SearchFacts
from .spending import spending_of

MOST_GAPS = 200
BELIED = "a spot check found records that the table lacks: the site has changed, or the proof was wrong"
KILLED = "the crawl was killed"
_SHOWN = {"rationed": "budget", "mismatch": "failed"}  # the statuses of results that the summary does not have


def summarise(store: Store) -> dict[str, Any]:
    runs, searches = store.runs(), [_naming_held(_unless_belied(store, search)) for search in store.searches()]
    searches, lookups = _with_lookups(store, searches)
    status, reason = (runs[-1].status, runs[-1].reason) if runs else (None, None)
    if status is None:
        is_running = store.locks.is_held(WRITER, even_shared=True)
        status = "running" if is_running else "interrupted"
        reason = "the crawl is under way" if is_running else KILLED
    weakest = min(
        (search.coverage for search in searches), key=lambda one: list(Basis).index(one.basis), default=UNBEGUN
    )
    return {
        "status": status,
        "reason": reason or weakest.reason,
        "records": sum(search.records for search in searches),
        **spending_of(store, runs, searches).summary(),
        **_coverage(searches, weakest.basis),
        "scope": scope_summaries(searches),
        "gaps": _gaps(searches),
        "sites": list(_sites(store, searches, runs, (status, reason))),
        "robots_ignored": any(run.settings["robots_ignored"] for run in runs),
        "terms_accepted": sorted(result.reason for result in TaskResults(store).latest(TERMS)),
        "store": str(store.place),
        **lookups,
        **({"discovery": _discovery(store)} if store.is_discovery() else {}),
        **(_refresh(store) if store.is_refreshed() else {}),
    }


def _with_lookups(store: Store, searches: list[SearchFacts]) -> tuple[list[SearchFacts], dict[str, Any]]:
    """A look-up has its store to itself."""
    if not (searches and "lookup" in searches[0].learned):
        return searches, {}
    with store.reading():
        records, counts = count_records(store.database, searches[0].id), row_counts(store.database, searches[0].id)
    return [replace(searches[0], records=records)], {"lookups": counts}


def _sites(
    store: Store, searches: Sequence[SearchFacts], runs: Sequence[RunFacts], latest: tuple[str, str | None]
) -> Iterator[dict[str, Any]]:
    """A site that has not ended since its last page has the status of the run that stored that page."""
    task_results = {result.subject: result for result in TaskResults(store).latest(SITE)}
    earlier = {run.id: (run.status or "interrupted", run.reason if run.status else KILLED) for run in runs[:-1]}
    for search in searches:
        coverage, result, run = search.coverage, task_results.get(search.url), store.last_run_on(search.id)
        status, reason = earlier.get(run, latest) if len(searches) > 1 else latest
        if result and result.run >= run:
            status, reason = _SHOWN.get(result.status, result.status), result.reason
        elif not run and status == "finished":  # it was given to an earlier run, which never came to it
            status, reason = "interrupted", None
        facts = {"url": search.url, "status": status, "reason": reason or coverage.reason, "records": search.records}
        yield facts | _coverage([search], coverage.basis)


def _unless_belied(store: Store, search: SearchFacts) -> SearchFacts:
    if not search.coverage.is_proved or not (missing := History(store, search.id).still_missing()):
        return search
    most = floor(1e4 * search.records / (search.records + len(missing))) / 1e4
    gap = Gap("(empty query)", BELIED, search.records, None)
    scopes = tuple(ScopeCoverage(one.scope, None, Basis.UNKNOWN) for one in search.coverage.scopes)
    return replace(search, coverage=Coverage(most, Basis.ESTIMATED, (0.0, most), BELIED, (gap,), scopes))


def _naming_held(search: SearchFacts) -> SearchFacts:
    """Where nothing was found, the held values are the likeliest cause."""
    held, reason = " or ".join(map(scope_flags, filter(None, search.scopes))), search.coverage.reason
    if search.records or not search.form or search.coverage is UNBEGUN or held in reason:
        return search
    return replace(search, coverage=replace(search.coverage, reason=f"{reason} with {held}"))


def scope_summaries(searches: Sequence[SearchFacts]) -> list[dict[str, Any]]:
    """Where several sites have one, its figure is that of the least complete."""
    by_words: dict[str, list[ScopeCoverage]] = {}
    for search in searches:
        alike = (ScopeCoverage(scope, search.coverage.share, search.coverage.basis) for scope in search.scopes)
        for one in search.coverage.scopes or alike:
            by_words.setdefault(describe_scope(one.scope), []).append(one)
    least = {words: min(own, key=lambda one: one.share or 0) for words, own in by_words.items()}
    return [
        {"set": one.scope, "words": words, "coverage": one.share, "coverage_basis": one.basis.value}
        for words, one in least.items()
        if any(other.scope for other in least.values())
    ]


def _refresh(store: Store) -> dict[str, Any]:
    from .freshness import refresh_summary

    return refresh_summary(store)


def _discovery(store: Store) -> dict[str, Any]:
    from ..store.web import WebStore

    web = WebStore(store)
    with web.reading():
        asked = web.asked() or {}
        return {"topic": asked["topic"], "strategy": asked["strategy"], **web.counts()}


def _coverage(searches: Sequence[SearchFacts], basis: Basis) -> dict[str, Any]:
    if basis is Basis.UNKNOWN:
        return {"coverage": None, "coverage_basis": basis.value, "coverage_range": None}

    def pooled(shares: Sequence[float]) -> float:
        if len(shares) == 1 or not min(shares) or min(shares) == 1:
            return min(shares)
        sizes = (search.records / share for search, share in zip(searches, shares, strict=True))
        return floor(1e4 * sum(search.records for search in searches) / sum(sizes)) / 1e4

    ends = [pooled([(search.coverage.range or (0, 0))[end] for search in searches]) for end in (0, 1)]
    share = pooled([search.coverage.share or 0 for search in searches])
    return {"coverage": share, "coverage_basis": basis.value, "coverage_range": ends}


def _gaps(searches: Sequence[SearchFacts]) -> list[dict[str, Any]]:
    gaps = [{"site": search.url, **asdict(gap)} for search in searches for gap in search.coverage.gaps]
    if len(gaps) <= MOST_GAPS:
        return gaps
    rest = gaps[MOST_GAPS - 1 :]
    others = {"query": f"({len(rest)} more slices)", "found": sum(gap["found"] for gap in rest), "stated": None}
    return [*gaps[: MOST_GAPS - 1], rest[0] | others | {"cause": "too many gaps to list one by one"}]
