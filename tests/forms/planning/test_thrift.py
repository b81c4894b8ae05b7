"""What is not asked, and that the records and the proof are none the worse for it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import pytest

from fixtures.register import MENUS, Listed, Register, _menu
from fixtures.simulation import planner_for, run
from formdiver.forms.model import Verdict
from formdiver.forms.model.purposes import CHECK, TEMPLATE_PROBE

TOWNS = [f"Town {first}{second}" for first in "abcdefgh" for second in "abcdefghij"]


def crawled(site, **priors):
    planner = planner_for(site, **priors)
    return planner, [outcome.step for outcome in run(planner, site, 400)]


def test_a_menu_that_a_column_bears_out_is_probed_once_and_a_sort_twice():
    site = Register(210, ("colour", "shape", "style"), cap=60, cap_kind="announced", states_total=False)
    planner, steps = crawled(site)
    probed = Counter(
        name for query in {one.query for one in steps if one.purpose == TEMPLATE_PROBE} for name, _ in query.filters
    )
    assert planner.known == site.numbers
    assert (probed["shape"], probed["style"]) == (1, 2)
    assert planner.model.templates.filtering == {"colour", "shape"}


def test_a_menu_is_probed_with_an_option_that_the_records_have_shown():
    site = Register(400, ("colour", "shape"), cap=60, cap_kind="announced")
    unused = MENUS["colour"][:2]
    site.records[:] = [record for record in site.records if record["colour"] not in unused]
    planner, steps = crawled(site)
    probed = {one.query.values.get("colour") for one in steps if one.purpose == TEMPLATE_PROBE} - {None}
    assert planner.known == site.numbers
    assert probed
    assert probed.isdisjoint(unused)


def test_the_empty_answer_to_a_probe_of_a_box_is_not_audited():
    site = Register(130, ("name", "colour"), cap=40, cap_kind="announced")
    planner, steps = crawled(site, seeds=("granite", "basalt"))
    assert planner.coverage().is_proved
    assert any(one.purpose == TEMPLATE_PROBE and one.query.values == {"name": "granite"} for one in steps)
    assert not any(one.attempt for one in steps)


class Accented(Register):
    """Its box takes "é" for "e"."""

    @cached_property
    def records(self):
        marked = str.maketrans("aeiou", "áéíóú")
        plain = super().records
        return [row | {"name": row["name"].translate(marked)} if at % 9 == 8 else row for at, row in enumerate(plain)]

    def _is_named(self, name, typed):
        unmarked = str.maketrans("áéíóú", "aeiou")
        return typed.translate(unmarked) in name.translate(unmarked)


def test_the_totals_of_a_box_that_ignores_accents_are_counted():
    planner, _ = crawled(Accented(900, ("name",)))
    whole = planner.model.ledger.root
    counts = planner._evidence.tallies.counts(whole, "name").values()
    assert planner.coverage().is_proved
    assert counts and all(count.matched for count in counts)


@dataclass
class Towns(Register):
    """A long menu, by which the list is sorted before or after the cap has cut it."""

    cuts_first: bool = False

    @cached_property
    def records(self):
        return [row | {"colour": TOWNS[at % len(TOWNS)]} for at, row in enumerate(super().records)]

    def _input(self, name):
        return _menu("Town", name, {"": "Any"} | {town: town for town in TOWNS})

    def _ordered(self, found, asked):
        cut = self.cap if self.cuts_first else len(found)
        return sorted(found[:cut], key=lambda row: row["colour"]) + found[cut:]


@pytest.mark.parametrize("cuts_first", [False, True])
def test_options_that_a_sorted_list_has_passed_are_asked_only_if_it_was_cut_first(cuts_first):
    site = Towns(160, ("colour",), 50, 140, "announced", states_total=False, cuts_first=cuts_first)
    planner, steps = crawled(site)
    assert planner.known == site.numbers
    assert len({one.query for one in steps}) <= 15 or cuts_first


def test_a_check_waits_for_the_word_before_it():
    site = Register(410, ("name",), match="substring")
    planner, window = planner_for(site), []
    while True:
        while len(window) < 8 and (step := planner.next_step()):
            window.append(step)
        assert sum(one.purpose == CHECK and one.page == 1 for one in window) <= 1
        if not window:
            break
        planner.observe(site.outcome(window.pop(0)))
    assert planner.coverage().is_proved


class Falling(Register):
    """Lists the heaviest first, and more than a page of its records share each weight."""

    @cached_property
    def records(self):
        return [row | {"grams": str(40 - at // 55)} for at, row in enumerate(super().records)]


def test_a_list_that_falls_in_long_steps_is_swept_from_its_head():
    site = Falling(660, ("grams",), 50, 70)
    planner, steps = crawled(site)
    assert planner.coverage().is_proved
    assert len(steps) <= 36


@dataclass
class ShyOfItsEnd(Register):
    """Says "no results" the first time that it is asked for a window of weights with no upper end."""

    has_lied: bool = False

    def answer(self, asked, page):
        is_end = asked.get("grams_from") and int(asked.get("grams_to") or 10**6) >= 10**6
        if is_end and not self.has_lied and self._find({name: value for name, value in asked.items() if value}):
            self.has_lied = True
            return Listed(Verdict.EMPTY, message="No results found.")
        return super().answer(asked, page)


def test_the_empty_end_of_a_sweep_is_asked_again_while_the_total_is_unmet():
    site = ShyOfItsEnd(230, ("grams",), 50, 50, "announced")
    planner, _ = crawled(site)
    assert site.has_lied
    assert planner.known == site.numbers
