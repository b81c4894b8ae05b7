"""Further pages of the queries that no proof needs: each list is read while it pays, and left when it stops."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from ...model import Outcome
from ...model.purposes import ANY_OF
from ..behaviour.boxes import Match
from ..behaviour.caps import State
from ..coverage.estimates import Estimator
from ..facts import Listing, Move, Tactic
from ..site_model import SiteModel
from ..splitting.branches import Branches

STAY = 2  # pages that are read, as a rule, on returning to a list
MOST = 0.8  # of the known records
FEWEST_ROWS, SAMPLED_ROWS = 40, 100
FADING = 0.93  # of a list's long-run promise, with each page in a row that brings nothing


class Paging(Tactic):
    def __init__(self, model: SiteModel, branches: Branches, estimator: Estimator) -> None:
        self._model, self._branches, self._estimator = model, branches, estimator
        self._barren: Counter[Listing] = Counter()

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        self._barren[listing] = 0 if new else self._barren[listing] + 1

    def moves(self) -> Iterator[Move]:
        model, loose = self._model, {part.filters for part in self._branches.loose()}
        if not loose:
            return
        if () in loose and (widest := self._holding_most()):
            yield from () if widest.busy else [Move(widest.next_step(), model.page_rows, needed=True)]
        unseen, promises = cache(self._estimator.unseen), {}
        for own in model.ledger.open.values():
            if whole := self._branches.loose_around(own.query.filters, loose):
                promises[own] = self._promise(own, len(whole.ids), unseen(whole)) * self._ease(own)
        for listing in sorted(promises, key=promises.__getitem__, reverse=True):
            part = model.ledger.slices[listing.query.filters]
            is_idle = listing.busy or model.views.is_outdated(listing) or model.is_moot(part)
            if promises[listing] and not is_idle:
                yield Move(listing.next_step(), promises[listing] * model.page_rows)
                return

    def _holding_most(self) -> Listing | None:
        """A list that holds most records brings each of them once. Guesses at its last ones would cost far more."""
        model = self._model
        if model.caps.cap or model.caps.admits_cuts or not (box := model.main_box):
            return None
        asked = model.ledger.parts(model.ledger.root, box.name) if box.match is Match.SUBSTRING else []
        letters = {part: term for part in asked if len(term := box.term_in(part.filters)) == 1}
        if not letters or len(rows := model.ledger.sample(model.ledger.rows, SAMPLED_ROWS)) < FEWEST_ROWS:
            return None
        texts = [box.text(row).lower() for row in rows]
        shares = {part: sum(letter in text for text in texts) / len(texts) for part, letter in letters.items()}
        most = [part for part in shares if shares[part] >= MOST and part.own_ids]
        if not most or any(model.state(part) is not State.READING for part in most):
            return None
        begun = (own for part in most for own in model.views.current(part) if own.is_open)
        return max(begun, key=lambda own: own.pages, default=None)

    def _ease(self, listing: Listing) -> float:
        """The share of the work that goes on new pages. A search within the browser shows none of it in requests."""
        return STAY / (STAY + self._model.ledger.detour(listing.next_step()))

    def _promise(self, listing: Listing, known: int, unseen: float) -> float:
        """The share of new records to expect of its further pages."""
        if listing.total == listing.rows:
            return 0
        promise = max(listing.novelty, self._long_run(listing, known, unseen) * FADING ** self._barren[listing])
        if listing.purpose != ANY_OF and any(box.operators.joiner for box in self._model.boxes.values()):
            promise = listing.novelty / 2  # one query for many words is going to read it again
        # A list that has stopped paying keeps a little, so that it is returned to when nothing is better.
        return max(promise, 0.002 / (1 + listing.pages))

    def _long_run(self, listing: Listing, known: int, unseen: float) -> float:
        """The same records tend to head every list, so its tail is richer than its last few pages suggest."""
        total = listing.total or listing.rough_total or 0
        if not unseen or 0 < total <= listing.rows:
            return 0
        unseen = max(unseen, min(total, self._model.caps.cap or total) - known)
        return unseen / (unseen + max(known - len(listing.ids), 0))
