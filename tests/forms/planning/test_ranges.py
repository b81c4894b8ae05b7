from datetime import date

import pytest

from fixtures.dated_register import TODAY, DatedRegister
from fixtures.simulation import planner_for, run

ERAS = {"calendar": "eras", "shown": "%Y年%m月%d日"}
REPUBLIC = {"calendar": "republic", "shown": "%Y/%m/%d", "days": 6000}
SPELLINGS = {
    "one box": {"layout": "one box", "hint": "开始日期 - 结束日期"},
    "one box with an example": {
        "layout": "one box",
        "hint": "31.01.2020 bis 28.02.2020",
        "written": "%d.%m.%Y",
        "separator": " bis ",
    },
    "one box with no hint": {"layout": "one box", "separator": " ~ ", "if_unread": "empty"},
    "year boxes": {"layout": "year boxes"},
    "one year": {"layout": "one year"},
    "year menus": {"layout": "year menus"},
    "decade menus": {"layout": "decade menus", "days": 40_000},
    "part boxes": {"layout": "part boxes"},
    "part menus": {"layout": "part menus"},
    "part menus with no blank": {"layout": "closed part menus"},
    "the Republic's dates": REPUBLIC | {"written": "%Y%m%d", "if_unread": "empty"},
    "the Republic's years": REPUBLIC | {"layout": "year boxes"},
    "the Republic's menus": REPUBLIC | {"layout": "closed part menus"},
    "Buddhist dates": {"calendar": "buddhist", "written": "%d/%m/%Y", "shown": "%d/%m/%Y"},
    "dates in eras": ERAS | {"written": "%Y年%m月%d日"},
    "menus of years in eras": ERAS | {"layout": "year menus"},
    "an era's menu and boxes": ERAS | {"layout": "part boxes"},
    "no column shows it": {"written": "%m/%d/%Y", "shown": None, "if_unread": "empty"},
    "a lone end is dropped": {"if_open": "ignored"},
    "a lone end matches nothing": {"if_open": "empty"},
    "far dates are refused": {"if_open": "refused", "accepts": (date(1753, 1, 1), TODAY)},
}


def harvest(site, limit=400, **priors):
    planner = planner_for(site, **priors)
    return planner, run(planner, site, limit)


@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_a_range_splits_a_capped_list_however_it_is_spelled(spelling):
    site = DatedRegister(size=210, cap=60, **spelling)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().is_proved
    assert len(outcomes) < 45


@pytest.mark.parametrize("spelling", ["one box", "no column shows it", "a lone end is dropped", "year menus"])
@pytest.mark.parametrize("cap_kind", ["silent", "too-many"])
def test_no_total_is_needed(spelling, cap_kind):
    site = DatedRegister(size=210, cap=60, cap_kind=cap_kind, states_total=False, **SPELLINGS[spelling])
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 60


def test_a_dropped_window_is_found_out_on_a_later_page_of_a_sorted_list():
    inputs = ("name", "colour", "shape", "found")
    site = DatedRegister(381, inputs, 10, 100, states_total=False, sorted_by="found", if_open="ignored", skew=1)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 150


def test_years_are_taken_from_the_dates_and_not_from_other_numbers():
    _, outcomes = harvest(DatedRegister(size=210, cap=60, layout="year boxes"))
    years = {int(year) for outcome in outcomes for _, year in outcome.step.query.filters}
    assert years and years <= {1800, *range(2012, 2026), 2099}  # the far ones test the count


def test_a_box_for_one_day_is_asked_for_each():
    site = DatedRegister(size=130, cap=40, layout="one day", days=30)
    planner, outcomes = harvest(site)
    assert planner.coverage().is_proved and planner.known == site.numbers
    assert len(outcomes) < 30 + 35


@pytest.mark.parametrize("sorted_by", ["found", "name"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_cap_is_found_though_most_days_hold_no_record(sorted_by, seed):
    site = DatedRegister(400, cap=50, states_total=False, layout="one day", days=2000, sorted_by=sorted_by, seed=seed)
    planner = planner_for(site)
    run(planner, site, 100)
    assert len(planner.known) > 50
    assert not planner.coverage().is_proved


def test_days_are_sought_where_one_must_be_given():
    site = DatedRegister(size=100, layout="one day", days=30, needs=("found",), hint="YYYY-MM-DD")
    planner, _ = harvest(site, today=date(2024, 3, 1).toordinal())
    assert planner.known == site.numbers
    assert not planner.coverage().is_proved


def test_a_short_period_that_may_not_end_in_the_future():
    site = DatedRegister(size=130, days=900, longest_span=366, accepts=(date(1753, 1, 1), TODAY))
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 50


@pytest.mark.parametrize("layout", ["two boxes", "one box"])
@pytest.mark.parametrize("if_unread", ["ignored", "empty", "refused"])
def test_a_format_that_is_not_understood_is_soon_given_up(layout, if_unread):
    site = DatedRegister(210, ("found", "colour"), cap=60, layout=layout, written="day %j of %Y", if_unread=if_unread)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert sum("a" in outcome.step.query.values for outcome in outcomes) <= 14


@pytest.mark.parametrize("spelling", ["one box with no hint", "the Republic's dates", "a lone end is dropped"])
def test_stored_outcomes_give_the_spelling_back(spelling):
    site = DatedRegister(size=210, cap=60, **SPELLINGS[spelling])
    _, unbroken = harvest(site)
    resumed = planner_for(site)
    for outcome in unbroken[:-6]:
        resumed.observe(outcome)
    assert [outcome.step for outcome in run(resumed, site)] == [outcome.step for outcome in unbroken[-6:]]


@pytest.mark.parametrize("layout", ["two boxes", "year boxes"])
@pytest.mark.parametrize("cap", [{}, {"states_total": False}, {"cap_kind": "as-total"}])
def test_a_list_of_the_newest_first_is_swept_from_its_newest(layout, cap):
    site = DatedRegister(size=600, cap=100, layout=layout, days=4500, newest_first=True, **cap)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 600 / 20 + 28


def test_a_range_that_is_refused_without_a_word_splits_the_words_that_overflow():
    site = DatedRegister(200, ("name", "found"), cap=20, needs=("name",), written="%m/%d/%Y")
    planner, outcomes = harvest(site, limit=60, seeds=site.records[0]["name"].split())
    assert planner.model.ranges["a"].axis.format == "%m/%d/%Y"
    assert sum(outcome.step.query.values.keys() == {"a", "b"} for outcome in outcomes) <= 6


def test_days_are_asked_once_and_not_within_each_option_of_a_menu():
    site = DatedRegister(700, ("shore", "found"), cap=40, layout="one day", days=50)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 110


def test_sparse_days_are_left_to_words():
    site = DatedRegister(100, ("name", "found"), cap=40, layout="one day")
    planner, outcomes = harvest(site, limit=150)
    assert len(planner.known) > 95
    assert sum("a" in outcome.step.query.values for outcome in outcomes) < 20


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%m/%d/%Y"])
def test_a_form_that_wants_both_a_word_and_a_period(written):
    site = DatedRegister(60, ("name", "found"), needs=("name", "found"), written=written)
    planner, _ = harvest(site, limit=90, seeds=site.records[0]["name"].split())
    assert len(planner.known) > 55


@pytest.mark.parametrize("cap", [{"states_total": False}, {"cap_kind": "as-total"}])
def test_records_with_no_date_are_found_though_they_sort_last(cap):
    site = DatedRegister(400, ("found", "colour", "shore"), 50, 50, newest_first=True, **cap)
    for record in site.records[::25]:
        record["found"] = ""
    planner, _ = harvest(site)
    assert planner.known == site.numbers


@pytest.mark.parametrize(("lag", "sorted_by"), [(30, "found"), (5000, None)])
def test_a_cap_given_as_the_total_is_found_though_the_list_shows_another_date(lag, sorted_by):
    site = DatedRegister(size=600, cap=100, cap_kind="as-total", lag=lag, rush=0.4, sorted_by=sorted_by)
    planner, _ = harvest(site)
    assert planner.known == site.numbers


def test_records_with_no_date_may_lie_within_every_period():
    site = DatedRegister(400, ("name", "found"), cap=100, cap_kind="too-many", missing=0.03, passes_blanks=True)
    planner, outcomes = harvest(site, seeds=(site.records[0]["name"].split()[0],))
    assert planner.known == site.numbers
    assert len(outcomes) < 70


@pytest.mark.parametrize(
    ("traits", "most"),
    [
        pytest.param({"cap_kind": "too-many", "per_page": 50}, 52, id="the totals that were refused"),
        pytest.param({"cap": 200, "states_total": False, "skew": 1}, 105, id="the sample that the whole list gave"),
    ],
)
def test_windows_are_sized_by(traits, most):
    site = DatedRegister(**{"size": 900, "cap": 100} | traits)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < most
