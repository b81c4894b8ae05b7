"""How complete a table is, and what that rests on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from .scope import Scope


class Basis(StrEnum):
    """From the weakest to the strongest."""

    UNKNOWN = "unknown"
    ESTIMATED = "estimated"
    TOTAL = "total"
    PROVED = "proved"


@dataclass(frozen=True, slots=True)
class Gap:
    query: str
    cause: str
    found: int
    stated: int | None


@dataclass(frozen=True, slots=True)
class ScopeCoverage:
    scope: Scope
    share: float | None
    basis: Basis


@dataclass(frozen=True, slots=True)
class Coverage:
    share: float | None
    basis: Basis
    range: tuple[float, float] | None
    reason: str
    gaps: tuple[Gap, ...] = ()
    scopes: tuple[ScopeCoverage, ...] = ()  # where it is of their union, and not of the whole site

    @classmethod
    def unknown(cls, reason: str, *gaps: Gap) -> Coverage:
        return cls(None, Basis.UNKNOWN, None, reason, gaps)

    @property
    def is_proved(self) -> bool:
        return self.basis is Basis.PROVED

    def with_gaps(self, gaps: Iterable[Gap]) -> Coverage:
        return replace(self, gaps=(*self.gaps, *gaps))


UNBEGUN = Coverage.unknown("the crawl has not reached its form")
