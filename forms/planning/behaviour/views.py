"""The settings that all queries share: the largest page size that really works, a stable order, a wildcard."""

from collections.abc import Collection, Mapping

from ...model import ENCODING, LINK, Form, Outcome, Query, Role, Values, Verdict, with_values
from ..facts import Listing, Slice

TYPED_SIZES = (500, 100)  # tried where the size is not chosen from a list
FULL = 0.9  # a page with this share of the rows asked for has honoured the size


class PageSize:
    def __init__(self, form: Form, held: Collection[str]) -> None:
        item = next((item for item in form.inputs if item.role is Role.PAGE_SIZE and item.name not in held), None)
        self.name = item.name if item else None
        self._is_free = bool(item and not item.is_menu)
        offered = [option.value for option in item.options] if item else []
        self._offered = {int(value) for value in offered if value.isdecimal() and int(value)}
        if item and self._is_free:
            self._offered |= {min(size, int(item.max)) if item.max.isdecimal() else size for size in TYPED_SIZES}
        self._taken = {*held, *(item.name for item in form.inputs if item.is_reach)}
        self._refused: set[int] = set()
        self._working = 0  # the largest size that filled a page
        self._limit: int | None = None  # the rows shown when more were asked for
        self._default_rows = self._most_rows = 0
        self._default_works = False

    @property
    def chosen(self) -> int | None:
        fitting = {size for size in self._offered if size <= (self._limit or size)} - self._refused
        if self._limit and self._is_free:
            fitting.add(self._limit)
        return max((size for size in fitting if size > self._default_rows), default=None)

    def of(self, query: Query) -> int | None:
        value = dict(query.view).get(self.name or "", "")
        return int(value) if value.isdecimal() else None

    def may_skip_rows(self, listing: Listing) -> bool:
        """A site that shows fewer rows than it was asked for may still step by the full size."""
        size = self.of(listing.query)
        return bool(size and self._limit and size > self._limit and len(listing.first_page) >= FULL * self._limit)

    def is_refused(self, listing: Listing) -> bool:
        return self.of(listing.query) in self._refused and not listing.pages

    def observe(self, outcome: Outcome) -> None:
        self._take_offer(outcome)
        size, rows = self.of(outcome.step.query), len(outcome.records)
        if outcome.step.page != 1 or outcome.cumulative:
            return
        self._most_rows = max(self._most_rows, rows)
        if size is None:
            self._default_rows = max(self._default_rows, rows if outcome.more else 0)
        elif rows >= FULL * size:
            self._working = max(self._working, size)
        elif size > self._working and rows and (outcome.more or self._looks_clamped(outcome)):
            self._limit = max(rows, self._limit or 0)
        elif outcome.verdict is Verdict.ERROR and size > self._working and not self._default_works:
            self._refused.add(size)
        self._default_works |= bool(rows and size)

    def _looks_clamped(self, outcome: Outcome) -> bool:
        rows, total = len(outcome.records), outcome.response.total
        is_largest = rows == self._most_rows and not self._working
        return rows in self._offered and is_largest and (total is None or total > rows)

    def _take_offer(self, outcome: Outcome) -> None:
        for offer in outcome.offers:
            if offer.role == "page-size" and self.name is None and offer.name not in self._taken:
                self.name, self._is_free = offer.name, len(offer.values) == 1
                self._offered = {int(value) for value in offer.values if value.isdecimal()}
                self._offered.update(TYPED_SIZES if self._is_free else ())


class Views:
    def __init__(self, form: Form, held: Mapping[str, str], untouched: Collection[str]) -> None:
        self.size = PageSize(form, untouched)
        self._held = dict(held)
        self.learned: dict[str, str] = {}  # a wildcard, a stable order, an encoding or far bounds that proved necessary
        self.presets: set[str] = set()  # the inputs that may get such bounds
        self.withdrawn: set[tuple[str, str]] = set()  # a wildcard that turned out to leave records out
        self.rows_per_page = 10
        self._links: dict[Values, dict[Values, str]] = {}  # by facets' values, then by the form's

    @property
    def key(self) -> object:
        return self.size.chosen, tuple(self.learned.items())

    def query(self, filters: Values, arrangement: Mapping[str, str] | None = None) -> Query:
        size = {self.size.name: str(self.size.chosen)} if self.size.name and self.size.chosen else {}
        view = {**self.learned, **size, **(arrangement or {}), **self._held}
        bound = dict(filters)
        if link := self._link(Query(filters)):
            view[LINK] = link
        return Query(filters, with_values((), {name: value for name, value in view.items() if name not in bound}))

    def add_link(self, filters: Values, link: str) -> None:
        query = Query(filters)
        self._links.setdefault(query.facets, {}).setdefault(query.form_filters, link)

    def _link(self, query: Query) -> str | None:
        """The one that a page offered for this very slice, or else for one that encloses it."""
        links, own = self._links.get(query.facets, {}), query.form_filters
        return links.get(own) or next((link for wider, link in links.items() if set(wider) <= set(own)), None)

    def observe(self, outcome: Outcome) -> None:
        self.size.observe(outcome)
        if not outcome.cumulative or outcome.step.page == 1:
            self.rows_per_page = max(self.rows_per_page, len(outcome.records))

    def current(self, part: Slice) -> list[Listing]:
        """The slice's listings, less those that a better view has overtaken."""
        return [listing for listing in part.listings.values() if not self.is_outdated(listing)]

    def is_outdated(self, listing: Listing) -> bool:
        query = listing.query
        if self.withdrawn.intersection(query.view):
            return True
        if any(_is_set_otherwise(query, name, self.learned.get(name)) for name in self.presets):
            return True
        if query.encoding != self.learned.get(ENCODING, query.encoding) and not listing.pages:
            return not all(value.isascii() for _, value in query.filters)
        size, chosen = self.size.of(query), self.size.chosen
        if size == chosen:
            return False
        could_be_larger = listing.is_open and listing.pages == 1 and (chosen or 0) >= 2 * listing.rows
        return could_be_larger or self.size.may_skip_rows(listing) or self.size.is_refused(listing)


def _is_set_otherwise(query: Query, name: str, usual: str | None) -> bool:
    return name not in dict(query.filters) and dict(query.view).get(name) != usual
