"""Text boxes, for the slices that no split can finish: seeds, then LVS values and terms drawn from the results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from string import ascii_lowercase, digits

from ....lvs.keywords import keywords
from ....lvs.table import Entry, Origin
from ....lvs.terms import common_surnames, common_terms
from ...model import Outcome, Values
from ...model.purposes import BOX_PROBES, SEED, STARTER, VALUE
from ...words import says
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State
from ..behaviour.obedience import Obedience
from ..behaviour.templates import Judgement
from ..coverage.estimates import Estimator
from ..coverage.round_total import RoundTotal
from ..facts import URGENT, Listing, Move, Odds, Slice, Tactic
from ..site_model import SiteModel
from ..splitting.branches import Branches
from ..values import LvsValues
from .cover import Cover, Forecast, Kind
from .sampling import Sampler

SLICES_AT_ONCE = 6
FEW_KNOWN = 10  # records: their words may lead to no others
TURN = 2  # queries in a row that bring a slice nothing
FADING = 0.9  # of a cover's promise, with each of its queries that brings nothing
WHOLE_VALUE = 0.001  # of a guess's gain: less than any word or part of one promises
GIVE_UP_AFTER = 100  # requests in a row that bring nothing


class Keywords(Tactic):
    def __init__(self, model: SiteModel, branches: Branches, estimator: Estimator, values: LvsValues) -> None:
        self._model, self._branches, self._estimator, self._values = model, branches, estimator, values
        self._sampler = Sampler(model, estimator)
        self._covers: dict[tuple[Values, str], Cover] = {}
        self._odds: defaultdict[str, defaultdict[Kind, Odds]] = defaultdict(lambda: defaultdict(Odds))  # by box
        self._forecasts: dict[Values, tuple[str, Forecast]] = {}
        self._barren: Counter[tuple[Values, str]] = Counter()

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        self._values.observe(outcome, new)
        self._sampler.observe(listing)
        filters = listing.query.filters
        if outcome.step.attempt:
            return
        for name in (name for name, _ in filters if name in self._model.boxes):
            cover = self._model.ledger.without(filters, name), name
            # Blind guesses under one setting say nothing of the words that another's records will bring.
            is_blind = bool(self._model.modes) and not self._model.ledger.known
            is_guess = outcome.step.purpose not in BOX_PROBES  # a probe is not meant to find new records
            self._barren[cover] = 0 if new or is_blind else self._barren[cover] + is_guess
        if outcome.step.page == 1 and (kept := self._forecasts.pop(filters, None)):
            name, forecast = kept
            # The same small number on both sides: a tiny forecast that misses says little.
            share = min((new + 0.05) / (forecast.gain + 0.05), 1.5)
            self._odds[name][forecast.kind].update(share, times=1 if outcome.records else 3)

    def moves(self) -> Iterator[Move]:
        model = self._model
        for box in islice(filter(RoundTotal(model, model.ledger.root).wants_words, model.boxes.values()), 1):
            yield from self._sampler.moves(model.ledger.root, box, is_test=True)
        loose = self._branches.loose() if model.boxes else []
        pairs = sorted(product(loose, model.boxes.values()), key=lambda pair: self._turns_wasted(*pair))
        for part, box in islice((pair for pair in pairs if self._may_fill(*pair)), SLICES_AT_ONCE * len(model.boxes)):
            yield from self._probe(box)
            yield from self._seeds_and_lvs_values(part, box)
            if self._barren[part.filters, box.name] < GIVE_UP_AFTER and self._passes(part, box):
                yield from self._guessed(part, box)
                yield from self._sampler.moves(part, box)

    def _turns_wasted(self, part: Slice, box: Box) -> int:
        """Slices that have run dry make room, or patience would end before the later ones were ever asked."""
        return self._barren[part.filters, box.name] // TURN

    def _may_fill(self, part: Slice, box: Box) -> bool:
        templates, template = self._model.templates, self._model.ledger.template(part.filters)
        is_free = box.name not in template and box.name not in templates.rearranging
        is_free = is_free and box.obedience is not Obedience.IGNORED
        is_root = self._model.ledger.is_root(part)
        if not is_root:
            is_likely_whole = self._model.state(part) is State.SUSPECT and len(part.ids) < (self._model.caps.cap or 0)
            limit = 6 if is_likely_whole else GIVE_UP_AFTER // 4 if self._model.ledger.known else GIVE_UP_AFTER
            is_spent = self._barren[part.filters, box.name] >= limit
        else:
            is_spent = self._is_outdone(box) and templates.judgement((box.name,)) is Judgement.BARREN
            is_extra = bool(template) and part not in self._estimator.strata.all()
            is_spent |= is_extra and self._barren[part.filters, box.name] >= GIVE_UP_AFTER // 5
        has_records = bool(part.ids) or self._model.state(part) is State.OVERFLOW
        return is_free and len(template) < templates.max_inputs and not is_spent and (has_records or is_root)

    def _passes(self, part: Slice, box: Box) -> bool:
        """The best box of a form is the way in, whatever its score."""
        templates, template = self._model.templates, self._model.ledger.template(part.filters)
        if not template or (part in self._estimator.strata.all() and not self._is_outdone(box)):
            return templates.passes(box.name) or not self._is_outdone(box)
        # Where a word is required, a setting of the form lists nothing by itself, and that says nothing against it.
        is_sound = self._model.ledger.is_root(part) or templates.passes(*template)
        return is_sound and templates.passes(*template, box.name)

    def _is_outdone(self, box: Box) -> bool:
        trials = self._model.templates.trials
        scores = {name: trials[name,].score for name in self._model.boxes if (name,) in trials}
        return scores.get(box.name, 0) < max(scores.values(), default=0)

    def _probe(self, box: Box) -> Iterator[Move]:
        if probe := box.probe():
            value, purpose = probe
            context = self._model.ledger.slices.get(box.context, self._model.ledger.root)
            if filters := self._model.narrowed(context, {box.name: value}):
                yield self._model.propose(filters, purpose, URGENT / 20, needed=True)

    def _seeds_and_lvs_values(self, part: Slice, box: Box) -> Iterator[Move]:
        """What the user supplied is always asked of the whole site, and so is each value of a closed set."""
        is_whole_site = self._model.ledger.is_root(part)
        is_main = box is self._model.main_box
        if (is_whole_site or not self._model.ledger.known) and (is_main or box.misses < 3):
            yield from self._first_unasked(part, box, self._model.priors.seeds, SEED, needed=is_main)
        for fresh in (False, True):
            entries = self._values.entries(box, fresh=fresh)
            entry = next((one for one in entries if self._model.narrowed(part, {box.name: one.value})), None)
            if entry:
                works = self._stands_alone(box) or (box.misses < 10 and entry.origin is Origin.USER)
                is_needed = entry.origin is Origin.USER or (box.match is Match.EXACT and box.gathers)
                moves = self._first_unasked(part, box, [entry.value], VALUE, is_whole_site and works and is_needed)
                # In a box that matches words, a known record's whole value mostly finds that record again.
                is_apt = entry.origin is Origin.USER or box.match is Match.EXACT or not box.hits
                if is_apt or self._passes(part, box):
                    yield from (move if is_apt else replace(move, gain=move.gain * WHOLE_VALUE) for move in moves)
                break

    def _stands_alone(self, box: Box) -> bool:
        trial = self._model.templates.trials.get((box.name,))
        return bool(trial and trial.distinct)

    def _guessed(self, part: Slice, box: Box) -> Iterator[Move]:
        controls = self._estimator.controls
        if box.match is Match.EXACT or (controls.is_idle(part) and controls.compared(part)):
            return
        if not self._model.ledger.known or (not box.hits and self._model.ledger.is_root(part)):
            yield from self._first_unasked(part, box, self._starters_for(box), STARTER, needed=False)
        if self._model.ledger.known:
            key = part.filters, box.name
            if key not in self._covers:
                self._covers[key] = Cover(self._model, part, box, self._estimator.strata, self._odds[box.name])
            if forecast := self._covers[key].best(self._estimator.unseen(part)):
                yield from self._move(part, box, forecast, needed=False)
            elif box.hits and len(self._model.ledger.known) < FEW_KNOWN and self._model.ledger.is_root(part):
                yield from self._first_unasked(part, box, self._starters_for(box), STARTER, needed=False)

    def _first_unasked(
        self, part: Slice, box: Box, values: Iterable[str], purpose: str, needed: bool
    ) -> Iterator[Move]:
        fitting = (value for value in values if len(value) >= box.min_length)
        for value in islice((value for value in fitting if self._model.narrowed(part, {box.name: value})), 1):
            unseen = self._estimator.unseen(part)
            gain = self._model.page_rows * unseen / (unseen + len(part.ids)) / 2
            yield from self._move(part, box, Forecast(value, gain, (purpose, len(part.filters))), needed)

    def _move(self, part: Slice, box: Box, forecast: Forecast, needed: bool) -> Iterator[Move]:
        if filters := self._model.narrowed(part, {box.name: forecast.value}):
            self._forecasts[filters] = box.name, forecast
            trust = self._odds[box.name][forecast.kind].value * FADING ** self._barren[part.filters, box.name]
            gain = min(forecast.gain * trust, 0.9 * self._model.page_rows)
            purpose, _ = forecast.kind
            yield self._model.propose(filters, purpose, gain, needed=needed)

    def _starters_for(self, box: Box) -> list[str]:
        surnames = common_surnames(self._model.priors.page_text) if says(box.label, "person") else []
        return surnames + self._starters

    @cached_property
    def _starters(self) -> list[str]:
        """Without seeds: the language's commonest words, the form page's own, and single characters."""
        text = self._model.priors.page_text
        common, own = common_terms(text), keywords(text, 12)
        return list(dict.fromkeys([*common[:3], *own, *"ae1", *common[3:12], *ascii_lowercase, *digits, *common]))

    def likeliest(self, box: Box, limit: int) -> list[Entry]:
        """Values to try in a box of which little is known."""
        model = self._model
        entries = self._values.entries(box)
        given = [entry for entry in entries if entry.origin is Origin.USER]
        words = list(model.priors.seeds)
        if len(given) + len(words) < limit and box.match is not Match.EXACT:
            counts = model.indexes[box.name].frequencies(model.ledger.root) if model.ledger.known else {}
            commonest = sorted(counts, key=lambda term: (-counts[term], term))[:limit]
            words += [*map(box.value_for, commonest)] or (() if given else self._starters_for(box))
        learned = [entry for entry in entries if entry.origin is not Origin.USER]
        guesses = [Entry(box.label, word, 0.5, Origin.RESULTS) for word in words if len(word) >= box.min_length]
        return given + (learned if box.match is Match.EXACT else (guesses[:1] + learned[:1] + guesses[1:])[:limit])
