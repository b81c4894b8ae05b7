"""A site that has lost its session or its database may answer "nothing" to everything.

So a `none` waits until a later query in the same session has found records: another row's, or else a canary.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...lvs.terms import common_terms
from ..model import Outcome, Query, Record, Step, Verdict
from ..model.purposes import CANARY
from ..planning.behaviour.obedience import witnesses
from ..recipe import Mismatch
from .comparing import is_same_list, showing
from .entries import entries_of
from .habits import Habits
from .ruling import Errand, RowValues

ATTEMPTS = 3
GUESSES = 2  # of each kind, at a value that finds something


@dataclass(frozen=True)
class Vouching:
    is_alive: bool | None  # None where no query is known that should find anything
    was_renewed: bool = False  # it took a fresh session, or a second try
    cause: str = ""


def vouch(habits: Habits, found: Sequence[RowValues], example: RowValues) -> Errand[Vouching]:
    """`found` have found records before, the latest first. `example` is one of the rows that wait."""
    if not found:
        return (yield from _without_hits(habits, example))
    said = ""
    for attempt in range(ATTEMPTS):
        for values in found:  # the first may have left the site since
            try:
                entries = yield from entries_of(habits, values)
            except Mismatch:
                continue
            habits.checks += 1
            for query in _queries_of(habits, entries):
                outcome = yield Step(query, purpose=CANARY, attempt=attempt)
                if habits.finds(outcome):
                    return Vouching(True, was_renewed=bool(attempt))
            said = f" ({outcome.response.message})" * bool(outcome.response.message)
    guessed = yield from _without_hits(habits, example)
    cause = f"the site no longer finds what it found before, so its empty answer is not believed{said}"
    return guessed if guessed.is_alive else Vouching(False, cause=cause)


def _queries_of(habits: Habits, entries: RowValues) -> Iterator[Query]:
    """One of them has found the row."""
    tabs: list[RowValues] = [{}, *(habits.modes.tabs or ())]
    respelled = habits.respellings.of(habits.texts_in(entries), with_trials=False).values()
    for spelled, mode, tab in product((*respelled, entries), habits.modes.of_row(entries), tabs):
        yield habits.query(entries | spelled | mode | tab)


def _without_hits(habits: Habits, example: RowValues) -> Errand[Vouching]:
    """No row has found anything, so the input is tried with what the site itself lists, and with common letters."""
    name = next((name for name in example if not habits.input(name).is_menu), None)
    blank = yield from habits.control({})
    if name is None or len(example) > 1 or habits.input(name).holds == "date":
        return (yield from _by_blank(habits, blank))
    listed, alike = habits.listed_values(name, blank.records), _like(example[name], blank.records)
    if alike and (yield from habits.control({name: alike})).verdict is Verdict.EMPTY:
        return (yield from _is_found_afresh(habits, name, alike))
    for value in dict.fromkeys([*listed[:GUESSES], *_guesses(habits, blank)]):
        first = yield from habits.control({name: value})
        if habits.finds(first) and (showing(first, value) or not is_same_list(first, blank)):
            habits.checks += 1
            for tried in range(ATTEMPTS):
                if habits.finds((yield Step(first.step.query, purpose=CANARY, attempt=tried))):
                    return Vouching(True, was_renewed=bool(tried))
            return Vouching(False, cause="the site no longer finds what it found before")
    if listed and (yield from habits.control({name: listed[0]})).verdict is Verdict.EMPTY:
        return (yield from _is_found_afresh(habits, name, listed[0]))
    return (yield from _by_blank(habits, blank))


def _like(code: str, records: Sequence[Record]) -> str:
    """A listed code of the same shape. The box may be for names, and then find no code at all."""
    shape = re.sub(r"\d", r"\\d", re.escape(code)) if any(map(str.isdigit, code)) else ""
    return next((text for one in records for text in one.fields.values() if shape and re.fullmatch(shape, text)), "")


def _is_found_afresh(habits: Habits, name: str, listed: str) -> Errand[Vouching]:
    if (yield Step(habits.query({name: listed}), purpose=CANARY, attempt=1)).has_matches:
        return Vouching(True, was_renewed=True)
    return Vouching(False, cause=f"{habits.label(name)!r} finds nothing even for {listed!r}, which the site lists")


def _by_blank(habits: Habits, blank: Outcome) -> Errand[Vouching]:
    """It shows that the site is alive, though not that the input works."""
    for attempt in range(ATTEMPTS if blank.has_matches else 0):
        if (yield Step(blank.step.query, purpose=CANARY, attempt=attempt)).has_matches:
            return Vouching(None, was_renewed=bool(attempt))
    return (
        Vouching(False, cause="the site no longer lists what it listed before") if blank.has_matches else Vouching(None)
    )


def _guesses(habits: Habits, blank: Outcome) -> Iterator[str]:
    for _, witness in zip(range(GUESSES), witnesses(blank.records), strict=False):
        yield witness.word
    yield from (common_terms(habits.priors.page_text)[0], "an", "1")
