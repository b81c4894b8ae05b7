"""When a record that was not met counts as removed. Short of that it is "not seen", and stays in the table."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

MANY = 10  # records, whose loss at one stroke is more likely a fault than a fact


class Result(StrEnum):
    """Of reading a slice or a page again, the worst first."""

    FAILED = "failed"
    PARTIAL = "partial"  # it answered, and may hold more than was read
    WHOLE = "whole"


Results = Mapping[str, Mapping[int, Result]]  # by subject, then by refresh


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """Where a record was last met."""

    refresh: int
    subjects: frozenset[str]


@dataclass(frozen=True)
class TurnEvidence:
    """What the refresh that has just ended showed."""

    seen: int
    survivors: int  # of those, the records that were known before
    is_full: bool  # it asked every query of the covering set
    is_proved: bool
    has_total: bool
    is_steady: bool = True  # the site's lists kept their lengths meanwhile
    telling: Collection[str] | None = None  # where a record may have moved out of reach: the queries that would list it


def judge_absent(
    absent: Mapping[str, Whereabouts], results: Results, covering: Collection[str], evidence: TurnEvidence
) -> tuple[set[str], set[str]]:
    """Gives the records that are removed, and those not seen. The rest have not been looked for."""
    is_certain = evidence.is_full and evidence.is_proved and evidence.is_steady
    is_familiar = 2 * evidence.survivors >= evidence.seen > 0
    if is_certain and evidence.has_total and is_familiar:
        return set(absent), set()
    # A record may have moved, so every other slice must have been read since it was missed.
    swept = min((_latest_answer(results.get(subject, {})) for subject in covering), default=0)
    places = Counter(absent.values())
    missed = {place for place in places if evidence.is_full or _later(place, results)}
    if evidence.telling is not None:
        results = {subject: results[subject] for subject in evidence.telling if subject in results}
    gone = {place for place in missed if is_certain or _is_ruled_out(place, results, swept)}
    lost = sum(places[place] for place in gone)
    unread = 0 if evidence.is_full and not evidence.survivors else len(absent) - lost
    if is_mass_loss(lost, evidence.survivors + unread) or not evidence.is_steady:
        gone = set()
    removed = {key for key, place in absent.items() if place in gone}
    return removed, {key for key, place in absent.items() if place in missed} - removed


def is_mass_loss(lost: int, kept: int) -> bool:
    return not kept or (lost >= MANY and lost > kept)


def _latest_answer(results: Mapping[int, Result]) -> int:
    return max((number for number, result in results.items() if result is not Result.FAILED), default=0)


def _later(place: Whereabouts, results: Results) -> list[tuple[int, Result]]:
    return [one for subject in place.subjects for one in results.get(subject, {}).items() if one[0] > place.refresh]


def _is_ruled_out(place: Whereabouts, results: Results, swept: int) -> bool:
    return any(result is Result.WHOLE and number <= swept for number, result in _later(place, results))
