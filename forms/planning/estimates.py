"""How many records a slice still hides: counted against a total where there is one, and otherwise estimated."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import pairwise
from math import inf, prod, sqrt

from ..outcome import Outcome
from ..query import Query, Values
from .boxes import EXCLUDING, Box, Match
from .branches import Branches
from .caps import State
from .ledger import Slice
from .listing import Listing
from .survey import Survey
from .sweep import Sweep
from .tree import REORDER, Split, Tree, strays
from .values import ColumnValues

ENOUGH_RECAPTURES, ENOUGH_QUERIES = 150, 6
# Records that few terms match are the last to be found, so recaptures understate what is missing.
RARITY = 1.4


@dataclass(frozen=True, slots=True)
class Missing:
    least: float = 0
    likely: float = 0
    most: float = 0
    is_counted: bool = True  # from the site's own totals

    def __add__(self, other: Missing) -> Missing:
        is_counted = self.is_counted and other.is_counted
        return Missing(self.least + other.least, self.likely + other.likely, self.most + other.most, is_counted)


def about(likely: float, spread: float, slack: float = 0) -> Missing:
    return Missing(max(likely / spread - 3, 0), likely, likely * spread + slack, is_counted=False)


@dataclass(frozen=True, slots=True)
class Catch:
    """One page of a text query, or of the slice in another order."""

    query: Query
    known: int  # in the slice, before the page
    new: int
    recaptured: int
    pool: int  # known records that the page could have brought again


class Estimator:
    def __init__(self, survey: Survey, tree: Tree, branches: Branches, values: ColumnValues) -> None:
        self._survey, self._tree, self._branches, self._values = survey, tree, branches, values
        self._catches: defaultdict[Values, deque[Catch]] = defaultdict(lambda: deque(maxlen=300))

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        survey, filters = self._survey, listing.query.filters
        if listing.purpose == REORDER and outcome.records:
            known, rows = len(survey.ledger.slices[filters].ids) - new, len(outcome.records)
            pool = max(known - len(listing.ids) + rows, 1)
            self._catches[filters].append(Catch(listing.query, known, new, rows - new, pool))
        for name in (name for name, value in filters if name in survey.boxes and outcome.records and EXCLUDING not in value):
            whole = survey.ledger.slices.get(survey.ledger.without(filters, name))
            if whole is None:
                continue
            rows, known = len({record.id for record in outcome.records}), len(whole.ids) - new
            supplier = outcome.step.page == 1  # the term was taken from a known record, which is bound to come back
            pool = known - (len(survey.ledger.slices[filters].ids) - rows)
            if pool > 0 and len(survey.ledger.slices[filters].listings) == 1:
                self._catches[whole.filters].append(
                    Catch(listing.query, known, new, max(rows - new - supplier, 0), pool)
                )

    def stated_size(self) -> int | None:
        """What the form's page says the collection holds, while the harvest does not contradict it."""
        size, brief = self._survey.brief.size, self._survey.brief
        return size if size and not brief.held and size >= len(self._survey.ledger.known) else None

    def unseen(self, part: Slice) -> float:
        """A figure to plan by, even where none could be reported."""
        counted = self._counted(part)
        missing = counted or self._by_recapture(part)
        guess = max(len(part.ids), 5 * self._survey.page_rows) if not part.filters else len(part.ids) / 2
        return max(missing.likely if missing and missing.most < inf else guess, 1)

    def _counted(self, part: Slice) -> Missing | None:
        unmet = self._survey.caps.unmet(part)
        if unmet is None and not part.filters and (size := self.stated_size()):
            unmet = size - len(self._survey.ledger.known)
        return None if unmet is None else Missing(unmet, unmet, unmet)

    def missing(self, part: Slice) -> Missing:
        """`most` is infinite where nothing bounds it."""
        survey = self._survey
        if survey.state(part) is State.WHOLE:
            return Missing()
        if counted := self._counted(part):
            return counted
        rough = max((listing.rough_total or 0 for listing in part.listings.values()), default=0)
        standing = self._tree.standing(part)
        estimate = self._by_text(part) if standing.is_loose else None
        if not estimate and standing.splits:
            estimate = self._by_splits(part, standing.splits, standing.is_loose)
        if (not estimate or estimate.most == inf) and rough > len(part.ids):
            return Missing(max(0.75 * rough - len(part.ids), 0), rough - len(part.ids), 1.5 * rough, is_counted=False)
        return estimate or Missing(0, max(len(part.ids), survey.page_rows) / 2, inf, is_counted=False)

    def _by_text(self, part: Slice) -> Missing | None:
        closed = [box for box in self._survey.boxes.values() if box.match is Match.EXACT]
        by_values = next(filter(None, (self._by_values(part, box) for box in closed)), None)
        return by_values or self._by_recapture(part)

    def _by_recapture(self, part: Slice) -> Missing | None:
        """The share of new records among recent hits is about the share that is still unseen."""
        recent: list[Catch] = []
        queries: set[Query] = set()
        recaptured = 0
        for catch in reversed(self._catches.get(part.filters, ())):
            if recaptured >= ENOUGH_RECAPTURES and len(queries) >= ENOUGH_QUERIES:
                break
            recent.append(catch)
            queries.add(catch.query)
            recaptured += catch.recaptured
        if recaptured < 5 or len(queries) < 2:
            return None
        known, new = len(part.ids), sum(catch.new for catch in recent)
        weights = [catch.recaptured / catch.pool for catch in recent]
        size = (new + 0.5 + sum(weight * catch.known for weight, catch in zip(weights, recent, strict=True))) / sum(
            weights
        )
        unseen = max(size - known, 0.5 / sum(weights) / 4) * RARITY
        floor = self._largest_total(part) - known
        spread = 2 + 4 / sqrt(len(queries))
        return Missing(
            max(unseen / spread - 3, floor, 0), max(unseen, floor), max(unseen, floor) * spread + 0.02 * known, False
        )

    def _largest_total(self, part: Slice) -> int:
        narrower = (child for name in self._survey.boxes for child in self._survey.ledger.parts(part, name)[-200:])
        return max((listing.total or 0 for child in narrower for listing in child.listings.values()), default=0)

    def _by_values(self, part: Slice, box: Box) -> Missing | None:
        """Values are like a menu's options, if a column other than the box's own tells which there are."""
        survey = self._survey
        asked = survey.ledger.parts(part, box.name)
        others = [name for name in self._values.columns_for(box) if name not in box.echoes[:1]]
        if sum(bool(child.ids) for child in asked) < 5 or not others:
            return None
        known = {entry.value for entry in self._values.entries(box, fresh=True)}
        unasked = sum(survey.narrowed(part, {box.name: value}) is not None for value in known)
        mentions: defaultdict[str, int] = defaultdict(int)
        for row in survey.ledger.sample(part.ids, 10_000):
            for name in others:
                mentions[row.get(name, "")] += 1
        once, twice = (sum(count == times for count in mentions.values()) for times in (1, 2))
        unknown = once * (once - 1) / (2 * (twice + 1))  # Chao's lower bound
        recent = asked[-max(len(asked) // 4, 5) :]
        each = (sum(own.new for child in recent for own in child.listings.values()) + 0.5) / len(recent)
        unfinished = (child for child in self._branches.unsettled() if child in asked)
        return sum(map(self._bounded, unfinished), about((unasked + unknown / 2) * each, 2.5, 0.02 * len(part.ids)))

    def _bounded(self, part: Slice) -> Missing:
        """One unfinished part among many finished ones is taken to be no giant."""
        missing = self.missing(part)
        is_reading = self._survey.state(part) is State.READING or self._tree.standing(part).is_busy
        return about(missing.likely, 8) if missing.most == inf and is_reading else missing

    def _by_splits(self, part: Slice, splits: list[Split], is_loose: bool) -> Missing | None:
        first = splits[0]
        unasked = self._unasked(part, first)
        if unasked is None:
            return None
        missing = sum(map(self._bounded, first.parts), unasked)
        sample = part.own_ids.keys()
        if unasked.likely or not (is_loose or len(splits) > 1):
            return missing + about(0, 1, len(part.ids) * min(3 / max(len(sample) + self._cross_checked(part), 1), 0.25))
        # The slice's own rows are a sample of it, and show what share has no value for each input.
        left = [strays(part, split) for split in splits if next(split.pending(), None) is None]
        shares = [max(len(found & sample) / max(len(sample), 1), len(found) / len(part.ids)) for found in left]
        valueless = prod(shares) * len(part.ids) / max(1 - prod(shares), 0.2)
        return missing + about(max(valueless - len(set.intersection(*left)), 0.5), 2.5, 0.02 * len(part.ids))

    def _cross_checked(self, part: Slice) -> int:
        """Rows that came by another way than the splits, and could have shown a record that those miss."""
        ledger = self._survey.ledger
        split = {split.dimension for split in self._tree.standing(part).splits}
        return sum(
            len(child.ids)
            for name in self._survey.dimensions
            if name not in split
            for child in ledger.parts(part, name)
        )

    def _unasked(self, part: Slice, split: Split) -> Missing | None:
        pending = sum(1 for _ in split.pending())
        if not pending and not split.has_holes:
            return Missing()
        if len(split.parts) < 3:
            return None
        read = set().union(*(child.ids for child in split.parts))
        if isinstance(split, Sweep):
            return self._unswept(part, split, read)
        size = sum(len(child.ids) + self._bounded(child).likely for child in split.parts)
        ahead = len(part.ids) - len(read) - len(split.presumed)
        return about(max(pending * size / len(split.parts) - max(ahead, 0), 1), 1.5 + 4 / sqrt(len(split.parts)))

    def _unswept(self, part: Slice, sweep: Sweep, read: set[str]) -> Missing | None:
        """Unless the slice's own rows come sorted along the range, the share of them passed is the share of all."""
        sample = part.own_ids.keys()
        steps = list(pairwise(self._survey.ranges[sweep.dimension].positions(sample)))
        passed = len(read & sample)
        if passed < 3 or not 0.2 < sum(left < right for left, right in steps) / max(len(steps), 1) < 0.8:
            return None
        return about(max(len(read) * len(sample) / passed - len(part.ids), 1), 1.2 + 3 / sqrt(passed))
