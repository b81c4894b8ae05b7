import csv
import json
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha1
from itertools import count
from threading import Event
from types import SimpleNamespace

import pytest

from fixtures.edits import edit
from fixtures.register import MENUS, Register
from fixtures.server import Reply, serve
from formdiver.engine import FormdiverError, UsageError, crawl, open_crawl
from formdiver.engine.cli import main, watching
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.store import Store

PROGRAM = [sys.executable, "-c", "from formdiver.engine.cli import main; main()"]
KINDS = ("added", "changed", "removed")
CAPPED = {"size": 130, "cap": 40, "inputs": ("colour", "shape")}


class Front:
    """Stands before a register, so that a test can change how it answers."""

    def __init__(self, register):
        self.register, self.filter = register, lambda hit, page: page

    def __call__(self, hit):
        page = self.register(hit)
        return self.filter(hit, page) if hit.path == "/find" else page


@pytest.fixture
def crawled(db):
    """Serves a register and crawls it. Gives the register, its front and its server."""
    with serve(None) as server:

        def start(filter=None, options=(), **settings):
            server.site = front = Front(Register(**settings))
            front.filter = filter or front.filter
            crawl(server.url, db=db, delay=0, browser="never", **dict(options))
            server.hits.clear()
            return front.register, front, server

        yield start


def counts(summary):
    return [summary[name] for name in (*KINDS, "not_seen")]


def by_kind(rows):
    return {kind: {row["Number"] for row in rows if row["_change"] == kind} for kind in KINDS}


def table(db):
    return {row["Number"]: (row["Colour"], row["Grams"]) for row in open_crawl(db).records()}


def truth(site):
    return {record["number"]: (record["colour"], record["grams"]) for record in site.records}


def age(db, days):
    """Moves every visit into the past."""
    with Store(db) as store, store.transaction():
        run = store.database.run
        for number, at in run("SELECT id, visited_at FROM revisit").fetchall():
            earlier = datetime.fromisoformat(at) - timedelta(days)
            run("UPDATE revisit SET visited_at = ? WHERE id = ?", f"{earlier:%Y-%m-%dT%H:%M:%SZ}", number)
        for number, subjects in run("SELECT id, subjects FROM turn").fetchall():
            older = [[*row[:-1], row[-1] - days * 86400] for row in json.loads(subjects)]
            run("UPDATE turn SET subjects = ? WHERE id = ?", json.dumps(older), number)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": 73},
        CAPPED,
        CAPPED | {"states_total": False},
        CAPPED | {"cap_kind": "as-total"},
        {"size": 130, "cap": 40, "inputs": ("found",)},
        {"size": 93, "shuffles_ties": True, "inputs": ("colour", "shape")},
        {"size": 93, "shuffles_ties": True, "states_total": False, "inputs": ("colour", "order")},
    ],
    ids=["plain", "cap", "cap-no-total", "cap-as-total", "cap-dates", "unstable", "unstable-no-total"],
)
def test_the_counts_are_exact(crawled, refresh, changes, db, settings):
    site, _, _ = crawled(**settings)
    edited = edit(site, added=5, changed=4, removed=3, moved=2)
    assert counts(refresh()) == [5, 6, 3, 0]
    assert by_kind(changes()) == edited
    assert table(db) == truth(site)
    assert counts(refresh()) == [0, 0, 0, 0]


def test_a_slice_that_has_outgrown_the_cap_is_split_once(crawled, refresh, db):
    site, _, server = crawled(**CAPPED)
    edit(site, added=45, removed=2, colour="Rose")
    summary = refresh()
    assert (counts(summary), summary["coverage_basis"], table(db)) == ([45, 0, 2, 0], "proved", truth(site))
    first, again = summary["refresh"]["requests"], refresh()["refresh"]["requests"]
    assert again < first
    assert any(all(hit.values().get(name) for name in ("colour", "shape")) for hit in server.hits[-again:])


def test_a_killed_refresh_resumes_with_the_same_counts(crawled, refresh, db, changes):
    site, front, server = crawled(**CAPPED)
    edited, reached, release, asked = edit(site, added=5, changed=4, removed=3, moved=2), Event(), Event(), count()

    def stall(hit, page):
        if next(asked) == 6:
            reached.set()
            release.wait(30)
        return page

    front.filter, command = stall, [*PROGRAM, "refresh", str(db), "--all", "--json", "-q"]
    with subprocess.Popen(command) as process:
        assert reached.wait(60)
        process.kill()
    release.set()
    summary = open_crawl(db).summary
    assert (summary["status"], summary["removed"], summary["refresh"]["pages"]["fresh"]) == ("interrupted", 0, 0)
    summary = refresh()
    assert (counts(summary), summary["refresh"]["number"], by_kind(changes())) == ([5, 6, 3, 0], 1, edited)
    searches = [hit.target for hit in server.hits if hit.path == "/find"]
    assert len(searches) == len(set(searches)) + 2  # the one under way at the kill, and the total once more


def test_a_refresh_in_many_small_budgets_is_one_refresh(crawled, refresh, db):
    site, _, _ = crawled(**CAPPED)
    edit(site, added=45, changed=3, removed=2, colour="Rose")
    statuses = []
    while "finished" not in statuses and len(statuses) < 30:
        statuses.append((summary := refresh(max_requests=9))["status"])
    assert len(statuses) > 2
    assert (counts(summary), summary["refresh"]["number"], table(db)) == ([45, 3, 2, 0], 1, truth(site))


@pytest.mark.parametrize(
    "outage",
    [
        lambda hit, page: Reply("Gone", 404),
        lambda hit, page: "<p>No results found.</p>",
        lambda hit, page: re.sub("(?<=<t[dh]>)[^<]+", lambda text: f"{text[0][::-1]}?", page),
    ],
    ids=["errors", "empty", "another table"],
)
def test_an_outage_or_another_table_removes_nothing(crawled, refresh, db, outage):
    site, front, _ = crawled(**CAPPED)
    usual, front.filter = front.filter, outage
    with suppress(FormdiverError):
        refresh()
    summary = open_crawl(db).summary
    assert summary["status"] != "finished" and re.search("no longer answers|other columns", summary["reason"])
    assert (counts(summary)[:3], table(db)) == ([0, 0, 0], truth(site))
    front.filter = usual
    assert counts(refresh()) == [0, 0, 0, 0]


def test_renamed_headers_change_no_record(crawled, refresh, db):
    site, front, _ = crawled(**CAPPED)
    front.filter = lambda hit, page: page.replace("<th>", "<th>New ")
    assert (counts(refresh()), table(db)) == ([0, 0, 0, 0], truth(site))


def test_the_records_of_a_failing_slice_are_not_seen_until_it_answers(crawled, refresh, db):
    site, front, _ = crawled(size=130, cap=40, inputs=("colour",))
    usual, before = front.filter, truth(site)
    front.filter = lambda hit, page: Reply("Oops", 404) if hit.values().get("colour") == "Rose" else page
    moved = next(record for record in reversed(site.records) if record["colour"] == "Amber")
    moved["colour"] = "Rose"
    summary = refresh()
    assert (counts(summary)[:3], table(db)) == ([0, 0, 0], before)
    assert summary["not_seen"] > 1 and summary["gaps"] and summary["coverage_basis"] != "proved"
    front.filter = usual
    summary = refresh()
    assert (counts(summary), summary["coverage_basis"]) == ([0, 1, 0, 0], "proved")


def test_ranks_relative_dates_and_session_ids_are_no_change(crawled, refresh):
    visit = count(2)

    def dress(hit, page):
        now, ranks = next(visit), count(1 + 20 * (int(hit.values().get("page", 1)) - 1))
        page = page.replace("<tr><th>", "<tr><th>#</th><th>Updated</th><th>")

        def row(found):
            link = f'<a href="http://127.0.0.1:{9000 + now}/p/{found[1]}?PHPSESSID={now}">{found[1]}</a>'
            return f"<tr><td>{next(ranks)}</td><td>{now + int(found[1][2:]) % 50} months ago</td><td>{link}"

        return re.sub(r"<tr><td>(P-\d+)", row, page)

    site, _, _ = crawled(dress, size=53)
    site.records.reverse()
    edit(site, changed=1)
    assert counts(refresh()) == [0, 1, 0, 0]


def test_pages_that_have_not_changed_are_not_sent_again(crawled, refresh, db):
    answers = []

    def tagged(hit, page):
        tag = f'"{sha1(page.encode()).hexdigest()}"'
        answers.append(304 if hit.headers.get("if-none-match") == tag else 200)
        return Reply(page * (answers[-1] == 200), answers[-1], headers={"ETag": tag})

    site, _, _ = crawled(tagged, size=73)
    edit(site, changed=1)
    answers.clear()
    assert (counts(refresh()), sorted(answers), table(db)) == ([0, 1, 0, 0], [200, 304, 304, 304], truth(site))
    answers.clear()
    assert (counts(refresh()), answers) == ([0, 0, 0, 0], [304] * 4)


def test_only_what_is_due_is_read_and_a_move_is_no_removal(crawled, refresh, db):
    site, _, server = crawled(size=130, cap=40, inputs=("colour",))
    pages = refresh(everything=False)["refresh"]["pages"]
    assert pages["fresh"] and not pages["stale"] and "/find" not in [hit.path for hit in server.hits]
    server.hits.clear()
    refresh(everything=False)
    assert not server.hits
    edit(site, removed=4, moved=12)
    summaries = []
    for _ in range(6):
        age(db, 5)
        summaries.append(refresh(everything=False, max_requests=6))
        assert site.numbers <= table(db).keys()
    assert summaries[0]["status"] == "budget" and any(one["not_seen"] for one in summaries)
    removed = {summary["refresh"]["number"]: summary["removed"] for summary in summaries}
    assert (sum(removed.values()), table(db)) == (4, truth(site))


def test_changes_since_a_refresh_or_a_date_are_net(crawled, refresh, changes, db, tmp_path):
    site, _, _ = crawled(size=33)
    first, second, third = site.records[:3]
    grams = first["grams"]
    first["grams"], second["name"] = "1", (name := second["name"]) + " x"
    site.records.remove(third)
    refresh()
    first["grams"], second["name"] = "2", name
    site.records.append(third)
    assert counts(refresh()) == [1, 2, 0, 0]
    assert changes(since=1) == changes() and not changes(since=2) and not changes(since="2999-01-01")
    (row,) = changes(since=0)
    assert (row["_changed_columns"], row["_old_Grams"], row["Grams"]) == ("Grams", grams, "2")
    assert changes(since="2001-01-01T00:00+08:00") == [row]
    open_crawl(db).export(tmp_path / "changes.csv", since=0, provenance=False)
    (written,) = csv.DictReader((tmp_path / "changes.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (written["_change"], written["_old_Grams"], "_id" in written) == ("changed", grams, False)
    for since in (3, "yesterday"):
        with pytest.raises(UsageError, match="refresh"):
            changes(since=since)


def test_a_later_crawl_leaves_a_refreshed_store_as_it_is(crawled, refresh, db, tmp_path):
    site, _, server = crawled(size=130, cap=40, inputs=("found",))
    edit(site, added=5, changed=4, removed=3)
    refresh()
    server.hits.clear()
    result = crawl(server.url, db=db, delay=0, browser="never")
    assert (result.summary["coverage_basis"], table(db)) == ("proved", truth(site))
    assert "/find" not in [hit.path for hit in server.hits]
    result.report(tmp_path / "report.html")
    assert "5 added, 4 changed, 3 removed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_what_an_unfinished_crawl_never_reached_is_not_added(crawled, refresh):
    crawled(options={"max_requests": 7}, **CAPPED)
    summary = refresh()
    assert counts(summary) == [0, 0, 0, 0] and summary["coverage_basis"] != "proved"


def test_watching_rests_and_goes_on_until_it_is_stopped(crawled, db, monkeypatch, capsys):
    site, _, _ = crawled(size=33)
    rests = []

    def rest(seconds):
        rests.append(seconds)
        if len(rests) > 1:
            raise KeyboardInterrupt
        edit(site, added=2)
        age(db, 7)

    monkeypatch.setattr(watching, "time", SimpleNamespace(time=time.time, sleep=rest))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["formdiver", "refresh", str(db), "--watch", "--every", "7d", "--json", "-q"])
    with pytest.raises(SystemExit, match="130"):
        main()
    assert [json.loads(line)["added"] for line in capsys.readouterr().out.splitlines()] == [0, 2]
    assert 6 < rests[0] / 86400 < 7


def test_a_new_option_of_a_menu_is_asked(crawled, refresh, db, monkeypatch):
    site, _, _ = crawled(size=130, cap=40, inputs=("colour",), states_total=False)
    monkeypatch.setitem(MENUS, "colour", [*MENUS["colour"], "Teal"])
    site.records.append(site.records[0] | {"number": "P-99999", "colour": "Teal"})
    assert (counts(refresh()), table(db)) == ([1, 0, 0, 0], truth(site))


def test_a_form_with_other_inputs_is_planned_afresh(crawled, refresh, db):
    site, _, _ = crawled(size=110, cap=40, inputs=("colour",))
    site.inputs = ("shape",)
    edit(site, added=1, removed=2)
    assert (counts(refresh()), table(db)) == ([1, 0, 2, 0], truth(site))


def test_without_an_identifier_a_changed_record_is_known_by_its_other_values(crawled, refresh, db):
    def anonymous(hit, page):
        return re.sub(r"<tr><t[dh]>[^<]*</t[dh]><t[dh]>[^<]*</t[dh]>", "<tr>", page)

    site, _, _ = crawled(anonymous, size=53)
    ids = [row["_id"] for row in open_crawl(db).records()]
    site.records[0]["shore"] = "Inland"
    assert (counts(refresh()), counts(refresh())) == ([0, 1, 0, 0], [0, 0, 0, 0])
    assert [row["_id"] for row in open_crawl(db).records()] == ids


def test_the_details_of_added_and_changed_records_are_read(db, refresh):
    register = Register(size=23)

    def site(hit):
        if record := next((one for one in register.records if hit.path == f"/p/{one['number']}"), None):
            facts = f"<dt>Twice</dt><dd>{2 * int(record['grams'])} g</dd><dt>Keeper</dt><dd>Dr {record['name']}</dd>"
            return f"<title>{record['number']}</title><h1>{record['number']}</h1><dl>{facts}</dl>"
        return (page := register(hit)) and re.sub(r"<td>(P-\d+)", r'<td><a href="/p/\1">\1</a>', page)

    with serve(site) as server:
        crawl(server.url, db=db, delay=0, browser="never", details=True)
        edit(register, added=1, changed=2)
        server.hits.clear()
        assert counts(refresh()) == [1, 2, 0, 0]
    assert sum(hit.path.startswith("/p/") for hit in server.hits) == 3
    assert all(row["Twice"] == f"{2 * int(row['Grams'])} g" for row in open_crawl(db).records())


def test_a_refresh_has_the_crawls_seeds_lvs_table_and_limit_of_inputs(db, tmp_path, refresh):
    (lvs := tmp_path / "values.json").write_text('{"Name": {"rowan": 0.5}}')
    seeds = [f"word{number}" for number in range(130)]
    with serve(Register(size=30)) as server:
        crawl(server.url, db=db, delay=0, browser="never", seeds=seeds, lvs=lvs, max_inputs=2)
        lvs.unlink()
        refresh()
    job = prepare_refresh(db, {}, True, None, None)
    assert (job.seeds, job.max_inputs, list(job.lvs.entries())) == (seeds, 2, [("Name", "rowan", 0.5, "user")])
