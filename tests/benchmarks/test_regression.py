import math
import random

import pytest

from benchmarks.fitting.regression import Example, cross_validated, fit, yes_or_no

TRUE = {"good": 2.0, "bad": -1.0, "idle": 0.0}
NOTHING = dict.fromkeys(TRUE, 0.0)


def drawn(count, options):
    chance = random.Random(1)
    for number in range(count):
        offered = [{name: chance.gauss(0, 1) for name in TRUE} for _ in range(options)]
        odds = [math.exp(sum(TRUE[name] * option[name] for name in TRUE)) for option in offered]
        yield Example(f"site {number % 20}", offered, chance.choices(range(options), odds))


@pytest.mark.parametrize("options", [2, 5])
def test_the_weights_behind_the_choices_are_found(options):
    assert fit(list(drawn(2000, options)), NOTHING) == pytest.approx(TRUE, abs=0.2)


def test_a_yes_or_no_gives_the_log_odds():
    examples = [yes_or_no("a", {"always": 1}, True, importance=3), yes_or_no("b", {"always": 1}, False)]
    assert fit(examples, {"always": 0}, 1e-6)["always"] == pytest.approx(math.log(3), abs=1e-3)


def test_a_weight_stays_at_its_prior_without_evidence_and_within_its_limits_against_it():
    weights = fit(list(drawn(300, 2)), NOTHING | {"unseen": 1.5}, limits={"bad": (0, math.inf)})
    assert (weights["unseen"], weights["bad"]) == (pytest.approx(1.5), 0)
    assert weights["good"] > 1


def test_any_of_several_right_options_will_do():
    example = Example("a", [{"wrong": 1}, {"one": 1}, {"other": 1}], {1, 2})
    weights = fit([example] * 20, {"wrong": 1, "one": 0, "other": -9})
    assert example.chosen(weights) == 1
    assert weights["other"] == pytest.approx(-9, abs=0.01)


def test_no_example_is_judged_by_weights_that_saw_its_site():
    examples = list(drawn(100, 2))
    judged = list(cross_validated(examples, lambda seen: {example.site: 1 for example in seen}, 4))
    assert sorted(id(example) for example, _ in judged) == sorted(map(id, examples))
    assert all(seen and example.site not in seen for example, seen in judged)
