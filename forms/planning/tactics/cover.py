"""Keyword iteration within one slice: the next terms for one box, by the new records to expect of each."""

from collections import Counter, defaultdict
from collections.abc import Set
from functools import cache
from heapq import nlargest
from math import inf, log1p, log2, prod
from typing import NamedTuple

from ...model.purposes import ANY_OF, FREQUENT, KEYWORD
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State, is_round
from ..behaviour.operators import EXCLUDING
from ..behaviour.terms import Term
from ..coverage.strata import Strata
from ..facts import Odds, Slice
from ..site_model import SiteModel

QUEUE = 12
ASKED_BEFORE_RANKING = 3
FEW_TO_RANK = 1000  # parts of words: so few are ranked after each query, which may have used some up
KEYWORD_BONUS = 1.3  # until the replies say otherwise
MOST_JOINED = 20
RECENT = 60  # queries
PRIOR = 12  # hits that are taken to have shown their term, so that a short list says little
FEW_STRAYS = 3  # records
READ_SHARE = 0.8  # of the known records that show a term: if its list has fewer, the site matched it otherwise

Kind = tuple[str, int]  # terms of one kind tend to miss their forecasts alike


class Forecast(NamedTuple):
    value: str
    gain: float
    kind: Kind


class Cover:
    def __init__(self, model: SiteModel, part: Slice, box: Box, strata: Strata, odds: defaultdict[Kind, Odds]) -> None:
        self._model, self._part, self._box, self._strata, self._odds = model, part, box, strata, odds
        self._index = model.indexes[box.name]
        self._queue: list[Forecast] = []
        self._ranked_at: tuple[int, int, object] = (-1, 0, None)
        self._unseen = 1.0
        self._ranked = 0  # terms
        self._inflation = 1.0

    def best(self, unseen: float) -> Forecast | None:
        asked = self._model.ledger.parts(self._part, self._box.name)
        known, before, key = self._ranked_at
        latest = [self._model.state(part) for part in asked[-3:] if self._box.operators.excludes]
        sources = self._model.ledger.known if self._part in self._strata.all() else self._part.ids
        now = len(sources), len(asked), (self._box.key, latest)
        in_a_row = 1 if self._finds_parts and self._ranked < FEW_TO_RANK else ASKED_BEFORE_RANKING
        if now[0] > 1.15 * known or now[1] - before >= in_a_row or now[2] != key or self._is_spent(before):
            self._ranked_at, self._unseen = now, unseen
            self._queue = self._rank(asked, unseen)
        fresh = (one for one in self._queue if self._model.narrowed(self._part, {self._box.name: one.value}))
        best = max(fresh, key=lambda one: one.gain * self._odds[one.kind].value, default=None)
        return best and Forecast(best.value, best.gain * min(unseen / self._unseen, 1), best.kind)

    @property
    def _finds_parts(self) -> bool:
        return self._box.match is Match.SUBSTRING or (self._box.match is Match.PREFIX and self._box.can_sample)

    def _is_spent(self, asked_before: int) -> bool:
        return 0 < len(self._queue) <= len(self._model.ledger.parts(self._part, self._box.name)) - asked_before

    def _rank(self, asked: list[Slice], unseen: float) -> list[Forecast]:
        box = self._box
        values = {box.term_in(part.filters): self._model.state(part) is State.WHOLE for part in asked}
        cut = {box.term_in(part.filters) for part in asked if box.operators.joiner and self._may_be_cut(part)}
        used = {
            word: is_whole for value, is_whole in values.items() if value not in cut for word in box.words_of(value)
        }
        overflowing = Counter(word for value in cut for word in box.words_of(value))
        used |= {word: False for word, count in overflowing.items() if count > 1 and word not in used}
        read = self._read(asked) if box.match in (Match.PREFIX, Match.SUBSTRING) else []
        holds = str.startswith if box.match is Match.PREFIX else str.__contains__
        is_spent = cache(lambda word: word in used or any(holds(word, value) for value in read))
        is_capped = bool(self._model.caps.cap)
        escaping = self._strata.escaping(self._part) if self._part in self._strata.all() else None
        spent = is_spent if self._finds_parts else None
        found = self._index.rank(self._part, unseen, spent, escaping, is_capped=is_capped)
        self._ranked, self._inflation = len(found), self._hits_per_showing(asked)
        terms = [term for term in found if not used.get(term.text)]
        forecasts = {term.text: self._forecast(term, unseen) for term in terms if term.text not in values}
        ranked = nlargest(
            20 * QUEUE, forecasts.values(), key=lambda one: (one.gain * self._odds[one.kind].value, one.value)
        )
        ranked = [one for one in ranked if not any(holds(one.value, value) for value in read)]
        if not box.operators.joiner:
            return [one._replace(value=box.value_for(one.value)) for one in ranked[:QUEUE]]
        by_text = {term.text: term for term in terms if term.text not in used}
        if rest := self._beyond_widest(asked, list(by_text.values()), unseen):
            return [rest]
        safe = self._model.caps.safe_size or (self._model.caps.longest if cut else None)
        fresh = [by_text[one.value] for one in ranked if one.value in by_text]
        return self._joined(fresh, unseen, safe and safe / self._inflation, values.keys())

    def _hits_per_showing(self, asked: list[Slice]) -> float:
        """Where the rows show little of the text that is searched, a term's list is longer than they suggest."""
        if not self._model.caps.safe_size:
            return 1
        counts = self._index.frequencies(self._part)
        whole = (part for part in asked[-RECENT:] if self._model.state(part) is State.WHOLE)
        sizes = [(len(part.ids), counts[term]) for part in whole if counts.get(term := self._box.term_in(part.filters))]
        return max((sum(hits for hits, _ in sizes) + PRIOR) / (sum(shown for _, shown in sizes) + PRIOR), 1)

    def _may_be_cut(self, part: Slice) -> bool:
        """Of a query for any of many words, which are then asked again in fewer at a time."""
        model, count = self._model, len(part.own_ids)
        if len(self._box.words_of(dict(part.filters)[self._box.name])) < 2:
            return False
        if len(dict(part.filters)[self._box.name]) > self._box.max_length:
            return True
        if model.state(part) is not State.WHOLE:
            return model.state(part) in (State.OVERFLOW, State.SUSPECT)
        return is_round(count) and count == model.caps.longest and not model.caps.admits_cuts

    def _beyond_widest(self, asked: list[Slice], terms: list[Term], unseen: float) -> Forecast | None:
        """Once one query has read most of the slice, excluding its words leaves mostly new records."""
        box = self._box
        read = (part for part in asked if self._model.state(part) is State.WHOLE)
        widest = max(read, key=lambda part: len(part.ids), default=None)
        can_exclude = box.operators.excludes and box.operators.joiner
        if not (can_exclude and widest and 2 * len(widest.ids) > len(self._part.ids)):
            return None
        ending = f"{EXCLUDING}{dict(widest.filters)[box.name].partition(EXCLUDING)[0].removeprefix('(')})"
        chosen = nlargest(MOST_JOINED, terms, key=lambda term: (term.share, term.text))
        while len(value := f"({self._any_of(chosen)}{ending}") > box.max_length and chosen:
            chosen.pop()
        share = 1 - prod(1 - term.share for term in chosen)
        known = share * (len(self._part.ids) - len(widest.ids))
        return Forecast(value, self._gain(share, known, unseen), (ANY_OF, 1)) if chosen else None

    def _any_of(self, terms: list[Term]) -> str:
        return (self._box.operators.joiner or "").join(self._box.value_for(term.text) for term in terms)

    def _read(self, asked: list[Slice]) -> list[str]:
        """The terms that no longer one can add to. An empty answer to a short one may mean that it was too short."""
        is_plain = self._box.match is Match.PREFIX and not self._box.fragments.wildcard
        counts = {} if is_plain else self._index.frequencies(self._part)  # they may be of unsearched columns too
        whole = (part for part in asked if part.ids and self._model.state(part) is State.WHOLE)
        sizes = ((self._box.term_in(part.filters), len(part.ids)) for part in whole)
        return [term for term, size in sizes if size + FEW_STRAYS >= READ_SHARE * counts.get(term, 0)]

    def _forecast(self, term: Term, unseen: float) -> Forecast:
        gain = self._gain(term.share, term.known, unseen) * (KEYWORD_BONUS if term.is_keyword else 1)
        if not self._model.caps.cap:
            # One long list brings each of its records once, where many short ones would overlap.
            frequency = min(term.known / max(len(self._part.ids), 1), 0.9)
            gain *= -log1p(-frequency) / frequency if frequency else 1
        return Forecast(term.text, gain, (KEYWORD if term.is_keyword else FREQUENT, min(int(log2(term.known + 1)), 7)))

    def _gain(self, share: float, known: float, unseen: float) -> float:
        new = share * unseen
        matches = known + new
        cap = (self._model.caps.safe_size or inf) / self._inflation
        # A cap lets the same records through first each time, and those are mostly known.
        within_cap = 1 if matches <= cap else max(1 - known / cap, 0.2 * cap / matches)
        return new * min(self._model.page_rows / matches, 1) * within_cap

    def _joined(self, terms: list[Term], unseen: float, safe: float | None, asked: Set[str]) -> list[Forecast]:
        """One query for any of many terms fills its pages, and brings each record once."""
        size = len(self._part.ids) or 1
        is_early = unseen > size and not safe
        longest = self._box.max_length / (1 + self._box.operators.excludes)  # leaves room to exclude these words later
        chosen: list[Term] = []
        missed = not_known = 1.0
        for term in sorted(terms, key=lambda term: -term.share) if is_early else terms:
            next_missed, next_not_known = missed * (1 - term.share), not_known * (1 - min(term.known / size, 1))
            matches = (1 - next_missed) * unseen + (1 - next_not_known) * size
            is_too_long = len(self._any_of([*chosen, term])) > longest or len(chosen) >= MOST_JOINED
            is_kin = self._finds_parts and any(one.text in term.text or term.text in one.text for one in chosen)
            is_repeat = self._box.fragments.term(self._any_of([*chosen, term])) in asked  # and was cut
            if not (is_too_long or is_kin or is_repeat) and not (chosen and safe and matches > 0.7 * safe):
                chosen.append(term)
                missed, not_known = next_missed, next_not_known
        gain = self._gain(1 - missed, (1 - not_known) * size, unseen) if chosen else 0
        return [Forecast(self._any_of(chosen), gain, (ANY_OF, 0))] if chosen else []
