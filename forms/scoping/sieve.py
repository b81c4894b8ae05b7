"""Keeps the rows that lie outside a part from the table. They stay with their page, since the site counts them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from ..model import Outcome, Response, Verdict
from ..planning.behaviour.gauges import Row
from .windows import Ruler

MOST_STRAYS = 0.25  # of a page's rows: with more, it is not the answer to what was asked
ASTRAY = "it lists records from outside the scope"


class Screening(ABC):
    """A planner that is to see a page before it is stored."""

    @abstractmethod
    def screen(self, outcome: Outcome) -> Outcome:
        """The page with only those records that may enter the table."""


def as_listed(outcome: Outcome) -> Outcome:
    """With every row that the page had, and its step as it was planned."""
    if not (outcome.outside or outcome.step.held):
        return outcome
    rows = list(outcome.records)
    for place, record in outcome.outside:
        rows.insert(place, record)
    return replace(outcome, step=outcome.step.for_planner(), records=tuple(rows), outside=())


def set_aside(outcome: Outcome, places: Collection[int] | None = None) -> Outcome:
    """All its rows, unless some are named."""
    rows = list(enumerate(outcome.records))
    outside = tuple(row for row in rows if places is None or row[0] in places)
    kept = () if places is None else tuple(record for place, record in rows if place not in places)
    return replace(outcome, records=kept, outside=outside)


class Sieve:
    def __init__(self, rulers: Sequence[Ruler]) -> None:
        self.rulers = rulers
        self.checks: list[Callable[[Row], bool]] = [ruler.is_stray for ruler in rulers]  # for rows of other queries

    def sift(self, outcome: Outcome) -> Outcome:
        """A pager may forget a filter, and a site may cease to heed one. Such a page has failed."""
        rows = [record.fields for record in outcome.records]
        strays = {place for place, row in enumerate(rows) if any(is_stray(row) for is_stray in self.checks)}
        if len(strays) > max(MOST_STRAYS * len(rows), 1):
            return Outcome(
                outcome.step, Response(Verdict.ERROR, message=ASTRAY), (), outcome.url, requests=outcome.requests
            )
        return set_aside(outcome, {at for at, row in enumerate(rows) if any(one.excludes(row) for one in self.rulers)})

    def doubts(self, outcome: Outcome) -> list[str]:
        """Of a sifted page. A column of another name may only go along with what the site filters on."""
        unsure = [one for one in self.rulers if not one.is_named]
        return [
            f"the site listed records whose {one.column!r} lies outside the range, and those were left out"
            for one in unsure
            if any(one.is_stray(record.fields) for _, record in outcome.outside)
        ]
