"""Forms that want a word, and have an input with no "any" as well."""

from dataclasses import dataclass
from functools import cached_property

from fixtures.register import Register, _menu
from fixtures.simulation import planner_for, run

STATES = ("kept", "lent", "sold", "given", "ground", "thrown")


@dataclass
class ManyStates(Register):
    """The default holds half of the records, and each other state a few."""

    inputs: tuple = ("name", "status")
    needs: tuple = ("name",)

    @cached_property
    def records(self):
        return [row | {"status": STATES[at % 2 and 1 + at % 5]} for at, row in enumerate(super().records)]

    def _input(self, name):
        states = {state: state.title() for state in STATES}
        return _menu("Status", name, states) if name == "status" else super()._input(name)


def word_of(site):
    return site.records[0]["name"].split()[0]


def crawled(site, seed, limit=1000):
    planner = planner_for(site, seeds=(seed,))
    return planner, [outcome.step for outcome in run(planner, site, limit)]


def test_small_strata_are_filled_with_the_words_of_the_others_and_get_a_figure():
    site = ManyStates(size=80)
    planner, _ = crawled(site, word_of(site))
    assert planner.known == site.numbers
    assert 0.95 < planner.coverage().share < 1


def test_a_seed_that_the_default_lacks_is_asked_under_the_other_options():
    site = ManyStates(size=80)
    site.records[1]["name"] += " quartz"
    planner, _ = crawled(site, "quartz", limit=25)
    assert site.records[1]["number"] in planner.known


def test_words_are_not_asked_twice_where_a_checkbox_only_adds_records():
    site = Register(size=150, inputs=("name", "lost"), needs=("name",))
    planner, steps = crawled(site, word_of(site))
    assert len(planner.known) >= 148
    assert [dict(root.filters).keys() for root in planner.roots.all()] == [{"lost"}]
    assert sum("lost" not in step.query.values for step in steps) < len(steps) / 3


def test_a_menu_that_is_refused_without_a_word_is_not_tried_under_every_option():
    site = ManyStates(size=80, inputs=("name", "colour", "status"))
    _, steps = crawled(site, word_of(site), limit=120)
    assert sum("colour" in step.query.values and "name" not in step.query.values for step in steps) <= 3
