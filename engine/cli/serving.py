"""`ui`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .console import say

commands = typer.Typer()


@commands.command(epilog="Example: formdiver ui --dir harvests")
def ui(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="[default: any free one]", show_default=False)] = 0,
    dir: Annotated[Path, Option(metavar="FOLDER", help="Where the harvests are kept.")] = Path(),
    no_open: Annotated[bool, Option("--no-open", help="Only print the address.")] = False,
) -> None:
    """Do the whole job in a web page, served on this computer alone."""
    import webbrowser
    from contextlib import suppress
    from threading import Thread

    from ..base.loops import blocking
    from ..ui.server import serve

    def announce(address: str) -> None:
        print(address, flush=True)
        say("formdiver is running at that address. Keep this window open while it collects; Ctrl-C stops it.")
        if not no_open:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        blocking(serve(dir.expanduser(), port, announce))
