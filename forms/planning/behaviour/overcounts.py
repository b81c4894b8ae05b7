"""Whether the site counts records that it never lists, as where an index is stale or some hits are private.

Each of its lists then ends short of its total, and would be taken for cut and split without end. The records that it
counts still stand against the claim of completeness.
"""

from collections.abc import Iterable

from ..facts import Listing, Slice
from ..facts.listing import SUSPECT_SHARE

WITNESSES = 2  # lists that fall short of a total which no cap would reach
MOST_COUNTED = 1.5  # for each row listed


class Overcounts:
    def __init__(self) -> None:
        self._short: dict[Listing, Slice] = {}
        self._longest = 0
        self._witnessed: set[tuple[int, int]] = set()  # totals, each with the rows that came
        self._belying: set[Listing] = set()  # a narrower query has found what they counted and lacked
        self._has_cap = False

    @property
    def key(self) -> object:
        return self.are_shown and (self._has_cap,)

    @property
    def are_shown(self) -> bool:
        return len(self._witnessed) >= WITNESSES and not self._belying

    def observe(self, touched: Iterable[Slice], longest: int, *, says_when_cut: bool) -> list[Slice]:
        """Gives the slices whose lists are to be judged again."""
        before, self._longest = self.key, longest
        self._has_cap |= says_when_cut
        for part in touched:
            for listing in filter(_has_ended_short, part.listings.values()):
                self._short[listing] = part
                self._note(listing, part)
        return list(self._short.values()) if self.key != before else []

    def _note(self, listing: Listing, part: Slice) -> None:
        total = listing.total or 0
        if total >= SUSPECT_SHARE * self._longest:
            self._has_cap |= total > MOST_COUNTED * listing.rows
        elif len(part.ids) > total:  # it counts only some of its slice, as a list of the latest does
            self._belying.discard(listing)
        elif len(part.ids) > len(listing.ids):
            self._belying.add(listing)
        elif not (listing.truncated or listing.is_unstable or listing.is_shifted):
            self._witnessed.add((total, listing.rows))

    def explain(self, listing: Listing) -> bool:
        """Whether a list that is short of its total has shown all that the site would."""
        if not (self.are_shown and listing.total):
            return False
        fills_its_pages = listing.total <= listing.pages * listing.fullest_page or listing.totals.latest == listing.rows
        return listing.total <= self._longest or (fills_its_pages and not self._has_cap)

    @property
    def unlisted(self) -> float:
        """For each row of the lists that fell short."""
        explained = list(filter(self.explain, self._short))
        return sum((own.total or 0) - own.rows for own in explained) / max(sum(own.rows for own in explained), 1)


def _has_ended_short(listing: Listing) -> bool:
    return not (listing.is_open or listing.failed) and (listing.total or 0) > listing.rows
