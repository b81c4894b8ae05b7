"""A site's own syntax in place of rare words one by one, and what happens where it only seems to have one."""

import random
from dataclasses import replace
from itertools import product

import pytest

from fixtures.claims import site_seeds
from fixtures.library import Library, invented_texts
from fixtures.register import Register
from fixtures.simulation import planner_for, run

TEXTS = [f"{record['name']} {record['shape'].lower()}" for record in Register(size=230).records]


def harvest(site, limit=400):
    planner = planner_for(site, seeds=site_seeds(site))
    return planner, run(planner, site, limit)


def requests_to(share, site):
    planner, spent = planner_for(site, seeds=site_seeds(site)), 0
    while len(planner.known) < share * site.size and run(planner, site, 1):
        spent += 1
    assert len(planner.known) >= share * site.size
    return spent


def values(outcomes):
    return list(dict.fromkeys(one.step.query.values.get("q", "") for one in outcomes))


def test_excluding_a_nonsense_word_lists_everything():
    planner, outcomes = harvest(Library(TEXTS, per_page=50, negates=True))
    assert len(planner.known) == len(TEXTS)
    assert planner.coverage().is_proved
    assert len(outcomes) < 35


class FindsHyphens(Library):
    def find(self, query):
        return (
            {at for at, text in enumerate(self.texts) if "-" in text} if query.startswith("-") else super().find(query)
        )


@pytest.mark.parametrize("total", ["true", None])
def test_a_search_for_the_minus_sign_itself_is_not_taken_for_everything(total):
    texts = [text + " - worn" * (at % 3 > 0) for at, text in enumerate(TEXTS)]
    planner, _ = harvest(FindsHyphens(texts, per_page=50, total=total))
    assert len(planner.known) > 0.97 * len(texts)
    assert not planner.coverage().is_proved


@pytest.mark.parametrize(("letter", "min_length"), [("e", 3), ("e", 6), ("的", 2)])
def test_a_letter_is_repeated_up_to_the_shortest_query(letter, min_length):
    texts = [f"{text}{letter * 2}{at}{letter * 2}" for at, text in enumerate(TEXTS)]
    site = Library(texts if letter == "e" else [text[-12:] for text in texts], substrings=True, min_length=min_length)
    planner, outcomes = harvest(site, limit=60)
    assert len(planner.known) == len(texts)
    assert any(set(value.split()) == {letter} and len(value) >= min_length for value in values(outcomes))


class FindsPhrases(Library):
    def find(self, query):
        return self._holding(query) if query else set()


def test_a_letter_is_repeated_once_where_the_whole_phrase_is_looked_for():
    planner, outcomes = harvest(FindsPhrases(TEXTS, per_page=50, substrings=True, min_length=3))
    assert len(planner.known) == len(TEXTS)
    assert sum(len(value.split()) > 1 == len(set(value.split())) for value in values(outcomes)) == 1


def test_a_star_after_a_letter_saves_requests():
    site = Library([record["name"] for record in Register(size=250).records], per_page=100)
    assert requests_to(0.99, replace(site, wildcard="*")) < 0.75 * requests_to(0.99, site)


def test_starred_letters_are_joined_where_the_site_knows_or():
    site = Library(invented_texts(random.Random(5), 150), per_page=50, wildcard="*", boolean=True, shown=1000)
    planner, outcomes = harvest(site, limit=30)
    assert len(planner.known) == site.size
    assert any("* OR " in value for value in values(outcomes))


class WantsThreeLetters(Library):
    def _holding(self, word):
        return set() if word.endswith("*") and len(word) < 4 else super()._holding(word)


def test_a_star_that_only_follows_longer_beginnings_is_given_up():
    planner, outcomes = harvest(WantsThreeLetters(TEXTS, per_page=50, wildcard="*"))
    assert len(planner.known) == len(TEXTS)
    assert 2 < sum(value.endswith("*") for value in values(outcomes)) < 6


@pytest.mark.parametrize("wildcard", ["*", "%"])
def test_a_box_for_whole_values_is_split_by_beginnings_with_a_wildcard(wildcard):
    site = Register(300, ("name",), needs=("name",), match="exact", wildcard=wildcard, cap=60)
    planner, outcomes = harvest(site)
    assert planner.known == site.numbers
    assert len(outcomes) < 90


def barren_tail(**behaviour):
    """The requests after the last new record, and the records."""
    words, dice = [f"{head}{vowel}lk" for head in "bdfghkmnprs" for vowel in "aeiou"], random.Random(1)
    site = Library([" ".join(dice.sample(words, 20)) for _ in range(500)], per_page=500, **behaviour)
    planner, tail = planner_for(site, seeds=site_seeds(site)), 0
    while step := planner.next_step():
        tail = 0 if planner.observe(site.outcome(step)) else tail + 1
    return tail, len(planner.known)


def test_long_lists_of_known_records_end_the_guessing_sooner():
    tail, found = barren_tail()
    assert found == 500
    assert tail < 15


def test_lists_that_a_cap_has_cut_do_not():
    assert barren_tail(cap=120)[0] >= 20


class LinksRepeatTheQuery(Library):
    def outcome(self, step):
        outcome, link = super().outcome(step), {"text_url": f"/view?mark={step.query.values.get('q')}"}
        return replace(outcome, records=tuple(replace(one, fields=one.fields | link) for one in outcome.records))


def test_a_wildcard_that_the_records_links_repeat_is_believed():
    assert harvest(LinksRepeatTheQuery(TEXTS, per_page=50, negates=True))[0].coverage().is_proved


def test_a_wildcard_that_only_gets_what_is_offered_for_no_match_is_withdrawn():
    site = Register(size=300, inputs=("name", "colour"), needs=("any",), offers=12)
    planner = planner_for(site, seeds=(site.records[-1]["name"],))
    run(planner, site, 120)
    assert planner.known == site.numbers


def test_guessing_goes_on_when_a_cap_cuts_the_best_query_for_many_words():
    site = Library(invented_texts(random.Random(6), 250), per_page=50, cap=50, shown=60, boolean=True, prefixes=True)
    assert len(harvest(site, limit=100)[0].known) > 0.92 * site.size


def test_the_records_of_an_excluded_word_do_not_pass_for_hard_to_find():
    planner, _ = harvest(Library(invented_texts(random.Random(7), 250), per_page=50, boolean=True))
    assert planner.coverage().share == pytest.approx(len(planner.known) / 250, abs=0.04)


def test_short_records_that_share_no_word_are_estimated():
    planner, _ = harvest(Library(invented_texts(random.Random(9), 250), per_page=50, boolean=True))
    assert len(planner.known) < 0.85 * 250
    assert planner.coverage().share == pytest.approx(len(planner.known) / 250, abs=0.05)


class SeemsToJoinBySpaces(Library):
    """Only two words are ever joined by a space, and a longer query with OR is read up to its first word."""

    def find(self, query):
        words = query.strip("(").replace(" OR ", " ").split()
        if len(words) == 2 or " OR " in query:
            return set().union(*map(self._holding, words[: 2 if len(words) == 2 else 1]))
        return super().find(query)


def test_a_second_way_of_joining_words_is_tested_afresh():
    planner, outcomes = harvest(SeemsToJoinBySpaces(invented_texts(random.Random(2), 200), per_page=50))
    assert len(planner.known) > 0.97 * 200
    assert sum(len(value.split()) > 2 and " OR " not in value for value in values(outcomes)) < 5


def test_common_words_are_tried_when_a_seeds_record_leads_to_no_other():
    site = Library(["quartz geode", *(f"{text} with moss" for text in TEXTS[:60])], per_page=100)
    planner = planner_for(site, seeds=("quartz",))
    run(planner, site, 60)
    assert len(planner.known) == site.size


@pytest.mark.parametrize(("min_length", "seeds"), [(2, ()), (3, ("江南航运",))])
def test_chinese_names_are_reached_where_a_box_wants_more_than_their_words_have(min_length, seeds):
    parts = ("江南 岭南 中国 西域", "航运 茶叶 铁路 园林 纺织", "研究 简史 图鉴")
    site = Library(list(map("".join, product(*map(str.split, parts)))), substrings=True, min_length=min_length)
    planner = planner_for(site, seeds=seeds, page_text="图书查询，请输入书名")
    run(planner, site, 150)
    assert len(planner.known) == site.size
