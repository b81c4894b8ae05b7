"""Follows a capture's log instead of planning: the same pages go through the same analysis, with no network."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ...forms.analyzer import analyze_forms
from ...forms.entering import folded
from ...forms.model import Step
from ...forms.model.scope import Scope, describe_scope, scope_from
from ...forms.parser import parse
from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ...forms.recipe.choosing import chosen_form
from ...forms.recipe.examples import Teacher
from ...forms.standing import form_for_list
from ..base.errors import Blocked, FetchFailed, FormdiverError, UsageError
from ..capture import LogEntry, read_capture
from ..controller import Answer
from ..crawling.finder import FormPage
from ..crawling.harvest import Harvest
from ..crawling.own_pages import DetailPages
from ..crawling.reporter import Reporter
from ..crawling.teaching import note_lesson
from ..discovery.harvest import LinkHarvest
from ..frontier.canonical import canonical
from ..frontier.url_list import Waiting
from ..jobs.job import CrawlJob, DiscoverJob
from ..runs.run import Run
from ..store.search import enrol
from .har import replay_har


async def replay(run: Run, path: Path) -> None:
    if path.suffix.lower() == ".har" and not isinstance(run.job, DiscoverJob):
        _check_scope(run.job, {}, path)
        return await replay_har(run, path)
    lost = _never_stored(_fitting(_with_sites(read_capture(path)), run.job, path))
    with ExitStack() as stack, run.store.database.reporting():
        player = _Player(run, path, stack)
        for position, entry in enumerate(_with_sites(read_capture(path))):
            if position not in lost:
                player.play(entry)
            await asyncio.sleep(0)  # lets Ctrl-C in
        return player.finish()


def _fitting(entries: Iterable[LogEntry], job: CrawlJob, path: Path) -> Iterator[LogEntry]:
    """Raises UsageError where the replay would not be what was asked for."""
    for entry in entries:
        if entry.kind == "form" and (not job.urls or entry.data["url"] in job.urls):
            if entry.data.get("lookup"):
                raise UsageError(
                    f"{path} is the capture of a look-up, which cannot be replayed; "
                    "`formdiver export` gives its table from its store"
                )
            _check_scope(job, scope_from(entry.data["set"]), path)
        yield entry


def _check_scope(job: CrawlJob, recorded: Scope, path: Path) -> None:
    wanted, held = (
        {(folded(label), folded(value)) for label, values in scope.items() for value in values}
        for scope in (job.held, recorded)
    )
    if wanted and wanted != held:
        raise UsageError(
            f"{path} has pages of {describe_scope(recorded)}, and a replay reads them all; leave --set out"
        )


def _link_harvest(run: Run, job: DiscoverJob, path: Path) -> LinkHarvest:
    starts = [url for entry in read_capture(path) if entry.kind == "discovery" for url in entry.data["urls"]]
    if not starts:
        raise FormdiverError(f"{path} is not the capture of a discovery; replay it with `formdiver crawl`")
    if missing := [url for url in job.urls if url not in starts]:
        raise FormdiverError(f"{path} has no answer to GET {missing[0]}; it starts from {starts[0]}")
    harvest = LinkHarvest(run, starts, job.settings, job.topic, job.strategy)
    harvest.begin()
    harvest.recall()
    return harvest


def _answer(entry: LogEntry) -> Answer:
    data = entry.data
    return Answer(
        entry.page, data["at"], data.get("requests", 0), FetchFailed(data["cause"]) if data["cause"] else None
    )


def _with_sites(entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
    """In format 1 the sites came one after another, so an entry belongs to the form before it."""
    site = ""
    for entry in entries:
        site = entry.data["url"] if entry.kind == "form" else site
        yield entry._replace(data={"site": site} | entry.data)


def _never_stored(entries: Iterable[LogEntry]) -> set[int]:
    """The positions of steps that were logged just before a kill or a block, and that a later run asked again.

    And those of a form that gave way to another.
    """
    forms: defaultdict[str, list[int]] = defaultdict(list)
    steps: defaultdict[str, list[int]] = defaultdict(list)
    lost: set[int] = set()
    for position, entry in enumerate(entries):
        site = entry.data["site"]
        if entry.kind == "form":
            lost.update(() if entry.data["pages"] else forms[site])
            forms[site].append(position)
            lost.update(steps[site][entry.data["pages"] :])
            del steps[site][entry.data["pages"] :]
        elif entry.kind == "step":
            steps[site].append(position)
    return lost


class _Player:
    def __init__(self, run: Run, path: Path, stack: ExitStack) -> None:
        self._run, self._path, self._stack = run, path, stack
        self._links = _link_harvest(run, run.job, path) if isinstance(run.job, DiscoverJob) else None
        self._sites = [] if self._links else run.job.urls  # with none named, all of them
        self._reporters: dict[str, Reporter] = {}
        self._details: dict[str, DetailPages] = {}
        self._last = "its first request"
        self._has_ended = False
        self._requests = 0  # of the runs that have ended

    def play(self, entry: LogEntry) -> None:
        run, data = self._run, entry.data
        self._has_ended = entry.kind == "end"
        self._last = str(entry.page.request) if entry.page else self._last
        site, reporter = data["site"], self._reporters.get(data["site"])
        if entry.kind == "form" and (not self._sites or site in self._sites):
            self._open(entry)
        elif entry.kind == "end":
            run.status, run.reason = data["status"], data["reason"]
            run.budget.requests = self._requests = self._requests + data["requests"]
            run.budget.tally.update(data.get("tally", {}))
        elif reporter and entry.kind == "step":
            self._step(reporter, entry)
        elif reporter and entry.kind == "detail" and entry.page:
            if site not in self._details:
                reporter.harvest.settle()
                self._details[site] = DetailPages(reporter.harvest, run.job.recipe.encoding)
            self._details[site].replay(data["url"], entry.page)
        elif self._links:
            self._follow(self._links, entry)

    def _follow(self, links: LinkHarvest, entry: LogEntry) -> None:
        data = entry.data
        if entry.kind == "discovery":
            links.web.forget_failures()
        elif entry.kind == "harvested":
            links.web.note_harvested(data["key"])
        elif entry.kind == "visit" and not links.web.has_visited(url := canonical(data["url"]) or ""):
            links.explorer.urls.add([data["url"]], data["depth"])
            links.take(Waiting(url, data["url"], data["depth"]), _answer(entry))

    def _open(self, entry: LogEntry) -> None:
        run, data = self._run, entry.data
        if data["url"] not in self._reporters:
            assert entry.page
            recipe = replace(run.job.recipe, encoding=run.job.recipe.encoding or data["encoding"])
            job = replace(run.job, held=scope_from(data["set"]), seeds=data["seeds"], recipe=recipe)
            document = parse(entry.page, recipe.encoding)
            forms = analyze_forms(document)
            # Nothing is submitted, so the form that was crawled serves whatever is now thought of it.
            crawled = [replace(form, searchable=True) for form in forms if form.html.index == data["form"]]
            form = chosen_form(crawled, replace(recipe, form=None))
            if not (form := form or (form_for_list(document) if data["form"] is None else None)):
                raise FormdiverError(f"{self._path}: the answer to {entry.page.request} no longer shows its form")
            search = enrol(run.store, data["url"], job.asked)
            found = FormPage(entry.page, document, form)
            if recipe.examples:
                entries = (one for one in _with_sites(read_capture(self._path)) if one.data["site"] == data["url"])
                pages = (one.page for one in entries if one.page and one.kind in ("form", "step"))
                note_lesson(Teacher(recipe).shown(pages), search, run.notifier(data["url"]))
            harvest = Harvest(job, search, reader_for(recipe, search.learned), found, run.notifier(data["url"]))
            self._reporters[data["url"]] = self._stack.enter_context(Reporter(run, harvest))
        harvest = self._reporters[data["url"]].harvest
        if data["pages"] > harvest.search.pages:
            raise FormdiverError(
                f"{self._path}: {data['pages'] - harvest.search.pages} pages before {self._last} are missing"
            )
        harvest.take_up(scope_from(data["set"]))
        harvest.planner.resume()

    def _step(self, reporter: Reporter, entry: LogEntry) -> None:
        step, answer = Step.from_data(entry.data["step"]), _answer(entry)
        self._run.budget.requests += answer.requests
        with suppress(Blocked):  # the log goes on to say how that run ended
            reporter.harvest.take(step, answer)
            reporter.show_step(step)

    def finish(self) -> None:
        for details in self._details.values():
            details.flush()
        if missing := [url for url in self._sites if url not in self._reporters]:
            held = ", ".join(self._reporters) or "other addresses; leave the address out to replay them"
            raise FormdiverError(f"{self._path} has no answer to GET {missing[0]}; it holds {held}")
        if not self._has_ended:
            raise FormdiverError(f"{self._path} is cut short: the entries after {self._last} are missing")
        if self._run.job.recipe.details.picks and not self._details:
            raise Mismatch(f"details: {self._path} holds no record's own page; record it with --details")
        for reporter in self._reporters.values():
            reporter.harvest.check_recipe()
            reporter.harvest.catch_up()
        if self._run.status == "interrupted":
            self._run.status, self._run.reason = "finished", "the capture is of a crawl that was interrupted"
