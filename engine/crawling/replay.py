"""Follows a capture's log instead of planning: the same pages go through the same analysis, with no network."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ...forms.analyzer import analyze_forms
from ...forms.parser import parse
from ...forms.query import Step
from ...forms.reading import failure
from ..capture import Entry, read_capture
from ..errors import Blocked, FormdiverError
from ..runs.reporter import Reporter
from ..runs.run import Run
from .details import DetailPages
from .finder import FormPage, chosen_form
from .harvest import Harvest, reader_for


async def replay(run: Run, path: Path, sites: Sequence[str]) -> None:
    """With no sites named, all of them."""
    if path.suffix.lower() == ".har":
        from .replay_har import replay_har

        return await replay_har(run, path)
    lost = _never_stored(_with_sites(read_capture(path)))
    with ExitStack() as stack:
        player = _Player(run, path, sites, stack)
        for position, entry in enumerate(_with_sites(read_capture(path))):
            if position not in lost:
                player.play(entry)
            await asyncio.sleep(0)  # lets Ctrl-C in
        player.finish()
    return None


def _with_sites(entries: Iterable[Entry]) -> Iterator[Entry]:
    """In format 1 the sites came one after another, so an entry belongs to the form before it."""
    site = ""
    for entry in entries:
        site = entry.data["url"] if entry.kind == "form" else site
        yield entry._replace(data={"site": site} | entry.data)


def _never_stored(entries: Iterable[Entry]) -> set[int]:
    """The positions of steps that were logged just before a kill or a block, and that a later run asked again."""
    steps: defaultdict[str, list[int]] = defaultdict(list)
    lost: set[int] = set()
    for position, entry in enumerate(entries):
        site = entry.data["site"]
        if entry.kind == "form":
            lost.update(steps[site][entry.data["pages"] :])
            del steps[site][entry.data["pages"] :]
        elif entry.kind == "step":
            steps[site].append(position)
    return lost


class _Player:
    def __init__(self, run: Run, path: Path, sites: Sequence[str], stack: ExitStack) -> None:
        self._run, self._path, self._sites, self._stack = run, path, sites, stack
        self._reporters: dict[str, Reporter] = {}
        self._details: dict[str, DetailPages] = {}
        self._last = "its first request"
        self._has_ended = False
        self._requests = 0  # of the runs that have ended

    def play(self, entry: Entry) -> None:
        run, data = self._run, entry.data
        self._has_ended = entry.kind == "end"
        self._last = str(entry.page.request) if entry.page else self._last
        site, reporter = data["site"], self._reporters.get(data["site"])
        if entry.kind == "form" and (not self._sites or site in self._sites):
            self._open(entry)
        elif entry.kind == "end":
            run.status, run.reason = data["status"], data["reason"]
            run.budget.requests = self._requests = self._requests + data["requests"]
        elif reporter and entry.kind == "step":
            self._step(reporter, entry)
        elif reporter and entry.kind == "detail" and entry.page:
            if site not in self._details:
                reporter.harvest.settle()
                self._details[site] = DetailPages(reporter.harvest, run.job.recipe.encoding)
            self._details[site].replay(data["url"], entry.page)

    def _open(self, entry: Entry) -> None:
        run, data = self._run, entry.data
        if data["url"] not in self._reporters:
            assert entry.page
            recipe = replace(run.job.recipe, encoding=run.job.recipe.encoding or data["encoding"])
            job = replace(run.job, held=data["set"], seeds=data["seeds"], recipe=recipe)
            document = parse(entry.page, recipe.encoding)
            forms = analyze_forms(document)
            # Nothing is submitted, so the form that was crawled serves whatever is now thought of it.
            crawled = [replace(form, searchable=True) for form in forms if form.html.index == data["form"]]
            if not (form := chosen_form(crawled, replace(recipe, form=None))):
                raise FormdiverError(f"{self._path}: the answer to {entry.page.request} no longer shows its form")
            search = run.store.enrol(data["url"], job.asked)
            found = FormPage(entry.page, document, form)
            harvest = Harvest(job, search, reader_for(recipe, {}), found, run.notifier(data["url"]))
            self._reporters[data["url"]] = self._stack.enter_context(Reporter(run, harvest))
        harvest = self._reporters[data["url"]].harvest
        if data["pages"] > harvest.search.pages:
            raise FormdiverError(
                f"{self._path}: {data['pages'] - harvest.search.pages} pages before {self._last} are missing"
            )
        harvest.planner.resume()

    def _step(self, reporter: Reporter, entry: Entry) -> None:
        run, harvest, data = self._run, reporter.harvest, entry.data
        step = Step.from_data(data["step"])
        run.budget.requests += data["requests"]
        try:
            if entry.page:
                harvest.take(step, entry.page, data["requests"], data["at"])
            else:
                harvest.take_outcome(failure(step, data["cause"], data["requests"]), data["at"])
        except Blocked:
            return  # the log goes on to say how that run ended
        reporter.show(str(step))
        run.budget.check_records()

    def finish(self) -> None:
        for details in self._details.values():
            details.flush()
        if missing := [url for url in self._sites if url not in self._reporters]:
            held = ", ".join(self._reporters) or "other addresses; leave the address out to replay them"
            raise FormdiverError(f"{self._path} has no answer to GET {missing[0]}; it holds {held}")
        if not self._has_ended:
            raise FormdiverError(f"{self._path} is cut short: the entries after {self._last} are missing")
        for reporter in self._reporters.values():
            reporter.harvest.reader.check_recipe()
            reporter.harvest.catch_up()
        if self._run.status == "interrupted":
            self._run.status, self._run.reason = "finished", "the capture is of a crawl that was interrupted"
