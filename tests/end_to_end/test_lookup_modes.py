"""A row is asked in every setting of the form that shows records of its own."""

from datetime import date

import pytest

from fixtures.lapsed_licences import CONTROLS, NOTHING, LapsedLicences, page, record, table
from fixtures.server import Reply, serve
from formdiver.engine import lookup, refresh
from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.lookups.choices import choices_of
from formdiver.forms.lookups.modes import Modes
from formdiver.forms.parser import Document

QUICKLY = {"db": "l.db", "delay": 0, "browser": "never"}
WANTED = list(map(record, (8, 1, 2, 7, 100, 230)))  # the first three are not current
NAMES = [*(one["holder"] for one in WANTED), "Nobody Motors"]
RIGHT = [*(("found", one["number"]) for one in WANTED), ("none", None)]


def look_up(site, rows=NAMES, **options):
    with serve(site) as server:
        return lookup(server.url, rows, map={"value": "q"}, **QUICKLY | options)


def answers(result):
    return [(row["_match"], row.get("Licence")) for row in result.records()]


def times_asked(site, name):
    return len({str(asked) for asked in site.searches if asked.get("q") == name})


@pytest.mark.parametrize(
    ("control", "times"),
    {
        "menu": 3,
        "blank": 3,
        "must": 3,
        "buttons": 2,
        "link": 2,
        "former": 2,
        "switch": 2,
        "tick": 1,
        "ticks": 1,
        "dates": 1,
    }.items(),
)
def test_records_that_the_form_hides_as_it_comes_are_found(control, times):
    result = look_up(site := LapsedLicences(control))
    assert answers(result) == RIGHT
    assert not any("_note" in row for row in result.records())
    assert result.summary["coverage_basis"] == "proved"
    assert times_asked(site, NAMES[-1]) == times


@pytest.mark.parametrize("control", ["blank", "tick", "dates"])
@pytest.mark.parametrize("cap", [None, 20])
def test_a_setting_that_hides_nothing_costs_no_row_a_request(control, cap):
    assert answers(look_up(site := LapsedLicences(control, cap, hides=False))) == RIGHT
    assert times_asked(site, NAMES[-1]) == 1


def test_a_row_that_sets_the_menu_is_asked_once():
    rows = [{"Holder": NAMES[0], "State": "Current"}, {"Holder": NAMES[1], "State": ""}]
    with serve(site := LapsedLicences("menu")) as server:
        assert answers(lookup(server.url, rows, **QUICKLY)) == [("none", None), RIGHT[1]]
    assert times_asked(site, NAMES[1]) == 3


def test_a_filter_that_cannot_be_lifted_is_on_every_row_and_leaves_no_proof():
    result = look_up(LapsedLicences("hidden"))
    assert {row["_note"] for row in result.records()} == {"searched only with currentOnly=true"}
    assert result.summary["coverage"] is None


def test_a_cap_that_shows_as_the_total_is_seen_in_the_list_of_one_mode():
    result = look_up(LapsedLicences("menu", cap=20), ["a", NAMES[0]])
    first, *_, last = result.records()
    assert "cap" in first["_note"] and "_note" not in last


def test_a_record_that_moves_to_another_mode_is_not_removed():
    with serve(site := LapsedLicences("menu")) as server:
        lookup(server.url, NAMES, map={"value": "q"}, **QUICKLY)
        site.records[7]["state"] = "Revoked"
        del site.records[1]
        summary = refresh("l.db", all=True, delay=0).summary
    assert (summary["added"], summary["changed"], summary["removed"]) == (0, 0, 1)


def test_a_rare_state_that_the_blank_hides_is_found():
    site = LapsedLicences("blank", records=[record(place) | {"state": "Current"} for place in range(233)])
    site.records[8]["state"] = "Revoked"
    assert answers(look_up(site)) == RIGHT


def test_a_menu_that_only_a_late_row_leaves_open_is_tried_then():
    rows = [*({"Holder": f"Firm {number}", "State": "Current"} for number in range(61)), {"Holder": NAMES[0]}]
    with serve(LapsedLicences("blank")) as server:
        assert answers(lookup(server.url, rows, **QUICKLY))[-1] == RIGHT[0]


def test_a_site_that_answers_404_for_nothing_is_tried_like_another():
    site = LapsedLicences("tick", cap=20)

    def missing(hit):
        return Reply("<h1>Not Found</h1>", 404) if NOTHING in (answer := site(hit) or "") else answer

    assert answers(look_up(missing)) == RIGHT


def test_a_session_that_is_lost_between_the_modes_of_a_row_leaves_no_match_out():
    site, lost = LapsedLicences("menu"), []

    def losing(hit):
        if hit.path == "/":
            return Reply(site(hit), headers={"Set-Cookie": f"sid=s{len(lost)}"})
        if not lost and hit.values() == {"q": "Rowan", "state": "Lapsed"}:
            lost.append(hit.cookie("sid"))
        return page(CONTROLS["menu"], NOTHING) if hit.cookie("sid") in lost else site(hit)

    found = answers(look_up(losing, [NAMES[3], "Rowan"]))[1:]
    assert sorted(found) == [("found", one["number"]) for one in site.records if "Rowan" in one["holder"]]


def test_a_run_that_is_resumed_reads_its_tabs_as_before():
    with serve(LapsedLicences("former")) as server:
        lookup(server.url, NAMES, map={"value": "q"}, max_requests=12, **QUICKLY)
        assert answers(lookup(server.url, NAMES, map={"value": "q"}, **QUICKLY)) == RIGHT


def with_controls(controls, column=lambda asked: "holder", after=""):
    def site(hit):
        asked = hit.values()
        found = [one for one in WANTED if asked.get("q", "?") in one[column(asked)]]
        return page(controls, "" if hit.path == "/" else table(found) + after if found else NOTHING)

    return site


def menu(label, *options):
    return f"<label>{label} <select name='by'>{''.join(f'<option>{one}</option>' for one in options)}</select></label>"


def test_a_menu_of_fields_is_left_as_it_comes():
    site = with_controls(menu("Look at", "Holder", "Town"), lambda asked: asked.get("by", "").lower() or "holder")
    assert answers(look_up(site, [NAMES[0], WANTED[0]["town"]])) == [RIGHT[0], ("none", None)]


def test_a_menu_whose_options_all_give_the_same_is_asked_once():
    with serve(with_controls(menu("Purpose", "Work", "Study", "Press"))) as server:
        lookup(server.url, NAMES, **QUICKLY)
    assert {hit.values()["by"] for hit in server.hits if hit.values().get("q") == NAMES[-1]} == {"Work"}


@pytest.mark.parametrize(
    "control",
    [
        '<label><input type="checkbox" name="act"> Email me when new records match</label>',
        '<label><input type="checkbox" name="act" checked> Add to my watch list</label>',
        '<a href="/find?q=Ivy+Bakery&act=1">Mark all as resolved</a>',
    ],
)
def test_a_control_that_acts_is_never_used(control):
    site = with_controls("", after=control) if "href" in control else with_controls(control)
    with serve(site) as server:
        assert answers(lookup(server.url, NAMES, **QUICKLY)) == RIGHT
    assert not any("act" in hit.values() for hit in server.hits)


def test_an_error_for_the_empty_query_stops_no_trial():
    site = LapsedLicences("tick")
    failure = "<h1>Licence register</h1><p>An unexpected error has occurred.</p>"
    result = look_up(lambda hit: failure if hit.values().get("q") == "" else site(hit))
    assert answers(result) == RIGHT


def test_a_window_that_ended_on_the_day_of_an_earlier_run_is_sought_again():
    (form,) = analyze_forms(Document(page(CONTROLS["dates"], ""), "http://licences.test/"))
    (dates,) = choices_of(form, date(2025, 1, 1))
    (earlier := Modes(form, [dates], {})).settle(dates, dates.others[-1:])
    assert earlier.of_row(["q"]) == [{"from": "1900-01-13", "to": "2025-01-01"}] and not earlier.untried(["q"])
    assert Modes(form, choices_of(form, date(2025, 6, 1)), earlier.to_data()).untried(["q"])
