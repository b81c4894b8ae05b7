"""Whether another setting of an input with no "any" adds records, on a site that lists nothing without a word.

Any guess under it may find an unseen record, which says nothing. A control does: a word asked under both settings.
"""

from collections.abc import Iterator
from itertools import islice

from ...model import Values
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel

FEWEST_COMPARED, ENOUGH_COMPARED = 4, 120  # records of the default's lists
MOST_CONTROLS = 12
OPTIONS_COMPARED = 5
LONGEST_CONTROL = 5  # pages


class ControlQueries:
    def __init__(self, model: SiteModel) -> None:
        self._model = model

    def is_idle(self, part: Slice) -> bool:
        """Whether it is such a setting, and no word has found more under it than under the default."""
        model = self._model
        if not part.filters or not model.ledger.is_root(part) or part.own_ids or not model.is_guessed_at:
            return False
        if any(self._divides(name) for name, _ in part.filters):
            return False
        return not any(self._has_more(child, twin) for child, twin in self._pairs(part))

    def _divides(self, mode: str) -> bool:
        """Whether some option has listed none of the default's records. An empty list then says little of another."""
        model = self._model
        pairs = (
            pair
            for part in model.ledger.parts(model.ledger.root, mode)[:OPTIONS_COMPARED]
            for pair in self._pairs(part)
        )
        read = ((child, twin) for child, twin in pairs if child.ids and twin.ids and model.state(twin) is State.WHOLE)
        return any(child.ids.keys().isdisjoint(twin.ids) for child, twin in islice(read, MOST_CONTROLS))

    def compared(self, part: Slice) -> int:
        """How many of the default's records the controls have listed, or 0 while they are too few to tell."""
        whole = (pair for pair in self._pairs(part) if all(self._model.state(one) is State.WHOLE for one in pair))
        count = sum(len(twin.ids) for _, twin in whole)
        return count if count >= FEWEST_COMPARED else 0

    def next_control(self, part: Slice, box: str) -> Values | None:
        """The first is the shortest that will do, and later ones are the longest."""
        model, compared = self._model, self.compared(part)
        if compared >= ENOUGH_COMPARED or len(model.ledger.parts(part, box)) >= MOST_CONTROLS:
            return None
        sizes = range(FEWEST_COMPARED, LONGEST_CONTROL * model.page_rows + 1)
        asked = (one for one in model.ledger.parts(model.ledger.root, box) if len(one.ids) in sizes)
        whole = sorted((one for one in asked if model.state(one) is State.WHOLE), key=lambda one: len(one.ids))
        again = (model.narrowed(part, dict(one.filters)) for one in (reversed(whole) if compared else whole))
        return next(filter(None, again), None)

    def _pairs(self, part: Slice) -> Iterator[tuple[Slice, Slice]]:
        ledger = self._model.ledger
        for child in (
            child for name in self._model.dimensions if name not in ledger.modes for child in ledger.parts(part, name)
        ):
            if twin := ledger.slices.get(tuple(pair for pair in child.filters if pair not in part.filters)):
                yield child, twin

    def _has_more(self, child: Slice, twin: Slice) -> bool:
        model = self._model
        if model.state(twin) is State.WHOLE:
            return not child.ids.keys() <= twin.ids.keys()
        total, usual = model.caps.total(child), model.caps.total(twin)
        return bool(total and usual and total > usual)
