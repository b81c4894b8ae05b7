"""What the facets of result pages offer, and what their counts say of a slice's size.

A count only ever raises what is expected of a slice. It may have been taken from the rows that a cap let through, so it
is no ground for calling a list whole, and counts that a list contradicts are set aside.
"""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from math import inf

from ...model import Facet, Outcome, Values, facet_name, is_facet, with_values
from ..facts import Ending, Ledger, Listing, Slice
from .caps import PLAUSIBLE_SHARE, is_round
from .views import Views

MOST_NAMES = 100
MOST_VALUE_PAGES = 25  # of one facet's list, for one slice
ROWS_COMPARED = 50
JUST_BEYOND = 1.15  # of a list's length: so few hidden records might escape every other test

Trust = tuple[str, bool]  # a facet, and whether under some query: it may count the whole collection whatever is asked


class Facets:
    def __init__(self, ledger: Ledger, views: Views) -> None:
        self._ledger, self._views = ledger, views
        self.names: dict[str, None] = {}  # of those that are no input of the form
        self.overlapping: set[str] = set()  # a record may have several of their values
        self.columns: dict[str, str] = {}  # that show each record's values
        self._unshown: set[str] = set()  # whose column turned out to show only some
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
    def trust(self) -> tuple[int, ...]:
        """Changes whenever counts that were believed no longer are."""
        return len(self._belied), len(self.overlapping), len(self._unshown)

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
        # Counts add up where a record has one value. A sum just beyond the list, or beyond a round one, may well do so.
        size = max((own.total or (0 if own.is_open else own.length) for own in part.listings.values()), default=0)
        beyond = (added for added in sums.values() if size < added <= (inf if is_round(size) else JUST_BEYOND * size))
        added_up = (sums[name] for name in sums if name in self.columns)
        largest = (max(counted, default=0) for counted in counts.values())
        return max(self.count(part) or 0, min(beyond, default=0), self._least_by_rows(part), *added_up, *largest)

    def _least_by_rows(self, part: Slice) -> int:
        """Once a root's list has ended: its records, and as many more as some value is counted and not shown."""
        is_read = self._ledger.is_root(part) and any(own.pages and not own.is_open for own in part.listings.values())
        if not is_read or len(self._ledger.rows) < len(self._ledger.known):
            return 0
        shown = {name: self.showing(part, name) for name in self.of(part) if name in self.columns}
        counted = ((name, *pair) for name in shown for pair in self.counted(part, name).items())
        unmet = max((count - len(shown[name].get(value.casefold(), ())) for name, value, count in counted), default=0)
        return len(part.ids) + unmet if unmet > 0 else 0

    def showing(self, part: Slice, name: str) -> dict[str, set[str]]:
        """The slice's known records, by the values that their rows show."""
        if name not in self.columns:
            return {}
        done, found = self._showing.get((part.filters, name), (0, defaultdict(set)))
        for key in islice(part.ids, done, None) if done < len(part.ids) else ():
            row = self._ledger.rows.get(key)
            for value in _values_in(row.fields.get(self.columns[name], "")) if row else ():
                found[value].add(key)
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
            self._compare_with_siblings(part, outcome)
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
        if facet.name in self._unshown or len(rows) < 3:
            return
        values = {one.value.casefold() for one in facet.values}
        known = [self.columns[facet.name]] if facet.name in self.columns else None
        for column in known or dict.fromkeys(name for row in rows for name in row):
            shown = [len(values & _values_in(row.get(column, ""))) for row in rows]
            if known or 2 * sum(map(bool, shown)) > len(rows):
                self.columns[facet.name] = column
                self.overlapping.update([facet.name] if max(shown) > 1 else ())
                return

    def _compare_with_siblings(self, part: Slice, outcome: Outcome) -> None:
        """The records under one value show whether a column really tells it, and whether they have others too."""
        for name, value in part.filters:
            wider = self._ledger.slices.get(self._ledger.without(part.filters, name))
            if not wider or name not in self.of(wider):
                continue
            cells = (record.fields.get(self.columns.get(name, ""), "") for record in outcome.records)
            if name in self.columns and not all(value.casefold() in _values_in(cell) for cell in cells):
                del self.columns[name]
                self._unshown.add(name)
            others = [other for other in self._ledger.parts(wider, name) if other is not part]
            if any(record.id in other.ids for other in others for record in outcome.records):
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


def _values_in(cell: str) -> set[str]:
    """It may be one value with a comma in it, or several."""
    return {cell.casefold(), *re.split(r"\s*[,;，；、|]\s*", cell.casefold())}
