"""Runs a crawl for the command line: its progress, its closing summary and its exit status."""

from __future__ import annotations

import asyncio
import gc
import signal
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from ..api import Crawl, carry_out
from ..errors import UsageError
from ..job import Job, Options, prepare
from ..progress import Watcher
from .closing import closing_lines, verdict_lines
from .console import answer, answer_json, say
from .findings import preview_lines
from .progress import progress_display
from .tables import table_lines

EXIT_STATUS = {"finished": 0, "budget": 0, "blocked": 3, "interrupted": 130}
PREVIEW_REQUESTS = 12
SHOWN_ROWS = 5
KEEP_THE_DEMO = "For its report: formdiver demo --db demo.db && formdiver report demo.db -o report.html"


@dataclass(frozen=True)
class Display:
    json: bool = False
    quiet: bool = False
    verbose: bool = False


def run_crawl(urls: list[str], options: Options, display: Display) -> None:
    run_prepared(prepare(urls, options), display)


def run_prepared(job: Job, display: Display) -> None:
    if display.json and str(job.out) == "-":
        raise UsageError("--json and -o - would both write to stdout; choose one")
    _close(job, watched(job, display), display)


def run_preview(urls: list[str], options: Options, display: Display) -> None:
    """Works in a store of its own, so that the corrections that it prompts can start afresh."""
    from ..preview import preview_of

    with TemporaryDirectory() as folder:
        budget = options.get("max_requests") or PREVIEW_REQUESTS
        job = prepare(urls, options | {"db": Path(folder, "preview.db"), "out": None, "max_requests": budget})
        result = watched(job, display)
        preview = preview_of(job, result, SHOWN_ROWS)
    answer_json(preview) if display.json else answer(*preview_lines(preview))
    raise typer.Exit(EXIT_STATUS[preview["status"]])


def run_demo(options: Options, display: Display) -> None:
    from ..demo import SEEDS, serving

    with serving() as url, TemporaryDirectory() as folder:
        db = options.get("db") or Path(folder, "demo.db")
        if Path(db).exists():
            raise UsageError(f"{db} exists already; the demo needs a store of its own")
        job = prepare(url, options | {"seed": SEEDS, "db": db, "delay": 0, "out": options.get("out") or _unused_name()})
        if not display.quiet:
            say(f"Serving the example site at {url} and crawling it.")
        result = watched(job, display)
        if not (display.quiet or display.json):
            say("", *table_lines(list(islice(result.records(), SHOWN_ROWS))), "")
        _close(job, result, display, is_kept=bool(options.get("db")))


def _unused_name() -> Path:
    names = (Path(f"formdiver-demo{f'-{number}' if number > 1 else ''}.csv") for number in range(1, 10_000))
    return next(name for name in names if not name.exists())


def watched(
    job: Job, display: Display, work: Callable[[Job, Watcher], Coroutine[Any, Any, Crawl]] = carry_out
) -> Crawl:
    gc.freeze()
    gc.set_threshold(50_000)  # a crawl makes many small containers and hardly any cycles
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with progress_display(job, display.quiet, display.verbose) as watcher:
            return asyncio.run(work(job, watcher))
    except KeyboardInterrupt:
        if not job.db.exists():
            raise
        return Crawl(job.db)


def _close(job: Job, result: Crawl, display: Display, *, is_kept: bool = True) -> None:
    summary = result.summary
    summary["store"] = str(job.db) if is_kept else None
    if display.json:
        answer_json(summary)
    if not display.quiet or EXIT_STATUS[summary["status"]]:
        lines = closing_lines(summary, job) if is_kept else [*closing_lines(summary, job), KEEP_THE_DEMO]
        say(*(verdict_lines(summary) if display.quiet else lines))
    raise typer.Exit(EXIT_STATUS[summary["status"]])
