"""ISIT's ledger: which sets of inputs are informative, and which inputs only rearrange."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from ...model import Input, Outcome, Values, Verdict
from ...model.purposes import NONSENSE
from ..facts import Ledger, Listing, Slice
from .caps import Caps

Template = tuple[str, ...]

INFORMATIVE = 0.25  # distinct signatures per submission
REFUSALS = 3  # this many, and nothing else, show that the template cannot stand alone
ROWS_OF_AN_OPTION = 5  # that all show it, before that is no accident
SAMPLE = 12  # the most submissions that a verdict takes


class Judgement(StrEnum):
    UNDECIDED = "undecided"
    INFORMATIVE = "informative"
    UNINFORMATIVE = "uninformative"
    REARRANGES = "rearranges"  # or is ignored: either way its values give the same records
    BARREN = "barren"


@dataclass
class Trial:
    signatures: dict[Values, str] = field(default_factory=dict)  # by submission; empty where it listed nothing
    distinct: set[str] = field(default_factory=set)
    refusals: set[Values] = field(default_factory=set)
    new: int = 0

    @property
    def score(self) -> float:
        return len(self.distinct) / max(len(self.signatures), 1)


class Templates:
    def __init__(self, ledger: Ledger, caps: Caps, rearranging: set[str], max_inputs: int) -> None:
        self._ledger, self._caps = ledger, caps
        self.max_inputs = max_inputs
        self.trials: defaultdict[Template, Trial] = defaultdict(Trial)
        self.rearranging = rearranging
        self.filtering: set[str] = set()  # seen to leave records out
        self._unchanged: defaultdict[tuple[Values, str], set[Values]] = defaultdict(set)
        self._barren: set[Template] = set()
        self._spelled: set[str] = set()  # ranges whose spelling is known

    @property
    def key(self) -> object:
        return frozenset(self.rearranging), frozenset(self._barren)

    def judgement(self, template: Template) -> Judgement:
        trial = self.trials.get(template, Trial())
        if self.rearranging.intersection(template):
            return Judgement.REARRANGES
        if template in self._barren:
            return Judgement.BARREN
        if trial.distinct and trial.score >= INFORMATIVE and (trial.new or len(template) == 1):
            return Judgement.INFORMATIVE
        return Judgement.UNINFORMATIVE if len(trial.signatures) >= SAMPLE else Judgement.UNDECIDED

    def passes(self, *template: str) -> bool:
        """ISIT's gate: a guess uses, or extends, only a template that is informative or has yet to be judged."""
        return self.judgement(tuple(sorted(template))) in (Judgement.INFORMATIVE, Judgement.UNDECIDED)

    def may_extend(self, part: Slice, dimension: str) -> bool:
        """For a split or a check that the proof needs. These are exempt from the gate."""
        template = self._ledger.template(part.filters)
        if dimension in template or dimension in self.rearranging or len(template) >= self.max_inputs:
            return False
        # The records of a slice that overflows are somewhere among its parts, however many of those are empty.
        extended = tuple(sorted((*template, dimension)))
        has_rows = any(listing.pages for listing in part.listings.values())
        is_barren = extended in self._barren and not (has_rows and not self.trials[extended].refusals)
        return not is_barren and (has_rows or not self._is_refused_anyway(extended))

    def _is_refused_anyway(self, template: Template) -> bool:
        """What the site refuses under a default that it otherwise accepts, it refuses under the other settings."""
        modes = self._ledger.modes
        plain = self.trials.get(tuple(name for name in template if name not in modes))
        if modes.isdisjoint(template) or not plain or not 0 < len(plain.refusals) == len(plain.signatures):
            return False
        usual = (trial for other, trial in self.trials.items() if modes.isdisjoint(other))
        return any(len(trial.refusals) < len(trial.signatures) for trial in usual)

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        filters = listing.query.filters
        if not filters:
            return
        template = self._ledger.template(filters)
        trial = self.trials[template]
        trial.new += new
        if outcome.step.page == 1:
            self._count(template, trial, outcome)
        if outcome.step.purpose == NONSENSE and outcome.verdict is Verdict.EMPTY and self._ledger.root.own_ids:
            self.filtering.update(template)  # though the words that are tried next may be in every record
        for dimension in set(template) - self.filtering:
            self._compare(listing, dimension)

    def observe_option(self, outcome: Outcome, menu: Input) -> None:
        """A menu filters if every row shows the chosen option, in a column that otherwise shows others of its own."""
        filters, records = outcome.step.query.filters, outcome.records
        trial = self.trials[template := self._ledger.template(filters)]
        if len(trial.refusals) == len(trial.signatures) >= max(len(menu.options) - 1, 2):  # it has no more to try
            self._barren.add(template)
        if menu.name in self.filtering | self.rearranging or len(records) < ROWS_OF_AN_OPTION:
            return
        options = menu.values_shown_as
        chosen, wider = dict(filters)[menu.name], self._ledger.slices.get(self._ledger.without(filters, menu.name))
        for column in records[0].fields:
            is_shown = all(options.get(record.fields.get(column, "").casefold()) == chosen for record in records)
            usual = self._ledger.sample(wider.ids, 200) if wider and is_shown else []
            if any(options.get(row.get(column, "").casefold()) not in (None, chosen) for row in usual):
                self.filtering.add(menu.name)

    def note_spelling(self, dimension: str, *, is_settled: bool) -> None:
        """Spellings that were ignored or refused say nothing of the one that works, and a window may well be empty."""
        if not is_settled:
            self._spelled.discard(dimension)
        elif dimension not in self._spelled:
            self._spelled.add(dimension)
            self.filtering.add(dimension)
            self.rearranging.discard(dimension)
            self._barren = {template for template in self._barren if dimension not in template}
            for trial in (trial for template, trial in self.trials.items() if dimension in template and trial.distinct):
                trial.signatures = {key: one for key, one in trial.signatures.items() if key not in trial.refusals}
                trial.refusals = set()

    def _count(self, template: Template, trial: Trial, outcome: Outcome) -> None:
        filters = outcome.step.query.filters
        is_fruitful = outcome.has_matches or outcome.menus
        if trial.signatures.get(filters):  # the same submission in another view
            return
        trial.signatures[filters] = _signature(outcome) if is_fruitful else ""
        if is_fruitful:
            trial.distinct.add(trial.signatures[filters])
        elif outcome.verdict is not Verdict.EMPTY:
            trial.refusals.add(filters)
        tried = len(trial.signatures)
        is_swept = self._spelled.intersection(template) and len(trial.refusals) < tried
        if not (trial.distinct or is_swept) and (tried >= SAMPLE or tried == len(trial.refusals) >= REFUSALS):
            self._barren.add(template)
        else:
            self._barren.discard(template)

    def _compare(self, listing: Listing, dimension: str) -> None:
        wider = self._ledger.slices.get(self._ledger.without(listing.query.filters, dimension))
        parent = wider and next((own for own in wider.listings.values() if own.pages), None)
        if not wider or not parent or not listing.pages:
            return
        if self._is_smaller(listing, parent):
            self.filtering.add(dimension)
            self.rearranging.discard(dimension)
        elif self._is_same(listing, parent):
            unchanged = self._unchanged[wider.filters, dimension]
            unchanged.add(listing.query.filters)
            if len(unchanged) > 1:
                self.rearranging.add(dimension)

    def _is_smaller(self, listing: Listing, parent: Listing) -> bool:
        if listing.total and parent.total:
            return listing.total < parent.total and not self._caps.is_suspect(listing.total)
        is_whole = not (listing.is_open or listing.failed or listing.is_unstable or listing.truncated)
        return is_whole and len(listing.ids) < len(parent.ids) and not self._caps.is_suspect(len(listing.ids))

    def _is_same(self, listing: Listing, parent: Listing) -> bool:
        if listing.total and listing.total == parent.total and self._caps.admits_cuts:  # or both may be the cap
            return True
        if listing.is_open or parent.is_open:
            return listing.first_page == parent.first_page and listing.total == parent.total
        return listing.ids.keys() == parent.ids.keys()


def _signature(outcome: Outcome) -> str:
    """Replies that only say "too many" cannot be told apart, yet each shows that its query is worth narrowing."""
    ids = ",".join(sorted(record.id for record in outcome.records[:50]))
    return outcome.signature or ids or str(outcome.step.query.filters)
