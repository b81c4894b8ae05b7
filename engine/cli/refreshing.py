"""`refresh`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Option

from . import flags

if TYPE_CHECKING:
    from ..jobs.options import Options

commands = typer.Typer()


@commands.command(epilog="Example: formdiver refresh crawl.db --all -o changes.csv --on-change ./tell-me.sh")
@flags.taking(flags.run, flags.site, flags.display)
def refresh(
    db: flags.Db,
    everything: Annotated[bool, Option("--all", help="Revisit everything now, whatever is due.")] = False,
    every: Annotated[
        str | None, Option(metavar="DURATION", help="The usual time between visits. [default: 1d]")
    ] = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="uniform, class, importance. [default: history]")] = None,
    watch: Annotated[bool, Option("--watch", help="Keep going, and refresh whenever something is due.")] = False,
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="Write this refresh's changes.")] = None,
    typed: flags.Typed = None,
    details: Annotated[bool, Option("--details", help="Read every record's own page again.")] = False,
    on_change: Annotated[
        str | None, Option(metavar="COMMAND", help="Run it after changes, with their file in FORMDIVER_CHANGES.")
    ] = None,
    browser: Annotated[flags.BrowserMode | None, Option(help="By default as in the crawl.")] = None,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="By default as in the crawl.")] = None,
    **options: Any,
) -> None:
    """Revisit what is due, and count what was added, changed and removed."""
    from ..jobs.refresh import prepare_refresh
    from .running import Display, run_prepared
    from .watching import keep_refreshing

    display, own = Display.out_of(options), {"browser": browser, "delay": delay, "details": details}
    given = cast("Options", options | own | {"out": out, "typed": typed})
    job = prepare_refresh(db, given, everything, policy, every, on_change)
    (keep_refreshing if watch else run_prepared)(replace(job, owns_stdout=job.owns_stdout or display.json), display)
