"""Follows up the queries that lie outside the roots' trees: their splits, and their other orders."""

from collections.abc import Iterator
from dataclasses import replace

from ...model import Outcome, Step, Values
from ...model.purposes import CHECK, GROUP_PROBE, MODE, NONSENSE, RANGE_PROBE, REORDER, SPLIT
from ..behaviour.boxes import Match
from ..behaviour.caps import State
from ..facts import Listing, Move, Slice, Tactic
from ..site_model import SiteModel
from .arrangements import Arrangements
from .roots import Roots
from .tree import Tree

READINGS = 8  # of a list whose order changes each time
LEAST_ODDS = 0.15


class Branches(Tactic):
    def __init__(self, model: SiteModel, tree: Tree, roots: Roots, arrangements: Arrangements) -> None:
        self._model, self._tree, self._roots, self._arrangements = model, tree, roots, arrangements
        self._unsettled: dict[Values, Slice] = {}
        self._all: dict[Values, Slice] = {}
        self._epoch = -1

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        part = self._model.ledger.slices[listing.query.filters]
        if part.filters and part.purpose not in (SPLIT, MODE, CHECK, GROUP_PROBE, RANGE_PROBE, NONSENSE):
            self._all[part.filters] = self._unsettled[part.filters] = part

    def unsettled(self) -> list[Slice]:
        model = self._model
        if self._epoch != model.epoch:
            self._epoch, self._unsettled = model.epoch, dict(self._all)
        for part in [part for part in self._unsettled.values() if model.state(part) in (State.WHOLE, State.UNLISTED)]:
            del self._unsettled[part.filters]
        return list(self._unsettled.values())

    def is_partition(self, part: Slice) -> bool:
        """Whether no other query would bring the slice's records: an exact value's."""
        boxes = [self._model.boxes[name] for name, _ in part.filters if name in self._model.boxes]
        return bool(boxes) and all(box.match is Match.EXACT for box in boxes)

    def loose(self) -> list[Slice]:
        found = self._roots.loose()
        has_partitions = found and any(box.match is Match.EXACT for box in self._model.boxes.values())
        partitions = filter(self.is_partition, self.unsettled()) if has_partitions else ()
        return found + [part for partition in partitions for part in self._tree.status(partition).loose]

    def moves(self) -> Iterator[Move]:
        loose = self.loose()
        yield from self._other_orders(loose)
        within = {part.filters for part in loose}
        yield from self._other_end()
        for part in self.unsettled() if within else ():
            if self.loose_around(part.filters, within) and (move := self._branch_move(part)):
                yield move

    def loose_around(self, filters: Values, loose: set[Values]) -> Slice | None:
        """The widest. Where there is none, a split is going to read these records anyway, or has done."""
        around = [wider for wider in self._model.ledger.enclosing(filters) if wider.filters in loose]
        return around[-1] if around else None

    def _branch_move(self, part: Slice) -> Move | None:
        if self.is_partition(part):
            return self._tree.status(part).move
        state = self._model.state(part)
        if state not in (State.UNASKED, State.OVERFLOW, State.SUSPECT) or not (move := self._tree.status(part).move):
            return None
        templates = (self._model.ledger.template(filters) for filters in (part.filters, move.step.query.filters))
        if not all(self._model.templates.passes(*template) for template in templates):
            return None
        novelty = min(listing.novelty for listing in part.listings.values())
        return replace(move, gain=move.gain * (novelty if move.step.page == 1 else 1), needed=False)

    def _other_orders(self, loose: list[Slice]) -> Iterator[Move]:
        model = self._model
        for part in loose:
            if not part.own_ids or any(own.is_open and own.purpose == REORDER for own in part.listings.values()):
                continue
            query = next(self._arrangements.untried(part), None)
            if query and (odds := self._arrangements.odds(query)) >= LEAST_ODDS:
                yield Move(Step(query, purpose=REORDER), odds * model.page_rows)
            for listing in part.listings.values():
                if listing.is_unstable and not listing.is_open and not listing.busy and listing.readings < READINGS:
                    gain = model.page_rows * (listing.new + 1) / listing.rows / 2
                    yield Move(Step(listing.query, purpose=listing.purpose, attempt=listing.readings), gain)

    def _other_end(self) -> Iterator[Move]:
        """A root under twice the cap is read sooner from both ends than by splitting."""
        root, caps = self._model.ledger.root, self._model.caps
        if not (caps.cap and caps.unmet(root) and (caps.total(root) or 0) <= 2 * caps.cap):
            return
        for listing in root.listings.values():
            if listing.is_open and listing.purpose == REORDER and listing.novelty > 0.5 and not listing.busy:
                yield Move(listing.next_step(), listing.novelty * self._model.page_rows)
        if len(root.listings) < 4:
            yield from self._other_orders([root])
