"""`crawl` and `demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Argument, Option

from . import flags

if TYPE_CHECKING:
    from ..job import Options

commands = typer.Typer()

Out = Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="Export at the end; - for stdout.")]
Store = Annotated[str | None, Option(metavar="PATH", help="The store. The same command again resumes.")]


@commands.command(epilog="Example: formdiver crawl https://example.org/search --seed water -o records.csv")
def crawl(
    urls: Annotated[list[str] | None, Argument(metavar="URL...", help="Pages with a search form.")] = None,
    seed: Annotated[list[str] | None, Option(metavar="WORD", help="A starting keyword. Repeats.")] = None,
    seeds: Annotated[Path | None, Option(metavar="FILE", help="Starting keywords, one a line.")] = None,
    lvs: Annotated[Path | None, Option(metavar="FILE", help="Values by label: CSV, XLSX, JSON or TOML.")] = None,
    set: Annotated[list[str] | None, Option(metavar="LABEL=VALUE", help="Hold an input fixed. Repeats.")] = None,
    db: Store = None,
    out: Out = None,
    max_requests: Annotated[int | None, Option(metavar="N", help="Stop this run after N requests.")] = None,
    max_time: Annotated[str | None, Option(metavar="DURATION", help="Stop this run after 90s, 30m, 2h.")] = None,
    max_records: Annotated[int | None, Option(metavar="N", help="Stop this run after N new records.")] = None,
    max_inputs: Annotated[int | None, Option(metavar="N", help="Most inputs set at once. [default: 4]")] = None,
    details: Annotated[bool, Option("--details", help="Also read each record's own page.")] = False,
    attachments: Annotated[Path | None, Option(metavar="DIR", help="Also save each record's files.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE.warc.gz", help="Capture the crawl.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Read a capture or HAR file; no network.")] = None,
    preview: Annotated[bool, Option("--preview", help="Spend a few requests and show what a crawl would do.")] = False,
    recipe: Annotated[Path | None, Option(metavar="FILE", help="Use a saved or edited recipe.")] = None,
    save_recipe: Annotated[Path | None, Option(metavar="FILE", help="Save what was learned, as TOML.")] = None,
    form: Annotated[int | None, Option(metavar="INDEX", help="Which form, as `inspect` numbers them.")] = None,
    leave: Annotated[list[str] | None, Option(metavar="LABEL", help="Leave an input alone. Repeats.")] = None,
    selector: Annotated[str | None, Option(metavar="CSS_OR_XPATH", help="Selects each record.")] = None,
    key: Annotated[list[str] | None, Option(metavar="COLUMN", help="Tells records apart. Repeats.")] = None,
    encoding: flags.Encoding = None,
    browser: flags.Browser = flags.BrowserMode.auto,
    headed: flags.Headed = False,
    delay: flags.Delay = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Requests at once to a host. [default: 1]")] = None,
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
    """Fill the search forms at these pages and harvest their records."""
    given = dict(locals(), browser=browser.value)
    options = {name: given[name] for name in given.keys() - {"urls", "preview", "json", "quiet", "verbose"}}
    from .running import Display, run_crawl, run_preview

    (run_preview if preview else run_crawl)(urls or [], cast("Options", options), Display(json, quiet, verbose))


@commands.command(epilog="Example: formdiver demo -o springs.csv")
def demo(
    out: Out = None,
    db: Store = None,
    browser: flags.Browser = flags.BrowserMode.auto,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
    verbose: flags.Verbose = False,
) -> None:
    """Serve the bundled example site on loopback and crawl it."""
    from .running import Display, run_demo

    run_demo({"out": out, "db": db, "browser": browser.value}, Display(json, quiet, verbose))
