"""`inspect` and `login`: the commands that look at a site and submit nothing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Argument, Option

from ..base.errors import Blocked, FormdiverError, TermsDemanded, UsageError
from . import flags
from .console import answer, answer_json, say

if TYPE_CHECKING:
    from ..jobs.options import Options

commands = typer.Typer()

SHOWN_ROWS = 5


@commands.command(epilog="Example: formdiver inspect https://example.org/search")
@flags.taking(flags.site)
def inspect(
    sources: Annotated[list[str], Argument(metavar="FILE|URL...", help="Saved pages, or addresses.")],
    base_url: Annotated[str | None, Option(metavar="URL", help="The address that a file was saved from.")] = None,
    recipe: Annotated[Path | None, Option(metavar="FILE", help="Show what this recipe makes of the page.")] = None,
    example: Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="A value of one record. Repeats.")] = None,
    encoding: flags.Encoding = None,
    json: flags.Json = False,
    **access: Any,
) -> None:
    """Show what is understood of a page. Submits nothing."""
    options = cast("Options", access | {"encoding": encoding, "recipe": recipe, "example": example})
    status = 0
    for source in sources:
        try:
            described = _inspected(source, base_url, options)
        except (FormdiverError, Blocked) as error:
            say(f"formdiver: {error}")
            status = status or error.exit_status
        else:
            answer_json(described) if json else answer(*_page_lines(described))
            for fault in described.get("faults", ()):
                say(f"formdiver: {source}: {fault}")
                status = status or UsageError.exit_status
    raise typer.Exit(status)


def _inspected(source: str, base_url: str | None, options: Options) -> dict[str, Any]:
    from ..crawling.inspection import describe_page, fetch_page, read_file
    from ..jobs.inputs import recipe_in

    if "://" in source or source.startswith("www."):
        import asyncio

        from ..jobs.job import prepare

        try:
            page = asyncio.run(fetch_page(prepare(source, options), say))
        except TermsDemanded as demand:
            say(f"Note: {demand}")
            page = demand.page
        return describe_page(source, page, recipe_in(options))
    return describe_page(source, read_file(Path(source), base_url), recipe_in(options))


def _page_lines(page: dict[str, Any]) -> Iterator[str]:
    from .findings import input_line
    from .tables import table_lines

    yield page["source"]
    for form in page["forms"]:
        name = "Inputs outside any form" if form["index"] is None else f"Form {form['index']}"
        use = "would be crawled" if form["chosen"] else "--form chooses it" if form["searchable"] else "not submitted"
        yield f"  {name}: {form['kind']} ({use})"
        yield from (f"    {input_line(item)}" for item in form["inputs"])
    if not page["forms"]:
        yield "  No forms."
    if sent := page["submission"]:
        yield f"  The empty query would send: {sent['method']} {sent['url']} {(sent['body'] or '')[:400]}"
    yield from (
        f"  {step}: {'found' if is_found else 'not on this page'}" for step, is_found in page.get("steps", {}).items()
    )
    if page.get("details"):
        yield "  As a record's own page:"
        yield from (f"    {name}: {text}" for name, text in page["details"].items())
        return
    yield f"  Next page: {page['next_page'] or ('by a button' if page.get('has_next_page') else 'no link')}"
    yield f"  Records: {len(page['records'])}" + (f" of {page['total']:,}" if page.get("total") else "")
    yield from (f"    {line}" for line in table_lines(page["records"][:SHOWN_ROWS]))
    for name in page.get("columns", ()):
        if blank := sum(name not in row for row in page["records"]):
            yield f"  Blank: {name}, in {blank} of {len(page['records'])}"
    yield from (f"  Gap: {gap}" for gap in page.get("gaps", ()))
    if taught := page.get("recipe"):
        yield f"  Selector: {taught['records']['selector']}"


@commands.command(epilog="Example: formdiver login https://example.org/sign-in -o session.json")
def login(
    url: Annotated[str, Argument(metavar="URL", help="The page to sign in on.")],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="Where to save it.")] = Path("session.json"),
) -> None:
    """Sign in by hand in a browser window, and save the session."""
    import asyncio

    from ..base.urls import check_start_url
    from ..fetch.browser.login import sign_in

    asyncio.run(sign_in(check_start_url(url), out, _enter_pressed))
    say(f"Saved. Crawl with --storage-state {out}, and keep that file as you would a password.")


async def _enter_pressed() -> None:
    import asyncio
    import sys
    from threading import Thread

    say("Sign in in the window that has opened, then press Enter here or close the window.")
    # A daemon, because nothing can interrupt its read once the window is closed.
    reading = Thread(target=sys.stdin.readline, daemon=True)
    reading.start()
    while reading.is_alive():
        await asyncio.sleep(0.1)
