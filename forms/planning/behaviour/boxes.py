"""How a text box matches: exactly, by word, by prefix or anywhere, and how short a value it takes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from itertools import chain, islice

from ....lvs.terms import is_cjk, runs, terms
from ...model import Input, Outcome, Values, Verdict
from ...model.purposes import (
    ANY_OF,
    BOX_PROBES,
    HEAD_PROBE,
    INNER_PROBE,
    LETTER_PROBE,
    NOT_PROBE,
    OR_PROBE,
    SPLIT,
    TRUNCATION_PROBE,
    WORD_PROBE,
)
from ..facts import Ledger, Listing, text_columns
from .fragments import WILDCARDS, Fragments, parts_within, repeated
from .misses import Misses, WordPart, drops_last_words, is_telling, seems_uncut
from .obedience import STEM, Answers, Obedience
from .operators import EXCLUDING, JOINERS, RESERVED, Operators
from .probe_words import commonest_letter, rare_words, word_end, word_head, word_of_a_phrase
from .searched import SearchedColumns

SHORT = 4  # a longer value is not refused for its length
LONGEST_TERM = 30
WRONG_GUESSES = 6
SHORT_JOIN = 60  # characters
ROWS_DUE = 150  # known records that a list is held to
FEW_WORDS = 8  # to a record. With more, it stands under too many prefixes for those to divide the records
UNSHOWN = 0.2  # of a query's rows: if more lack its word, the box searches text that they do not show


class Match(StrEnum):
    UNKNOWN = "unknown"
    EXACT = "exact"
    WORD = "word"
    PREFIX = "prefix"
    SUBSTRING = "substring"


class Box:
    def __init__(self, item: Input, ledger: Ledger, min_length: int | None) -> None:
        self.name, self.label = item.name, item.label or item.name
        self.max_length = item.max_length or 400
        self.min_length = max(item.min_length, min_length or 0, 1)
        self.match = Match.UNKNOWN
        self.fragments = Fragments()
        self.operators = Operators(item.name, ledger)
        self._head = ""  # of a known word, which it does not find
        self._end, self._end_columns = "", frozenset[str]()  # likewise, and where it was thought to search then
        self.hits = self.misses = 0  # first pages with and without rows
        self.searched = SearchedColumns(self.label, ledger)
        self.gathers = False  # one value has matched several records
        self.prefixes_overlap = False  # a record stands under so many that they are no way to split
        self._prefix_sizes: dict[Values, int] = {}
        self.context: Values = ()  # the other filters with which it first found something
        self.answers = Answers(item.name, ledger)
        self._ledger = ledger
        self._shortest_hit, self._longest_hit = SHORT + 1, 0
        self._shortest_head = SHORT  # that has found something before a wildcard
        self._misses = Misses()
        self.searches_unshown = False
        self._takes_long: dict[tuple[str, ...], bool] = {}  # by template
        self._always_equal = self._always_leading = True
        self._probes: Counter[str] = Counter()

    @property
    def key(self) -> object:
        syntax = self.operators.joiner, self.operators.excludes, self.fragments
        return self.match, self.min_length, self.max_length, syntax, self.prefixes_overlap

    @property
    def obedience(self) -> Obedience:
        return self.answers.obedience

    @property
    def can_sample(self) -> bool:
        """Whether its lists can recapture each other's records. Those of whole values or their beginnings never do."""
        is_partition = self.match is Match.EXACT or (self.match is Match.PREFIX and self._always_leading)
        return not is_partition and self.obedience is Obedience.OBEYED

    def text(self, row: dict[str, str]) -> str:
        """What the box probably searches in this record."""
        return " \n".join(self._cells(row))

    def columns(self) -> frozenset[str]:
        """Those that it probably searches. Empty where any might be."""
        return frozenset(self.searched.echoes or (self.searched.guessed() if self.misses < WRONG_GUESSES else ()))

    def _cells(self, row: dict[str, str]) -> list[str]:
        if not (columns := self.columns()).isdisjoint(row):  # a long list may give snippets for its first rows alone
            return [value for name, value in row.items() if name in columns]
        return [value for name, value in row.items() if not name.endswith("_url") and any(map(str.isalpha, value))]

    def beginnings(self, row: dict[str, str]) -> Iterable[str]:
        """The texts whose first characters a prefix is compared with."""
        return [cell.lower() for cell in self._cells(row)] if self._always_leading else sorted(terms(self.text(row)))

    def candidates(self, row: dict[str, str]) -> frozenset[str]:
        """The terms that should find this record."""
        found = terms(self.text(row)) - (RESERVED if self.operators.joiner else frozenset())
        shortest = 1 if self.fragments.repeats else self.min_length
        lengths = range(shortest, shortest + 3)
        if self.match is Match.PREFIX:
            found = {name[:length].rstrip() for name in self.beginnings(row) for length in (*lengths, lengths[-1] + 2)}
        lengths = range(shortest, min(max(self.min_length, 3), LONGEST_TERM) + 1)
        # Few Chinese words are long enough for a box that wants several characters.
        wholes = chain(found, filter(is_cjk, runs(self.text(row))) if shortest > 1 else ())
        parts = (parts_within(word, lengths) for word in wholes) if self.match is Match.SUBSTRING else ()
        return frozenset(term for term in found if shortest <= len(term) <= LONGEST_TERM).union(*parts)

    def value_for(self, term: str) -> str:
        return self.fragments.value(term, self.min_length)

    def term_in(self, filters: Values) -> str:
        return self.fragments.term(dict(filters)[self.name])

    def words_of(self, value: str) -> list[str]:
        """Those that a query asked for."""
        return list(map(self.fragments.term, self.operators.wanted_in(value)))

    def observe(self, outcome: Outcome) -> None:
        step, purpose = outcome.step, outcome.step.purpose
        value, min_length = self.term_in(step.query.filters), self.min_length
        self.min_length = max(self.min_length, outcome.response.min_length or 0)
        if purpose == SPLIT and len(value) == self.min_length and outcome.records:
            self._note_prefix(outcome)
        listing = self._ledger.listings[step.query]
        self._note_misses(listing, value)
        self.operators.note_guard(outcome)
        if step.page != 1 or (step.attempt and not outcome.records):
            return
        stems = [word.lower()[:STEM] for word in self.words_of(value)]
        self.answers.observe(outcome, value, stems, is_probe=purpose in BOX_PROBES)
        if outcome.records and self.answers.verdict(listing) is Obedience.IGNORED:
            outcome = replace(outcome, records=())  # they say nothing of how the box matches
        has_matches = outcome.has_matches
        self.hits, self.misses = self.hits + has_matches, self.misses + (not has_matches)
        if has_matches:
            self.context = self.context if self.hits > 1 else self._ledger.without(step.query.filters, self.name)
            self.gathers |= len(outcome.records) != 1
            self._shortest_hit = min(self._shortest_hit, len(value))
            self._longest_hit = max(self._longest_hit, len(value))
        if value != dict(step.query.filters)[self.name]:
            self._note_fragment(outcome, value)
        if purpose not in (TRUNCATION_PROBE, LETTER_PROBE):
            self._note_length(outcome, value)
        if purpose == ANY_OF:
            self._note_joined(outcome, value)
        if purpose in BOX_PROBES and not min_length <= len(value) < self.min_length:  # or it is asked again, longer
            self._probes[purpose] += not step.attempt
            self._judge(purpose, outcome, value)
        is_plain = purpose not in (OR_PROBE, NOT_PROBE, TRUNCATION_PROBE, LETTER_PROBE)
        if outcome.records and is_plain and not (self.operators.joiner and self.operators.joiner in value):
            self._note_echoes(outcome, value.lower())

    def _note_prefix(self, outcome: Outcome) -> None:
        """Where any word of a long text may begin with it, each letter lists nearly everything again."""
        query = outcome.step.query
        if self._always_leading:
            return
        words = sum(len(terms(self.text(record.fields))) for record in outcome.records)
        is_wordy = words > FEW_WORDS * len(outcome.records)
        wider = self._ledger.slices.get(self._ledger.without(query.filters, self.name))
        is_counted = bool(wider and any(own.total for own in wider.listings.values()))  # then they stop once it is met
        self.prefixes_overlap |= is_wordy and not is_counted
        if len(query.filters) > 1:
            return
        if not outcome.more:  # the list may have been cut, so its length tells nothing
            self.prefixes_overlap |= self.searches_unshown or is_wordy
            return
        sizes = self._prefix_sizes
        sizes[query.filters] = max(outcome.response.total or 0, len(self._ledger.listings[query].ids))
        # A total counts only where its list has shown known records: other lists may be of different ones.
        listings = (own for filters in sizes for own in self._ledger.slices[filters].listings.values())
        repeated = [sizes[own.query.filters] for own in listings if own.new <= own.rows / 10]
        # The squares of their shares add up to a third where a record has three words, and pass one at about five.
        self.prefixes_overlap |= sum(size**2 for size in repeated) > max(len(self._ledger.known), *sizes.values()) ** 2

    def _note_joined(self, outcome: Outcome, value: str) -> None:
        """Snippets can make a site that wants every word seem to take any. Then known words together find nothing."""
        if EXCLUDING in value:
            self.operators.note_exclusion(outcome, value)
            return
        words = set(self.words_of(value))
        self.operators.has_joined |= outcome.has_matches and len(words) > 2
        if self.operators.has_joined or outcome.verdict is not Verdict.EMPTY or len(words) < 2:
            return
        wider = self._ledger.slices.get(self._ledger.without(outcome.step.query.filters, self.name))
        rows = self._ledger.sample(wider.ids, 100) if wider else []
        if any(is_telling(word) for row in rows for word in words & self.candidates(row)):
            self.operators.note_failed_join()

    def _note_length(self, outcome: Outcome, value: str) -> None:
        """Many words may be too many. A value is too short only where longer ones are taken, and none was refused."""
        template = self._ledger.template(outcome.step.query.filters)
        if outcome.verdict in (Verdict.ERROR, Verdict.REFUSED) and len(self.words_of(value)) > 2:
            self.max_length = min(self.max_length, max(len(value) // 2, self._longest_hit, LONGEST_TERM))
        elif len(value) >= SHORT:
            self._takes_long[template] = self._takes_long.get(template, True) and outcome.verdict is not Verdict.REFUSED
        elif outcome.verdict is Verdict.REFUSED and self._takes_long.get(template) and len(value) < self._shortest_hit:
            self.min_length = max(self.min_length, len(value) + 1)

    def _note_fragment(self, outcome: Outcome, term: str) -> None:
        """A site may want more characters before a wildcard, or in each word, and not say so."""
        if outcome.has_matches and self.fragments.wildcard:
            self._shortest_head = min(self._shortest_head, len(term))
        if outcome.has_matches or len(outcome.step.query.filters) > 1 or len(term) >= self._shortest_head:
            return
        if not any(term in self.candidates(row) for row in self._findable(100)):
            return
        if self.fragments.repeats:
            self.fragments = Fragments()
        elif len(term) == 1 or self._always_leading:
            self.min_length = max(self.min_length, len(term) + 1)
        else:  # longer beginnings find little more than whole words do
            self.match, self.fragments = Match.WORD, Fragments()

    def _note_misses(self, listing: Listing, term: str) -> None:
        """A site may drop short words, correct a word's part into a word, or read a long query's start, unsaid."""
        if not self.hits or listing.doubts > 1 or not seems_uncut(listing):  # an empty answer counts once
            return
        wider = self._ledger.slices.get(self._ledger.without(listing.query.filters, self.name))
        ids = islice(wider.ids, 0, None, len(wider.ids) // ROWS_DUE + 1) if wider else ()
        texts = {key: self.text(row.fields).lower() for key in ids if (row := self._ledger.rows.get(key))}
        if len(words := self.words_of(term)) > 1:
            if len(words) > 2 and EXCLUDING not in term and drops_last_words(words, listing, texts):
                self._distrust_join(term)
            return
        self._misses.note(term.lower(), listing, texts)
        if len(term) < min(SHORT, self._shortest_hit) and self._misses.rule_out_length(len(term)):
            self.min_length = max(self.min_length, len(term) + 1)
        if self.match is Match.SUBSTRING and self._misses.rule_out(WordPart.INSIDE):
            self.match = Match.PREFIX
        if self.match is Match.PREFIX and not self._always_leading and self._misses.rule_out(WordPart.START):
            self.match, self.fragments = Match.WORD, Fragments()

    def _distrust_join(self, value: str) -> None:
        """If short ones fail too, the site takes any word only where no record has them all."""
        if len(value) > SHORT_JOIN:
            self.max_length = min(self.max_length, len(value) // 2)
        else:
            self.operators.note_failed_join()

    def _note_echoes(self, outcome: Outcome, value: str) -> None:
        rows = [record.fields for record in outcome.records[:50]]
        cells = {name: [row.get(name, "").lower() for row in rows] for name in text_columns(rows)}
        self.searched.note(value, cells)
        self._always_equal &= any(all(cell == value for cell in column) for column in cells.values())
        self._always_leading &= any(all(cell.startswith(value) for cell in column) for column in cells.values())
        lacking = sum(value[:STEM] not in _text(row) for row in rows)
        self.searches_unshown |= lacking > UNSHOWN * len(rows) + 1
        may_be_inside = self.match is Match.PREFIX and not self.searches_unshown and len(value) > 2
        if may_be_inside and sum(_is_only_inside(value, self.text(row)) for row in rows) > len(rows) / 5:
            self.match = Match.SUBSTRING  # the probe for that had met no record

    def _judge(self, purpose: str, outcome: Outcome, value: str) -> None:
        texts = [_text(record.fields) for record in outcome.records]
        if purpose == OR_PROBE:
            self.operators.judge_or(outcome, value)
        elif purpose == NOT_PROBE:
            self.operators.judge_not(outcome)
        elif purpose == TRUNCATION_PROBE:
            if outcome.verdict is Verdict.TOO_MANY or any(_is_inside_word(value[:-1], text, purpose) for text in texts):
                self.match, self.fragments = Match.PREFIX, Fragments(wildcard=value[-1])
        elif purpose == LETTER_PROBE:
            self.fragments = Fragments(repeats=bool(texts) and not all(value in text for text in texts))
        elif purpose == WORD_PROBE:
            self.match = Match.EXACT if self._always_equal and not outcome.has_matches else Match.WORD
        elif outcome.verdict is Verdict.TOO_MANY or any(_is_inside_word(value, text, purpose) for text in texts):
            self.match = Match.SUBSTRING if purpose == INNER_PROBE else Match.PREFIX
        elif purpose == HEAD_PROBE and not (self._always_equal and word_of_a_phrase(self._sampled_cells())):
            self.match = Match.EXACT if self._always_equal else Match.WORD
        self._head = value if purpose == HEAD_PROBE else self._head
        if purpose == INNER_PROBE:
            self._end, self._end_columns = value, self.columns()

    def probe(self) -> tuple[str, str] | None:
        """The next value that would tell how the box matches, and its purpose."""
        if not self._probes[NOT_PROBE] and (value := self.operators.not_probe()):
            return value, NOT_PROBE
        if not self.hits or not self._ledger.rows or self.operators.joiner:
            return None
        if self.match is Match.UNKNOWN:
            return self._match_probe()
        if end := self._second_end():
            return end, INNER_PROBE
        if self.operators.is_guarded:
            return None
        if wildcards := self._likely_wildcards()[self._probes[TRUNCATION_PROBE] :]:
            return self._head + wildcards[0], TRUNCATION_PROBE
        if self.match is Match.EXACT or self._always_leading:
            return None
        return self._or_probe() or self._letter_probe()

    def _second_end(self) -> str | None:
        """The first may have failed only because it was taken from a column that the box does not search."""
        is_open = self.match in (Match.WORD, Match.PREFIX) and not self.fragments.wildcard
        if not is_open or self._probes[INNER_PROBE] != 1 or self.columns() == self._end_columns:
            return None
        cells = self._sampled_cells()
        return None if any(self._end in cell for cell in cells) else word_end(cells, self.min_length)

    def _likely_wildcards(self) -> list[str]:
        """An index of words often refuses a lone star, whereas a pattern for whole values would match them all."""
        if not self._head or self.match not in (Match.WORD, Match.EXACT):
            return []
        empty = (view for view, own in self._ledger.root.listings.items() if own.verdict is Verdict.EMPTY)
        failed = {value[:1] for view in empty for _, value in view}
        return ["*"] if self.match is Match.WORD else [one for one in WILDCARDS if one not in failed]

    def _letter_probe(self) -> tuple[str, str] | None:
        if self.match is not Match.SUBSTRING or self.min_length == 1 or self._probes[LETTER_PROBE]:
            return None
        letter = commonest_letter(self._sampled_cells())
        return (repeated(letter, self.min_length), LETTER_PROBE) if letter else None

    def _sampled_cells(self) -> list[str]:
        return [cell.lower() for row in self._findable(100) for cell in self._cells(row)]

    def _findable(self, limit: int) -> list[dict[str, str]]:
        """Records that a probe can find. Those of another setting of the form would make it seem to fail."""
        context = self._ledger.slices.get(self.context)
        return self._ledger.sample(context.ids if context and context.ids else self._ledger.rows, limit)

    def _match_probe(self) -> tuple[str, str] | None:
        cells = self._sampled_cells()
        if self._probes[HEAD_PROBE] and (word := word_of_a_phrase(cells)):
            return word, WORD_PROBE
        if self._probes[INNER_PROBE]:
            head = word_head(cells, self.min_length, max(self.min_length, SHORT))
            return (head, HEAD_PROBE) if head else None
        end = word_end(cells, self.min_length)
        return (end, INNER_PROBE) if end else None

    def _or_probe(self) -> tuple[str, str] | None:
        if (tried := self._probes[OR_PROBE]) >= len(JOINERS):
            return None
        texts = [self.text(row).lower() for row in self._findable(200)]
        value = self.operators.or_probe(rare_words(texts, self.min_length), tried)
        return (value, OR_PROBE) if value else None


def _text(row: dict[str, str]) -> str:
    return " ".join(row.values()).lower()


def _is_only_inside(fragment: str, text: str) -> bool:
    words = [word for word in terms(text) if fragment in word]
    return bool(words) and not any(word.startswith(fragment) for word in words)


def _is_inside_word(fragment: str, text: str, purpose: str) -> bool:
    at = text.find(fragment)
    if at < 0:
        return False
    neighbour = text[at - 1 : at] if purpose == INNER_PROBE else text[at + len(fragment) :][:1]
    return neighbour.isalpha()
