"""What the first pages of two queries tell of which matches more."""

from math import inf

from ...model import Verdict
from ..facts import Listing
from .caps import is_round


def fewest_matches(listing: Listing) -> float:
    return listing.total or (inf if listing.verdict is Verdict.TOO_MANY else len(listing.ids))


def most_matches(listing: Listing) -> float:
    return inf if listing.is_open and not listing.total else fewest_matches(listing)


def is_same(listing: Listing, other: Listing) -> bool:
    """Whether they got one answer, though either may have the larger page."""
    if None not in (listing.total, other.total) and listing.total != other.total:
        return False
    if not listing.pages or not other.pages:
        return listing.verdict is other.verdict
    shorter, longer = sorted((listing, other), key=lambda own: len(own.ids))
    begin_alike = all(ours == theirs for ours, theirs in zip(listing.ids, other.ids, strict=False))
    has_ended_sooner = not shorter.is_open and len(shorter.ids) < len(longer.ids)
    return (begin_alike or listing.first_page == other.first_page) and not has_ended_sooner


def shows_more(listing: Listing, other: Listing) -> bool:
    """Whether it matches more, or has a record that the other would have listed by now."""
    if fewest_matches(listing) > most_matches(other):
        return True
    if not other.pages:
        return False
    unshared = [record_id not in other.ids for record_id in listing.ids]
    is_whole = not (other.is_open or other.truncated or other.is_short_of_total or is_round(other.length))
    return any(unshared) if is_whole else unshared != sorted(unshared)
