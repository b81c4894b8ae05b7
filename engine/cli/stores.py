"""The commands that read a store."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Option

from ..base.errors import UsageError
from ..base.wording import counted
from . import flags
from .console import answer, answer_json, say

if TYPE_CHECKING:
    from ..jobs.options import Options

commands = typer.Typer()


@commands.command(epilog="Example: formdiver export crawl.db -o records.xlsx --rename 'Reg. no.=id'")
def export(
    db: flags.Db,
    out: Annotated[
        str, Option("--out", "-o", metavar="FILE", help="The format goes by its ending; - for stdout.")
    ] = "-",
    format: Annotated[str | None, Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, parquet, sqlite.")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="A child table, or a discovery's.")] = None,
    column: Annotated[list[str] | None, Option(metavar="NAME", help="Only these, in this order. Repeats.")] = None,
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a column. Repeats.")] = None,
    provenance: Annotated[bool, Option(help="The columns that start with _.")] = True,
    changes: Annotated[bool, Option("--changes", help="What the latest refresh added, changed and removed.")] = False,
    since: Annotated[str | None, Option(metavar="N_OR_DATE", help="The changes after refresh N, or a date.")] = None,
    site: Annotated[str | None, Option(metavar="URL_OR_HOST", help="Only this site, with its own columns.")] = None,
    per_site: flags.PerSite = False,
    typed: flags.Typed = None,
    quiet: flags.Quiet = False,
) -> None:
    """Write a crawl's records to a file, also while it runs."""
    from ..api import Crawl
    from .closing import file_words, verdict_lines

    if faulty := [pair for pair in rename or () if "=" not in pair]:
        raise UsageError(f"--rename takes OLD=NEW, not {faulty[0]!r}")
    names = {old: new for old, _, new in (pair.rpartition("=") for pair in rename or ())}
    crawl = Crawl(db, lambda notice: None if quiet else say(f"Note: {notice}"))
    rows = crawl.export(
        out,
        format=format,
        table=table,
        columns=column,
        rename=names,
        provenance=provenance,
        changes=changes,
        since=since,
        site=site,
        per_site=per_site,
        typed=typed,
    )
    if not quiet:
        summary = crawl.summary
        is_records = "discovery" not in summary and table in (None, "records")
        wrote = counted(rows, "change" if changes or since else "record" if is_records else "row")
        where = "stdout" if out == "-" else file_words(Path(out), per_site)
        say(f"Wrote {wrote} to {where}.", *verdict_lines(summary))


@commands.command(epilog="Example: formdiver status crawl.db --json")
def status(db: flags.Db, json: flags.Json = False) -> None:
    """Show a crawl's summary, also while it runs."""
    from ..api import open_crawl
    from ..store.store_address import store_address
    from .closing import closing_lines

    summary = open_crawl(db).summary
    answer_json(summary) if json else answer(*closing_lines(summary | {"store": str(store_address(db))}))


@commands.command(epilog="Example: formdiver report crawl.db -o report.html")
def report(
    db: flags.Db,
    out: Annotated[str, Option("--out", "-o", metavar="FILE", help="Where to write it.")] = "report.html",
    lang: Annotated[str | None, Option(metavar="en|zh", help="English or Chinese. [default: the site's]")] = None,
    site: Annotated[str | None, Option(metavar="URL_OR_HOST", help="Of many sites, only this one, in full.")] = None,
    quiet: flags.Quiet = False,
) -> None:
    """Write a crawl's report as one self-contained HTML page."""
    from ..api import open_crawl

    open_crawl(db).report(out, lang=lang, site=site)
    if not quiet:
        say(f"Wrote the report to {'stdout' if out == '-' else out}.")


@commands.command(epilog="Example: formdiver verify crawl.db --queries 20 --seed water")
@flags.taking(flags.site)
def verify(
    db: flags.Db,
    queries: Annotated[int, Option("--queries", "-n", min=1, metavar="N", help="For each site.")] = 12,
    seed: Annotated[list[str] | None, Option(metavar="WORD", help="A word of your own to check. Repeats.")] = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
    **access: Any,
) -> None:
    """Spot-check a crawl with queries that it never made."""
    import asyncio

    from ..crawling.verify import verify
    from .findings import verification_lines

    options = cast("Options", access | {"seed": seed})
    result = asyncio.run(verify(db, options, queries, (lambda _: None) if quiet else say))
    answer_json(result) if json else answer(*verification_lines(result))
