"""How one page's request turns into the next one's: by a number, an offset, a cursor or an address in the reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..html.addresses import absolute
from ..model import Request
from .data import CURSOR, Flat, Path, is_in_list, leaves, name_of, totals_in
from .formats import plain
from .slots import ABSENT, Slots, like

_MORE = re.compile(r"(has|is)?(more|next)(page|pages|results|data|items)?")
_END = re.compile(r"(is)?(last|lastpage|end|done|finished)")
_SIZE = re.compile(r"size|limit|rows|perpage|length|count$|num$|results$|^(first|take|top|max\w*|hits|r?n|ps|r?pp|sz)$")
# A time, a random number, a request's id.
_NOISE = re.compile(r"\d{10,}|0\.\d{6,}|[0-9a-f-]{32,36}|\d\d:\d\d:\d\d(\.\d+)?")
_NOISY = re.compile(r"callback|jsonp|^(cb|rnd|rand|random|nonce)$|(request|trace)id")


@dataclass(frozen=True)
class Batch:
    """One reply of a list, with its request."""

    request: Slots
    rows: int
    facts: Flat  # the reply's values outside its rows, and under "last" those of the last row


@dataclass
class PagingSlots:
    size: int  # rows on a full page
    counters: dict[Path, tuple[int, bool]] = field(default_factory=dict)  # first value; whether it counts rows
    cursors: dict[Path, Path] = field(default_factory=dict)  # each with its place among the facts
    constants: dict[Path, Any] = field(default_factory=dict)
    link: Path | None = None
    size_slot: Path | None = None

    @property
    def _row_counters(self) -> list[Path]:
        return sorted(
            (slot for slot, (_, counts_rows) in self.counters.items() if counts_rows), key=self.counters.__getitem__
        )

    @property
    def _last_row(self) -> Path | None:
        """The counter that names it, a page's length after another."""
        firsts = [self.counters[slot][0] for slot in self._row_counters]
        is_window = len(firsts) == 2 and self.size - (firsts[1] - firsts[0]) in (0, 1)
        return self._row_counters[1] if is_window else None

    def size_asked(self, request: Slots) -> int | None:
        """None where the request has no say in it."""
        numbers = {slot: _whole(request.values.get(slot)) for slot in self._row_counters}
        passed = [now - self.counters[slot][0] for slot, now in numbers.items() if now is not None]
        if len(passed) == 2 and self._last_row:
            return self.size + passed[1] - passed[0]
        return _whole(request.values.get(self.size_slot)) if self.size_slot else None

    def size_of(self, request: Slots) -> int:
        return self.size_asked(request) or self.size

    def following(self, batch: Batch) -> Slots:
        request = batch.request
        if self.link:
            link = plain(batch.facts.get(self.link))
            url = absolute(request.request.url, link) or link  # a malformed one fails when it is asked for
            return Slots(replace(request.request, url=url), request.encoding)
        changes = dict(self.constants)
        for slot, (first, counts_rows) in self.counters.items():
            now = _whole(request.values.get(slot))
            number = (first if now is None else now) + (self.size_of(request) if counts_rows else 1)
            changes[slot] = _numbered(request, slot, number)
        return request.changed(changes | {slot: batch.facts.get(place) for slot, place in self.cursors.items()})

    def resized(self, request: Slots, size: int, row: int) -> Slots:
        """For the page of that size which holds the row. A cursor stays where it is."""
        numbers, passed = {self.size_slot: size} if self.size_slot else {}, row // size
        for slot, (first, counts_rows) in self.counters.items():
            if passed or slot in request.values:
                numbers[slot] = first + passed * (size if counts_rows else 1)
        if self._last_row:
            numbers[self._last_row] = self.counters[self._last_row][0] + (passed + 1) * size - self.size
        return request.changed({slot: _numbered(request, slot, number) for slot, number in numbers.items()})

    def has_more(self, batch: Batch, total: int | None) -> bool:
        places = [self.link] if self.link else list(self.cursors.values())
        if not batch.rows or any(batch.facts.get(place) in (None, "", False) for place in places):
            return False
        if any(
            plain(batch.facts[place]) == plain(batch.request.values.get(slot)) for slot, place in self.cursors.items()
        ):
            return False
        if (said := says_more(batch.facts)) is not None:
            return said
        size = self.size_of(batch.request)
        if total is not None and (passed := self.rows_before(batch.request)) is not None:
            return passed + size < total
        is_told = any(place[0] != "last" for place in places)
        return batch.rows >= size or (is_told and total != batch.rows)

    def rows_before(self, request: Slots) -> int | None:
        for slot, (first, counts_rows) in sorted(self.counters.items(), key=lambda item: (not item[1][1], item[1][0])):
            now = _whole(request.values.get(slot))
            return 0 if now is None else (now - first) * (1 if counts_rows else self.size_of(request))
        return None

    def explains(self, earlier: Batch, later: Slots) -> bool:
        expected = self.following(earlier).parameters
        slots = expected.keys() | later.parameters.keys()
        pairs = ((slot, plain(expected.get(slot)), plain(later.values.get(slot))) for slot in slots)
        return all(
            ours == theirs
            or _NOISY.search(name_of(slot))
            or (_NOISE.search(ours) and _NOISE.search(theirs) and _is_stamp(ours, theirs))
            for slot, ours, theirs in pairs
        )


def _numbered(request: Slots, slot: Path, number: int) -> Any:
    old = request.values.get(slot)
    return number if slot[0] == "json" and not isinstance(old, str) else like(old, str(number))


def _is_stamp(first: str, second: str) -> bool:
    return _NOISE.sub("", first) == _NOISE.sub("", second)


def unstamped(request: Request) -> str:
    return _NOISE.sub("", f"{request.url} {request.body!r}")


def facts_of(data: Any, rows_path: Sequence[str | int] | None, rows: Sequence[Any]) -> Flat:
    around = leaves(data, skip=None if rows_path is None else tuple(rows_path))
    last = leaves(rows[-1]) if rows else {}
    return {
        (part, *path): value for part, found in (("reply", around), ("last", last)) for path, value in found.items()
    }


def says_more(facts: Flat) -> bool | None:
    for path, value in facts.items():
        if path[0] == "reply" and isinstance(value, bool) and not is_in_list(path):
            if _MORE.fullmatch(name_of(path)):
                return value
            if _END.fullmatch(name_of(path)):
                return not value
    return None


def is_whole_list(batch: Batch) -> bool:
    """Whether neither the request nor the reply speaks of further rows."""
    told = {place: value for place, value in batch.facts.items() if place[0] == "reply" and value}
    goes_on = any(CURSOR.search(name_of(place)) for place in told) or says_more(batch.facts)
    is_limited = batch.rows in map(_whole, batch.request.parameters.values())
    return not (goes_on or is_limited or any(total > batch.rows for total in totals_in(told).values()))


def learn_paging(earlier: Batch, later: Slots, number: int) -> PagingSlots | None:
    """`number` is the earlier page's place in its list."""
    before, after = earlier.request.parameters, later.parameters
    if earlier.request.endpoint != later.endpoint or not earlier.rows:
        return None
    sizes = (slot for slot, value in before.items() if _whole(value) == _whole(after.get(slot)) == earlier.rows)
    paging = PagingSlots(earlier.rows, size_slot=next((slot for slot in sizes if _SIZE.search(name_of(slot))), None))
    for place, value in earlier.facts.items():
        is_next = isinstance(value, str) and any("next" in str(key).lower() for key in place)
        is_address = is_next and value[:1] in ("/", "?", "h")
        if is_address and absolute(earlier.request.request.url, value) == later.request.url:
            return replace(paging, link=place, size_slot=None)
    for slot in before.keys() - after.keys():
        if before[slot] is not None:
            paging.constants[slot] = ABSENT
    for slot, value in after.items():
        if plain(value) != plain(before.get(slot)) and not _NOISY.search(name_of(slot)):
            _explain(paging, slot, before.get(slot), value, earlier, number)
    return paging if paging.counters or paging.cursors else None


def _explain(paging: PagingSlots, slot: Path, old: Any, new: Any, earlier: Batch, number: int) -> None:
    places = [place for place, value in earlier.facts.items() if plain(value) == plain(new)]
    named = (place for place in places if CURSOR.search(name_of(place)) and "last" not in name_of(place))
    told = [place for place in named if place[0] == "reply"]
    counter = _counter(_whole(old), _whole(new), earlier.rows, number)
    if told or (places and (CURSOR.search(name_of(slot)) or not counter)):
        paging.cursors[slot] = (told or places)[0]
    elif counter:
        paging.counters[slot] = counter
    elif not _is_stamp(plain(old), plain(new)):
        paging.constants[slot] = new


def _counter(old: int | None, new: int | None, rows: int, number: int) -> tuple[int, bool] | None:
    for stride, counts_rows in ((1, False), (rows, True)):
        if new is not None and (new - old == stride if old is not None else new - stride * number in (0, 1)):
            return new - stride * number, counts_rows
    return None


def _whole(value: Any) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,9}", text := plain(value)) else None
