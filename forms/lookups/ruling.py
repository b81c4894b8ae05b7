"""What is concluded of one row's query."""

from collections.abc import Generator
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


def failed(note: str, *, is_fault: bool = False) -> Ruling:
    return Ruling(RowResult.FAILED, note, is_fault=is_fault)
