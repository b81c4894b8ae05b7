"""Runs a crawl for the command line: its progress, its closing summary and its exit status."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import typer

from ..api import Crawl, carry_out
from ..base.errors import CommandFailed, FormdiverError, UsageError
from ..base.tuning import tune_collector
from ..jobs.job import CrawlJob, prepare
from ..jobs.options import Options
from ..runs.progress import Watcher
from ..store.store_address import store_address
from .closing import closing_lines, verdict_lines
from .console import answer, answer_json, say
from .findings import preview_lines
from .progress import progress_display
from .tables import table_lines

EXIT_STATUS = {"finished": 0, "budget": 0, "blocked": 3, "interrupted": 130, "running": 130}  # other peers go on
PREVIEW_REQUESTS = 12
SHOWN_ROWS = 5
KEEP_THE_DEMO = "For its report: formdiver demo --db demo.db && formdiver report demo.db -o report.html"


@dataclass(frozen=True)
class Display:
    json: bool = False
    quiet: bool = False
    verbose: bool = False

    @classmethod
    def out_of(cls, options: dict[str, Any]) -> Self:
        """Takes its flags away."""
        return cls(*map(options.pop, cls.__annotations__))


def run_crawl(urls: list[str], options: Options, display: Display) -> None:
    run_prepared(prepare(urls, options), display)


def run_prepared(job: CrawlJob, display: Display) -> None:
    raise typer.Exit(run_and_close(job, display))


def run_and_close(job: CrawlJob, display: Display) -> int:
    """Gives the exit status. Where some of many sites fail, the summary of the rest comes before the error."""
    if display.json and str(job.out) == "-":
        raise UsageError("--json and -o - would both write to stdout; choose one")
    try:
        result = _watched(job, display)
    except FormdiverError as error:
        if error.is_one_of_many or isinstance(error, CommandFailed):
            with suppress(FormdiverError):  # a store with no page is not kept
                _close(job, Crawl(job.db), display)
        raise
    return _close(job, result, display)


def run_preview(urls: list[str], options: Options, display: Display) -> None:
    """Works in a store of its own, so that the corrections that it prompts can start afresh."""
    from ..results.preview import preview_of

    with TemporaryDirectory() as folder:
        apart: Options = {
            "out": None,
            "per_site": False,
            "workers": None,
            "scheduler": None,
            "peer": None,
            "peers": None,
        }
        job = prepare(urls, options | apart | {"db": Path(folder, "preview.db")})
        job = replace(job, max_requests=options.get("max_requests") or PREVIEW_REQUESTS * max(len(job.urls), 1))
        _watched(job, display)
        preview = preview_of(job, SHOWN_ROWS)
    answer_json(preview) if display.json else answer(*preview_lines(preview))
    raise typer.Exit(EXIT_STATUS[preview["status"]])


def run_demo(options: Options, display: Display) -> None:
    from ..demo import SEEDS, serving

    with serving() as url, TemporaryDirectory() as folder:
        db = options.get("db") or Path(folder, "demo.db")
        if (path := store_address(db).path) and path.exists():
            raise UsageError(f"{db} exists already; the demo needs a store of its own")
        job = prepare(url, options | {"seed": SEEDS, "db": db, "delay": 0, "out": options.get("out") or _unused_name()})
        if not display.quiet:
            say(f"Serving the example site at {url} and crawling it.")
        result = _watched(job, display)
        if not (display.quiet or display.json):
            say("", *table_lines(list(islice(result.records(), SHOWN_ROWS))), "")
        raise typer.Exit(_close(job, result, display, is_kept=bool(options.get("db"))))


def _unused_name() -> Path:
    names = (Path(f"formdiver-demo{f'-{number}' if number > 1 else ''}.csv") for number in range(1, 10_000))
    return next(name for name in names if not name.exists())


def _watched(job: CrawlJob, display: Display) -> Crawl:
    tune_collector()
    try:
        with progress_display(job, display.quiet, display.verbose) as watcher:
            return asyncio.run(_until_terminated(job, watcher))
    except (KeyboardInterrupt, asyncio.CancelledError):
        if job.db.path and not job.db.path.exists():
            raise KeyboardInterrupt from None
        return Crawl(job.db)


async def _until_terminated(job: CrawlJob, watcher: Watcher) -> Crawl:
    """`kill` stops a run as Ctrl-C does, also in the background, where a shell has Ctrl-C ignored."""
    task = asyncio.current_task()
    assert task
    signal.signal(signal.SIGTERM, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
    try:
        return await carry_out(job, watcher)
    finally:
        signal.signal(signal.SIGTERM, signal.default_int_handler)


def _close(job: CrawlJob, result: Crawl, display: Display, *, is_kept: bool = True) -> int:
    summary = result.summary
    summary["store"] = str(job.db) if is_kept else None
    if display.json:
        answer_json(summary)
    if not display.quiet or EXIT_STATUS[summary["status"]]:
        lines = closing_lines(summary, job) if is_kept else [*closing_lines(summary, job), KEEP_THE_DEMO]
        say(*(verdict_lines(summary) if display.quiet else lines))
    return EXIT_STATUS[summary["status"]]
