from dataclasses import replace

import pytest

from fixtures.register import Register
from fixtures.simulation import planner_for, run


def harvest(site):
    planner = planner_for(site, seeds=(site.records[0]["name"].split()[0],))
    return planner, run(planner, site, 400)


@pytest.mark.parametrize("needs", [(), ("any",)])
@pytest.mark.parametrize(("cap", "cap_kind"), [(None, "silent"), (100, "silent"), (100, "too-many"), (100, "as-total")])
def test_a_site_that_counts_more_than_it_lists_is_not_split_without_end(cap, cap_kind, needs):
    site = Register(400, ("name", "colour", "found"), cap=cap, cap_kind=cap_kind, needs=needs, private=0.08)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 110
    coverage = planner.coverage()
    assert 0.85 < coverage.share < 0.96
    assert coverage.reason == "its pages held fewer records than the site counts"


class StatesItsSize(Register):
    def _page(self, found, page):
        return replace(super()._page(found, page), total=self.size)


@pytest.mark.parametrize("cap_kind", ["silent", "announced"])
def test_a_total_that_is_the_same_for_every_query_counts_only_the_whole_site(cap_kind):
    site = StatesItsSize(400, ("name", "colour", "found"), cap=100, cap_kind=cap_kind)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 90
    assert planner.coverage().is_proved


def test_empty_windows_widen_though_a_total_promises_records_in_them():
    inputs = ("name", "colour", "found")
    site = StatesItsSize(906, inputs, 10, cap=100, needs=("any",), skew=1, sorted_by="found", seed=122)
    outcomes = run(planner_for(site, seeds=("kilota",)), site, 120)
    assert sum(not outcome.records for outcome in outcomes) < 50


def test_short_lists_are_split_again_once_a_narrower_query_has_found_what_they_lacked():
    class LosesFirstRows(Register):
        def _page(self, found, page):
            listed = super()._page(found, page)
            return replace(listed, rows=listed.rows[1:]) if len(listed.rows) > 5 else listed

    site = LosesFirstRows(150, ("name", "colour", "found"))
    planner, _ = harvest(site)
    assert planner.known == site.numbers


def test_pages_that_each_open_with_the_last_row_before_are_in_a_stable_order():
    class Overlapping(Register):
        def _page(self, found, page):
            rows = found[(page - 1) * 19 :]
            return replace(super()._page(rows, 1), total=None)

    site = Overlapping(130, ("name", "colour"))
    planner, _ = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().share > 0.95


def test_a_row_that_is_listed_twice_across_two_pages_does_not_make_the_order_unstable():
    class Joined(Register):
        def _ordered(self, found, asked):
            return [one for place, one in enumerate(found) for _ in range(1 + place % 2)]

    site = Joined(90, ("colour",), per_page=10)
    planner, _ = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().is_proved
