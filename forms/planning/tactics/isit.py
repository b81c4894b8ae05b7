"""The probes of ISIT, the incremental search for informative templates. Every input is first tried alone.

Where no input yields anything alone, sets of them are tried, and the first that does shows what the site requires.
"""

from collections.abc import Iterator
from itertools import combinations, islice

from ....lvs.table import Entry, Origin
from ...model import Values, Verdict, with_values
from ...model.purposes import COMBINATION, NONSENSE, SEED, SPLIT, TEMPLATE_PROBE
from ..behaviour.caps import State
from ..behaviour.templates import SAMPLE, Judgement, Template
from ..facts import URGENT, Move, Slice, Tactic
from ..site_model import SiteModel
from ..values import LvsValues
from .keywords import Keywords

PROBES_EACH = 2  # of each input alone, unless the first settles what it does
LISTS_WANTED = 3  # for the columns to be learned from
PROBE_GAIN = URGENT / 10
MOST_SETS = 20
WORDS_IN_A_SET = 60


class Isit(Tactic):
    def __init__(self, model: SiteModel, keywords: Keywords, values: LvsValues) -> None:
        self._model, self._keywords, self._values = model, keywords, values
        self._assignments: dict[Template, tuple[int, Iterator[dict[str, str]], dict[str, str] | None]] = {}

    def moves(self) -> Iterator[Move]:
        model = self._model
        if model.state(model.ledger.root) in (State.UNASKED, State.READING, State.WHOLE):
            return
        formats = model.format_probes(model.base, PROBE_GAIN) if model.base else ()
        probes = [*self._single_probes(), *formats, *self._rearrangement_probes()]
        if probes:
            yield probes[0]
        elif model.state(model.ledger.root) is State.UNLISTED and not model.required:
            move = next(self._set_moves(), None)
            self._find_required(is_spent=move is None)
            if move and not model.required:
                yield move

    def _find_required(self, is_spent: bool) -> None:
        """With all but one of a fruitful set's menus chosen, the rest is crawled like any other form."""
        model, fruitful = self._model, self._fruitful_set()
        menus = [name for name, item in model.menus.items() if item.options and name not in model.ledger.modes]
        is_refused = all(listing.verdict is Verdict.REFUSED for listing in model.ledger.root.listings.values())
        if fruitful:
            model.require([name for name in menus if name in fruitful][: len(fruitful) - 1])
        elif is_spent and is_refused and not model.ledger.known and self._are_all_refused():
            model.require([name for name in menus if model.menus[name].required] or menus[:1])

    def _are_all_refused(self) -> bool:
        trials = [self._model.templates.trials.get((name,)) for name in self._model.dimensions]
        return len(trials) > 1 and all(trial and len(trial.refusals) == len(trial.signatures) for trial in trials)

    def _single_probes(self) -> Iterator[Move]:
        model, root = self._model, self._model.ledger.root
        for name in (*model.menus, *model.boxes):
            probes = (part for part in model.ledger.parts(root, name) if part.purpose in (SPLIT, TEMPLATE_PROBE, SEED))
            asked = list(islice(probes, PROBES_EACH))
            if len(asked) < PROBES_EACH and name not in model.ledger.modes and not self._is_settled(name):
                values = (entry.value for entry in self._choices(name, PROBES_EACH + 2))
                yield from model.propose_first(root, name, values, TEMPLATE_PROBE, PROBE_GAIN)

    def _is_settled(self, name: str) -> bool:
        """Whether it has both listed records and left some out, and no further list is wanted for its own sake."""
        model, ledger = self._model, self._model.ledger
        parts = ledger.parts(ledger.root, name)
        has_missed = any(one.purpose == NONSENSE and not one.ids and model.state(one) is State.WHOLE for one in parts)
        lists = list(islice((own for own in ledger.listings.values() if own.pages), LISTS_WANTED))
        is_filter = has_missed or name in model.templates.filtering
        return is_filter and any(part.own_ids for part in parts) and len(lists) == LISTS_WANTED

    def _rearrangement_probes(self) -> Iterator[Move]:
        """Under a cap, a sort passes for a filter. On a slice that is listed whole it cannot."""
        model, templates = self._model, self._model.templates
        undecided = [name for name in model.menus if name not in templates.filtering | templates.rearranging]
        for name in undecided:
            witness = self._witness(name)
            if witness and len(model.ledger.parts(witness, name)) < PROBES_EACH:
                values = (option.value for option in model.alternatives(model.menus[name]))
                yield from model.propose_first(witness, name, values, TEMPLATE_PROBE, PROBE_GAIN)

    def _witness(self, name: str) -> Slice | None:
        model, rows = self._model, self._model.page_rows
        others = (part for part in islice(model.ledger.slices.values(), 300) if name not in dict(part.filters))
        return next((part for part in others if 1 < len(part.ids) <= rows and model.state(part) is State.WHOLE), None)

    def _choices(self, name: str, limit: int) -> list[Entry]:
        """A menu's options by the weights that their labels have earned, or a box's likeliest values."""
        model = self._model
        if name in model.boxes:
            return self._keywords.likeliest(model.boxes[name], limit)
        item = model.menus[name]
        options = model.options(model.ledger.root, item)
        weights = self._values.option_weights(item, options)
        entries = [Entry(name, option.value, weights.get(option.label, 0.1), Origin.MENU) for option in options]
        return sorted(entries, key=lambda entry: -entry.weight)

    def _fruitful_set(self) -> Template | None:
        trials = self._model.templates.trials
        return next((template for template in self._sets() if template in trials and trials[template].distinct), None)

    def _sets(self) -> list[Template]:
        model = self._model
        names = [name for name in (*model.menus, *model.boxes) if name not in model.ledger.modes]
        trials = model.templates.trials
        if any((name,) in trials and trials[name,].distinct for name in model.dimensions):
            return []
        required = [item.name for item in model.form.inputs if item.required and item.name in names]
        menus = [name for name in names if name in model.menus]
        sets = [required, *islice(combinations(names, 2), MOST_SETS), menus, names]
        fitting = (tuple(sorted(chosen)) for chosen in sets if 1 < len(chosen) <= model.templates.max_inputs)
        return list(dict.fromkeys(fitting))

    def _set_moves(self) -> Iterator[Move]:
        model = self._model
        fruitful = self._fruitful_set()
        for template in [fruitful] if fruitful else self._sets():
            is_spent = model.templates.judgement(template) is Judgement.BARREN
            if not is_spent and (filters := self._next_assignment(template)):
                trial = model.templates.trials[template]
                gain = (trial.new + model.page_rows) / (len(trial.signatures) + 1)
                yield model.propose(filters, COMBINATION, gain, needed=len(trial.signatures) < SAMPLE)

    def _next_assignment(self, template: Template) -> Values | None:
        """The best one not yet asked. They are ranked afresh as more values become known."""
        model = self._model
        known, ranked, current = self._assignments.get(template, (-1, iter(()), None))
        if known < 0 or len(model.ledger.known) > (1.5 * known if current else known):
            known = len(model.ledger.known)
            ranked = model.lvs.assignments({name: self._choices(name, WORDS_IN_A_SET) for name in template})
            current = next(ranked, None)
        while current and with_values((), current) in model.ledger.slices:
            current = next(ranked, None)
        self._assignments[template] = known, ranked, current
        return with_values((), current) if current else None
