"""Splits a slice into the days, months or years of an input that takes one at a time."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ...model import Values, with_values
from ..behaviour.axes import Axis, DateAxis
from ..behaviour.ranges import RangeInput
from ..facts import Slice
from ..site_model import SiteModel

MARGINS = {"days": 60, "months": 12, "years": 8}  # asked beyond the first and the last record
LONGEST_RUN = {"days": 1100, "months": 120, "years": 100}  # with no known record, that is still asked right through
SOUNDED = {"days": 11_000, "months": 600, "years": 150}  # how far back records are sought, while none is known
WHEN_SHORT, WHEN_MET = 4, 0.15  # times the margin, where a total is stated


class PointSplit:
    is_sequential = False
    has_holes = False

    def __init__(self, model: SiteModel, whole: Slice, item: RangeInput, axis: Axis) -> None:
        self.dimension = item.name
        self._model, self._whole, self._item, self._axis = model, whole, item, axis
        asked = ((item.bounds(part.filters), part) for part in model.ledger.parts(whole, item.name))
        self._asked = {bounds[0]: part for bounds, part in asked if bounds}
        self.parts = list(self._asked.values())
        self.presumed: set[str] = set()

    def pending(self) -> Iterator[Values]:
        unmet = self._model.caps.unmet(self._whole)
        for position in points(self._item, self._axis, 1 if unmet is None else WHEN_SHORT if unmet else WHEN_MET):
            if position not in self._asked:
                yield with_values(self._whole.filters, self._item.filters(position, position))


def points(item: RangeInput, axis: Axis, share_of_margin: float = 1) -> Iterator[int]:
    """Those that hold known records, those between them, and then outwards until a long run has held none."""
    grain = "years" if not isinstance(axis, DateAxis) else "days" if axis.has_days else "months"
    if not (known := sorted(set(item.landmarks()))):
        return (at for at in _soundings(item.starting_points(), SOUNDED[grain]) if at >= axis.limits[0])
    runs = [range(left + 1, right) for left, right in pairwise(known)]
    between = [run for run in runs if len(run) <= LONGEST_RUN[grain]]  # a placeholder lies far from the rest
    shores = [(run[0] - 1, run[-1] + 1) for run in runs if len(run) > LONGEST_RUN[grain]]
    margin = round(MARGINS[grain] * share_of_margin)
    outwards = (
        position
        for step in range(1, margin + 1)
        for last, first in ((known[-1], known[0]), *shores)
        for position in (first - step, last + step)
    )
    return (at for at in chain(known, *between, outwards) if axis.limits[0] <= at <= axis.limits[1])


def _soundings(starts: list[int], depth: int) -> Iterator[int]:
    """Ever farther apart, back from each start; and a few ahead, where a timetable has its records."""
    steps = dict.fromkeys(round(1.08**power + power) - 1 for power in range(150))
    back = (start - step for step in steps if step <= depth for start in starts)
    return iter(dict.fromkeys(chain(starts, (starts[-1] + step for step in (1, 2, 3)), back)))
