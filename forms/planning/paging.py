"""Further pages of the queries that no proof needs: each list is read while it pays, and left when it stops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..outcome import Outcome
from .branches import Branches
from .estimates import Estimator
from .listing import Listing
from .moves import Move, Tactic
from .purposes import ANY_OF
from .survey import Survey

FADING = 0.93  # of a list's long-run promise, with each page in a row that brings nothing


class Paging(Tactic):
    def __init__(self, survey: Survey, branches: Branches, estimator: Estimator) -> None:
        self._survey, self._branches, self._estimator = survey, branches, estimator
        self._barren: Counter[Listing] = Counter()

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        self._barren[listing] = 0 if new else self._barren[listing] + 1

    def moves(self) -> Iterator[Move]:
        survey, loose = self._survey, {part.filters for part in self._branches.loose()}
        if not loose:
            return
        unseen = self._estimator.unseen(survey.ledger.root) if () in loose and survey.caps.cap is None else 0
        promises = {listing: self._promise(listing, unseen) for listing in survey.ledger.open.values()}
        for listing in sorted(promises, key=promises.__getitem__, reverse=True):
            part = survey.ledger.slices[listing.query.filters]
            is_idle = listing.busy or survey.views.is_outdated(listing) or survey.is_moot(part)
            if promises[listing] and not is_idle and self._branches.lies_within(part, loose):
                yield Move(listing.next_step(), promises[listing] * survey.page_rows)
                return

    def _promise(self, listing: Listing, unseen: float) -> float:
        """The share of new records to expect of its further pages."""
        if listing.total == listing.rows:
            return 0
        promise = max(listing.novelty, self._long_run(listing, unseen) * FADING ** self._barren[listing])
        if listing.purpose != ANY_OF and any(box.joiner for box in self._survey.boxes.values()):
            promise = listing.novelty / 2  # one query for many words is going to read it again
        # A list that has stopped paying keeps a little, so that it is returned to when nothing is better.
        return max(promise, 0.002 / (1 + listing.pages))

    def _long_run(self, listing: Listing, unseen: float) -> float:
        """The same records tend to head every list, so its tail is richer than its last few pages suggest."""
        known, total = len(self._survey.ledger.known), listing.total or listing.rough_total or 0
        if not unseen or total <= listing.rows:
            return 0
        unseen = max(unseen, total - known)
        return unseen / (unseen + max(known - len(listing.ids), 0))
