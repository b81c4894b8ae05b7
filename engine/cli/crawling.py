"""`crawl` and `demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Argument, Option

from . import flags

if TYPE_CHECKING:
    from ..jobs.options import Options

commands = typer.Typer()


def forms(
    seed: Annotated[list[str] | None, Option(metavar="WORD", help="A starting keyword. Repeats.")] = None,
    seeds: Annotated[Path | None, Option(metavar="FILE", help="Starting keywords, one a line.")] = None,
    lvs: Annotated[Path | None, Option(metavar="FILE", help="Values by label: CSV, XLSX, JSON or TOML.")] = None,
    set: Annotated[list[str] | None, Option(metavar="LABEL=VALUE", help="A value, or FROM..TO. Repeats.")] = None,
    max_inputs: Annotated[int | None, Option(metavar="N", help="Most inputs set at once. [default: 4]")] = None,
    details: Annotated[bool, Option("--details", help="Also read each record's own page.")] = False,
    attachments: Annotated[Path | None, Option(metavar="DIR", help="Also save each record's files.")] = None,
    recipe: Annotated[Path | None, Option(metavar="FILE", help="Use a saved or edited recipe.")] = None,
    save_recipe: Annotated[Path | None, Option(metavar="FILE", help="Save what was learned, as TOML.")] = None,
    form: Annotated[int | None, Option(metavar="INDEX", help="Which form, as `inspect` numbers them.")] = None,
    leave: Annotated[list[str] | None, Option(metavar="LABEL", help="Leave an input alone. Repeats.")] = None,
    selector: Annotated[str | None, Option(metavar="CSS_OR_XPATH", help="Selects each record.")] = None,
    example: Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="A value of one record. Repeats.")] = None,
    key: Annotated[list[str] | None, Option(metavar="COLUMN", help="Tells records apart. Repeats.")] = None,
    encoding: flags.Encoding = None,
) -> None:
    """The flags that say how forms are filled and read."""


@commands.command(epilog="Example: formdiver crawl https://example.org/search --seed water -o records.csv")
@flags.taking(forms, flags.harvest, flags.run, flags.site, flags.display)
def crawl(
    urls: Annotated[list[str] | None, Argument(metavar="URL...", help="Pages with a search form.")] = None,
    preview: Annotated[bool, Option("--preview", help="Spend a few requests and show what a crawl would do.")] = False,
    **options: Any,
) -> None:
    """Fill the search forms at these pages and harvest their records."""
    from .running import Display, run_crawl, run_preview

    display = Display.out_of(options)
    (run_preview if preview else run_crawl)(urls or [], cast("Options", options), display)


@commands.command(epilog="Example: formdiver demo -o springs.csv")
@flags.taking(flags.display)
def demo(
    out: flags.Out = None, db: flags.Store = None, browser: flags.Browser = flags.BrowserMode.auto, **options: Any
) -> None:
    """Serve the bundled example site on loopback and crawl it."""
    from .running import Display, run_demo

    run_demo({"out": out, "db": db, "browser": browser.value}, Display.out_of(options))
