"""What the facets of result pages offer, and what their counts say of a slice's size.

A count only ever raises what is expected of a slice. It may have been taken from the rows that a cap let through, so it
is no ground for calling a list whole, and counts that a list contradicts are set aside.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import islice

from ...model import Facet, Outcome, Values, facet_name, is_facet, with_values
from ..facts import Ending, Ledger, Listing, Slice
from .caps import PLAUSIBLE_SHARE, is_round
from .views import Views

MOST_NAMES = 100
MOST_VALUE_PAGES = 25  # of one facet's list, for one slice
ROWS_COMPARED = 50

Trust = tuple[str, bool]  # a facet, and whether under some query: it may count the whole collection whatever is asked


class Facets:
    def __init__(self, ledger: Ledger, views: Views) -> None:
        self._ledger, self._views = ledger, views
        self.names: dict[str, None] = {}  # of those that are no input of the form
        self.overlapping: set[str] = set()  # a record may have several of their values
        self.columns: dict[str, str] = {}  # that show each record's one value
        self._offered: dict[Values, dict[str, Facet]] = {}
        self._counts: defaultdict[Values, dict[tuple[Values, str], int]] = defaultdict(dict)  # by who counted them
        self._belied: set[Trust] = set()
        self._longest = 0  # of the lists, and of the totals
        self._value_pages: defaultdict[tuple[Values, str], set[str]] = defaultdict(set)
        self._awaited: set[tuple[Values, str]] = set()
        self._showing: dict[tuple[Values, str], tuple[int, defaultdict[str, set[str]]]] = {}
        self._revision = 0

    @property
    def key(self) -> object:
        return len(self.names), self.trust, self._revision

    @property
    def trust(self) -> tuple[int, int]:
        """Changes whenever counts that were believed no longer are."""
        return len(self._belied), len(self.overlapping)

    def of(self, part: Slice) -> dict[str, Facet]:
        return self._offered.get(part.filters, {})

    def counted(self, part: Slice, name: str) -> dict[str, int]:
        """By value, as far as they are believed."""
        facet = self.of(part).get(name)
        if not facet or (name, bool(part.filters)) in self._belied:
            return {}
        return {one.value: one.count for one in facet.values if one.count is not None}

    def count(self, part: Slice) -> int | None:
        """What a wider slice's page said of it."""
        said = self._counts.get(part.filters, {}).items()
        return max((count for (wider, name), count in said if (name, bool(wider)) not in self._belied), default=None)

    def least(self, part: Slice) -> int:
        """The fewest records that the slice can hold."""
        if part.filters not in self._offered and part.filters not in self._counts:
            return 0
        counts = {name: self.counted(part, name).values() for name in self.of(part)}
        sums = {name: sum(counted) for name, counted in counts.items() if name not in self.overlapping}
        # Counts add up where a record has one value. A sum beyond a round total is likelier a cap's doing than tags'.
        sizes = (listing.total or (0 if listing.is_open else listing.length) for listing in part.listings.values())
        size = max(filter(is_round, sizes), default=None)
        beyond = min((added for added in sums.values() if size and added > size), default=0)
        added_up = (sums[name] for name in sums if name in self.columns)
        return max(self.count(part) or 0, beyond, *added_up, *(max(one, default=0) for one in counts.values()))

    def showing(self, part: Slice, name: str) -> dict[str, set[str]]:
        """The slice's known records, by the value that their rows show."""
        if name not in self.columns or name in self.overlapping:
            return {}
        done, found = self._showing.get((part.filters, name), (0, defaultdict(set)))
        for key in islice(part.ids, done, None):
            if row := self._ledger.rows.get(key):
                found[row.fields.get(self.columns[name], "").casefold()].add(key)
        self._showing[part.filters, name] = len(part.ids), found
        return found

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        part = self._ledger.slices[listing.query.filters]
        self._longest = max(self._longest, listing.length, listing.total or 0)
        for facet in outcome.facets:
            if narrower := self._as_narrowing(part, facet):
                self._offer(part, narrower)
                self._compare_with_rows(narrower, outcome)
        if self._offered:
            self._note_overlap(part, outcome)
            self._test_counts(part, listing)

    def _as_narrowing(self, part: Slice, facet: Facet) -> Facet | None:
        """Under one of its own values, a facet offers the others in its place or beside it, or else a further level."""
        chosen, values = dict(part.filters), {one.value for one in facet.values}
        while facet.name in chosen:
            wider = self._offered.get(self._ledger.without(part.filters, facet.name), {}).get(facet.name)
            if not (is_facet(facet.name) and wider and values.isdisjoint(one.value for one in wider.values)):
                return None
            facet = replace(facet, name=facet_name(facet.name))
        return facet

    def _offer(self, part: Slice, facet: Facet) -> None:
        if is_facet(facet.name) and facet.name not in self.names:
            if len(self.names) >= MOST_NAMES:
                return
            self.names[facet.name] = None
        if earlier := self.of(part).get(facet.name):
            values = {one.value: one for one in (*earlier.values, *facet.values)}
            facet = replace(facet, values=tuple(values.values()))
        is_opened = facet.more in self._value_pages.get((part.filters, facet.name), ())
        self._offered.setdefault(part.filters, {})[facet.name] = replace(facet, more=None) if is_opened else facet
        for one in facet.values:
            filters = with_values(part.filters, {facet.name: one.value})
            if one.count is not None:
                self._counts[filters][part.filters, facet.name] = one.count
            if one.link:
                self._views.add_link(filters, one.link)

    def _compare_with_rows(self, facet: Facet, outcome: Outcome) -> None:
        rows = [record.fields for record in outcome.records[:ROWS_COMPARED]]
        if facet.name in self.columns or facet.name in self.overlapping or len(rows) < 3:
            return
        values = {one.value.casefold() for one in facet.values}
        for column in dict.fromkeys(name for row in rows for name in row):
            cells = [row.get(column, "").casefold() for row in rows]
            parts = (cell.replace(";", ",").split(",") for cell in cells if cell not in values)
            if any(len(values.intersection(map(str.strip, several))) > 1 for several in parts):
                self.overlapping.add(facet.name)
            elif 2 * sum(cell in values for cell in cells) > len(cells):
                self.columns.setdefault(facet.name, column)

    def _note_overlap(self, part: Slice, outcome: Outcome) -> None:
        for name in (name for name, _ in part.filters if name not in self.overlapping):
            wider = self._ledger.slices.get(self._ledger.without(part.filters, name))
            others = self._ledger.parts(wider, name) if wider and name in self.of(wider) else ()
            if any(record.id in other.ids for other in others if other is not part for record in outcome.records):
                self.overlapping.add(name)

    def _test_counts(self, part: Slice, listing: Listing) -> None:
        """A list can hold no more than its count, and fewer only if it is long enough to have met a cap."""
        is_read = listing.ending is Ending.LAST_PAGE and not (listing.flaws or listing.is_unstable or listing.truncated)
        size = listing.total or (listing.rows if is_read else None)
        is_uncut = size is not None and size < PLAUSIBLE_SHARE * self._longest and not listing.truncated
        for (wider, name), count in self._counts.get(part.filters, {}).items():
            if count < max(size or 0, len(listing.ids)) or (is_uncut and count != size):
                self._belied.add((name, bool(wider)))
        for name in self.of(part) if is_uncut and size else ():
            if max(self.counted(part, name).values(), default=0) > (size or 0):
                self._belied.add((name, bool(part.filters)))
            elif sum(self.counted(part, name).values()) > (size or 0):
                self.overlapping.add(name)

    def is_awaited(self, part: Slice, name: str) -> bool:
        return (part.filters, name) in self._awaited

    def expect_values(self, filters: Values, name: str) -> None:
        self._awaited.add((filters, name))
        self._revision += 1

    def observe_values(self, outcome: Outcome, name: str) -> None:
        """The page that a facet's "more" leads to may call it otherwise, and may show the other facets too."""
        query = outcome.step.query
        self._awaited.discard((query.filters, name))
        self._revision += 1
        part = self._ledger.slices.get(query.filters)
        if not part or not (cut := self.of(part).get(name)):
            return
        known, opened = {one.value for one in cut.values}, self._value_pages[query.filters, name]
        opened.add(query.link or "")

        def likeness(facet: Facet) -> tuple[int, int]:
            return sum(one.value in known for one in facet.values), len(facet.values)

        longer = max(outcome.facets, key=likeness, default=replace(cut, values=()))
        goes_on = len(opened) < MOST_VALUE_PAGES and any(one.value not in known for one in longer.values)
        self._offer(part, Facet(name, longer.values, longer.more if goes_on else None))
