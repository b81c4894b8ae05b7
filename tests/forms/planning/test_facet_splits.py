"""Facets split what a cap cuts short, and their counts never make a proof false."""

from dataclasses import replace

import pytest

from fixtures.faceted import Catalogue, random_catalogue
from fixtures.simulation import planner_for, run


def crawled(site, limit=5000):
    planner = planner_for(site)
    return planner, run(planner, site, limit)


@pytest.mark.parametrize("total", ["capped", "true", "none"])
@pytest.mark.parametrize(
    "traits",
    [
        {"facets": ("cloth", "frame"), "size": 600},
        {"facets": ("cloth", "frame"), "size": 600, "keeps_others": True, "has_columns": False},
        {"facets": ("maker",), "shown": 5},
        {"facets": ("cloth", "weave"), "size": 600},
        {"facets": ("uses",), "size": 200},
        {"facets": ("cloth", "frame"), "counts": "listed"},
        {"facets": ("cloth", "frame"), "counts": "fixed"},
    ],
    ids=["two deep", "unshown", "cut short", "dependent", "several values", "counts of the listed", "fixed counts"],
)
def test_facets_alone_reach_past_the_cap(traits, total):
    site = Catalogue(total=total, searches=False, **traits)
    planner, outcomes = crawled(site)
    assert planner.known == site.numbers
    assert planner.coverage().share > 0.97
    assert planner.coverage().is_proved == (total == "true")
    assert len(outcomes) < 2 * site.size / site.per_page + 45


def test_counts_show_from_the_first_page_that_the_total_is_only_the_cap():
    site = Catalogue(size=500)
    planner, _ = crawled(site, 8)
    coverage = planner.coverage()
    assert coverage.share is None or coverage.range[1] <= len(planner.known) / site.size + 0.001
    assert planner.model.caps.total(planner.model.ledger.root) is None


def test_records_without_a_value_are_reached_by_another_facet_or_owned_up_to():
    site = Catalogue(size=300, missing=0.15, searches=False)
    planner, _ = crawled(site)
    assert planner.known >= {one["number"] for one in site.records if one["frame"]}
    assert abs(planner.coverage().share - len(planner.known) / site.size) < 0.03


@pytest.mark.parametrize(
    "traits", [{"counts": "inflated"}, {"facets": ("uses",), "has_columns": False}], ids=["inflated", "several values"]
)
def test_counts_that_exceed_a_true_total_do_not_stop_its_proof(traits):
    site = Catalogue(size=200, cap=None, **traits)
    planner, outcomes = crawled(site)
    assert planner.coverage().is_proved
    assert len(outcomes) < 60


@pytest.mark.parametrize("total", ["capped", "none"])
@pytest.mark.parametrize(("facet", "has_columns"), [("frame", True), ("frame", False), ("uses", True)])
def test_counts_show_a_record_or_two_beyond_an_odd_cap(facet, has_columns, total):
    site = Catalogue(size=147, cap=145, per_page=50, facets=(facet,), has_columns=has_columns, total=total, seed=20)
    assert crawled(site)[0].known == site.numbers


def test_no_proof_is_false():
    proved = 0
    for seed in range(60):
        site = random_catalogue(seed)
        site = replace(site, size=min(site.size, (site.cap or 100) + seed % 9), per_page=50)
        planner, _ = crawled(site, 50)
        proved += planner.coverage().is_proved
        assert planner.known == site.numbers or not planner.coverage().is_proved, seed
    assert proved > 15


def test_what_a_part_is_counted_to_lack_is_not_offset_by_records_of_no_part():
    site = Catalogue(638, ("frame", "maker"), 50, shown=5, has_more=False, skew=1.5, has_columns=False, searches=False)
    planner, _ = crawled(site)
    assert abs(planner.coverage().share - len(planner.known) / site.size) < 0.05 < 1 - len(planner.known) / site.size
