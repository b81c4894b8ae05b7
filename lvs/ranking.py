"""Assignments of one value to each input, best first, without building the cross product.

With each input's values sorted by weight, the assignments form a grid whose rank never rises along any axis. So the
best assignment of a box is its first corner, and a box whose first and last corners tie holds nothing but ties.
"""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, product

from .table import Entry

Box = list[range]  # a run of positions on each axis
Loss = Callable[[Sequence[int]], float]  # the rank at a point, negated so that the best sorts first


def ranked(choices: Mapping[str, Sequence[Entry]]) -> Iterator[dict[str, str]]:
    """An assignment ranks by the least of its values' weights."""
    if not choices or not all(choices.values()):
        return
    axes = [sorted(entries, key=lambda entry: -entry.weight) for entries in choices.values()]

    def loss(point: Sequence[int]) -> float:
        return -round(min(axis[at].weight for axis, at in zip(axes, point, strict=True)), 12)

    for point in _best_first([range(len(axis)) for axis in axes], loss):
        yield {name: axis[at].value for name, axis, at in zip(choices, axes, point, strict=True)}


def _best_first(grid: Box, loss: Loss) -> Iterator[list[int]]:
    arrival = count()
    boxes = [(0.0, next(arrival), grid)]
    while boxes:
        box = heapq.heappop(boxes)[2]
        ties = _ties(box, loss)
        yield from _diagonals(ties)
        for axis, run in enumerate(box):
            if beyond := run[len(ties[axis]) :]:
                rest = [*ties[:axis], beyond, *box[axis + 1 :]]
                heapq.heappush(boxes, (loss([side[0] for side in rest]), next(arrival), rest))


def _ties(box: Box, loss: Loss) -> Box:
    """A box of assignments that rank with this one's first corner, grown as far as each axis allows."""
    corner = [run[0] for run in box]
    best = loss(corner)
    for axis, run in enumerate(box):

        def is_worse(at: int, axis: int = axis) -> bool:
            return loss([*corner[:axis], at, *corner[axis + 1 :]]) > best

        corner[axis] = run[bisect_left(run, True, key=is_worse) - 1]
    return [range(run[0], last + 1) for run, last in zip(box, corner, strict=True)]


def _diagonals(box: Box) -> Iterator[list[int]]:
    """Every point once, stepping along all axes together so that neighbours differ in every input."""
    longest = max(range(len(box)), key=lambda axis: len(box[axis]))
    for shifts in product(*(range(1 if axis == longest else len(run)) for axis, run in enumerate(box))):
        for step in range(len(box[longest])):
            yield [run[(step + shift) % len(run)] for run, shift in zip(box, shifts, strict=True)]
