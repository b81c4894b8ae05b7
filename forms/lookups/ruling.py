"""What is concluded of one row's query."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from ..model import Outcome, Step

T = TypeVar("T")
Errand = Generator[Step, Outcome, T]
RowValues = dict[str, str]  # by input name

LOOKUP, AUDIT = "look-up", "audit"  # the purposes of a row's own steps, and of asking again what was empty


class RowResult(StrEnum):
    FOUND = "found"
    NONE = "none"
    FAILED = "failed"
    PENDING = "pending"


@dataclass(frozen=True)
class Ruling:
    result: RowResult
    note: str = ""
    outcomes: tuple[Outcome, ...] = ()  # whose records are its matches; for `none`, the page that says so
    is_cut: bool = False  # the site may hold more of them
    is_fault: bool = False  # it failed since the site did, and not for anything in the row
    may_be_session: bool = False  # it failed, and might not in a fresh session
    ends_empty: bool = False  # it has matches, but its last answer was empty and has to be vouched for


def failed(note: str, *, is_fault: bool = False, may_be_session: bool = False) -> Ruling:
    return Ruling(RowResult.FAILED, note, is_fault=is_fault, may_be_session=may_be_session)


def joined(rulings: Sequence[Ruling], caveat: str) -> Ruling:
    """Of a row, from those of its modes and spellings. Where one has failed, what the others found may be short."""
    found, failures = ([one for one in rulings if one.result is kind] for kind in (RowResult.FOUND, RowResult.FAILED))
    if failures and not found:
        return failures[0]
    notes = [*(one.note for one in rulings), caveat and f"searched only with {caveat}"]
    return Ruling(
        RowResult.FOUND if found else RowResult.NONE,
        "; ".join(filter(None, dict.fromkeys(notes))),
        tuple(outcome for one in [*found, *failures] or rulings for outcome in one.outcomes),
        is_cut=bool(failures) or any(one.is_cut for one in found),
        ends_empty=bool(found) and rulings[-1].result is RowResult.NONE,
    )
