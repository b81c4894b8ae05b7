"""How far narrower queries and other orders bear out a list that looks whole, and might end at a cap.

A record that a cap hides is like the known ones. So a query that meets no new record vouches for as much of the list
as it *reaches*: the known records that it listed, or that its total counted. A cap cuts off the far end, so that must
be reached.
"""

from functools import cached_property
from itertools import islice

from ..behaviour.caps import State
from ..facts import Listing, Slice
from ..site_model import SiteModel
from ..splitting.menus import MenuSplit
from ..splitting.tree import Split, Tree
from .tallies import Count, Tallies

SHORT_LIST = 4  # pages: it is read, unless its total is sure to count the known records
SPLITS_TRIED = 3
REVERSED = 0.8  # of a first page that holds the last rows of the usual order


class Clearance:
    """Of one slice, as the answers stand."""

    def __init__(self, model: SiteModel, tree: Tree, tallies: Tallies, whole: Slice) -> None:
        self._model, self._tree, self.tallies, self.whole = model, tree, tallies, whole
        ended = (own for own in model.views.current(whole) if own.far_ends and len(own.ids) == len(whole.ids))
        self.listing = next(ended, None)  # none where the records were gathered from narrower lists
        self.in_tree = {split.dimension for split in tree.status(whole).splits}
        self.far_ends = self.listing.far_ends if self.listing else []

    @cached_property
    def splits(self) -> list[Split]:
        return list(islice(self._tree.splits(self.whole), SPLITS_TRIED))

    @cached_property
    def counts(self) -> dict[Listing, Count]:
        by_input = (self.tallies.counts(self.whole, name) for name in self._model.dimensions)
        return {listing: count for counts in by_input for listing, count in counts.items()}

    def counted(self, listing: Listing) -> frozenset[str] | None:
        count = self.counts.get(listing, Count())
        is_long = (listing.total or 0) > SHORT_LIST * self._model.page_rows
        return count.matched if count.is_sure or is_long else None

    def reach_of(self, part: Slice) -> frozenset[str] | None:
        """None while a narrower query's answer could still hold a new record."""
        model = self._model
        if model.state(part) in (State.WHOLE, State.SUSPECT):
            reach: frozenset[str] | None = frozenset(part.ids)
        else:
            reach = next(filter(None, map(self.counted, model.views.current(part))), None)
        return reach if reach is not None and len(reach) < len(self.whole.ids) else None

    @cached_property
    def reached(self) -> set[str]:
        model = self._model
        if any(map(self._adds_up, self.splits)):
            return set(self.whole.ids)
        # A day that holds nothing new says little of the next one.
        wide = (name for name in model.dimensions if not (name in model.ranges and model.ranges[name].takes_points))
        parts = (part for name in wide for part in model.ledger.parts(self.whole, name))
        return set().union(*(self.reach_of(part) or () for part in parts))

    @property
    def is_split_whole(self) -> bool:
        """Whether some input has been asked for every value, and those hold exactly the known records."""
        return any(self._covers(split) or self._adds_up(split) for split in self.splits)

    def _covers(self, split: Split) -> bool:
        if split.has_holes or next(split.pending(), None) is not None:
            return False
        reaches = [self.reach_of(part) for part in split.parts]
        return None not in reaches and split.presumed.union(*filter(None, reaches)) >= self.whole.ids.keys()

    def _adds_up(self, split: Split) -> bool:
        """Totals alone have to serve where the records cannot be counted, and are too many to be listed again."""
        model = self._model
        if not isinstance(split, MenuSplit) or next(split.pending(), None) is not None:
            return False
        sizes = [
            model.caps.total(part) or (len(part.ids) if model.state(part) is State.WHOLE else None)
            for part in split.parts
        ]
        is_long = len(self.whole.ids) > 5 * SHORT_LIST * model.page_rows
        stated = [size for size in sizes if size is not None and size < len(self.whole.ids)]
        return is_long and len(stated) == len(sizes) and sum(stated) == len(self.whole.ids)

    @property
    def reaches_far_end(self) -> bool:
        is_reached = all(not self.reached.isdisjoint(rows) for rows in self.far_ends) and bool(self.reached)
        return is_reached or any(map(self._is_other_end, self._model.views.current(self.whole)))

    @property
    def reaches_most(self) -> bool:
        """Enough to bound what a list that ends near the cap may hide, though not to prove it whole."""
        return self.reaches_far_end and len(self.reached) > len(self.whole.ids) / 3

    def _is_other_end(self, other: Listing) -> bool:
        """Whether another order began at the far end, or was read to its own."""
        if not self.listing or other is self.listing or not other.pages:
            return False
        if list(islice(self.listing.ids, len(other.ids))) == list(other.ids):
            return False
        last = set(islice(reversed(self.listing.ids), len(other.first_page)))
        is_reversed = (
            len(last & other.first_page) >= REVERSED * len(last) and other.first_page != self.listing.first_page
        )
        return is_reversed or other.ids.keys() == self.listing.ids.keys()
