"""The tree of slices: which have to be read, which split, and what that proves.

Only a slice that overflows is refined. It is split on one input, and on another only if records were left over.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import prod

from ...model import Step, Values
from ...model.purposes import REORDER, SPLIT
from ..behaviour.boxes import Match
from ..behaviour.caps import State
from ..behaviour.ranges import RangeInput
from ..facts import Listing, Move, Slice
from ..site_model import SiteModel
from .arrangements import Arrangements
from .facets import FacetSplit, is_worth_splitting
from .menus import MenuSplit, showing_column
from .points import PointSplit, points
from .prefixes import PrefixSplit
from .sweep import Sweep, Windows

Split = MenuSplit | FacetSplit | Sweep | PointSplit | PrefixSplit

LEAST_GAIN = 0.05  # of a request that a proof needs
STABLE_ORDERS_TRIED = 3
POINTS_PER_RECORD = 1.5  # days that are worth asking one by one, where a box takes words


@dataclass
class SliceStatus:
    move: Move | None = None  # the best of those that the slice and its parts still need
    is_busy: bool = False  # there is such a move, or an answer is awaited
    is_proved: bool = False
    splits: list[Split] = field(default_factory=list)  # the last may be under way
    is_loose: bool = False  # its splits are spent, and it may still hide records
    loose: list[Slice] = field(default_factory=list)  # every such slice from here down
    leaky: frozenset[str] = frozenset()  # inputs whose parts left some of its records over

    def take(self, move: Move | None) -> None:
        self.is_busy = True
        if move and (not self.move or move.gain > self.move.gain):
            self.move = move


class Tree:
    def __init__(self, model: SiteModel, arrangements: Arrangements) -> None:
        self._model, self._arrangements = model, arrangements
        self._statuses: dict[Values, tuple[object, SliceStatus]] = {}
        self._rankings: dict[Values, tuple[object, list[str]]] = {}
        self._windows: defaultdict[tuple[Slice, str], Windows] = defaultdict(Windows)
        self._spent: dict[Values, set[str]] = {}  # by slice: inputs whose every value has been read whole
        self._whole: dict[Slice, int] = {}  # the version in which each was found whole
        self._epoch = 0  # of those two

    def status(self, part: Slice) -> SliceStatus:
        stamp = part.version, self._model.epoch, self._leaky_by_default(part)
        if self._epoch != stamp[1]:
            self._spent, self._whole, self._epoch = {}, {}, stamp[1]
        kept = self._statuses.get(part.filters)
        if not kept or kept[0] != stamp:
            kept = self._statuses[part.filters] = stamp, self._assess(part)
        return kept[1]

    def _leaky_by_default(self, part: Slice) -> frozenset[str]:
        """A setting that lists nothing by itself has no rows to show that some records lack a value."""
        ledger = self._model.ledger
        is_blind = ledger.modes and part.filters and ledger.is_root(part) and self._model.state(part) is State.UNLISTED
        return self.status(ledger.root).leaky if is_blind else frozenset()

    def _assess(self, part: Slice) -> SliceStatus:
        state, status = self._model.state(part), SliceStatus()
        if state is State.WHOLE:
            status.is_proved, self._whole[part] = True, part.version
        elif state is State.UNASKED:
            status.take(self._model.propose(part.filters, part.purpose or SPLIT, self._model.page_rows, needed=True))
        elif listing := self._listing_to_read(part, state):
            gain = max(listing.novelty * self._model.page_rows, LEAST_GAIN)
            status.take(None if listing.busy else Move(listing.next_step(), gain, needed=True))
        elif state is State.UNSTABLE and (move := self._stable_order(part)):
            status.take(move)
        elif state is State.UNLISTED and self._model.ledger.template(part.filters) and not self._leads_on(part):
            status.is_loose, status.loose = True, [part]
        else:
            self._divide(part, status)
        return status

    def _leads_on(self, part: Slice) -> bool:
        """A query that listed nothing may be waiting for another input: a dependent menu, or any at a root."""
        return bool(part.menus) or self._model.ledger.is_root(part)

    def _listing_to_read(self, part: Slice, state: State) -> Listing | None:
        """An overflowing slice with no total is read too: only its own rows can show what its parts leave out."""
        listings = [listing for listing in self._model.views.current(part) if not listing.is_unstable]
        if state is State.OVERFLOW and not self._model.caps.total(part):
            listings = listings[:1]
        elif state is not State.READING:
            return None
        return next((listing for listing in listings if listing.is_open), None)

    def _stable_order(self, part: Slice) -> Move | None:
        if sum(listing.purpose == REORDER for listing in part.listings.values()) >= STABLE_ORDERS_TRIED:
            return None
        query = next(self._arrangements.untried(part, stable_first=True), None)
        return Move(Step(query, purpose=REORDER), self._model.page_rows, needed=True) if query else None

    def _divide(self, part: Slice, status: SliceStatus) -> None:
        left_over: list[Slice] = []
        for split in self.splits(part):
            status.splits.append(split)
            # A whole part has nothing to add, and a long menu has thousands.
            below = [self.status(child) for child in split.parts if self._whole.get(child) != child.version]
            for child in below:
                if child.is_busy:
                    status.take(child.move)
            self._take_pending(split, status)
            status.move = self._under_same_parent(split.parts) or status.move
            if not (
                status.is_busy or split.has_holes or any(child.loose for child in below) or self._is_outgrown(part)
            ):
                self._spent.setdefault(part.filters, set()).add(split.dimension)
            left_over += [loose for child in below for loose in child.loose]
            if status.is_busy or self._is_clean(part, split):
                status.loose = left_over
                # Without a total, a record with no value for the input could hide from all the parts.
                unmet = self._model.caps.unmet(part)
                is_tiled = unmet is None and self._is_held(split.dimension) and all(one.is_proved for one in below)
                status.is_proved = not status.is_busy and (unmet == 0 or is_tiled)
                return
            if not (part.filters or left_over or split.has_holes) and split.parts and strays(part, split):
                status.leaky |= {split.dimension}
        status.is_proved = self._model.caps.unmet(part) == 0
        status.is_loose = not status.is_proved
        status.loose = [] if status.is_proved else [*left_over, part]

    def _under_same_parent(self, parts: list[Slice]) -> Move | None:
        """Going back to the options of a dependent menu costs a request, so those of one parent are asked in a row."""
        ledger = self._model.ledger
        latest = ledger.latest.filters if ledger.latest else ()
        begun = {part for part in ledger.enclosing(latest) if part.menus and part.filters != latest}
        return next((self.status(part).move for part in parts if part in begun), None) if begun else None

    def _is_outgrown(self, part: Slice) -> bool:
        """Narrower queries have found more than its true total, so it hides some states, and its parts did too."""
        totals = [own.total for own in part.listings.values() if own.total]
        return self._model.caps.admits_cuts and bool(totals) and len(part.ids) > max(totals)

    def _is_held(self, dimension: str) -> bool:
        """Whether it is a range that the user holds, so that every record has a value for it."""
        return dimension in self._model.priors.held_ranges

    def _take_pending(self, split: Split, status: SliceStatus) -> None:
        if isinstance(split, FacetSplit) and ((step := split.more_values()) or split.is_awaited):
            status.take(Move(step, self._model.page_rows, needed=True) if step else None)
        if split.is_sequential and status.move:
            return
        for filters in islice(split.pending(), 1):
            recent = [listing for child in split.parts[-8:] for listing in child.listings.values()]
            new, pages = sum(listing.new for listing in recent), sum(max(listing.pages, 1) for listing in recent)
            gain = (new + 0.8 * self._model.page_rows) / (pages + 1)
            status.take(self._model.propose(filters, SPLIT, max(gain, LEAST_GAIN), needed=True))

    def _is_clean(self, part: Slice, split: Split) -> bool:
        """Whether nothing suggests records that belong to none of the parts."""
        caps = self._model.caps
        if not part.ids and not any(self._model.state(child) is State.OVERFLOW for child in split.parts):
            return False
        if split.dimension in self._leaky_by_default(part):
            return False
        stated = sum(caps.total(child) or len(child.ids) for child in split.parts)
        adds_up = not caps.unmet(part) or stated >= (caps.total(part) or 0)
        return caps.unmet(part) == 0 or (adds_up and not split.has_holes and not strays(part, split))

    def splits(self, part: Slice) -> Iterator[Split]:
        model = self._model
        for dimension in self._ranked(part):
            if dimension in model.menus:
                yield MenuSplit(model, part, model.menus[dimension])
            elif dimension in model.facets.names:
                yield FacetSplit(model, part, dimension)
            elif dimension in model.boxes:
                yield PrefixSplit(model, part, model.boxes[dimension])
            elif axis := model.ranges[dimension].axis:
                item = model.ranges[dimension]
                if item.takes_points:
                    yield PointSplit(model, part, item, axis)
                else:
                    yield Sweep(model, part, item, axis, self._windows[part, dimension])

    def _ranked(self, part: Slice) -> list[str]:
        model = self._model
        # What a wider slice's split has left over has no value for that input, so it is no use here.
        wider = islice(model.ledger.enclosing(part.filters), 1, None)
        spent = {name for whole in wider for name in self._spent.get(whole.filters, ())}
        stamp = model.epoch, len(part.menus), bool(part.ids), spent
        kept = self._rankings.get(part.filters)
        if not kept or kept[0] != stamp:
            usable = [name for name in model.dimensions if name not in spent and model.templates.may_extend(part, name)]
            costs = {name: cost for name in usable if (cost := self._cost(part, name)) is not None}
            begun = {name for name in costs if any(child.purpose == SPLIT for child in model.ledger.parts(part, name))}
            ranked = sorted(costs, key=lambda name: (name not in begun, costs[name]))
            kept = self._rankings[part.filters] = stamp, ranked
        return kept[1]

    def _cost(self, part: Slice, dimension: str) -> float | None:
        """Roughly, requests beyond those that reading the records takes. None where the input cannot split."""
        model = self._model
        rows = model.ledger.sample(part.ids or model.ledger.rows, 200)
        cap = model.caps.cap or 5 * model.page_rows
        size = model.caps.total(part) or max(model.facets.least(part), cap * (1.7 if part.filters else 8))
        pages = size / model.page_rows
        if dimension in model.facets.names:
            is_usable = is_worth_splitting(model, part, dimension)
            return FacetSplit(model, part, dimension).cost(size, cap) if is_usable else None
        if dimension in model.boxes:
            box = model.boxes[dimension]
            can_split = box.match is Match.PREFIX and box.min_length < 3 and not box.prefixes_overlap
            return 36**box.min_length + 4 * pages if can_split else None
        if dimension in model.ranges:
            return self._range_cost(part, model.ranges[dimension], size, cap)
        options = model.options(part, model.menus[dimension])
        if not options or dimension in model.ledger.modes:
            return None
        shown = showing_column(options, rows) if rows else None
        doubt = 2 * bool(shown[1]) if shown else 0.5 + 2 * (dimension not in model.templates.filtering)
        return len(options) + pages * (doubt + min(2 * size / cap / len(options), 3))

    def _range_cost(self, part: Slice, item: RangeInput, size: float, cap: float) -> float | None:
        model, positions = self._model, item.positions(part.ids)
        if not item.axis:
            return None
        if self._is_held(item.name) and not model.caps.total(part):
            return 0  # no other split can be proved whole
        pages = size / model.page_rows
        has_blanks = len(positions) < min(len(part.ids), 500) or not item.gauge
        if not item.takes_points:
            is_coarse = len(set(positions)) < len(positions) / 2
            return 4 + size / cap + pages * (0.2 + 2 * has_blanks + 0.5 * is_coarse)
        count = sum(1 for _ in points(item, item.axis))
        if any(box.hits for box in model.boxes.values()) and count > POINTS_PER_RECORD * size:
            return None  # words reach such sparse records sooner
        # Asking every day once costs less than asking it again within each part that the menus leave too full.
        free = (
            menu for name, menu in model.menus.items() if name not in model.modes and name not in dict(part.filters)
        )
        is_unavoidable = size > cap * prod(max(len(menu.options), 1) for menu in free) / 2
        return 0 if is_unavoidable and not self._has_sweep() else count + pages * 2 * has_blanks

    def _has_sweep(self) -> bool:
        return any(item.axis and not item.takes_points for item in self._model.ranges.values())


def strays(part: Slice, split: Split) -> set[str]:
    """Known records of the slice that none of the parts has shown."""
    return set(part.ids).difference(split.presumed, *(child.ids for child in split.parts))
