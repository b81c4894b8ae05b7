import pytest

from fixtures import standing_lists as sites
from fixtures.roundabout import RECORDS
from fixtures.server import serve


@pytest.mark.parametrize(
    ("site", "column", "records", "seed"),
    [
        (sites.short_list, "title", sites.MEMBERS, ()),
        (sites.news_until_a_word_is_typed, "Name", RECORDS, ()),
        (sites.changing_box_on_every_page, "title", RECORDS, RECORDS[0]["name"]),
        (sites.one_section_of_several, "Name", RECORDS, RECORDS[0]["name"].split()[0]),
    ],
)
def test_searches_tell_the_records_from_what_a_page_always_shows(site, column, records, seed, harvest):
    with serve(site) as server:
        found = harvest(server, seed=seed, max_requests=150)
    assert sorted(row.get(column, "") for row in found.records()) == sorted(one["name"] for one in records)


def test_rows_that_no_search_finds_are_not_called_complete(harvest):
    def only_news(hit):
        return sites.page(sites.NOTHING) if hit.values().get("q") else sites.news_until_a_word_is_typed(hit)

    with serve(only_news) as server:
        summary = harvest(server).summary
    assert summary["coverage"] is None
    assert "no search has found any of them" in summary["reason"]
