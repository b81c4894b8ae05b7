"""Sites that list nothing at all for a query with too many matches."""

from collections import Counter

from fixtures.dated_register import DatedRegister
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
