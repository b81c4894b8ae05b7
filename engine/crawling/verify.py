"""Spot checks: asks the site what the crawl never asked, and looks each hit up in the table, which stays as it is."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

from ...forms.model import Outcome, Page, Role, Step, Verdict, describe
from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ...forms.scoping.checking import checks_within
from ...forms.spot_checks import LATER_PAGE, OTHER_ORDER, SpotChecks
from ...forms.viewing import failure
from ..base.accounts import ROBOTS
from ..base.clock import now
from ..base.errors import FormdiverError, UsageError
from ..base.wording import QueryWords
from ..controller import Answer, CrawlController, Source
from ..fetch.budget import Budget
from ..jobs.job import CrawlJob, prepare
from ..jobs.options import File, Options
from ..runs.network import Network
from ..store import Store
from ..store.history import History, add_verification, verifications
from ..store.store import SearchFacts
from .finder import FormPage, finder_for
from .harvest import challenge_by, planner_maker, scoped_crawl

MOST_PAGES = 3  # of one query
MOST_LISTED = 500  # missing records
SAMPLE = 1500  # records that the terms are drawn from


@dataclass
class _Findings:
    checks: list[dict[str, Any]] = field(default_factory=list)
    hits: set[tuple[int, str]] = field(default_factory=set)  # by search and record
    missing: dict[tuple[int, str], dict[str, str]] = field(default_factory=dict)

    def add(self, search: SearchFacts, history: History, pages: list[Outcome]) -> None:
        step = pages[0].step
        found = {record.id: (record, page.url) for page in pages for record in page.records}
        known = history.current(list(found))
        for key, (record, url) in found.items():
            self.hits.add((search.id, key))
            if key not in known:
                provenance = {"_id": key, "_source": url, "_query": str(step.query), "_site": search.url}
                self.missing.setdefault((search.id, key), record.fields | provenance)
        label = _label(search, step)
        facts = {"site": search.url, "kind": step.purpose, "query": str(step.query), "page": step.page, "label": label}
        counts = {"verdict": str(pages[0].verdict), "hits": len(found), "missing": len(found) - len(known)}
        self.checks.append(facts | counts)

    def result(self) -> dict[str, Any]:
        hits, missing = len(self.hits), len(self.missing)
        listed = list(islice(self.missing.values(), MOST_LISTED))
        counts = {"hits": hits, "in_table": hits - missing, "missing": missing}
        return counts | {"checks": self.checks, "missing_records": listed}


def _label(search: SearchFacts, step: Step) -> str:
    """Leaves out the settings that every query has, such as the page size."""
    sizes = {item["name"] for item in search.form["inputs"] if item["role"] == Role.PAGE_SIZE}
    order = tuple(
        pair for pair in step.query.view if pair[0] not in sizes and step.purpose in (OTHER_ORDER, LATER_PAGE)
    )
    words = QueryWords(search.form).query(describe(order + step.query.filters))
    return words + f", from page {step.page}" * (step.page > 1)


async def verify(db: File, options: Options, queries: int, notify: Callable[[str], None]) -> dict[str, Any]:
    """Makes up to `queries` checks of each site. Stores the result, and gives it."""
    with Store(db) as store, store.locks.writing():
        searches = [search for search in store.searches() if search.form and search.records]
        if any("lookup" in search.learned for search in searches):
            raise UsageError(
                f"{store.place} holds a look-up, which claims nothing of other queries; refresh it instead"
            )
        if not searches:
            raise FormdiverError(f"{store.place} holds no records from a search form, so there is nothing to check")
        job = prepare([search.url for search in searches], options | {"db": db})
        budget, findings, seed = Budget(), _Findings(), len(verifications(store))
        async with Network(job, budget) as network:
            for search in searches:
                history = History(store, search.id)
                checker = Checker(job, search, history, findings, notify)
                try:
                    await network.past_walls(partial(checker.check, network, queries, seed), notify)
                except Mismatch as error:
                    raise FormdiverError(f"{search.url} has changed since the crawl: {error}") from None
        records = sum(search.records for search in searches)
        result = {"checked_at": now(), "records": records, "requests": budget.requests, "robots": budget.tally[ROBOTS]}
        result |= findings.result()
        add_verification(store, result)
    return result


class Checker(Source[Step]):
    """Reads one site as the crawl did: with its corrections and its wrapper, and learning nothing new."""

    def __init__(
        self, job: CrawlJob, search: SearchFacts, history: History, findings: _Findings, notify: Callable[[str], None]
    ) -> None:
        self._job, self._search, self._history = job.as_asked(search.asked), search, history
        self._findings, self._notify = findings, notify
        self._reader = reader_for(self._job.recipe, search.learned | {"learning": False})
        self._steps: deque[Step] = deque()
        self._pages: list[Outcome] = []  # of the check under way
        self._done = 0  # checks, which are not made again after a wall

    async def check(self, network: Network, queries: int, seed: int) -> None:
        job, history = self._job, self._history
        async with network.session(self._reader, job.recipe.encoding, self._notify) as fetcher:
            found = await finder_for(self._search.learned)(fetcher, self._search.url, job.recipe)
            self._reader.meet(found.form, found.document)
            self._reader.has_met_tabs = any(outcome.tabs for outcome, _ in history.answers())
            self._fetcher, self._form = fetcher, found.form
            steps = islice(self._checks(found, seed), self._done, max(queries, len(job.seeds)))
            self._steps, self._pages = deque(steps), []
            await CrawlController(fetcher.client).run(self)

    def _checks(self, found: FormPage, seed: int) -> Iterator[Step]:
        job, history = self._job, self._history
        self._scoped = scoped_crawl(history, planner_maker(job, found))
        if self._scoped:
            return checks_within(self._scoped, history.answers(), job.seeds, seed)
        return SpotChecks(found.form, (), history.answers(), history.sample(SAMPLE), seed).steps(job.seeds)

    def next(self, under_way: Sequence[Step]) -> Step | None:
        return self._steps.popleft() if self._steps and not under_way else None

    async def fetch(self, step: Step) -> Page:
        return await self._fetcher.fetch(self._form, step)

    async def take(self, step: Step, answer: Answer) -> None:
        outcome = self._reader.read(step, answer.page) if answer.page else failure(step, answer.cause)
        if answer.page and outcome.verdict is Verdict.BLOCKED:
            raise challenge_by(outcome, answer.page, self._form)
        outcome = self._scoped.screen(outcome) if self._scoped else outcome
        # The crawl's session is long gone, and with it any link to a later page that depended on it.
        is_lost = outcome.verdict is Verdict.EXPIRED or (step.page > 1 and not outcome.records)
        if is_lost and answer.page and not step.attempt:
            self._steps.appendleft(replace(step, attempt=1))
            return
        self._pages.append(outcome)
        if len(self._pages) < MOST_PAGES and outcome.records and outcome.more:
            self._steps.appendleft(replace(step, page=step.page + 1, via=outcome.next_request, attempt=0))
            return
        self._findings.add(self._search, self._history, self._pages)
        self._notify(f"Checked {self._findings.checks[-1]['label']}")
        self._pages, self._done = [], self._done + 1
