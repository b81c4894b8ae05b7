"""Flags that several commands share."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class BrowserMode(StrEnum):
    auto = "auto"
    always = "always"
    never = "never"


Db = Annotated[str, Argument(metavar="DB", help="A crawl's store.")]
Json = Annotated[bool, Option("--json", help="Print JSON on stdout.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only errors and what was asked for.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Print a line for every page.")]
Browser = Annotated[BrowserMode, Option(help="auto learns in a browser, then goes on over HTTP.")]
Headed = Annotated[bool, Option("--headed", help="Show the browser's window.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of the site's pages and of your files, such as gbk.")]
Delay = Annotated[float | None, Option(metavar="SECONDS", help="Least rest between requests to a host. [default: 1]")]
Contact = Annotated[str | None, Option(metavar="ADDRESS", help="Your email or web address, for the User-Agent.")]
IgnoreRobots = Annotated[bool, Option("--ignore-robots", help="For a site that you run or have permission for.")]
Cookies = Annotated[Path | None, Option(metavar="FILE", help="A Netscape cookies file.")]
StorageState = Annotated[Path | None, Option(metavar="FILE", help="A session saved by `formdiver login`.")]
Header = Annotated[list[str] | None, Option(metavar="'NAME: VALUE'", help="An extra header. Repeats.")]
Auth = Annotated[str | None, Option(metavar="USER:PASSWORD", envvar="FORMDIVER_AUTH", help="HTTP Basic credentials.")]
Proxy = Annotated[str | None, Option(metavar="URL", help="An HTTP proxy.")]
CaBundle = Annotated[Path | None, Option(metavar="FILE", help="Certificates to trust, in PEM.")]
