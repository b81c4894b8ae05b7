"""The command line. Each command loads what it needs when it runs, so that `--help` answers at once."""

import sys
from io import TextIOWrapper

import typer

from ..base.errors import Blocked, FormdiverError
from ..base.tuning import spare_collector_while_loading
from . import crawling, discovering, inspecting, looking_up, refreshing, serving, stores
from .console import say

INTERRUPTED = 130

app = typer.Typer(
    help="Get every record behind a search form as one table, with a truthful statement of how complete it is.",
    epilog="Example: formdiver crawl https://example.org/search --seed water -o records.csv",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (serving, crawling, looking_up, discovering, refreshing, inspecting, stores):
    app.add_typer(module.commands)


def main() -> None:
    spare_collector_while_loading()
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows a pipe has a code page that may lack the site's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="formdiver", standalone_mode=False))
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "formdiver")
        say(f"formdiver: {error.format_message()} (see {command} --help)")
        sys.exit(error.exit_code)
    except (FormdiverError, Blocked) as error:
        say(f"formdiver: {error}")
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
