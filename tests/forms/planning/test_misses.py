"""What is believed of a box gives way when its lists lack the known records that they should hold."""

import random

from fixtures.library import Library, invented_texts
from fixtures.simulation import planner_for, run

TEXTS = invented_texts(random.Random(14), 300)


def harvest(site):
    planner = planner_for(site, seeds=(TEXTS[0].split()[0],))
    outcomes = run(planner, site, 500)
    return planner, outcomes, planner.model.boxes["q"]


def test_short_words_that_a_site_drops_unsaid_are_soon_given_up():
    planner, outcomes, _ = harvest(Library(TEXTS, prefixes=True, drops_under=4))
    assert sum(0 < len(one.step.query.values.get("q", "")) < 4 for one in outcomes) < 35
    assert len(planner.known) >= 0.98 * len(TEXTS)


def test_a_site_that_corrects_spelling_does_not_pass_for_one_that_finds_parts_of_words():
    planner, _, box = harvest(Library(TEXTS, corrects=True))
    assert box.match != "substring"
    assert len(planner.known) >= 0.98 * len(TEXTS)


def test_queries_for_any_word_shrink_to_what_the_site_reads():
    planner, _, box = harvest(Library(TEXTS, boolean=True, most_words=4))
    assert box.max_length < 100
    assert len(planner.known) >= 0.98 * len(TEXTS)
