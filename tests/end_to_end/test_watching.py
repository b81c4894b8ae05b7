"""`refresh` with `-o`, `--details` and `--on-change`, and of stores that have scopes."""

import csv
import json
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fixtures.licences import Licences, licence
from fixtures.server import Reply, serve
from fixtures.town_permits import TownPermits
from formdiver.engine import FormdiverError, lookup, open_crawl, refresh
from formdiver.engine.cli import app

KINDS = ("added", "changed", "removed")
QUICKLY = {"db": "l.db", "delay": 0, "browser": "never"}
LISTENER = """
import json, os, shutil, sys
shutil.copy(os.environ["FORMDIVER_CHANGES"], "heard.csv")
told = [os.environ["FORMDIVER_" + kind] for kind in ("ADDED", "CHANGED", "REMOVED")]
print(json.dumps([*map(int, told), *sys.argv[1:]]), file=open("calls", "a"))
if os.path.exists("kill"):
    os.kill(int(open("kill").read()), 9)
sys.exit(7 if os.path.exists("fail") else 0)
"""
COMMAND = f'"{sys.executable}" listener.py'


@pytest.fixture(autouse=True)
def listener(in_scratch_folder):
    Path("listener.py").write_text(LISTENER)


def calls():
    return [json.loads(line) for line in Path("calls").read_text().splitlines()] if Path("calls").exists() else []


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def changes_in(name):
    return sorted((row["_change"], row["Number"]) for row in rows_of(name))


def counts(result):
    return [result.summary[kind] for kind in (*KINDS, "not_seen")]


def first_of(site, town):
    return next(one for one in site.records if one["Town"] == town)


@pytest.mark.parametrize("is_scripted", [False, True], ids=["static", "scripted"])
def test_a_part_is_watched(harvest, is_scripted):
    with serve(site := TownPermits(size=24, is_scripted=is_scripted)) as server:
        harvest(server, set={"Town": "Ashby"}, details=True, browser="auto" if is_scripted else "never")
        gone, dearer, renamed = [one for one in site.records if one["Town"] == "Ashby"][:3]
        site.records.remove(gone)
        site.records.remove(first_of(site, "Dunham"))
        site.records += [site.permit(70) | {"Town": "Ashby"}, site.permit(71) | {"Town": "Dunham"}]
        dearer["Fee"], renamed["Holder"] = "999 crowns", "Smith; $(touch ran) `touch ran`"
        words = ["refresh", "crawl.db", "--all", "--details", "-o", "new.csv", "--on-change", COMMAND]
        done = CliRunner().invoke(app, words)
    assert done.exit_code == 0 and "Changes: new.csv" in done.stderr
    changed = [("changed", one["Number"]) for one in (dearer, renamed)]
    assert changes_in("new.csv") == [("added", "P-4210"), *changed, ("removed", gone["Number"])]
    assert {row["_changed_columns"] for row in rows_of("new.csv")} >= {"Fee", "Holder"}
    assert calls() == [[1, 2, 1]] and not Path("ran").exists()
    open_crawl("crawl.db").export("exported.csv", changes=True)
    assert Path("new.csv").read_bytes() == Path("exported.csv").read_bytes() == Path("heard.csv").read_bytes()


def test_changes_are_offered_until_the_command_has_taken_them(harvest):
    with serve(site := TownPermits(size=12)) as server:
        harvest(server)
        refresh("crawl.db", all=True, on_change=COMMAND)
        assert calls() == []
        site.records += [site.permit(70), site.permit(71)]
        Path("fail").touch()
        with pytest.raises(FormdiverError, match="ended with status 7"):
            refresh("crawl.db", all=True, on_change=COMMAND)
        site.records.pop()
        site.records[0]["Holder"] = "Smith"
        refresh("crawl.db", all=True)
        Path("fail").unlink()
        for _ in range(2):
            refresh("crawl.db", on_change=[sys.executable, "listener.py"])
    assert calls() == [[2, 0, 0], [2, 1, 1]]
    added = [("added", "P-4210"), ("added", "P-4213")]
    assert changes_in("heard.csv") == [*added, ("changed", "P-4000"), ("removed", "P-4213")]


def test_a_kill_while_the_command_runs_loses_nothing(harvest, running):
    with serve(site := TownPermits(size=12)) as server:
        harvest(server)
        site.records.append(site.permit(70))
        with running("refresh", "crawl.db", "--all", "--on-change", COMMAND) as process:
            Path("kill").write_text(str(process.pid))
            assert process.wait() != 0
        Path("kill").unlink()
        refresh("crawl.db", on_change=COMMAND)
    assert calls() == [[1, 0, 0], [1, 0, 0]]


def test_the_command_waits_for_the_end_of_a_refresh_that_a_budget_has_stopped(harvest):
    with serve(site := TownPermits(size=12)) as server:
        harvest(server, details=True)
        site.records[0]["Fee"] = site.records[-1]["Fee"] = "1 crown"
        server.hits.clear()
        while refresh("crawl.db", details=True, max_requests=8, on_change=COMMAND).summary["status"] == "budget":
            assert calls() == [] and len(server.hits) < 40
    assert calls() == [[0, 2, 0]] and open_crawl("crawl.db").summary["refresh"]["number"] == 1


def test_own_pages_are_asked_for_conditionally_and_one_that_fails_keeps_its_values(harvest):
    with serve(site := TownPermits(size=12, has_validators=True)) as server:
        before = list(harvest(server, details=True).records())
        site.records[3]["Fee"] = "1 crown"
        server.site = lambda hit: None if hit.path == "/permit/P-4000" else site(hit)
        server.hits.clear()
        result = refresh("crawl.db", details=True)
        assert len({hit.path for hit in server.hits if "if-none-match" in hit.headers}) == 12
        assert (
            counts(result) == [0, 1, 0, 0] and "404, so the earlier values stand" in result.summary["gaps"][0]["cause"]
        )
        assert next(result.records())["Fee"] == before[0]["Fee"]
        server.site = site
        assert counts(refresh("crawl.db", details=True)) == [0, 0, 0, 0] and result.summary["gaps"] == []


def test_a_count_of_visits_is_no_change(harvest):
    with serve(site := TownPermits(size=12, counts_visits=True)) as server:
        harvest(server, details=True)
        site.records[0]["Fee"] = "1 crown"
        assert counts(refresh("crawl.db", details=True, out="new.csv")) == [0, 1, 0, 0]
    assert [row["_changed_columns"] for row in rows_of("new.csv")] == ["Fee"]


@pytest.mark.parametrize(("second", "changed"), [("20 crowns", [1, 5]), ("2 crowns", [0, 6])], ids=["stale", "edited"])
def test_a_page_that_reads_otherwise_the_second_time_hides_no_change(harvest, second, changed):
    with serve(site := TownPermits(size=12)) as server:
        harvest(server, details=True)
        fees = ["1 crown", second]

        def unsteady(hit):
            if hit.path == "/permit/P-4000":
                site.records[0]["Fee"] = fees.pop(0) if fees else "1 crown"
            return site(hit)

        server.site = unsteady
        first = refresh("crawl.db", details=True).summary["changed"]
        for one in site.records[5:10]:
            one["Fee"] = "3 crowns"
        assert [first, refresh("crawl.db", details=True).summary["changed"]] == changed


def test_what_a_crawl_adds_to_a_watched_store_is_offered_once(harvest):
    with serve(site := TownPermits(size=24)) as server:
        harvest(server, set={"Town": "Ashby"})
        refresh("crawl.db", all=True, on_change=COMMAND)
        site.records.append(site.permit(70) | {"Town": "Ashby", "Issued": "2025-05-05"})
        harvest(server, set={"Issued": "2025"})
        site.records[-1]["Holder"] = "Smith"
        assert counts(refresh("crawl.db", all=True, on_change=COMMAND)) == [1, 0, 0, 0]
        refresh("crawl.db", all=True, on_change=COMMAND)
    assert calls() == [[1, 0, 0]] and changes_in("heard.csv") == [("added", "P-4210")]


def test_what_a_rerun_of_a_look_up_finds_for_a_watched_row_is_offered_once():
    old, new, other = (licence(place)["number"] for place in (0, 300, 1))
    with serve(site := Licences(inputs=("number",))) as server:
        lookup(server.url, [old, new], **QUICKLY)
        site.records.append(licence(300))
        server.site = lambda hit: Reply("<h1>Internal Server Error</h1>") if new in hit.values().values() else site(hit)
        assert refresh("l.db", all=True, on_change=COMMAND).summary["lookups"]["failed"] == 1
        server.site = site
        assert lookup(server.url, [old, new, other], **QUICKLY).summary["lookups"]["found"] == 3
        for _ in range(2):
            refresh("l.db", all=True, on_change=COMMAND)
    assert calls() == [[1, 0, 0]] and rows_of("heard.csv")[0]["Licence"] == new


def test_a_change_on_the_own_page_of_a_record_that_was_looked_up_is_offered():
    with serve(site := TownPermits(size=24)) as server:
        lookup(server.url, [{"Holder": "glazier"}], details=True, **QUICKLY)
        site.records[4]["Fee"] = "1 crown"
        for _ in range(2):
            refresh("l.db", details=True, on_change=COMMAND)
    assert calls() == [[0, 1, 0]]
    assert [(row["input_Holder"], row["_changed_columns"]) for row in rows_of("heard.csv")] == [("glazier", "Fee")]


def test_a_refresh_keeps_to_every_scope_and_a_move_between_them_is_no_removal(harvest):
    with serve(site := TownPermits(size=60, cap=10)) as server:
        harvest(server, set={"Town": ["Ashby", "Eastwick"], "Issued": "2020-02-03..2022-11-30"})
        harvest(server, set={"Town": "Dunham"})

        def within():
            return site.numbers(["Ashby", "Eastwick"], "2020-02-03", "2022-11-30") | site.numbers(["Dunham"])

        assert counts(refresh("crawl.db", all=True)) == [0, 0, 0, 0]
        next(one for one in site.records if one["Number"] in within() and one["Town"] == "Ashby")["Town"] = "Dunham"
        first_of(site, "Brookton")["Holder"] = "Smith"
        site.records += [site.permit(200) | {"Town": "Eastwick", "Issued": day} for day in ("2021-05-05",)]
        site.records += [site.permit(201) | {"Town": "Ashby", "Issued": "2022-12-01"}]
        assert counts(result := refresh("crawl.db", all=True)) == [1, 1, 0, 0]
        assert {row["Number"] for row in result.records()} == within()
        site.records.remove(first_of(site, "Eastwick"))
        assert counts(refresh("crawl.db", all=True)) == [0, 0, 1, 0]
        assert counts(refresh("crawl.db", all=True)) == [0, 0, 0, 0]
    assert [one["coverage"] for one in result.summary["scope"]] == [1.0, 1.0]


@pytest.mark.parametrize("scope", [{"Town": "Ashby"}, {"Issued": "2021"}, {"Holder": "glazier"}], ids=str)
def test_a_site_that_has_ceased_to_heed_the_scope_changes_nothing(harvest, scope):
    with serve(site := TownPermits(size=40)) as server:
        before = {row["Number"] for row in harvest(server, set=scope).records()}
        site.ignored = ("town", "a", "b", "q")
        result = refresh("crawl.db", all=True)
    assert result.summary["status"] == "blocked" and {row["Number"] for row in result.records()} == before


def test_a_scope_that_was_never_reached_is_not_refreshed(harvest):
    with serve(TownPermits(size=24)) as server:
        harvest(server, set={"Issued": "2021"}, max_requests=3)
        result = refresh("crawl.db", all=True)
    assert (counts(result), result.summary["records"], result.summary["coverage"]) == ([0, 0, 0, 0], 0, None)


def test_an_empty_scope_is_watched_for_its_first_record(harvest):
    with serve(site := TownPermits(size=24)) as server:
        harvest(server, set={"Town": "Eastwick"})
        assert counts(refresh("crawl.db", all=True)) == [0, 0, 0, 0]
        site.records.append(site.permit(70) | {"Town": "Eastwick"})
        assert counts(refresh("crawl.db", all=True, out="new.csv")) == [1, 0, 0, 0]
        assert changes_in("new.csv") == [("added", "P-4210")]
        assert counts(refresh("crawl.db", all=True)) == [0, 0, 0, 0]
