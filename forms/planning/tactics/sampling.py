"""Queries asked for the estimate's sake: words drawn by lot, rare enough for their lists to be read to the end."""

from collections.abc import Iterator
from math import inf, log
from zlib import crc32

from ....lvs.terms import is_cjk
from ...model import Values, Verdict
from ...model.purposes import FAIR_SAMPLE
from ..behaviour.boxes import SHORT, Box
from ..coverage.estimates import Estimator
from ..facts import URGENT, Listing, Move, Slice
from ..site_model import SiteModel
from ..splitting.tree import LEAST_GAIN

GAIN = URGENT / 50
SHARE = 0.2  # of the requests, at most
PAGES, MOST_PAGES = 1.3, 5  # of one list: hoped for, and read
FEWEST_KNOWN = 40
GIVE_UP_AFTER = 60  # words, in one slice
MOST_FOR_A_BOUND = 20  # of them are asked whatever they bring, since without a bound there is no figure


class Sampler:
    def __init__(self, model: SiteModel, estimator: Estimator) -> None:
        self._model, self._estimator = model, estimator
        self._requests = self._spent = 0

    def observe(self, listing: Listing) -> None:
        self._requests += 1
        self._spent += listing.purpose == FAIR_SAMPLE

    def moves(self, part: Slice, box: Box, *, is_test: bool = False) -> Iterator[Move]:
        """One list at a time, and each to its end: to leave those that bring little would bias the sample.

        `is_test` where the sample is to test a stated total, and not to stand in for one.
        """
        model = self._model
        taken = [child for child in model.ledger.parts(part, box.name) if child.purpose == FAIR_SAMPLE]
        for listing in (own for child in taken[-1:] for own in model.views.current(child)):
            if listing.busy:
                return
            if listing.is_open and max(listing.pages + 1, (listing.total or 0) / model.page_rows) <= MOST_PAGES:
                yield Move(listing.next_step(), GAIN, needed=True)
                return
        controls = self._estimator.controls
        if controls.is_idle(part):
            if filters := controls.next_control(part, box.name):
                yield model.propose(filters, FAIR_SAMPLE, LEAST_GAIN if controls.compared(part) else GAIN, needed=True)
            return
        if len(part.ids) < min(FEWEST_KNOWN, model.caps.cap or inf) or len(taken) >= GIVE_UP_AFTER:
            return
        if is_test or (box.can_sample and self._estimator.wants_samples(part)):
            is_due = self._spent < SHARE * self._requests
            is_needed = not is_test and len(taken) < MOST_FOR_A_BOUND and self._estimator.missing(part).most == inf
            if (is_due or is_needed) and (filters := self._draw(part, box, taken[-6:])):
                yield model.propose(filters, FAIR_SAMPLE, GAIN if is_due else LEAST_GAIN, needed=is_needed)

    def _draw(self, part: Slice, box: Box, latest: list[Slice]) -> Values | None:
        """The latest lists tell how many hits to expect for each known record that shows a word."""
        model, counts = self._model, self._model.indexes[box.name].frequencies(part)
        hits = sum(map(self._matches, latest))
        shown = sum(counts.get(box.term_in(child.filters), 1) for child in latest)
        at_first = 1.5 * (1 + self._estimator.unseen(part) / len(part.ids))
        rows = min(PAGES * model.page_rows, 0.4 * (model.caps.cap or model.caps.safe_size or 100))
        aim = max(rows * (shown + 2) / (hits + 2 * at_first), 1)
        words = (term for term in counts if term.isalpha() and (len(term) >= SHORT or is_cjk(term)))
        values = (dict(child.filters)[box.name] for child in model.ledger.parts(part, box.name))
        asked = [word for value in values for word in box.words_of(value)]

        def lot(word: str) -> tuple[int, int, str]:
            """The characters of one word find the same records, and so they come after whole words."""
            return round(1.5 * abs(log(counts[word] / aim))) + (len(word) == 1), crc32(word.encode()), word

        def is_fresh(word: str) -> bool:
            return not any(counts.get(one) == counts[word] and (word in one or one in word) for one in asked)

        lots = filter(is_fresh, sorted(words, key=lot))
        return next(filter(None, (model.narrowed(part, {box.name: box.value_for(word)}) for word in lots)), None)

    def _matches(self, asked: Slice) -> float:
        """A list that was refused as too long holds more than any that was shown."""
        listings, longest = asked.listings.values(), self._model.caps.safe_size or self._model.page_rows
        is_refused = any(own.verdict is Verdict.TOO_MANY for own in listings)
        return max([len(asked.ids), 1.5 * longest * is_refused, *(own.total or 0 for own in listings)])
