import random
from dataclasses import replace
from math import prod

import pytest

from fixtures.library import Library, invented_texts
from fixtures.register import MENUS, Register
from fixtures.simulation import planner_for, run
from formdiver.forms.model import Outcome, Response, Verdict
from formdiver.forms.planning.behaviour import templates
from formdiver.forms.planning.behaviour.boxes import Match
from formdiver.lvs.table import LvsTable, Origin


def harvest(site, table=None, **priors):
    planner = planner_for(site, table, **priors)
    outcomes = run(planner, site)
    assert planner.next_step() is None
    return planner, outcomes


def is_whole(planner, site):
    return planner.model.ledger.known == site.numbers


def test_isit_grows_informative_templates_and_drops_the_sort():
    site = Register(size=410, inputs=("colour", "shape", "shore", "style"), cap=40, per_page=40, skew=1.2)
    planner, outcomes = harvest(site)
    verdicts = {tuple(one["inputs"]): one["verdict"] for one in planner.describe()["templates"]}
    assert is_whole(planner, site)
    assert [verdicts[name,] for name in MENUS] == ["informative"] * 3
    assert verdicts["colour", "shape", "shore"] == "informative"
    assert {verdict for template, verdict in verdicts.items() if "style" in template} == {"rearranges"}
    cross_product = prod(len(options) + 1 for options in MENUS.values()) * 4
    assert len({outcome.step.query for outcome in outcomes}) < cross_product / 10


def test_templates_stop_growing_at_the_users_limit():
    site = Register(size=410, inputs=tuple(MENUS), cap=40, skew=1.2)
    planner, outcomes = harvest(site, max_inputs=2)
    assert max(len(outcome.step.query.filters) for outcome in outcomes) == 2
    assert planner.coverage().gaps


@pytest.mark.parametrize("cap_kind", ["silent", "announced", "as-total", "variable", "repeats", "too-many", "error"])
@pytest.mark.parametrize("inputs", [("colour", "shape"), ("found",), ("grams",)])
@pytest.mark.parametrize("states_total", [True, False])
def test_every_kind_of_cap_is_passed(cap_kind, inputs, states_total):
    site = Register(size=330, inputs=inputs, cap=60, cap_kind=cap_kind, states_total=states_total)
    planner, outcomes = harvest(site)
    assert is_whole(planner, site)
    assert len(outcomes) < 100


@pytest.mark.parametrize(
    "behaviour",
    [
        pytest.param({"inputs": ("colour", "shape", "found"), "missing": 0.03}, id="records without a value"),
        pytest.param({"inputs": ("found",), "date_format": "%d/%m/%Y"}, id="day first"),
        pytest.param({"inputs": ("found",), "date_format": "%m/%d/%Y", "cap_kind": "too-many"}, id="month first"),
        pytest.param({"inputs": ("found",), "date_format": "%d.%m.%Y", "needs": ("found",)}, id="required dates"),
        pytest.param({"inputs": ("grams",), "exclusive_bounds": True, "skew": 1}, id="bounds left out"),
        pytest.param({"inputs": ("found",), "longest_span": 366}, id="limited span"),
        pytest.param(
            {"inputs": ("found", "colour", "shape"), "ignored": ("found_from", "found_to")}, id="ignored range"
        ),
        pytest.param({"inputs": ("shore", "colour", "shape"), "ignored": ("shore",)}, id="ignored menu"),
        pytest.param(
            {"inputs": ("found", "colour", "shape"), "ignored": ("found_from", "found_to"), "cap_kind": "too-many"},
            id="ignored range, too many",
        ),
        pytest.param({"inputs": ("name",), "match": "prefix"}, id="prefixes"),
        pytest.param({"inputs": ("name",), "match": "substring", "min_length": 3}, id="substrings"),
        pytest.param({"inputs": ("colour", "shape"), "needs": ("colour", "shape")}, id="two required menus"),
        pytest.param({"inputs": ("colour", "found"), "needs": ("colour", "found")}, id="required menu and dates"),
        pytest.param({"inputs": ("status", "colour")}, id="a menu with no any"),
        pytest.param({"inputs": ("lost", "colour", "shape")}, id="a checkbox that widens"),
        pytest.param({"inputs": ("order",), "size": 110}, id="both ends of a sort"),
        pytest.param({"inputs": ("colour", "shape"), "false_empties": 0.2}, id="false empty pages"),
        pytest.param({"inputs": ("order",), "cap": None, "shuffles_ties": True}, id="unstable order"),
    ],
)
def test_every_record_is_reached(behaviour):
    site = Register(**{"size": 310, "cap": 60} | behaviour)
    planner, _ = harvest(site)
    assert is_whole(planner, site)


@pytest.mark.parametrize("match", ["word", "substring", "prefix", "exact"])
def test_a_box_is_learned(match):
    planner, _ = harvest(Register(size=120, inputs=("name",), cap=40, match=match))
    assert planner.model.boxes["name"].match == match


def test_a_substring_box_taken_for_a_prefix_box_is_put_right():
    site = Register(size=200, inputs=("name",), cap=40, match="substring")
    planner = planner_for(site)
    planner.model.boxes["name"].match = Match.PREFIX
    assert len(run(planner, site)) < 300
    assert planner.model.boxes["name"].match == "substring"


def test_a_minimum_length_is_learned_from_refusals():
    planner, outcomes = harvest(Register(size=200, inputs=("name",), cap=40, match="substring", min_length=3))
    assert planner.model.boxes["name"].min_length == 3
    assert sum(outcome.verdict is Verdict.REFUSED for outcome in outcomes) <= 4


@pytest.mark.parametrize("placeholder", ["1900-01-01", "0001-01-01", "9999-12-31"])
def test_a_placeholder_date_that_many_share_is_split_on_another_input(placeholder):
    site = Register(size=410, inputs=("found", "colour"), cap=60)
    for record in site.records[::2]:
        record["found"] = placeholder
    planner, outcomes = harvest(site)
    assert is_whole(planner, site)
    assert len(outcomes) < 100


@pytest.mark.parametrize("date_format", [None, "%d/%m/%Y"])
def test_dates_split_a_list_of_too_many_after_a_seed_has_found_rows(date_format):
    site = Register(410, ("name", "found"), cap=60, cap_kind="too-many", states_total=False, date_format=date_format)
    planner, outcomes = harvest(site, seeds=[site.records[0]["name"].split()[0], site.records[1]["name"].split()[0]])
    assert is_whole(planner, site)
    assert len(outcomes) < 70


def test_an_uncapped_list_costs_little_more_than_its_pages():
    site = Register(size=2210, inputs=("name", "colour", "shape", "found"))
    planner, outcomes = harvest(site)
    assert planner.coverage().basis == "proved"
    assert len(outcomes) < 2210 / 20 + 35


def test_lvs_weights_follow_the_results():
    site = Register(size=50, inputs=("name",), needs=("name",), match="exact")
    table, known = LvsTable(), site.records[0]["name"]
    for value in (known, "no such pebble"):
        table.add("names", value, Origin.USER, 0.5)
    harvest(site, table)
    assert table.get("names", "no such pebble").weight < 0.5 < table.get("names", known).weight


def test_held_values_are_in_every_query():
    site = Register(inputs=("colour", "shape"), cap=30)
    planner, outcomes = harvest(site, held={"colour": "Rose"})
    assert {outcome.step.query.values["colour"] for outcome in outcomes} == {"Rose"}
    assert planner.model.ledger.known == {record["number"] for record in site.records if record["colour"] == "Rose"}


@pytest.mark.parametrize("stop", [1, 4, 9, 17, 26])
def test_stored_outcomes_resume_the_plan(stop):
    site = Register(size=410, inputs=("name", "colour", "found"), cap=60)
    _, unbroken = harvest(site)
    resumed = planner_for(site)
    for outcome in unbroken[:stop]:
        resumed.observe(outcome)
    resumed.resume()
    assert len(run(resumed, site)) <= len(unbroken) - stop + 3
    assert resumed.coverage().basis == "proved"


def test_steps_under_way_are_not_proposed_again():
    site = Register(size=410, inputs=("colour", "shape"), cap=40)
    planner, window, steps = planner_for(site), [], []
    while True:
        while len(window) < 8 and (step := planner.next_step()):
            window.append(step)
        if not window:
            break
        steps.append(window.pop(0))
        planner.observe(site.outcome(steps[-1]))
    assert len({(step.query, step.page, step.attempt, step.purpose) for step in steps}) == len(steps)
    assert planner.coverage().basis == "proved"


def test_an_endless_pager_ends_as_a_gap(monkeypatch):
    monkeypatch.setattr("formdiver.forms.planning.facts.listing.MAX_PAGES", 5)
    planner, outcomes = harvest(Register(size=500, inputs=("colour",), ignored=("colour",), states_total=False))
    assert max(outcome.step.page for outcome in outcomes) == 5
    assert "past the limit" in planner.coverage().gaps[-1].cause


def test_or_and_not_are_used_where_the_site_obeys_them():
    texts = [record["name"] + " the" * (number % 9 > 0) for number, record in enumerate(Register(size=600).records)]
    costs = {}
    for boolean in (False, True):
        planner, outcomes = harvest(Library(texts, boolean=boolean), seeds=texts[0].split())
        box = planner.model.boxes["q"]
        assert (box.operators.joiner, box.operators.excludes) == ((" OR ", True) if boolean else (None, False))
        assert len(planner.model.ledger.known) > 590
        costs[boolean] = len(outcomes)
    assert costs[True] < costs[False]


def test_a_site_that_turns_empty_for_good_is_not_believed():
    site = Register(size=900, inputs=tuple(MENUS), cap=30, cap_kind="announced", states_total=False)
    planner = planner_for(site)
    run(planner, site, limit=25)
    while step := planner.next_step():
        planner.observe(Outcome(step, Response(Verdict.EMPTY)))
    assert "no longer answers" in planner.trouble
    assert planner.coverage().share is None


def test_a_page_that_failed_is_a_gap_until_the_next_run():
    site = Register(size=130, inputs=("order",), states_total=False)
    planner = planner_for(site)
    while step := planner.next_step():
        outcome, failed = site.outcome(step), Response(Verdict.ERROR, message="the connection was reset")
        planner.observe(replace(outcome, response=failed, records=()) if step.page == 3 else outcome)
    assert [gap.cause for gap in planner.coverage().gaps] == ["page 3 could not be read: the connection was reset"]
    planner.resume()
    run(planner, site)
    assert is_whole(planner, site)
    assert planner.coverage().basis == "proved"


class Stemming(Library):
    """Takes "collect" for "collections", knows "|" and nothing of words within compounds, and fails on long queries."""

    def find(self, query):
        asked = {word.removesuffix("ions") for word in query.split(" | ")}
        stems = ({word.removesuffix("ions") for word in text.split()} for text in self.texts)
        return {number for number, words in enumerate(stems) if asked & words}

    def outcome(self, step):
        is_too_long = step.query.values.get("q", "").count("|") > 5
        return Outcome(step, Response(Verdict.ERROR)) if is_too_long else super().outcome(step)


def test_a_stemmer_is_no_prefix_search_and_queries_shrink_until_they_are_taken():
    words = [f"{a}{b}{c}" for a in ("ba", "do", "fi", "gu", "ke") for b in "lmnr" for c in ("ak", "et", "op")]
    texts = [
        f"{'collections' if n % 4 else 'rare'} {words[n % 60]} {words[n * 7 % 59]} x_{words[n // 4]}{words[n % 60]}"
        for n in range(240)
    ]
    planner, _ = harvest(Stemming(texts), seeds=("balak",))
    box = planner.model.boxes["q"]
    assert (box.match, box.operators.joiner) == ("word", " | ")
    assert len(planner.model.ledger.known) > 230


def test_single_characters_are_given_up_where_only_words_are_indexed():
    words = (
        "春风 明月 江南 杨柳 桃花 流水 青山 白云 黄昏 芳草 斜阳 梧桐 燕子 楼台 烟雨 天涯 故人 扁舟 西湖 重阳".split()
    )
    site = Library([" ".join(words[(n + step * (1 + n // 20)) % 20] for step in range(3)) for n in range(100)])
    planner, outcomes = harvest(site, seeds=("春风",))
    asked = {outcome.step.query.values.get("q", "") for outcome in outcomes}
    assert len(planner.model.ledger.known) == 100
    assert sum(len(value) == 1 and not value.isascii() for value in asked) <= 5


class Untotalled(Library):
    def outcome(self, step):
        outcome = super().outcome(step)
        return replace(outcome, response=replace(outcome.response, total=None))


def test_excluding_a_list_that_was_silently_cut_is_given_up():
    words = [f"{a}{b}{c}" for a in ("ba", "do", "fi", "gu", "ke") for b in "lmnr" for c in ("ak", "et", "op")]
    texts = [f"the {words[n % 60]} {words[n * 7 % 59]} {words[n // 5]}{words[n % 47]}" for n in range(300)]
    planner, _ = harvest(Untotalled(texts, per_page=100, cap=100, boolean=True), seeds=("balak",))
    assert not planner.model.boxes["q"].operators.excludes
    assert len(planner.model.ledger.known) > 150


def test_the_threshold_of_informativeness_decides_which_templates_are_guessed_at(monkeypatch):
    def guesses():
        site = Register(size=400, inputs=("name", "shore"), cap=40, missing=0.15, match="word")
        return [one.step.query for one in harvest(site)[1] if one.step.is_guess and len(one.step.query.filters) == 2]

    usual = guesses()
    monkeypatch.setattr(templates, "INFORMATIVE", 1.01)
    assert 0 < len(guesses()) < len(usual) / 2


def test_a_split_that_the_proof_needs_is_made_whatever_the_threshold(monkeypatch):
    monkeypatch.setattr(templates, "INFORMATIVE", 1.01)
    site = Register(size=900, inputs=tuple(MENUS), cap=25)
    assert harvest(site)[0].coverage().is_proved


def test_without_seeds_yake_finds_a_way_in_on_the_forms_page():
    texts = invented_texts(random.Random(1), 150)
    assert not harvest(Library(texts))[0].known
    assert len(harvest(Library(texts), page_text=f"Recently added: {texts[0]}")[0].known) > 75


def short_texts(words, count, joint=" "):
    dice, weights = random.Random(1), [1 / (rank + 3) for rank in range(len(words))]
    return [joint.join(dice.choices(words, weights, k=4)) for _ in range(count)]


def words_asked(outcomes):
    return [one.step.query.values.get("q", "") for one in outcomes if one.step.page == 1 and one.records]


def test_parts_of_a_word_that_is_used_up_come_after_the_other_words():
    words = (
        "春风 明月 江南 杨柳 桃花 流水 青山 白云 黄昏 芳草 斜阳 梧桐 燕子 楼台 烟雨 天涯 故人 扁舟 西湖 重阳".split()
    )
    site = Library(short_texts(words, 90, "，"), substrings=True, per_page=50)
    planner, outcomes = harvest(site, seeds=("春风",))
    assert len(planner.known) == 90
    first = words_asked(outcomes)[: len(words) + 5]
    assert [word for word in words if not any(value in word for value in first)] == []


def test_a_letter_that_most_records_hold_is_read_to_the_end():
    words = [f"{head}e{tail}" for head in "bdfghklm" for tail in ("nt", "rs", "ck", "pp", "zz", "wn")]
    site = Library(short_texts(words, 200), substrings=True, total=None)
    planner, outcomes = harvest(site, seeds=("bent",))
    assert len(planner.known) == 200
    assert any(one.step.query.values.get("q") == "e" and one.records and not one.more for one in outcomes)


def test_a_box_is_not_written_off_for_words_that_every_record_holds():
    site = Register(130, ("name",), cap=50)
    for record in site.records:
        record["name"] += " common pebble"
    planner = planner_for(site)
    run(planner, site)
    assert len(planner.known) > 0.95 * site.size


def test_words_reach_every_option_of_a_required_menu(monkeypatch):
    monkeypatch.setitem(MENUS, "colour", [f"Shade{letter}" for letter in "abcdefghijklmnop"])
    site = Register(240, ("name", "colour"), needs=("name", "colour"))
    planner, _ = harvest(site, seeds=[record["name"].split()[0] for record in site.records[:5]])
    assert {record["colour"] for record in site.records if record["number"] in planner.known} == set(MENUS["colour"])
