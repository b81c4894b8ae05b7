"""The ways in which a crawl or one of its requests can end early. Each message is one line for the user."""

from __future__ import annotations


class FormdiverError(Exception):
    """The job cannot be done: site unreachable, no search form, store unusable, capture damaged."""

    exit_status = 1


class UsageError(FormdiverError):
    """An argument or an input file is wrong."""

    exit_status = 2


class Blocked(Exception):
    """The site does not let us go on: robots.txt, a verification page, a login wall or lasting refusals."""


class BudgetSpent(Exception):
    """A limit that the user set was reached."""


class FetchFailed(Exception):
    """One request failed for good, or was refused by our own rules. The crawl lists a gap and goes on."""
