"""Capture and recapture: the share of new records among recent hits tells how many are still unseen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod, sqrt

from .listing import Ending, Listing

ENOUGH_RECAPTURES, ENOUGH_QUERIES = 150, 6
LATEST_QUERIES = 3
# Records that few terms match are the last to be found, so recaptures understate what is missing. More so where only
# the heads of lists were read, since the same records tend to head them all.
RARITY, RARITY_OF_HEADS = 1.15, 2.2


@dataclass(slots=True)
class Catch:
    """What one query has brought to a slice: a text query within it, or the slice itself in another order."""

    listing: Listing
    known: int  # in the slice, before the query
    new: int = 0
    recaptured: float = 0

    @property
    def reach(self) -> float:
        """The share of the known records that came back, and so of the unseen ones that came."""
        return min(max(self.recaptured, 0) / self.known, 1)

    @property
    def is_whole(self) -> bool:
        listing = self.listing
        has_ended = listing.ending is Ending.LAST_PAGE and not listing.truncated
        return not listing.was_cut and (listing.rows >= listing.total if listing.total else has_ended)


def unseen(catches: Sequence[Catch], known: int) -> tuple[float, float] | None:
    """The likeliest number, and the factor by which it may be off. `catches` are the latest first."""
    whole = _recent(catch for catch in catches if catch.is_whole)
    is_fair = len(whole) >= 3 and sum(catch.recaptured for catch in whole) >= 30
    recent = whole if is_fair else _recent(catches)
    if len(recent) < 2 or sum(catch.recaptured for catch in recent) < 4:
        return None
    likely = (_size(recent) - known) * (RARITY if is_fair else RARITY_OF_HEADS)
    spread = (2 + 4 / sqrt(len(recent))) * (1 if is_fair else 1.6)
    floor = max(_left_by(_recent(catches, 40, LATEST_QUERIES)), _still_arriving(catches[:ENOUGH_QUERIES], known))
    return (likely, spread) if likely >= floor else (floor, 1.3 * spread)


def _recent(
    catches: Iterable[Catch], recaptures: int = ENOUGH_RECAPTURES, queries: int = ENOUGH_QUERIES
) -> list[Catch]:
    recent: list[Catch] = []
    recaptured = 0.0
    for catch in catches:
        if recaptured >= recaptures and len(recent) >= queries:
            break
        recent.append(catch)
        recaptured += catch.recaptured
    return recent


def _size(catches: Sequence[Catch]) -> float:
    """Schnabel's estimate."""
    brought = sum(catch.new + catch.reach * catch.known for catch in catches)
    return (brought + 0.5) / sum(catch.reach for catch in catches)


def _left_by(latest: Sequence[Catch]) -> float:
    """What the last few queries must have missed. The older ones speak of easier records than those that are left."""
    escaped = prod(
        1 - (max(catch.recaptured, 0) + 0.1) / (max(catch.known, catch.recaptured) + 0.2) for catch in latest
    )
    return (sum(catch.new for catch in latest) + 0.2) * escaped / (1 - escaped)


def _still_arriving(latest: Sequence[Catch], known: int) -> float:
    """Lists that are still bringing new records overrule an estimate that says few are left."""
    heads = [catch.listing for catch in latest if not catch.is_whole]
    rows = sum(catch.listing.last_rows for catch in latest)
    novelty = sum(listing.novelty * listing.last_rows for listing in heads) / (rows + 5)
    return 0.7 * known * novelty / (1 - novelty)
