"""A row's values as they are to be sent."""

import re
from dataclasses import replace

from ..entering import date_axes, entry_for, iso_day
from ..model import Input
from ..recipe import Mismatch
from .columns import is_one_day
from .habits import Habits
from .ruling import Errand, RowValues

_MANGLED = re.compile(r"\d[.,]\d+E\+\d\d|#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)|#{4,}")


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
