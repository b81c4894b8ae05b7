"""Sites that list nothing at all for a query with too many matches."""

from collections import Counter

import pytest

from fixtures.dated_register import DatedRegister
from fixtures.generated.crawling import attempt
from fixtures.generated.traits import Traits
from fixtures.register import Register
from fixtures.simulation import planner_for, run
from formdiver.forms.model.purposes import RANGE_PROBE

REFUSING = {"cap_kind": "too-many", "states_total": False}


def commonest_word(site):
    return Counter(word for record in site.records for word in record["name"].split()).most_common(1)[0][0]


def test_a_date_format_is_tried_where_the_site_lists_records():
    site = Register(size=200, inputs=("colour", "found"), cap=60, skew=1, date_format="%d/%m/%Y", **REFUSING)
    planner = planner_for(site)
    probes = [one.step.query.values for one in run(planner, site, 300) if one.step.purpose == RANGE_PROBE]
    assert probes and all("colour" in values for values in probes)
    assert planner.known == site.numbers


def test_a_required_word_that_matches_too_many_is_split_by_dates():
    site = DatedRegister(size=120, inputs=("name", "found"), needs=("name",), cap=20, if_unread="refused", **REFUSING)
    planner = planner_for(site, seeds=(commonest_word(site),))
    run(planner, site, 300)
    assert len(planner.known) >= 117


def test_words_are_asked_where_every_option_has_too_many():
    site = Register(size=120, inputs=("name", "shore"), cap=15, **REFUSING)
    planner = planner_for(site, seeds=(commonest_word(site),))
    run(planner, site, 400)
    assert len(planner.known) >= 117


class SomeWithoutShore(Register):
    def _record(self, dice, number, words, weights):
        record = super()._record(dice, number, words, weights)
        return record | {"shore": "" if dice.random() < 0.25 else record["shore"]}


def test_records_that_no_input_is_left_to_find_are_a_gap_and_are_counted():
    site = SomeWithoutShore(size=300, inputs=("colour", "shore", "shape"), cap=40, skew=1, seed=2, **REFUSING)
    planner = planner_for(site)
    run(planner, site, 100)
    coverage = planner.coverage()
    assert len(planner.known) == 288
    assert [gap.query for gap in coverage.gaps] == ["colour=Amber, shape=Disc"]
    assert coverage.share == pytest.approx(0.96, abs=0.02)


def test_records_without_a_region_are_found_by_their_dates():
    assert attempt(Traits.drawn(600012)).score.recall == 1
