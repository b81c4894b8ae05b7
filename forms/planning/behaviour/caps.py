"""What the answers reveal about the site's cap, and so whether a slice's list can be taken as whole."""

from enum import Enum, auto
from itertools import islice
from math import sqrt
from typing import Protocol

from ...model import Outcome, Verdict
from ..facts import Listing, Slice
from ..facts.listing import SUSPECT_SHARE
from .overcounts import Overcounts
from .views import Views

PLAUSIBLE_SHARE = 0.6  # of the longest list: one that was cut shorter than this was not cut by the cap
ROUGH = 1.1  # a rough total this far beyond a list is no rounding
TIES = 4  # lists of one length that show a cap; one fewer at a round number, and one more if they are short
SHORTEST_TIE, SHORT_TIE = 5, 20  # rows


class State(Enum):
    UNASKED = auto()
    READING = auto()
    WHOLE = auto()
    SUSPECT = auto()  # it ended about where the cap would end it
    OVERFLOW = auto()
    UNSTABLE = auto()
    UNLISTED = auto()  # refused or failed; or the empty query, and empty


def is_round(count: int) -> bool:
    """Whether somebody might have chosen this number as a limit."""
    digits = str(count).rstrip("0")
    is_neat = count % (10 if count < 100 else 50) == 0 and len(digits) <= 2
    return (count >= 10 and is_neat) or count in (25, 99, 255, 256, 512, 999, 1024, 9999)


class FacetCounts(Protocol):
    """What facets say of a slice."""

    def count(self, part: Slice) -> int | None: ...
    def least(self, part: Slice) -> int: ...


class Caps:
    def __init__(self, views: Views, counts: FacetCounts, announced: int | None) -> None:
        self._views, self._counts = views, counts
        self._counts_pass_cap = False
        self._announced = announced
        self._cut: dict[Listing, None] = {}
        self.overcounts = Overcounts()
        self.longest = 0
        self._tied: dict[Listing, Slice] = {}
        self._tie = 0
        self._says_when_cut = False
        self._least_refused = 0  # of the totals that were too many to list
        self.cap: int | None = None
        self.is_observed = False
        self.longest_elsewhere = 0  # of the lists that the site has shown to other planners
        self._suspect_from: float | None = None
        self._totals_pass_cap = False

    @property
    def key(self) -> object:
        passing = self._totals_pass_cap, self._counts_pass_cap
        return self._suspect_from, self._says_when_cut, *passing, self.overcounts.key

    @property
    def admits_cuts(self) -> bool:
        """Whether the site has shown that it owns up to a cut, by a notice or by a total beyond the list."""
        return self._says_when_cut or self._totals_pass_cap

    @property
    def safe_size(self) -> float | None:
        """The most records that a slice can hold and still be believed whole."""
        if self._suspect_from is None:
            if self._least_refused:  # to guess too high costs one request
                return sqrt(max(self.longest, 10) * self._least_refused)
            return 1.15 * self.longest + 1 if self._says_when_cut and self.longest >= 10 else None
        return self.cap if self.admits_cuts else self._suspect_from - 1

    def observe(self, outcome: Outcome, listing: Listing, touched: list[Slice]) -> None:
        response = outcome.response
        self._announced = response.cap or self._announced
        self._says_when_cut |= response.truncated or response.verdict is Verdict.TOO_MANY
        if response.verdict is Verdict.TOO_MANY and response.total and not response.approximate:
            self._least_refused = min(self._least_refused or response.total, response.total)
        self.longest = max(self.longest, listing.length)
        swayed = self.overcounts.observe(touched, self.longest, says_when_cut=self._says_when_cut)
        for part in dict.fromkeys([*touched, *swayed, *self._note_tie(listing, touched[0])]):
            for own in part.listings.values():
                own.was_cut = self._was_cut(own, part)
                if own.was_cut:
                    self._cut[own] = None
                else:
                    self._cut.pop(own, None)
        self._settle()
        counted = (max(self._counts.count(part) or 0 for part in touched), self._counts.least(touched[0]))
        self._counts_pass_cap |= self.is_observed and max(counted) > self.longest

    def _note_tie(self, listing: Listing, part: Slice) -> list[Slice]:
        """Lists that overlap and differ, yet end at the greatest length seen, were cut there. Gives their slices."""
        count = listing.length
        if (
            listing.is_open
            or count < max(self.longest, SHORTEST_TIE)
            or (listing.total or listing.rows) != listing.rows
        ):
            return []
        tied = {other: whole for other, whole in self._tied.items() if other.length == count}
        needed = TIES - is_round(count) + (count < SHORT_TIE)
        if not tied or any(0 < len(listing.ids.keys() & other.ids.keys()) < count for other in tied):
            self._tied = dict(islice((tied | {listing: part}).items(), needed))
        if len(self._tied) >= needed:
            self._tie = count
        return list(self._tied.values())

    def _was_cut(self, listing: Listing, part: Slice) -> bool:
        if listing.is_open or not listing.pages or listing.is_unstable or self._views.is_outdated(listing):
            return False
        if listing.length == self._tie == self.longest:
            return True
        if (
            listing.rows == self.longest
            and is_round(listing.rows)
            and (listing.rough_total or 0) > ROUGH * listing.rows
        ):
            return True
        has_more = len(part.ids) > len(listing.ids) or self._counts.least(part) > listing.rows
        is_short = listing.is_short_of_total and not self.overcounts.explain(listing)
        return listing.truncated or listing.failed or is_short or has_more

    def _settle(self) -> None:
        cuts = [listing for listing in self._cut if _shows_cap(listing, self.longest)]
        lengths = {listing.length for listing in cuts}
        self.is_observed = bool(cuts)
        self._totals_pass_cap = bool(cuts) and all((listing.total or 0) > listing.rows for listing in cuts)
        self._says_when_cut &= not any(_was_cut_silently(listing) for listing in cuts)
        announced = self._announced if self._announced and self._announced >= self.longest else None
        self.cap = min(lengths, default=announced)
        is_fixed = len(lengths) == 1 and (len(cuts) > 1 or self.cap == announced or is_round(self.cap or 0))
        self._suspect_from = self.cap and (self.cap if is_fixed else SUSPECT_SHARE * self.cap)

    def explains_end(self, listing: Listing) -> bool:
        """Whether another list was cut no later. One that failed by accident would pass for the cap itself."""
        others = (other for other in self._cut if other is not listing)
        return any(other.length <= listing.length and _shows_cap(other, self.longest) for other in others)

    def is_suspect(self, count: int) -> bool:
        return self._suspect_from is not None and count >= self._suspect_from and not self.admits_cuts

    def total(self, part: Slice) -> int | None:
        """The stated number of the slice's records, unless it is belied or may be the cap in disguise."""
        believed = (listing for listing in self._views.current(part) if not self._counts_only_listed(listing, part))
        total = max((listing.total or 0 for listing in believed), default=0)
        is_cap = self.is_suspect(total) and total <= (self.cap or 0) / PLAUSIBLE_SHARE
        least = max(len(part.ids), self._counts.least(part))
        return total if total and total >= least and not is_cap else self._counted(part, total, least)

    def _counted(self, part: Slice, stated: int, least: int) -> int | None:
        """A facet's count is a total once it is known not to be made of the listed rows alone."""
        count = self._counts.count(part)
        return (
            count if count and count >= max(least, stated) and (self._counts_pass_cap or 0 < stated < count) else None
        )

    def _counts_only_listed(self, listing: Listing, part: Slice) -> bool:
        """A list that says it was cut has more records than it shows, so its total must lie beyond the cut."""
        if not listing.truncated or not listing.total:
            return False
        listed = (self.cap or len(part.ids)) if listing.is_open else listing.rows
        return PLAUSIBLE_SHARE * self.longest <= listing.total <= listed

    def unmet(self, part: Slice) -> int | None:
        total = self.total(part)
        twins = max((listing.twins for listing in part.listings.values()), default=0)
        return None if total is None else max(total - twins - len(part.ids), 0)

    def state(self, part: Slice) -> State:
        states = {self._listing_state(listing, part) for listing in self._views.current(part)}
        if self.unmet(part) == 0 and State.READING not in states:
            return State.WHOLE
        order = (State.WHOLE, State.OVERFLOW, State.SUSPECT, State.READING, State.UNSTABLE, State.UNLISTED)
        return next((state for state in order if state in states), State.UNASKED)

    def _listing_state(self, listing: Listing, part: Slice) -> State:
        if listing.verdict is Verdict.TOO_MANY or listing.truncated or self._is_past_cap(listing, part):
            return State.OVERFLOW
        if listing.is_unstable:
            return State.UNSTABLE
        if listing.is_open:
            return State.READING
        if not listing.pages:
            is_empty = listing.verdict is Verdict.EMPTY and part.filters and not part.ids
            is_counted = listing.total and not self.overcounts.explain(listing)
            is_empty = is_empty and not (is_counted or self._counts.least(part))
            return State.WHOLE if is_empty else State.UNLISTED
        if listing in self._cut:
            return State.OVERFLOW
        return State.SUSPECT if self.is_suspect(listing.length) else State.WHOLE

    def _is_past_cap(self, listing: Listing, part: Slice) -> bool:
        least = self._counts.least(part) if listing.pages else 0
        return (self.is_observed and max(listing.total or 0, least) > self.longest) or least > (listing.total or least)


def _was_cut_silently(listing: Listing) -> bool:
    return not listing.truncated and not listing.failed


def _shows_cap(cut: Listing, longest: int) -> bool:
    """Where rows were lost in the reading, the length is an accident."""
    return cut.length >= PLAUSIBLE_SHARE * longest and not (cut.flaws or cut.is_shifted)
