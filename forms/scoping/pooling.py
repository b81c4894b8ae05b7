"""One statement of coverage, and one plan, from those of a scope's parts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, floor, inf
from typing import NamedTuple

from ..model import Basis, Coverage, Plan, describe
from ..model.coverage import ScopeCoverage
from ..model.scope import Scope, scope_flags
from ..planning.coverage.claim import ALMOST
from ..planning.plan import MOST_SLICES
from .part_planner import VOID
from .parts import WHOLE_SITE

MOST_NAMED = 5


class PartCoverage(NamedTuple):
    """Of one part."""

    name: str
    coverage: Coverage
    known: set[str]


def overall(scopes: Sequence[tuple[Scope, Sequence[PartCoverage]]], records: int) -> Coverage:
    """Of the union. `records` are those that the table has."""
    parts = list({part.name: part for _, own in scopes for part in own}.values())
    coverage = next((one.coverage for one in parts if one.name == WHOLE_SITE and one.coverage.is_proved), None)
    coverage = coverage or pooled(parts)
    if not records and coverage.is_proved:
        flags = " or ".join(scope_flags(scope) for scope, _ in scopes)
        coverage = Coverage.unknown(f"no record matches {flags}; without that, the same search lists records")
    each = ((scope, pooled(own) if records else coverage) for scope, own in scopes)
    return replace(coverage, scopes=tuple(ScopeCoverage(scope, own.share, own.basis) for scope, own in each))


def pooled(parts: Sequence[PartCoverage]) -> Coverage:
    """Proved only if every part is."""
    if len(parts) == 1:
        return parts[0].coverage
    gaps = tuple(replace(gap, query=within(part.name, gap.query)) for part in parts for gap in part.coverage.gaps)
    weakest = min(parts, key=lambda part: list(Basis).index(part.coverage.basis)).coverage
    if weakest.is_proved:
        return replace(weakest, reason=_ground(parts), gaps=gaps)
    if weakest.share is None:
        return Coverage.unknown(weakest.reason, *gaps)
    records = len(set[str]().union(*(part.known for part in parts)))
    shares = [(len(part.known), part.coverage.share or 0, part.coverage.range or (0, 1)) for part in parts]
    likely = sum(_missing(count, share) for count, share, _ in shares)
    most, least = (sum(_missing(count, ends[end]) for count, _, ends in shares) for end in (0, 1))
    overlaps = records < sum(count for count, *_ in shares)  # what one part lacks may be among another's records
    low, share, high = (records / (records + missing) for missing in (most, likely, 0 if overlaps else least))
    ends = floor(low * 1e4) / 1e4, min(ceil(high * 1e4) / 1e4, ALMOST)
    basis = Basis.ESTIMATED if overlaps else weakest.basis
    return Coverage(min(floor(share * 1e4) / 1e4, ALMOST), basis, ends, weakest.reason, gaps)


def _missing(found: int, share: float) -> float:
    return found / share - found if share else inf


def _ground(parts: Sequence[PartCoverage]) -> str:
    void = [part.name for part in parts if part.coverage.reason == VOID.reason]
    named = " or ".join(void) if len(void) <= MOST_NAMED else f"{len(void):,} of them"
    return f"each of the {len(parts):,} parts was read whole" + f"; no record matches {named}" * bool(void)


def within(part: str, query: str) -> str:
    """A query's name, with that of its part."""
    return part if query == describe(()) else query if part == WHOLE_SITE else f"{part}, {query}"


def joint_plan(plans: Mapping[str, Plan]) -> Plan:
    """The form's behaviour as the largest part showed it, and the slices of all."""
    if len(plans) < 2:
        return next(iter(plans.values()), Plan())
    slices = [one | {"query": within(name, one["query"])} for name, plan in plans.items() for one in plan["slices"]]
    largest = max(plans.values(), key=lambda plan: len(plan["slices"]))
    return largest | Plan(stated_total=None, slices=slices[:MOST_SLICES])
