"""The site decides which form and which list are crawled."""

import pytest

from fixtures.front_pages import ADVANCED, BROKEN, LIST_FILTER, NEWS, SEARCH, SIGN_UP, FrontPage
from fixtures.lapsed_licences import LapsedLicences
from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import crawl


def pebbles(**traits):
    return Register(**{"size": 60, "inputs": ("name",)} | traits)


def numbers(result):
    return sorted(record["Number"] for record in result.records())


def asked_at(server, path):
    return [hit.values() for hit in server.hits if hit.path == path]


@pytest.mark.parametrize("rest", [SEARCH, f"<header>{SEARCH}</header>", ADVANCED], ids=["beside", "margin", "linked"])
def test_a_form_that_finds_nothing_gives_way(harvest, rest):
    site = FrontPage(pebbles(), SIGN_UP + BROKEN + rest)
    with serve(site) as server:
        result = harvest(server)
    assert numbers(result) == sorted(site.register.numbers)
    assert result.summary["coverage_basis"] == "proved"
    assert not asked_at(server, "/join")
    assert (len(asked_at(server, "/old")) > 25) == ("header" in rest)  # a margin's box waits until guesses are spent


def test_a_rival_whose_first_answers_are_too_many_wins(harvest):
    site = FrontPage(
        pebbles(size=200, inputs=("name", "colour", "shape", "shore"), cap=3, cap_kind="too-many"), BROKEN + ADVANCED
    )
    with serve(site) as server:
        result = harvest(server, max_requests=150)
    assert numbers(result) and set(numbers(result)) <= site.register.numbers


def test_a_form_that_finds_nothing_never_gives_way_to_an_unsafe_one(harvest):
    with serve(FrontPage(pebbles(), BROKEN + SIGN_UP)) as server:
        assert harvest(server).summary["records"] == 0
    assert {hit.method for hit in server.hits} == {"GET"}


def test_a_box_that_filters_something_else_gives_way_for_good(harvest):
    site = FrontPage(pebbles(), LIST_FILTER + SEARCH, lists_records=True)
    with serve(site) as server:
        first = harvest(server, max_requests=12, record="crawl.warc.gz")
        assert first.summary["coverage_basis"] != "proved"
        server.hits.clear()
        result = harvest(server, record="crawl.warc.gz")
    assert not any("q" in values for values in asked_at(server, "/"))
    assert (numbers(result), result.summary["coverage_basis"]) == (sorted(site.register.numbers), "proved")
    replayed = crawl(replay="crawl.warc.gz", db="replay.db")
    assert (numbers(replayed), replayed.summary["coverage_basis"]) == (numbers(result), "proved")


def test_a_lone_box_under_a_cap_gives_way_to_a_linked_form_with_menus(harvest):
    site = FrontPage(pebbles(size=100, inputs=("name", "colour"), cap=40), SEARCH + ADVANCED)
    with serve(site) as server:
        result = harvest(server)
    assert (numbers(result), result.summary["coverage_basis"]) == (sorted(site.register.numbers), "proved")
    assert len({values.get("colour") for values in asked_at(server, "/find")} - {None, ""}) == 6


def test_a_rival_that_finds_other_records_does_not_win(harvest):
    site = FrontPage(pebbles(), LIST_FILTER + SEARCH, lists_records=True)
    others = pebbles(seed=2, match="substring")
    with serve(lambda hit: others(hit) if hit.path == "/find" else site(hit)) as server:
        assert numbers(harvest(server)) == sorted(site.register.numbers)
    assert asked_at(server, "/find")


@pytest.mark.parametrize("traits", [{"needs": ("name",)}, {"cap": 40}], ids=["words needed", "capped"])
def test_an_index_under_the_box_is_read_as_it_stands_in_its_largest_pages(harvest, traits):
    site = FrontPage(pebbles(size=230, **traits), SEARCH, lists_records=True)
    with serve(site) as server:
        result = harvest(server)
    assert (numbers(result), result.summary["coverage_basis"]) == (sorted(site.register.numbers), "proved")
    assert [values.get("per_page") for values in asked_at(server, "/") if "page" in values] == ["50"] * 4
    assert len(server.hits) < 50


def test_news_under_the_box_is_not_taken_for_the_records(harvest):
    site = FrontPage(pebbles(needs=("name",)), f'{SEARCH}<ul>{NEWS}</ul><a href="/?page=2">Next page</a>')
    with serve(site) as server:
        result = harvest(server, seeds=site.register.records[0]["name"].split(), max_requests=25)
    assert set(numbers(result)) <= site.register.numbers
    assert len(asked_at(server, "/")) == 1 < len(numbers(result))


@pytest.mark.parametrize("answer", ['<form><input name="surname"><button>Search</button></form>', ""])
def test_a_form_that_answers_with_another_says_where_that_is(formdiver_here, answer):
    header = '<header><form action="/all"><input name="q"><button>Search</button></form></header>'
    first = '<form action="/next"><select name="trade"><option>Baker<option>Dyer</select><button>Search</button></form>'
    with serve(lambda hit: f"{header}<main>{first if hit.path == '/' else answer}</main>") as server:
        said = formdiver_here("crawl", server.url, "--delay", 0, "--browser", "never", "--max-requests", 6).stderr
    assert (f"further search form; crawl {server.url}next?trade=Baker" in said) == bool(answer)


@pytest.mark.parametrize(
    ("other", "told"),
    [
        ('<h2>Find a firm</h2><form action="/firms"><input name="firm"><button>Search</button></form>', "--form 1"),
        ('<a href="/old">Search former members</a>', "/old"),
        ('<form action="/all"><input name="words"><button>Search</button></form>', ""),
        ('<h2>Search</h2><form action="/all"><input name="words"><button>Search</button></form>', ""),
        ('<h2>Search by town</h2><form action="/towns"><input name="place"><button>Search</button></form>', ""),
    ],
)
def test_a_search_for_another_part_of_the_records_is_named(formdiver_here, other, told):
    first = '<h2>Find a person</h2><form action="/people"><input name="name"><button>Search</button></form>'
    with serve(lambda hit: f"<main>{first}{other}</main>") as server:
        said = formdiver_here("crawl", server.url, "--delay", 0, "--browser", "never", "--max-requests", 4).stderr
    assert (f"{told} in another run" in said) == bool(told)


def test_a_lone_link_to_former_records_is_followed(harvest):
    with serve(site := LapsedLicences("former")) as server:
        assert len(list(harvest(server).records())) == len(site.records)
