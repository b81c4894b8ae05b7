"""Record linkage: decides which record each row of a page is, by its key and by the records met before.

A key is learned from the first pages, so later ones may show two records with one key, or one record with two. The
first record with a key has the key's hash for its id. A list names each record once, which is the surest evidence.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any
from weakref import WeakKeyDictionary

from ...model import Outcome, Record
from ..markup.links import canonical
from ..texts.elision import is_fuller
from ..texts.kinds import terms_of
from ..wrapper import Wrapper
from .ids import Fields, Identifier, derived_id
from .likeness import differences, is_alike
from .lone_hits import LoneHits
from .lookalikes import Lookalikes
from .repeats import ListReading, Repeats, RowPlace
from .telling import Nearness, Telling

Recall = Callable[[Sequence[str]], dict[str, Record]]  # the stored records that have these ids


@dataclass
class Amendments:
    """To the records and pages that are stored."""

    values: dict[str, Fields] = field(default_factory=dict)  # by id, where a sighting showed more than was stored
    rows: dict[RowPlace, Record] = field(default_factory=dict)  # that have turned out to be another record
    withdrawn: list[str] = field(default_factory=list)  # records that were one row, shown twice

    def __bool__(self) -> bool:
        return bool(self.values or self.rows or self.withdrawn)


class Linker:
    def __init__(
        self,
        wrapper: Callable[[], Wrapper],
        recall: Recall,
        every_record: Callable[[], Iterable[tuple[str, Fields]]],
        learned: Mapping[str, Any],
        unmet: Collection[str] = (),
        span: int | None = None,
    ) -> None:
        """`unmet` are the records of an earlier run, which may have changed since.

        With a `span`, only so many of the latest records are known by more than their keys, and memory stays flat.
        """
        self._wrapper, self._recall, self._span = wrapper, recall, span
        self._telling = Telling(wrapper, learned.get("telling", ()))
        self._unmet = set(unmet)
        # A site may answer a lone match with the record's own page, which words things otherwise than a list.
        self._lone: set[str] = set()  # first met as a lone match
        self._unlisted: set[str] = set()  # only met at their own address
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)  # by key: the records with another id
        self._copies: dict[str, list[str]] = {}  # by the first of some equal records: the others
        self._guesses: WeakKeyDictionary[ListReading, dict[str, tuple[RowPlace, Record]]] = WeakKeyDictionary()
        self._lookalikes = Lookalikes(wrapper, self._telling, every_record, span)
        self._lone_hits = None if span else LoneHits(wrapper, every_record)
        self._index(every_record())
        self._ordinals = {copy: (first, n) for first, rest in self._copies.items() for n, copy in enumerate(rest, 2)}
        sizes = {first: 1 + len(rest) for first, rest in self._copies.items() if first in self._unmet}
        self._repeats = Repeats(sizes, bool(unmet) and learned.get("disorderly", False))

    def to_data(self) -> dict[str, Any]:
        """What it has learned of the site, for a later run."""
        return {"telling": self._telling.columns, "disorderly": self._repeats.is_disorderly}

    def _index(self, records: Iterable[tuple[str, Fields]]) -> None:
        wrapper = self._wrapper()
        identify = Identifier(wrapper)
        for record_id, fields in records:
            if (key := identify(fields)) != record_id:
                self._namesakes[key].append(record_id)
        for key, others in self._namesakes.items():
            family, firsts = self._recall([key, *others]), list[Record]()
            for one in (family[record_id] for record_id in (key, *others) if record_id in family):
                alike = (first for first in firsts if not differences(first.fields, one.fields, wrapper))
                if first := next(alike, None):
                    self._copies.setdefault(first.id, []).append(one.id)
                    others.remove(one.id)
                else:
                    firsts.append(one)

    def recount(self, outcome: Outcome) -> None:
        """Takes note of a page whose records have their ids."""
        self._forget()
        ranked = [self._ordinals.get(record.id, (record.id, 1)) for record in outcome.records]
        self._unmet.difference_update(first for first, _ in ranked)
        if self._is_own_page(outcome):
            self._unlisted.add(outcome.records[0].id)
        else:
            self._unlisted.difference_update(first for first, _ in ranked)
        self._lone.update(record.id for record in outcome.records if _is_lone(outcome))
        if any(ordinal > 1 for _, ordinal in ranked):
            firsts = (replace(record, id=first) for record, (first, _) in zip(outcome.records, ranked, strict=True))
            outcome = replace(outcome, records=tuple(firsts))
        self._repeats.count(outcome, self._is_keyed(), [ordinal for _, ordinal in ranked])

    def link(self, outcome: Outcome) -> tuple[Outcome, Amendments]:
        """Takes a page whose records have their keys' hashes for ids."""
        self._forget()
        page = self._page(outcome)
        records = self._match(page)
        ordinals = self._repeats.count(replace(outcome, records=tuple(records)), self._is_keyed())
        if page.guesses and (reading := self._repeats.reading(replace(outcome.step, page=outcome.step.page + 1))):
            self._guesses.setdefault(reading, {}).update(page.guesses)
        if max(ordinals, default=1) > 1:
            records = [self._copy(record, ordinal) for record, ordinal in zip(records, ordinals, strict=True)]
        return replace(outcome, records=tuple(records)), self.corrections(page.amendments, page.known)

    def corrections(self, amendments: Amendments, known: Mapping[str, Record]) -> Amendments:
        """Adds what the pages so far have shown about the equal rows of earlier ones."""
        changed, withdrawn = self._repeats.corrections()
        firsts = {**known, **self._recall([first for first, _ in changed.values()])}
        amendments.rows |= {
            place: self._copy(firsts[first], ordinal) for place, (first, ordinal) in changed.items() if first in firsts
        }
        amendments.withdrawn += [self._copies[first][ordinal - 2] for first, ordinal in withdrawn]
        return amendments

    def _forget(self) -> None:
        if self._span and len(self._lone) > self._span:
            self._lone, self._unlisted = set(), set()

    def _is_keyed(self) -> bool:
        return bool(self._wrapper().key) and not self._wrapper().open_key

    def _page(self, outcome: Outcome) -> _Matching:
        reading = self._repeats.reading(outcome.step)
        keys = dict.fromkeys(record.id for record in outcome.records)
        known = self._recall([*keys, *(one for key in keys if key in self._namesakes for one in self._namesakes[key])])
        terms = terms_of(value for _, value in outcome.step.query.filters)
        return _Matching(outcome, self._repeats.pages, reading, terms, known)

    def _match(self, page: _Matching) -> list[Record]:
        """Rows that are just as a known record come first, so that no row that is only like it takes its id."""
        rows = page.outcome.records
        ids = ["" if self._has_new_key(page, row) else self._same(page, row) for row in rows]
        strangers = {index: row for index, row in enumerate(rows) if not ids[index] and self._has_new_key(page, row)}
        alike = self._lookalikes.of(strangers, page.known, self._recall, page.nearness, page.terms)
        alike = dict(self._counterparts(page, strangers)) | alike
        for index, row in enumerate(rows):
            if index in strangers and index not in alike and self._has_new_key(page, row):
                ids[index] = self._add(page, row, None)
            elif not ids[index]:
                ids[index] = self._same(page, row) or self._likest(page, index, alike.get(index, ()))
        return [row if row.id == found else replace(row, id=found) for row, found in zip(rows, ids, strict=True)]

    def _counterparts(self, page: _Matching, rows: Mapping[int, Record]) -> Iterator[tuple[int, list[Record]]]:
        is_lone = _is_lone(page.outcome)
        for index, row in rows.items() if is_lone or self._lone else ():
            if self._lone_hits and (known := self._lone_hits.counterpart(row, is_lone, self._lone, self._recall)):
                yield index, [page.known.setdefault(known.id, known)]

    def _has_new_key(self, page: _Matching, row: Record) -> bool:
        return row.id not in page.known and not (row.id in self._namesakes and self._family(page, row))

    def _family(self, page: _Matching, row: Record) -> list[Record]:
        return [page.known[one] for one in (row.id, *self._namesakes.get(row.id, ())) if one in page.known]

    def _same(self, page: _Matching, row: Record) -> str:
        wrapper = self._wrapper()
        alike = [one for one in self._family(page, row) if not differences(one.fields, row.fields, wrapper)]
        if not row.url:  # beside its namesake, a row that has a value more or less is not its copy
            alike = [one for one in alike if page.rows.get(one.id, row).fields.keys() == row.fields.keys()]
        if not alike:
            return ""
        same = max(alike, key=lambda one: one.fields.keys() == row.fields.keys())
        guesses = self._guesses.get(page.reading, {}) if page.reading else {}
        if same.id in guesses:  # an earlier row of this list was taken for it, so that was another
            place, other = guesses.pop(same.id)
            page.amendments.rows[place] = replace(other, id=self._add(page, other, same))
            page.reading and page.reading.counts.subtract([same.id])
        return self._meet(page, same, row)

    def _likest(self, page: _Matching, index: int, lookalikes: Sequence[Record]) -> str:
        row, wrapper = page.outcome.records[index], self._wrapper()
        family = self._family(page, row)
        family.sort(key=lambda one: (page.nearness(one.id), len(differences(one.fields, row.fields, wrapper))))
        fitting = [one for one in family if self._may_be(page, one, row)]
        # An earlier run's record may yet turn up under its old link, so only the end of this run can tell a move.
        free = (one for one in lookalikes if one.id not in page.rows and not (one.url and one.id in self._unmet))
        fitting += [] if family else free
        if not fitting:
            return self._add(page, row, family[-1] if family else None)
        if fitting[0].id not in self._unmet and page.nearness(fitting[0].id) is Nearness.ELSEWHERE:
            page.guesses[fitting[0].id] = RowPlace(page.number, index), row
        return self._meet(page, fitting[0], row)

    def _may_be(self, page: _Matching, known: Record, row: Record) -> bool:
        nearness = page.nearness(known.id)
        if not nearness and (known.id in self._unlisted or self._is_own_page(page.outcome)):
            return True
        found = differences(known.fields, row.fields, self._wrapper(), page.terms)
        if known.id in self._unmet:
            return self._telling.may_have_changed(found)
        if not nearness and (known.id in self._lone or _is_lone(page.outcome)):
            return self._telling.may_be_reworded(found, known, row)
        return not self._telling.tells_apart(found, nearness, known, row)

    def _is_own_page(self, outcome: Outcome) -> bool:
        url, passing = _is_lone(outcome) and outcome.records[0].url, self._wrapper().passing
        return bool(url and canonical(url, passing) == canonical(outcome.url, passing))

    def _meet(self, page: _Matching, known: Record, row: Record) -> str:
        """Keeps the fullest of each text, and the values that only a fuller list shows."""
        is_renewed = known.id in self._unmet or known.id in self._unlisted
        self._unmet.discard(known.id)
        page.rows.setdefault(known.id, row)
        if known.fields == row.fields or self._is_own_page(page.outcome):
            return known.id
        if _is_lone(page.outcome) and not is_alike(known.fields, row.fields):
            return known.id
        self._unlisted.discard(known.id)
        kept, other = (row, known) if is_renewed else (known, row)
        fuller = [name for name, text in other.fields.items() if is_fuller(text, kept.fields.get(name, ""))]
        if self._wrapper().is_abridged(kept.fields):
            fuller += [name for name in other.fields if name not in kept.fields]
        fullest = kept.shown | {name: other.shown[name] for name in fuller}
        if is_renewed or fullest != known.shown:
            page.known[known.id] = Record.showing(known.id, fullest, known.url)
            page.amendments.values[known.id] = fullest
        return known.id

    def _add(self, page: _Matching, row: Record, namesake: Record | None) -> str:
        record_id = row.id
        if namesake:
            found = differences(namesake.fields, row.fields, self._wrapper(), page.terms)
            self._telling.learn(found)
        if row.id in page.known or self._namesakes.get(row.id):
            taken = {*page.known, *self._ordinals, *self._namesakes[row.id]}
            record_id = next(one for one in self._further_ids(row) if one not in taken and not self._recall([one]))
            self._namesakes[row.id].append(record_id)
        page.known[record_id] = page.rows[record_id] = replace(row, id=record_id) if record_id != row.id else row
        self._lookalikes.add(record_id, row.fields)
        if self._lone_hits:
            self._lone_hits.add(record_id, row.fields)
        if _is_lone(page.outcome):
            self._lone.add(record_id)
            self._unlisted.update([record_id] * self._is_own_page(page.outcome))
        return record_id

    def _further_ids(self, row: Record) -> Iterator[str]:
        """For a record whose key is taken. They go by its values, so another crawl mostly gives it the same."""
        wrapper = self._wrapper()
        identify = Identifier(wrapper)
        first = self._recall([row.id]).get(row.id)
        if first and wrapper.witness in differences(first.fields, row.fields, wrapper):
            yield identify(row.fields, beside=row.fields[wrapper.witness])
        whole = identify(row.fields, beside=Identifier(replace(wrapper, key=[]))(row.fields))
        yield from (derived_id(whole, number) for number in count(1))

    def _copy(self, first: Record, ordinal: int) -> Record:
        if ordinal == 1:
            return first
        copies = self._copies.setdefault(first.id, [])
        unused = (derived_id(first.id, number) for number in count(len(copies) + 2))
        free = (one for one in unused if one not in self._ordinals and not self._recall([one]))
        for one in islice(free, max(ordinal - 1 - len(copies), 0)):
            copies.append(one)
            self._ordinals[one] = first.id, len(copies) + 1
        return replace(first, id=copies[ordinal - 2])


@dataclass
class _Matching:
    """One page, while its rows are being matched."""

    outcome: Outcome
    number: int
    reading: ListReading | None
    terms: frozenset[str]
    known: dict[str, Record]  # that its rows may be
    rows: dict[str, Record] = field(default_factory=dict)  # by the id that each was given
    guesses: dict[str, tuple[RowPlace, Record]] = field(default_factory=dict)  # rows taken for a record that differs
    amendments: Amendments = field(default_factory=Amendments)

    def nearness(self, record_id: str) -> Nearness:
        if record_id in self.rows:
            return Nearness.SAME_PAGE
        return Nearness.SAME_LIST if self.reading and self.reading.counts[record_id] else Nearness.ELSEWHERE


def _is_lone(outcome: Outcome) -> bool:
    return len(outcome.records) == 1 == outcome.step.page


def link_all(wrapper: Wrapper, outcomes: Iterable[Outcome]) -> tuple[list[Outcome], dict[str, Any]]:
    """For pages that are all at hand. Also gives what was learned."""
    table: dict[str, Record] = {}
    linker = Linker(
        lambda: wrapper,
        lambda ids: {one: table[one] for one in ids if one in table},
        lambda: ((one.id, one.fields) for one in table.values()),
        {},
    )
    pages: list[tuple[Outcome, list[str]]] = []
    for outcome in outcomes:
        linked, amendments = linker.link(outcome)
        pages.append((linked, [record.id for record in linked.records]))
        for record in (*linked.records, *amendments.rows.values()):
            table.setdefault(record.id, record)
        table |= {one: Record.showing(one, shown, table[one].url) for one, shown in amendments.values.items()}
        for place, record in amendments.rows.items():
            pages[place.page][1][place.row] = record.id
        for one in amendments.withdrawn:
            table.pop(one, None)
    return [replace(page, records=tuple(map(table.__getitem__, ids))) for page, ids in pages], linker.to_data()
