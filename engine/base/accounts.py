"""What the requests of the running task are charged to: the bill of one step, or an account of the whole run."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

# A run stores its counts under these names.
LESSONS = "lessons"  # trials of a script's request and of its page size, and pages that the browser turned to learn it
OWN_PAGES, LINKS = "own pages", "links"
RETRIES = "retries"
RETURNS = "returns"  # searches that were repeated to get back to a place in their list
UNREAD = "unread"  # steps that were under way when the crawl stopped
# These two are no part of the run's requests.
ROBOTS, BROWSER_SEARCHES = "robots", "browser searches"


@dataclass(slots=True)
class Bill:
    requests: int = 0


_account: ContextVar[Bill | str | None] = ContextVar("account", default=None)
current_account = _account.get


@contextmanager
def charged_to(account: Bill | str | None) -> Iterator[None]:
    """Tasks that are made meanwhile keep the account."""
    token = _account.set(account)
    try:
        yield
    finally:
        _account.reset(token)
