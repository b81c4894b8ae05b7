"""Every answer so far, indexed by the slice of the site that it speaks of. Facts only: no judgement is made here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, islice

from ...html.controls import Option
from ...model import Outcome, Query, Step, Values
from .churn import Totals
from .fixed_total import FixedTotal
from .listing import Listing

MOST_COMBINED = 8  # filters: more have too many subsets to look each one up
ROWS_KEPT = 30_000  # the planner needs samples of the records' values, not all of them


@dataclass(slots=True)
class KnownRecord:
    fields: dict[str, str]
    origin: Listing  # the query that found it
    sightings: int = 1


class Slice:
    """The records that match some filters, in whatever order and page size they are listed."""

    def __init__(self, filters: Values, purpose: str) -> None:
        self.filters = filters
        self.purpose = purpose
        self.listings: dict[Values, Listing] = {}  # by view
        self.ids: dict[str, None] = {}  # met here or in any narrower slice, oldest first
        self.menus: dict[str, tuple[Option, ...]] = {}
        self.version = 0  # rises whenever it or a narrower slice changes

    @property
    def own_ids(self) -> dict[str, None]:
        """Those that its own lists have shown. Not to be changed: it may be a list's own index."""
        listed = [listing.ids for listing in self.listings.values()]
        if len(listed) == 1:
            return listed[0]
        longest = max(listed, key=len, default={})
        if all(ids is longest or ids.keys() <= longest.keys() for ids in listed):
            return longest
        return {record_id: None for ids in listed for record_id in ids}


class Ledger:
    def __init__(self, dimensions: Mapping[str, str], modes: Iterable[str]) -> None:
        """`dimensions` maps both ends of a range to one name. `modes` are the inputs with no "any" setting."""
        self._dimensions = dimensions
        self.modes = set(modes)
        self.root = Slice((), "everything")
        self.slices: dict[Values, Slice] = {(): self.root}
        self.listings: dict[Query, Listing] = {}
        self.open: dict[Query, Listing] = {}
        self.unsettled: dict[Query, Listing] = {}  # some page of theirs was unexplained, or their total has moved
        self.latest: Query | None = None  # that was asked
        self.version = 0  # rises whenever any slice changes
        self.known: set[str] = set()
        self.fixed_total = FixedTotal()
        self.rows: dict[str, KnownRecord] = {}  # oldest first
        self._parts: defaultdict[tuple[Values, str], list[Slice]] = defaultdict(list)
        self._by_value: defaultdict[tuple[Values, str], dict[str, Slice]] = defaultdict(dict)
        self._split_on: defaultdict[Values, dict[str, None]] = defaultdict(dict)  # by slices that are yet to be asked

    def dimension(self, name: str) -> str:
        return self._dimensions.get(name, name)

    def template(self, filters: Values) -> tuple[str, ...]:
        return tuple(sorted({self.dimension(name) for name, _ in filters}))

    def without(self, filters: Values, dimension: str) -> Values:
        return tuple(pair for pair in filters if self.dimension(pair[0]) != dimension)

    def is_root(self, part: Slice) -> bool:
        """Whether it sets nothing but modes, and so stands for the whole site under those settings."""
        return all(name in self.modes for name, _ in part.filters)

    def parts(self, whole: Slice, dimension: str) -> list[Slice]:
        """The slices that add a value for this dimension, in the order asked."""
        return self._parts.get((whole.filters, dimension), [])

    def by_value(self, whole: Slice, name: str) -> Mapping[str, Slice]:
        """The same, for an input that is a dimension by itself."""
        return self._by_value.get((whole.filters, name), {})

    def enclosing(self, filters: Values) -> Iterator[Slice]:
        """Narrowest first, starting with the slice itself. Leaving a mode out means its default, not "any"."""
        optional = [pair for pair in filters if pair[0] not in self.modes]
        if len(optional) > MOST_COMBINED:
            own, kept = set(filters), set(filters).difference(optional)
            wider = (part for part in self.slices.values() if kept <= set(part.filters) <= own)
            yield from sorted(wider, key=lambda part: -len(part.filters))
            return
        for count in range(len(optional) + 1):
            for dropped in combinations(optional, count):
                if found := self.slices.get(tuple(pair for pair in filters if pair not in dropped)):
                    yield found

    def sample(self, ids: Collection[str], limit: int = 1000) -> list[dict[str, str]]:
        """The fields of up to `limit` of these records, evenly spread and in order."""
        chosen = islice(ids, 0, None, len(ids) // limit + 1)
        return [row.fields for row in map(self.rows.get, chosen) if row]

    def detour(self, step: Step) -> int:
        """The pages to turn again on the way to it: a list that only a browser can turn is lost once it is left."""
        return step.number - 1 if step.via is None and step.query != self.latest else 0

    def expect(self, step: Step) -> Listing:
        listing = self._listing(step)
        listing.busy, self.latest = True, step.query
        self.version += 1
        for enclosing in self.enclosing(step.query.filters):
            enclosing.version += 1
        return listing

    def observe(self, outcome: Outcome) -> tuple[Listing, int]:
        """Gives the listing that the page belongs to, and how many of its records were new."""
        listing, before = self._listing(outcome.step), len(self.known)
        self._keep_rows(outcome, listing)
        new = len(self.known) - before
        listing.observe(outcome, new)
        if self.fixed_total.note(listing):
            self._forget_total(listing.total)
        if listing.is_open:
            self.open[listing.query] = listing
        else:
            self.open.pop(listing.query, None)
        self.slices[listing.query.filters].menus.update(outcome.menus)
        self._credit(listing.query.filters, dict.fromkeys(record.id for record in outcome.records))
        if listing.flaws or listing.totals.risen or listing.totals.has_fallen:
            self.unsettled[listing.query] = listing
        if outcome.response.total is not None:
            listing.known_at_count = len(self.slices[listing.query.filters].ids)
        return listing, new

    def release(self, mode: str) -> None:
        """The mode's default has turned out to mean "any"."""
        self.modes.discard(mode)
        for part in self.slices.values():
            if mode in dict(part.filters):
                self._credit(part.filters, part.ids)

    def _forget_total(self, total: int | None) -> None:
        for listing in self.listings.values():
            if listing.query.filters and listing.total == total:
                listing.total, listing.totals = None, Totals()
                self._credit(listing.query.filters, {})

    def _credit(self, filters: Values, ids: dict[str, None]) -> None:
        self.version += 1
        for enclosing in self.enclosing(filters):
            enclosing.ids.update(ids)
            enclosing.version += 1

    def _keep_rows(self, outcome: Outcome, listing: Listing) -> None:
        for record in outcome.records:
            if row := self.rows.get(record.id):
                row.sightings += record.id not in listing.ids
            else:
                self.rows[record.id] = KnownRecord(record.fields, listing)
                self.known.add(record.id)
        for oldest in list(islice(self.rows, max(len(self.rows) - ROWS_KEPT, 0))):
            del self.rows[oldest]

    def _listing(self, step: Step) -> Listing:
        query = step.query
        if query.filters not in self.slices:
            self.slices[query.filters] = created = Slice(query.filters, step.purpose)
            for dimension in self._split_on.pop(query.filters, ()):  # its parts were asked before it
                for part in self._parts[query.filters, dimension] if dimension not in self.modes else ():
                    created.ids.update(part.ids)
            for dimension in self.template(query.filters):
                wider = self.without(query.filters, dimension)
                self._parts[wider, dimension].append(created)
                self._by_value[wider, dimension][dict(query.filters).get(dimension, "")] = created
                if wider not in self.slices:
                    self._split_on[wider][dimension] = None
        if query not in self.listings:
            self.listings[query] = self.slices[query.filters].listings[query.view] = Listing(step)
        return self.listings[query]


def text_columns(rows: Iterable[dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row if not name.endswith("_url")))
