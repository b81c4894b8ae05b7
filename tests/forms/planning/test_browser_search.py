"""A search that runs in the browser, five hits at a time, costs no requests, and must still come to an end."""

import random
from dataclasses import replace
from string import ascii_lowercase

import pytest

from fixtures.library import Library, invented_texts
from fixtures.simulation import planner_for, run
from formdiver.forms.model.purposes import CAPTION
from formdiver.forms.planning.tactics import captions

PAGES = "http://book.test/chapter/"


def pressed(site, seeds):
    """Gives the planner, and the pages turned up to each new record and in all. A list that was left starts again."""
    planner, place, turned, fruitful = planner_for(site, seeds=seeds), None, 0, 0
    while step := planner.next_step():
        turned += 1 if place == (step.query, step.page - 1) else step.page
        place = step.query, step.page
        fruitful = turned if planner.observe(site.outcome(step)) else fruitful
    return planner, fruitful, turned


@pytest.mark.parametrize("prefixes", [True, False])
def test_it_stops_soon_after_the_last_new_record(prefixes):
    parts = invented_texts(random.Random(2), 330)
    texts = [" ".join(parts[start : start + 3]) for start in range(0, 330, 3)]
    site = Library(texts, per_page=5, shown=2000, ranked=True, prefixes=prefixes, is_in_browser=True)
    planner, fruitful, turned = pressed(site, [texts[0].split()[0], texts[9].split()[1]])
    assert len(planner.known) == site.size
    assert turned - fruitful < 120  # reading every letter to its end takes three times as many
    assert 0.95 < planner.coverage().share < 1


def test_short_names_are_still_split_by_their_first_letters():
    dice = random.Random(1)
    names = [" ".join("".join(dice.choices(ascii_lowercase, k=7)) for _ in range(3)) for _ in range(120)]
    site = Library(names, prefixes=True, is_in_browser=True)
    planner, _, _ = pressed(site, [name.split()[1] for name in names[:3]])
    assert len(planner.known) == site.size
    assert not planner.model.boxes["q"].prefixes_overlap


@pytest.mark.parametrize(("cap", "shown"), [(8, 25), (30, 200)], ids=["titles", "excerpts"])
def test_only_the_best_few_hits_of_a_full_text_search_by_prefix(cap, shown):
    texts = invented_texts(random.Random(3), 120)
    site = Library(texts, per_page=cap, cap=cap, shown=shown, ranked=True, prefixes=True, total=None)
    planner, steps = planner_for(site, seeds=texts[0].split()[:2]), 0
    while step := planner.next_step():
        planner.observe(site.outcome(step))
        if (steps := steps + 1) % 10 == 0:
            assert (planner.coverage().share or 0) < len(planner.known) / site.size + 0.1
    assert planner.model.caps.cap == cap and planner.model.boxes["q"].match == "prefix"
    assert len(planner.known) > 0.97 * site.size and planner.coverage().share > 0.93
    assert steps < 200


class Book(Library):
    def outcome(self, step):
        outcome = super().outcome(step)
        return replace(outcome, records=tuple(replace(one, url=f"{PAGES}{one.id}#top") for one in outcome.records))


def test_a_table_of_contents_leads_to_records_that_share_no_word_with_the_rest():
    site = Book([*invented_texts(random.Random(4), 40), "quixotic", "zephyr"], cap=10)
    links = {f"{PAGES}{number}": f"{number}. {text.split()[0]}" for number, text in enumerate(site.texts)}
    planner = planner_for(site, seeds=site.texts[0].split()[:2], links=links | {"http://book.test/about": "About"})
    asked = [outcome.step.query.typed for outcome in run(planner, site)]
    assert len(planner.known) == site.size and ["About"] not in asked


@pytest.mark.parametrize(("large", "is_asked"), [(1000, True), (5, False)])
def test_captions_are_not_asked_of_a_site_far_larger_than_its_table_of_contents(large, is_asked, monkeypatch):
    monkeypatch.setattr(captions, "LARGE_SITE", large)
    site = Book([*invented_texts(random.Random(4), 40), "quixotic"], cap=10)
    links = {f"{PAGES}{number}": text.split()[0] for number, text in enumerate(site.texts)}
    planner = planner_for(site, seeds=site.texts[0].split()[:2], links=links)
    assert any(outcome.step.purpose == CAPTION for outcome in run(planner, site)) == is_asked
