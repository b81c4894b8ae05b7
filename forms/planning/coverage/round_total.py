"""A round total may be the cap in disguise. It is tested while its list is read, as the crawl may stop first."""

from collections.abc import Iterator
from functools import cached_property
from math import sqrt

from ...model import Step
from ...model.purposes import CHECK, RANGE_PROBE
from ..behaviour.boxes import Box
from ..behaviour.caps import State, is_round
from ..facts import Slice
from ..site_model import SiteModel
from ..splitting.menus import MenuSplit
from .recapture import LIKENESS

LONG_LIST = 30  # pages: a shorter one is soon read, and then the proof tests it
BEGUN = 0.1  # of the list is read before any test: until then the figure cannot be off by more
MOST_OPTIONS, MOST_WORDS = 12, 8
ENOUGH_HITS = 30
DEVIATIONS, LEAST_SHORTFALL = 1.5, 0.08


class RoundTotal:
    """Of one slice, as the answers stand."""

    def __init__(self, model: SiteModel, whole: Slice) -> None:
        self._model, self._whole = model, whole
        self._total = total = model.caps.total(whole) or 0
        self._may_be_cap = is_round(total) and not model.caps.admits_cuts and total != model.priors.size

    @cached_property
    def is_doubted(self) -> bool:
        return self._may_be_cap and (self._is_untestable or self._is_outnumbered or self._falls_short)

    def next_check(self) -> Step | None:
        """The proof will want these in any case."""
        if not self._is_due:
            return None
        if menu := self._menu:
            return next((Step(self._model.views.query(filters), purpose=CHECK) for filters in menu.pending()), None)
        return next((move.step for move in self._model.format_probes(self._whole, 0)), None)

    def wants_words(self, box: Box) -> bool:
        if not self._is_due or self._menu or not box.answers.may_narrow:
            return False
        return len(self._model.ledger.parts(self._whole, box.name)) <= MOST_WORDS and self._hits[0] < ENOUGH_HITS

    @property
    def _is_due(self) -> bool:
        is_long = self._may_be_cap and self._total >= LONG_LIST * self._model.page_rows
        is_begun = is_long and len(self._whole.own_ids) >= BEGUN * self._total
        return is_begun and self._model.state(self._whole) is State.READING and not self.is_doubted

    @property
    def _menu(self) -> MenuSplit | None:
        model, whole = self._model, self._whole
        usable = (item for name, item in model.menus.items() if model.templates.may_extend(whole, name))
        short = (item for item in usable if 1 < len(model.options(whole, item)) <= MOST_OPTIONS)
        return next((MenuSplit(model, whole, item) for item in short if item.name not in model.ledger.modes), None)

    @property
    def _is_untestable(self) -> bool:
        model = self._model
        others = set(model.dimensions) - model.boxes.keys() - model.templates.rearranging
        return not others and not any(box.answers.may_narrow for box in model.boxes.values())

    @property
    def _is_outnumbered(self) -> bool:
        """By the totals of a menu's options. One that is ignored, and so repeats the list, says nothing."""
        parts = menu.parts if (menu := self._menu) else []
        own = [listing.first_page for listing in self._whole.listings.values()]
        listings = (listing for part in parts for listing in self._model.views.current(part)[:1])
        return sum(one.total or 0 for one in listings if one.first_page not in own) > self._total

    @property
    def _falls_short(self) -> bool:
        """The share of a true total that has been listed is also the share of any word's or window's records."""
        share = min(len(self._whole.own_ids) / self._total, 1)
        return any(
            share * size - listed > max(DEVIATIONS * sqrt(size * share * (1 - share)), LEAST_SHORTFALL * size)
            for size, listed in (self._hits, *self._windows())
        )

    def _windows(self) -> Iterator[tuple[float, float]]:
        """Of a range's first windows: the records that each counts, and those of the list that lie within it."""
        model, own = self._model, self._whole.own_ids
        for name, item in model.ranges.items():
            for part in model.ledger.parts(self._whole, name)[:20]:
                if part.purpose == RANGE_PROBE and (bounds := item.bounds(part.filters)):
                    (low, high), known = bounds, item.positions(own)
                    if known and low is not None and high is not None:
                        within = sum(low <= position <= high for position in known)
                        yield model.caps.total(part) or 0, within * len(own) / len(known)

    @cached_property
    def _hits(self) -> tuple[float, float]:
        """Of words whose lists were read to the end, weighed as for recapture: all, and those that the list has met."""
        model, own = self._model, self._whole.own_ids
        size = listed = 0.0
        for part in (part for name in model.boxes for part in model.ledger.parts(self._whole, name)[:20]):
            if model.state(part) is State.WHOLE:
                weight = 1 / (1 + LIKENESS * len(part.ids))
                met = len(part.ids if len(own) == len(self._whole.ids) else part.ids.keys() & own.keys())
                source = min(met, 1)  # the record from which the word was taken
                size += weight * (len(part.ids) - source)
                listed += weight * (met - source)
        return size, listed
