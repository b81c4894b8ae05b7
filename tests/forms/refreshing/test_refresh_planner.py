import pytest

from fixtures.edits import edit, refreshed
from fixtures.register import MENUS, Register
from fixtures.simulation import planner_for, run


def crawled(**settings):
    site = Register(**settings)
    planner = planner_for(site)
    return site, planner, run(planner, site)


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("inputs", [("name", "colour", "shape"), ("found", "order"), ("colour", "status")])
def test_an_unchanged_site_is_read_by_known_queries_alone(inputs, states_total):
    site, crawl, first = crawled(size=150, cap=40, inputs=inputs, states_total=states_total)
    refresh, again = refreshed(crawl, site)
    assert {one.step.query for one in again} < {one.step.query for one in first}
    assert (refresh.model.ledger.known, refresh.coverage()) == (site.numbers, crawl.coverage())


@pytest.mark.parametrize("cap_kind", ["silent", "as-total", "announced", "repeats", "too-many", "error"])
def test_a_cap_that_the_crawl_never_met_is_noticed(cap_kind):
    site, crawl, _ = crawled(size=87, cap=100, cap_kind=cap_kind, states_total=cap_kind != "silent")
    edit(site, added=30)
    assert refreshed(crawl, site)[0].model.ledger.known == site.numbers


@pytest.mark.parametrize("states_total", [True, False])
def test_a_record_in_a_slice_that_was_empty_is_found(states_total):
    site = Register(size=150, cap=40, inputs=("colour",), states_total=states_total)
    site.records[:] = [record for record in site.records if record["colour"] != MENUS["colour"][-1]]
    run(crawl := planner_for(site), site)
    edit(site, added=1, removed=1, colour=MENUS["colour"][-1])
    assert refreshed(crawl, site)[0].model.ledger.known == site.numbers


@pytest.mark.parametrize(("states_total", "gaps"), [(True, []), (False, ["colour=Rose"])])
def test_a_large_slice_that_has_emptied_is_a_gap_unless_a_total_bears_it_out(states_total, gaps):
    site, crawl, _ = crawled(size=150, cap=40, inputs=("colour",), states_total=states_total)
    site.records[:] = [record for record in site.records if record["colour"] != "Rose"]
    assert [gap.query for gap in refreshed(crawl, site)[0].coverage().gaps] == gaps


def test_a_root_that_a_checkbox_widens_is_covered_from_within():
    site, crawl, _ = crawled(size=200, cap=40, inputs=("colour", "shape", "lost"))
    refresh, _ = refreshed(crawl, site)
    assert (refresh.is_replanning, refresh.model.ledger.known) == (False, site.numbers)
