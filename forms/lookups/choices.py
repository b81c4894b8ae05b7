"""The settings of a form under which a row's value may find records that it does not find as the form comes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from ..model import EVERY_BOX, LINK, SIDELINE, UNCHECKED, Form, Input, Range
from ..planning.behaviour.axes import far_ends
from ..planning.behaviour.candidates import Candidates
from ..planning.behaviour.gauges import Gauges
from ..planning.behaviour.groups import is_group
from ..planning.behaviour.spellings import OnePoint
from ..planning.facts import Ledger
from ..planning.facts.sidelines import TRIES
from ..planning.tactics.blanks import unshown_options
from ..statements.dates import separator_in
from ..words import says
from .columns import free_inputs, label_of
from .ruling import RowValues

SPELLINGS = 2  # of a range, that are tried
_ENDS = ("least", "most")


@dataclass(frozen=True)
class Choice:
    """A menu, a checkbox, a group of them, a range, or links that set what the form cannot."""

    name: str
    label: str
    inputs: tuple[str, ...]  # a row that fills one of them has made the choice
    others: tuple[RowValues, ...]  # its settings, beside the one that it comes with
    limit: str = ""  # that one in words, if nothing says that it shows all
    menu: Input | None = None  # one with a blank or "any"

    def trials(self, rows: list[dict[str, str]]) -> Sequence[RowValues]:
        """An option that some record shows is not hidden by the blank."""
        if self.menu:
            return [{self.name: value} for value in unshown_options(self.menu, rows)]
        return self.others[len(self.others) // 2 :][:TRIES] if self.are_links else self.others

    @property
    def are_links(self) -> bool:
        return self.name.startswith(SIDELINE)

    @property
    def divides(self) -> bool:
        """Whether each setting has records of its own, if one has."""
        return bool(self.menu) or self.are_links


def choices_of(form: Form, today: date) -> list[Choice]:
    """A group comes before its boxes, which are then tried in its best setting."""
    bounds = {name for pair in form.ranges if len(pair.names) > 1 for name in pair.names}
    preset = {name for one in form.presets for name, _ in one.served}
    menus = [item for item in free_inputs(form, bounds) if item.is_menu and item.options and not _compares(item)]
    grouped = {one.value for group in form.groups for one in group.options}
    ranges = (pair for pair in form.ranges if pair.holds != "number" and preset.isdisjoint(pair.names))
    choices = (
        *(_of_group(group, tuple(one.value for one in group.options)) for group in form.groups),
        *(_of_group(item, (item.name,)) if is_group(item) else _of_menu(item, item.name in grouped) for item in menus),
        *(_of_range(form, pair, today) for pair in ranges),
    )
    return [choice for choice in choices if choice.others]


def _compares(menu: Input) -> bool:
    """As "at least" and "at most" do, which mean nothing while their box is empty."""
    labels = [one.label for one in menu.options]
    return not any(map(str.isdigit, "".join(labels))) and all(any(says(one, end) for one in labels) for end in _ENDS)


def _of_group(group: Input, inputs: tuple[str, ...]) -> Choice:
    ticked = [one.label for one in group.options if one.value in (group.widest or ())]
    is_partial = 0 < len(ticked) < len(group.options)
    setting = UNCHECKED if len(ticked) == len(group.options) else EVERY_BOX
    limit = f"{label_of(group)}={'+'.join(ticked)}" * is_partial
    return Choice(group.name, label_of(group), inputs, ({group.name: setting},), limit)


def _of_menu(item: Input, is_grouped: bool) -> Choice:
    usual = (item.default if item.widest is None else item.widest) or (UNCHECKED,)
    others = tuple({item.name: one.value} for one in item.options if is_grouped or one.value not in usual)
    choice = Choice(item.name, label_of(item), (item.name,), others)
    if item.widest is None and item.default and not is_grouped:
        return replace(choice, limit=f"{choice.label}={item.labels.get(usual[0], usual[0])}")
    return choice if item.type == "checkbox" else replace(choice, menu=item)


def _of_range(form: Form, pair: Range, today: date) -> Choice:
    """Its settings are the widest window, and one for a site that refuses the future."""
    windows, box = [], form.input(pair.names[0])
    is_one_day = pair.low == pair.high and not (box and separator_in(box.placeholder))
    spellings = Candidates(pair, form, Gauges((pair.label,), Ledger({}, ()))).given(()) if not is_one_day else []
    for spelling in islice((one for one in spellings if not isinstance(one, OnePoint)), SPELLINGS):
        ends = far_ends(spelling.axis, today)
        widest, past = spelling.write(*ends[0]), spelling.write(*ends[-1])
        windows += [widest] if past == widest else [widest, past]
    return Choice(f"{pair.names[0]}..", pair.label, pair.names, tuple(windows))


def choice_of_links(name: str, links: Sequence[str]) -> Choice:
    """Sidelines of one kind, such as volumes."""
    return Choice(SIDELINE + name, name, (), tuple({LINK: link} for link in links))
