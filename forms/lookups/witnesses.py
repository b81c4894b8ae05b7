"""Queries whose whole list is known, so that another setting of the form can be seen to add to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..model import FAULTS, Outcome, Query, Record, Response, Step, Verdict
from ..model.purposes import OMISSION
from ..planning.behaviour.caps import is_round
from ..planning.behaviour.obedience import witnesses
from ..planning.facts import Listing
from ..planning.tactics.blanks import FEWEST_ROWS
from ..words.states import is_shelved
from .choices import Choice
from .columns import free_inputs
from .habits import Habits
from .long_lists import common_pieces
from .ruling import Errand, RowValues

AMPLE = 12  # records of a witness, after which no longer one is sought
MOST_PAGES = 3  # of a witness
MOST_WORDS = 6  # that are tried as one
ROWS_TRIED = 3  # in place of one


class Unanswered(Exception):
    """A fault has left a comparison open."""


class Witnesses:
    def __init__(self, habits: Habits, samples: Sequence[RowValues], listed: Sequence[Record]) -> None:
        """`listed` are the first records of the empty query."""
        self._habits, self._samples, self._listed = habits, samples, listed
        self._witnesses: list[RowValues] | None = None
        self._lists: dict[Query, Listing] = {}

    def of_option(self, choice: Choice, setting: RowValues) -> Errand[list[RowValues]]:
        """A state such as "Revoked" may be too rare for any other, so one of its own records is sought."""
        boxes = [name for name in self._samples[0] if self._habits.takes_words(name)]
        if not (boxes and choice.menu and any(map(is_shelved, choice.menu.labels.values()))):
            return []
        records = (yield from self._habits.control(self._widest() | setting)).records
        return [self._widest() | {boxes[0]: value} for value in self._habits.listed_values(boxes[0], records)[:1]]

    def count(self, setting: RowValues) -> Errand[int | None]:
        """With nothing typed. The usual one counts only if it is no cap in disguise."""
        response = (yield from self._habits.control(self._widest() | setting)).response
        is_doubtful = response.approximate or response.truncated or is_round(response.total or 0)
        return None if is_doubtful and not setting else response.total

    def _widest(self) -> RowValues:
        return {name: value for one in self._habits.modes.widest.values() for name, value in one.items()}

    def for_choice(self, choice: Choice) -> Errand[list[RowValues]]:
        """With the settings that have been found to be the widest."""
        if self._witnesses is None:
            self._witnesses = yield from self._find_witnesses()
        return [self._widest() | one for one in self._witnesses if one.keys().isdisjoint(choice.inputs)]

    def _find_witnesses(self) -> Errand[list[RowValues]]:
        """The longest list that is soon read. Where only a row's own value finds anything, some rows serve."""
        lengths = []
        for entries in islice(self._wide_queries(), MOST_WORDS):
            is_listed = (yield from self._habits.control(entries)).records
            if is_listed and is_telling(listing := (yield from self.listing(entries))):
                lengths.append((len(listing.ids), entries))
                if len(listing.ids) >= AMPLE:
                    break
        if lengths:
            return [max(lengths, key=lambda pair: pair[0])[1]]
        return [self._habits.likeliest(values) for values in self._samples[:ROWS_TRIED] if values]

    def _wide_queries(self) -> Iterator[RowValues]:
        boxes = [item.name for item in free_inputs(self._habits.form, ()) if self._habits.takes_words(item.name)]
        yield {}
        for box in sorted(boxes, key=lambda name: name not in self._samples[0])[:1]:
            yield from ({box: piece} for piece in common_pieces([one[box] for one in self._samples if box in one]))
        for witness in witnesses(self._listed):
            yield from ({box: witness.word} for box in boxes)

    def first(self, entries: RowValues) -> Errand[Outcome]:
        if (first := (yield from self._habits.control(entries))).response.is_missing:
            return replace(first, response=Response(Verdict.EMPTY))
        if first.verdict in FAULTS:
            raise Unanswered
        return first

    def listing(self, entries: RowValues, pages: int = MOST_PAGES) -> Errand[Listing]:
        """As far as these pages go, and no further than the first if it counts more than they hold."""
        query, first = self._habits.query(entries), (yield from self.first(entries))
        if query not in self._lists:
            self._lists[query] = Listing(Step(query, purpose=OMISSION))
            self._lists[query].observe(replace(first, sidelines=()), 0)
        listing = self._lists[query]
        is_short = (first.response.total or 0) <= pages * len(first.records) and bool(entries or listing.total)
        while is_short and listing.is_open and (step := listing.next_step()).page <= pages:
            listing.observe((yield step), 0)
        return listing


def is_whole(listing: Listing) -> bool:
    """One of a round length may have been cut without a word."""
    is_answer = listing.verdict is Verdict.EMPTY or (
        listing.verdict is Verdict.RESULTS and not is_round(listing.length)
    )
    return is_answer and not (listing.is_open or listing.truncated or listing.is_short_of_total or listing.flaws)


def is_telling(listing: Listing) -> bool:
    return is_whole(listing) and len(listing.ids) >= FEWEST_ROWS
