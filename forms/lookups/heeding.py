"""Whether the records of an answer are there for the row's value, or would be for any other."""

from collections.abc import Sequence
from itertools import chain

from ..entering import iso_day
from ..model import Outcome, Record, Step
from ..model.purposes import CANARY, CONTROL, NONSENSE
from ..planning.behaviour.obedience import witnesses
from ..words import says
from ..words.quantities import NO_VALUE
from .comparing import is_same_list, showing, shows
from .habits import Habits
from .ruling import Errand, RowValues

SHOWN_FOR_EACH_TEST = 15  # answers that show their value, for each that does not and is tested


class Heeding:
    def __init__(self, habits: Habits, values: RowValues, entries: RowValues, mode: RowValues) -> None:
        self._habits, self._values, self._entries, self._mode = habits, values, entries, mode
        self._query = habits.query(entries | mode)
        self.may_be_session = False  # the value was ignored, and might not be in a fresh session

    def is_blank_record(self, first: Outcome) -> Errand[bool]:
        """Some sites answer "nothing" with a record of the value and dashes, as they do for nonsense."""
        if len(first.records) != 1 or not any(map(_is_blank, own := _beside_query(first))):
            return False
        decoys = yield from self._habits.empty_pages(self._entries, self._mode)
        is_usual = bool(decoys) and all(len(one.records) == 1 and own <= _beside_query(one) for one in decoys)
        self._habits.placeholders |= own if is_usual else set()
        return is_usual

    def is_stopgap(self, first: Outcome) -> Errand[bool]:
        """Of a list that nonsense gets too. The box must then be seen to work, with a word of that list."""
        (name, *others), habits = self._values, self._habits
        decoy, words = habits.decoys.get(name), (one.word for one in witnesses(first.records))
        word = next(chain(habits.listed_values(name, first.records), words), None)
        if others or not (word and decoy and decoy.step.purpose == NONSENSE and is_same_list(first, decoy)):
            return False
        if is_same_list(first, (yield from habits.control(self._mode))):
            return False
        tried = yield Step(habits.query(self._mode | {name: word}), purpose=CANARY)
        return showing(tried, word) == 1 and not is_same_list(first, tried)

    def ignored(self, first: Outcome) -> Errand[str | None]:
        """The label of an input whose value made no difference, if there is one."""
        habits = self._habits
        for name, value in self._values.items():
            if showing(first, value) == 1:
                habits.shown[name] += 1
            elif (yield from self._is_anyones(name, first)):
                return habits.label(name)
            else:
                habits.passed[name] += 1
                habits.unshown[name] = first
        return None

    def _is_anyones(self, name: str, first: Outcome) -> Errand[bool]:
        """Whether the list is what a wrong value gets, or none at all."""
        habits, value = self._habits, self._values[name]
        is_for_words = not (habits.input(name).is_menu or habits.is_bound(name))
        if is_for_words and first.records and is_same_list(first, (yield from habits.control(self._mode))):
            return True
        decoy, before = habits.decoys.get(name), habits.unshown.get(name)
        if decoy and decoy.step.query != self._query and is_same_list(first, decoy):
            return True
        is_suspect = (decoy and decoy.has_matches) or (before and is_same_list(first, before))
        is_due = is_suspect or habits.passed[name] <= habits.shown[name] // SHOWN_FOR_EACH_TEST
        wrong = habits.wrong_entry(name, value, self._entries[name]) if is_due else None
        if wrong in (None, self._entries[name]):
            return False
        is_nonsense = is_for_words and not iso_day(value)
        entries = self._entries | self._mode | {name: wrong or ""}
        decoy = yield from habits.control(entries, NONSENSE if is_nonsense else CONTROL)
        lists_for_anything = is_nonsense and first.more and decoy.more and not showing(first, value)
        if not (is_same_list(first, decoy) or lists_for_anything):
            habits.decoys[name] = decoy
            return False
        self.may_be_session = bool(habits.shown[name]) and not first.step.attempt
        if not self.may_be_session:
            habits.decoys[name] = decoy
        return True

    def remark(self, records: Sequence[Record]) -> str:
        """A site may list what has any of the words, or what comes next in its index."""
        habits = self._habits
        for name, value in self._values.items() if records else ():
            unlike = [record for record in records if not shows(record, value)]
            is_loose = any(shows(record, word) for record in unlike for word in value.split() if len(word) > 2)
            is_loose &= not habits.input(name).is_menu
            if len(unlike) == len(records) and (is_loose or habits.shown[name] > habits.passed[name]):
                return f"the site lists this for {value!r}, which it does not show"
            if is_loose:
                return f"only {len(records) - len(unlike):,} of these show all of {value!r}"
        return ""


def _beside_query(first: Outcome) -> set[str]:
    """The values of its first record that do not merely repeat what was typed."""
    typed = set(map(str.casefold, first.step.query.typed))
    return {text for text in first.records[0].fields.values() if text.casefold() not in typed}


def _is_blank(text: str) -> bool:
    return text.casefold() in (*NO_VALUE, "not found") or says(text, "empty") or not any(map(str.isalnum, text))
