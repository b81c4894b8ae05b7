"""One query of a row, from its first page to a ruling. `found` and `none` are both claims, and each needs evidence."""

from dataclasses import replace

from ...lvs.terms import is_cjk
from ..entering import date_axes, iso_day
from ..model import ENCODING, FAULTS, Outcome, Step, Verdict, with_values
from ..model.purposes import OTHER_ENCODING
from ..planning.facts import Listing
from ..state import has_tokens
from .caps import is_cut, read_past_cap
from .columns import is_one_day
from .comparing import showing
from .habits import Habits
from .heeding import Heeding
from .ruling import AUDIT, LOOKUP, Errand, RowResult, RowValues, Ruling, failed

TRIES = 3  # of one page
FIRST_CHECKS, ROWS_A_CHECK = 5, 40  # requests for asking again what was empty: so many, and one for each such rows
TIMES_WHEN_FLAKY = 6
_CAUSES = {
    Verdict.ERROR: "the site gave an error",
    Verdict.EXPIRED: "the session expired",
    Verdict.REFUSED: "the site refused the value",
}


class Inquiry:
    """Of one row, in one mode."""

    def __init__(self, habits: Habits, values: RowValues, entries: RowValues, mode: RowValues, may_audit: bool) -> None:
        self._habits, self._values, self._entries, self._may_audit = habits, values, entries, may_audit
        self._mode, self._query = mode, habits.query(entries | mode)
        self._heeding = Heeding(habits, values, entries, mode)

    def ask(self) -> Errand[Ruling]:
        ruling = yield from self._rule(0)
        return (yield from self._rule(1)) if ruling.may_be_session else ruling

    def _rule(self, attempt: int) -> Errand[Ruling]:
        first = yield from self._first_page(Step(self._query, purpose=LOOKUP, attempt=attempt))
        self._habits.note_tabs(first)
        if (first.verdict is Verdict.EMPTY and not first.tabs) or first.response.is_missing:
            first = yield from self._audited(first)
        if is_cjk("".join(self._entries.values())) and self._habits.encoding_trials:
            first = yield from self._in_either_encoding(first)
        if first.response.is_missing and (yield from self._is_usual_for_nonsense()):
            return Ruling(RowResult.NONE, outcomes=(first,))
        if first.verdict in _CAUSES:
            return failed(_cause(first), is_fault=first.verdict in FAULTS)
        if not first.has_matches and not first.tabs:
            return (yield from self._none(first))
        if (yield from self._heeding.is_blank_record(first)):
            return Ruling(RowResult.NONE, outcomes=(first,))
        if ignored := (yield from self._heeding.ignored(first)):
            if (yield from self._heeding.is_stopgap(first)):
                return Ruling(RowResult.NONE, outcomes=(first,))
            cause = f"the site ignores this value in {ignored!r}, and lists what it would for any other"
            return failed(cause, may_be_session=self._heeding.may_be_session)
        return (yield from self._read_on(first))

    def _is_usual_for_nonsense(self) -> Errand[bool]:
        """Of "404 Not Found", which a site with an address for each record gives for any other."""
        decoys = yield from self._habits.empty_pages(self._entries, self._mode)
        return any(one.response.is_missing for one in decoys)

    def _first_page(self, step: Step) -> Errand[Outcome]:
        while True:
            outcome = yield step
            verdict, step = outcome.verdict, replace(step, attempt=step.attempt + 1)
            may_be_token = verdict is Verdict.REFUSED and has_tokens(self._habits.form.html)
            tries = TRIES if verdict is Verdict.EXPIRED else 2 if verdict is Verdict.ERROR or may_be_token else 1
            if step.attempt >= tries or outcome.response.is_missing:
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
            usual = [
                one
                for one in (yield from habits.empty_pages(self._entries, self._mode))
                if one.verdict is Verdict.EMPTY
            ]
            marks = {one.signature for one in usual}
            if len(marks) == 1 and first.signature not in marks:
                doubt = "the page shows no record, and is not the one that the site gives where nothing matches"
        if day := next((value for name, value in self._values.items() if self._is_untried(name, value)), None):
            return failed(f"nothing was found, but the site may not read {day} as a date; write dates as 2023-04-25")
        if doubt:
            return failed(doubt, is_fault=True, may_be_session=True)
        return Ruling(RowResult.NONE, outcomes=(first,))

    def _is_untried(self, name: str, value: str) -> bool:
        """Whether it is a date in the user's own format, which neither the form nor an answer has borne out."""
        habits, item = self._habits, self._habits.input(name)
        is_own = item.holds == "date" and not item.is_menu and not iso_day(value) and is_one_day(value)
        return is_own and len(date_axes(item)) > 1 and not (habits.shown[name] or habits.passed[name])

    def _read_on(self, first: Outcome) -> Errand[Ruling]:
        listing, outcomes = Listing(Step(self._query, purpose=LOOKUP)), [first]
        listing.observe(first, 0)
        self._habits.lengths.announced = first.response.cap or self._habits.lengths.announced
        while listing.is_open or (listing.pages and 0 < listing.doubts < TRIES and listing.total != listing.rows):
            outcomes.append((yield listing.next_step()))
            listing.observe(outcomes[-1], 0)
        if not listing.ids and listing.verdict is Verdict.EMPTY and not listing.flaws:
            return (yield from self._none(outcomes[-1]))
        records = {record.id: record for outcome in outcomes for record in outcome.records}
        ruling = Ruling(RowResult.FOUND, self._heeding.remark(list(records.values())), tuple(outcomes))
        if is_cut(self._habits, listing):
            return (yield from read_past_cap(self._habits, listing, ruling))
        self._habits.lengths.note_whole(str(self._query), listing.length)
        if flaw := next((f"page {step.page}: {causes[0]}" for step, causes in listing.flaws.values()), None):
            return replace(ruling, note=flaw, is_cut=True) if listing.ids else failed(flaw, is_fault=True)
        return ruling


def is_silent(outcome: Outcome) -> bool:
    """Of a page without records: it neither says that nothing matches, nor counts none."""
    return bool(outcome.signature) and not outcome.response.message and outcome.response.total is None


def _cause(outcome: Outcome) -> str:
    return ": ".join(filter(None, (_CAUSES[outcome.verdict], outcome.response.message)))
