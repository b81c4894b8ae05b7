"""Whether a site heeds the values that are held. A part's first page of rows is compared with the same query without
each of them, and if that is no different, with another value in its place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..entering import folded
from ..model import FAULTS, Form, Input, Outcome, Query, Record, Role, Step, with_values
from ..model.purposes import TRIAL
from ..planning.behaviour.obedience import is_same_record
from ..planning.behaviour.quantities import MOST
from ..planning.splitting.menus import showing_column
from ..planning.tactics.opening import NONSENSE_WORD

ATTEMPTS = 3


class ControlPages:
    """The first pages of queries that lie outside a scope."""

    def __init__(self) -> None:
        self.answers: dict[Query, Outcome] = {}

    def step_for(self, query: Query) -> Step | None:
        """None once it has been answered, or has failed often enough."""
        if not (answer := self.answers.get(query)):
            return Step(query, purpose=TRIAL)
        attempt = answer.step.attempt + 1
        return Step(query, purpose=TRIAL, attempt=attempt) if answer.verdict in FAULTS and attempt < ATTEMPTS else None


@dataclass(frozen=True)
class MenuColumn:
    """The column that shows a held menu's value."""

    name: str
    others: frozenset[str]  # what it shows for the options that are not held

    def excludes(self, row: Mapping[str, str]) -> bool:
        return row.get(self.name, "").casefold() in self.others


def menu_column(item: Input | None, value: str, rows: Sequence[Record]) -> MenuColumn | None:
    shown = showing_column(item.options, [row.fields for row in rows]) if item and item.is_menu and rows else None
    if not item or not shown or (value,) == item.widest or item.role is not Role.FILTER:
        return None
    own = {one.label.casefold() for one in item.options if one.value == value}
    return MenuColumn(shown[0], frozenset({one.label.casefold() for one in item.options} - own))


@dataclass
class ValueTrial:
    """What the controls so far say of one page."""

    step: Step | None = None  # that is still to be asked
    ignored: str | None = None  # in words, a value that the site does not heed
    doubts: list[str] = field(default_factory=list)

    @property
    def is_passed(self) -> bool:
        return not (self.step or self.ignored)


def try_values(form: Form, values: Mapping[str, str], page: Outcome, controls: ControlPages) -> ValueTrial:
    trial = ValueTrial()
    for name, value in values.items():
        item = form.input(name)
        if trial.is_passed and _should_narrow(form, name, value):
            _try(trial, item or Input(name, "hidden", name), value, page, controls)
    return trial


def _should_narrow(form: Form, name: str, value: str) -> bool:
    if not (item := form.input(name)):
        return all(one.value != value for one in form.html.controls if one.name == name)
    usual = item.default if item.widest is None else item.widest
    return item.role is Role.FILTER and bool(value) and (value,) != usual


def _try(trial: ValueTrial, item: Input, value: str, page: Outcome, controls: ControlPages) -> None:
    query, label = page.step.query, item.labels.get(value, value)
    held, column = f"{item.label or item.name}={label}", menu_column(item, value, page.records)
    shows_others = bool(column and 2 * sum(column.excludes(row.fields) for row in page.records) > len(page.records))
    without = replace(query, view=tuple(pair for pair in query.view if pair[0] != item.name))
    if step := controls.step_for(without):
        trial.step = step
        return
    control = controls.answers[without]
    is_same = _are_alike(page, control) or (shows_others and _count_alike(page, control))
    is_belied = is_same and (shows_others or _lacks_text(item, value, page))
    # A site may want some value, whichever it is; or the first records may all have this one.
    if (is_same or not control.has_matches) and not is_belied and (rival := _rival(item, value)):
        other = replace(query, view=with_values(query.view, {item.name: rival}))
        trial.step = controls.step_for(other)
        is_same = not trial.step and _are_alike(page, controls.answers[other])
    # One with no "any" may be a setting, such as how to match, and not a filter at all.
    if is_same and (shows_others or (item.widest is not None and item.type not in ("checkbox", "hidden"))):
        trial.ignored = f"the site ignores {held}, and lists the same records without it"
    elif is_same:
        trial.doubts.append(f"the site lists the same with and without {held}, so that may not narrow the table")
    elif shows_others:
        trial.doubts.append(f"most of the records that the site lists for {held} show another value")


def _rival(item: Input, value: str) -> str | None:
    if item.type in ("hidden", "checkbox") or (item.holds != "text" and not item.is_menu):
        return None
    others = (one.value for one in reversed(item.options) if one.value != value and (one.value,) != item.default)
    return next(others, None) if item.is_menu else NONSENSE_WORD[: item.max_length]


def _lacks_text(item: Input, value: str, page: Outcome) -> bool:
    """A site may drop a word that it deems too short or too common, and list everything."""
    if item.is_menu or item.holds != "text" or not page.more:
        return False
    return 2 * sum(lacks_text(value, row.fields) for row in page.records) > len(page.records)


def lacks_text(value: str, row: Mapping[str, str]) -> bool:
    return folded(value) not in folded(" ".join(row.values()))


def _count_alike(page: Outcome, other: Outcome) -> bool:
    return page.response.total is not None and page.response.total == other.response.total


def _are_alike(page: Outcome, other: Outcome) -> bool:
    if not other.records or (None not in (page.response.total, other.response.total) and not _count_alike(page, other)):
        return False
    shorter, longer = sorted((page, other), key=lambda one: (len(one.records), one.more))
    if not shorter.more and (longer.more or len(shorter.records) < len(longer.records)):
        return False
    pairs = zip(shorter.records, longer.records, strict=False)
    return sum(one.id == twin.id or is_same_record(one, twin) for one, twin in pairs) >= MOST * len(shorter.records)
