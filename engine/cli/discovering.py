"""`discover`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Argument, Option

from . import flags
from .crawling import Out, Store

if TYPE_CHECKING:
    from ..discovery.quest import DiscoveryOptions

commands = typer.Typer()

STRATEGY_HELP = (
    "breadth, depth, best-first, fish, shark, pagerank, hits, opic, backlinks, large-sites, reinforcement, "
    "context-graph, online, tunnel, learnable, or your own as FILE.py:CLASS. [default: online]"
)
RELEVANCE_HELP = "bm25, cosine, boolean or language-model. [default: bm25]"


@commands.command(
    epilog="Example: formdiver discover https://example.org --topic 'water rights' --harvest -o records.csv"
)
def discover(
    urls: Annotated[list[str] | None, Argument(metavar="URL...", help="Pages to start from.")] = None,
    topic: Annotated[str | None, Option(metavar="TEXT", help="Its words; commas part alternatives.")] = None,
    example: Annotated[list[Path] | None, Option(metavar="FILE", help="A saved page on the topic. Repeats.")] = None,
    relevance: Annotated[str | None, Option(metavar="NAME", help=RELEVANCE_HELP)] = None,
    strategy: Annotated[str | None, Option(metavar="NAME", help=STRATEGY_HELP)] = None,
    train: Annotated[
        list[Path] | None, Option(metavar="DB", help="An earlier discovery to learn from. Repeats.")
    ] = None,
    harvest: Annotated[bool, Option("--harvest", help="Crawl each search form that is on the topic.")] = False,
    within: Annotated[str | None, Option(metavar="host|domain", help="Where links may lead. [default: domain]")] = None,
    include: Annotated[list[str] | None, Option(metavar="REGEX", help="Follow only such addresses. Repeats.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="REGEX", help="Follow no such address. Repeats.")] = None,
    sitemaps: Annotated[bool, Option("--sitemaps", help="Also start from the sites' sitemaps.")] = False,
    db: Store = None,
    out: Out = None,
    max_depth: Annotated[int | None, Option(metavar="N", help="Most links from a start. [default: 20]")] = None,
    max_pages: Annotated[int | None, Option(metavar="N", help="Follow at most N links in this run.")] = None,
    max_requests: Annotated[int | None, Option(metavar="N", help="Stop this run after N requests.")] = None,
    max_time: Annotated[str | None, Option(metavar="DURATION", help="Stop this run after 90s, 30m, 2h.")] = None,
    max_records: Annotated[int | None, Option(metavar="N", help="Stop this run after N new records.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE.warc.gz", help="Capture the crawl.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Read a capture; no network.")] = None,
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
    """Follow links to find the pages and search forms on a topic."""
    given = dict(locals(), browser=browser.value)
    options = {name: given[name] for name in given.keys() - {"urls", "json", "quiet", "verbose"}}
    from ..discovery.quest import prepare_discovery
    from .running import Display, run_prepared

    run_prepared(prepare_discovery(urls or [], cast("DiscoveryOptions", options)), Display(json, quiet, verbose))
