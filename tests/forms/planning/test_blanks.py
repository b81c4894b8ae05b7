from dataclasses import dataclass, replace
from datetime import date

import pytest

from fixtures.register import Refusal, Register
from fixtures.simulation import planner_for, run
from formdiver.forms.model.purposes import OMISSION


@dataclass
class Defaulting(Register):
    """It wants a name and shows no shore. With none chosen, it searches only some."""

    size: int = 300
    inputs: tuple = ("name", "shore")
    needs: tuple = ("name",)
    match: str = "substring"
    min_length: int = 2
    searched: tuple = ("East", "North", "South", "West")

    def _matching(self, asked, bounds):
        found = super()._matching(asked, bounds)
        return [one for one in found if asked.get("shore") or one["shore"] in self.searched]

    def outcome(self, step):
        outcome = super().outcome(step)
        records = (replace(one, fields={"name": one.fields["name"]}) for one in outcome.records)
        return replace(outcome, records=tuple(records))


def crawled(site):
    planner = planner_for(site, seeds=["ba", "ce", "di"])
    run(planner, site)
    return planner


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("searched", [("East",), ("East", "South", "West")])
def test_a_blank_that_stands_for_some_options_is_found_out(searched, states_total):
    planner = crawled(site := Defaulting(searched=searched, states_total=states_total))
    assert len(planner.known) >= 0.99 * site.size
    assert planner.coverage().share > 0.95


@pytest.mark.parametrize("cap", [None, 15])
def test_a_blank_that_means_all_is_believed(cap):
    assert not crawled(Defaulting(cap=cap)).model.modes


class Showing(Defaulting):
    """Its rows show their shore."""

    outcome = Register.outcome


@pytest.mark.parametrize("size", [30, 60])
def test_so_it_is_where_every_list_is_short(size):
    planner = crawled(site := Showing(size=size, searched=("East",)))
    assert len(planner.known) >= 0.9 * site.size


class WantsEither(Defaulting):
    def _matching(self, asked, bounds):
        if not (asked.get("name") or asked.get("shore")):
            raise Refusal("Please enter at least one criterion.")
        return super()._matching(asked, bounds)


def test_a_menu_that_is_read_option_by_option_is_not_tried_under_a_word():
    planner = crawled(site := WantsEither(needs=()))
    trials = [part for part in planner.model.ledger.slices.values() if part.purpose == OMISSION]
    assert (len(planner.known), [part.filters for part in trials if len(part.filters) > 1]) == (site.size, [])


@dataclass
class Recent(Register):
    """It wants a name, and with no first day it searches only the later half of its records."""

    inputs: tuple = ("name", "found")
    needs: tuple = ("name",)
    match: str = "substring"
    min_length: int = 2
    is_open: bool = False
    widest: int = 100_000  # days

    def _matching(self, asked, bounds):
        first, last = bounds.get("found_from"), bounds.get("found_to")
        if first and last and (last - first).days > self.widest:
            raise Refusal("Please enter a valid date range.")
        middle = sorted(one["found"] for one in self.records)[self.size // 2]
        return [one for one in super()._matching(asked, bounds) if first or self.is_open or one["found"] >= middle]


@pytest.mark.parametrize(
    "traits",
    [
        {},
        {"states_total": False},
        {"date_format": "%d/%m/%Y"},
        {"widest": 60_000},
        {"inputs": ("colour", "found"), "needs": ("colour",)},
        {"inputs": ("name", "shore", "found"), "needs": ("name", "shore")},
    ],
)
def test_a_blank_range_that_stands_for_a_period_is_widened(traits):
    planner = crawled(site := Recent(**traits))
    assert len(planner.known) >= 0.99 * site.size
    assert planner.coverage().share > 0.95


def test_such_a_period_is_a_gap_where_no_wide_one_is_taken():
    coverage = crawled(Recent(widest=400)).coverage()
    assert coverage.share is None
    assert any("is blank" in gap.cause for gap in coverage.gaps)


def test_a_blank_range_that_is_open_stays_blank():
    assert not crawled(Recent(is_open=True)).model.views.learned


def test_a_window_that_ends_today_moves_on_with_the_day():
    site = Recent(widest=46_000)
    outcomes = run(planner_for(site, seeds=["ba", "ce", "di"], today=date(2025, 1, 1).toordinal()), site)
    later = planner_for(site, seeds=["ba", "ce", "di"], today=date(2025, 6, 1).toordinal())
    for outcome in outcomes:
        later.observe(outcome)
    assert later.model.views.learned["found_to"] == "2025-06-01"


@dataclass
class WantsBoth(Register):
    inputs: tuple = ("name", "found")
    match: str = "substring"

    def _matching(self, asked, bounds):
        if not asked.get("name"):
            raise Refusal("Please enter a name.")
        if not (bounds.get("found_from") and bounds.get("found_to")):
            raise Refusal("Please enter a period.")
        return super()._matching(asked, bounds)


def test_a_site_that_wants_both_a_word_and_a_period_gets_them():
    assert len(crawled(site := WantsBoth(size=120)).known) >= 0.95 * site.size
