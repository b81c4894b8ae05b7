"""All that a report says, read from the store. Only a sample of the records is read, so size costs little."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..base.wording import QueryWords
from ..results.summary import summarise
from ..store import Store
from ..store.history import History, PageFacts, verifications
from ..store.revisits import Refreshes
from ..store.store import RunFacts, SearchFacts
from ..store.web import WebStore

SAMPLE, LEAST_SAMPLE = 10_000, 500  # records: of all sites, and of each
BEST_FINDS = 50


@dataclass(frozen=True)
class Site:
    search: SearchFacts
    labels: QueryWords
    columns: list[str]
    visits: list[PageFacts]
    sample: list[dict[str, str]]


@dataclass(frozen=True)
class Facts:
    summary: dict[str, Any]
    runs: list[RunFacts]
    sites: list[Site]
    checks: list[dict[str, Any]]  # rounds of spot checks, oldest first
    still_missing: list[dict[str, str]]  # found by any round, and not by the crawl since
    refreshes: list[tuple[object, ...]]  # each one's number, start, and counts of added, changed and removed
    pages: list[dict[str, Any]]  # the best of a discovery
    forms: list[dict[str, Any]]


def read_facts(store: Store) -> Facts:
    checks, sites, still_missing = verifications(store), [], []
    searches = store.searches()
    size = max(SAMPLE // max(len(searches), 1), LEAST_SAMPLE)
    for search in searches:
        history = History(store, search.id)
        sites.append(Site(search, QueryWords(search.form), history.columns, history.visits(), history.sample(size)))
        still_missing += history.still_missing()
    web = WebStore(store)
    with web.reading():
        pages, forms = (list(islice(rows, BEST_FINDS)) for rows in (web.relevant_pages(), web.forms()))
    log = Refreshes(store)
    refreshes = [(one.number, one.started_at, *log.counts(one.number).values()) for one in log.all()]
    return Facts(summarise(store), store.runs(), sites, checks, still_missing, refreshes, pages, forms)
