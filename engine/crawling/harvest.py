"""Takes one form's pages, live or replayed, through the reader into the store and the planner."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from ...forms.extraction.identity.linkage import Amendments, Linker, link_all
from ...forms.html.text import text_of
from ...forms.model import Coverage, Form, Gap, Learned, Outcome, Page, Request, Step, Verdict
from ...forms.model.description import describe_form
from ...forms.model.purposes import DISPENSABLE
from ...forms.model.scope import Scope, scopes_of
from ...forms.parser import parse
from ...forms.planning.planner import Planning
from ...forms.planning.site_model import Priors
from ...forms.reading import Reader
from ...forms.recipe.heading import Heading
from ...forms.response import form_page_claims, is_merely_forbidden
from ...forms.scoping.makers import Planners
from ...forms.scoping.planner import ScopedPlanner
from ...forms.scoping.sieve import Screening
from ...forms.siblings import sibling_searches
from ...forms.standing import standing_links, standing_list
from ...forms.viewing import failure
from ...forms.wizards import is_further_step
from ...lvs.labels import labels_match
from ..base.errors import Challenged
from ..base.tuning import release_memory
from ..controller import Answer
from ..jobs.job import CrawlJob
from ..store import SearchStore
from .finder import FormPage

HUGE_PAGE = 2_000_000  # bytes
ROWLESS_SAMPLES = 30  # past the first pages, those without records are not kept for reading again
REPLAN_GROWTH = 1.1  # in pages; planning afresh goes through them all, so a long crawl does it seldom
EARLY_PAGES = 30  # with records, within which a wrapper is learned


class Harvest:
    def __init__(
        self,
        job: CrawlJob,
        search: SearchStore,
        reader: Reader,
        found: FormPage,
        notify: Callable[[str], None],
        new_planner: Callable[[], Planning] | None = None,
        span: int | None = None,
    ) -> None:
        self._span = span  # the linker's
        self.job, self.search, self.reader, self.form = job, search, reader, found.form
        self.scopes = scopes_of(search.asked, search.learned)
        self.scopes += [job.held] * (job.held not in self.scopes)
        self._new_planner = new_planner or partial(self._crawl_planner, planner_maker(job, found))
        self._heading = Heading(reader.rules.table.columns, search.columns, search.learned.get("hidden", ()))
        self._notify = notify
        self._samples = search.samples() if reader.extractor.learning else {}
        self.pending: list[Step] = []  # proposed, and not yet answered
        self.gaps: list[Gap] = []  # beyond the planner's
        reader.meet(found.form, found.document)
        reader.rules.is_trusted = bool(search.pages and not self._samples)
        if job.save_recipe:
            reader.keep_drafts()
        place = {"url": found.page.url, "address": found.address or search.url, "encoding": found.form.html.encoding}
        search.describe(form=describe_form(found.form) | place)
        for step, page in self._samples.values():
            reader.learn(step, page)
        self._revision = reader.extractor.revision
        self._linkage: dict[str, Any] = search.learned.get("linkage", {})
        self._listed = search.pages  # pages with records, as those of earlier runs are taken to be
        self._needs_values = False  # the site refuses the empty query, and has a box for guesses
        self._is_outdated = False  # pages that the planner has seen were amended
        if self._samples:
            self._reread()
        self._recollect()
        if not search.pages:
            self._tell_of_form(found)

    def _tell_of_form(self, found: FormPage) -> None:
        for label in self.job.lvs.labels():
            if not any(labels_match(label, name) for item in self.form.inputs for name in (item.label, item.name)):
                self._notify(f"no input of the form matches the LVS label {label!r}, so its values are not used")
        is_chosen = self.job.recipe.names_form or "form" in self.search.learned
        for title, way in () if is_chosen else sibling_searches(found.form, found.rivals, found.document):
            self._notify(f"the page's other search, {title!r}, may hold further records; give {way} in another run")

    def _crawl_planner(self, planners: Planners) -> Planning:
        return ScopedPlanner(planners, self.scopes, self.job.held) if any(self.scopes) else planners(None)

    def take_up(self, scope: Scope) -> None:
        """Goes on with another scope, as a later run does."""
        if scope != self.job.held:
            self.job = replace(self.job, held=scope)
            self.scopes += [scope] * (scope not in self.scopes)
            self._replan()

    @property
    def records(self) -> int:
        return len(self.planner.known)

    def next_step(self) -> Step | None:
        step = self.planner.next_step()
        if not step and self.catch_up():
            step = self.planner.next_step()
        self.pending += [step] if step else []
        return step

    def catch_up(self) -> bool:
        """Plans afresh if pages have been amended since the planner saw them."""
        if was_outdated := self._is_outdated:
            self._replan()
        return was_outdated

    def take(self, step: Step, answer: Answer) -> None:
        if not (page := answer.page):
            return self.take_outcome(failure(step, answer.cause, answer.requests), answer.at)
        is_sample = self.reader.extractor.learning
        outcome = replace(self.reader.learn(step, page), requests=answer.requests)
        if len(page.body) > HUGE_PAGE:
            release_memory()
        if outcome.verdict is Verdict.BLOCKED and not self._can_do_without(step, page):
            raise challenge_by(outcome, page, self.form)
        if not self.search.pages and outcome.verdict is Verdict.EMPTY and not outcome.response.message:
            self._tell_of_further_step(page)
        if self.reader.extractor.revision != self._revision:
            self._revision = self.reader.extractor.revision
            self._reread()
            self._recollect()
        is_kept = is_sample and bool(outcome.records or len(self._samples) < ROWLESS_SAMPLES)
        outcome = _screened(self.planner, outcome)
        outcome, amendments = self._linker.link(outcome) if self._linker else (outcome, None)
        page_id = self._keep(outcome, answer.at, page if is_kept else None, amendments)
        if is_kept:
            self._samples[page_id] = step, page
        if self._samples and not self.reader.extractor.learning:
            self._drop_samples()
        return self.reader.check_recipe(is_final=False)

    def _tell_of_further_step(self, page: Page) -> None:
        if is_further_step(parse(page, self.job.recipe.encoding), self.form):
            is_linked = page.request.method == "GET"
            way = (
                f"crawl {page.url}, and its like for the other choices" if is_linked else "reach it by a recipe's steps"
            )
            self._notify(f"the form answers with a further search form; {way}")

    def _can_do_without(self, step: Step, page: Page) -> bool:
        """If more is forbidden than this one query, the planner's canary will meet the wall."""
        is_dispensable = step.page == 1 and step.purpose in DISPENSABLE
        return is_dispensable and is_merely_forbidden(parse(page, self.job.recipe.encoding), page.status)

    def settle(self) -> None:
        """Ends the learning of the wrapper, so that records keep their identities from here on."""
        self.check_recipe()
        self.reader.extractor.learning &= not self.records
        self._drop_samples()

    def check_recipe(self) -> None:
        """Once there are no more pages to wait for."""
        self.reader.check_recipe()
        for remark in self.reader.rules.remarks():
            self._notify(remark)

    def _drop_samples(self) -> None:
        self.search.drop_samples(self._learned())
        self._samples = {}

    def take_outcome(self, outcome: Outcome, at: str) -> None:
        """For a step that brought no page to read."""
        outcome = _screened(self.planner, outcome)
        if self._linker:
            self._linker.recount(outcome)
        self._keep(outcome, at, None, None)

    def _keep(self, outcome: Outcome, at: str, sample: Page | None, amendments: Amendments | None) -> int:
        known = self.planner.known
        new = len({record.id for record in outcome.records} - known)
        self._linkage = self._linker.to_data() if self._linker else {}
        page_id = self.search.add(outcome, new, sample, at, self._columns_with([outcome]), self._learned(), amendments)
        self.pending = [step for step in self.pending if step is not outcome.step]
        self.planner.observe(outcome)
        self._is_outdated |= bool(amendments and amendments.rows)
        self._listed += bool(outcome.records)
        if not outcome.step.query.filters and outcome.verdict is Verdict.REFUSED:
            self._needs_values = any(item.type in ("text", "search") for item in self.form.inputs)
        if self._is_due_for_replanning(outcome):
            self._replan()
        return page_id

    def _is_due_for_replanning(self, outcome: Outcome) -> bool:
        """Where the table depends on the words asked, those must not depend on when the wrapper changed its mind."""
        goes_by_words = (bool(self.reader.extractor.wrapper.changing) or self._needs_values) and self._span is None
        is_early = goes_by_words and bool(outcome.records) and self._listed <= EARLY_PAGES
        return is_early or (self._is_outdated and self.search.pages >= REPLAN_GROWTH * self._planned_at)

    def _reread(self) -> None:
        outcomes = [self.reader.read(step, page) for step, page in self._samples.values()]
        if any(self.scopes):
            outcomes = list(_screened_in_turn(self._new_planner(), outcomes))
        if not self.job.recipe.key:
            outcomes, self._linkage = link_all(self.reader.extractor.wrapper, outcomes)
        self._heading = Heading(self.reader.rules.table.columns)
        self.search.revise(
            dict(zip(self._samples, outcomes, strict=True)), self._columns_with(outcomes), self._learned()
        )

    def _recollect(self) -> None:
        """Starts from what is stored. A key that the user gave needs no linker: it is the last word."""
        extractor, search = self.reader.extractor, self.search
        self._linker = None
        if self.job.recipe.key:
            return self._replan()
        self._linker = linker = Linker(
            lambda: extractor.wrapper,
            search.current,
            search.every_record,
            self._linkage,
            search.earlier_records(),
            self._span,
        )
        self._replan(linker.recount)
        if amendments := linker.corrections(Amendments(), {}):
            search.amend(amendments)
            self._replan()
        return None

    def _replan(self, beside: Callable[[Outcome], None] = lambda _: None) -> None:
        self.planner = self._new_planner()
        self._planned_at, self._is_outdated = self.search.pages, False
        for outcome in self.search.outcomes():
            self.planner.observe(outcome)
            beside(outcome)
        for step in self.pending:
            self.planner.expect(step)

    def _columns_with(self, outcomes: Iterable[Outcome]) -> list[str]:
        records = (record for outcome in outcomes for record in outcome.records)
        return self._heading.with_records(records, self.reader.extractor.columns())

    def _learned(self) -> Learned:
        extractor, learned = self.reader.extractor, self.search.learned.copy()
        learned |= {"records": extractor.wrapper.to_data(), "learning": extractor.learning, "linkage": self._linkage}
        learned |= self._heading.notes(self.reader.recipe.types)
        if drafts := self.reader.drafts and self.reader.drafts.to_data():
            learned["drafts"] = drafts
        learned |= {"scopes": list(self.scopes)} if any(self.scopes) else {}
        return learned | {"pager": self.reader.pager} if self.reader.pager else learned

    def report(self, with_plan: bool) -> Coverage:
        """Stores the coverage as it stands, and gives it."""
        coverage = (self.search.refreshed_coverage() or self.planner.coverage()).with_gaps(self.gaps)
        self.search.describe(coverage=coverage, **({"plan": self.planner.describe()} if with_plan else {}))
        return coverage


def challenge_by(outcome: Outcome, page: Page, form: Form) -> Challenged:
    """A reply that is data shows a person nothing, so they are sent to the form."""
    request = page.request if "html" in page.content_type else Request(form.html.page_url)
    return Challenged(outcome.response.message or page.url, request)


def _screened(planner: Planning, outcome: Outcome) -> Outcome:
    return planner.screen(outcome) if isinstance(planner, Screening) else outcome


def _screened_in_turn(planner: Planning, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        yield (screened := _screened(planner, outcome))
        planner.observe(screened)


def scoped_crawl(search: SearchStore, planners: Planners) -> ScopedPlanner | None:
    """A planner that has been shown the stored crawl, if that has scopes."""
    if not any(scopes := scopes_of(search.asked, search.learned)):
        return None
    planner = ScopedPlanner(planners, scopes, None)
    for outcome in search.outcomes():
        planner.observe(outcome)
    return planner


def planner_maker(job: CrawlJob, found: FormPage) -> Planners:
    claims, listed = form_page_claims(found.document), standing_list(found.document, found.form)
    priors = Priors(
        seeds=job.seeds,
        max_inputs=job.max_inputs,
        page_text=text_of(found.document.root)[:20_000],
        today=date.today().toordinal(),
        size=claims.size,
        cap=job.recipe.cap or claims.cap,
        min_length=claims.min_length,
        listed=listed if listed and listed.is_long else None,
        teaser=None if listed and listed.is_long else listed,
        links=standing_links(found.document),
    )
    return Planners(found.form, priors, job.lvs)
