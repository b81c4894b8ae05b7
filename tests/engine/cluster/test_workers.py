"""`--workers`: a cluster that the command starts itself."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import psycopg
import pytest

from fixtures.edits import edit
from fixtures.fleet import Holding, numbers, registers, serve_all, table
from fixtures.linked_sites import RINGS, linked_portals
from formdiver.engine import crawl, discover, open_crawl
from formdiver.engine.cluster import master
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.runner import run_job
from formdiver.engine.runs.progress import Watcher

DELAY = 0.1
QUICKLY = {"delay": 0, "browser": "never"}
POLITELY = ("--delay", DELAY, "--browser", "never", "--json")


@pytest.fixture(scope="module")
def twenty(tmp_path_factory):
    """The sites, and one process's table of them."""
    with serve_all(registers(20)) as fleet:
        alone = crawl(fleet.urls, db=tmp_path_factory.mktemp("alone") / "alone.db", **QUICKLY)
        assert numbers(alone) == fleet.truth()
        yield fleet, table(alone), alone.summary["requests"]


@pytest.mark.parametrize(
    ("workers", "new_db"),
    [(1, "sqlite"), (2, "sqlite"), (4, "postgresql")],
    indirect=["new_db"],
)
def test_twenty_sites_give_the_table_of_one_process(twenty, db, workers, monkeypatch):
    fleet, expected, requests = twenty
    fleet.forget()
    monkeypatch.setattr(master, "STRETCH", 0.3)  # each site takes several tasks, and stays warm between them
    result = crawl(fleet.urls, db=db, workers=workers, delay=DELAY, browser="never")
    summary = result.summary
    assert table(result) == expected
    assert (summary["status"], summary["coverage"], summary["requests"]) == ("finished", 1, requests)
    assert (fleet.requests(), fleet.shortest_rest() >= DELAY) == (requests, True)
    assert not list(Path().glob("*.lock*"))


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def has_connection_to(process, server):
    return any(one.raddr and one.raddr.port == server.server_port for one in process.net_connections())


@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_a_killed_worker_loses_and_doubles_nothing(db, running):
    first, *others = registers(6)
    with (
        serve_all([slow := Holding(first), *others]) as fleet,
        running("crawl", *fleet.urls, "--db", db, "--workers", 2, *POLITELY) as client,
    ):
        assert slow.reached.wait(120)
        workers = workers_of(client)
        listening = [one for process in (psutil.Process(client.pid), *workers) for one in process.net_connections()]
        next(worker for worker in workers if has_connection_to(worker, fleet[0])).kill()
        slow.released.set()
        summary, said = client.communicate(timeout=120)
    assert (client.returncode, json.loads(summary)["coverage"], "Traceback" in said) == (0, 1, False)
    assert (numbers(open_crawl(db)), fleet.shortest_rest() >= DELAY) == (fleet.truth(), True)
    assert {one.laddr.ip for one in listening if one.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("stop", "new_db"),
    [(signal.SIGKILL, "postgresql"), (signal.SIGINT, "sqlite")],
    indirect=["new_db"],
    ids=["killed", "Ctrl-C"],
)
def test_a_stopped_client_leaves_no_worker_and_the_same_command_goes_on(db, running, formdiver, stop):
    first, *others = registers(6)
    with serve_all([slow := Holding(first), *others]) as fleet:
        words = ("crawl", *fleet.urls, "--db", db, "--workers", 2, *POLITELY)
        with running(*words, start_new_session=True) as client:
            assert slow.reached.wait(120)
            workers = workers_of(client)
            (os.killpg if stop == signal.SIGINT else os.kill)(client.pid, stop)
            _, said = client.communicate(timeout=120)  # the workers share its pipes, so they have ended too
        slow.released.set()
        assert (len(workers), open_crawl(db).summary["status"]) == (2, "interrupted")
        assert stop == signal.SIGKILL or (client.returncode, "Traceback" in said) == (130, False)
        assert formdiver(*words).returncode == 0
    assert (numbers(open_crawl(db)), fleet.shortest_rest() >= DELAY) == (fleet.truth(), True)


def test_a_site_that_kills_its_workers_fails_alone(running):
    def killer(hit):
        if hit.path == "/":
            next(worker for worker in workers_of(client) if has_connection_to(worker, fleet[0])).kill()

    with serve_all([killer, *registers(2)]) as fleet:
        settings = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        with running("crawl", *fleet.urls, "--workers", 1, *POLITELY, env=settings) as client:
            summary, said = client.communicate(timeout=180)
    assert [site["status"] for site in json.loads(summary)["sites"]] == ["failed", "finished", "finished"]
    assert (client.returncode, "several workers died" in said) == (1, True)


def test_a_worker_that_loses_its_connection_to_the_store_goes_on(new_database):
    db, (first, *others), cuts = new_database(), registers(6), ["2"]
    newest = "SELECT pid FROM pg_stat_activity WHERE application_name = 'formdiver' AND datname = current_database()"

    def cutting(hit):
        if hit.values().get("page") in cuts:
            cuts.clear()
            with psycopg.connect(db, autocommit=True) as connection:
                connection.execute(f"SELECT pg_terminate_backend(({newest} ORDER BY backend_start DESC LIMIT 1))")
        return first(hit)

    cutting.site = first
    with serve_all([cutting, *others]) as fleet:
        result = crawl(fleet.urls, db=db, workers=1, delay=DELAY, browser="never")
    assert (cuts, numbers(result), fleet.shortest_rest() >= DELAY) == ([], fleet.truth(), True)


@pytest.mark.parametrize("new_db", ["postgresql"], indirect=True)
def test_the_workers_spend_one_budget(db):
    with serve_all(registers(12)) as fleet:
        summary = crawl(fleet.urls, db=db, workers=2, max_requests=83, **QUICKLY).summary
    assert (summary["status"], summary["requests"], fleet.requests()) == ("budget", 83, 83)


@pytest.mark.parametrize("new_db", ["postgresql"], indirect=True)
def test_a_discovery_and_its_refresh(db):
    with linked_portals(4) as fleet:
        alone = discover(fleet.urls[0], topic="birds", harvest=True, db="alone.db", **QUICKLY)
        expected = sorted((server.url, hit.target) for server in fleet for hit in server.hits)
        fleet.forget()
        shared = discover(fleet.urls[0], topic="birds", harvest=True, db=db, workers=2, delay=DELAY, browser="never")
        assert sorted(table(shared), key=str) == sorted(table(alone), key=str)
        assert (shared.summary["records"], shared.summary["discovery"]) == (4 * len(RINGS), alone.summary["discovery"])
        asked = sorted((server.url, hit.target) for server in fleet for hit in server.hits)
        assert [one for one in asked if "robots" not in one[1]] == [one for one in expected if "robots" not in one[1]]
        fleet[2].site.news = "Owls are ringed too now."
        asyncio.run(run_job(prepare_refresh(db, {"workers": 2}, True, None, None), Watcher()))
    assert [shared.summary[name] for name in ("status", "added", "changed", "removed")] == ["finished", 0, 1, 0]
    assert fleet.shortest_rest() >= DELAY


@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)  # peers do it on PostgreSQL
def test_a_refresh_of_many_sites(db, formdiver):
    with serve_all(registers(6)) as fleet:
        crawl(fleet.urls, db=db, **QUICKLY)
        for server in fleet[1:4]:
            edit(server.site, added=2, changed=1, removed=1)
        summary = json.loads(formdiver("refresh", db, "--all", "--workers", 2, "--json").stdout)
    assert [summary[name] for name in ("status", "added", "changed", "removed")] == ["finished", 6, 3, 3]
    assert numbers(open_crawl(db)) == fleet.truth()
    assert open_crawl(db).export("changes.json", changes=True, site=fleet.urls[2]) == 4


def test_a_script_needs_no_guard_and_a_worker_can_use_a_browser():
    with serve_all(registers(2)) as fleet:
        call = f"crawl({fleet.urls}, workers=1, delay=0).summary['records']"
        Path("script.py").write_text(f"from formdiver.engine import crawl\nprint({call})")
        done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == (f"{len(fleet.truth())}\n", "")
    assert any("sec-fetch-mode" in hit.headers or "upgrade-insecure-requests" in hit.headers for hit in fleet[0].hits)
