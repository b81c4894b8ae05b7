import pytest

from fixtures.simulation import planner_for, run
from fixtures.ticked_register import TickedRegister
from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.parser import Document

ALTERNATIVES = {
    "none shows all": {},
    "none shows nothing": {"if_none": "nothing"},
    "all come ticked": {"ticked": 6, "if_none": "refused"},
    "some come ticked": {"ticked": 2, "if_none": "served"},
    "one name": {"shares_name": True, "if_none": "nothing"},
}


def harvest(site, **priors):
    planner = planner_for(site, **priors)
    return planner, run(planner, site, 300)


@pytest.mark.parametrize("group", [*ALTERNATIVES.values(), {"meaning": "also"}, {"meaning": "none of", "ticked": 2}])
def test_a_group_is_read_once_in_the_setting_that_shows_all(group):
    site = TickedRegister(size=230, per_page=10, **group)
    planner, outcomes = harvest(site)
    assert planner.coverage().is_proved and planner.known == site.numbers
    assert sum(outcome.step.page == 23 for outcome in outcomes) == 1
    assert len({outcome.step.query for outcome in outcomes}) <= 4 + 2 * 6


@pytest.mark.parametrize("group", ALTERNATIVES.values(), ids=ALTERNATIVES)
@pytest.mark.parametrize("cap", [{}, {"states_total": False}, {"states_total": False, "cap_kind": "too-many"}])
def test_single_boxes_split_a_capped_list(group, cap):
    site = TickedRegister(size=230, cap=60, **group, **cap)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().share > 0.99
    assert len(outcomes) < 32


@pytest.mark.parametrize("group", ALTERNATIVES.values(), ids=ALTERNATIVES)
@pytest.mark.parametrize("states_total", [True, False])
def test_a_cap_within_the_first_page(group, states_total):
    site = TickedRegister(size=90, cap=40, per_page=50, states_total=states_total, **group)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().share > 0.97
    assert len(outcomes) < 32


@pytest.mark.parametrize("group", [{}, {"ticked": 2}, {"shares_name": True}])
@pytest.mark.parametrize("states_total", [True, False])
def test_boxes_that_exclude_split_a_capped_list_by_leaving_one_clear(group, states_total):
    site = TickedRegister(size=230, cap=60, states_total=states_total, meaning="none of", **group)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert planner.coverage().share > 0.99
    assert len(outcomes) < 45


def test_scattered_boxes_that_exclude_leave_the_size_unknown():
    site = TickedRegister(size=100, cap=25, per_page=25, states_total=False, meaning="none of", scattered=True)
    planner, _ = harvest(site)
    assert planner.known < site.numbers and planner.coverage().share is None


def test_scattered_boxes_that_each_widen_are_flipped_together():
    site = TickedRegister(size=230, meaning="also", scattered=True)
    planner, outcomes = harvest(site)
    assert not site.form.groups
    assert planner.known == site.numbers
    assert len(outcomes) < 40


def test_words_are_asked_under_the_widest_setting():
    site = TickedRegister(120, ("name", "colours"), needs=("name",), ticked=2, if_none="refused")
    planner, outcomes = harvest(site, seeds=site.records[0]["name"].split())
    assert len(planner.known) > 0.95 * site.size
    assert sum(len(outcome.step.query.filters) > 1 for outcome in outcomes) < len(outcomes) / 3


def test_a_box_that_the_user_holds_keeps_its_group_as_it_is():
    _, outcomes = harvest(TickedRegister(size=60, ticked=6), held={"rose": ""})
    assert all(outcome.step.query.values["rose"] == "" for outcome in outcomes)
    assert not any("boxes" in name for outcome in outcomes for name in outcome.step.query.values)


def boxes(*names):
    return "".join(f"<label><input type=checkbox name={name}> Kind {name}</label>" for name in names)


@pytest.mark.parametrize(
    ("html", "groups"),
    [
        (f"Kind: {boxes(*'abc')} State: {boxes(*'de')}", ["abc", "de"]),
        (f"<div>{boxes(*'ab')}</div><div>{boxes(*'cd')}</div>", ["ab", "cd"]),
        (f"<fieldset><div>{boxes(*'ab')}</div><div>{boxes(*'cd')}</div></fieldset>", ["abcd"]),
        (f"{boxes(*'ab')}<input type=checkbox name=c> Only with pictures", ["ab"]),
        (f"{boxes('a')}<input name=q>{boxes('b')}", []),
    ],
)
def test_which_boxes_stand_together(html, groups):
    (form,) = analyze_forms(Document(f"<form><input name=k>{html}<button>Search</button></form>", "http://trees.test/"))
    assert ["".join(option.value for option in group.options) for group in form.groups] == groups
