"""One row, in each of its spellings and modes."""

from dataclasses import replace

from ..recipe import Mismatch
from .comparing import shows_whole
from .entries import entries_of
from .habits import Habits
from .inquiry import Inquiry
from .mode_trials import find_modes
from .ruling import Errand, RowResult, RowValues, Ruling, failed, joined


def inquire(habits: Habits, values: RowValues, *, may_audit: bool) -> Errand[Ruling]:
    """`may_audit` if it can be among the few that are asked twice."""
    try:
        entries = yield from entries_of(habits, values)
    except Mismatch as error:
        return failed(f"not asked: {error}")
    if habits.modes.untried(values):  # the first rows filled what this one leaves open
        yield from find_modes(habits, [values])
    rulings = yield from _in_every_mode(habits, values, entries, may_audit=may_audit)
    texts, respellings = habits.texts_in(entries), habits.respellings
    if _has_found(rulings):
        respellings.note_own(texts)
    for way, spelled in respellings.of(texts).items():
        is_trial = respellings.is_on_trial(way)
        if is_trial and any(one.result is not RowResult.NONE for one in rulings):
            break
        others = yield from _in_every_mode(habits, values, entries | spelled, may_audit=False)
        if is_trial:
            records = [record for one in others for page in one.outcomes for record in page.records]
            is_needed = _has_found(others) and any(shows_whole(record, spelled.values()) for record in records)
            respellings.note_trial(way, is_needed=is_needed)
            habits.false_empties += is_needed
            others *= is_needed
        told = f"asked as {', '.join(map(repr, spelled.values()))}"
        rulings += [replace(one, note=one.note or told) if _has_found([one]) else one for one in others]
    return joined(rulings, habits.caveat(values))


def _has_found(rulings: list[Ruling]) -> bool:
    return any(one.result is RowResult.FOUND for one in rulings)


def _in_every_mode(habits: Habits, values: RowValues, entries: RowValues, *, may_audit: bool) -> Errand[list[Ruling]]:
    rulings: list[Ruling] = []
    for mode in habits.modes.of_row(values):
        rulings.append((yield from Inquiry(habits, values, entries, mode, may_audit and not rulings).ask()))
        is_bare = rulings[-1].result is RowResult.NONE and not rulings[-1].outcomes[0].tabs
        for tab in habits.modes.tabs or () if is_bare else ():
            rulings.append((yield from Inquiry(habits, values, entries, mode | tab, may_audit=False).ask()))
            if rulings[-1].result is RowResult.FOUND:  # and its page offers the others
                break
    return rulings
