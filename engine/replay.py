"""Follows a capture's log instead of planning: the same pages go through the same analysis, with no network."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ..forms.analyzer import analyze_forms
from ..forms.parser import parse
from ..forms.query import Step
from ..forms.reading import failure
from .capture import Entry, read_capture
from .details import DetailPages
from .errors import Blocked, FormdiverError
from .finder import FormPage, chosen_form
from .harvest import Harvest, reader_for
from .run import Run


async def replay(run: Run, path: Path) -> None:
    if path.suffix.lower() == ".har":
        from .replay_har import replay_har

        return await replay_har(run, path)
    lost = _never_stored(read_capture(path))
    with ExitStack() as stack:
        player = _Player(run, path, stack)
        for position, entry in enumerate(read_capture(path)):
            if position not in lost:
                player.play(entry)
            await asyncio.sleep(0)  # lets Ctrl-C in
        player.finish()
    return None


def _never_stored(entries: Iterable[Entry]) -> set[int]:
    """The positions of steps that were logged just before a kill or a block, and that a later run asked again."""
    steps: defaultdict[str, list[int]] = defaultdict(list)
    lost: set[int] = set()
    site = ""
    for position, entry in enumerate(entries):
        if entry.kind == "form":
            site = entry.data["url"]
            lost.update(steps[site][entry.data["pages"] :])
            del steps[site][entry.data["pages"] :]
        elif entry.kind == "step":
            steps[site].append(position)
    return lost


class _Player:
    def __init__(self, run: Run, path: Path, stack: ExitStack) -> None:
        self._run, self._path, self._stack = run, path, stack
        self._harvests: dict[str, Harvest] = {}
        self._details: dict[str, DetailPages] = {}
        self._current: Harvest | None = None
        self._last = "its first request"
        self._has_ended = False
        self._requests = 0  # of the runs that have ended

    def play(self, entry: Entry) -> None:
        run, data = self._run, entry.data
        self._has_ended = entry.kind == "end"
        self._last = str(entry.page.request) if entry.page else self._last
        if entry.kind == "form":
            self._current = self._open(entry) if not run.job.urls or data["url"] in run.job.urls else None
        elif entry.kind == "end":
            run.status, run.reason = data["status"], data["reason"]
            run.budget.requests = self._requests = self._requests + data["requests"]
        elif self._current and entry.kind == "step":
            self._step(self._current, entry)
        elif self._current and entry.kind == "detail" and entry.page:
            url = self._current.search.url
            if url not in self._details:
                self._current.settle()
                self._details[url] = DetailPages(self._current, run.job.recipe.encoding)
            self._details[url].replay(data["url"], entry.page)

    def _open(self, entry: Entry) -> Harvest:
        run, data = self._run, entry.data
        if data["url"] not in self._harvests:
            assert entry.page
            recipe = replace(run.job.recipe, encoding=run.job.recipe.encoding or data["encoding"])
            job = replace(run.job, held=data["set"], seeds=data["seeds"], recipe=recipe)
            document = parse(entry.page, recipe.encoding)
            forms = analyze_forms(document)
            # Nothing is submitted, so the form that was crawled serves whatever is now thought of it.
            crawled = [replace(form, searchable=True) for form in forms if form.html.index == data["form"]]
            if not (form := chosen_form(crawled, replace(recipe, form=None))):
                raise FormdiverError(f"{self._path}: the answer to {entry.page.request} no longer shows its form")
            search = run.store.search(data["url"], job.asked)
            found = FormPage(entry.page, document, form)
            self._harvests[data["url"]] = harvest = Harvest(
                job, search, reader_for(recipe, {}), found, run.watcher.notify
            )
            self._stack.enter_context(run.harvesting(harvest))
        harvest = self._harvests[data["url"]]
        if data["pages"] > harvest.search.pages:
            raise FormdiverError(
                f"{self._path}: {data['pages'] - harvest.search.pages} pages before {self._last} are missing"
            )
        harvest.planner.resume()
        return harvest

    def _step(self, harvest: Harvest, entry: Entry) -> None:
        run, data = self._run, entry.data
        step = Step.from_data(data["step"])
        run.budget.requests += data["requests"]
        try:
            if entry.page:
                harvest.take(step, entry.page, data["requests"], data["at"])
            else:
                harvest.take_outcome(failure(step, data["cause"], data["requests"]), data["at"])
        except Blocked:
            return  # the log goes on to say how that run ended
        run.show(harvest, str(step))
        run.check_records(harvest)

    def finish(self) -> None:
        for details in self._details.values():
            details.flush()
        if missing := [url for url in self._run.job.urls if url not in self._harvests]:
            held = ", ".join(self._harvests) or "other addresses; leave the address out to replay them"
            raise FormdiverError(f"{self._path} has no answer to GET {missing[0]}; it holds {held}")
        if not self._has_ended:
            raise FormdiverError(f"{self._path} is cut short: the entries after {self._last} are missing")
        for harvest in self._harvests.values():
            harvest.reader.check_recipe()
        if self._run.status == "interrupted":
            self._run.status, self._run.reason = "finished", "the capture is of a crawl that was interrupted"
