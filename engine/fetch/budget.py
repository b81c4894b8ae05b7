"""What the user allows one run, over all of its sites."""

import math
import time
from collections import Counter
from dataclasses import dataclass, field

from ..base.accounts import Bill, current_account
from ..base.errors import BudgetSpent

# What must be left of a budget for each site that is under way. Opening a form takes requests before it brings any
# record, and each site ends the page that it is on.
REQUESTS_A_SITE, RECORDS_A_SITE = 20, 200


@dataclass(slots=True)
class Budget:
    max_requests: int | None = None
    max_seconds: float | None = None  # counted from the moment that the budget is made
    max_records: int | None = None
    max_pages: int | None = None  # the links that a discovery follows
    requests: int = 0
    records: int = 0
    pages: int = 0
    tally: Counter[str] = field(default_factory=Counter)  # by account, in this process
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.max_seconds is None else self.started + self.max_seconds - time.monotonic()

    def check(self, wait: float = 0.0) -> None:
        """Raises BudgetSpent unless one more request could be sent after `wait` seconds."""
        if self.max_requests is not None and self.requests >= self.max_requests:
            raise BudgetSpent(f"the budget of {self.max_requests} requests is spent")
        self.check_time(wait)

    def check_time(self, wait: float = 0.0) -> None:
        if wait >= self.seconds_left:
            raise BudgetSpent(f"the budget of {self.max_seconds:g} seconds is spent")

    def spend(self) -> None:
        self.check()
        self.requests += 1
        if isinstance(account := current_account(), Bill):
            account.requests += 1
        elif account:
            self.tally[account] += 1

    def add_records(self, new: int) -> None:
        self.records += new

    def check_records(self) -> None:
        if self.max_records and self.records >= self.max_records:
            raise BudgetSpent(f"the budget of {self.max_records} records is spent")

    @property
    def has_pages(self) -> bool:
        return self.max_pages is None or self.pages < self.max_pages

    def take_page(self) -> bool:
        self.pages += (is_granted := self.has_pages)
        return is_granted

    @property
    def sites_at_once(self) -> float:
        by_requests = (self.max_requests - self.requests) // REQUESTS_A_SITE if self.max_requests else math.inf
        by_records = (self.max_records - self.records) // RECORDS_A_SITE if self.max_records else math.inf
        return max(1, min(by_requests, by_records))

    @property
    def spent(self) -> str | None:
        """Why no more sites are begun, if none are."""
        try:
            self.check()
            self.check_records()
        except BudgetSpent as stop:
            return str(stop)
        return None
