"""The settings that all queries share: the largest page size that really works, a stable order, a wildcard."""

from collections.abc import Collection, Mapping

from ...model import ENCODING, LINK, Form, Outcome, Query, Values, with_values
from ..facts import Listing, Slice
from .page_size import PageSize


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
        view = {**self.learned, **self.size.setting_for(filters), **(arrangement or {}), **self._held}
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
        size = self.size
        if size.of(query) == size.chosen:
            return False
        return size.would_enlarge(listing) or size.may_skip_rows(listing) or size.is_refused(listing)


def _is_set_otherwise(query: Query, name: str, usual: str | None) -> bool:
    return name not in dict(query.filters) and dict(query.view).get(name) != usual
