"""`lookup`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Argument, Option

from ..jobs.options import NOT_FOR_LOOKUPS, LookupOptions
from . import crawling, flags

commands = typer.Typer()


@commands.command(epilog="Example: formdiver lookup https://example.org/search --from numbers.csv -o checked.csv")
@flags.taking(crawling.forms, flags.harvest, flags.run, flags.site, flags.display, but=NOT_FOR_LOOKUPS)
def lookup(
    url: Annotated[str, Argument(metavar="URL", help="A page with a search form.")],
    from_: Annotated[Path, Option("--from", metavar="FILE", help="A query in each row: CSV, TSV, XLSX or a list.")],
    map: Annotated[list[str] | None, Option(metavar="COLUMN=LABEL", help="A column's input. Repeats.")] = None,
    set: Annotated[list[str] | None, Option(metavar="LABEL=VALUE", help="A value for every row. Repeats.")] = None,
    **options: Any,
) -> None:
    """Search for each row of a list, and say what it found."""
    from ..jobs.lookup import prepare_lookup
    from .running import Display, run_prepared

    display = Display.out_of(options)
    run_prepared(prepare_lookup(url, from_, cast(LookupOptions, options | {"map": map, "set": set})), display)
