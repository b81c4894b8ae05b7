"""The covering set: the cheapest known queries that list every known record, and leave no room for an unknown one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush

from ...model import Query, Values, Verdict, describe
from ..behaviour.caps import Caps, State
from ..facts import Listing, Slice
from ..planner import Planner
from ..site_model import SiteModel

LEADING = 4  # queries, with no record among them, show that the site is out of order


@dataclass(frozen=True)
class QueryReading:
    """One query, and how far it was read."""

    query: Query
    purpose: str
    pages: int
    ids: frozenset[str]
    is_whole: bool  # it is read to its end, however long it has become; any other only as far as before

    @property
    def subject(self) -> str:
        return describe(self.query.filters)


@dataclass(frozen=True)
class Covering:
    readings: list[QueryReading]
    counts: list[QueryReading]  # first pages that state the total of a root, against which the others are added up


def is_whole(listing: Listing, caps: Caps) -> bool:
    if listing.is_open or listing.is_unstable or listing.truncated:
        return False
    if not listing.pages:
        return listing.verdict is Verdict.EMPTY and bool(listing.query.filters) and not listing.total
    is_broken = listing.failed and listing.total != listing.rows
    return not (listing.is_short_of_total or is_broken or caps.is_suspect(len(listing.ids)))


def covering_of(planner: Planner) -> Covering:
    model = planner.model
    readings = {listing.query: _reading(planner, listing) for listing in model.ledger.listings.values()}
    needed: list[QueryReading] = []
    counts: list[QueryReading] = []
    for root in planner.roots.all():
        if total := model.caps.total(root):
            stating = next(listing for listing in root.listings.values() if listing.total == total)
            counts.append(replace(readings[stating.query], pages=1, ids=stating.first_page, is_whole=False))
            needed += filter(None, [_own(root, readings)])
        else:
            needed += _leaves(planner, root, readings)
    served = {name: {option.value for option in item.options} for name, item in model.menus.items()}
    chosen = {reading.query: reading for reading in needed if _is_offered(model, served, reading)}
    usable = [reading for reading in readings.values() if reading.ids and _is_offered(model, served, reading)]
    inside: defaultdict[Values, list[QueryReading]] = defaultdict(list)
    for reading in usable if counts else ():
        for wider in model.ledger.enclosing(reading.query.filters):
            inside[wider.filters].append(reading)
    # Roots may overlap, and a root's total is met only by the queries within it.
    for root in (model.ledger.slices[count.query.filters] for count in counts):
        within = inside[root.filters]
        left = set(root.ids).difference(*(reading.ids for reading in within if reading.query in chosen))
        chosen |= {reading.query: reading for reading in _cheapest(within, left)}
    rest = _cheapest(usable, model.ledger.known.difference(*(reading.ids for reading in chosen.values())))
    return Covering(_in_order(model, [*chosen.values(), *rest]), counts)


def _cheapest(readings: list[QueryReading], wanted: set[str]) -> list[QueryReading]:
    """Only a list that is read whole can show a removal, which is worth a little more."""
    useful = [reading for reading in readings if not reading.ids.isdisjoint(wanted)]
    covers = _pruned(useful, wanted), _pruned(_greedy(useful, wanted), wanted)
    return min(covers, key=lambda cover: sum(one.pages * (1 if one.is_whole else 1.1) for one in cover))


def _in_order(model: SiteModel, readings: list[QueryReading]) -> list[QueryReading]:
    """The largest show soonest whether the site works. The rest go by their values, so that a menu is loaded once."""
    names = [item.name for item in model.form.inputs]
    readings.sort(key=lambda reading: -len(reading.ids))
    rest = sorted(readings[LEADING:], key=lambda one: [dict(one.query.filters).get(name, "") for name in names])
    return readings[:LEADING] + rest


def _reading(planner: Planner, listing: Listing) -> QueryReading:
    model = planner.model
    has_all = len(listing.ids) == len(model.ledger.slices[listing.query.filters].ids)
    whole = has_all and is_whole(listing, model.caps) and not model.views.is_outdated(listing)
    return QueryReading(listing.query, listing.purpose, max(listing.pages, 1), frozenset(listing.ids), whole)


def _is_offered(model: SiteModel, served: dict[str, set[str]], reading: QueryReading) -> bool:
    """False once a menu has lost the option. A dependent menu has none until its parent is chosen."""
    part = model.ledger.slices[reading.query.filters]
    menus = ((model.menus[name], value) for name, value in part.filters if name in served and value not in served[name])
    offers = ((value, {one.value for one in (*item.options, *model.options(part, item))}) for item, value in menus)
    return all(value in offered or len(offered) < 2 for value, offered in offers)


def _own(part: Slice, readings: dict[Query, QueryReading]) -> QueryReading | None:
    own = (readings[listing.query] for listing in part.listings.values())
    return min((reading for reading in own if reading.is_whole), key=lambda reading: reading.pages, default=None)


def _leaves(planner: Planner, part: Slice, readings: dict[Query, QueryReading]) -> Iterator[QueryReading]:
    """With no total to give a new record away, the empty slices have to be asked too."""
    if own := _own(part, readings):
        yield own
    elif planner.model.state(part) is not State.WHOLE:
        for split in planner.tree.status(part).splits[:1]:
            for child in split.parts:
                if not (child.ids and child.ids.keys() <= split.presumed):  # the slice's own list shows those
                    yield from _leaves(planner, child, readings)


def _greedy(readings: list[QueryReading], wanted: set[str]) -> list[QueryReading]:
    """Takes the most new records a request. A reading's worth only falls, so a stale figure bounds it."""
    left, chosen = set(wanted), []
    heap = [(-len(one.ids) / one.pages, not one.is_whole, number) for number, one in enumerate(readings)]
    heapify(heap)
    while heap and left:
        stale, is_partial, number = heappop(heap)
        reading = readings[number]
        worth = -len(reading.ids & left) / reading.pages
        if worth == stale:
            chosen.append(reading)
            left -= reading.ids
        elif worth:
            heappush(heap, (worth, is_partial, number))
    return chosen


def _pruned(readings: Iterable[QueryReading], wanted: set[str]) -> list[QueryReading]:
    """Drops, the least worth first, each whose records all come by another."""
    ranked = sorted(readings, key=lambda one: (one.is_whole, len(one.ids & wanted) / one.pages, len(one.ids)))
    holders = Counter(key for reading in ranked for key in reading.ids & wanted)
    kept = []
    for reading in ranked:
        if all(holders[key] > 1 for key in reading.ids & wanted):
            holders.subtract(reading.ids & wanted)
        else:
            kept.append(reading)
    return kept
