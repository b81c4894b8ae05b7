"""Reads the list that the form's page shows by itself, such as an index, where the empty query lists less."""

from collections.abc import Iterator
from itertools import islice

from ...model import LINK, Listed, Outcome, Step
from ...model.purposes import AS_IT_STANDS, WITNESS
from ..behaviour.caps import State
from ..behaviour.obedience import is_same_record, witnesses
from ..facts import URGENT, Listing, Move, Tactic
from ..site_model import SiteModel

WORDS_TRIED = 2
GAIN = 0.9 * URGENT


class StandingList(Tactic):
    """It may be news. So unless the form is sent to the same page, a search must first find one of its records."""

    def __init__(self, model: SiteModel) -> None:
        self._model, self._listed = model, None if model.priors.held else model.priors.listed
        self._is_searched = bool(self._listed and self._listed.answers_searches)

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        if self._listed and not self._is_searched:
            self._is_searched = any(is_same_record(one, row) for one in self._listed.records for row in outcome.records)

    def moves(self) -> Iterator[Move]:
        model, listed = self._model, self._listed
        if not listed:
            yield from self._witness(None if model.ledger.known else model.priors.teaser)
            return
        query, state = model.views.query((), {LINK: listed.url}), model.state(model.ledger.root)
        is_cut = state in (State.OVERFLOW, State.SUSPECT) and not listed.answers_searches
        if listing := model.ledger.listings.get(query):
            if is_cut and listing.is_open and not listing.busy:
                yield Move(listing.next_step(), GAIN, needed=True)
        elif (is_cut or state is State.UNLISTED) and self._is_searched:
            yield Move(Step(query, purpose=AS_IT_STANDS), GAIN, needed=True)
        else:
            yield from self._witness(listed, is_cut)

    def _witness(self, listed: Listed | None, is_cut: bool = False) -> Iterator[Move]:
        """A short list looks like part of the page's frame, until a word of it brings its row."""
        model = self._model
        if listed and (is_cut or model.state(model.ledger.root) is State.UNLISTED) and (box := model.main_box):
            words = (witness.word for witness in islice(witnesses(listed.records), WORDS_TRIED))
            yield from model.propose_first(model.ledger.root, box.name, words, WITNESS, GAIN)
