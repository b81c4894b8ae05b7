"""Slices that the site refuses for their size. They have no rows of their own to show what a split leaves out.

So an input is tested by a second one, which lists the same records whether they have a value for the first or not.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ...model import Step
from ...model.purposes import CHECK
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel
from ..splitting.menus import showing_column
from ..splitting.prefixes import PrefixSplit
from ..splitting.tree import Split, Tree, strays

WITNESSES = 20  # records that all turn up in an input's parts, before it is taken to leave out none
SLICES_CHECKED, ROWS_SAMPLED = 100, 300


class RefusedSlices:
    """As the answers stand, once the roots have been read."""

    def __init__(self, model: SiteModel, tree: Tree, roots: Iterable[Slice]) -> None:
        self._model, self._tree = model, tree
        self._splits = {part: tree.status(part).splits for part in islice(self._within(roots), SLICES_CHECKED)}
        once = (part for part, splits in self._splits.items() if len(splits) == 1 and not tree.status(part).is_loose)
        self._split_once = {part: self._splits[part][0].dimension for part in once}
        by_input = {name: part for part, name in self._split_once.items()}
        self._blanks = {name: self._blank_share(part, name) for name, part in by_input.items()}

    def _within(self, parts: Iterable[Slice]) -> Iterator[Slice]:
        model = self._model
        for part in parts:
            is_refused = model.state(part) is State.OVERFLOW and not (part.own_ids or model.caps.total(part))
            if is_refused and (splits := self._tree.status(part).splits):
                yield part
                yield from self._within(child for split in splits for child in split.parts)

    def _blank_share(self, part: Slice, name: str) -> float:
        """Of the records that came without this menu, where all that came with it show their option."""
        model = self._model
        options = model.options(part, model.menus[name]) if name in model.menus else ()
        own = model.ledger.sample(part.ids, ROWS_SAMPLED) if options else []
        if not (own and (shown := showing_column(options, own))) or shown[1]:
            return 0
        known = islice(model.ledger.rows.values(), ROWS_SAMPLED)
        cells = [row.fields.get(shown[0], "") for row in known if name not in dict(row.origin.query.filters)]
        offered = {text.casefold() for option in options for text in (option.label, option.value)}
        blanks = [cell for cell in cells if cell.casefold() not in offered]
        # Several texts are values that this slice is not offered, and no blanks.
        return len(blanks) / (len(cells) + 1) if len(set(blanks)) == 1 else 0

    def checks(self) -> Iterator[tuple[Slice, Step]]:
        """An input that is known to leave records out is tested in every slice that it has split."""
        witnesses: Counter[str] = Counter()
        leaky = {name for name, share in self._blanks.items() if share}
        for part, (first, *_) in self._splits.items():
            witnesses[first.dimension] += len(self._listed_without(part, first.dimension))
            if strays(part, first) and not any(self._tree.status(child).loose for child in first.parts):
                leaky.add(first.dimension)
        for part, name in self._split_once.items():
            if (name in leaky or witnesses[name] < WITNESSES) and (other := self._another(part, name)):
                yield from ((part, step) for step in self._steps(other))

    def beyond_reach(self) -> Iterator[tuple[Slice, float]]:
        """How many records are likely to lack a value, where no other input is left to find them."""
        for part, name in self._split_once.items():
            # A wider slice that goes on to other inputs or to words may find them, and its estimate speaks for them.
            wider = (one for one in self._model.ledger.enclosing(part.filters) if one in self._splits)
            is_last_word = all(one in self._split_once for one in wider)
            if (share := self._blanks[name]) and is_last_word and not self._another(part, name):
                yield part, len(part.ids) * share / (1 - share)

    def _listed_without(self, part: Slice, dimension: str) -> set[str]:
        model = self._model
        others = (name for name in model.dimensions if name != dimension and name not in model.modes)
        return set().union(*(child.own_ids for name in others for child in model.ledger.parts(part, name)))

    def _another(self, part: Slice, dimension: str) -> Split | None:
        others = (one for one in self._tree.splits(part) if one.dimension != dimension)
        return next((one for one in others if not isinstance(one, PrefixSplit)), None)

    def _steps(self, split: Split) -> Iterator[Step]:
        """Each list is read to its end, since records that lack a value may sort last."""
        views = self._model.views
        begun = [own for child in split.parts for own in views.current(child) if own.is_open]
        if not any(own.busy for own in begun):
            yield from (own.next_step() for own in begun)
            yield from (Step(views.query(filters), purpose=CHECK) for filters in split.pending())
