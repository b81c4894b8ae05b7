"""A row is asked in every setting of the form that shows records of its own."""

import pytest

from fixtures.lapsed_licences import LapsedLicences, record
from fixtures.server import serve
from formdiver.engine import lookup, refresh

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
    {"menu": 3, "blank": 3, "must": 3, "buttons": 2, "link": 2, "former": 2, "tick": 1, "ticks": 1, "dates": 1}.items(),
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
