"""Records against requests, laid out in percentages of the chart, so that its labels keep their size on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

MOST_POINTS = 200


@dataclass(frozen=True)
class Curve:
    line: str  # an SVG path
    across: dict[int, float]  # where each tick of the requests lies
    down: dict[int, float]
    stated: float | None
    nine_tenths: int  # the requests that brought so many of the records
    idle: int  # the last ones, which brought none


def curve_of(requests: Sequence[int], records: Sequence[int], stated: int | None) -> Curve | None:
    """Both are running totals, from 0."""
    if not requests[-1] or not records[-1]:
        return None
    right, top = requests[-1], 1.12 * max(records[-1], stated or 0)

    def x(request: int) -> float:
        return round(100 * request / right, 2)

    def y(record: int) -> float:
        return round(100 - 100 * record / top, 2)

    def needed_for(count: float) -> int:
        return next(spent for spent, found in zip(requests, records, strict=True) if found >= count)

    drawn = [*range(0, len(requests), ceil(len(requests) / MOST_POINTS)), -1]
    return Curve(
        line="M" + "L".join(f"{x(requests[at])} {y(records[at])}" for at in drawn),
        across={tick: x(tick) for tick in _ticks(right)},
        down={tick: y(tick) for tick in _ticks(top)},
        stated=y(stated) if stated else None,
        nine_tenths=needed_for(0.9 * records[-1]),
        idle=right - needed_for(records[-1]),
    )


def _ticks(end: float) -> range:
    power: int = 10 ** max(floor(log10(end / 4)), 0)
    return range(0, floor(end) + 1, next(power * size for size in (1, 2, 5, 10) if end / (power * size) <= 5))
