"""The statement of completeness. Only a proof may say 1.0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil, floor, inf

from ..outcome import FAULTS
from ..query import describe
from .caps import State
from .estimates import Missing
from .ledger import Slice
from .listing import Ending
from .survey import Survey

ALMOST = 0.9999
UNBOUNDED_SHARE = 0.05  # of the records: with more than this in slices of unknown size, no figure is given


class Basis(StrEnum):
    PROVED = "proved"
    TOTAL = "total"
    ESTIMATED = "estimated"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Gap:
    query: str
    cause: str
    found: int
    stated: int | None


@dataclass(frozen=True, slots=True)
class Coverage:
    share: float | None
    basis: Basis
    range: tuple[float, float] | None
    reason: str
    gaps: tuple[Gap, ...] = ()


def measured(records: int, missing: Missing, reason: str, gaps: Sequence[Gap]) -> Coverage:
    """For anything short of a proof."""
    if not records or (missing.most == inf and missing.likely > UNBOUNDED_SHARE * records):
        return Coverage(None, Basis.UNKNOWN, None, reason, tuple(gaps))
    low, share, high = (records / (records + count) for count in (missing.most, missing.likely, missing.least))
    share = min(floor(share * 1e4) / 1e4, ALMOST)
    if missing.is_counted:
        return Coverage(share, Basis.TOTAL, (share, min(ceil(high * 1e4) / 1e4, ALMOST)), reason, tuple(gaps))
    return Coverage(share, Basis.ESTIMATED, (floor(low * 1e4) / 1e4, ceil(high * 1e4) / 1e4), reason, tuple(gaps))


def gaps_in(survey: Survey, parts: Sequence[Slice]) -> Iterator[Gap]:
    for part in parts:
        yield Gap(describe(part.filters), _cause(survey, part), len(part.ids), survey.caps.total(part))


def _cause(survey: Survey, part: Slice) -> str:
    state, listings = survey.state(part), survey.views.current(part)
    failed = next((own for own in listings if own.verdict in FAULTS), None)
    said = next((f": {own.message}" for own in [*([failed] if failed else []), *listings] if own.message), "")
    if failed and (part.filters or failed.pages):
        return f"page {failed.pages + 1} could not be read{said}"
    if state is State.UNLISTED:
        return f"the site lists nothing for this query, so only records that a guess matches can be reached{said}"
    if state is State.UNSTABLE:
        return "the order of the rows changes between pages, so some may have been skipped"
    if state is State.SUSPECT:
        return f"the list ends near the site's cap of {survey.caps.cap}, and could not be split to make sure"
    if state is not State.OVERFLOW:
        return "not read to its end"
    if any(own.ending is Ending.REPEATED for own in listings):
        return "the site repeats itself in place of further pages, and no input splits this slice whole"
    return f"more records match than the site will list, and no input splits this slice whole{said}"
