"""A discovery again, from its capture."""

from __future__ import annotations

import asyncio
from pathlib import Path

from ..capture import read_capture
from ..crawling.replay import replay
from ..errors import FormdiverError
from ..frontier.canonical import canonical
from ..frontier.url_list import Waiting
from ..runs.run import Run
from ..store.web import Fate
from .quest import Quest
from .survey import Survey


async def replay_discovery(run: Run, quest: Quest, path: Path) -> None:
    starts = [url for entry in read_capture(path) if entry.kind == "discovery" for url in entry.data["urls"]]
    if not starts:
        raise FormdiverError(f"{path} is not the capture of a discovery; replay it with `formdiver crawl`")
    if missing := [url for url in run.job.urls if url not in starts]:
        raise FormdiverError(f"{path} has no answer to GET {missing[0]}; it starts from {starts[0]}")
    with run.store.database.reporting():
        survey = Survey(run, quest, starts)
        survey.begin()
        survey.recall()
        await _follow_log(survey, path)
    await replay(run, path, ())


async def _follow_log(survey: Survey, path: Path) -> None:
    for kind, data, page in read_capture(path):
        if kind == "discovery":
            survey.web.forget_failures()
        elif kind == "harvested":
            survey.web.note_harvested(data["key"])
        elif kind == "visit" and not survey.web.has_visited(url := canonical(data["url"]) or ""):
            survey.explorer.urls.add([data["url"]], data["depth"])
            waiting = Waiting(url, data["url"], data["depth"])
            if page:
                survey.take(waiting, page, data["at"])
            else:
                survey.take_nothing(waiting, Fate(data["fate"]), data["cause"], data["at"])
        await asyncio.sleep(0)  # lets Ctrl-C in
