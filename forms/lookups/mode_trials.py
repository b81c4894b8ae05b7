"""Finds a look-up's modes. A query whose whole list is known, the witness, is asked in the form's other settings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...lvs.labels import labels_match
from ..model import BUTTON, FAULTS, Outcome, Query, Record, Response, Step, Verdict
from ..model.purposes import NONSENSE, OMISSION
from ..planning.behaviour.caps import is_round
from ..planning.behaviour.groups import TELLING
from ..planning.behaviour.obedience import witnesses
from ..planning.facts import Listing
from ..planning.tactics.blanks import EVERY_OPTION, FEWEST_ROWS, MOST_OPTIONS
from ..words.states import is_shelved
from .choices import Choice
from .columns import free_inputs
from .habits import Habits, nonsense
from .long_lists import common_pieces
from .ruling import Errand, RowValues

AMPLE = 12  # records of a witness, after which no longer one is sought
MOST_PAGES, WIDER_PAGES = 3, 12  # of a witness, and of its list in a setting that may make another needless
MOST_WORDS = 6  # that are tried as one
ROWS_TRIED = 3  # in place of one
_SEARCH_BY = re.compile(r"\bby$|(?:查询|查詢|检索|檢索|搜索)方式$", re.IGNORECASE)


def find_modes(habits: Habits, samples: Sequence[RowValues]) -> Errand[None]:
    """`samples` are the first rows. A choice that some of them leave open is tried."""
    modes, filled = habits.modes, set(samples[0]).intersection(*samples) if samples else set()
    if not samples or (modes.sidelines == {} and not modes.untried(filled)):  # a site that has volumes may add some
        return
    modes.note_sidelines(blank := (yield from habits.control({})))
    trials = ModeTrials(habits, samples, blank.records)
    for choice in modes.untried(filled):
        is_in_varied_group = any(choice.name in one.inputs for one in modes.varied(filled) if one is not choice)
        if needed := [{}] if is_in_varied_group else (yield from trials.needed(choice)):
            modes.settle(choice, needed)


class ModeTrials:
    def __init__(self, habits: Habits, samples: Sequence[RowValues], listed: Sequence[Record]) -> None:
        self._habits, self._samples, self._listed = habits, samples, list(listed)
        self._witnesses: list[RowValues] | None = None
        self._lists: dict[Query, Listing] = {}
        self._left = MOST_OPTIONS  # settings to try, of choices that seem to hide nothing

    def needed(self, choice: Choice) -> Errand[list[RowValues]]:
        """The settings that show all between them. Empty where a fault has left that open, which rows are told of."""
        try:
            others = yield from self._others(choice)
            return (yield from self._fewest(choice, [{}, *others])) if others else [{}]
        except _Unanswered:
            return []

    def _others(self, choice: Choice) -> Errand[Sequence[RowValues]]:
        if choice.limit and self._picks_field(choice):
            self._habits.modes.note_partial(choice)
            return []
        if choice.limit:
            is_long = len(choice.others) > EVERY_OPTION and choice.name != BUTTON
            return choice.others if is_long else (yield from self._searching(choice))
        for setting in choice.trials([record.fields for record in self._listed])[: self._left]:
            self._left -= 1
            if (yield from self._adds(choice, setting)):
                return choice.others if choice.divides else [setting]
        return []

    def _picks_field(self, choice: Choice) -> bool:
        """As "Search by: Holder, Town" does. Under another option, the value would mean something else."""
        labels, columns = (
            self._habits.input(choice.name).labels.values(),
            self._listed[0].fields if self._listed else (),
        )
        named = sum(any(labels_match(label, column) for column in columns) for label in labels)
        return named > 1 or bool(_SEARCH_BY.search(choice.label))

    def _searching(self, choice: Choice) -> Errand[list[RowValues]]:
        """Without settings that refuse what is typed or pass over it, as "List all" and the letters A to Z do."""
        habits, entries = self._habits, self._habits.likeliest(self._samples[0])
        decoy = {name: nonsense(habits.input(name), entries[name], 0) for name in entries if self._is_box(name)}
        usual = (yield from habits.control(entries | decoy, NONSENSE)) if decoy else None
        if not usual or _lists_or_refuses(usual):
            return list(choice.others)
        searching = []
        for setting in choice.others:
            answer = yield from habits.control(entries | decoy | setting, NONSENSE)
            if not _lists_or_refuses(answer):
                searching.append(setting)
            elif not (answer.has_matches and choice.name == BUTTON):
                habits.modes.note_partial(choice)
        return searching

    def _adds(self, choice: Choice, setting: RowValues) -> Errand[bool]:
        """The count of the whole site tells most, but not of an option, which may have few records and hidden ones."""
        usual = None if choice.divides else (yield from self._count({}))
        if usual and (count := (yield from self._count(setting)) or 0) >= usual:
            return count > usual
        for witness in [*(yield from self._witnesses_for(choice)), *(yield from self._own_witness(choice, setting))]:
            whole, tried = (yield from self._list(witness)), (yield from self._list(witness | setting, pages=1))
            if whole.verdict is Verdict.REFUSED and tried.verdict in (Verdict.RESULTS, Verdict.EMPTY):
                return True
            if tried.total != len(whole.ids):
                tried = yield from self._list(witness | setting)
            if _is_whole(whole) and not tried.ids.keys() <= whole.ids.keys():
                return True
        return False

    def _own_witness(self, choice: Choice, setting: RowValues) -> Errand[list[RowValues]]:
        """A state such as "Revoked" may be too rare for any other, so one of its own records is sought."""
        boxes = [name for name in self._samples[0] if self._is_box(name)]
        if not (boxes and choice.menu and any(map(is_shelved, choice.menu.labels.values()))):
            return []
        records = (yield from self._habits.control(self._widest() | setting)).records
        return [self._widest() | {boxes[0]: value} for value in self._habits.listed_values(boxes[0], records)[:1]]

    def _count(self, setting: RowValues) -> Errand[int | None]:
        """With nothing typed. The usual one counts only if it is no cap in disguise."""
        response = (yield from self._habits.control(self._widest() | setting)).response
        is_doubtful = response.approximate or response.truncated or is_round(response.total or 0)
        return None if is_doubtful and not setting else response.total

    def _fewest(self, choice: Choice, settings: list[RowValues]) -> Errand[list[RowValues]]:
        """A setting is dropped if another lists all its records. Of equals the first stays, on ample evidence."""
        if not (asked := (yield from self._witnesses_for(choice))):
            return settings
        if not choice.limit and (yield from self._first(asked[0])).verdict is Verdict.REFUSED:
            settings = settings[1:]  # the site wants the choice made
        if not 1 < len(settings) <= EVERY_OPTION + 1:
            return settings
        lists, counts, witness = [], [], asked[-1]
        for one in reversed(asked):
            witness = one if (yield from self._first(one | settings[0])).records else witness
        for setting in settings:
            lists.append((yield from self._list(witness | setting, WIDER_PAGES)))
            counts.append((yield from self._count(setting)) or 0)
        if len(lists) > 2 and lists[0].ids and all(one.ids == lists[0].ids for one in lists) and len(set(counts)) == 1:
            return settings[:1]  # as for "Purpose of your enquiry": of so many settings, some would lack the record
        kept = list(range(len(settings)))
        for place in reversed(range(len(settings))):
            rivals = (lists[other] for other in kept if other != place and counts[other] >= counts[place])
            if any(_is_within(lists[place], rival) for rival in rivals):
                kept.remove(place)
        return [settings[place] for place in kept]

    def _widest(self) -> RowValues:
        return {name: value for one in self._habits.modes.widest.values() for name, value in one.items()}

    def _witnesses_for(self, choice: Choice) -> Errand[list[RowValues]]:
        """With the settings that have been found to be the widest."""
        if self._witnesses is None:
            self._witnesses = yield from self._find_witnesses()
        return [self._widest() | one for one in self._witnesses if one.keys().isdisjoint(choice.inputs)]

    def _find_witnesses(self) -> Errand[list[RowValues]]:
        """The longest list that is soon read. Where only a row's own value finds anything, some rows serve."""
        lengths = []
        for entries in islice(self._wide_queries(), MOST_WORDS):
            is_listed = (yield from self._habits.control(entries)).records
            if is_listed and _is_telling(listing := (yield from self._list(entries))):
                lengths.append((len(listing.ids), entries))
                if len(listing.ids) >= AMPLE:
                    break
        if lengths:
            return [max(lengths, key=lambda pair: pair[0])[1]]
        return [self._habits.likeliest(values) for values in self._samples[:ROWS_TRIED] if values]

    def _wide_queries(self) -> Iterator[RowValues]:
        boxes = [item.name for item in free_inputs(self._habits.form, ()) if self._is_box(item.name)]
        yield {}
        for box in sorted(boxes, key=lambda name: name not in self._samples[0])[:1]:
            yield from ({box: piece} for piece in common_pieces([one[box] for one in self._samples if box in one]))
        for witness in witnesses(self._listed):
            yield from ({box: witness.word} for box in boxes)

    def _is_box(self, name: str) -> bool:
        item = self._habits.input(name)
        return item.type in ("text", "search") and item.holds == "text"

    def _first(self, entries: RowValues) -> Errand[Outcome]:
        if (first := (yield from self._habits.control(entries))).response.is_missing:
            return replace(first, response=Response(Verdict.EMPTY))
        if first.verdict in FAULTS:
            raise _Unanswered
        return first

    def _list(self, entries: RowValues, pages: int = MOST_PAGES) -> Errand[Listing]:
        """As far as these pages go, and no further than the first if it counts more than they hold."""
        query, first = self._habits.query(entries), (yield from self._first(entries))
        if query not in self._lists:
            self._lists[query] = Listing(Step(query, purpose=OMISSION))
            self._lists[query].observe(replace(first, sidelines=()), 0)
        listing = self._lists[query]
        is_short = (first.response.total or 0) <= pages * len(first.records) and bool(entries or listing.total)
        while is_short and listing.is_open and (step := listing.next_step()).page <= pages:
            listing.observe((yield step), 0)
        return listing


class _Unanswered(Exception):
    pass


def _lists_or_refuses(answer: Outcome) -> bool:
    return answer.has_matches or answer.verdict is Verdict.REFUSED


def _is_whole(listing: Listing) -> bool:
    """One of a round length may have been cut without a word."""
    is_answer = listing.verdict is Verdict.EMPTY or (
        listing.verdict is Verdict.RESULTS and not is_round(listing.length)
    )
    return is_answer and not (listing.is_open or listing.truncated or listing.is_short_of_total or listing.flaws)


def _is_telling(listing: Listing) -> bool:
    return _is_whole(listing) and len(listing.ids) >= FEWEST_ROWS


def _is_within(listing: Listing, other: Listing) -> bool:
    is_telling = _is_telling(listing) and (len(listing.ids) >= TELLING or len(other.ids) > len(listing.ids))
    return is_telling and listing.ids.keys() <= other.ids.keys()
