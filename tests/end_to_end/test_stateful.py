from pathlib import Path

import pytest

from fixtures.server import serve
from fixtures.stateful import ExpiringKilns, Ferries, ForgetfulKilns, TrackedKilns, Wells


def first_column(result):
    return sorted(next(iter(record.values())) for record in result.records())


@pytest.mark.parametrize("reads", ["gbk", "utf-8"])
def test_known_values_lead_to_all_through_the_result_columns(harvest, reads):
    site = Ferries(reads)
    Path("ports.csv").write_text("label,value\n港,青岛\n港,大连\n出发港,烟台\n出发港,威海", encoding="utf-8")
    with serve(site) as server:
        result = harvest(server, lvs="ports.csv")
    assert sorted(tuple(record.values())[:4] for record in result.records()) == site.rows


@pytest.mark.parametrize("browser", ["never", "auto"])
def test_postbacks_and_a_dependent_menu(harvest, browser):
    site = Wells()
    with serve(site) as server:
        result = harvest(server, browser=browser)
    assert first_column(result) == [row[0] for row in site.rows]
    assert result.summary["requests"] < 50
    if browser == "never":
        assert sum(hit.values().get("__EVENTTARGET") == "county" for hit in server.hits) == len(site.parishes)


def test_one_time_tokens_and_a_session_that_expires(harvest):
    site = ExpiringKilns()
    with serve(site) as server:
        result = harvest(server)
    assert first_column(result) == [row[0] for row in site.rows]
    assert result.summary["coverage"] == 1


def test_a_crawl_resumes_deep_in_a_list_that_a_dead_session_held(harvest):
    site = ExpiringKilns()
    with serve(site) as server:
        harvest(server, max_requests=20)
        site.sessions.clear()
        assert first_column(harvest(server)) == [row[0] for row in site.rows]


def test_a_pager_that_loses_the_query(harvest):
    site = ForgetfulKilns()
    with serve(site) as server:
        assert first_column(harvest(server, seed="kiln")) == [row[0] for row in site.rows]


def test_session_ids_and_a_single_hit_double_no_record(harvest):
    site = TrackedKilns()
    with serve(site) as server:
        result = harvest(server, seed="no172")
    assert sorted(record["Kiln"] for record in result.records()) == [row[0] for row in site.rows]
    assert any(hit.path.startswith("/kiln/") for hit in server.hits)
    assert not any("jsessionid" in record["Name_url"] for record in result.records())
