"""Capture and recapture, after Good and Turing: the share of a fair sample that no other query has found is about the
share of all records that no query has found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import exp, hypot, inf, sqrt

from ....lvs.terms import terms
from ...model import Outcome
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State
from ..behaviour.obedience import Obedience
from ..behaviour.operators import EXCLUDING
from ..facts import Listing, Slice
from ..site_model import SiteModel

LISTS_KEPT = 300  # the latest, of one box in one slice
SHORTEST_CAP = 20
SHORT_LIST = 40  # records
LIKENESS = 0.1  # the records of one list share a topic, so each further one says less
# Fitted on simulated sites. The records that are hardest to find are rare in samples too. But a hit has used up one of
# its record's words, so where records have few, it looks lonelier than it is.
RARITY, TAIL, BREVITY = 1.5, 0.85, 2.3
MODEL_ERROR = 0.2  # the standard deviation, in log odds, that no size of sample removes
DEVIATIONS = 2
BRIEFEST = 0.4


@dataclass(frozen=True, slots=True)
class Catch:
    """A sample's hits, each weighed by what it adds to the others of its list."""

    lone: float  # found by no other query, before or since
    recaptured: float
    brevity: float  # one over the number of words by which a record can be found

    @property
    def size(self) -> float:
        return self.lone + self.recaptured

    def __add__(self, other: "Catch") -> "Catch":
        return Catch(self.lone + other.lone, self.recaptured + other.recaptured, other.brevity)

    @property
    def odds(self) -> float:
        """Records missing for each one known."""
        return float(RARITY * exp(-BREVITY * self.brevity) * ((self.lone + 0.5) / (self.recaptured + 0.5)) ** TAIL)

    @property
    def spread(self) -> float:
        """The factor by which the odds may be off."""
        return exp(DEVIATIONS * hypot(MODEL_ERROR, TAIL * sqrt(1 / (self.lone + 1) + 1 / (self.recaptured + 0.5))))

    @property
    def error(self) -> float:
        """The standard error of the share recaptured."""
        return sqrt((self.lone + 1) * (self.recaptured + 1) / (self.size + 2) ** 3)


def never_seen(sightings: Iterable[int]) -> float:
    """Chao's lower bound, from how often each of the others was seen."""
    times = Counter(sightings)
    return times[1] * (times[1] - 1) / (2 * (times[2] + 1))


class Recaptures:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._finders: dict[str, list[Listing]] = {}  # of the records that words have found; none once two words have
        self._lone: Counter[Listing] = Counter()
        self._bound: Counter[Listing] = Counter()  # hits that a list of a kindred word had held, and so are no sample
        self._rare: dict[Listing, list[str]] = {}  # the words of the short lists
        self._kin: defaultdict[Listing, set[Listing]] = defaultdict(set)  # earlier ones, which it was bound to meet
        self._words = self._matches = 0  # in some hits' texts, and those of them that the query matched

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        typed, rows = self._typed(listing), self._model.ledger.rows
        for name, value in typed if outcome.step.page == 1 and outcome.records else ():
            self._note_first_page(outcome, listing, self._model.boxes[name], value)
        is_rare = listing in self._rare
        kin = [one for one in self._kin.get(listing, ()) if not one.was_cut]
        for record in outcome.records:
            self._bound[listing] += any(record.id in one.ids for one in kin)
            if finders := self._finders.get(record.id):
                if self._typed(finders[0]) == typed:  # the same word under another setting is no recapture
                    if all(one.query.filters != listing.query.filters for one in finders):
                        finders.append(listing)
                        self._lone[listing] += 1
                elif not is_rare or self._kin[listing].isdisjoint(finders):
                    self._finders[record.id] = []
                    self._lone.subtract(finders)
            elif typed and record.id not in self._finders:
                is_new = record.id in rows and rows[record.id].origin is listing
                self._finders[record.id] = [listing] * is_new
                self._lone[listing] += is_new

    def _note_first_page(self, outcome: Outcome, listing: Listing, box: Box, value: str) -> None:
        words = [word.lower() for word in box.words_of(value)]
        alike = (one for one, own in self._rare.items() if not one.was_cut and _are_kin(words, own, box.match))
        others = (one for one in alike if self._typed(one) != self._typed(listing))
        self._kin[listing].update(one for one in others if self._settings(one) == self._settings(listing))
        if (outcome.response.total or (inf if outcome.more else len(outcome.records))) <= SHORT_LIST:
            self._rare = dict([*self._rare.items(), (listing, words)][-LISTS_KEPT:])
        texts = [box.text(record.fields).lower() for record in outcome.records[:5]]
        self._words += sum(len(terms(text)) for text in texts)
        self._matches += sum(any(word in text for word in words) for text in texts)

    def _typed(self, listing: Listing) -> list[tuple[str, str]]:
        return [pair for pair in listing.query.filters if pair[0] in self._model.boxes]

    def _settings(self, listing: Listing) -> list[tuple[str, str]]:
        return [pair for pair in listing.query.filters if pair[0] in self._model.ledger.modes]

    def catch(self, part: Slice) -> Catch:
        lone = recaptured = 0.0
        for box in self._model.boxes.values():
            for child in self._samples(part, box):
                # Each word was taken from a known record, which was then bound to come back.
                bound = max(self._bound[listing] for listing in child.listings.values())
                hits = max(len(child.ids) - bound - len(box.words_of(dict(child.filters)[box.name])), 0)
                alone = min(sum(self._lone[listing] for listing in child.listings.values()), hits)
                lone += alone / (1 + LIKENESS * hits)
                recaptured += (hits - alone) / (1 + LIKENESS * hits)
        return Catch(lone, recaptured, min(self._matches / max(self._words, 1), BRIEFEST))

    def _samples(self, part: Slice, box: Box) -> Iterator[Slice]:
        """The queries that were obeyed and not cut. The longest may have been cut.

        The records of a word that later queries exclude have had no chance to come back.
        """
        asked = self._model.ledger.parts(part, box.name)[-LISTS_KEPT:] if box.can_sample else []
        longest = max(SHORTEST_CAP, *(len(one.own_ids) for one in (part, *asked)))
        endings = {dict(child.filters)[box.name].partition(EXCLUDING)[2].removesuffix(")") for child in asked} - {""}
        excluded = {word for ending in endings for word in box.words_of(ending)}
        for child in asked:
            listing = next((own for own in child.listings.values() if own.pages), None)
            if not listing or len(child.ids) >= longest:
                continue
            value = dict(child.filters)[box.name]
            is_fair = EXCLUDING not in value and not excluded.issuperset(box.words_of(value))
            if is_fair and self._model.state(child) is State.WHOLE and box.answers.verdict(listing) is Obedience.OBEYED:
                yield child


def _are_kin(some: list[str], others: list[str], match: Match) -> bool:
    """A rare word and a part of it find the same records, and that is no recapture."""
    if match is Match.WORD:
        return not set(" ".join(some).split()).isdisjoint(" ".join(others).split())
    holds = str.startswith if match is Match.PREFIX else str.__contains__
    return any(holds(one, other) or holds(other, one) for one in some for other in others)
