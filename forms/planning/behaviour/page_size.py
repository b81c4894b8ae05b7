"""The largest page size that really works. One that no menu of the form offers is a guess until it is tested."""

from collections.abc import Collection
from typing import NamedTuple, Self

from ...model import Form, Outcome, Query, Role, Values, Verdict
from ..facts import Listing

TYPED_SIZES = (500, 100)  # tried where the size is not chosen from a list
LARGE_SIZE, LARGE_LIST = 1000, 10_000  # more sites refuse this size, so it is tried only where it saves much
SHORTEST_PAGE = 10
FULL = 0.9  # a page with this share of the rows asked for has honoured the size


class _FirstPage(NamedTuple):
    rows: int
    more: bool
    total: int | None

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(len(outcome.records), outcome.more, outcome.response.total)

    @property
    def may_be_cut(self) -> bool:
        return self.more or (self.rows >= SHORTEST_PAGE and self.total != self.rows)

    def shows_less_than(self, other: Self) -> bool:
        counts_fewer = self.total is not None and self.total < FULL * (other.total or 0)
        return counts_fewer or (self.rows, self.more) < (other.rows, other.more)


class PageSize:
    def __init__(self, form: Form, held: Collection[str]) -> None:
        item = next((item for item in form.inputs if item.role is Role.PAGE_SIZE and item.name not in held), None)
        self.name = item.name if item else None
        self._is_free = bool(item and not item.is_menu)
        offered = [option.value for option in item.options] if item else []
        self._offered = {int(value) for value in offered if value.isdecimal() and int(value)}
        self._most = int(item.max) if item and item.max.isdecimal() else LARGE_SIZE
        self._offer_typed(*TYPED_SIZES)
        self._taken = {*held, *(item.name for item in form.inputs if item.is_reach)}
        self._refused: set[int] = set()
        self._working = 0  # the largest size that filled a page
        self._limit: int | None = None  # the rows shown when more were asked for
        self.default_rows = self._most_rows = 0
        self._has_listed = False  # under any size of ours
        self._is_in_menu = bool(item and item.is_menu)
        self._long: dict[Values, _FirstPage] = {}  # first pages of the usual size, of lists that may hold more

    @property
    def chosen(self) -> int | None:
        fitting = {size for size in self._offered if size <= (self._limit or size)} - self._refused
        if self._limit and self._is_free:
            fitting.add(self._limit)
        return max((size for size in fitting if size > self.default_rows), default=None)

    @property
    def _is_guess(self) -> bool:
        return not (self._is_in_menu or self._has_listed)

    @property
    def test(self) -> Values | None:
        """The list on which a guess is yet to be tried."""
        paged = (filters for filters, page in self._long.items() if page.more)
        return next(paged, None) if self._is_guess and self.chosen else None

    def setting_for(self, filters: Values) -> dict[str, str]:
        """A guess is tried only on a list whose first page is known, where a wrong answer will show."""
        size = self.chosen if not self._is_guess or filters in self._long else None
        return {self.name: str(size)} if self.name and size else {}

    def of(self, query: Query) -> int | None:
        value = dict(query.view).get(self.name or "", "")
        return int(value) if value.isdecimal() else None

    def may_skip_rows(self, listing: Listing) -> bool:
        """A site that shows fewer rows than it was asked for may still step by the full size."""
        size = self.of(listing.query)
        return bool(size and self._limit and size > self._limit and len(listing.first_page) >= FULL * self._limit)

    def is_refused(self, listing: Listing) -> bool:
        return self.of(listing.query) in self._refused and (not listing.pages or listing.query.filters in self._long)

    def would_enlarge(self, listing: Listing) -> bool:
        is_long = listing.query.filters in self._long and not self.of(listing.query)
        may_hold_more = is_long or (listing.is_open and not self._is_guess)
        return may_hold_more and listing.pages == 1 and (self.chosen or 0) >= 2 * listing.rows

    def observe(self, outcome: Outcome) -> None:
        self._take_offer(outcome)
        if outcome.step.page != 1 or outcome.cumulative:
            return
        size, page, filters = self.of(outcome.step.query), _FirstPage.of(outcome), outcome.step.query.filters
        self._most_rows = max(self._most_rows, page.rows)
        if size is None:
            self.default_rows = max(self.default_rows, page.rows if page.more else 0)
            if self._is_guess and self.name and page.may_be_cut:
                self._long[filters] = page
                if (page.total or 0) >= LARGE_LIST:
                    self._offer_typed(LARGE_SIZE)
        elif self._is_guess and filters in self._long and page.shows_less_than(self._long[filters]):
            self._refused.add(size)  # or the site has taken it for a filter
        else:
            self._judge(size, outcome)

    def _judge(self, size: int, outcome: Outcome) -> None:
        rows = len(outcome.records)
        if rows >= FULL * size:
            self._working = max(self._working, size)
        elif size > self._working and rows and (outcome.more or self._looks_clamped(outcome)):
            self._limit = max(rows, self._limit or 0)
        elif outcome.verdict is Verdict.ERROR and size > self._working and not self._has_listed:
            self._refused.add(size)
        self._has_listed |= bool(rows)

    def _looks_clamped(self, outcome: Outcome) -> bool:
        rows, total = len(outcome.records), outcome.response.total
        is_largest = rows == self._most_rows and not self._working
        return rows in self._offered and is_largest and (total is None or total > rows)

    def _take_offer(self, outcome: Outcome) -> None:
        for offer in outcome.offers:
            if offer.role == "page-size" and self.name is None and offer.name not in self._taken:
                self.name, self._is_free = offer.name, len(offer.values) == 1
                self._offered = {int(value) for value in offer.values if value.isdecimal()}
                self._offer_typed(*TYPED_SIZES)

    def _offer_typed(self, *sizes: int) -> None:
        self._offered.update(min(size, self._most) for size in sizes if self._is_free)
