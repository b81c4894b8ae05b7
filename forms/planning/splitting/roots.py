"""The slices that together make up the whole site, and the moves that their trees need.

There is one, the empty query, unless an input has no "any" setting: then each of its other settings may show records
that the default hides, and is a root of its own.
"""

from collections.abc import Iterator
from itertools import islice, product, takewhile
from math import inf, prod

from ...model import Outcome, Values, with_values
from ...model.purposes import GROUP_PROBE, MODE, SEED
from ..behaviour.caps import State
from ..facts import URGENT, Listing, Move, Slice, Tactic
from ..site_model import SiteModel
from .tree import LEAST_GAIN, Tree

SHARED_ROWS, PASSED_OVER = 8, 2  # before two lists in one order show that one lies within the other
WORDS_COMPARED = 40
FEW_OPTIONS = 12  # up to this many, each is tried even if the first few changed nothing
FEW_COMBINATIONS = 40


class Roots(Tactic):
    def __init__(self, model: SiteModel, tree: Tree) -> None:
        self._model, self._tree = model, tree
        self._others: list[Slice] = []
        self._modes: set[str] = set()
        self._scanned = 1  # slices that have been looked through for those of these modes
        self._widening: set[str] = set()  # modes under which new records have turned up

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        ledger = self._model.ledger
        modes = [name for name, _ in listing.query.filters if name in self._model.modes]
        if not modes:
            return
        if len(modes) == 1 and self._narrows(modes[0], listing):
            ledger.release(modes[0])
        elif new:
            self._widening.update(modes)

    def _narrows(self, mode: str, listing: Listing) -> bool:
        """Some of the default's records and not all: so neither more than the default, nor others instead."""
        model = self._model
        twin = model.ledger.slices.get(model.ledger.without(listing.query.filters, mode))
        if not twin or model.menus[mode].type != "checkbox" or listing.first_page.isdisjoint(twin.ids):
            return False
        if not (usual := next((own for own in model.views.current(twin) if own.pages), None)):
            return False
        if listing.total and model.caps.total(twin) and model.caps.admits_cuts:
            return listing.total < (model.caps.total(twin) or 0)
        if listing.first_page <= usual.ids.keys():
            return not usual.first_page <= listing.first_page
        return _thins_out(list(listing.ids), list(usual.ids))

    def all(self) -> list[Slice]:
        model, ledger = self._model, self._model.ledger
        if self._modes != model.modes:
            self._modes, self._others, self._scanned = model.modes, [], 1
        unscanned = islice(ledger.slices.values(), self._scanned, None) if self._modes else ()
        self._others += [part for part in unscanned if self._modes.issuperset(dict(part.filters))]
        self._scanned = len(ledger.slices)
        others = [part for part in self._others if model.required <= dict(part.filters).keys()]
        if model.required and others:
            return others
        others = [part for part in others if not self._is_redundant(part)]
        is_merely_empty = not ledger.root.ids and any(part.own_ids for part in others)
        roots = others if is_merely_empty and not self._tree.status(ledger.root).is_busy else [ledger.root, *others]
        return [root for root in roots if not self._is_widened(root, others)] if others else roots

    def _is_widened(self, root: Slice, others: list[Slice]) -> bool:
        """Whether flipping checkboxes shows the same records and more."""
        model, own = self._model, set(root.filters)
        flipped = (part for part in others if own < set(part.filters)) if any(map(self._is_box, model.modes)) else ()
        for wider in (part for part in flipped if all(self._is_box(name) for name, _ in set(part.filters) - own)):
            has_more = model.caps.admits_cuts and (model.caps.total(wider) or 0) > (model.caps.total(root) or inf)
            overlaps = not root.ids.keys().isdisjoint(wider.ids)
            is_within = root.ids.keys() < wider.ids.keys() if wider.own_ids else self._words_find_more(root, wider)
            if overlaps and (has_more or is_within):
                return True
        return False

    def _words_find_more(self, root: Slice, wider: Slice) -> bool:
        """Where neither lists anything by itself, the words that were read under both have to tell."""
        model, ledger = self._model, self._model.ledger
        asked = (child for name in model.boxes for child in ledger.parts(wider, name)[:WORDS_COMPARED])
        added = set(wider.filters) - set(root.filters)
        pairs = ((ledger.slices.get(tuple(one for one in child.filters if one not in added)), child) for child in asked)
        read = [
            (twin.ids.keys(), child.ids.keys())
            for twin, child in pairs
            if twin and model.state(twin) is model.state(child) is State.WHOLE
        ]
        is_within = all(some <= more for some, more in read) and any(some < more for some, more in read)
        return is_within and sum(len(some) for some, _ in read) >= SHARED_ROWS

    def _is_box(self, mode: str) -> bool:
        return self._model.menus[mode].type == "checkbox" and mode not in self._model.required

    def _is_redundant(self, part: Slice) -> bool:
        model, listings = self._model, part.listings.values()
        widens = any(listing.new for listing in listings) or not self._widening.isdisjoint(dict(part.filters))
        if widens or not part.ids:
            return False
        total, usual = model.caps.total(part), model.caps.total(model.ledger.root)
        if total and usual:
            return total <= usual
        has_ended = bool(part.own_ids) and not any(listing.is_open for listing in listings)
        is_spent = has_ended and model.state(part) is not State.WHOLE
        return is_spent or not model.templates.rearranging.isdisjoint(dict(part.filters))

    @property
    def is_busy(self) -> bool:
        return any(self._tree.status(root).is_busy for root in self.all())

    @property
    def has_untried(self) -> bool:
        return next(self.untried(), None) is not None

    def loose(self) -> list[Slice]:
        """Slices that only guesses can reach further into."""
        roots = self.all()
        lists_nothing = not any(root.own_ids for root in roots)
        needs_input = all(self._tree.status(root).is_loose for root in roots[:1]) and lists_nothing
        return roots if needs_input else [part for root in roots for part in self._tree.status(root).loose]

    def moves(self) -> Iterator[Move]:
        for filters in islice(self._model.groups.trials(), 1):
            yield self._model.propose(filters, GROUP_PROBE, URGENT / 4, needed=True)
        statuses = [self._tree.status(root) for root in self.all()]
        yield from (status.move for status in statuses if status.move)
        yield from self._seed_elsewhere()
        # Until the default is read, every record is new, and that tells nothing of a mode.
        if self._widening or self._model.required or not any(status.is_busy for status in statuses):
            untried = list(islice(self.untried(), FEW_OPTIONS + 1))
            # Guessing has no end to wait for, and no figure can be given while a setting is untried.
            is_due = len(untried) <= FEW_OPTIONS and self._model.is_guessed_at
            is_due = is_due and not self._model.groups.awaits_witness
            gain = self._model.page_rows * (1 if is_due else 0.5) if is_due or self._widening else LEAST_GAIN
            yield from (self._model.propose(filters, MODE, gain, needed=True) for filters in untried[:1])

    def _seed_elsewhere(self) -> Iterator[Move]:
        """A seed that the default lacks is likelier under another setting than a blind guess is under this one."""
        model, box = self._model, self._model.main_box
        if model.ledger.known or not (box and model.priors.seeds):
            return
        seed = {box.name: model.priors.seeds[0]}
        asked = model.ledger.slices.get(with_values((), seed))
        if asked and model.state(asked) is State.WHOLE:
            settings = islice(self.untried(), FEW_OPTIONS)
            for filters in islice(filter(None, (model.narrowed(asked, dict(one)) for one in settings)), 1):
                yield model.propose(filters, SEED, URGENT / 5, needed=True)

    def untried(self) -> Iterator[Values]:
        model = self._model
        choices = {name: self._choices(name) for name in sorted(model.modes)}
        singles = ({name: value} for name, values in choices.items() if model.required <= {name} for value in values)
        has_nothing = not model.ledger.known and not model.boxes
        # A part may be too small for a setting that widens the site to add a record by itself.
        is_small = bool(model.priors.held) and prod(len(values) + 1 for values in choices.values()) <= FEW_COMBINATIONS
        joint = [name for name in choices if name in self._widening | model.required or has_nothing or is_small]
        flips = {name: choices[name][0] for name in joint if self._is_box(name) and len(choices[name]) == 1}
        together = [] if self._clash(flips) else [[{}, flips]]
        apart = (name for name in joint if not together or name not in flips)
        rows = product(*together, *([{}, *({name: value} for value in choices[name])] for name in apart))
        combined = ({name: value for values in row for name, value in values.items()} for row in rows)
        for source in (singles, (values for values in combined if model.required <= values.keys())):
            yield from (filters for values in source if (filters := with_values((), values)) not in model.ledger.slices)

    def _clash(self, flips: dict[str, str]) -> bool:
        """Boxes that each widen are flipped together, and in every combination only if that shows less than one."""
        model = self._model
        joint = model.ledger.slices.get(with_values((), flips))
        singles = [part for pair in flips.items() if (part := model.ledger.slices.get((pair,)))]
        if not joint or model.state(joint) in (State.UNASKED, State.READING):
            return False
        if model.state(joint) is State.WHOLE or not joint.ids:
            return any(not part.ids.keys() <= joint.ids.keys() for part in singles)
        return any((model.caps.total(part) or 0) > (model.caps.total(joint) or inf) for part in singles)

    def _choices(self, mode: str) -> list[str]:
        values = [option.value for option in self._model.alternatives(self._model.menus[mode])]
        is_idle = mode in self._model.templates.rearranging and mode not in self._widening
        return [] if is_idle and len(values) > FEW_OPTIONS else values


def _thins_out(ids: list[str], usual: list[str]) -> bool:
    """Whether a list passes over some rows of the usual one, and has none of its own until that one has been cut."""
    places = {key: place for place, key in enumerate(usual)}
    shared = [places[key] for key in takewhile(places.__contains__, ids)]
    is_in_step = (
        len(shared) >= SHARED_ROWS and shared == sorted(shared) and places.keys().isdisjoint(ids[len(shared) :])
    )
    return is_in_step and shared[-1] >= len(shared) + PASSED_OVER
