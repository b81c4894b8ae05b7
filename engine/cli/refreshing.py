"""`refresh`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Option

from . import flags

if TYPE_CHECKING:
    from ..job import Options

commands = typer.Typer()

_OWN = {"db", "everything", "every", "policy", "watch", "json", "quiet", "verbose"}


@commands.command(epilog="Example: formdiver refresh crawl.db --all && formdiver export crawl.db --changes -o new.csv")
def refresh(
    db: flags.Db,
    everything: Annotated[bool, Option("--all", help="Revisit everything now, whatever is due.")] = False,
    every: Annotated[
        str | None, Option(metavar="DURATION", help="The usual time between visits. [default: 1d]")
    ] = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="uniform, class, importance. [default: history]")] = None,
    watch: Annotated[bool, Option("--watch", help="Keep going, and refresh whenever something is due.")] = False,
    max_requests: Annotated[int | None, Option(metavar="N", help="Stop this run after N requests.")] = None,
    max_time: Annotated[str | None, Option(metavar="DURATION", help="Stop this run after 90s, 30m, 2h.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Requests at once to a host. [default: 1]")] = None,
    browser: Annotated[flags.BrowserMode | None, Option(help="By default as in the crawl.")] = None,
    headed: flags.Headed = False,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="By default as in the crawl.")] = None,
    contact: flags.Contact = None,
    ignore_robots: flags.IgnoreRobots = False,
    cookies: flags.Cookies = None,
    storage_state: flags.StorageState = None,
    header: flags.Header = None,
    auth: flags.Auth = None,
    proxy: flags.Proxy = None,
    ca_bundle: flags.CaBundle = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
    verbose: flags.Verbose = False,
) -> None:
    """Revisit what is due, and count what was added, changed and removed."""
    given = dict(locals(), browser=browser and browser.value)
    options = cast("Options", {name: given[name] for name in given.keys() - _OWN})
    from ..job import store_path
    from ..refresh.running import prepare_refresh
    from .running import Display
    from .watching import keep_refreshing, refresh_once

    job, wishes = prepare_refresh(store_path(db) or Path(), options, everything, policy, every)
    raise typer.Exit((keep_refreshing if watch else refresh_once)(job, wishes, Display(json, quiet, verbose)))
