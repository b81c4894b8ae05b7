"""Splits a slice into the values that a facet of its own page offers."""

from collections.abc import Iterator
from itertools import islice

from ...model import Step, Values, with_values
from ...model.purposes import MORE_VALUES
from ..behaviour.caps import State, is_round
from ..facts import Slice
from ..site_model import SiteModel


class FacetSplit:
    is_sequential = False

    def __init__(self, model: SiteModel, whole: Slice, name: str) -> None:
        self.dimension = name
        self._model, self._whole = model, whole
        self._facet, self._counts = model.facets.of(whole)[name], model.facets.counted(whole, name)
        self.parts = model.ledger.parts(whole, name)
        self._size = model.caps.total(whole) or model.facets.least(whole)
        self._found = self._found_already()
        self.presumed: set[str] = set().union(*self._found.values())

    def _found_already(self) -> dict[str, set[str]]:
        """Values that known records show as often as they are counted, where the counts reach past the cap."""
        model = self._model
        if not (model.caps.is_observed and sum(self._counts.values()) > len(self._whole.own_ids)):
            return {}
        showing = model.facets.showing(self._whole, self.dimension)
        shown = {value: showing.get(value.casefold(), set()) for value in self._counts}
        return {value: ids for value, ids in shown.items() if len(ids) == self._counts[value]}

    @property
    def has_holes(self) -> bool:
        """Whether the list leaves values out, or some records have none."""
        if self.dimension in self._model.facets.overlapping and self._model.caps.unmet(self._whole):
            return True  # the parts' totals cannot show what is left over
        is_counted = len(self._counts) == len(self._facet.values)
        return sum(self._counts.values()) < self._size if is_counted else self._facet.more is not None

    @property
    def is_awaited(self) -> bool:
        return self._model.facets.is_awaited(self._whole, self.dimension)

    def more_values(self) -> Step | None:
        """Asks for the rest of a list that is cut short."""
        if self._facet.more is None or self.is_awaited:
            return None
        query = self._model.views.query(self._whole.filters).listing_values(self.dimension, self._facet.more)
        return Step(query, purpose=MORE_VALUES)

    def pending(self) -> Iterator[Values]:
        """The smallest first: it is the cheapest test of the counts."""
        asked = {dict(part.filters)[self.dimension] for part in self.parts}
        for one in sorted(self._facet.values, key=lambda one: one.count or self._size):
            if one.value not in asked and one.value not in self._found and self._counts.get(one.value) != 0:
                yield with_values(self._whole.filters, {self.dimension: one.value})

    def unasked(self) -> int | None:
        """How many records the values that are yet to be asked hold, where the counts leave none out."""
        if self._facet.more is None and next(self.pending(), None) is None:
            return 0  # the slice's own rows show what share the holes take
        if self.has_holes or not self._counts or self.dimension in self._model.facets.overlapping:
            return None
        return sum(self._counts.get(dict(filters)[self.dimension], 0) for filters in self.pending())

    def cost(self, size: float, cap: float) -> float:
        """Roughly, requests beyond those that reading the records takes."""
        counts, pages = self._counts.values(), size / self._model.page_rows
        if not counts:
            return len(self._facet.values) + pages * (1 + min(2 * size / cap / len(self._facet.values), 3))
        covered, is_cut = sum(counts) / size, self._facet.more is not None
        left_out = (size - sum(counts)) / max(min(counts) / 2, 1) if is_cut and covered < 1 else 0  # values
        # Where a record may have several values, nothing shows how many have none.
        read_again = covered if covered > 1 else 0 if not self.has_holes else 0.5 if is_cut else 2 - covered
        return len(counts) + left_out + pages * (read_again + 0.5 * sum(one for one in counts if one > cap) / size)


def is_worth_splitting(model: SiteModel, part: Slice, name: str) -> bool:
    """A list that looks whole is left to the form's own inputs to test, unless its length looks chosen."""
    if name not in model.facets.of(part) or _is_read_elsewhere(model, part, name):
        return False
    is_tested_otherwise = model.menus or model.ranges or any(box.answers.may_narrow for box in model.boxes.values())
    return model.state(part) is not State.WHOLE or is_round(len(part.ids)) or not is_tested_otherwise


def _is_read_elsewhere(model: SiteModel, part: Slice, name: str) -> bool:
    """Whether a wider slice's split has brought all that its values could."""
    wider = islice(model.ledger.enclosing(part.filters), 1, None)
    children = (child for whole in wider for child in model.ledger.parts(whole, name))
    read = {dict(child.filters)[name] for child in children if model.state(child) is State.WHOLE}
    return all(one.value in read for one in model.facets.of(part)[name].values)
