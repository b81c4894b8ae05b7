"""A figure that the site states for every query alike, as in "Search our 12,000 records", and so counts no matches.

Every list would fall short of it, be taken for cut, and be split without end. It still stands for the empty query.
"""

from collections import defaultdict
from dataclasses import replace

from ...model import Outcome
from .listing import SUSPECT_SHARE, Ending, Listing

WITNESSES = 2  # lengths, at which lists have ended that no cap can have cut
FAR_SHORT = 0.5  # of the figure


class FixedTotal:
    def __init__(self) -> None:
        self.figure: int | None = None
        self._longest = 0
        self._ended_at: defaultdict[int, set[int]] = defaultdict(set)  # by total

    def note(self, listing: Listing) -> bool:
        """Whether this list settles it."""
        self._longest, total = max(self._longest, listing.rows), listing.total
        if self.figure or not (total and listing.query.filters):
            return False
        if listing.ending is Ending.LAST_PAGE and not listing.truncated and listing.rows < FAR_SHORT * total:
            self._ended_at[total].add(listing.rows)
        if sum(rows < SUSPECT_SHARE * self._longest for rows in self._ended_at.get(total, ())) >= WITNESSES:
            self.figure = total
        return self.figure is not None

    def struck_from(self, outcome: Outcome) -> Outcome:
        if self.figure and outcome.step.query.filters and outcome.response.total == self.figure:
            return replace(outcome, response=replace(outcome.response, total=None))
        return outcome
