"""The ways in which a crawl or one of its requests can end early. Each message is one line for the user."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...forms.model import Page, Request


class FormdiverError(Exception):
    """The job cannot be done: site unreachable, no search form, store unusable, capture damaged."""

    exit_status = 1
    is_one_of_many = False  # it is one site's, and the others have had their turn


class UsageError(FormdiverError):
    """An argument or an input file is wrong."""

    exit_status = 2


class CommandFailed(FormdiverError):
    """The refresh itself is done."""

    def __init__(self, how: str) -> None:
        super().__init__(f"the --on-change command {how}; the next refresh with --on-change offers its changes again")


class Blocked(Exception):
    """The site does not let us go on: robots.txt, a verification page, a login wall or lasting refusals."""

    exit_status = 3


class Walled(Blocked):
    """A block that a person might pass. `request` brings it up."""

    def __init__(self, reason: str, request: Request | None = None) -> None:
        super().__init__(reason)
        self.request = request
        self.place = request.url if request else ""  # in the crawl: to be stopped there again is no headway
        self.cookies: list[dict[str, Any]] = []  # of the session that met it


class Challenged(Walled):
    def __init__(self, sign: str, request: Request | None = None) -> None:
        super().__init__(f"the site asks for a person before it goes on: {sign}", request)


class TermsDemanded(Blocked):
    """`page` shows them."""

    def __init__(self, page: Page, obstacle: str = "") -> None:
        remedy = obstacle or "read them, and if you agree add --accept-terms"
        super().__init__(f"{page.url} asks for agreement to its terms; {remedy}")
        self.page = page


class BudgetSpent(Exception):
    """A limit that the user set was reached."""


class Rationed(BudgetSpent):
    """A refresh chose less than was due, to stay within its budget, and read all that it chose."""


class FetchFailed(Exception):
    """One request failed for good, or was refused by our own rules. The crawl lists a gap and goes on."""
