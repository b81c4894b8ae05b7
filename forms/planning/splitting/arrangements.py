"""The other orders in which a slice can be listed: to see past a cap from its far end, or to page without loss."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ....lvs.labels import labels_match
from ...model import Outcome, Query
from ..facts import Ending, Listing, Odds, Slice
from ..site_model import SiteModel

_DESCENDING = re.compile(r"^-|desc|rev|down|oldest|z\W*a\b|降|倒|↓|▼", re.IGNORECASE)

Arrangement = tuple[str, str]  # an input or URL parameter, and its value


class Arrangements:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._labels: dict[Arrangement, str] = {}
        for item in model.sorts:
            self._labels |= {(item.name, option.value): option.label for option in model.alternatives(item)}
        self._odds: defaultdict[Arrangement, Odds] = defaultdict(lambda: Odds(0.9, memory=0.4))
        self._any_odds = Odds(1.0, memory=0.6)
        self._tried: set[Arrangement] = set()

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        for offer in outcome.offers:
            if offer.role == "sort" and offer.name not in self._model.untouched:
                self._labels |= {(offer.name, value): value for value in offer.values}
        part = self._model.ledger.slices[listing.query.filters]
        for arrangement in self._of(listing.query):
            if outcome.step.page == 1 and len(part.listings) > 1:
                share = new / max(len(outcome.records), 1)
                self._odds[arrangement].update(share)
                self._any_odds.update(share)
                self._tried.add(arrangement)
            is_steady = listing.ending is Ending.LAST_PAGE and listing.pages > 1 and not listing.is_unstable
            if is_steady and any(other.is_unstable for other in part.listings.values()):
                self._model.views.learned.update([arrangement])

    def odds(self, query: Query) -> float:
        """The share of new records to expect on the first page in this order."""
        return min((self._odds_of(arrangement) for arrangement in self._of(query)), default=0)

    def _odds_of(self, arrangement: Arrangement) -> float:
        return self._odds[arrangement].value * (1 if arrangement in self._tried else self._any_odds.value)

    def _of(self, query: Query) -> list[Arrangement]:
        usual = self._model.views.learned
        return [pair for pair in query.view if pair in self._all() and usual.get(pair[0]) != pair[1]]

    def _all(self) -> dict[Arrangement, str]:
        model = self._model
        found = (model.menus[name] for name in model.menus if name in model.templates.rearranging)
        return self._labels | {(item.name, one.value): one.label for item in found for one in model.alternatives(item)}

    def untried(self, part: Slice, *, stable_first: bool = False) -> Iterator[Query]:
        labels = self._all()
        unique = self._unique_columns(part) if stable_first and labels else []

        def promise(arrangement: Arrangement) -> tuple[bool, float, bool]:
            words = (labels[arrangement], arrangement[1])
            breaks_ties = any(labels_match(word, column) for word in words for column in unique)
            is_reversed = any(_DESCENDING.search(word) for word in (*words, arrangement[0]))
            return breaks_ties, self._odds_of(arrangement), is_reversed

        for name, value in sorted(labels, key=promise, reverse=True):
            query = self._model.views.query(part.filters, {name: value})
            if query not in self._model.ledger.listings:
                yield query

    def _unique_columns(self, part: Slice) -> list[str]:
        rows = self._model.ledger.sample(part.ids, 200)
        return [name for name in (rows[0] if rows else ()) if len({row.get(name) for row in rows}) == len(rows)]
