"""A table has as many rows as the site has records: none merged, and none twice."""

import pytest

from fixtures.grants import Grants, grants
from fixtures.result_pages import PLANTS, each
from fixtures.server import serve
from formdiver.engine import open_crawl
from formdiver.forms.extraction.identity.likeness import is_moved
from formdiver.forms.extraction.wrapper import Wrapper


def shown(rows):
    return sorted(
        sorted(text for name, text in row.items() if name[0] != "_" and name != "link" and name[-4:] != "_url")
        for row in rows
    )


def crawled(harvest, site, **options):
    with serve(site) as server:
        return harvest(server, **options)


@pytest.mark.parametrize("states_total", [True, False])
@pytest.mark.parametrize("at", [(3, 3, 24), (9, 33, 45)], ids=["within pages", "across pages"])
def test_equal_rows_are_as_many_records(harvest, at, states_total):
    rows = grants(57)
    for place in at:
        rows.insert(place, dict(rows[place]))
    result = crawled(harvest, Grants(rows, states_total=states_total))
    assert shown(result.records()) == shown(rows)
    assert len({record["_id"] for record in result.records()}) == len(rows)
    assert result.summary["coverage_basis"] == "proved"


@pytest.mark.parametrize(
    "fault", [{"overlaps": (1,)}, {"overlaps": (3,)}, {"pinned": grants(57)[20]}, {"shuffles_ties": True}]
)
def test_a_row_that_a_pager_shows_again_is_one_record(harvest, fault):
    rows = grants(57)
    assert shown(crawled(harvest, Grants(rows, **fault)).records()) == shown(rows)


def test_pages_that_each_open_with_the_last_day_s_rows_are_in_a_stable_order(harvest):
    rows = grants(157)
    result = crawled(harvest, Grants(rows, overlaps=(1, 3, 2), states_total=False))
    assert shown(result.records()) == shown(rows)
    assert (result.summary["coverage_basis"], result.summary["gaps"]) == ("proved", [])


def test_what_tells_records_apart_may_show_late_and_earlier_ids_stay(harvest):
    rows = [{"Reference": f"G-{4000 + number}", **row} for number, row in enumerate(grants(400))]
    rows += [row | {"Awarded": "2024-06-01", "Sum": "$15.00"} for row in rows[:7]]
    with serve(Grants(rows)) as server:
        early = {record["_id"]: record["Sum"] for record in harvest(server, max_requests=34).records()}
        records = list(harvest(server).records())
    assert shown(records) == shown(rows)
    assert len(early) > 200
    assert early.items() <= {record["_id"]: record["Sum"] for record in records}.items()


def test_a_record_under_a_moved_link_is_one_row(harvest):
    rows = [row | {"link": f"/grant/{7000 + number}"} for number, row in enumerate(grants(330))]

    def dress(row, typed):
        return row | {"link": row["link"].replace("/grant/", "/archive/grant/")} if site.searches > 30 else row

    site = Grants(rows, dress=dress)
    assert shown(crawled(harvest, site).records()) == shown(rows)


def test_a_title_that_each_query_cuts_elsewhere_is_one_row_with_its_fullest_text(harvest):
    rows = grants(90)

    def dress(row, typed):
        name = row["Recipient"]
        return row | {"Recipient": f"{name[:12]}…" if typed in name[:12].lower() else f"…{name[5:]}"} if typed else row

    records = list(crawled(harvest, Grants(rows, dress=dress), seed=["eastgate", "club"]).records())
    assert shown(records) == shown(rows)


@pytest.fixture
def refreshed(formdiver):
    def run():
        formdiver("refresh", "crawl.db", "--all", "-q", check=True)
        summary = open_crawl("crawl.db").summary
        return [summary[name] for name in ("added", "changed", "removed")]

    return run


def test_a_record_that_a_list_of_names_showed_first_gets_the_values_of_the_full_list(harvest, refreshed):
    def site(hit):
        if hit.path == "/":
            return '<form action="/find"><label>Search <input name="q"></label><button>Search</button></form>'
        word = hit.values().get("q", "").lower()
        named = [plant for plant in PLANTS if word == plant["name"].lower().split()[1]]
        others = [plant for plant in PLANTS if plant not in named and word in f"{plant['name']} seed".lower().split()]
        link = '<a href="/plant/{id}">{name}</a>'
        card = f"<div class=hit><h3>{link}</h3><p>Origin: {{origin}}</p><p>Year: {{year}}</p></div>"
        lists = f"<ul class=names>{each(f'<li>{link}', named)}</ul><div class=hits>{each(card, others)}</div>"
        return lists if named or others else "<p>No results found.</p>"

    with serve(site) as server:
        records = list(harvest(server, seed=["amber", "barley", "blue", "clover", "seed"]).records())
        assert refreshed() == [0, 0, 0]
    assert {(one["title"], one.get("Year")) for one in records} == {(one["name"], one["year"]) for one in PLANTS}


def test_a_column_of_codes_identifies_its_record_whatever_its_header(harvest, refreshed):
    rows = [{"Docket": f"G-{4000 + 7 * number}", **row} for number, row in enumerate(grants(57))]
    with serve(Grants(rows)) as server:
        harvest(server)
        rows[30].update(Ward="Moor" if rows[30]["Ward"] != "Moor" else "Dale", Sum="$1.00")
        assert refreshed() == [0, 1, 0]


def test_an_index_that_collapses_during_a_refresh_removes_nothing(harvest, refreshed):
    rows = [{"Docket": f"G-{4000 + 7 * number}", **row} for number, row in enumerate(grants(200))]
    site = Grants(rows, cap=60)
    with serve(site) as server:
        harvest(server)
        turn = site.searches + 8
        site.before_search = lambda searches: searches == turn and setattr(site, "rows", rows[:20])
        assert refreshed() == [0, 0, 0]
    assert len(list(open_crawl("crawl.db").records())) == 200


def test_a_record_that_a_search_lists_for_each_part_that_matches_is_one_row(harvest):
    rows = [row | {"link": f"/grant/{7000 + number}"} for number, row in enumerate(grants(120))]

    def search(rows, typed):
        found = [row for row in rows if typed and typed in row["Recipient"].lower()]
        return [row for row in found if typed in row["Recipient"].lower().split()[1]] + found

    site = Grants(rows, per_page=50, search=search)
    assert shown(crawled(harvest, site, seed=["kite", "club"]).records()) == shown(rows)


def test_equal_rows_with_one_link_are_as_many_as_the_total_counts(harvest):
    rows = [row | {"link": f"/body/{7000 + number}"} for number, row in enumerate(grants(330))]
    rows[300:300] = [dict(rows[300]), dict(rows[305])]
    assert shown(crawled(harvest, Grants(rows)).records()) == shown(rows)


@pytest.mark.parametrize(("path", "moved"), [("/archive/grant/71", True), ("/award/71", True), ("/grant/72", False)])
def test_a_neighbours_link_is_not_a_moved_one(path, moved):
    assert is_moved("http://a.test/grant/71", f"http://a.test{path}", Wrapper(link_shape="/grant/*")) is moved
