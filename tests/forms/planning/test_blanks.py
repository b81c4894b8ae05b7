from dataclasses import dataclass, replace

import pytest

from fixtures.register import Register
from fixtures.simulation import planner_for, run


@dataclass
class Defaulting(Register):
    """It wants a name and shows no shore. With none chosen, it searches only some."""

    size: int = 300
    inputs: tuple = ("name", "shore")
    needs: tuple = ("name",)
    match: str = "substring"
    min_length: int = 2
    searched: tuple = ("East", "North", "South", "West")

    def _matching(self, asked, bounds):
        found = super()._matching(asked, bounds)
        return [one for one in found if asked.get("shore") or one["shore"] in self.searched]

    def outcome(self, step):
        outcome = super().outcome(step)
        records = (replace(one, fields={"name": one.fields["name"]}) for one in outcome.records)
        return replace(outcome, records=tuple(records))


def crawled(site):
    planner = planner_for(site, seeds=["ba", "ce", "di"])
    run(planner, site)
    return planner


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("searched", [("East",), ("East", "South", "West")])
def test_a_blank_that_stands_for_some_options_is_found_out(searched, states_total):
    planner = crawled(site := Defaulting(searched=searched, states_total=states_total))
    assert len(planner.known) >= 0.99 * site.size
    assert planner.coverage().share > 0.95


@pytest.mark.parametrize("cap", [None, 15])
def test_a_blank_that_means_all_is_believed(cap):
    assert not crawled(Defaulting(cap=cap)).model.modes
