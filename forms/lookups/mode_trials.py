"""Finds a look-up's modes. A witness is asked in the form's other settings, and the lists are compared."""

import re
from collections.abc import Sequence

from ...lvs.labels import labels_match
from ..model import BUTTON, Outcome, Record, Verdict
from ..model.purposes import NONSENSE
from ..planning.behaviour.groups import TELLING
from ..planning.facts import Listing
from ..planning.tactics.blanks import EVERY_OPTION, MOST_OPTIONS
from .choices import Choice
from .habits import Habits, nonsense
from .ruling import Errand, RowValues
from .witnesses import Unanswered, Witnesses, is_telling, is_whole

WIDER_PAGES = 12  # of a witness's list in a setting that may make another needless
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
        self._witnesses = Witnesses(habits, samples, listed)
        self._left = MOST_OPTIONS  # settings to try, of choices that seem to hide nothing

    def needed(self, choice: Choice) -> Errand[list[RowValues]]:
        """The settings that show all between them. Empty where a fault has left that open, which rows are told of."""
        try:
            others = yield from self._others(choice)
            return (yield from self._fewest(choice, [{}, *others])) if others else [{}]
        except Unanswered:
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
        labels = self._habits.input(choice.name).labels.values()
        columns = self._listed[0].fields if self._listed else ()
        named = sum(any(labels_match(label, column) for column in columns) for label in labels)
        return named > 1 or bool(_SEARCH_BY.search(choice.label))

    def _searching(self, choice: Choice) -> Errand[list[RowValues]]:
        """Without settings that refuse what is typed or pass over it, as "List all" and the letters A to Z do."""
        habits, entries = self._habits, self._habits.likeliest(self._samples[0])
        decoy = {name: nonsense(habits.input(name), entries[name], 0) for name in entries if habits.takes_words(name)}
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
        witnesses = self._witnesses
        usual = None if choice.divides else (yield from witnesses.count({}))
        if usual and (count := (yield from witnesses.count(setting)) or 0) >= usual:
            return count > usual
        for witness in [*(yield from witnesses.for_choice(choice)), *(yield from witnesses.of_option(choice, setting))]:
            whole = yield from witnesses.listing(witness)
            tried = yield from witnesses.listing(witness | setting, pages=1)
            if whole.verdict is Verdict.REFUSED and tried.verdict in (Verdict.RESULTS, Verdict.EMPTY):
                return True
            if tried.total != len(whole.ids):
                tried = yield from witnesses.listing(witness | setting)
            if is_whole(whole) and not tried.ids.keys() <= whole.ids.keys():
                return True
        return False

    def _fewest(self, choice: Choice, settings: list[RowValues]) -> Errand[list[RowValues]]:
        """A setting is dropped if another lists all its records. Of equals the first stays, on ample evidence."""
        if not (asked := (yield from self._witnesses.for_choice(choice))):
            return settings
        if not choice.limit and (yield from self._witnesses.first(asked[0])).verdict is Verdict.REFUSED:
            settings = settings[1:]  # the site wants the choice made
        if not 1 < len(settings) <= EVERY_OPTION + 1:
            return settings
        lists, counts, witness = [], [], asked[-1]
        for one in reversed(asked):
            witness = one if (yield from self._witnesses.first(one | settings[0])).records else witness
        for setting in settings:
            lists.append((yield from self._witnesses.listing(witness | setting, WIDER_PAGES)))
            counts.append((yield from self._witnesses.count(setting)) or 0)
        if len(lists) > 2 and lists[0].ids and all(one.ids == lists[0].ids for one in lists) and len(set(counts)) == 1:
            return settings[:1]  # as for "Purpose of your enquiry": of so many settings, some would lack the record
        kept = list(range(len(settings)))
        for place in reversed(range(len(settings))):
            rivals = (lists[other] for other in kept if other != place and counts[other] >= counts[place])
            if any(_is_within(lists[place], rival) for rival in rivals):
                kept.remove(place)
        return [settings[place] for place in kept]


def _lists_or_refuses(answer: Outcome) -> bool:
    return answer.has_matches or answer.verdict is Verdict.REFUSED


def _is_within(listing: Listing, other: Listing) -> bool:
    is_ample = len(listing.ids) >= TELLING or len(other.ids) > len(listing.ids)
    return is_telling(listing) and is_ample and listing.ids.keys() <= other.ids.keys()
