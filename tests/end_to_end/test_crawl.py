import asyncio
import csv
import gzip
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.notes import CHINESE, ENGLISH, Notes
from fixtures.register import COLUMNS, Register
from fixtures.server import Reply, serve
from formdiver.engine import FormdiverError, acrawl, crawl, open_crawl


def searches(server):
    return [hit for hit in server.hits if hit.path == "/find"]


def test_the_main_job(formdiver):
    site = Register(size=230, inputs=("name", "colour", "shape", "order"), cap=50, missing=0.01)
    with serve(site) as server:
        done = formdiver("crawl", server.url, "--seed", "water", "-o", "records.csv", "--delay", "0", "--json")
    summary = json.loads(done.stdout)
    rows = list(csv.DictReader(Path("records.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert done.returncode == 0
    assert {tuple(row[name.title()] for name in COLUMNS) for row in rows} == {
        tuple(record[name] for name in COLUMNS) for record in site.records
    }
    assert list(rows[0])[7:] == ["_id", "_source", "_query", "_first_seen", "_last_seen"]
    assert (summary["status"], summary["records"], len(rows)) == ("finished", 230, 230)
    assert (summary["coverage"], summary["coverage_basis"], summary["gaps"]) == (1.0, "proved", [])
    assert summary["requests"] == sum(hit.path in ("/", "/find") for hit in server.hits)


@pytest.mark.parametrize("words", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_keywords_lead_from_a_seed_to_records_that_share_no_word_with_it(harvest, words):
    site = Notes(words)
    with serve(site) as server:
        result = harvest(server, seed=words[0])
    titles = [record["title"] for record in result.records()]
    assert sorted(titles) == [f"Note {key}" for key in site.notes]  # once each, though snippets and links differ
    assert sum(words[0] not in note for note in site.notes.values()) > 90
    assert result.summary["coverage"] < 1
    assert found_by(result, "keyword") > len(titles) / 2


def found_by(result, purpose):
    with closing(sqlite3.connect(result.summary["store"])) as store:
        return store.execute(
            "SELECT sum(new) FROM page WHERE json_extract(step, '$.purpose') = ?", (purpose,)
        ).fetchone()[0]


def test_a_search_link_is_followed_and_no_other_form_is_submitted(harvest):
    register = Register(size=45)
    home = """<form method="post" action="/login"><input name="user"><input type="password" name="pass"></form>
        <form method="post" action="/news"><input type="email" name="email"><button>Subscribe</button></form>
        <a href="/logout">Sign out</a> <a href="/lookup">Search the register</a>"""
    pages = {"/": lambda hit: home, "/lookup": lambda hit: register.document(""), "/find": register}
    with serve(lambda hit: pages[hit.path](hit)) as server:
        assert harvest(server).summary["records"] == 45
    assert {hit.path for hit in server.hits} == {"/robots.txt", "/", "/lookup", "/find"}


def test_a_redirect_to_a_login_form_is_a_wall(harvest):
    login = '<form method="post"><input name="user"><input type="password" name="pass"><button>Log in</button></form>'
    with serve(lambda hit: login if hit.path == "/in" else Reply(status=302, headers={"Location": "/in"})) as server:
        assert harvest(server).summary["status"] == "blocked"
    assert all(hit.method == "GET" for hit in server.hits)


def test_the_same_command_resumes_and_then_has_nothing_to_ask(harvest):
    site = Register(size=230, cap=50)
    with serve(site) as server:
        unbroken = harvest(server, db="unbroken.db").summary["requests"]
        first = harvest(server, max_requests=9).summary
        second = harvest(server).summary
        before = len(searches(server))
        assert harvest(server).summary["coverage"] == 1
        assert len(searches(server)) == before
    assert (first["status"], first["requests"], first["coverage_basis"]) == ("budget", 9, "total")
    assert first["coverage"] == pytest.approx(first["records"] / 230, abs=1e-4)
    assert (second["status"], second["records"]) == ("finished", 230)
    assert second["requests"] <= unbroken + 3


def test_a_budget_of_records_or_of_time(harvest):
    with serve(Register(size=230)) as server:
        assert harvest(server, max_records=30).summary["records"] == 40
        timed = harvest(server, max_time="1s", delay=30).summary
    assert (timed["status"], timed["records"]) == ("budget", 40)


def test_set_holds_an_input_by_its_label(harvest):
    site = Register(size=230, cap=30)
    with serve(site) as server:
        result = harvest(server, set={"colours": "rose"})
    assert {record["Number"] for record in result.records()} == {
        record["number"] for record in site.records if record["colour"] == "Rose"
    }


def test_concurrent_requests_give_the_same_records(harvest):
    site = Register(size=410, inputs=("colour", "shape", "found"), cap=40)
    with serve(site) as server:
        result = harvest(server, concurrency=6)
    assert {record["Number"] for record in result.records()} == site.numbers
    assert result.summary["coverage"] == 1


def test_several_sites_share_a_table_and_the_weakest_statement():
    with serve(Register(size=45)) as one, serve(Register(size=90, inputs=("shore",), cap=15, seed=2)) as other:
        summary = crawl([one.url, other.url], delay=0, browser="never").summary
    assert (summary["records"], summary["coverage_basis"]) == (45 + 60, "total")
    assert summary["coverage"] == pytest.approx(105 / 135, abs=1e-3)
    assert {gap["site"] for gap in summary["gaps"]} == {other.url}


def test_a_verification_page_stops_the_crawl_and_keeps_what_was_found(formdiver):
    register = Register(size=230)
    wall = '<h1>Please verify that you are human</h1><form method="post" action="/verify"><input name="captcha"></form>'
    with serve(lambda hit: wall if hit.values().get("page") == "4" else register(hit)) as server:
        done = formdiver("crawl", server.url, "-o", "out.jsonl", "--delay", "0", "--browser", "never", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "blocked")
    assert len(Path("out.jsonl").read_text().splitlines()) == 60
    assert all(hit.method == "GET" for hit in server.hits)


def test_robots_rules_bind_unless_lifted_and_the_summary_says_so(harvest):
    with serve(Register(size=45), robots="User-agent: *\nDisallow: /find") as server:
        obeyed = harvest(server).summary
        assert (obeyed["status"], obeyed["robots_ignored"], searches(server)) == ("blocked", False, [])
        lifted = harvest(server, ignore_robots=True).summary
    assert (lifted["records"], lifted["robots_ignored"]) == (45, True)


def test_a_page_that_keeps_failing_is_a_gap_that_the_next_run_tries(harvest):
    register, broken = Register(size=130, inputs=("order",)), {"3"}
    with serve(lambda hit: Reply("", 500) if hit.values().get("page") in broken else register(hit)) as server:
        first = harvest(server).summary
        broken.clear()
        second = harvest(server).summary
    assert first["coverage"] < 1
    assert "page 3 could not be read" in first["gaps"][0]["cause"]
    assert (second["records"], second["coverage"], second["gaps"]) == (130, 1.0, [])


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<div>" * 500_000, "nested more than 1,000 deep"),
        ("<b>" * 1_500, "nested more than 1,000 deep"),
        ("<br>" * 2_000_001, "more than 2,000,000 tags"),
        ("<select>" + "<option>x" * 20_001, "more than 20,000 options"),
    ],
    ids=["far too deep", "too deep", "tags", "options"],
)
def test_a_page_past_a_limit_is_a_gap_and_the_crawl_goes_on(harvest, page, cause):
    site = Register(size=130, inputs=("colour",), cap=40)
    with serve(lambda hit: page if hit.values().get("colour") == "Ochre" else site(hit)) as server:
        result = harvest(server)
    assert sum(record["Colour"] == "White" for record in result.records()) == sum(
        record["colour"] == "White" for record in site.records
    )
    assert any(gap["query"] == "colour=Ochre" and cause in gap["cause"] for gap in result.summary["gaps"])


def test_details_and_attachments_are_fetched_once_each(harvest):
    site = Notes()
    with serve(site) as server:
        harvest(server, seed="water", details=True, attachments="files")
        result = harvest(server, seed="water", details=True, attachments="files")
    for record in result.records():
        key = record["title"].removeprefix("Note ")
        saved = Path("files", record["_files"])
        assert (record["Shelf"], record["Wording"]) == (f"S-{int(key[1:]) * 7}", site.text(key))
        assert (saved.parent.name, saved.name, saved.read_text()) == (
            record["_id"],
            "1-scan.pdf",
            f"%PDF scan of {key}",
        )
        assert record["_files_sha256"] == hashlib.sha256(saved.read_bytes()).hexdigest()
    assert sum(hit.path.startswith("/note/") for hit in server.hits) == len(site.notes)


def test_another_records_page_is_not_merged(harvest):
    site = Notes()
    with serve(lambda hit: site.own_page("n000") if hit.path == "/note/n050" else site(hit)) as server:
        result = harvest(server, seed="water", details=True)
    assert [record["title"] for record in result.records() if "Shelf" not in record] == ["Note n050"]
    assert "its link shows something else" in [gap["cause"] for gap in result.summary["gaps"]]


def test_the_api_works_inside_a_running_loop(harvest):
    async def in_a_notebook(server):
        return harvest(server, db="blocking.db"), await acrawl(server.url, db="async.db", delay=0, browser="never")

    with serve(Register(size=45)) as server:
        blocking, awaited = asyncio.run(in_a_notebook(server))
    assert [record["_id"] for record in blocking.records()] == [record["_id"] for record in awaited.records()]
    assert open_crawl("async.db").export("out.json") == len(json.loads(Path("out.json").read_text())) == 45
    with pytest.raises(FormdiverError, match="there is no store"):
        open_crawl("absent.db")
    with pytest.raises(TypeError, match="max_request"):
        crawl(server.url, max_request=1)


def test_credentials_reach_the_site_and_nothing_that_is_kept(formdiver):
    secrets = ["--auth", "someone:hunter2-pass", "--header", "X-Access: sesame-key"]
    with serve(Register(size=45)) as server:
        done = formdiver("crawl", server.url, "--db", "c.db", "--record", "c.warc.gz", "--delay", "0", "-v", *secrets)
    formdiver("report", "c.db", "-o", "r.html")
    kept = Path("c.db").read_bytes() + gzip.decompress(Path("c.warc.gz").read_bytes()) + Path("r.html").read_bytes()
    sent = searches(server)[-1].headers
    assert (done.returncode, sent["x-access"]) == (0, "sesame-key")
    for secret in ("hunter2-pass", "sesame-key", sent["authorization"].split()[1]):
        assert secret.encode() not in kept + done.stderr.encode()
