import json
import socket
import threading
import time
from pathlib import Path

import pytest

from fixtures import script_sites
from fixtures.fleet import Holding, numbers, registers, serve_all, table
from fixtures.notes import Notes
from fixtures.register import Register
from fixtures.server import Reply, serve
from formdiver.engine import FormdiverError, UsageError, crawl, open_crawl
from formdiver.engine.crawling import work
from formdiver.engine.fetch.browser import launch, pool
from formdiver.engine.store import Store

QUICKLY = {"delay": 0, "browser": "never"}


def test_a_site_that_hangs_holds_up_no_other(db):
    first, *others = registers(4)
    with serve_all([slow := Holding(first), *others]) as fleet:
        thread = threading.Thread(target=crawl, args=[fleet.urls], kwargs=QUICKLY | {"db": db})
        thread.start()
        assert slow.reached.wait(60)
        for _ in range(600):
            if (statuses := [site["status"] for site in open_crawl(db).summary["sites"]]).count("finished") == 3:
                break
            time.sleep(0.1)
        slow.released.set()
        thread.join()
    assert statuses == ["running", "finished", "finished", "finished"]
    assert numbers(open_crawl(db)) == fleet.truth()
    assert list(dict.fromkeys(record["_site"] for record in open_crawl(db).records())) == fleet.urls


def test_a_dead_site_and_a_blocking_one_are_named_and_the_rest_exported(formdiver):
    with (
        serve_all(registers(2)) as fleet,
        serve(Register(), "User-agent: *\nDisallow: /") as shut,
        socket.socket() as dead,
    ):
        dead.bind(("127.0.0.1", 0))
        urls = [f"http://127.0.0.1:{dead.getsockname()[1]}/", shut.url, *fleet.urls]
        Path("sites.txt").write_text("\n".join(urls))
        done = formdiver(
            "crawl", "--sites", "sites.txt", "-o", "all.jsonl", "--delay", 0, "--browser", "never", "--json"
        )
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["coverage"], "1 of 4 sites failed" in done.stderr) == (1, None, True)
    assert [(site["url"], site["status"], site["coverage"]) for site in summary["sites"]] == list(
        zip(urls, ["failed", "blocked", "finished", "finished"], [None, None, 1, 1], strict=True)
    )
    assert [gap["site"] for gap in summary["gaps"]] == urls[:2]
    assert len(Path("all.jsonl").read_text().splitlines()) == len(fleet.truth())


def test_a_held_value_that_one_site_lacks_stops_only_that_site():
    sites = [Register(size=45, inputs=("shore",)), Register(size=90, inputs=("colour",))]
    with serve_all(sites) as fleet, pytest.raises(UsageError, match="no input 'Colour'"):
        crawl(fleet.urls, set={"Colour": "Rose"}, db="c.db", out="out.jsonl", **QUICKLY)
    assert [site["status"] for site in open_crawl("c.db").summary["sites"]] == ["failed", "finished"]
    assert {json.loads(line)["Colour"] for line in Path("out.jsonl").read_text().splitlines()} == {"Rose"}


def test_a_fault_of_our_own_on_one_site_is_raised_once_the_others_are_done(monkeypatch):
    crawl_site = work.crawl_site
    with serve_all(registers(3)) as fleet:
        monkeypatch.setattr(work, "crawl_site", lambda run, site: crawl_site(run, site) if site.id > 1 else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            crawl(fleet.urls, db="c.db", **QUICKLY)
    assert [site["status"] for site in open_crawl("c.db").summary["sites"]] == ["interrupted", "finished", "finished"]


def test_each_site_has_its_own_cookies_and_each_host_one_pace():
    def with_cookie(name, site):
        return lambda hit: Reply(site(hit) or "", headers={"Set-Cookie": f"{name}=1"})

    with serve_all([with_cookie(name, Register(size=25, inputs=("shore",))) for name in "ab"]) as fleet:
        summary = crawl([*fleet.urls, f"{fleet.urls[0]}?again"], delay=0.05, browser="never").summary
    assert [site["records"] for site in summary["sites"]] == [25, 25, 25]
    assert [{hit.headers.get("cookie") for hit in server.hits} for server in fleet] == [{None, "a=1"}, {None, "b=1"}]
    assert fleet.shortest_rest() >= 0.05


def test_small_budgets_add_up_to_the_whole_of_a_long_list(db):
    with serve_all(registers(12)) as fleet:
        first = crawl(fleet.urls, db=db, max_requests=12, **QUICKLY).summary
        assert (first["status"], first["requests"], fleet.requests()) == ("budget", 12, 12)
        assert (first["coverage"], fleet[-1].hits) == (None, [])
        assert [first["sites"][place]["status"] for place in (0, -1)] == ["finished", "budget"]
        statuses = [crawl(fleet.urls, db=db, max_requests=12, **QUICKLY).summary["status"] for _ in range(12)]
    assert (statuses[-1], numbers(open_crawl(db))) == ("finished", fleet.truth())
    assert sum(hit.path == "/" for hit in fleet[0].hits) == 1


def test_a_budget_of_records_is_not_overshot_by_a_page_of_every_site():
    with serve_all(registers(6)) as fleet:
        assert crawl(fleet.urls, max_records=10, **QUICKLY).summary["records"] == 20


def test_a_site_that_an_earlier_run_left_half_done_does_not_look_finished(db):
    with serve_all(registers(3)) as fleet:
        crawl(fleet.urls[:2], db=db, max_requests=2, **QUICKLY)
        with Store(db) as store:  # as in a store of revision 0002
            store.database.run("DELETE FROM ending")
        summary = crawl(fleet.urls[2], db=db, **QUICKLY).summary
    assert [site["status"] for site in summary["sites"]] == ["budget", "interrupted", "finished"]


def test_exports_by_site_have_each_site_s_own_columns(db, formdiver):
    with serve_all([Register(size=45), Notes()]) as fleet:
        result = crawl(fleet.urls, seed="water", db=db, out="r.json", per_site=True, **QUICKLY)
    pebbles, notes = (json.loads(Path(f"r-127.0.0.1-{server.server_port}.json").read_text()) for server in fleet)
    assert (len(pebbles), len(notes), Path("r.json").exists()) == (45, len(fleet[1].site.notes), False)
    assert list(result.records(site=fleet.urls[1])) == notes
    assert result.export("n.csv", per_site=True, columns=["Number", "title"], rename={"title": "T"}) == 45 + len(notes)
    header = formdiver("export", db, "--site", f"127.0.0.1:{fleet[0].server_port}", "--format", "csv").stdout.split()[0]
    assert ("Number" in header, "title" in header) == (True, False)
    with pytest.raises(UsageError, match="not one site of the store"):
        result.export("x.csv", site="elsewhere.example")


def test_the_files_of_records_with_one_id_on_two_sites_are_both_kept():
    with serve_all([Notes(), Notes()]) as fleet:
        result = crawl(fleet.urls, seed="water", details=True, attachments="files", **QUICKLY)
    paths = [Path("files", record["_files"]) for record in result.records()]
    assert len(set(paths)) == 2 * len(fleet[0].site.notes)
    assert all(path.is_file() for path in paths)


def test_a_capture_of_sites_that_were_crawled_together_replays():
    with serve_all(registers(3)) as fleet:
        crawl(fleet.urls, record="c.warc.gz", db="live.db", max_requests=11, **QUICKLY)
        live = crawl(fleet.urls, record="c.warc.gz", db="live.db", **QUICKLY)
    replayed = crawl(replay="c.warc.gz")
    assert sorted(table(replayed), key=str) == sorted(table(live), key=str)
    assert numbers(replayed) == fleet.truth()


@pytest.fixture
def launches(monkeypatch):
    """Those of a process that usually has one browser."""
    launches, start = [], launch.launch
    monkeypatch.setattr(launch, "launch", lambda *arguments: launches.append(1) or start(*arguments))
    monkeypatch.setattr(pool, "USUAL", 1)
    return launches


def test_sites_take_turns_with_a_browser(launches, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE", 300)
    with serve(script_sites.site) as scripted, serve_all(registers(2)) as fleet:
        summary = crawl([f"{scripted.url}load-more.html", *fleet.urls], delay=0).summary
    assert [site["records"] for site in summary["sites"]] == [len(script_sites.BOATS), 45, 52]
    assert len(launches) == 1


def test_a_site_that_never_gives_its_browser_back_makes_another_start(launches, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE", 0.5)
    slow, quick = Holding(Register(size=25), nth=1), Register(size=25)
    with serve_all([slow, lambda hit: (hit.path == "/find" and slow.released.set()) or quick(hit)]) as fleet:
        assert crawl(fleet.urls, delay=0).summary["records"] == 50
    assert len(launches) == 2


def test_when_every_site_fails_no_store_is_left():
    with serve_all([lambda hit: None] * 2) as fleet, pytest.raises(FormdiverError, match="404"):
        crawl(fleet.urls, **QUICKLY)
    assert list(Path().iterdir()) == []
