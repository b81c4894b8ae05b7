"""Every request of a store under one use, and every use under one purpose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from ...forms.model import FAULTS, purposes
from ..base import accounts
from ..store import Store
from ..store.costs import PageCosts, count_links, count_own_pages, page_costs
from ..store.history import verifications
from ..store.store import RunFacts, SearchFacts

FORM, PROBES = "finding the form", "probes"
NEW_RECORDS, ANSWERS = "new records", "answers"
CHECKS, SLICES = "checks", "empty slices"
REPEATS, GUESSES, FAILURES = "known records", "empty guesses", "failures"

USES = {
    "learning": (FORM, PROBES, accounts.LESSONS),
    "harvest": (NEW_RECORDS, ANSWERS, accounts.OWN_PAGES, accounts.LINKS),
    "proof": (CHECKS, SLICES),
    "waste": (REPEATS, GUESSES, FAILURES, accounts.RETRIES, accounts.RETURNS, accounts.UNREAD),
}
_PROBING = {purposes.NONSENSE, purposes.WILDCARD, purposes.DEFAULTS, purposes.WITNESS, purposes.WIDEN, purposes.TRIAL}
_CHECKING = {
    purposes.CHECK,
    purposes.OMISSION,
    purposes.CANARY,
    purposes.CONTROL,
    purposes.FAIR_SAMPLE,
    *purposes.REREADINGS,
    "audit",
}


@dataclass(frozen=True)
class Spending:
    uses: Counter[str]
    floor: int  # each site's records over its largest page
    browser_searches: int = 0
    # Neither budgets nor the stated number of requests count these.
    robots: int = 0
    spot_checks: int = 0

    @property
    def by_purpose(self) -> dict[str, int]:
        return {purpose: sum(self.uses[use] for use in uses) for purpose, uses in USES.items()}

    def summary(self) -> dict[str, Any]:
        return {
            "requests": self.uses.total(),
            "requests_by_purpose": self.by_purpose,
            "requests_floor": self.floor,
            "robots_requests": self.robots,
            "browser_searches": self.browser_searches,
        }


def spending_of(store: Store, runs: Sequence[RunFacts], searches: Sequence[SearchFacts]) -> Spending:
    """What neither a page nor an account explains went into finding forms, whose pages are not stored."""
    pages = page_costs(store)
    uses, tally, rest = _uses_of(pages), Counter[str](), Counter({run.id: run.requests for run in runs})
    for run in runs:
        tally.update(own := run.settings.get("tally", {}))
        rest[run.id] -= sum(own.get(use, 0) for listed in USES.values() for use in listed)
    for page in pages:
        rest[page.run] -= page.requests
    robots = tally.pop(accounts.ROBOTS, 0)
    browser_searches = tally.pop(accounts.BROWSER_SEARCHES, 0)
    uses.update(tally)
    uses[FORM] = (+rest).total()  # a run that was killed has stored more pages than it had counted
    if not all("tally" in run.settings for run in runs):  # earlier releases kept none, so a page counts as a request
        for use, count in (accounts.LINKS, count_links(store)), (accounts.OWN_PAGES, count_own_pages(store)):
            uncounted = min(uses[FORM], max(0, count - uses[use]))
            uses.update({use: uncounted, FORM: -uncounted})
    spot_checks = sum(check["requests"] + check.get("robots", 0) for check in verifications(store))
    return Spending(uses, _floor(pages, searches), browser_searches, robots, spot_checks)


def spending_on(store: Store, search: SearchFacts) -> Spending:
    """Only the crawl's result pages are known by site."""
    pages = [page for page in page_costs(store) if page.search == search.id and not page.is_revisit]
    return Spending(_uses_of(pages), _floor(pages, [search]))


def _uses_of(pages: Iterable[PageCosts]) -> Counter[str]:
    uses = Counter[str]()
    for page in pages:
        uses[use_of(page)] += page.requests
    return uses


def use_of(page: PageCosts) -> str:
    is_probe = page.purpose in _PROBING or page.purpose.endswith("probe")
    if page.verdict in FAULTS and not is_probe:
        return FAILURES
    if page.has_new:
        return NEW_RECORDS
    if page.purpose in _CHECKING or page.is_repeat:
        return CHECKS
    if is_probe and not page.is_revisit:
        return PROBES
    if page.purpose == "look-up" or (page.is_revisit and page.has_rows):
        return ANSWERS
    return REPEATS if page.has_rows else GUESSES if page.is_guess else SLICES


def _floor(pages: Iterable[PageCosts], searches: Iterable[SearchFacts]) -> int:
    largest = Counter[int]()
    for page in pages:
        largest[page.search] = max(largest[page.search], page.most_rows)
    return sum(ceil(search.records / largest[search.id]) for search in searches if largest[search.id])
