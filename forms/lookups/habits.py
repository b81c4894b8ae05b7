"""What a look-up has found of the ways of its site, and the control queries that show them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, replace
from datetime import date
from itertools import count
from random import Random
from typing import Any

from ...lvs.labels import labels_match
from ..entering import date_axes, entry_for, iso_day
from ..model import FAULTS, LINK, Input, Outcome, Query, Record, Step, describe, with_values
from ..model.purposes import CONTROL, NONSENSE
from ..planning.planner import Planner
from ..planning.tactics.opening import NONSENSE_WORD
from ..recipe import Mismatch
from ..scoping.makers import Planners
from ..statements.dates import separator_in
from .choices import choices_of
from .columns import free_inputs, label_of
from .lengths import Lengths
from .modes import Modes
from .respellings import Respellings
from .ruling import Errand, RowValues

ENCODING_TRIALS = 3
YEARS_AWAY = 60  # from a date to one that cannot find the same records


class Habits:
    def __init__(self, planners: Planners, kept: Mapping[str, Any]) -> None:
        self.form, self.priors, self._planners, kept = planners.form, planners.priors, planners, deepcopy(kept)
        self.spellings: dict[str, int] = kept.get("spellings", {})  # of each date: which of `spelled` the site takes
        self.view: dict[str, str] | None = kept.get("view")  # what every query sends, once that is settled
        self.lengths = Lengths(**{"announced": self.priors.cap, **kept.get("lengths", {})})
        choices = choices_of(self.form, date.fromordinal(self.priors.today))
        self.modes = Modes(self.form, choices, kept.get("modes", {}))
        self.respellings = Respellings(kept.get("respellings", {}))
        self.is_flaky: bool = kept.get("is_flaky", False)  # it has said "nothing", and then listed records
        self.false_empties = 0  # rises whenever the empty answers so far are shown not to be believed
        self.encoding_trials = ENCODING_TRIALS  # that are left, until a Chinese value has found something
        self.has_sought_list: bool = kept.get("has_sought_list", False)  # a long one, for the extractor
        self.rows = self.checks = 0  # asked in this run, and the requests that went on checking their empty answers
        self.shown: Counter[str] = Counter()  # by input: the answers in which every record showed its value
        self.passed: Counter[str] = Counter()  # and those that did not, yet were the value's own
        self.unshown: dict[str, Outcome] = {}  # the latest of the second kind
        self.decoys: dict[str, Outcome] = {}  # the latest answer to a wrong value
        self.placeholders: set[str] = set()  # the values of a record that stands for nothing
        self._draws = count(2)
        self._firsts: dict[tuple[str, ...], RowValues] = {}

    def to_data(self) -> dict[str, Any]:
        parts = {"lengths": asdict(self.lengths), "modes": self.modes.to_data()}
        parts["respellings"] = self.respellings.to_data()
        flags = {"is_flaky": self.is_flaky, "has_sought_list": self.has_sought_list}
        return {"spellings": dict(self.spellings), "view": self.view and dict(self.view), **parts, **flags}

    def input(self, name: str) -> Input:
        return self.form.input(name) or Input(name, "text", name)

    def label(self, name: str) -> str:
        return label_of(self.input(name))

    def listed_values(self, name: str, records: Sequence[Record]) -> list[str]:
        """Those of the columns that are named like the input."""
        cells = (cell for record in records for cell in record.fields.items() if not cell[0].endswith("_url"))
        return [text for column, text in cells if labels_match(column, self.label(name))]

    def takes_words(self, name: str) -> bool:
        item = self.input(name)
        return item.type in ("text", "search") and item.holds == "text"

    def texts_in(self, entries: RowValues) -> RowValues:
        return {name: text for name, text in entries.items() if self.takes_words(name) and name not in self.spellings}

    def query(self, entries: Mapping[str, str]) -> Query:
        filters = {name: value for name, value in entries.items() if name != LINK}
        view = {name: value for name, value in {**(self.view or {}), **entries}.items() if name not in filters}
        return Query(with_values((), filters), with_values((), view))

    def planner_within(self, query: Query) -> Planner:
        """A crawl's, for which the query's records are the whole site."""
        menus = (item for item in free_inputs(self.form, query.values) if item.is_menu and item.widest is None)
        served = {item.name: item.default[0] for item in menus if len(item.options) > 1 and item.default}
        return self._planners.holding(served | dict(query.view + query.filters))(self.lengths.cap)

    def caveat(self, filled: Collection[str]) -> str:
        """What limits the queries of a row that fills these inputs, though the user did not ask for that."""
        presets = (one.served for one in self.form.presets if not any(name in filled for name, _ in one.served))
        stuck = (describe(served) for served in presets if set(served) <= (self.view or {}).items())
        return ", ".join((*self.modes.limits(filled), *stuck))

    def finds(self, first: Outcome) -> bool:
        """Whether it has matches, and not only the record of one value and dashes that stands for nothing."""
        own = set(first.records[0].fields.values()) if len(first.records) == 1 else set()
        return first.has_matches and not (own & self.placeholders and len(own - self.placeholders) <= 1)

    def note_tabs(self, first: Outcome) -> None:
        self.false_empties += self.modes.note_tabs(first)

    def control(self, entries: Mapping[str, str], purpose: str = CONTROL) -> Errand[Outcome]:
        """The first page of a query that is no row's. It is asked once in a run, however often it is wanted."""
        outcome = yield (step := Step(self.query(entries), purpose=purpose))
        if outcome.verdict in FAULTS and purpose == CONTROL and not outcome.response.is_missing:
            outcome = yield replace(step, attempt=1)
        self.lengths.note(outcome)
        self.note_tabs(outcome)
        return outcome

    def spelled(self, name: str, value: str) -> list[str]:
        """The ways to enter it, the likeliest first. A box may take dates without saying so, or only periods."""
        item = self.input(name)
        if item.is_menu or not (day := iso_day(value)):
            return [entry_for(item, value)]
        days, separator = [axis.write(axis.at(day)) for axis in date_axes(item)], separator_in(item.placeholder)
        return [f"{text}{separator}{text}" for text in days] if separator else days

    def likeliest(self, values: RowValues) -> RowValues:
        """Entries for a trial, which does without a value that its menu lacks."""
        entries = {}
        for name, value in values.items():
            with suppress(Mismatch):
                entries[name] = self.spelled(name, value)[self.spellings.get(name, 0) if iso_day(value) else 0]
        return entries

    def is_bound(self, name: str) -> bool:
        return any(name in pair.names and pair.low != pair.high for pair in self.form.ranges)

    def wrong_entry(self, name: str, value: str, entry: str, spelling: int | None = None) -> str | None:
        """One that cannot rightly find what the value does. None for an input that has no such setting."""
        item, is_high = self.input(name), any(name == pair.high != pair.low for pair in self.form.ranges)
        if item.is_menu:
            others = (option.value for option in item.options if option.value != entry)
            return next(others, None) if item.widest is not None and item.type != "checkbox" else None
        if day := iso_day(value):
            far = day.replace(day.year + (YEARS_AWAY if self.is_bound(name) and not is_high else -YEARS_AWAY), day=28)
            return self.spelled(name, str(far))[self.spellings.get(name, 0) if spelling is None else spelling]
        if self.is_bound(name):
            return "0" if is_high else "9" * min(len(entry) + 3 * (len(entry) != 4), item.max_length or 12)
        return nonsense(item, entry, next(self._draws))

    def empty_pages(self, entries: RowValues, mode: RowValues) -> Errand[list[Outcome]]:
        """What the site gives for two values that match nothing. They stand for every row with the same inputs."""
        entries = self._firsts.setdefault(tuple(entries), entries)
        outcomes = []
        for name in [name for name in entries if self.input(name).type in ("text", "search", "number")][:1]:
            for word in (nonsense(self.input(name), entries[name], 0), nonsense(self.input(name), "", 1)):
                outcomes.append((yield from self.control(entries | mode | {name: word}, NONSENSE)))
        return outcomes


def nonsense(item: Input, example: str, draw: int) -> str:
    """It keeps the example's layout where that is a code, since a site may refuse any other."""
    dice = Random(draw)
    if any(map(str.isdigit, example)):
        return "".join(dice.choice("6789") if char.isdigit() else char for char in example)
    return "".join(dice.sample("56789" * 2 if item.type == "number" else NONSENSE_WORD, 8))[: item.max_length]
