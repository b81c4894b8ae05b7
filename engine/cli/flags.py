"""Flags that several commands share. A group of them is written as the signature of a function."""

from collections.abc import Callable, Collection
from enum import StrEnum
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

Command = TypeVar("Command", bound=Callable[..., None])


class BrowserMode(StrEnum):
    auto = "auto"
    always = "always"
    never = "never"


Db = Annotated[str, Argument(metavar="DB", help="A crawl's store.")]
Store = Annotated[str | None, Option(metavar="PATH_OR_URL", help="The store. The same command again resumes.")]
Out = Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="Export at the end; - for stdout.")]
PerSite = Annotated[bool, Option("--per-site", help="Export a file for each site, named after its host.")]
Typed = Annotated[bool | None, Option("--typed/--no-typed", help="Export numbers and dates. [default: in XLSX]")]
Json = Annotated[bool, Option("--json", help="Print JSON on stdout.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only errors and what was asked for.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Print a line for every page.")]
Browser = Annotated[BrowserMode, Option(help="auto learns in a browser, then goes on over HTTP.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of the site's pages, such as gbk.")]
FileEncoding = Annotated[str | None, Option(metavar="NAME", help="Of your files, such as gbk. [default: utf-8]")]


def harvest(
    sites: Annotated[Path | None, Option(metavar="FILE", help="More addresses: one a line, or a column.")] = None,
    file_encoding: FileEncoding = None,
    db: Store = None,
    out: Out = None,
    per_site: PerSite = False,
    typed: Typed = None,
    record: Annotated[Path | None, Option(metavar="FILE.warc.gz", help="Capture the crawl.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Read a capture; no network.")] = None,
    max_records: Annotated[int | None, Option(metavar="N", help="Stop this run after N new records.")] = None,
) -> None:
    """Of the commands that fill a store."""


def run(
    max_requests: Annotated[int | None, Option(metavar="N", help="Stop this run after N requests.")] = None,
    max_time: Annotated[str | None, Option(metavar="DURATION", help="Stop this run after 90s, 30m, 2h.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Requests at once to a host. [default: 1]")] = None,
    hosts_at_once: Annotated[int | None, Option(metavar="N", help="In each process. [default: 32]")] = None,
    workers: Annotated[int | None, Option(metavar="N", help="Share the hosts among N local processes.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Share them in an existing Dask cluster.")] = None,
    peer: Annotated[str | None, Option(metavar="NAME", help="Share them with no master, as this peer.")] = None,
    peers: Annotated[list[str] | None, Option(metavar="NAME,NAME", help="The names of all peers.")] = None,
) -> None:
    """Of the commands that may take long."""


def site(
    browser: Browser = BrowserMode.auto,
    headed: Annotated[bool, Option("--headed", help="Show the browser; wait for you at a sign-in.")] = False,
    delay: Annotated[
        float | None, Option(metavar="SECONDS", help="Least rest between requests to a host. [default: 1]")
    ] = None,
    contact: Annotated[
        str | None, Option(metavar="ADDRESS", help="Your email or web address, for the User-Agent.")
    ] = None,
    ignore_robots: Annotated[
        bool, Option("--ignore-robots", help="For a site that you run or have permission for.")
    ] = False,
    accept_terms: Annotated[
        bool, Option("--accept-terms", help="Agree to the terms that a site puts before its data.")
    ] = False,
    cookies: Annotated[Path | None, Option(metavar="FILE", help="A Netscape cookies file.")] = None,
    storage_state: Annotated[Path | None, Option(metavar="FILE", help="A session saved by `formdiver login`.")] = None,
    header: Annotated[list[str] | None, Option(metavar="'NAME: VALUE'", help="An extra header. Repeats.")] = None,
    auth: Annotated[
        str | None, Option(metavar="USER:PASSWORD", envvar="FORMDIVER_AUTH", help="HTTP Basic credentials.")
    ] = None,
    proxy: Annotated[str | None, Option(metavar="URL", help="An HTTP or SOCKS proxy.")] = None,
    ca_bundle: Annotated[Path | None, Option(metavar="FILE", help="Certificates to trust, in PEM.")] = None,
) -> None:
    """Of the commands that ask a site."""


def display(json: Json = False, quiet: Quiet = False, verbose: Verbose = False) -> None:
    """Of the commands that show progress."""


def taking(*groups: Callable[..., None], but: Collection[str] = ()) -> Callable[[Command], Command]:
    """Gives a command the groups' flags, which reach it in `**options`. A flag that it has itself stays its own."""

    def add_flags(command: Command) -> Command:
        flags: dict[str, Parameter] = {}
        for function in list[Callable[..., None]]((command, *groups)):
            for name, flag in signature(function, eval_str=True).parameters.items():
                if flag.kind is not flag.VAR_KEYWORD and name not in flags and name not in but:
                    flags[name] = flag
        command.__signature__ = signature(command).replace(parameters=list(flags.values()))  # type: ignore[attr-defined]
        command.__annotations__ = {name: flag.annotation for name, flag in flags.items()}
        return command

    return add_flags
