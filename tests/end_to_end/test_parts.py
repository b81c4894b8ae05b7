"""`--set` with several values and ranges, on plain pages and on pages that a script draws."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fixtures.roundabout import BY_NAME, RECORDS, Roundabout, having, link, table
from fixtures.server import serve
from fixtures.stateful import Wells
from fixtures.town_permits import TownPermits
from formdiver.engine import UsageError, crawl, open_crawl
from formdiver.engine.cli import app
from formdiver.engine.cli.closing import closing_lines

FIRST, LAST = "2020-02-03", "2023-06-11"
PERIOD = f"{FIRST}..{LAST}"
BOTH = pytest.mark.parametrize("is_scripted", [False, True], ids=["static", "scripted"])


def numbers(result):
    return {row["Number"] for row in result.records()}


def run(*words):
    return CliRunner().invoke(app, [*words, "--delay", "0", "--browser", "never"])


@BOTH
def test_two_scopes_land_in_one_store_and_each_is_proved(harvest, is_scripted):
    browser = "auto" if is_scripted else "never"
    with serve(site := TownPermits(size=60, cap=10, is_scripted=is_scripted)) as server:
        scope = {"town": ["ASHBY", "brookton"], "Issued": PERIOD}
        first = harvest(server, set=scope, browser=browser)
        within = site.numbers(["Ashby", "Brookton"], FIRST, LAST)
        assert numbers(first) == within and len(site.numbers(["Ashby"], FIRST, LAST)) > site.cap
        lines = closing_lines(first.summary)
        assert lines[0].startswith("Complete")
        assert f"Scope: only the records with town = ASHBY or brookton; Issued = {PERIOD}." in lines

        summary = harvest(server, set=["Issued=2023-07.."], browser=browser).summary
    assert numbers(first) == within | site.numbers(first="2023-07") and summary["records"] == len(numbers(first))
    assert (summary["coverage"], summary["coverage_basis"], summary["gaps"]) == (1.0, "proved", [])
    assert [(one["set"], one["coverage"]) for one in summary["scope"]] == [
        (scope | {"Issued": [PERIOD]}, 1.0),
        ({"Issued": ["2023-07.."]}, 1.0),
    ]
    first.report("report.html")
    assert "brookton" in Path("report.html").read_text(encoding="utf-8")


@BOTH
def test_a_site_that_ignores_a_held_value_is_an_error(harvest, is_scripted):
    site = TownPermits(is_scripted=is_scripted, ignored=("town",))
    with serve(site) as server, pytest.raises(UsageError, match="the site ignores Town=Ashby"):
        harvest(server, set={"Town": "ashby"}, out="out.csv", browser="auto" if is_scripted else "never")
    assert not Path("out.csv").exists()


def test_a_scope_that_fails_leaves_the_earlier_as_it_was_and_can_be_tried_again(harvest):
    with serve(site := TownPermits(size=60)) as server:
        harvest(server, set={"Town": "Ashby"})
        site.ignored = ("a", "b")
        for scope, said in (({"Issued": "2021"}, "ignores or misreads 'Issued'"), ({"Town": "Dunam"}, "'Dunham'")):
            with pytest.raises(UsageError, match=said):
                harvest(server, set=scope)
            result = open_crawl("crawl.db")
            assert numbers(result) == site.numbers(["Ashby"])
            assert [(one["words"], one["coverage"]) for one in result.summary["scope"]] == [("Town = Ashby", 1.0)]
        site.ignored = ()
        harvest(server, set={"Issued": "2021"})
    assert numbers(result) == site.numbers(["Ashby"]) | site.numbers(first="2021", last="2021-12-31")


def test_an_unfinished_scope_is_not_hidden_by_a_later_one(harvest):
    with serve(site := TownPermits()) as server:
        harvest(server, set={"Town": ["Ashby", "Dunham"]}, max_requests=7)
        summary = harvest(server, set={"Town": "Brookton"}).summary
        assert [one["coverage_basis"] for one in summary["scope"]] == ["unknown", "proved"]
        assert not closing_lines(summary)[0].startswith("Complete")
        while (result := harvest(server, set={"Town": ["Ashby", "Dunham"]}, max_requests=9)).summary[
            "status"
        ] == "budget":
            assert len(server.hits) < 150
    assert (numbers(result), result.summary["coverage"]) == (site.numbers(["Ashby", "Brookton", "Dunham"]), 1.0)


def test_a_store_of_the_last_release_gains_a_scope_and_then_the_rest(harvest):
    with serve(site := TownPermits(size=60)) as server:
        harvest(server, set={"Town": "Ashby"})
        with closing(sqlite3.connect("crawl.db")) as store, store:
            store.execute("DELETE FROM page WHERE reply LIKE '%\"outside\"%'")
            store.execute("UPDATE page SET step = json_remove(step, '$.part', '$.held', '$.filters.town')")
            store.execute("UPDATE page SET step = json_set(step, '$.view.town', 't1')")
            store.execute("UPDATE search SET learned = json_remove(learned, '$.scopes')")
        server.hits.clear()
        assert numbers(harvest(server, set={"Town": "Dunham"})) == site.numbers(["Ashby", "Dunham"])
        assert not any(hit.values().get("town") == "t1" for hit in server.hits)
        result = harvest(server)
    assert (numbers(result), result.summary["coverage"]) == (site.numbers(), 1.0)
    assert [one["words"] for one in result.summary["scope"]] == ["Town = Ashby", "Town = Dunham", "the whole site"]


def test_an_option_that_depends_on_another_is_matched_too(harvest):
    with serve(site := Wells()) as server:
        with pytest.raises(UsageError, match="has no option 'Alder Uper'; it offers 'Alder Upper'"):
            harvest(server, set={"County": ["alder", "birch"], "Parish": ["birch lower", "Alder Uper"]})
        result = harvest(server, set={"County": ["alder", "birch"], "Parish": ["birch lower", "ALDER UPPER"]})
    wanted = {row[0] for row in site.rows if row[2] in ("Birch Lower", "Alder Upper")}
    assert {row["Well"] for row in result.records()} == wanted


@pytest.mark.parametrize("is_in_session", [False, True])
def test_a_pager_that_leaves_the_held_value_out_still_turns_the_parts_pages(harvest, is_in_session):
    site, searches, turned = TownPermits(size=100), [], []

    def forgetful(hit):
        if "page=" not in hit.target:
            searches.append(hit.target)
        elif is_in_session:
            turned.append((hit.target.partition("&page=")[0], searches[-1]))
            hit = replace(hit, target=f"{searches[-1]}&page={hit.values()['page']}")
        page = site(hit)
        return page and re.sub(r'href="/find\?[^"]*page=', 'href="/find?page=', page)

    with serve(forgetful) as server:
        result = harvest(server, set={"Town": ["Ashby", "Dunham"]}, concurrency=3)
    assert (numbers(result), result.summary["coverage"]) == (site.numbers(["Ashby", "Dunham"]), 1.0)
    assert [(meant, held) for meant, held in turned if meant != held] == []


def test_a_replay_and_spot_checks_keep_to_the_scopes(harvest):
    with serve(TownPermits(size=60)) as server:
        harvest(server, set={"Town": "Ashby", "Issued": PERIOD}, record="site.warc.gz")
        live = harvest(server, set={"Issued": "..2020-06-30"}, record="site.warc.gz")
        checked = json.loads(run("verify", "crawl.db", "--json").stdout)
    assert checked["hits"] > 10 and checked["missing"] == 0
    replayed = crawl(replay="site.warc.gz", db="replay.db")
    assert list(replayed.records()) == list(live.records())
    assert replayed.summary["scope"] == live.summary["scope"]


@pytest.mark.parametrize(("towns", "total"), [(["Ashby"], 100), (["Ashby", "Brookton"], None)])
def test_a_preview_takes_no_parts_total_for_the_whole(towns, total):
    with serve(TownPermits(size=400, cap=400)) as server:
        flags = [f"--set=Town={town}" for town in towns]
        (site,) = json.loads(run("crawl", server.url, "--preview", "--max-requests=8", "--json", *flags).stdout)[
            "sites"
        ]
    assert site["plan"]["stated_total"] == total and bool(site["forecast"]["requests"][1]) == bool(total)
    assert "400" not in site["forecast"]["basis"]


def test_a_replay_refuses_a_scope_that_is_not_the_captures(harvest):
    with serve(site := TownPermits(size=20)) as server:
        harvest(server, set={"Town": "Ashby"}, record="site.warc.gz")
    replayed = crawl(replay="site.warc.gz", set="town=ASHBY", db="replay.db")
    with pytest.raises(UsageError, match="has pages of Town = Ashby"):
        crawl(replay="site.warc.gz", set="Town=Dunham", db="replay.db")
    assert numbers(replayed) == site.numbers(["Ashby"])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["Town=Brokton"], "'Town' has no option 'Brokton'; it offers 'Brookton', "),
        (["Issued=2022-11-30..2021-02-03"], "ends before it begins"),
        (["Issued=03/02/2021..30/11/2022"], "takes a range such as 2021-02-03..2022-11-30"),
        (["Issued=2021-02-30.."], "takes a range such as"),
        (["Issued=.."], "takes a range such as"),
    ],
)
def test_a_value_that_the_form_cannot_take_asks_nothing(harvest, flags, said):
    with serve(TownPermits()) as server, pytest.raises(UsageError, match=said):
        harvest(server, set=flags)
    assert not any(hit.path == "/find" for hit in server.hits)


@pytest.mark.parametrize("value", ["2022-03-04", "04/03/2022"])
def test_one_box_of_a_range_can_be_held_by_its_own_label(harvest, value):
    with serve(site := TownPermits(size=40)) as server:
        assert numbers(harvest(server, set={"Issued from": value})) == site.numbers(first="2022-03-04")


class ByTab(Roundabout):
    def answer(self, asked, found):
        shown = asked.get("tab", "2023")
        years = ("2023", "2022", "2021", "2020")
        tabs = (f'<li class="{"active" * (one == shown)}">{link("/find", asked, one, tab=one)}</li>' for one in years)
        return f'<ul class="tabs">{"".join(tabs)}</ul>{table(having(found, "found", shown))}'


def test_a_part_whose_first_tab_is_empty_is_read_in_the_others(harvest):
    with serve(ByTab()) as server:
        assert numbers(harvest(server, set={"Name": RECORDS[0]["name"]})) == {RECORDS[0]["number"]}


class InAnotherZone(Roundabout):
    controls = f'<label>Found from <input type="date" name="from"></label> to <input type="date" name="to">{BY_NAME}'

    def answer(self, asked, found):
        moments = (datetime(2023, 3, 14) + timedelta(hours=8 * RECORDS.index(one)) for one in found)
        rows = (one | {"found": at} for one, at in zip(found, moments, strict=True))
        low, high = asked.get("from") or "0", asked.get("to") or "3"
        return table([one for one in rows if low <= str((one["found"] - timedelta(hours=5)).date()) <= high])


def test_a_period_is_whole_though_the_site_counts_its_days_in_another_time_zone(harvest):
    with serve(InAnotherZone()) as server:
        assert numbers(harvest(server, set="Found=2023-03-16..2023-03-20")) == {one["number"] for one in RECORDS[6:21]}
