"""The queries that are still wanted of a list that looks whole: the cheapest and those aimed at its far end first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice
from math import ceil, inf

from ...model import Step, Values
from ...model.purposes import CHECK
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State, is_round
from ..behaviour.obedience import Obedience
from ..behaviour.ranges import RangeInput
from ..facts import Listing, Slice
from ..site_model import SiteModel
from ..splitting.arrangements import Arrangements
from ..splitting.tree import Split
from .clearance import SHORT_LIST, Clearance
from .omissions import WORDS
from .short_lists import lists_under_cap

WHOLE_SPLIT = 60  # requests: a split that takes no more is asked in full
SAMPLED_PARTS = 3
BOXES = 2
FAR_TERMS = 3
TERM_REQUESTS, TERM_REQUESTS_IF_ROUND = 16, 28  # for each box
AMPLE_REACH = 10_000  # records: a cap that hid one in a thousand would have shown ten times
ROWS_SAMPLED = 600
REACH_FOR_AN_ESTIMATE = 0.9  # of the known records. A proof wants them all


class CheckQueries:
    def __init__(self, model: SiteModel, arrangements: Arrangements, clearance: Clearance) -> None:
        self._model, self._arrangements = model, arrangements
        self._clearance, self._whole = clearance, clearance.whole

    def wanted(self, *, for_proof: bool) -> Iterator[Step]:
        clearance, reach = self._clearance, 1 if for_proof else REACH_FOR_AN_ESTIMATE
        if self._model.state(self._whole) is not State.WHOLE:
            yield from self._cross_checks()
        elif not clearance.is_split_whole:
            yield from chain(self._other_order(), self._far_terms(), self._outer_windows(), self._surpluses())
            yield from chain.from_iterable(map(self._split, clearance.splits))
            yield from chain.from_iterable(self._covering_terms(box, reach) for box in self._boxes())
            yield from () if clearance.reaches_far_end else self._last_resorts()

    def near_cap(self) -> Iterator[Step]:
        if not self._clearance.reaches_most:
            yield from chain(self._far_terms(), *map(self._covering_terms, self._boxes()))

    def _cross_checks(self) -> Iterator[Step]:
        """Of records that were gathered by one input, others may find some that have no value for it."""
        model = self._model
        for split in islice((one for one in self._clearance.splits if one.dimension not in self._clearance.in_tree), 1):
            yield from self._sampled(split)
        if not self._clearance.in_tree.isdisjoint(model.ranges):
            yield from self._to_their_end()
        for box in self._boxes():
            yield from self._terms(box, chain(model.priors.seeds[:1], self._unreached_terms(box)), FAR_TERMS)

    def _to_their_end(self) -> Iterator[Step]:
        """Records with no date sort last, so only a list that fits under the cap can show them."""
        model = self._model
        for filters, known in lists_under_cap(model, self._whole, self._clearance.in_tree):
            if not (part := model.ledger.slices.get(filters)):
                yield from self._ask([filters])
            elif model.caps.total(part) != known:
                yield from (own.next_step() for own in model.views.current(part) if own.is_open and not own.busy)

    def _asked(self, dimension: str) -> list[Slice]:
        return [part for part in self._model.ledger.parts(self._whole, dimension) if part.purpose == CHECK]

    def _ask(self, filters: Iterable[Values | None]) -> Iterator[Step]:
        for first in islice(filter(None, filters), 1):
            yield Step(self._model.views.query(first), purpose=CHECK)

    def _unsettled(self, parts: Iterable[Slice]) -> list[Listing]:
        """The shortest first."""
        views, clearance, size = self._model.views, self._clearance, len(self._whole.ids)
        listings = (own for part in parts for own in views.current(part) if own.is_open and not own.busy)
        narrower = (own for own in listings if not self._may_be_the_same(own) and (own.total or 0) != size)
        return sorted((own for own in narrower if not clearance.counted(own)), key=lambda own: own.total or 0)

    def _may_be_the_same(self, listing: Listing) -> bool:
        rearranging = self._model.templates.rearranging
        return not rearranging.isdisjoint(self._model.ledger.template(listing.query.filters))

    def _pages(self, parts: Iterable[Slice], most: float = SHORT_LIST) -> Iterator[Step]:
        """What a cap hides comes last, so a list that is too long to finish is not begun."""
        for listing in self._unsettled(parts):
            if listing.pages < most and (listing.total or 0) <= most * self._model.page_rows:
                yield listing.next_step()

    def _other_order(self) -> Iterator[Step]:
        if self._whole.own_ids and not any(own.purpose == CHECK for own in self._whole.listings.values()):
            yield from (Step(query, purpose=CHECK) for query in islice(self._arrangements.untried(self._whole), 1))

    def _outer_windows(self) -> Iterator[Step]:
        """Beyond the least and the greatest value known lies what a sorted list lost, or a default period left out."""
        model = self._model
        yield from (move.step for move in model.format_probes(model.ledger.root, 0))
        for name, item in model.ranges.items():
            if model.templates.may_extend(self._whole, name):
                yield from self._ask(model.narrowed(self._whole, one) for one in item.outer_windows(self._whole.ids))
                yield from self._pages(self._asked(name))

    def _surpluses(self) -> Iterator[Step]:
        """A total that counts more than the known records is followed up, however long its list."""
        surplus = [own for own, count in self._clearance.counts.items() if count.has_surplus]
        shortest = min(surplus, key=lambda own: own.total or 0, default=None)
        if shortest and not shortest.busy:
            yield shortest.next_step()

    def _split(self, split: Split) -> Iterator[Step]:
        model = self._model
        parts = len(split.parts) + sum(1 for _ in islice(split.pending(), WHOLE_SPLIT))
        has_totals = bool(model.caps.total(self._whole))
        can_read = parts + len(self._whole.ids) / model.page_rows <= WHOLE_SPLIT
        is_spent = sum(
            own.pages for name in model.menus for part in self._asked(name) for own in part.listings.values()
        )
        if not (can_read or (has_totals and parts <= WHOLE_SPLIT)) or is_spent > 1.5 * WHOLE_SPLIT:
            yield from self._sampled(split)
            return
        reading = self._pages(split.parts, WHOLE_SPLIT if can_read else SHORT_LIST)
        asking = self._ask(split.pending() if len(self._asked(split.dimension)) < WHOLE_SPLIT else ())
        yield from chain(reading, asking) if split.is_sequential and not has_totals else chain(asking, reading)

    def _sampled(self, split: Split) -> Iterator[Step]:
        asked = self._asked(split.dimension)
        yield from self._pages(asked)
        if len(asked) < SAMPLED_PARTS:
            yield from self._ask(self._far_first(split))

    def _far_first(self, split: Split) -> list[Values]:
        if (axis := self._model.ranges.get(split.dimension)) and axis.takes_points:
            return _nearest_first(split, axis, self._far_rows())
        shown = {text.casefold() for row in self._far_rows() for text in row.values()}
        item = self._model.menus.get(split.dimension)
        options = self._model.options(self._whole, item) if item else ()
        far = {one.value for one in options if not shown.isdisjoint((one.label.casefold(), one.value.casefold()))}
        return sorted(split.pending(), key=lambda filters: dict(filters).get(split.dimension) not in far)

    def _far_rows(self) -> list[dict[str, str]]:
        return self._model.ledger.sample([rows[0] for rows in self._clearance.far_ends])

    def _boxes(self) -> list[Box]:
        model = self._model
        free = (box for box in model.boxes.values() if box.name not in dict(self._whole.filters))
        heeded = (box for box in free if box.name not in model.templates.rearranging)
        usable = (box for box in heeded if box.obedience is not Obedience.IGNORED and box.match is not Match.EXACT)
        return list(islice(usable, BOXES))

    def _terms(self, box: Box, terms: Iterable[str], count: float, most: float = SHORT_LIST) -> Iterator[Step]:
        """Asks these until `count` of the box's checks have found records, or too many have found none."""
        asked = self._asked(box.name)
        yield from self._pages(asked, most)
        telling = sum(bool(part.ids) for part in asked)
        if telling < count and len(asked) - telling < 3 + telling:
            yield from self._ask(self._model.narrowed(self._whole, {box.name: box.value_for(term)}) for term in terms)

    def _far_terms(self) -> Iterator[Step]:
        rows = self._far_rows()
        for box in self._boxes() if rows else ():
            seeds = self._model.priors.seeds[:1]  # a seed owes nothing to the records seen
            yield from self._terms(box, chain(self._terms_of(box, rows), seeds), FAR_TERMS * len(rows))

    def _terms_of(self, box: Box, rows: list[dict[str, str]]) -> Iterator[str]:
        """Of each row in turn. The word by which a list may be sorted comes first, then the commonest that fit."""
        counts = self._model.indexes[box.name].frequencies(self._whole)
        most = min(SHORT_LIST * self._model.page_rows, len(self._whole.ids) - 1)

        def ranked(row: dict[str, str]) -> list[str]:
            heads = tuple(box.text(row).lower().split("\n"))
            terms = [term for term in box.candidates(row) if counts.get(term, 1) < len(self._whole.ids)]

            def promise(term: str) -> tuple[bool, bool, bool, float, str]:
                leads, count = any(head.startswith(term) for head in heads), counts.get(term, 1)
                return not _is_word(term), count > most, not leads, abs(count - most), term

            return sorted(terms, key=promise)

        by_row = [ranked(row)[: 2 * FAR_TERMS] for row in rows]
        yield from (terms[rank] for rank in range(2 * FAR_TERMS) for terms in by_row if rank < len(terms))

    def _covering_terms(self, box: Box, reach: float = 1) -> Iterator[Step]:
        """Until this share of the known records is reached. A number that might be chosen as a limit buys more."""
        model, whole = self._model, self._whole
        spent = sum(max(own.pages, 1) for part in self._asked(box.name) for own in part.listings.values())
        reached = len(self._clearance.reached)
        budget = TERM_REQUESTS_IF_ROUND if is_round(len(whole.ids)) and reached < AMPLE_REACH else TERM_REQUESTS
        if spent >= budget or reached >= reach * len(whole.ids):
            return
        if box.match is Match.UNKNOWN and (probe := box.probe()):
            context = model.ledger.slices.get(box.context, model.ledger.root)
            if filters := model.narrowed(context, {box.name: probe[0]}):
                yield Step(model.views.query(filters), purpose=probe[1])
        seeds = model.priors.seeds[: WORDS if reach == 1 and whole is model.base else 1]  # a proof asks them anyway
        yield from self._terms(box, chain(seeds, self._unreached_terms(box)), inf)

    def _unreached_terms(self, box: Box) -> Iterator[str]:
        """By the records that each would reach for a request."""
        model, whole, index = self._model, self._whole, self._model.indexes[box.name]
        counts = index.frequencies(whole)
        unreached = list(filterfalse(self._clearance.reached.__contains__, whole.ids)) or list(whole.ids)
        sampled = ((key, model.ledger.rows.get(key)) for key in unreached[:: len(unreached) // ROWS_SAMPLED + 1])
        gains = Counter(term for key, row in sampled if row for term in index.of(key, row))
        is_counted = bool(model.caps.total(whole) and self._clearance.tallies.credible(whole, box.name))
        most = len(whole.ids) / 2 if is_counted else min(2 * model.page_rows, len(whole.ids) / 2)

        def promise(term: str) -> tuple[bool, bool, float, str]:
            count = counts.get(term, 1)
            pages = 1 if is_counted else ceil(count / model.page_rows)
            is_apt = _is_word(term) or (box.match in (Match.PREFIX, Match.SUBSTRING) and term.isalpha())
            return count > most, not is_apt, -gains[term] / pages if count <= most else count, term

        yield from sorted((term for term in gains if counts.get(term, 1) < len(whole.ids)), key=promise)

    def _as_shown(self, box: Box) -> Iterator[str]:
        """For a box that finds no word: the value that most records share, letter for letter."""
        rows = self._model.ledger.sample(self._whole.ids, ROWS_SAMPLED)
        for column in sorted(box.columns())[:BOXES]:
            counts = Counter(row[column] for row in rows if column in row)
            yield from (text for text, count in counts.most_common(1) if 1 < count < len(rows))

    def _last_resorts(self) -> Iterator[Step]:
        """Whatever it costs, until the far end is reached."""
        model, whole = self._model, self._whole
        for box in (box for box in self._boxes() if not box.hits):
            yield from self._ask(model.narrowed(whole, {box.name: value}) for value in self._as_shown(box))
        orders = [own for own in model.views.current(whole) if own.purpose == CHECK]
        if whole.own_ids and len(orders) < SAMPLED_PARTS:
            yield from (Step(query, purpose=CHECK) for query in islice(self._arrangements.untried(whole), 1))
        for split in self._clearance.splits:
            yield from islice(self._pages(split.parts, inf), 1)
            yield from self._ask(self._far_first(split) if len(self._asked(split.dimension)) < WHOLE_SPLIT else ())
        yield from islice(self._pages((part for box in self._boxes() for part in self._asked(box.name)), inf), 1)
        usual = self._clearance.listing
        for order in orders if usual else ():
            if order.is_open and not order.busy and usual and order.first_page != usual.first_page:
                yield order.next_step()


def _nearest_first(split: Split, item: RangeInput, far_rows: list[dict[str, str]]) -> list[Values]:
    """A list that is sorted by the day goes on just past its last row."""
    end = next(filter(None, map(item.position_of, far_rows)), 0)
    return sorted(split.pending(), key=lambda filters: abs(((item.bounds(filters) or (0,))[0] or 0) - end))


def _is_word(term: str) -> bool:
    """Unlike a number or a short word, which a site may drop."""
    return term.isalpha() and (len(term) >= 4 or not term.isascii())
