"""`discover`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Argument, Option

from . import flags

if TYPE_CHECKING:
    from ..jobs.discovery import DiscoveryOptions

commands = typer.Typer()

STRATEGY_HELP = (
    "breadth, depth, best-first, fish, shark, pagerank, hits, opic, backlinks, large-sites, reinforcement, "
    "context-graph, online, tunnel, learnable, or your own as FILE.py:CLASS. [default: online]"
)
RELEVANCE_HELP = "bm25, cosine, boolean or language-model. [default: bm25]"


def _sought(
    topic: Annotated[str | None, Option(metavar="TEXT", help="Its words; commas part alternatives.")] = None,
    example: Annotated[list[Path] | None, Option(metavar="FILE", help="A saved page on the topic. Repeats.")] = None,
    relevance: Annotated[str | None, Option(metavar="NAME", help=RELEVANCE_HELP)] = None,
    strategy: Annotated[str | None, Option(metavar="NAME", help=STRATEGY_HELP)] = None,
    train: Annotated[
        list[str] | None, Option(metavar="DB", help="An earlier discovery to learn from. Repeats.")
    ] = None,
    harvest: Annotated[bool, Option("--harvest", help="Crawl each search form that is on the topic.")] = False,
    within: Annotated[str | None, Option(metavar="host|domain", help="Where links may lead. [default: domain]")] = None,
    include: Annotated[list[str] | None, Option(metavar="REGEX", help="Follow only such addresses. Repeats.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="REGEX", help="Follow no such address. Repeats.")] = None,
    sitemaps: Annotated[bool, Option("--sitemaps", help="Also start from the sites' sitemaps.")] = False,
    max_depth: Annotated[int | None, Option(metavar="N", help="Most links from a start. [default: 20]")] = None,
    max_pages: Annotated[int | None, Option(metavar="N", help="Follow at most N links in this run.")] = None,
) -> None:
    """The flags that say what is looked for, and where."""


@commands.command(
    epilog="Example: formdiver discover https://example.org --topic 'water rights' --harvest -o records.csv"
)
@flags.taking(_sought, flags.harvest, flags.run, flags.site, flags.display)
def discover(
    urls: Annotated[list[str] | None, Argument(metavar="URL...", help="Pages to start from.")] = None, **options: Any
) -> None:
    """Follow links to find the pages and search forms on a topic."""
    from ..jobs.discovery import prepare_discovery
    from .running import Display, run_prepared

    display = Display.out_of(options)
    run_prepared(prepare_discovery(urls or [], cast("DiscoveryOptions", options)), display)
