"""All that a report says of a store as a whole. What it says of one site is read only if there is room to show it."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

from ..base.wording import Data
from ..results.explaining.language import Language, language_of
from ..results.site_files import chosen_site
from ..results.spending import Spending, spending_of, spending_on
from ..results.summary import scope_summaries, summarise
from ..store import Store
from ..store.history import Extent, History, extent_of, verifications
from ..store.revisits import Refreshes
from ..store.store import RunFacts, SearchFacts

BEST_FINDS = 50
SITES_HEARD, ROWS_HEARD = 20, 20  # that decide the language


@dataclass(frozen=True)
class Facts:
    summary: dict[str, Any]
    runs: list[RunFacts]
    searches: list[SearchFacts]
    extent: Extent
    spending: Spending
    checks: list[dict[str, Any]]  # rounds of spot checks, oldest first
    still_missing: list[dict[str, str]]  # found by any round, and not by the crawl since
    refreshes: list[dict[str, Any]]  # each one's number, start, and counts of added, changed and removed
    pages: list[dict[str, Any]]  # the best of a discovery
    forms: list[dict[str, Any]]


def read_facts(store: Store, site: str | None = None) -> Facts:
    summary = summarise(store)
    if site and len(summary["sites"]) > 1:
        return _of_one_site(store, summary, chosen_site(store.sites(), site))
    searches, checks = store.searches(site and chosen_site(store.sites(), site)), verifications(store)
    if "lookups" in summary:
        searches = [replace(searches[0], records=summary["records"])]  # without those that only tested the site
    doubted = {row["_site"] for check in checks for row in check["missing_records"]}
    missing = [row for one in searches if one.url in doubted for row in History(store, one.id).still_missing()]
    pages, forms = _best_finds(store) if "discovery" in summary else ([], [])
    log = Refreshes(store)
    refreshes = [{"number": one.number, "at": one.started_at, **log.counts(one.number)} for one in log.all()]
    spending = spending_of(store, runs := store.runs(), searches)
    summary |= spending.summary()  # a crawl may have gone on meanwhile
    return Facts(summary, runs, searches, extent_of(store), spending, checks, missing, refreshes, pages, forms)


def _best_finds(store: Store) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    from ..store.web import WebStore  # slow to load

    web = WebStore(store)
    with web.reading():
        return list(islice(web.relevant_pages(), BEST_FINDS)), list(islice(web.forms(), BEST_FINDS))


def _of_one_site(store: Store, summary: Data, url: str) -> Facts:
    """Refreshes and rounds of spot checks are counted over all the sites, and so are left out."""
    (search,) = store.searches(url)
    own, extent = site_summaries(summary, [search])[0], extent_of(store, search.id)
    spending, missing = spending_on(store, search), History(store, search.id).still_missing()
    own |= spending.summary() | {key: summary[key] for key in ("robots_ignored", "terms_accepted")}
    return Facts(own, store.runs(), [search], extent, spending, [], missing, [], [], [])


def site_summaries(summary: Data, searches: list[SearchFacts]) -> list[dict[str, Any]]:
    """Each as if its site were the only one."""
    sites, listed = {site["url"]: site for site in summary["sites"]}, defaultdict(list)
    for gap in summary["gaps"]:
        listed[gap["site"]].append(gap)

    def gaps(search: SearchFacts) -> list[Data]:
        """The summary lists only so many."""
        return listed[search.url] or [asdict(gap) for gap in search.coverage.gaps]

    return [
        sites[one.url] | {"sites": [sites[one.url]], "gaps": gaps(one), "scope": scope_summaries([one])}
        for one in searches
    ]


def language_for(store: Store, searches: list[SearchFacts], *others: str) -> Language:
    """That of the sites' titles and labels, of their records, or of the other texts."""
    largest = sorted(searches, key=lambda search: -search.records)[:SITES_HEARD]
    titles = (search.form.get("title", "") for search in largest)
    labels = (item["label"] for search in largest for item in search.form.get("inputs", ()))
    rows = (row for search in largest for row in History(store, search.id).first(ROWS_HEARD))
    values = (value[:200] for row in rows for name, value in row.items() if not name.startswith("_"))
    return language_of(" ".join([*titles, *labels]), " ".join(values), " ".join(others))
