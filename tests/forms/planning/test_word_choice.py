"""Which words are asked, and which are not worth asking."""

import random
from dataclasses import replace
from itertools import permutations

from fixtures.library import Library, invented_texts
from fixtures.register import Register
from fixtures.simulation import planner_for, run
from formdiver.forms.model import Step
from formdiver.forms.model.purposes import SPLIT


def test_a_box_that_only_seemed_to_take_any_word_is_asked_one_word_at_a_time():
    site = Library(invented_texts(random.Random(4), 150))
    planner = planner_for(site, seeds=site.texts[0].split()[:1])
    box = planner.model.boxes["q"]
    run(planner, site, 12)
    box.operators.joiner = " "  # as snippets can make it seem
    run(planner, site, 100)
    assert box.operators.joiner is None
    assert len(planner.known) > 120


def test_parts_of_a_common_word_that_was_read_rank_below_rare_words():
    site = Library([f"marsh {letter * 4}" for letter in "bcdefgijklnopq" * 3], substrings=True, per_page=50)
    planner = planner_for(site, seeds=("marsh",))
    run(planner, site, 12)
    model = planner.model
    ranked = model.indexes["q"].rank(model.ledger.root, 5, "marsh".__eq__, None, is_capped=False)
    shares = {term.text: term.share for term in ranked}
    assert shares["ars"] < shares["kkkk"]


class Wordy(Register):
    """Its box matches the beginning of any word in a long name."""

    def _record(self, dice, number, words, weights):
        name = " ".join(f"{word}ness" for word in dice.choices(words, cum_weights=weights, k=16))
        return super()._record(dice, number, words, weights) | {"name": name}

    def _is_named(self, name, typed):
        return any(word.startswith(typed) for word in name.split())


def test_an_option_is_not_split_by_prefixes_where_records_have_many_words():
    site = Wordy(size=120, inputs=("name", "shore"), cap=50, skew=1.2, per_page=10, states_total=False)
    planner = planner_for(site)
    steps = [outcome.step for outcome in run(planner, site, 300)]
    assert planner.known == site.numbers
    assert sum(step.purpose == SPLIT and "name" in step.query.values for step in steps) <= 5


def test_a_rough_total_far_beyond_a_round_list_shows_the_cap():
    site = Library([f"marsh w{number}x" for number in range(70)], cap=50, total="rough")
    planner = planner_for(site, seeds=("marsh",))
    for page in range(1, 6):
        planner.observe(site.outcome(Step(planner.model.views.query((("q", "marsh"),)), page=page)))
    assert planner.model.caps.cap == 50


class Tagged(Library):
    """Shows tags, which its box does not search. Those of the first two texts happen to repeat a word of theirs."""

    def outcome(self, step):
        outcome = super().outcome(step)
        tags = dict.fromkeys("01", "extraordinarily marsh")
        tagged = (replace(one, fields=one.fields | {"tags": tags.get(one.id, "plain")}) for one in outcome.records)
        return replace(outcome, records=tuple(tagged))


def test_a_probe_that_was_taken_from_an_unsearched_column_is_made_again():
    words = ["heron", "otter", "badger", "falcon", "lagoon", "meadow", "willow"]
    texts = ["marsh heron", "marsh otter", *(f"{one} {other}" for one, other in permutations(words, 2))]
    site = Tagged(texts, substrings=True)
    planner = planner_for(site, seeds=("marsh",))
    run(planner, site, 60)
    assert planner.model.boxes["q"].match == "substring"
