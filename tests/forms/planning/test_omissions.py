import pytest

from fixtures.help_desk import HelpDesk
from fixtures.register import Register
from fixtures.simulation import planner_for, run
from formdiver.forms.model.purposes import OMISSION
from formdiver.forms.planning.coverage.absences import serials_in

MENUS = ("colour", "shape", "state")


def crawled(site):
    seeds = site.records[0]["name"].split() if site.needs else ()
    planner = planner_for(
        site, seeds=seeds, page_text="工单查询" if getattr(site, "language", "") == "zh" else "Tickets"
    )
    outcomes = run(planner, site, 600)
    return planner.coverage(), planner.model.ledger.known, [one for one in outcomes if one.step.purpose == OMISSION]


@pytest.mark.parametrize(
    "traits",
    [
        {"shows": ("state",)},
        {"shows": ("serial",)},
        {"shows": ("state",), "language": "zh"},
        {"shows": ("serial",), "language": "zh"},
        {"shows": ("state",), "needs": ("name",), "size": 60},
        {"lifted_by": "number", "shows": ("serial",)},
        {"lifted_by": "number", "shows": ("serial",), "closed": "oldest"},
        {"lifted_by": "number", "shows": ("link",)},
        {"lifted_by": "option", "inputs": MENUS, "shows": ("state",)},
        {"lifted_by": "option", "inputs": MENUS, "shows": (), "states_total": False},
        {"lifted_by": "option", "inputs": MENUS, "shows": (), "size": 400, "cap": 100},
    ],
    ids=str,
)
def test_records_behind_a_filter_that_nothing_announces_are_found(traits):
    site = HelpDesk(**traits)
    coverage, known, _ = crawled(site)
    assert known == site.numbers and coverage.share > 0.95


def test_what_a_cap_cuts_from_the_lifted_list_is_not_claimed():
    site = HelpDesk(size=160, cap=50)
    coverage, known, _ = crawled(site)
    assert len(known) < 0.9 * site.size and (coverage.share or 0) < 0.9


@pytest.mark.parametrize(("shows", "cause"), [(("serial", "state"), "serial numbers"), (("link",), "link to")])
def test_a_filter_that_nothing_lifts_is_reported(shows, cause):
    site = HelpDesk(lifted_by="nothing", shows=shows)
    coverage, known, _ = crawled(site)
    assert not coverage.is_proved and cause in coverage.gaps[0].cause
    assert coverage.range is None or coverage.range[0] <= len(known) / site.size


@pytest.mark.parametrize("site", [Register(120), HelpDesk(closed="none", shows=("serial", "link"))])
def test_no_sign_costs_no_request(site):
    coverage, _, asked = crawled(site)
    assert coverage.is_proved and not asked


def test_numbers_that_were_only_deleted_cost_a_few_requests_and_leave_the_proof():
    coverage, _, asked = crawled(HelpDesk(lifted_by="nothing", shows=("serial",)))
    assert coverage.is_proved and len(asked) <= 6


def test_missing_numbers_are_spelled_as_their_series_is():
    codes = [f"{year}/{number:03}号" for year in (2023, 2024) for number in range(1, 40) if number != year % 100]
    assert list(serials_in([{"code": code} for code in codes]).missing()) == ["2023/023号", "2024/024号"]
    days = [f"2024-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 29) if day % 7]
    assert serials_in([{"day": day} for day in days]) is None
