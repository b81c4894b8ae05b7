"""One row's query, from its first page to a ruling. `found` and `none` are both claims, and each needs evidence."""

import re
from dataclasses import replace

from ...lvs.terms import is_cjk
from ..entering import date_axes, entry_for, iso_day
from ..model import ENCODING, FAULTS, Input, Outcome, Query, Step, Verdict, with_values
from ..model.purposes import CONTROL, NONSENSE, OTHER_ENCODING
from ..planning.facts import Listing
from ..recipe import Mismatch
from ..state import has_tokens
from .caps import is_cut, read_past_cap
from .columns import is_one_day
from .comparing import is_same_list, showing
from .habits import Habits
from .ruling import AUDIT, LOOKUP, Errand, RowResult, RowValues, Ruling, failed

TRIES = 3  # of one page
FIRST_CHECKS, ROWS_A_CHECK = 5, 40  # requests for asking again what was empty: so many, and one for each such rows
TIMES_WHEN_FLAKY = 6
SHOWN_FOR_EACH_TEST = 15  # answers that show their value, for each that does not and is tested
_MANGLED = re.compile(r"\d[.,]\d+E\+\d\d|#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)|#{4,}")
_CAUSES = {
    Verdict.ERROR: "the site gave an error",
    Verdict.EXPIRED: "the session expired",
    Verdict.REFUSED: "the site refused the value",
}


def inquire(habits: Habits, values: RowValues, *, may_audit: bool) -> Errand[Ruling]:
    """`may_audit` if it can be among the few that are asked twice."""
    try:
        entries = yield from entries_of(habits, values)
    except Mismatch as error:
        return failed(f"not asked: {error}")
    inquiry = Inquiry(habits, values, entries, may_audit)
    ruling = yield from inquiry.rule(0)
    return (yield from inquiry.rule(1)) if inquiry.may_be_session else ruling


def entries_of(habits: Habits, values: RowValues) -> Errand[RowValues]:
    """What is to be sent. Raises Mismatch where the answer would not be about the row."""
    if not values:
        raise Mismatch("the row has no value to look up")
    entries: RowValues = {}
    for item in sorted(map(habits.input, values), key=lambda item: (not item.is_menu, not item.reloads)):
        value = values[item.name]
        if _MANGLED.fullmatch(value):
            raise Mismatch(f"{value} is what a spreadsheet left of a value; keep the column as text")
        if item.is_menu:
            entries[item.name] = yield from _option(habits, item.name, value, entries)
        elif not iso_day(value):
            _check_day(item, value)
            entries[item.name] = entry_for(item, value)
        elif item.name in habits.spellings or item.holds != "date":
            entries[item.name] = habits.spelled(item.name, value)[habits.spellings.get(item.name, 0)]
        else:
            raise Mismatch(f"{habits.label(item.name)!r} found nothing in any format of dates; write them as it wants")
        if not item.is_menu and len(entries[item.name]) > (item.max_length or len(entries[item.name])):
            raise Mismatch(f"{habits.label(item.name)!r} takes at most {item.max_length} characters")
    return entries


def _check_day(item: Input, value: str) -> None:
    axes = date_axes(item) if item.holds == "date" and is_one_day(value) else []
    if len(axes) == 1 and axes[0].read(value) is None:
        raise Mismatch(f"the column does not show which part of {value} is the month; write dates as 2023-04-25")


def _option(habits: Habits, name: str, value: str, parents: RowValues) -> Errand[str]:
    """A menu may get its options from the choice in another."""
    item = habits.input(name)
    try:
        if item.options:
            return entry_for(item, value)
    except Mismatch:
        if not parents:
            raise
    options = (yield from habits.control(parents)).menus.get(name) or item.options
    if not options:
        raise Mismatch(f"{habits.label(name)!r} has no options until another menu is set; give that a column too")
    return entry_for(replace(item, options=options), value)


class Inquiry:
    def __init__(self, habits: Habits, values: RowValues, entries: RowValues, may_audit: bool) -> None:
        self._habits, self._values, self._entries, self._may_audit = habits, values, entries, may_audit
        self._query: Query = habits.query(entries)
        self.may_be_session = False  # the answer was not believed, and one in a fresh session might be

    def rule(self, attempt: int) -> Errand[Ruling]:
        first = yield from self._first_page(Step(self._query, purpose=LOOKUP, attempt=attempt))
        if first.verdict is Verdict.EMPTY and not first.tabs:
            first = yield from self._audited(first)
        if is_cjk("".join(self._entries.values())) and self._habits.encoding_trials:
            first = yield from self._in_either_encoding(first)
        if first.verdict in _CAUSES:
            return failed(_cause(first), is_fault=first.verdict in FAULTS)
        if not first.has_matches and not first.tabs:
            return (yield from self._none(first))
        if ignored := (yield from self._ignored(first)):
            return failed(f"the site ignores this value in {ignored!r}, and lists what it would for any other")
        return (yield from self._read_on(first))

    def _first_page(self, step: Step) -> Errand[Outcome]:
        while True:
            outcome = yield step
            verdict, step = outcome.verdict, replace(step, attempt=step.attempt + 1)
            may_be_token = verdict is Verdict.REFUSED and has_tokens(self._habits.form.html)
            tries = TRIES if verdict is Verdict.EXPIRED else 2 if verdict is Verdict.ERROR or may_be_token else 1
            if step.attempt >= tries:
                return outcome

    def _audited(self, first: Outcome) -> Errand[Outcome]:
        """Some sites now and then answer "nothing" for no reason. Once one has, all its empty answers are repeated."""
        habits = self._habits
        is_due = self._may_audit and habits.checks < FIRST_CHECKS + habits.rows // ROWS_A_CHECK
        habits.checks += is_due
        for _ in range(TIMES_WHEN_FLAKY - 1 if habits.is_flaky else is_due):
            if (again := (yield Step(self._query, purpose=AUDIT))).has_matches:
                habits.false_empties += not habits.is_flaky
                habits.is_flaky = True
                return again
        return first

    def _in_either_encoding(self, first: Outcome) -> Errand[Outcome]:
        """Some sites declare one encoding and read their queries in another."""
        habits, other = self._habits, "gbk" if self._habits.form.html.encoding == "utf-8" else "utf-8"
        if first.verdict is Verdict.EMPTY and not self._query.encoding:
            habits.encoding_trials -= 1
            query = replace(self._query, view=with_values(self._query.view, {ENCODING: other}))
            again = yield Step(query, purpose=OTHER_ENCODING)
            if again.records and all(showing(again, value) for value in self._values.values() if is_cjk(value)):
                habits.view, habits.false_empties = {**(habits.view or {}), ENCODING: other}, habits.false_empties + 1
                first, self._query = again, query
        habits.encoding_trials *= not first.records
        return first

    def _none(self, first: Outcome) -> Errand[Ruling]:
        """The site must say so, or else give the very page that it gives for nonsense."""
        habits, doubt = self._habits, next(iter(first.unexplained), "")
        if is_silent(first) and not doubt:
            usual = [one for one in (yield from habits.empty_pages(self._entries)) if one.verdict is Verdict.EMPTY]
            marks = {one.signature for one in usual}
            if len(marks) == 1 and first.signature not in marks:
                doubt = "the page shows no record, and is not the one that the site gives where nothing matches"
        if day := next((value for name, value in self._values.items() if self._is_untried(name, value)), None):
            return failed(f"nothing was found, but the site may not read {day} as a date; write dates as 2023-04-25")
        if doubt:
            self.may_be_session = True
            return failed(doubt, is_fault=True)
        return Ruling(RowResult.NONE, f"searched only with {habits.caveat}" * bool(habits.caveat), (first,))

    def _is_untried(self, name: str, value: str) -> bool:
        """Whether it is a date in the user's own format, which neither the form nor an answer has borne out."""
        habits, item = self._habits, self._habits.input(name)
        is_own = item.holds == "date" and not item.is_menu and not iso_day(value) and is_one_day(value)
        return is_own and len(date_axes(item)) > 1 and not (habits.shown[name] or habits.passed[name])

    def _ignored(self, first: Outcome) -> Errand[str | None]:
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
        if is_for_words and first.records and is_same_list(first, (yield from habits.control({}))):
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
        decoy = yield from habits.control(self._entries | {name: wrong or ""}, NONSENSE if is_nonsense else CONTROL)
        lists_for_anything = is_nonsense and first.more and decoy.more and not showing(first, value)
        if not (is_same_list(first, decoy) or lists_for_anything):
            habits.decoys[name] = decoy
            return False
        self.may_be_session = bool(habits.shown[name]) and not first.step.attempt
        if not self.may_be_session:
            habits.decoys[name] = decoy
        return True

    def _read_on(self, first: Outcome) -> Errand[Ruling]:
        listing, outcomes = Listing(Step(self._query, purpose=LOOKUP)), [first]
        listing.observe(first, 0)
        self._habits.lengths.announced = first.response.cap or self._habits.lengths.announced
        while listing.is_open or (listing.pages and 0 < listing.doubts < TRIES and listing.total != listing.rows):
            outcomes.append((yield listing.next_step()))
            listing.observe(outcomes[-1], 0)
        if not listing.ids and listing.verdict is Verdict.EMPTY and not listing.flaws:
            return (yield from self._none(outcomes[-1]))
        ruling = Ruling(RowResult.FOUND, self._remark(first), tuple(outcomes))
        if is_cut(self._habits, listing):
            return (yield from read_past_cap(self._habits, listing, ruling))
        if flaw := next((f"page {step.page}: {causes[0]}" for step, causes in listing.flaws.values()), None):
            return replace(ruling, note=flaw, is_cut=True) if listing.ids else failed(flaw, is_fault=True)
        return ruling

    def _remark(self, first: Outcome) -> str:
        habits = self._habits
        usually_shown = (value for name, value in self._values.items() if habits.shown[name] > habits.passed[name])
        value = next((value for value in usually_shown if first.records and not showing(first, value)), None)
        return f"the site lists this for {value!r}, which it does not show" if value else ""


def is_silent(outcome: Outcome) -> bool:
    """Of a page without records: it neither says that nothing matches, nor counts none."""
    return bool(outcome.signature) and not outcome.response.message and outcome.response.total is None


def _cause(outcome: Outcome) -> str:
    return ": ".join(filter(None, (_CAUSES[outcome.verdict], outcome.response.message)))
