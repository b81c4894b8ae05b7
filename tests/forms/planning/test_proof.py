from dataclasses import dataclass, replace

import pytest

from fixtures.register import Register
from fixtures.simulation import planner_for, restless_register, run


def crawled(site, limit=600, **priors):
    planner = planner_for(site, **priors)
    run(planner, site, limit)
    return planner.coverage(), planner.model.ledger.known


def causes(coverage):
    return " ".join(gap.cause for gap in coverage.gaps)


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("cap", [75, 128, 333])
@pytest.mark.parametrize("inputs", [("name",), ("colour",), ("order",), ("found",)])
def test_a_cap_of_any_length_is_found_out(inputs, cap, states_total):
    site = Register(cap + 9, inputs, cap=cap, cap_kind="as-total", states_total=states_total, sorted_by="name")
    coverage, known = crawled(site)
    assert coverage.basis != "proved" or known == site.numbers
    assert len(known) > cap or inputs == ("name",)


@pytest.mark.parametrize("inputs", [("name",), ("colour",), ("order",), ("found",)])
@pytest.mark.parametrize(("size", "per_page"), [(100, 20), (300, 20), (5000, 100)])
def test_a_true_total_is_proved_however_round(size, per_page, inputs):
    site = Register(size, inputs, per_page)
    coverage, known = crawled(site)
    assert (coverage.basis, len(known)) == ("proved", size)


@pytest.mark.parametrize("hidden", [0, 30])
def test_checks_that_reached_a_great_many_records_tell_a_round_total_from_a_cap(hidden):
    site = Register(30_000 + hidden, ("name",), per_page=1000, cap=30_000, cap_kind="as-total")
    coverage, known = crawled(site, 65)  # the full budget for a round number would take 72
    assert len(known) > 30_000 if hidden else coverage.basis == "proved"
    assert coverage.basis != "proved" or known == site.numbers


class SortsWhatItCut(Register):
    def _ordered(self, found, asked):
        return super()._ordered(found[: self.cap], asked)


@pytest.mark.parametrize("limit", range(2, 12))
def test_a_crawl_that_stops_early_takes_no_silent_cap_for_the_end(limit):
    site = SortsWhatItCut(900, ("order", "colour", "found"), per_page=50, cap=100, states_total=False)
    coverage, known = crawled(site, limit)
    assert (coverage.share or 0) <= len(known) / site.size + 0.05


@pytest.mark.parametrize("size", [75, 200])
def test_a_list_that_no_query_can_test_is_no_proof(size):
    coverage, _ = crawled(Register(size, ("name",), ignored=("name",)))
    assert coverage.basis != "proved"
    assert f"ends at {size}" in causes(coverage)


@pytest.mark.parametrize("when_cleared", ["all", "default", "refused"])
@pytest.mark.parametrize("preset", ["boxes", "hidden"])
def test_a_preset_period_is_widened(preset, when_cleared):
    site = Register(180, ("name", "found"), preset=preset, when_cleared=when_cleared)
    coverage, known = crawled(site)
    assert (coverage.basis, known) == ("proved", site.numbers)


def test_a_period_that_the_user_set_is_kept():
    site = Register(180, ("name", "found"), preset="boxes")
    _, known = crawled(site, held={"found_from": "2023-01-01"})
    assert known == {record["number"] for record in site.records if record["found"] >= "2023-01-01"}


@pytest.mark.parametrize(("field", "is_gap"), [('name="status" value="kept"', True), ('name="v" value="2"', False)])
def test_a_hidden_field_that_looks_like_a_filter_is_a_gap(field, is_gap):
    class Filtered(Register):
        def document(self, content):
            return super().document(content).replace("<button>", f'<input type="hidden" {field}><button>')

    coverage, _ = crawled(Filtered(90))
    assert (coverage.basis != "proved") == is_gap == ("status=kept" in causes(coverage))


@pytest.mark.parametrize("change", [-12, -1, 1, 12])
def test_records_that_come_or_go_hide_no_others(change):
    site = Register(213, churn=((6, change),))
    _, known = crawled(site)
    assert site.numbers <= known


def test_more_rows_than_the_site_counts_are_no_proof():
    class Shrinking(Register):
        def _change(self, count):
            del self.records[:count]

    coverage, known = crawled(Shrinking(213, churn=((6, 4),)))
    assert (len(known), coverage.basis) == (213, "estimated")
    assert "213 rows where the site counts 209" in causes(coverage)


@pytest.mark.parametrize("seed", [*range(40), 335, 415, 474])
def test_no_restless_site_is_falsely_proved(seed):
    site = restless_register(seed)
    coverage, known = crawled(site, limit=300)
    # No query can reach a record without a date on a site that insists on a period.
    undated = {record["number"] for record in site.records if site.preset and not record["found"]}
    assert coverage.basis != "proved" or site.numbers - site.passing - undated <= known


@dataclass
class Flawed(Register):
    is_mended: bool = False

    def outcome(self, step):
        outcome = super().outcome(step)
        is_flawed = step.page == 2 and not step.query.filters and not self.is_mended
        return replace(outcome, unexplained=("a card could not be read",) * is_flawed)


def test_a_page_that_is_unexplained_voids_the_proof_until_a_later_run_reads_it():
    site = Flawed(93, states_total=False)
    planner = planner_for(site)
    run(planner, site)
    assert planner.coverage().basis != "proved"
    assert "page 2: a card could not be read" in causes(planner.coverage())
    site.is_mended = True
    planner.resume()
    run(planner, site)
    assert planner.coverage().basis == "proved"


class Shelving(Register):
    """Its box takes the word "archived" for a filter, and otherwise leaves those records out."""

    def _find(self, asked):
        if asked.get("name") == "archived":
            return self.records[::3]
        return [record for record in super()._find(asked) if record not in self.records[::3]]


@pytest.mark.parametrize("hint", [{"seeds": ("pebble", "archived")}, {"page_text": "Type archived for older finds."}])
def test_a_word_that_lifts_a_hidden_filter_is_asked_before_a_proof(hint):
    site = Shelving(90, ("name",))
    assert crawled(site, **hint)[1] == site.numbers


def test_a_list_of_whole_pages_that_nothing_can_test_gets_no_figure():
    site = Register(300, ("name",), cap=120, cap_kind="as-total", ignored=("name",))
    planner = planner_for(site)
    run(planner, site)
    assert (len(planner.known), planner.coverage().share) == (120, None)


def test_an_untested_list_that_ends_amid_a_page_is_likely_whole():
    site = Register(120, ("name",), per_page=25, ignored=("name",))
    planner = planner_for(site)
    run(planner, site)
    assert 0.99 < planner.coverage().share < 1


def test_a_box_that_finds_no_word_is_tried_with_a_whole_value():
    class FewNames(Register):
        def _record(self, *parts):
            record = super()._record(*parts)
            return record | {"name": f"{record['colour']} {record['shape']} pebble".lower()}

    site = FewNames(300, ("name",), cap=100, states_total=False, match="exact")
    assert len(crawled(site)[1]) > 290


def test_a_form_that_comes_with_forty_boxes_filled_is_asked_as_it_came():
    class Filled(Register):
        def _input(self, name):
            return "".join(f'<label>Note <input name="note{at}x" value="none"></label>' for at in range(40))

        def _find(self, asked):
            return self.records if len(asked) == 40 else []

    assert len(crawled(Filled(20, ("name",)), limit=30)[1]) == 20
