"""ISIT's probes. Every input is tried alone; the tree then extends the informative templates one input at a time.

Where no input yields anything alone, sets of them are tried, and the first that does shows what the site requires.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from ...lvs.table import Entry, Origin
from ..outcome import Verdict
from ..query import Values, with_values
from .caps import State
from .keywords import Keywords
from .ledger import Slice
from .moves import URGENT, Move, Tactic
from .purposes import COMBINATION, SEED, SPLIT, TEMPLATE_PROBE
from .survey import Survey
from .templates import SAMPLE, Judgement, Template

PROBES_EACH = 2  # of each input alone
PROBE_GAIN = URGENT / 10
MOST_SETS = 20
WORDS_IN_A_SET = 60


class Isit(Tactic):
    def __init__(self, survey: Survey, keywords: Keywords) -> None:
        self._survey, self._keywords = survey, keywords
        self._assignments: dict[Template, tuple[int, Iterator[dict[str, str]], dict[str, str] | None]] = {}

    def moves(self) -> Iterator[Move]:
        survey = self._survey
        if survey.state(survey.ledger.root) in (State.UNASKED, State.READING, State.WHOLE):
            return
        formats = survey.format_probes(survey.base, PROBE_GAIN) if survey.base else ()
        probes = [*self._single_probes(), *formats, *self._rearrangement_probes()]
        if probes:
            yield probes[0]
        elif survey.state(survey.ledger.root) is State.UNLISTED and not survey.required:
            move = next(self._set_moves(), None)
            self._find_required(is_spent=move is None)
            if move and not survey.required:
                yield move

    def _find_required(self, is_spent: bool) -> None:
        """With all but one of a fruitful set's menus chosen, the rest is crawled like any other form."""
        survey, fruitful = self._survey, self._fruitful_set()
        menus = [name for name, item in survey.menus.items() if item.options and name not in survey.ledger.modes]
        is_refused = all(listing.verdict is Verdict.REFUSED for listing in survey.ledger.root.listings.values())
        if fruitful:
            survey.require([name for name in menus if name in fruitful][: len(fruitful) - 1])
        elif is_spent and is_refused and not survey.ledger.known and self._are_all_refused():
            survey.require([name for name in menus if survey.menus[name].required] or menus[:1])

    def _are_all_refused(self) -> bool:
        trials = [self._survey.templates.trials.get((name,)) for name in self._survey.dimensions]
        return len(trials) > 1 and all(trial and len(trial.refusals) == len(trial.signatures) for trial in trials)

    def _single_probes(self) -> Iterator[Move]:
        survey, root = self._survey, self._survey.ledger.root
        for name in (*survey.menus, *survey.boxes):
            asked = [part for part in survey.ledger.parts(root, name) if part.purpose in (SPLIT, TEMPLATE_PROBE, SEED)]
            if len(asked) < PROBES_EACH and name not in survey.ledger.modes:
                values = (entry.value for entry in self._choices(name, PROBES_EACH + 2))
                yield from survey.ask_first(root, name, values, TEMPLATE_PROBE, PROBE_GAIN)

    def _rearrangement_probes(self) -> Iterator[Move]:
        """Under a cap, a sort passes for a filter. On a slice that is listed whole it cannot."""
        survey, templates = self._survey, self._survey.templates
        undecided = [name for name in survey.menus if name not in templates.filtering | templates.rearranging]
        for name in undecided:
            witness = self._witness(name)
            if witness and len(survey.ledger.parts(witness, name)) < PROBES_EACH:
                values = (option.value for option in survey.alternatives(survey.menus[name]))
                yield from survey.ask_first(witness, name, values, TEMPLATE_PROBE, PROBE_GAIN)

    def _witness(self, name: str) -> Slice | None:
        survey = self._survey
        small = (part for part in islice(survey.ledger.slices.values(), 300) if 1 < len(part.ids) <= survey.page_rows)
        whole = (part for part in small if survey.state(part) is State.WHOLE)
        return next((part for part in whole if name not in dict(part.filters)), None)

    def _choices(self, name: str, limit: int) -> list[Entry]:
        """A menu's options by the weights that their labels have earned, or a box's likeliest values."""
        survey = self._survey
        if name in survey.boxes:
            return self._keywords.likeliest(survey.boxes[name], limit)
        item = survey.menus[name]
        weights = {entry.value: entry.weight for entry in survey.lvs.values_for(item.label or name)}
        options = survey.options(survey.ledger.root, item)
        entries = [Entry(name, option.value, weights.get(option.label, 0.1), Origin.MENU) for option in options]
        return sorted(entries, key=lambda entry: -entry.weight)

    def _fruitful_set(self) -> Template | None:
        trials = self._survey.templates.trials
        return next((template for template in self._sets() if template in trials and trials[template].distinct), None)

    def _sets(self) -> list[Template]:
        survey = self._survey
        names = [name for name in (*survey.menus, *survey.boxes) if name not in survey.ledger.modes]
        trials = survey.templates.trials
        if any((name,) in trials and trials[name,].distinct for name in survey.dimensions):
            return []
        required = [item.name for item in survey.form.inputs if item.required and item.name in names]
        menus = [name for name in names if name in survey.menus]
        sets = [required, *islice(combinations(names, 2), MOST_SETS), menus, names]
        fitting = (tuple(sorted(chosen)) for chosen in sets if 1 < len(chosen) <= survey.templates.max_inputs)
        return list(dict.fromkeys(fitting))

    def _set_moves(self) -> Iterator[Move]:
        survey = self._survey
        fruitful = self._fruitful_set()
        for template in [fruitful] if fruitful else self._sets():
            is_spent = survey.templates.judgement(template) is Judgement.BARREN
            if not is_spent and (filters := self._next_assignment(template)):
                trial = survey.templates.trials[template]
                gain = (trial.new + survey.page_rows) / (len(trial.signatures) + 1)
                yield survey.ask(filters, COMBINATION, gain, needed=len(trial.signatures) < SAMPLE)

    def _next_assignment(self, template: Template) -> Values | None:
        """The best one not yet asked. They are ranked afresh as more values become known."""
        survey = self._survey
        known, ranked, current = self._assignments.get(template, (-1, iter(()), None))
        if known < 0 or len(survey.ledger.known) > (1.5 * known if current else known):
            known = len(survey.ledger.known)
            ranked = survey.lvs.assignments({name: self._choices(name, WORDS_IN_A_SET) for name in template})
            current = next(ranked, None)
        while current and with_values((), current) in survey.ledger.slices:
            current = next(ranked, None)
        self._assignments[template] = known, ranked, current
        return with_values((), current) if current else None
