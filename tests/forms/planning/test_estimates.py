import random
from dataclasses import dataclass, replace
from statistics import mean, median

import pytest

from fixtures.claims import claims
from fixtures.library import Library, invented_texts, random_library
from fixtures.register import Register
from fixtures.simulation import name_register, planner_for, random_register, run
from formdiver.forms.model import Record


def seeds_of(site):
    return [record["name"].split()[0] for record in site.records[-3:]]


@dataclass
class FacetBox(Register):
    """The box searches the list of colours, and submitting it picks the first that is left, or else Amber."""

    def answer(self, asked, page):
        typed = asked.get("name", "").title()
        colour = next((one["colour"] for one in self.records if typed in one["colour"]), "Amber")
        return super().answer({"colour": colour} if typed else {}, page)


@dataclass
class FallsBack(Register):
    """Lists everything where nothing matches."""

    def _find(self, asked):
        return super()._find(asked) or self.records


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("kind", [FacetBox, Register])
def test_a_box_that_does_not_filter_gets_few_guesses(kind, states_total):
    ignored = ("name",) * (kind is Register)
    site = kind(900, ("name",), cap=100, cap_kind="as-total", states_total=states_total, ignored=ignored)
    planner = planner_for(site, seeds=seeds_of(site))
    outcomes = run(planner, site)
    assert planner.model.boxes["name"].obedience != "obeyed"
    assert len({outcome.step.query for outcome in outcomes}) < 20
    assert planner.coverage().share is None


@pytest.mark.parametrize("kind", [FacetBox, Register])
def test_a_round_total_that_no_query_can_test_gives_no_figure_on_the_way(kind):
    ignored = ("name",) * (kind is Register)
    site = kind(2400, ("name",), cap=1000, cap_kind="as-total", ignored=ignored)
    assert {claim.share for claim in claims(site, range(5, 80, 5))} == {None}


@pytest.mark.parametrize("inputs", [("name",), ("colour",), ("found",)])
@pytest.mark.parametrize("sorted_by", [None, "name", "colour", "found"])
def test_a_true_round_total_is_believed_on_the_way(inputs, sorted_by):
    site = Register(1000, inputs, sorted_by=sorted_by)
    assert all(claim.error < 0.01 for claim in claims(site, range(4, 50, 3)))


@pytest.mark.parametrize("inputs", [("name",), ("colour",), ("found",)])
@pytest.mark.parametrize("size", [2400, 6000])
def test_a_total_that_is_the_cap_is_doubted_before_its_list_ends(inputs, size):
    site = Register(size, inputs, cap=1000, cap_kind="as-total")
    assert {claim.share for claim in claims(site, (30, 40, 50))} == {None}


@pytest.mark.parametrize("inputs", [("colour",), ("found",)])
@pytest.mark.parametrize("size", [1300, 2400, 4500])
def test_parts_that_are_being_read_are_neither_overlooked_nor_counted_twice(inputs, size):
    site = Register(size, inputs, cap=1000, cap_kind="as-total")
    figures = [claim for claim in claims(site, range(60, 700, 10)) if claim.share is not None]
    assert figures
    assert all(claim.holds and claim.error < 0.15 for claim in figures)


@pytest.mark.parametrize("kind", [FallsBack, Register])
def test_a_box_that_filters_is_obeyed(kind):
    site = kind(200, ("name",), cap=40)
    planner = planner_for(site)
    run(planner, site)
    assert planner.model.boxes["name"].obedience == "obeyed"
    assert len(planner.model.ledger.known) > 190


@dataclass
class Routes(Register):
    """An exact name is required, and each record names another."""

    def __post_init__(self):
        for number, record in enumerate(self.records):
            record["name"] = f"Stop {chr(97 + number % 26)}{chr(97 + number % 3)}"

    def outcome(self, step):
        outcome = super().outcome(step)
        onward = (self.records[int(one.id[2:]) % self.size]["name"] for one in outcome.records)
        records = (Record(one.id, one.fields | {"to": next(onward)}) for one in outcome.records)
        return replace(outcome, records=tuple(records))

    def _is_named(self, name, typed):
        return name.lower() == typed


def routes():
    return Routes(400, ("name",), needs=("name",), states_total=False)


@pytest.mark.parametrize("make", [routes, *(lambda seed=seed: random_register(seed) for seed in range(12))])
def test_looking_at_the_coverage_changes_no_step(make):
    def steps(looks):
        site, asked = make(), []
        planner = planner_for(site, seeds=[site.records[0]["name"]])
        while len(asked) < 80 and (done := run(planner, site, limit=1)):
            asked.append(done[0].step)
            if looks:
                planner.coverage()
        return asked, list(planner.model.lvs.table.entries())

    assert steps(looks=True) == steps(looks=False)


def test_no_figure_is_given_where_the_held_values_match_nothing():
    site = Register(60)
    planner = planner_for(site, held={"colour": "Violet"})
    run(planner, site)
    assert planner.coverage().share is None


def test_ranges_hold_the_truth_and_are_narrow():
    """Too few sites for each budget by itself: `benchmarks.estimates` has those."""
    makers = random_library, name_register, random_register
    runs = [claims(make(seed), (40, 80, 160)) for make in makers for seed in range(100, 110)]
    estimates = [claim for made in runs for claim in made if claim.is_estimated]
    assert len(estimates) > 40
    assert mean(claim.holds for claim in estimates) >= 0.9
    assert median(claim.width for claim in estimates) < 0.25


@pytest.mark.parametrize("setting", ["status", "lost"])
def test_a_setting_that_may_hide_records_is_tried_before_a_figure_is_given(setting):
    site = Register(450, ("name", setting), per_page=10, needs=("name",))
    made = claims(site, range(20, 600, 20))
    figures = [claim for claim in made if claim.share is not None]
    assert figures[-1].truth > 0.85
    assert all(claim.holds and claim.error < 0.15 for claim in figures)


@pytest.mark.parametrize(("size", "seed"), [(400, 0), (400, 2), (450, 3), (500, 2)])
def test_lists_that_end_near_a_varying_cap_are_checked_and_bounded(size, seed):
    site = Register(size, ("name", "colour"), cap=100, cap_kind="variable", skew=0.15, seed=seed)
    (claim,) = claims(site, [300])
    assert claim.is_estimated
    assert claim.holds
    assert claim.error < 0.03


class IgnoresNot(Library):
    """Takes NOT for a stop word, after one lucky answer."""

    def find(self, query):
        wanted, excludes, unwanted = query.partition(") NOT (")
        if excludes and len(wanted.split()) > 3:
            return super().find(wanted[1:]) & super().find(unwanted[:-1])
        return super().find(query)


def test_guessing_goes_on_where_an_exclusion_is_not_obeyed():
    site = IgnoresNot(invented_texts(random.Random(7), 500), per_page=500, boolean=True)
    assert claims(site, [150])[0].truth > 0.95


def test_a_row_without_a_snippet_gives_the_words_of_its_title():
    site = Library(invented_texts(random.Random(5), 100))
    planner = planner_for(site, seeds=site.texts[0].split())
    run(planner, site, 10)
    box = planner.model.boxes["q"]
    assert "walrus" in box.candidates({"title": "Walrus"}) - box.candidates({"title": "Walrus", "text": "tusk"})
