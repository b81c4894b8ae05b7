from dataclasses import dataclass, replace

import pytest

from fixtures.register import Register
from fixtures.simulation import planner_for, random_register, run


def crawled(site, limit=5000, **priors):
    planner = planner_for(site, **priors)
    outcomes = run(planner, site, limit)
    return planner.coverage(), planner.model.ledger.known, outcomes


def can_be_proved(site):
    """A true total that the site's own splits can meet, or a whole list that no cap could explain."""
    is_single = not {"status", "lost"} & set(site.inputs)
    if site.needs or site.shuffles_ties or not is_single:
        return False
    if not site.cap or site.size < 0.8 * site.cap:
        return True
    has_true_total = site.states_total and site.cap_kind not in ("as-total", "variable")
    return has_true_total and not site.missing and "found" in site.inputs


@pytest.mark.parametrize("first", range(0, 160, 20))
def test_proof_is_claimed_only_when_true_and_whenever_possible(first):
    proofs = 0
    for site in map(random_register, range(first, first + 20)):
        coverage, known, _ = crawled(site, limit=350)
        if coverage.basis == "proved":
            proofs += 1
            assert known == site.numbers, site
        assert (coverage.share == 1) == (coverage.basis == "proved"), site
        assert coverage.basis == "proved" or not can_be_proved(site), site
    assert proofs


@pytest.mark.parametrize("seed", range(40))
def test_no_stop_on_the_way_claims_a_proof(seed):
    site = random_register(seed)
    planner = planner_for(site)
    for _ in range(60):
        run(planner, site, limit=1)
        assert planner.coverage().share != 1 or planner.model.ledger.known == site.numbers, site


def test_a_menu_that_left_records_over_under_the_default_is_not_trusted_under_another_setting():
    inputs = ("colour", "shape", "status")
    site = Register(120, inputs, per_page=50, needs=("any",), missing=0.06, states_total=False, seed=3)
    assert crawled(site)[1] == site.numbers


def test_menus_under_a_silent_cap_with_no_total_give_an_estimate():
    site = Register(size=230, inputs=("colour", "shape"), cap=50, states_total=False)
    coverage, known, _ = crawled(site)
    assert known == site.numbers
    assert coverage.basis == "estimated"
    assert 0.99 < coverage.share < 1


@pytest.mark.parametrize("size", [101, 103, 140, 900])
def test_a_cap_stated_as_the_total_is_found_out(size):
    site = Register(size=size, inputs=("colour", "shape"), cap=100, cap_kind="as-total")
    coverage, known, _ = crawled(site)
    assert known == site.numbers
    assert coverage.basis == "estimated"


@dataclass
class OwnsUp(Register):
    """States its cap as the total, and says that the list was cut."""

    names_cap: bool = True

    def outcome(self, step):
        outcome = super().outcome(step)
        is_cut = outcome.response.total == self.cap
        cap = self.cap if is_cut and self.names_cap else None
        return replace(outcome, response=replace(outcome.response, truncated=is_cut, cap=cap))


@pytest.mark.parametrize("names_cap", [True, False])
@pytest.mark.parametrize("per_page", [20, 100])
@pytest.mark.parametrize(("size", "inputs"), [(300, ("name",)), (78, ("colour",)), (300, ("colour", "shape"))])
def test_meeting_the_total_of_a_list_that_was_cut_is_no_proof(size, inputs, per_page, names_cap):
    site = OwnsUp(size, inputs, per_page, 75, "as-total", match="exact", missing=0.15, names_cap=names_cap)
    coverage, known, _ = crawled(site, limit=150)
    assert len(known) >= 75
    assert coverage.basis != "proved" and coverage.share != 1


def test_a_true_total_beside_a_notice_that_names_no_cap_is_a_proof():
    class Vague(Register):
        def outcome(self, step):
            outcome = super().outcome(step)
            return replace(outcome, response=replace(outcome.response, cap=None))

    coverage, _, _ = crawled(Vague(size=213, inputs=("colour",), cap=75, cap_kind="announced"))
    assert coverage.basis == "proved"


def test_what_cannot_be_reached_is_measured_and_listed():
    site = Register(size=400, inputs=("colour",), cap=60, skew=1)
    coverage, known, _ = crawled(site)
    assert coverage.basis == "total"
    assert coverage.share == pytest.approx(len(known) / 400, abs=1e-4)
    amber = sum(record["colour"] == "Amber" for record in site.records)
    assert ("colour=Amber", 60, amber) in [(gap.query, gap.found, gap.stated) for gap in coverage.gaps]


def test_keyword_lists_that_all_end_at_one_length_show_a_silent_cap():
    site = Register(size=1500, inputs=("name",), needs=("name",), cap=50, states_total=False)
    planner = planner_for(site, seeds=[record["name"].split()[0] for record in site.records[:25]])
    run(planner, site, limit=120)
    assert planner.model.caps.cap == 50


def test_nothing_is_said_of_an_unsplittable_list_with_no_total():
    coverage, known, _ = crawled(Register(inputs=("colour",), cap=20, cap_kind="announced", states_total=False))
    assert len(known) == 120
    assert (coverage.share, coverage.basis, coverage.range) == (None, "unknown", None)


@pytest.mark.parametrize("limit", [60, 120, 240])
def test_the_range_of_a_keyword_estimate_holds_the_truth(limit):
    site = Register(size=1500, inputs=("name",), needs=("name",), states_total=False)
    coverage, known, _ = crawled(site, limit, seeds=site.records[0]["name"].split())
    assert coverage.basis == "estimated"
    assert coverage.range[0] <= len(known) / site.size <= coverage.range[1]
    assert coverage.share == pytest.approx(len(known) / site.size, abs=0.15)
