"""What is settled before the rows are asked: the box for a lone column, the format of dates, the form's own limits."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date

from ...lvs.labels import label_match
from ..entering import entry_for, iso_day
from ..model import Input, Outcome, Preset, Record, Verdict
from ..model.purposes import NONSENSE
from ..planning.behaviour.quantities import readings_for
from ..recipe import Mismatch
from .columns import Target, free_inputs, is_one_day, nothing_fits, spans_of, target_of
from .comparing import is_same_list, showing
from .habits import Habits, nonsense
from .long_lists import seek_long_list
from .mode_trials import find_modes
from .ruling import Errand, RowValues

BOX_TRIALS, FEWEST_VALUES = 24, 3  # requests for finding a lone column's box; and the values tried, whatever they cost
DATE_TRIALS = 3  # rows
LAST_MONTH = 12


def find_box(habits: Habits, values: Sequence[str], fixed: RowValues, *, must_find: bool) -> Errand[Target]:
    """For a single column whose header names no input. Unless it `must_find` something, an only box is not tried."""
    inputs = free_inputs(habits.form, fixed)
    boxes = [item for item in inputs if not item.is_menu]
    menus = [item for item in inputs if item.is_menu and _offered(item, values) > len(values) / 2]
    if len(only := boxes or menus) == 1 and not (boxes and (menus or must_find)):
        return target_of(only[0])
    are_dates = all(map(is_one_day, values))
    boxes = [item for item in boxes if (item.holds == "date") == are_dates and not habits.is_bound(item.name)]
    boxes = [item for item in boxes if item.type != "number" or all(map(str.isdecimal, values))]
    if are_dates and len(dated := [*map(target_of, boxes), *spans_of(habits.form, "date")]) == 1:
        return dated[0]
    if len(boxes) == 1 and not (menus or must_find):
        return target_of(boxes[0])
    tried, answers = values[: max(BOX_TRIALS // max(len(boxes), 2 + 2 * must_find), FEWEST_VALUES)], []
    for value in tried:
        finders = {}
        for box in boxes:
            answers.append(first := (yield from habits.control(habits.likeliest(fixed | {box.name: value}))))
            if first.has_matches and (showing(first, value) == 1 or (yield from _is_own(habits, box, value, first))):
                finders[box] = -showing(first, value), _size(first)
        if finders:
            return target_of(min(finders, key=finders.__getitem__))
    if len(menus) == 1:
        return target_of(menus[0])
    errors = [one.response.message for one in answers if one.verdict in (Verdict.ERROR, Verdict.EXPIRED)]
    said = f" (the site answered: {errors[0]})" if errors else ""
    raise nothing_fits(habits.form, f"no input finds anything for {', '.join(map(repr, tried[:3]))}{said}")


def _offered(menu: Input, values: Sequence[str]) -> int:
    count = 0
    for value in values if menu.options else ():
        with suppress(Mismatch):
            count += bool(entry_for(menu, value))
    return count


def _is_own(habits: Habits, box: Input, value: str, first: Outcome) -> Errand[bool]:
    decoy = yield from habits.control({box.name: nonsense(box, value, 0)}, NONSENSE)
    return not is_same_list(first, decoy) and not is_same_list(first, (yield from habits.control({})))


def _size(outcome: Outcome) -> int:
    return outcome.response.total or len(outcome.records) + outcome.more


def open_up(habits: Habits, samples: Sequence[RowValues], *, is_learning: bool) -> Errand[None]:
    """`samples` are the first rows."""
    filled = {name for values in samples for name in values}
    if habits.view is None:
        habits.view = {}
        for preset in _presets(habits, filled):
            habits.view |= yield from _widest(habits, preset, samples)
    if is_learning and not habits.has_sought_list:
        yield from seek_long_list(habits, samples)
    for name in sorted(filled - habits.spellings.keys()):
        dated = [values for values in samples if iso_day(values.get(name, "")) and not habits.input(name).is_menu]
        if dated and (spelling := (yield from _spelling(habits, name, dated))) is not None:
            habits.spellings[name] = spelling
    yield from find_modes(habits, samples)


def _presets(habits: Habits, filled: Collection[str]) -> list[Preset]:
    return [preset for preset in habits.form.presets if dict(preset.served).keys().isdisjoint(filled)]


def _widest(habits: Habits, preset: Preset, samples: Sequence[RowValues]) -> Errand[RowValues]:
    """A site may read a cleared period as all time, or as the one that its form comes with, or refuse it."""
    base, served = RowValues(), (yield from habits.control(dict(preset.served)))
    if not served.has_matches and samples:
        base = habits.likeliest(samples[0])
        served = yield from habits.control(base | dict(preset.served))
    cleared = yield from habits.control(base)
    if _size(cleared) > _size(served):
        return {}
    for values in map(dict, preset.widenings):
        wide = yield from habits.control(base | values)
        if wide.verdict in (Verdict.RESULTS, Verdict.TOO_MANY, Verdict.EMPTY) and _size(wide) >= _size(served):
            return values
    return dict(preset.served)


def _spelling(habits: Habits, name: str, dated: Sequence[RowValues]) -> Errand[int | None]:
    """The one in which a date finds records, and a far date does not find the same."""
    if len(habits.spelled(name, dated[0][name])) == 1:
        return 0
    listed = yield from habits.control({})
    known = [{name: str(day)} for day in _days_listed(listed.records, habits.label(name)) if day.day > LAST_MONTH]
    own = sorted(dated, key=lambda values: date.fromisoformat(values[name]).day <= LAST_MONTH)
    for values in (*known[:1], *own[:DATE_TRIALS]):
        day, entries = date.fromisoformat(values[name]), habits.likeliest(values)
        for index, entry in enumerate(habits.spelled(name, values[name])):
            # Up to the twelfth, day and month may change places and still find something.
            if day.day <= LAST_MONTH and day.day != day.month and not entry.startswith(str(day.year)):
                continue
            if (first := (yield from habits.control(entries | {name: entry}))).has_matches:
                wrong = habits.wrong_entry(name, values[name], entry, index) or ""
                if not is_same_list(first, (yield from habits.control(entries | {name: wrong}))):
                    return index
    return None if habits.input(name).holds == "date" else 0


def _days_listed(records: Sequence[Record], label: str) -> Iterator[date]:
    """Those of the column that is likeliest to be the input's."""
    columns = dict.fromkeys(name for record in records for name in record.fields)
    for column in sorted(columns, key=lambda name: -label_match(name, label)):
        cells = [record.fields[column] for record in records if column in record.fields]
        for reading in readings_for(cells, "date")[:1]:
            yield from (date.fromordinal(int(day)) for day in map(reading, cells) if day)
            return
