"""The command line. Each command loads what it needs when it runs, so that `--help` answers at once."""

from __future__ import annotations

import sys

import typer

from ..errors import Blocked, FormdiverError
from . import crawling, inspecting, stores
from .console import say

BLOCKED, INTERRUPTED = 3, 130

app = typer.Typer(
    help="Get every record behind a search form as one table, with a truthful statement of how complete it is.",
    epilog="Example: formdiver crawl https://example.org/search --seed water -o records.csv",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (crawling, inspecting, stores):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app(prog_name="formdiver")
    except (FormdiverError, Blocked) as error:
        say(f"formdiver: {error}")
        sys.exit(error.exit_status if isinstance(error, FormdiverError) else BLOCKED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
