"""The commands that read a store."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Option

from ..errors import UsageError
from ..wording import counted
from . import flags
from .console import answer, answer_json, say

if TYPE_CHECKING:
    from ..job import Options

commands = typer.Typer()


@commands.command(epilog="Example: formdiver export crawl.db -o records.xlsx --rename 'Reg. no.=id'")
def export(
    db: flags.Db,
    out: Annotated[
        str, Option("--out", "-o", metavar="FILE", help="The format goes by its ending; - for stdout.")
    ] = "-",
    format: Annotated[str | None, Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, parquet, sqlite.")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="Of a discovery: pages, forms, nodes, links.")] = None,
    column: Annotated[list[str] | None, Option(metavar="NAME", help="Only these, in this order. Repeats.")] = None,
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a column. Repeats.")] = None,
    provenance: Annotated[bool, Option(help="The columns that start with _.")] = True,
    changes: Annotated[bool, Option("--changes", help="What the latest refresh added, changed and removed.")] = False,
    since: Annotated[str | None, Option(metavar="N_OR_DATE", help="The changes after refresh N, or a date.")] = None,
    quiet: flags.Quiet = False,
) -> None:
    """Write a crawl's records to a file, also while it runs."""
    from ..api import open_crawl
    from .closing import verdict_lines

    if faulty := [pair for pair in rename or () if "=" not in pair]:
        raise UsageError(f"--rename takes OLD=NEW, not {faulty[0]!r}")
    names = {old: new for old, _, new in (pair.rpartition("=") for pair in rename or ())}
    crawl = open_crawl(db)
    rows = crawl.export(
        out,
        format=format,
        table=table,
        columns=column,
        rename=names,
        provenance=provenance,
        changes=changes,
        since=since,
    )
    if not quiet:
        summary = crawl.summary
        wrote = counted(rows, "change" if changes or since else "row" if "discovery" in summary else "record")
        say(f"Wrote {wrote} to {'stdout' if out == '-' else out}.", *verdict_lines(summary))


@commands.command(epilog="Example: formdiver status crawl.db --json")
def status(db: flags.Db, json: flags.Json = False) -> None:
    """Show a crawl's summary, also while it runs."""
    from ..api import open_crawl
    from .closing import closing_lines

    summary = open_crawl(db).summary
    answer_json(summary) if json else answer(*closing_lines(summary | {"store": db}))


@commands.command(epilog="Example: formdiver report crawl.db -o report.html")
def report(
    db: flags.Db,
    out: Annotated[str, Option("--out", "-o", metavar="FILE", help="Where to write it.")] = "report.html",
    quiet: flags.Quiet = False,
) -> None:
    """Write a crawl's report as one self-contained HTML page."""
    from ..api import open_crawl

    open_crawl(db).report(out)
    if not quiet:
        say(f"Wrote the report to {'stdout' if out == '-' else out}.")


@commands.command(epilog="Example: formdiver verify crawl.db --queries 20 --seed water")
def verify(
    db: flags.Db,
    queries: Annotated[int, Option("--queries", "-n", min=1, metavar="N", help="For each site.")] = 12,
    seed: Annotated[list[str] | None, Option(metavar="WORD", help="A word of your own to check. Repeats.")] = None,
    browser: flags.Browser = flags.BrowserMode.auto,
    headed: flags.Headed = False,
    delay: flags.Delay = None,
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
) -> None:
    """Spot-check a crawl with queries that it never made."""
    given = dict(locals(), browser=browser.value)
    options = cast("Options", {name: given[name] for name in given.keys() - {"db", "queries", "json", "quiet"}})
    import asyncio
    from pathlib import Path

    from ..job import store_path
    from ..verify import verify
    from .findings import verification_lines

    result = asyncio.run(verify(store_path(db) or Path(), options, queries, (lambda _: None) if quiet else say))
    answer_json(result) if json else answer(*verification_lines(result))
