import pytest

from fixtures.script_sites import KINDS, matching
from formdiver.forms.model import Query, Step

SHOWN = [{"Name": boat["name"], "Port": boat["port"]} for boat in matching(q="heron")]
FOLDED = [{"Kind": KINDS[boat["kind"]], "Coast": boat["coast"]} for boat in matching(q="heron")]


def fields_in(visitor):
    return [record.fields for record in visitor.page_of(q="heron").records]


@pytest.mark.parametrize("mode", ["rows", "late", "accordion"])
def test_details_that_are_drawn_only_while_a_record_is_open_are_its_fields(visit, mode):
    visitor = visit(f"disclosures.html?{mode}")
    for _ in range(2):
        assert fields_in(visitor) == [shown | folded for shown, folded in zip(SHOWN, FOLDED, strict=True)]


def test_details_that_take_a_request_are_asked_for_only_once(visit):
    visitor = visit("disclosures.html?asked")
    assert fields_in(visitor) == SHOWN
    assert [hit.values()["q"] for hit in visitor.hits("/api/search")] == ["heron", SHOWN[0]["Name"]]


def test_arrows_that_move_a_row_are_not_pressed(visit):
    visitor = visit("disclosures.html?movers")
    assert fields_in(visitor) == SHOWN
    assert not visitor.hits("/move")


def test_open_groups_of_filters_are_left_open(visit):
    visitor = visit("disclosures.html?facets")
    page = visitor.run(visitor.fetcher.fetch(visitor.form, Step(Query((("q", "heron"),)))))
    assert b"Sails only" in page.body
