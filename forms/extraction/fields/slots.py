"""Keeps unlabelled values in their columns when an optional one before them is missing.

A family is the like elements within one element of a record, or the lines of one text. Its slots are the places that
a record has when it lacks nothing. A shorter record's members go, in order, to the slots whose values they resemble.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import fmean

from ..markup.sources import Sources, repeated_form
from ..markup.traits import fit, learn_traits
from ..regions.blocks import SourceRow
from ..wrapper import Pattern

MOST_SLOTS = 12
ENOUGH_ROWS = 15  # of one length, to tell what its slots hold
OPTIONAL = "?"  # after the number of a slot that records were seen to lack
SHIFT_COST, REQUIRED_COST = 0.3, 1.5  # of passing over a slot, on the scale of `fit`
_NUMBERED = re.compile(r"(?<=[\w-])\[\d+\](?= |:\d|$)|(?<=:)\d+(?= @|$)")

Members = dict[int, list[tuple[str, str]]]  # by number: each source, and what follows the member's own path in it


def learn_slots(pattern: Pattern, rows: Sequence[SourceRow]) -> None:
    """Finds the families, outermost first, and aligns the rows."""
    done: set[str] = set()
    while families := _families(rows) - done:
        done.add(family := min(families, key=lambda name: (len(name), name)))
        lengths = [_length(family, row) for row in rows]
        counts = Counter(filter(None, lengths))
        if max(counts, default=MOST_SLOTS + 1) > MOST_SLOTS:
            continue
        enough = min(ENOUGH_ROWS, counts.total() / 5, max(counts.values()))
        full = max(length for length, count in counts.items() if count >= enough)
        pattern.slots[family] = " ".join(map(str, range(1, full + 1)))
        whole = [row.sources for row, length in zip(rows, lengths, strict=True) if length == full]
        pattern.traits = learn_traits(whole)
        if len(counts) > 1:
            _widen(pattern, family, rows)
            _mark_optional(pattern, family, rows)
            aligned = [_aligned(pattern, family, row) for row in rows]
            pattern.traits = learn_traits(aligned)
            for row in rows:
                row.sources = _aligned(pattern, family, row)


def add_slots(pattern: Pattern, rows: Sequence[SourceRow]) -> None:
    """Makes room for the members that records have beyond the known ones."""
    for family in sorted(_families(rows), key=lambda name: (len(name), name)):
        if _path(family, 1) in pattern.traits and _path(family, 2) not in pattern.known:
            pattern.slots.setdefault(family, "1")
        if family in pattern.slots:
            _widen(pattern, family, rows)


def drop_lists(pattern: Pattern) -> None:
    """Members that share one column need no slots."""
    listed = [source for column in pattern.columns for source in column.sources if source.endswith("[*]")]
    for family in list(pattern.slots):
        if repeated_form(_path(family, 1)) in listed:
            del pattern.slots[family]


def align(pattern: Pattern, rows: Sequence[SourceRow]) -> None:
    for family in sorted(pattern.slots, key=len):
        for row in rows:
            row.sources = _aligned(pattern, family, row)


def _families(rows: Sequence[SourceRow]) -> set[str]:
    """A family of lines is named by its element's path and a colon."""
    paths = (source for source in {source for row in rows for source in row.sources} if not source.endswith(":"))
    return {path[: found.start()] for path in paths for found in _NUMBERED.finditer(path) if _is_path(path, found)}


def _is_path(source: str, found: re.Match[str]) -> bool:
    return not source.startswith("[") or "] > " in source[: found.start()]


@lru_cache(maxsize=4096)
def _members(family: str, sources: tuple[str, ...]) -> Members:
    numbered = r"(?::(\d+))?(?= @|$)" if family.endswith(":") else r"(?:\[(\d+)\])?(?= |:\d|$)"
    opening = re.compile(re.escape(family.removesuffix(":")) + numbered)
    members: Members = defaultdict(list)
    for source in sources:
        if found := opening.match(source):
            members[int(found[1] or 1)].append((source, source[found.end() :]))
    return dict(members)


def _length(family: str, row: SourceRow) -> int:
    """An empty cell at the end of a table's row still counts."""
    length = max(_members(family, tuple(row.sources)), default=0)
    return max(length, len(row.elements[0].findall("td"))) if family == "td" and row.elements else length


def _path(family: str, number: int) -> str:
    if number == 1:
        return family.removesuffix(":")
    return f"{family}{number}" if family.endswith(":") else f"{family}[{number}]"


@lru_cache(maxsize=1024)
def _numbers(slots: str) -> tuple[int, ...]:
    return tuple(int(slot.removesuffix(OPTIONAL)) for slot in slots.split())


def _fitter(pattern: Pattern, family: str, row: SourceRow) -> Callable[[int, int], float]:
    """How well the row's member at a position, from 0, suits the slot at one."""
    members, numbers = _members(family, tuple(row.sources)), _numbers(pattern.slots[family])

    def suits(member: int, slot: int) -> float:
        path = _path(family, numbers[slot])
        texts = [(row.sources[source], path + rest) for source, rest in members.get(member + 1, ()) if " @" not in rest]
        return fmean([fit(text, pattern.traits.get(source, "")) for text, source in texts] or [0])

    return suits


def _best_places(count: int, passing: Sequence[float], gain: Callable[[int, int], float]) -> tuple[int, ...]:
    """The best places for `count` things, in order. `passing` is the cost of leaving each place empty."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for place, cost in enumerate(passing):
        after = {}
        for placed in range(max(0, count - len(passing) + place + 1), min(place + 1, count) + 1):
            options = []
            if placed in best:
                options.append((best[placed][0] - cost - SHIFT_COST * (placed < count), best[placed][1]))
            if placed - 1 in best:
                options.append((best[placed - 1][0] + gain(placed - 1, place), (*best[placed - 1][1], place)))
            after[placed] = max(options, key=lambda option: option[0])
        best = after
    return best[count][1]


def _places(pattern: Pattern, family: str, row: SourceRow, length: int) -> Sequence[int]:
    slots = pattern.slots[family].split()
    if length in (0, len(slots)):
        return range(length)
    passing = [0.0 if slot.endswith(OPTIONAL) else REQUIRED_COST for slot in slots]
    return _best_places(length, passing, _fitter(pattern, family, row))


def _aligned(pattern: Pattern, family: str, row: SourceRow) -> Sources:
    numbers, length = _numbers(pattern.slots[family]), _length(family, row)
    if length > len(numbers):
        return row.sources
    moves = {old: numbers[place] for old, place in enumerate(_places(pattern, family, row, length), 1)}
    members = _members(family, tuple(row.sources)).items()
    names = {
        source: _path(family, moves[old]) + rest for old, own in members if moves[old] != old for source, rest in own
    }
    return {names.get(source, source): text for source, text in row.sources.items()} if names else row.sources


def _widen(pattern: Pattern, family: str, rows: Sequence[SourceRow]) -> None:
    """A new slot stands where the longer rows' odd member does. It takes the next number, so that no source changes."""
    for length in sorted({_length(family, row) for row in rows}):
        slots = pattern.slots[family].split()
        if not len(slots) < length <= MOST_SLOTS:
            continue
        longer = [row for row in rows if _length(family, row) == length]
        kept = _known_places(len(slots), length, [_fitter(pattern, family, row) for row in longer[:ENOUGH_ROWS]])
        for place in sorted(set(range(length)).difference(kept)):
            slots.insert(place, f"{len(slots) + 1}{OPTIONAL}")
        pattern.slots[family] = " ".join(slots)
        pattern.traits = learn_traits([_aligned(pattern, family, row) for row in longer]) | pattern.traits


def _known_places(slots: int, length: int, fitters: list[Callable[[int, int], float]]) -> tuple[int, ...]:
    return _best_places(slots, [0.0] * length, lambda slot, member: fmean(suits(member, slot) for suits in fitters))


def _mark_optional(pattern: Pattern, family: str, rows: Sequence[SourceRow]) -> None:
    slots = pattern.slots[family].split()
    short = [(row, length) for row in rows if 0 < (length := _length(family, row)) < len(slots)]
    filled = Counter(place for row, length in short for place in _places(pattern, family, row, length))
    lacked = (filled[place] < 0.85 * len(short) and OPTIONAL not in slot for place, slot in enumerate(slots))
    pattern.slots[family] = " ".join(slot + OPTIONAL * is_lacked for slot, is_lacked in zip(slots, lacked, strict=True))
