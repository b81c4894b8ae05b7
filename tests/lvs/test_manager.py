import random
from itertools import islice, product

import pytest

from formdiver.lvs.manager import LvsManager
from formdiver.lvs.table import MAX_LEARNED, Entry, LvsTable, Origin


@pytest.fixture
def manager():
    return LvsManager(LvsTable())


def values(entries):
    return [entry.value for entry in entries]


def choices_of(*weights):
    return {
        f"input{axis}": [Entry("", str(at), weight, Origin.MENU) for at, weight in enumerate(column)]
        for axis, column in enumerate(weights)
    }


def test_sightings_raise_a_learned_value_but_never_to_a_users(manager):
    manager.learn_column("City", ["Oslo", *["Rome"] * 500, " ", "prose " * 50])
    manager.table.add("City", "Bern", Origin.USER)
    assert values(manager.values_for("City")) == ["Bern", "Rome", "Oslo"]


def test_a_users_word_stands(manager):
    manager.learn_menu("City", ["Oslo"])
    manager.table.add("City", "Oslo", Origin.USER, 0.1)
    manager.learn_column("City", ["Oslo"])
    assert list(manager.table.entries()) == [Entry("City", "Oslo", 0.1, Origin.USER)]


def test_only_learned_values_are_bounded(manager):
    manager.learn_column("Code", map(str, range(MAX_LEARNED + 10)))
    manager.table.add("Code", "mine", Origin.USER)
    assert len(manager.table) == MAX_LEARNED + 1


def test_values_come_from_every_matching_label_once(manager):
    manager.learn_column("Departure city", ["Oslo", "Rome"])
    assert values(manager.values_for("city")) == ["Oslo", "Rome"]
    manager.learn_column("Cities", ["Bern", "Rome"])
    manager.learn_column("Place", ["Lyon"])
    manager.learn_column("Capacity", ["12"])
    assert values(manager.values_for("city")) == ["Bern", "Rome", "Oslo"]
    assert values(manager.values_for("city", also=["Place", "Unknown"])) == ["Bern", "Rome", "Lyon", "Oslo"]
    assert "Lyon" not in values(manager.values_for("city"))


def test_weights_follow_replies(manager):
    manager.learn_menu("城市", ["北京", "上海", "杭州", "南京"])
    for value, score in [("北京", 0), ("杭州", 0.1), ("南京", 1), ("unknown", 1)]:
        manager.reward("出發城市", value, score)
    assert values(manager.values_for("城市")) == ["南京", "杭州", "上海", "北京"]
    manager.reward("q", "上海", 0, also=["城市"])
    assert manager.table.get("城市", "上海").weight == manager.table.get("城市", "北京").weight


def test_every_assignment_comes_once_and_best_first(manager):
    chance = random.Random(7)
    for _ in range(100):
        weights = [chance.choices([0, 0.2, 0.3, 0.9, 1], k=chance.randint(1, 5)) for _ in range(chance.randint(1, 4))]
        points = [tuple(map(int, found.values())) for found in manager.assignments(choices_of(*weights))]
        assert sorted(points) == list(product(*(range(len(column)) for column in weights)))
        ranks = [min(map(list.__getitem__, weights, point)) for point in points]
        assert ranks == sorted(ranks, reverse=True)


def test_ties_are_spread_without_building_the_product(manager):
    first = list(islice(manager.assignments(choices_of(*[[0.3] * 5000] * 4)), 10))
    assert all(len({found[name] for found in first}) == 10 for name in first[0])


def test_ties_under_one_weak_input_are_spread_too(manager):
    first = list(islice(manager.assignments(choices_of([0.2] * 4, [0.9, 0.8, 0.7], [1, 0.6, 0.5])), 3))
    assert all(len({found[name] for found in first}) == 3 for name in first[0])


def test_an_input_without_values_leaves_no_assignment(manager):
    assert list(manager.assignments(choices_of([1], []))) == []
