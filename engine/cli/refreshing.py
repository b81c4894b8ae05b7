"""`refresh`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Option

from . import flags

if TYPE_CHECKING:
    from ..jobs.options import Options

commands = typer.Typer()


@commands.command(epilog="Example: formdiver refresh crawl.db --all && formdiver export crawl.db --changes -o new.csv")
@flags.taking(flags.run, flags.site, flags.display)
def refresh(
    db: flags.Db,
    everything: Annotated[bool, Option("--all", help="Revisit everything now, whatever is due.")] = False,
    every: Annotated[
        str | None, Option(metavar="DURATION", help="The usual time between visits. [default: 1d]")
    ] = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="uniform, class, importance. [default: history]")] = None,
    watch: Annotated[bool, Option("--watch", help="Keep going, and refresh whenever something is due.")] = False,
    browser: Annotated[flags.BrowserMode | None, Option(help="By default as in the crawl.")] = None,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="By default as in the crawl.")] = None,
    **options: Any,
) -> None:
    """Revisit what is due, and count what was added, changed and removed."""
    from ..jobs.refresh import prepare_refresh
    from .running import Display, run_prepared
    from .watching import keep_refreshing

    display, given = Display.out_of(options), cast("Options", options | {"browser": browser, "delay": delay})
    (keep_refreshing if watch else run_prepared)(prepare_refresh(db, given, everything, policy, every), display)
