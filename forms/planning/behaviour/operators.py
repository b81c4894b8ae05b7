"""Whether a text box takes several words joined by OR, and leaves out others after NOT."""

from ...model import Outcome, Verdict, with_values
from ..facts import Ledger
from .obedience import STEM

EXCLUDING = ") NOT ("
JOINERS = (" OR ", " ", " | ", " OR ")  # the likeliest gets a second pair of words
RESERVED = frozenset({"and", "or", "not"})
FAILED_JOINS = 2


class Operators:
    def __init__(self, name: str, ledger: Ledger) -> None:
        self._name, self._ledger = name, ledger
        self.joiner: str | None = None  # makes a query that matches any of its words
        self.excludes = False  # it obeys "(a OR b) NOT (c OR d)"
        self.is_guarded = False  # a query was forbidden, so the site is sent no more signs or operators
        self.has_joined = False  # a query for any of several words has found records
        self._either = ""  # the query that showed the joiner
        self._exclusion_balance = self._failed_joins = 0

    def wanted_in(self, value: str) -> list[str]:
        return value.partition(EXCLUDING)[0].removeprefix("(").split(self.joiner) if self.joiner else [value]

    def note_guard(self, outcome: Outcome) -> None:
        if outcome.verdict is Verdict.BLOCKED:
            self.is_guarded, self.joiner, self.excludes = True, None, False

    def note_failed_join(self) -> None:
        self._failed_joins += 1
        if self._failed_joins >= FAILED_JOINS:
            self.joiner, self.excludes, self._failed_joins, self.has_joined = None, False, 0, False

    def note_exclusion(self, outcome: Outcome, value: str) -> None:
        """If most find nothing, the list that they exclude was probably cut short without a word."""
        self._exclusion_balance += 1 if outcome.has_matches else -1
        self.excludes &= self._exclusion_balance >= 0 and not self._lists_the_excluded(outcome, value)

    def _lists_the_excluded(self, outcome: Outcome, value: str) -> bool:
        """A site that takes NOT for a stop word asks for the excluded words as well."""
        unwanted = value.partition(EXCLUDING)[2].removesuffix(")")
        excluded = self._ledger.slices.get(with_values(outcome.step.query.filters, {self._name: unwanted}))
        return bool(excluded and 2 * sum(one.id in excluded.ids for one in outcome.records) > len(outcome.records))

    def or_probe(self, rare_words: list[str], tried: int) -> str | None:
        """Of words that no known record has together."""
        chosen = rare_words[-4:-2] if tried == len(JOINERS) - 1 else rare_words[-2:]
        return JOINERS[tried].join(chosen) if len(chosen) == 2 else None

    def not_probe(self) -> str | None:
        if self.joiner != JOINERS[0]:
            return None
        return f"({self._either}{EXCLUDING}{self._either.partition(JOINERS[0])[0]})"

    def judge_or(self, outcome: Outcome, value: str) -> None:
        joiner = next(joiner for joiner in sorted(JOINERS, key=len, reverse=True) if joiner in value)
        left, _, right = value.partition(joiner)
        shown = {(left[:STEM] in text, right[:STEM] in text) for text in self._texts(outcome)}
        is_either = (False, True) in shown and ((True, False) in shown or (outcome.more and joiner.strip()))
        if is_either and not self.joiner:
            self.joiner, self._either = joiner, value

    def judge_not(self, outcome: Outcome) -> None:
        (left, _, right), texts = self._either.partition(JOINERS[0]), self._texts(outcome)
        self.excludes = any(right[:STEM] in text for text in texts) and not any(left in text for text in texts)

    def _texts(self, outcome: Outcome) -> list[str]:
        """The words were taken from earlier lists, whose snippets of the same records may differ."""
        sightings = ((one.fields, self._ledger.rows.get(one.id, one).fields) for one in outcome.records)
        return [" ".join((*now.values(), *before.values())).lower() for now, before in sightings]
