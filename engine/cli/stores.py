"""The commands that read a store."""

from __future__ import annotations

from typing import Annotated

import typer
from typer import Option

from ..errors import UsageError
from . import flags
from .console import answer, answer_json, say

commands = typer.Typer()


@commands.command(epilog="Example: formdiver export crawl.db -o records.xlsx --rename 'Reg. no.=id'")
def export(
    db: flags.Db,
    out: Annotated[
        str, Option("--out", "-o", metavar="FILE", help="The format goes by its ending; - for stdout.")
    ] = "-",
    format: Annotated[str | None, Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, parquet, sqlite.")] = None,
    column: Annotated[list[str] | None, Option(metavar="NAME", help="Only these, in this order. Repeats.")] = None,
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a column. Repeats.")] = None,
    provenance: Annotated[bool, Option(help="The columns that start with _.")] = True,
    quiet: flags.Quiet = False,
) -> None:
    """Write a crawl's records to a file, also while it runs."""
    from ..api import open_crawl
    from .closing import closing_lines

    if faulty := [pair for pair in rename or () if "=" not in pair]:
        raise UsageError(f"--rename takes OLD=NEW, not {faulty[0]!r}")
    names = {old: new for old, _, new in (pair.rpartition("=") for pair in rename or ())}
    crawl = open_crawl(db)
    rows = crawl.export(out, format=format, columns=column, rename=names, provenance=provenance)
    if not quiet:
        say(f"Wrote {rows:,} records to {'stdout' if out == '-' else out}.", *closing_lines(crawl.summary)[:2])


@commands.command(epilog="Example: formdiver status crawl.db --json")
def status(db: flags.Db, json: flags.Json = False) -> None:
    """Show a crawl's summary, also while it runs."""
    from ..api import open_crawl
    from .closing import closing_lines

    summary = open_crawl(db).summary
    answer_json(summary) if json else answer(*closing_lines(summary))
