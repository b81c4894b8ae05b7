"""Scopes on sites in memory: every record within, none from outside, and a site that will not heed them is refused."""

import random
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from fixtures.dated_register import DatedRegister
from fixtures.register import MENUS, Register
from fixtures.simulation import random_register
from formdiver.forms.planning.site_model import Priors
from formdiver.forms.recipe import Mismatch
from formdiver.forms.scoping.makers import Planners
from formdiver.forms.scoping.planner import ScopedPlanner
from formdiver.lvs.table import LvsTable

FIRST, LAST = "2017-02-03", "2021-11-06"
PERIOD = {"Date found": [f"{FIRST}..{LAST}"]}


class Indifferent(Register):
    """It wants a colour, and then lists all."""

    def _matching(self, asked, bounds):
        return self.records


def planner_for(site, scope, **priors):
    return ScopedPlanner(Planners(site.form, Priors(**priors), LvsTable()), [scope], scope)


def harvest(site, scope, **priors):
    planner, outcomes = planner_for(site, scope, **priors), []
    while step := planner.next_step():
        outcomes.append(planner.screen(site.outcome(step)))
        planner.observe(outcomes[-1])
        assert len(outcomes) < 2000
    return planner, outcomes


def dated(site, first=FIRST, last=LAST, **values):
    within = (one for one in site.records if one["found"] and first <= one["found"] <= last)
    return {one["number"] for one in within if all(one[name] in wanted for name, wanted in values.items())}


def on_the_ends(site):
    for record, day in zip(site.records, (FIRST, LAST, "2017-02-02", "2021-11-07"), strict=False):
        record["found"] = day
    return site


@pytest.mark.parametrize("cap_kind", ["silent", "announced", "as-total", "too-many"])
def test_values_and_a_range_are_split_within_and_proved_as_one(cap_kind):
    site = Register(600, ("name", "colour", "found"), cap=25, cap_kind=cap_kind, per_page=10, missing=0.05)
    planner, outcomes = harvest(on_the_ends(site), PERIOD | {"colour": ["rose", "GREEN"]})
    assert planner.known == dated(site, colour=("Rose", "Green"))
    assert planner.coverage().basis == "proved"
    kept = [one.step.query.values for one in outcomes if one.records]
    assert len({values["found_from"] for values in kept}) > 1
    assert all(values["found_from"] >= FIRST and values["found_to"] <= LAST for values in kept)


@pytest.mark.parametrize(
    "settings",
    [
        {"written": "%d/%m/%Y"},
        {"written": "%m/%d/%Y", "if_unread": "empty", "hint": "dd/mm/yyyy"},
        {"written": "%d.%m.%Y", "if_unread": "refused", "states_total": False, "newest_first": True},
        {"exclusive_bounds": True},
        {"longest_span": 400, "inputs": ("found", "shore")},
        {"needs": ("found",)},
        {"layout": "one box", "separator": " ~ "},
        {"layout": "part menus"},
        {"layout": "part boxes", "calendar": "eras", "shown": "%Y年%m月%d日"},
        {"calendar": "republic", "written": "%Y/%m/%d", "shown": "%Y/%m/%d"},
        {"calendar": "buddhist", "written": "%d/%m/%Y", "shown": "%d/%m/%Y"},
        {"shown": None},
    ],
    ids=str,
)
def test_a_range_is_sent_as_the_site_wants_it(settings):
    site = on_the_ends(DatedRegister(size=220, cap=40, **settings))
    planner, _ = harvest(site, PERIOD)
    assert planner.known == dated(site)
    assert (planner.coverage().basis, planner.coverage().gaps) == ("proved", ())


@pytest.mark.parametrize("layout", ["year boxes", "year menus", "decade menus", "one year"])
def test_a_site_that_takes_only_years_gives_no_day_too_many(layout):
    site = on_the_ends(DatedRegister(size=90, layout=layout))
    planner, _ = harvest(site, {"Year": PERIOD["Date found"]})
    assert (planner.known, planner.coverage().basis) == (dated(site), "proved")


def test_days_are_refused_where_neither_the_form_nor_the_list_has_them():
    site = DatedRegister(size=90, layout="year boxes", shown="%Y")
    with pytest.raises(Mismatch, match=r"cannot be asked for 2017-02-03\.\.2021-11-06 exactly"):
        harvest(site, {"Year": PERIOD["Date found"]})
    assert harvest(site, {"Year": ["2017..2018"]})[0].known == dated(site, "2017", "2018-12-31")


def test_a_box_for_one_day_is_asked_for_each():
    site = DatedRegister(size=60, days=40, layout="one day", written="%d/%m/%Y")
    planner, _ = harvest(site, {"Date found": ["2023-12-01..2023-12-09"]})
    assert (planner.known, planner.coverage().basis) == (dated(site, "2023-12-01", "2023-12-09"), "proved")


@pytest.mark.parametrize("if_open", ["taken", "ignored", "empty", "refused"])
@pytest.mark.parametrize(("text", "ends"), [(f"{FIRST}..", (FIRST, "9")), (f"..{LAST}", ("", LAST))])
def test_either_end_may_be_left_out(if_open, text, ends):
    site = on_the_ends(DatedRegister(size=150, cap=40, written="%d/%m/%Y", if_open=if_open))
    planner, _ = harvest(site, {"Date found": [text]})
    assert (planner.known, planner.coverage().basis) == (dated(site, *ends), "proved")


@pytest.mark.parametrize("layout", ["two boxes", "one box"])
def test_a_site_that_takes_a_day_for_the_month_where_it_can_is_found_out(layout):
    class Lenient(DatedRegister):
        def _day(self, text):
            for written in ("%m/%d/%Y", "%d/%m/%Y"):
                with suppress(ValueError):
                    return datetime.strptime(text, written).date()
            raise ValueError

    site = on_the_ends(Lenient(size=220, cap=40, hint="dd/mm/yyyy", layout=layout))
    assert harvest(site, PERIOD)[0].known == dated(site)


def test_a_lone_bound_is_spelled_too():
    class Since(DatedRegister):
        def _input(self, name):
            return '<label>Date found after <input name="a"></label>'

    site = on_the_ends(Since(size=90, written="%d/%m/%Y"))
    assert harvest(site, {"Date found": [f"{FIRST}.."]})[0].known == dated(site, FIRST, "9")
    with pytest.raises(Mismatch, match="one end only"):
        harvest(site, PERIOD)


@pytest.mark.parametrize("exclusive_bounds", [False, True])
def test_a_range_of_numbers_includes_its_ends(exclusive_bounds):
    site = Register(200, ("grams",), cap=30, exclusive_bounds=exclusive_bounds)
    weights = sorted(int(one["grams"]) for one in site.records)[40:140]
    planner, _ = harvest(site, {"Grams": [f"{weights[0]}..{weights[-1]}"]})
    assert planner.known == {one["number"] for one in site.records if int(one["grams"]) in weights}


def test_a_range_is_kept_where_only_words_list_records():
    site = Register(150, ("name", "found"), needs=("name",), date_format="%d/%m/%Y")
    seed = site.records[0]["name"].split()[0]
    planner, _ = harvest(site, PERIOD, seeds=[seed])
    assert len(planner.known) > 0.8 * len(dated(site)) and planner.known <= dated(site)
    assert planner.coverage().basis != "proved"


@pytest.mark.parametrize(
    ("site", "scope", "said"),
    [
        (Register(ignored=("colour",)), {"Colour": ["Rose"]}, "ignores Colour=Rose"),
        (Register(ignored=("colour",), sorted_by="colour", states_total=False), {"Colour": ["Amber"]}, "ignores"),
        (Register(ignored=("colour",)), {"Shape": ["Egg"], "Colour": ["Rose"]}, "ignores Colour=Rose"),
        (Indifferent(needs=("any",)), {"Colour": ["Rose"]}, "ignores Colour=Rose"),
        (Register(ignored=("name",)), {"Name": ["bace"]}, "ignores Name=bace"),
        (Register(inputs=("found",), ignored=("found_from", "found_to")), PERIOD, "ignores or misreads"),
        (Register(inputs=("found",), ignored=("found_to",)), PERIOD, "ignores or misreads"),
        (DatedRegister(written="%j of %Y"), PERIOD, "ignores or misreads"),
        (DatedRegister(written="%j of %Y", if_unread="empty"), PERIOD, "ignores or misreads"),
    ],
)
def test_a_site_that_does_not_heed_the_scope_gives_no_record(site, scope, said):
    planner = planner_for(site, scope)
    with pytest.raises(Mismatch, match=said):
        while step := planner.next_step():
            planner.observe(planner.screen(site.outcome(step)))
    assert not planner.known


def test_a_value_that_every_record_has_is_not_taken_for_ignored():
    site = Register(60)
    site.records[:] = [one | {"colour": "Rose"} for one in site.records]
    planner, _ = harvest(site, {"Colour": ["Rose"]})
    assert (planner.known, planner.coverage().basis) == (site.numbers, "proved")


def test_a_pager_that_forgets_the_held_value_lets_no_record_in():
    class Forgetful(Register):
        def answer(self, asked, page):
            return super().answer(asked | ({"colour": ""} if page > 1 else {}), page)

    site = Forgetful(200, ("colour",), states_total=False)
    planner, _ = harvest(site, {"Colour": ["Rose"]})
    assert planner.known < dated(site, "", "9", colour=["Rose"])
    assert "from outside the scope" in planner.coverage().gaps[0].cause


def test_a_date_that_no_column_shows_and_no_hint_spells_is_a_gap():
    planner, _ = harvest(DatedRegister(size=90, written="%d/%m/%Y", shown=None), PERIOD)
    assert "nothing bears out that the site read a=03/02/2017" in planner.coverage().gaps[0].cause


@pytest.mark.parametrize("needs", [(), ("any",)])
def test_an_empty_part_costs_little_and_does_not_spoil_the_proof(needs):
    site = Register(90, needs=needs)
    site.records[:] = [one for one in site.records if one["colour"] != "Rose"]
    planner, outcomes = harvest(site, {"Colour": ["Rose", "Green"]})
    assert planner.coverage().basis == "proved" and "no record matches colour=Rose" in planner.coverage().reason
    assert sum(one.step.part == "colour=Rose" for one in outcomes) <= 6


def test_a_part_is_not_empty_while_another_setting_shows_records():
    site = Register(90, ("colour", "status"))
    site.records[:] = [one | {"status": "sold"} if one["colour"] == "Rose" else one for one in site.records]
    assert harvest(site, {"Colour": ["Rose"]})[0].known == dated(site, "", "9", colour=["Rose"])


def random_scope(seed):
    """Gives a site that may misbehave in any way, a scope, and the records within it."""
    dice, site = random.Random(seed), random_register(seed)
    site = replace(site, inputs=tuple(dict.fromkeys((*site.inputs, "colour", "found"))))
    first, last = sorted(str(date(2024, 1, 1) - timedelta(dice.randrange(4200))) for _ in range(2))
    first, last = dice.choice(((first, last), (first, last), (first, ""), ("", last)))
    colours = dice.sample(MENUS["colour"], dice.randrange(4))
    scope = {"Date found": [f"{first}..{last}"]} | ({"Colour": colours} if colours else {})
    return site, scope, dated(site, first, last or "9", **({"colour": colours} if colours else {}))


@pytest.mark.parametrize("seed", [*range(4), 28, 102, 254])
def test_no_record_is_from_outside_and_a_proof_is_true(seed):
    site, scope, within = random_scope(seed)
    planner, _ = harvest(site, scope)
    assert planner.known <= within
    assert planner.known == within or not planner.coverage().is_proved


def test_the_stored_outcomes_are_all_its_state():
    site, scope = DatedRegister(size=200, cap=30, inputs=("colour", "found")), PERIOD | {"Colour": ["Rose", "Green"]}
    _, outcomes = harvest(replace(site), scope)
    for stop in range(1, len(outcomes), 5):
        planner = planner_for(site, scope)
        for outcome in outcomes[:stop]:
            planner.observe(outcome)
        planner.resume()
        assert planner.next_step() == outcomes[stop].step
